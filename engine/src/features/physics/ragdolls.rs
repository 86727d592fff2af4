//! Passes a push on a ragdoll as a whole to its limbs.

use super::body::Body;
use crate::base::NutId;
use crate::world::World;
use scurry_physics::{Action, BodyState};
use std::iter::once;

/// The collision layer that marks a body as a limb.
pub(crate) const LIMB_LAYER: u32 = 1 << 31;
/// A limb this many metres from a blow gains a quarter of the speed of one right at it.
const BLOW_RADIUS: f32 = 0.25;

impl World {
    /// Shares an action among the limbs of the nut's model, and returns whether there are any.
    pub(super) fn act_on_limbs(&mut self, nut: NutId, action: &Action) -> bool {
        self.simulation_mut().apply_commands();
        let limbs = self.limbs_below(nut);
        // A small limb that took a whole blow would fly off, so the limbs around it help.
        let weight = |limb: &BodyState| match *action {
            Action::ImpulseAt { point, .. } => {
                let reach = BLOW_RADIUS + limb.pose.position.distance(point);
                limb.mass / (reach * reach)
            }
            _ => limb.mass,
        };
        let total: f32 = limbs.iter().map(|(_, limb)| weight(limb)).sum();
        for (id, limb) in &limbs {
            let share = weight(limb) / total;
            let part = match *action {
                Action::Impulse(impulse) | Action::ImpulseAt { impulse, .. } => {
                    Action::Impulse(impulse * share)
                }
                Action::Push { linear, angular } => {
                    Action::Push { linear: linear * share, angular: angular * share }
                }
                _ => action.clone(),
            };
            self.simulation_mut().command(*id, part);
        }
        !limbs.is_empty()
    }

    /// Limbs are children of a model, which is the nut or a child of it.
    fn limbs_below(&self, nut: NutId) -> Vec<(NutId, BodyState)> {
        let simulation = self.simulation();
        let models = once(nut.slot).chain(self.tree.children(nut.slot));
        let below = models.flat_map(|model| self.tree.children(model));
        let bodies = below.filter_map(|slot| simulation.bodies.get(slot));
        let is_limb = |body: &&Body| body.is_live() && body.desc.layers & LIMB_LAYER != 0;
        bodies
            .filter(is_limb)
            .filter_map(|it| Some((it.id, simulation.body_state(it.id)?)))
            .collect()
    }
}

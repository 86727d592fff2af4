//! What Rapier asks about pairs of colliders during a step, from its workers.

use rapier3d::prelude::{ContactModificationContext, PairFilterContext, PhysicsHooks, SolverFlags};

use super::convert::id_of;
use super::inert::PairFilter;
use super::seams;
use crate::BodyId;

pub(super) struct Hooks<'a> {
    pub filter: &'a PairFilter,
    /// The pairs that a joint keeps from colliding, and Rapier does not know of. Each is sorted, and
    /// so is the list.
    pub joined: &'a [[BodyId; 2]],
    pub dt: f32,
}

impl PhysicsHooks for Hooks<'_> {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        self.filter.accepts_pair(context).then(SolverFlags::default)
    }

    fn filter_intersection_pair(&self, context: &PairFilterContext) -> bool {
        self.filter.accepts_pair(context)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let [a, b] = [context.collider1, context.collider2].map(|it| id_of(&context.colliders[it]));
        if self.joined.binary_search(&[a.min(b), a.max(b)]).is_err() {
            seams::smooth(context, self.dt);
        } else if let Some(manifold) = context.rigid_mut() {
            manifold.solver_contacts.clear();
        }
    }
}

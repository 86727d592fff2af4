//! Ragdolls: a model's larger bones become bodies and joints, which its pose then follows.
//!
//! Those are plain nuts under the model, so a game can push, hear and change each of them.

use super::components::AnimatedModel;
use super::libraries::Shelf;
use super::limbs::Limb;
use super::reading::Poser;
use crate::base::{Error, ErrorKind, NutId, Transform};
use crate::features::interpolation::Interpolator;
use crate::features::physics::{JointNut, LIMB_LAYER, PhysicsNut};
use crate::world::{Context, Edit, ToNut, World};
use glam::{Vec2, Vec3};
use scurry_animation::Character;
use scurry_assets::Shape;
use scurry_physics::JointType;
use smol_str::SmolStr;

/// The radians by which a limb may bend, and twist, from its pose at the start.
const SWING: f32 = 0.9;
const TWIST: f32 = 0.4;
const ANGULAR_DAMPING: f32 = 3.0;

/// A limb as it takes over, in the world.
struct Start {
    bone: SmolStr,
    parent: Option<usize>,
    /// The bone's, now and one fixed step ago.
    transforms: [Transform; 2],
    centre: Vec3,
    half_extents: Vec3,
}

impl Context<'_> {
    /// Turns this nut's model into a ragdoll, or back. See [`Edit::set_ragdoll`].
    pub fn set_ragdoll(&mut self, is_ragdoll: bool) {
        self.edit(self.id()).set_ragdoll(is_ragdoll);
    }
}

impl<N: ToNut> Edit<'_, N> {
    /// Turns its [model](Context::animator) into a ragdoll, which starts with the pose and the speed
    /// that the model has. Each larger bone gets a body under the model, with the bone's name.
    /// From this frame on, a velocity, an impulse or a force on this nut goes to those bodies.
    ///
    /// The model's clips wait, and a character that is the model or its parent is no longer
    /// [`simulated`](crate::CharacterNut::simulated). `false` destroys the bodies, and lets both go on.
    pub fn set_ragdoll(self, is_ragdoll: bool) -> Self {
        self.with_world(move |world, nut| world.set_ragdoll(nut, is_ragdoll))
    }
}

impl World {
    fn set_ragdoll(&mut self, nut: NutId, is_ragdoll: bool) {
        let Some(model) = self.model_of(nut.slot).map(|slot| self.tree.id(slot)) else {
            return self.report_at(nut, ErrorKind::NotAnimated, &[]);
        };
        let former =
            self.at(model.slot).get().map_or(Vec::new(), |it: &AnimatedModel| it.limbs.clone());
        if former.is_empty() != is_ragdoll {
            return;
        }
        former.into_iter().for_each(|(_, limb)| self.edit(limb).destroy());
        let limbs = if is_ragdoll { self.spawn_limbs(model) } else { Vec::new() };
        if is_ragdoll && limbs.is_empty() {
            let error =
                Error::new(ErrorKind::BadRequest, &[&"a ragdoll", &"the model has no skin"]);
            return self.report_of(nut, error);
        }
        self.change_component(model, |it: &mut AnimatedModel| it.limbs = limbs);
        if let Some(character) = self.character_of(model.slot).map(|slot| self.tree.id(slot)) {
            self.edit(character).set_simulated(!is_ragdoll);
        }
    }

    fn spawn_limbs(&mut self, model: NutId) -> Vec<(SmolStr, NutId)> {
        let dt = self.time.fixed_dt();
        let carrier = self.tree.lineage(model.slot).find_map(|slot| self.at(slot).body());
        let carried = carrier.map_or(Vec3::ZERO, |body| body.linear_velocity)
            + Interpolator::new(self).velocity(model.slot);
        let mut limbs: Vec<(SmolStr, NutId)> = Vec::new();
        for start in self.starts(model).unwrap_or_default() {
            let Start { bone, parent, transforms: [now, before], centre, half_extents } = start;
            let (centre, half_extents) = (centre * now.scale, half_extents * now.scale.abs());
            let shape = Shape::Compound { parts: vec![Shape::Box { half_extents }.at(centre)] };
            // Limbs overlap, so they do not collide with their own layer.
            let (layers, mask, angular_damping) = (LIMB_LAYER, !LIMB_LAYER, ANGULAR_DAMPING);
            let body = PhysicsNut {
                layers,
                mask,
                angular_damping,
                elasticity: 0.0,
                ..PhysicsNut::dynamic(shape)
            };
            let [to, from] = [now, before].map(|it| it.position + it.rotation * centre);
            let turn = now.rotation * before.rotation.inverse();
            let limb = (self.spawn_under(model, body).set_name(&bone))
                .set_global_position(now.position)
                .set_global_rotation(now.rotation)
                .set_linear_velocity(carried + (to - from) / dt)
                .set_angular_velocity((turn * turn.w.signum()).to_scaled_axis() / dt)
                .id();
            if let Some(parent) = parent {
                let joint = JointNut {
                    axis: centre.normalize_or(Vec3::Y),
                    limits: Some(Vec2::new(-TWIST, TWIST)),
                    swing_limit: SWING,
                    ..JointNut::new(JointType::Ball, limbs[parent].1, limb)
                };
                self.spawn_under(limb, joint).set_name("Joint");
            }
            limbs.push((bone, limb));
        }
        limbs
    }

    fn starts(&self, model: NutId) -> Option<Vec<Start>> {
        let mut shelf = Shelf::new(self);
        let poser = Poser::new(self.at(model.slot), &mut shelf)?.0;
        let entry = shelf.last?;
        let (limbs, in_world) = (entry.limbs(), poser.in_world());
        let [now, before] = poser.with(&entry.library, false, |&character| {
            [0.0, self.time.fixed_dt()].map(|lag| {
                let lagging = Character { lag, ..character };
                lagging.posed(|pose| {
                    Vec::from_iter(limbs.iter().map(|it| in_world(pose.in_model(it.joint))))
                })
            })
        });
        let start = |(at, &Limb { joint, parent, centre, half_extents }): (usize, &Limb)| {
            let bone = entry.library.rig().skeleton().joints()[joint].name.clone();
            Start { bone, parent, transforms: [now[at], before[at]], centre, half_extents }
        };
        Some(limbs.iter().enumerate().map(start).collect())
    }
}

//! The character controller: gravity, walking, moving platforms and pushing dynamic bodies.
//!
//! All characters step in parallel, after the `fixed_update` hooks and before the physics step.
//! Each reads the bodies unchanged, and writes only to its own nut.

use super::body::body_id;
use super::commands::BodyAction;
use super::{CharacterNut, PhysicsNut};
use crate::base::{Error, ErrorKind, NutId};
use crate::world::{Components, Context, Reach, Snapshot};
use glam::{Quat, Vec3};
use scurry_assets::Shape;
use scurry_physics::{BodyId, CharacterCapsule, Ground, MoveInput, MoveResult, Wall};

impl CharacterNut {
    /// Gives a new character its body.
    pub(crate) fn insert_body(&self, components: &mut Components, slot: u32) {
        components.of_mut().insert(slot, self.body(None));
    }

    pub(crate) fn step(cx: &mut Context, before: &Self) {
        let mut next = before.clone();
        if !(next.own_velocity() + next.ground_velocity + next.gravity_scale).is_finite() {
            cx.report(Error::new(ErrorKind::NotFinite, &[&"character's velocity"]));
            let [velocity, ground_velocity, knockback, stride] = [Vec3::ZERO; 4];
            return cx.insert(Self { velocity, ground_velocity, knockback, stride, ..next });
        }
        if !cx.get().is_some_and(|body| next.matches_body(body)) {
            cx.insert(next.body(cx.get()));
        }
        if !next.simulated {
            return;
        }
        let (world, dt) = (cx.world(), cx.dt());
        let (capsule, input) = (next.capsule(cx), next.next_move(world, dt));
        let MoveResult { mut position, ground, wall, pushed, ceiling } =
            world.simulation().service.move_character(capsule, input);
        pushed.into_iter().for_each(|body| next.push(cx, body));
        if ground.is_some() || ceiling.is_some() {
            next.velocity.y = 0.0;
        }
        if let Some(ground) = ground {
            let (offset, yaw) = ground_motion(world, &ground, position, dt);
            // On landing, this step's drift through the air counts toward the ground's motion.
            let drifted = (input.motion - next.own_velocity() * dt).with_y(0.0);
            if offset != Vec3::ZERO {
                let rest = if input.grounded { offset } else { offset - drifted };
                let moved = CharacterCapsule { position, ..capsule };
                position = world.simulation().service.carry(moved, rest, ground.body);
            }
            if yaw != 0.0 {
                cx.set_global_rotation(Quat::from_rotation_y(yaw) * cx.global_rotation());
            }
            next.ground_velocity = offset / dt;
        }
        let nut = |body: Option<BodyId>| body.map_or(NutId::NONE, |body| body.0.into());
        [next.ground, next.wall, next.ceiling] =
            [ground.map(|it| it.body), wall.map(|it| it.body), ceiling].map(nut);
        next.ground_normal = ground.map_or(Vec3::ZERO, |ground| ground.normal);
        next.wall_normal = wall.map_or(Vec3::ZERO, |wall| wall.normal);
        next.spend_velocities(dt);
        if position != capsule.position {
            cx.set_global_position(position);
        }
        if next != *before {
            cx.insert(next);
        }
    }

    fn own_velocity(&self) -> Vec3 {
        self.velocity + (self.knockback + self.stride).with_y(0.0)
    }

    /// Ends this step's stride, and takes from the knockback what the wall and the ground have.
    fn spend_velocities(&mut self, dt: f32) {
        let left =
            self.knockback - self.wall_normal * self.knockback.dot(self.wall_normal).min(0.0);
        let braked = if self.is_grounded() { (self.braking * dt).max(0.0) } else { 0.0 };
        (self.knockback, self.stride) = (left.move_towards(Vec3::ZERO, braked), Vec3::ZERO);
    }

    /// Applies gravity, and returns this step's movement. In the air, the character keeps the
    /// velocity of the ground that it left.
    fn next_move(&mut self, world: &Snapshot, dt: f32) -> MoveInput {
        let grounded = self.is_grounded() && self.velocity.y <= 0.0;
        if self.is_grounded() && !grounded {
            self.velocity.y += self.ground_velocity.y.max(0.0);
        }
        let fall_gain = world.simulation().service.gravity().y * self.gravity_scale * dt;
        let drift = if grounded { Vec3::ZERO } else { self.ground_velocity.with_y(0.0) };
        // The mean velocity of the step, so that a jump is as high at any rate of steps.
        let motion = (self.own_velocity() + drift + Vec3::Y * fall_gain / 2.0) * dt;
        self.velocity.y += fall_gain;
        MoveInput { motion, grounded, dt }
    }

    /// Pushes a dynamic body with a limited force. The character never overlaps the body, so a wall
    /// behind it can resist, which a wall could not against a kinematic body.
    fn push(&self, cx: &mut Context, Wall { body, point, normal }: Wall) {
        let velocity = normal * (self.own_velocity() + self.ground_velocity).dot(normal).min(0.0);
        let shove = BodyAction::Shove(point, velocity, self.push_force);
        cx.edit(NutId::from(body.0)).run_within(Reach::NoValues, shove);
    }

    fn capsule(&self, cx: &Context) -> CharacterCapsule {
        CharacterCapsule {
            body: body_id(cx.id()),
            position: cx.global_position(),
            radius: self.radius,
            half_height: self.half_height(),
            step_height: self.step_height,
            max_slope: self.max_slope,
            layers: self.layers,
            mask: self.mask,
        }
    }

    fn half_height(&self) -> f32 {
        (self.height / 2.0 - self.radius).max(0.005)
    }

    fn shape(&self) -> Shape {
        Shape::Capsule { radius: self.radius, half_height: self.half_height() }
    }

    /// The layers and the mask of its body.
    fn body_layers(&self) -> [u32; 2] {
        if self.simulated { [self.layers, self.mask] } else { [0; 2] }
    }

    fn matches_body(&self, body: &PhysicsNut) -> bool {
        (body.kinematic, body.is_static, [body.layers, body.mask])
            == (true, false, self.body_layers())
            && body.collision_shape.as_ref().is_some_and(|shape| *shape.get() == self.shape())
    }

    /// The character's kinematic body. Other properties, such as friction, are kept from `former`.
    pub(super) fn body(&self, former: Option<&PhysicsNut>) -> PhysicsNut {
        let [layers, mask] = self.body_layers();
        PhysicsNut {
            collision_shape: Some(self.shape().into()),
            kinematic: true,
            is_static: false,
            layers,
            mask,
            ..former.cloned().unwrap_or_default()
        }
    }
}

/// The translation and the yaw that the next physics step gives a point standing on `ground`.
fn ground_motion(world: &Snapshot, ground: &Ground, point: Vec3, dt: f32) -> (Vec3, f32) {
    let (from, mut to) = (ground.pose, ground.next_pose);
    if let Some(body) = world.simulation().bodies.get(NutId::from(ground.body.0).slot) {
        body.targeted_parts().copy(body.step_target(from, dt), &mut to);
    }
    let (shift, arm) = (to.position - from.position, point - from.position);
    if to.rotation == from.rotation {
        return (shift, 0.0);
    }
    let rotation = to.rotation * from.rotation.inverse();
    (shift + rotation * arm - arm, 2.0 * (rotation.y / rotation.w).atan())
}

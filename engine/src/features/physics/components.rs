//! The physics components: [`PhysicsNut`] and [`CharacterNut`].

use crate::base::NutId;
use crate::world::component;
use glam::Vec3;
use scurry_assets::{Handle, Shape};
use scurry_physics::Motion;
use std::f32::consts::FRAC_PI_4;

const ANY: f64 = f64::INFINITY;

component! {
    /// A [`WorldNut`](crate::WorldNut) with a rigid body. Every property can change while the game runs.
    PhysicsNut, on_load PhysicsNut::build_colliders {
        /// The body's shape. It is required.
        collision_shape: Option<Handle<Shape>> = None;
        /// Whether it stays where it is put.
        is_static as "static": bool = false;
        /// Whether scripts alone move it, pushing and carrying others. Static takes precedence.
        kinematic: bool = false;
        /// The share of its speed that it keeps in a bounce.
        elasticity: f32 = 0.2, in 0.0..=1.0;
        /// Its mass for each cubic metre.
        density: f32 = 1.0, in 0.0..=1e6;
        /// How much it resists sliding. Two bodies use the mean of theirs.
        friction: f32 = 0.5, in 0.0..=1e3;
        /// Multiplies gravity.
        gravity_scale: f32 = 1.0, in -1e3..=1e3;
        /// How fast its motion dies away, per second.
        linear_damping: f32 = 0.0, in 0.0..=1e6;
        /// How fast its spin dies away, per second.
        angular_damping: f32 = 0.0, in 0.0..=1e6;
        /// For X, Y and Z: whether collisions and torques cannot turn it about that world axis.
        lock_rotation: [bool; 3] = [false; 3];
        /// Whether it only notices overlaps, and blocks nothing.
        trigger: bool = false;
        /// Whether it is swept against moving bodies when fast. Against static ones it always is.
        continuous: bool = false;
        /// Whether it stops being simulated once it is at rest.
        can_sleep: bool = true;
        /// The layers that it is on, a bit for each.
        layers: u32 = 1;
        /// The layers that it collides with. Each of two bodies must accept the other.
        mask: u32 = u32::MAX;
        /// Whether the shape grows with the nut's global scale.
        scale_shape: bool = false;
    }
}

component! {
    /// A [`WorldNut`](crate::WorldNut) that walks: an upright capsule around its position, which slides along walls,
    /// climbs steps and slopes, falls, and rides what it stands on. It moves in each fixed step.
    ///
    /// It gives its nut a kinematic [`PhysicsNut`] component, and keeps that in its own shape.
    ///
    /// ```
    /// # use scurry::prelude::*;
    /// fn fixed_update(cx: &mut Context) {
    ///     let input: &Input = cx.input();
    ///     let way: Vec3 = cx.forward() * input.axis(Key::S, Key::W);
    ///     cx.walk(way * 5.0);
    ///     if input.pressed(Key::Space) {
    ///         cx.jump(4.5);
    ///     }
    /// }
    /// ```
    CharacterNut brings CharacterNut::insert_body {
        /// The capsule's radius, in metres.
        radius: f32 = 0.4, in 0.02..=1e3;
        /// The capsule's whole height. It is at least twice the radius.
        height: f32 = 1.8, in 0.04..=1e4;
        /// The highest step that it walks up or down.
        step_height: f32 = 0.3, in 0.0..=1e3;
        /// The steepest slope that it stands on, in radians.
        max_slope: f32 = FRAC_PI_4, in 0.0..=1.39;
        /// Multiplies gravity, of which it feels only the part along Y.
        gravity_scale: f32 = 1.0, in 0.0..=1e3;
        /// The most newtons with which it pushes a dynamic body that is in its way.
        push_force: f32 = 200.0, in 0.0..=ANY;
        /// The layers that it is on, a bit for each.
        layers: u32 = 1;
        /// The layers that block it. Each of two bodies must accept the other.
        mask: u32 = u32::MAX;
        /// How it tries to move, relative to the ground. Gravity, floors and ceilings change the Y.
        velocity: Vec3 = Vec3::ZERO;
        /// What it stands on, if anything. The engine sets this.
        ground: NutId = NutId::NONE;
        /// The normal of that ground, or zero in the air. The engine sets this.
        ground_normal: Vec3 = Vec3::ZERO;
        /// The velocity of the ground that it last stood on, which it keeps in the air.
        ground_velocity: Vec3 = Vec3::ZERO;
        /// What stopped its walk in the last step, if anything. The engine sets this.
        #[yields]
        wall: NutId = NutId::NONE;
        /// The horizontal normal of that wall, or zero. The engine sets this.
        #[yields]
        wall_normal: Vec3 = Vec3::ZERO;
        /// What stopped its rise in the last step, if anything. The engine sets this.
        #[yields]
        ceiling: NutId = NutId::NONE;
        /// The horizontal velocity that impulses and forces have given it, on top of its walk.
        #[yields]
        knockback: Vec3 = Vec3::ZERO;
        /// The metres a second of knockback that it loses in each second on the ground.
        #[yields]
        braking: f32 = 20.0, in 0.0..=ANY;
        /// A further horizontal velocity for the next step alone. Root motion sets this.
        #[yields]
        stride: Vec3 = Vec3::ZERO;
        /// Whether it moves, falls and collides.
        #[yields]
        simulated: bool = true;
    }
}

impl PhysicsNut {
    /// A body that falls and collides.
    pub fn dynamic(shape: impl Into<Handle<Shape>>) -> Self {
        Self { collision_shape: Some(shape.into()), ..Self::default() }
    }

    /// A static body.
    pub fn fixed(shape: impl Into<Handle<Shape>>) -> Self {
        Self { is_static: true, ..Self::dynamic(shape) }
    }

    /// A body that scripts alone move.
    pub fn kinematic(shape: impl Into<Handle<Shape>>) -> Self {
        Self { kinematic: true, ..Self::dynamic(shape) }
    }

    /// A static volume that notices what enters it.
    pub fn trigger(shape: impl Into<Handle<Shape>>) -> Self {
        Self { trigger: true, ..Self::fixed(shape) }
    }

    pub(crate) fn motion(&self) -> Motion {
        match (self.is_static, self.kinematic) {
            (true, _) => Motion::Static,
            (_, true) => Motion::Kinematic,
            _ => Motion::Dynamic,
        }
    }
}

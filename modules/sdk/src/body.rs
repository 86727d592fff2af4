//! Places and shapes, which physics and graphics share.
//!
//! Space is left-handed: +X right, +Y up, +Z forward. Units are metres, kilograms and radians.

use glam::{Quat, Vec3};
use std::ops::Range;

data! {
    /// A place and a turn.
    Pose {
        /// Metres.
        position: Vec3,
        /// A unit quaternion: x, y, z, w.
        rotation: [f32; 4],
    }

    /// A run of items in another list of the same call.
    Span {
        /// The index of the first.
        first: u32,
        /// How many.
        count: u32,
    }

    /// One part of a body's shape.
    Solid {
        /// What it is.
        kind: SolidKind,
        /// Where it is within its body.
        pose: Pose,
        /// For a box, a sphere or a capsule: half its size along each axis.
        half_extents: Vec3,
        /// For a hull or triangles: its points.
        points: Span,
    }

    /// A place where two bodies touch.
    Touch {
        /// In the world.
        point: Vec3,
        /// A unit vector from one body toward the other.
        normal: Vec3,
    }
}

codes! {
    /// The sorts of solid.
    SolidKind {
        /// A cuboid.
        BOX = 0,
        /// A ball.
        SPHERE = 1,
        /// A cylinder along Y, with a half ball on each end.
        CAPSULE = 2,
        /// The convex hull of its points.
        HULL = 3,
        /// A surface with no inside. Every three points are a triangle.
        TRIANGLES = 4,
    }

    /// What moves a body.
    Motion {
        /// Nothing but a teleport.
        STATIC = 0,
        /// Gravity, forces and collisions.
        DYNAMIC = 1,
        /// The game. It pushes dynamic bodies, and nothing stops it.
        KINEMATIC = 2,
    }
}

flags! {
    /// What is so of a body.
    BodyFlags {
        /// It notices overlaps, and blocks nothing.
        TRIGGER = 1,
        /// When it is fast, it must not pass through moving bodies either.
        CONTINUOUS = 2,
        /// It may stop being simulated once it is at rest.
        CAN_SLEEP = 4,
        /// Its contacts are wanted. A pair is reported when either body has this.
        REPORTS_CONTACTS = 8,
        /// It does not spin about the world's X.
        LOCK_X = 16,
        /// It does not spin about the world's Y.
        LOCK_Y = 32,
        /// It does not spin about the world's Z.
        LOCK_Z = 64,
        /// It is not being simulated.
        SLEEPING = 128,
    }
}

impl Pose {
    /// A pose from glam's types.
    pub fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation: rotation.into() }
    }

    /// Its rotation, as glam's type.
    pub fn quat(&self) -> Quat {
        Quat::from_array(self.rotation)
    }

    /// Takes a point from within it to outside.
    pub fn transform(&self, point: Vec3) -> Vec3 {
        self.position + self.quat() * point
    }
}

impl Span {
    /// Its items, or none if it lies outside the list.
    pub fn of<T>(self, list: &[T]) -> &[T] {
        list.get(self.first as usize..self.first as usize + self.count as usize).unwrap_or(&[])
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { first: range.start as u32, count: range.len() as u32 }
    }
}

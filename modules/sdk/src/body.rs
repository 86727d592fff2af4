//! Poses and shapes, which physics and graphics share.
//!
//! Space is left-handed: +X right, +Y up, +Z forward. Units are metres, kilograms and radians.

use glam::{Quat, Vec3};
use std::ops::Range;

data! {
    /// A position and a rotation.
    Pose {
        /// The position, in metres.
        position: Vec3,
        /// A unit quaternion: x, y, z, w.
        rotation: [f32; 4],
    }

    /// A range of items in another list of the same call.
    Span {
        /// The index of the first item.
        first: u32,
        /// The number of items.
        count: u32,
    }

    /// One part of a body's shape.
    Solid {
        /// The type of shape.
        kind: SolidKind,
        /// The pose relative to the body.
        pose: Pose,
        /// For a box, a sphere or a capsule: half its size along each axis.
        half_extents: Vec3,
        /// For a hull or triangles: the vertices, in `points`.
        points: Span,
    }

    /// A contact point between two bodies.
    Touch {
        /// The position in world space.
        point: Vec3,
        /// A unit vector from one body toward the other.
        normal: Vec3,
    }
}

codes! {
    /// The types of shape.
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

    /// How a body moves.
    Motion {
        /// Only by a teleport.
        STATIC = 0,
        /// By gravity, forces and collisions.
        DYNAMIC = 1,
        /// By the game's commands. It pushes dynamic bodies, and nothing stops it.
        KINEMATIC = 2,
    }
}

flags! {
    /// A body's options and state.
    BodyFlags {
        /// The body reports overlaps, and blocks nothing.
        TRIGGER = 1,
        /// Continuous collision: when fast, the body must not tunnel through moving bodies either.
        CONTINUOUS = 2,
        /// The body may sleep once it is at rest.
        CAN_SLEEP = 4,
        /// Contacts are reported. A pair is reported when either body has this flag.
        REPORTS_CONTACTS = 8,
        /// Locks rotation about the world's X.
        LOCK_X = 16,
        /// Locks rotation about the world's Y.
        LOCK_Y = 32,
        /// Locks rotation about the world's Z.
        LOCK_Z = 64,
        /// The body is asleep, and is not simulated.
        SLEEPING = 128,
    }
}

impl Pose {
    /// A pose from glam's types.
    pub fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation: rotation.into() }
    }

    /// The rotation, as glam's type.
    pub fn quat(&self) -> Quat {
        Quat::from_array(self.rotation)
    }

    /// Transforms a point from the pose's local space to its parent's.
    pub fn transform(&self, point: Vec3) -> Vec3 {
        self.position + self.quat() * point
    }
}

impl Span {
    /// The items in the span, or none if it lies outside the list.
    pub fn of<T>(self, list: &[T]) -> &[T] {
        list.get(self.first as usize..self.first as usize + self.count as usize).unwrap_or(&[])
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { first: range.start as u32, count: range.len() as u32 }
    }
}

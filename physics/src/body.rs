//! A body's id, pose, description and state. Plain data, for any thread.

use std::sync::Arc;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::CookedShape;

/// A body's id, chosen by the caller: a slot in the low 32 bits, a generation in the high 32.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct BodyId(pub u64);

/// A position and a rotation. The default is the identity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// The shape's origin, clamped to 10,000 km from the world's origin on each axis.
    pub position: Vec3,
    /// Normalised on input.
    pub rotation: Quat,
}

/// A choice among the two parts of a [`Pose`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parts {
    /// Whether the position is chosen.
    pub position: bool,
    /// Whether the rotation is chosen.
    pub rotation: bool,
}

impl Parts {
    /// Neither part.
    pub const NONE: Self = Self { position: false, rotation: false };
    /// The whole pose.
    pub const BOTH: Self = Self { position: true, rotation: true };

    /// The parts in which two poses differ.
    #[inline]
    pub fn differing(a: Pose, b: Pose) -> Self {
        Self { position: a.position != b.position, rotation: a.rotation != b.rotation }
    }

    /// These parts, less the others.
    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self {
            position: self.position & !other.position,
            rotation: self.rotation & !other.rotation,
        }
    }

    /// The selected parts of a pose.
    #[inline]
    pub fn of(self, pose: Pose) -> (Option<Vec3>, Option<Quat>) {
        (self.position.then_some(pose.position), self.rotation.then_some(pose.rotation))
    }

    /// Copies these parts from one pose to another.
    #[inline]
    pub fn copy(self, from: Pose, to: &mut Pose) {
        let (position, rotation) = self.of(from);
        to.position = position.unwrap_or(to.position);
        to.rotation = rotation.unwrap_or(to.rotation);
    }
}

/// A collision shape in its body's space. Each dimension is clamped to between 1 mm and 100 km.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// A cuboid.
    Box {
        /// Half the size along each axis.
        half_extents: Vec3,
    },
    /// A ball.
    Sphere {
        /// The ball's radius.
        radius: f32,
    },
    /// A cylinder along Y, with a half ball on each end.
    Capsule {
        /// The radius of the cylinder and of its ends.
        radius: f32,
        /// Half the height of the cylinder alone.
        half_height: f32,
    },
    /// A cylinder along Y.
    Cylinder {
        /// Its radius.
        radius: f32,
        /// Half its height.
        half_height: f32,
    },
    /// A convex hull or a triangle mesh.
    Mesh {
        /// The prebuilt geometry.
        cooked: CookedShape,
        /// Scales the geometry. A negative component mirrors it.
        scale: Vec3,
    },
    /// Several shapes, each with a local pose. A triangle mesh among them counts as its hull.
    Compound(Arc<[(Pose, Shape)]>),
}

/// How a body moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    /// Only by a teleport.
    Static,
    /// By gravity, forces and collisions.
    Dynamic,
    /// By the caller's commands. It pushes dynamic bodies, and nothing stops it.
    Kinematic,
}

/// A body's description. A number outside its range is clamped, and NaN means the default.
#[derive(Clone, Debug, PartialEq)]
pub struct BodyDesc {
    /// Default: a cube of 1 m.
    pub shape: Shape,
    /// Default: dynamic.
    pub motion: Motion,
    /// Mass for each cubic metre, from 0.001 to 1,000,000. Default: 1.
    pub density: f32,
    /// From 0 to 1,000; a pair uses the mean of the two. Default: 0.5.
    pub friction: f32,
    /// The share of speed kept in a bounce, from 0 to 1; a pair uses the mean. Default: 0.
    pub elasticity: f32,
    /// Multiplies gravity, from -1,000 to 1,000. Default: 1.
    pub gravity_scale: f32,
    /// The damping of linear velocity, per second, from 0 to 1,000,000. Default: 0.
    pub linear_damping: f32,
    /// The damping of angular velocity, per second, from 0 to 1,000,000. Default: 0.
    pub angular_damping: f32,
    /// The world axes about which a dynamic body does not spin. Default: none.
    pub lock_rotation: [bool; 3],
    /// Notices overlaps and blocks nothing. Two static bodies never notice each other.
    pub trigger: bool,
    /// When fast, is swept against moving bodies as well as against static ones.
    pub continuous: bool,
    /// Stops being simulated once it is at rest. Default: true.
    pub can_sleep: bool,
    /// The body's collision layers, a bit for each. Default: the first.
    pub layers: u32,
    /// The layers that the body collides with. Each of a pair must accept the other. Default: all.
    pub mask: u32,
    /// A pair is reported when either of its bodies has this.
    pub reports_contacts: bool,
    /// Two kinematic bodies that both have this are reported when they touch.
    pub is_character: bool,
}

impl Default for BodyDesc {
    fn default() -> Self {
        Self {
            shape: Shape::Box { half_extents: Vec3::splat(0.5) },
            motion: Motion::Dynamic,
            density: 1.0,
            friction: 0.5,
            elasticity: 0.0,
            gravity_scale: 1.0,
            linear_damping: 0.0,
            angular_damping: 0.0,
            lock_rotation: [false; 3],
            trigger: false,
            continuous: false,
            can_sleep: true,
            layers: 1,
            mask: u32::MAX,
            reports_contacts: false,
            is_character: false,
        }
    }
}

/// A body's current state, with every command so far applied.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BodyState {
    /// The pose in world space.
    pub pose: Pose,
    /// Metres a second.
    pub linear_velocity: Vec3,
    /// Radians a second about each world axis.
    pub angular_velocity: Vec3,
    /// Density times volume, whatever its motion. A triangle mesh has the volume of its bounds.
    pub mass: f32,
    /// The body is at rest and is not simulated. Never true of a static body.
    pub sleeping: bool,
}

impl Pose {
    /// A pose that is given in this one's space, in the outer space.
    pub fn carry(self, inner: Self) -> Self {
        Self {
            position: self.position + self.rotation * inner.position,
            rotation: self.rotation * inner.rotation,
        }
    }

    /// A pose that is given in the outer space, in this one's space.
    pub fn local(self, outer: Self) -> Self {
        let back = self.rotation.inverse();
        Self { position: back * (outer.position - self.position), rotation: back * outer.rotation }
    }

    /// The pose after a translation, and a rotation given as a scaled axis in world space.
    pub(crate) fn moved_by(self, offset: Vec3, turn: Vec3) -> Self {
        Self {
            position: self.position + offset,
            rotation: Quat::from_scaled_axis(turn) * self.rotation,
        }
    }
}

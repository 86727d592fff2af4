//! What a body is: its name, its place and its make-up. Plain data, for any thread.

use std::sync::Arc;

use glam::{Quat, Vec3};

use crate::Form;

/// A body's name, chosen by the caller: a slot in the low 32 bits, a generation in the high 32.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(pub u64);

/// Where a body is and which way it faces. The default is the origin, unturned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// The origin of the shape, held to within 10,000 km of the origin on each axis.
    pub position: Vec3,
    /// Normalised on the way in.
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

    /// These parts of a pose.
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

/// A solid in its body's space. Each measure is held to between 1 mm and 100 km.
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
    /// A convex hull or a triangle mesh.
    Mesh {
        /// What was built from its points.
        form: Form,
        /// Multiplies those points. It mirrors them where it is negative.
        scale: Vec3,
    },
    /// Several shapes, each at its place. A triangle mesh among them counts as its hull.
    Compound(Arc<[(Pose, Shape)]>),
}

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    /// Nothing but a teleport.
    Static,
    /// Gravity, forces and collisions.
    Dynamic,
    /// The caller. It pushes dynamic bodies, and nothing stops it.
    Kinematic,
}

/// A body's make-up. A number outside its range is clamped, and NaN means the default.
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
    /// How fast motion dies away, per second, from 0 to 1,000,000. Default: 0.
    pub linear_damping: f32,
    /// How fast spin dies away, per second, from 0 to 1,000,000. Default: 0.
    pub angular_damping: f32,
    /// The world axes about which a dynamic body does not spin. Default: none.
    pub lock_rotation: [bool; 3],
    /// Notices overlaps and blocks nothing. Two static bodies never notice each other.
    pub trigger: bool,
    /// When fast, is swept against moving bodies as well as against static ones.
    pub continuous: bool,
    /// Stops being simulated once it is at rest. Default: true.
    pub can_sleep: bool,
    /// The layers that it is on, a bit for each. Default: the first.
    pub layers: u32,
    /// The layers that it meets. Each body of a pair must accept the other. Default: all.
    pub mask: u32,
    /// A pair is reported when either of its bodies has this.
    pub reports_contacts: bool,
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
        }
    }
}

/// A body as it stands, with every command so far taken into account.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyState {
    /// Where it is.
    pub pose: Pose,
    /// Metres a second.
    pub linear_velocity: Vec3,
    /// Radians a second about each world axis.
    pub angular_velocity: Vec3,
    /// Density times volume, whatever its motion. A triangle mesh has the volume of its bounds.
    pub mass: f32,
    /// It came to rest and is not being simulated. Never true of a static body.
    pub sleeping: bool,
}

impl Pose {
    /// After a move, and a turn about each world axis.
    pub(crate) fn moved_by(self, offset: Vec3, turn: Vec3) -> Self {
        Self {
            position: self.position + offset,
            rotation: Quat::from_scaled_axis(turn) * self.rotation,
        }
    }
}

//! Shapes and poses in the flat form that a module takes.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use scurry_module::{self as abi, BodyFlags, Solid, SolidKind, Span};

use crate::{BodyDesc, Motion, Pose, Shape, limits};

/// A module gets a cylinder as the hull of a prism.
const CYLINDER_SIDES: usize = 32;

/// The lists that the spans of one call point into.
#[derive(Default)]
pub struct Solids {
    /// The parts of every shape.
    pub solids: Vec<Solid>,
    /// The points of every hull and triangle mesh.
    pub points: Vec<Vec3>,
}

impl Solids {
    /// Adds a body's shape, and describes the body.
    pub fn describe(&mut self, desc: &BodyDesc) -> abi::BodyDesc {
        let desc = limits::desc(desc);
        let [x, y, z] = desc.lock_rotation;
        abi::BodyDesc {
            solids: self.add(&desc.shape),
            motion: match desc.motion {
                Motion::Static => abi::Motion::STATIC,
                Motion::Dynamic => abi::Motion::DYNAMIC,
                Motion::Kinematic => abi::Motion::KINEMATIC,
            },
            flags: BodyFlags::default()
                .with(BodyFlags::TRIGGER, desc.trigger)
                .with(BodyFlags::CONTINUOUS, desc.continuous)
                .with(BodyFlags::CAN_SLEEP, desc.can_sleep)
                .with(BodyFlags::REPORTS_CONTACTS, desc.reports_contacts)
                .with(BodyFlags::LOCK_X, x)
                .with(BodyFlags::LOCK_Y, y)
                .with(BodyFlags::LOCK_Z, z),
            density: desc.density,
            friction: desc.friction,
            elasticity: desc.elasticity,
            gravity_scale: desc.gravity_scale,
            linear_damping: desc.linear_damping,
            angular_damping: desc.angular_damping,
            layers: desc.layers,
            mask: desc.mask,
        }
    }

    /// Empties both lists.
    pub fn clear(&mut self) {
        self.solids.clear();
        self.points.clear();
    }

    pub(super) fn add(&mut self, shape: &Shape) -> Span {
        let first = self.solids.len();
        self.add_part(shape, Pose::default());
        (first..self.solids.len()).into()
    }

    fn add_part(&mut self, shape: &Shape, pose: Pose) {
        let first = self.points.len();
        let (kind, half_extents) = match *shape {
            Shape::Box { half_extents } => (SolidKind::BOX, half_extents),
            Shape::Sphere { radius } => (SolidKind::SPHERE, Vec3::splat(radius)),
            Shape::Capsule { radius, half_height } => {
                (SolidKind::CAPSULE, Vec3::new(radius, radius + half_height, radius))
            }
            Shape::Cylinder { radius, half_height } => {
                let around =
                    |side| Vec2::from_angle(side as f32 / CYLINDER_SIDES as f32 * TAU) * radius;
                for Vec2 { x, y } in (0..CYLINDER_SIDES).map(around) {
                    self.points.extend([-half_height, half_height].map(|it| Vec3::new(x, it, y)));
                }
                (SolidKind::HULL, Vec3::ZERO)
            }
            Shape::Mesh { ref cooked, scale } => {
                let is_surface = cooked.points(|point| self.points.push(point * scale));
                (if is_surface { SolidKind::TRIANGLES } else { SolidKind::HULL }, Vec3::ZERO)
            }
            Shape::Compound(ref parts) => {
                parts.iter().for_each(|(place, part)| self.add_part(part, pose.carry(*place)));
                return;
            }
        };
        let points = (first..self.points.len()).into();
        self.solids.push(Solid { kind, pose: pose.into(), half_extents, points });
    }
}

impl From<Pose> for abi::Pose {
    fn from(pose: Pose) -> Self {
        Self::new(pose.position, pose.rotation)
    }
}

//! The wireframes of `"Show Colliders"`, made from the shapes that the physics service was given.

use crate::features::physics::{JointNut, PhysicsNut};
use crate::world::Snapshot;
use glam::{Affine3A, Vec2, Vec3};
use scurry_physics::{BodyDesc, Motion, Shape};
use scurry_render::Packet;
use std::f32::consts::TAU;

/// Line segments per circle. An even number, so that a capsule splits into two hemispheres.
const SEGMENTS: usize = 24;

/// Half the length of the line that shows a joint's axis.
const AXIS_METRES: f32 = 0.25;

impl Snapshot {
    /// Whether `"Show Colliders"` is on, in the options or in the scene's `EnvironmentNut`.
    pub fn shows_colliders(&self) -> bool {
        let of_scene = self.scene_environment().and_then(|(_, scene)| scene.show_colliders);
        of_scene.or(self.render_service().environment.show_colliders) == Some(true)
    }
}

/// Adds the lines of every body, where its nut is drawn, and of every joint.
pub(super) fn outline_all(world: &Snapshot, packet: &mut Packet) {
    for (nut, _) in world.all_with::<PhysicsNut>() {
        let Some(body) = world.simulation().bodies.get(nut.id.slot) else { continue };
        let color = match body.desc {
            BodyDesc { trigger: true, .. } => Vec3::new(1.0, 1.0, 0.0),
            BodyDesc { motion: Motion::Static, .. } => Vec3::new(0.0, 1.0, 0.0),
            BodyDesc { motion: Motion::Kinematic, .. } => Vec3::new(0.0, 1.0, 1.0),
            BodyDesc { motion: Motion::Dynamic, .. } => Vec3::new(1.0, 0.0, 1.0),
        };
        let pose = Affine3A::from_rotation_translation(nut.drawn_rotation(), nut.drawn_position());
        outline(&body.desc.shape, pose, &mut |ends| packet.add_line(ends, color));
    }
    for (nut, joint) in world.all_with::<JointNut>().filter(|(_, joint)| !joint.broken) {
        // One that has not begun, as in the editor, is drawn where it will.
        let (from, to, axis) = match nut.joint_ends() {
            Some([from, to]) => (from.position, to.position, from.rotation * Vec3::X),
            None => {
                (nut.global_position(), nut.global_position(), nut.global_rotation() * joint.axis)
            }
        };
        let axis = axis.normalize_or_zero() * AXIS_METRES;
        let mut line = |ends| packet.add_line(ends, Vec3::new(1.0, 0.5, 0.0));
        line([from - axis, from + axis]);
        line([from, to]);
        capsule(AXIS_METRES / 5.0, 0.0, |ends| line(ends.map(|end| end + from)));
    }
}

fn outline(shape: &Shape, pose: Affine3A, add: &mut dyn FnMut([Vec3; 2])) {
    let mut line = |ends: [Vec3; 2]| add(ends.map(|end| pose.transform_point3(end)));
    match *shape {
        Shape::Box { half_extents } => {
            // Four edges along each axis, from the corners that differ in an even number of signs.
            for signs in [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]]
            {
                let corner = Vec3::from(signs) * half_extents;
                Vec3::AXES.into_iter().for_each(|axis| line([corner, corner * (1.0 - 2.0 * axis)]));
            }
        }
        Shape::Sphere { radius } => capsule(radius, 0.0, line),
        Shape::Capsule { radius, half_height } => capsule(radius, half_height, line),
        Shape::Cylinder { radius, half_height } => cylinder(radius, half_height, line),
        Shape::Mesh { ref cooked, scale } => cooked.edges(|ends| line(ends.map(|end| end * scale))),
        Shape::Compound(ref parts) => {
            for (at, part) in parts.iter() {
                let local = Affine3A::from_rotation_translation(at.rotation, at.position);
                outline(part, pose * local, add);
            }
        }
    }
}

fn capsule(radius: f32, half_height: f32, mut line: impl FnMut([Vec3; 2])) {
    for (step, arc) in circle(radius).enumerate() {
        let centre = Vec3::Y * if step < SEGMENTS / 2 { half_height } else { -half_height };
        for across in [Vec3::X, Vec3::Z] {
            line(arc.map(|point| centre + across * point.x + Vec3::Y * point.y));
        }
    }
    cylinder(radius, half_height, line);
}

fn cylinder(radius: f32, half_height: f32, mut line: impl FnMut([Vec3; 2])) {
    for arc in circle(radius) {
        for height in [half_height, -half_height] {
            line(arc.map(|point| Vec3::new(point.x, height, point.y)));
        }
    }
    for side in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        line([half_height, -half_height].map(|height| (side * radius).with_y(height)));
    }
}

fn circle(radius: f32) -> impl Iterator<Item = [Vec2; 2]> {
    let point = move |at| Vec2::from_angle(at as f32 / SEGMENTS as f32 * TAU) * radius;
    (0..SEGMENTS).map(move |step| [step, step + 1].map(point))
}

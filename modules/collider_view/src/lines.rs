//! Outlines of solids and contacts.

use scurry_module::glam::{Vec2, Vec3};
use scurry_module::{BodyFlags, Collider, Motion, Solid, SolidKind, Touch};
use std::f32::consts::TAU;

/// The line segments in a circle.
const SEGMENTS: usize = 24;

/// Half the width of a cross, in metres.
const CROSS: f32 = 0.08;

/// A position in the world, and a colour.
pub type LineVertex = [Vec3; 2];

#[derive(Default)]
pub struct Lines {
    /// Two for each line.
    pub vertices: Vec<LineVertex>,
}

impl Lines {
    pub fn solid(&mut self, collider: &Collider, solid: &Solid, points: &[Vec3]) {
        let (color, half) = (color(collider), solid.half_extents);
        let mut line = |from, to| {
            let end = |point| [collider.pose.transform(solid.pose.transform(point)), color];
            self.vertices.extend([end(from), end(to)]);
        };
        match solid.kind {
            SolidKind::BOX => cuboid(half, &mut line),
            SolidKind::SPHERE | SolidKind::CAPSULE => capsule(half.x, half.y - half.x, &mut line),
            SolidKind::TRIANGLES => {
                for &[a, b, c] in points.as_chunks().0 {
                    [(a, b), (b, c), (c, a)].into_iter().for_each(|(from, to)| line(from, to));
                }
            }
            _ => points.iter().for_each(|&point| cross(point, &mut line)),
        }
    }

    pub fn mark(&mut self, &Touch { point, normal }: &Touch, color: Vec3) {
        let mut line = |from, to| self.vertices.extend([[from, color], [to, color]]);
        cross(point, &mut line);
        line(point, point + normal * 4.0 * CROSS);
    }
}

fn color(collider: &Collider) -> Vec3 {
    match collider.motion {
        _ if collider.flags.has(BodyFlags::TRIGGER) => Vec3::new(1.0, 0.9, 0.2),
        _ if collider.flags.has(BodyFlags::SLEEPING) => Vec3::new(0.1, 0.5, 0.2),
        Motion::DYNAMIC => Vec3::new(0.2, 1.0, 0.4),
        Motion::KINEMATIC => Vec3::new(0.3, 0.6, 1.0),
        _ => Vec3::splat(0.6),
    }
}

fn cross(centre: Vec3, line: &mut impl FnMut(Vec3, Vec3)) {
    Vec3::AXES.into_iter().for_each(|axis| line(centre - axis * CROSS, centre + axis * CROSS));
}

fn cuboid(half: Vec3, line: &mut impl FnMut(Vec3, Vec3)) {
    for axis in 0..3 {
        let [along, across, up] = [0, 1, 2].map(|next| Vec3::AXES[(axis + next) % 3] * half);
        for middle in [across + up, across - up, up - across, -across - up] {
            line(middle - along, middle + along);
        }
    }
}

/// Two upright outlines, and a ring at each end of the cylinder. A sphere's cylinder is flat.
fn capsule(radius: f32, half_height: f32, line: &mut impl FnMut(Vec3, Vec3)) {
    let on_circle = |segment| Vec2::from_angle(segment as f32 * TAU / SEGMENTS as f32) * radius;
    for segment in 0..SEGMENTS {
        let (from, to) = (on_circle(segment), on_circle(segment + 1));
        let lift = Vec3::Y * half_height.copysign(from.y + to.y);
        for side in [Vec3::X, Vec3::Z] {
            line(side * from.x + Vec3::Y * from.y + lift, side * to.x + Vec3::Y * to.y + lift);
        }
        let [from, to] = [from, to].map(|it| Vec3::new(it.x, 0.0, it.y));
        [lift, -lift].into_iter().for_each(|lift| line(from + lift, to + lift));
        if segment % (SEGMENTS / 4) == 0 {
            line(from + lift, from - lift);
        }
    }
}

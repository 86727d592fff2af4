//! The handles that move, turn and scale the selection. This is their geometry, and edits nothing.

use super::camera::Lens;
use crate::form::AXIS_COLORS;
use crate::placing::Stance;
use scurry::glam::{Quat, Vec3};
use scurry_gui::egui::{self, Color32, Painter, Pos2, Rect, Shape, Stroke};
use std::f32::consts::TAU;

/// In points: an axis, and how near the pointer must be to a handle.
const LENGTH: f32 = 85.0;
const REACH: f32 = 8.0;

const RING_SEGMENTS: usize = 48;
const LIT: Color32 = Color32::from_rgb(255, 220, 70);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Move,
    Rotate,
    Scale,
}

/// A handle, with the number of its axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grip {
    Axis(usize),
    /// The plane that the axis stands on.
    Plane(usize),
    Ring(usize),
    /// It scales evenly.
    Centre,
}

#[derive(Clone, Copy)]
pub struct Gizmo {
    pub tool: Tool,
    pub centre: Vec3,
    /// That of its axes.
    pub rotation: Quat,
}

impl Gizmo {
    /// The handle under the pointer.
    pub fn grip_at(&self, pointer: Pos2, lens: &Lens) -> Option<Grip> {
        let distance = |(grip, points): (Grip, Vec<Pos2>)| {
            let edges = points.windows(2).map(|ends| to_line(pointer, ends[0], ends[1]));
            match grip {
                Grip::Centre | Grip::Plane(_) => {
                    (grip, if is_inside(pointer, &points) { 0.0 } else { f32::INFINITY })
                }
                _ => (grip, edges.fold(f32::INFINITY, f32::min)),
            }
        };
        let near = self.outlines(lens).into_iter().map(distance).filter(|(_, it)| *it <= REACH);
        near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(grip, _)| grip)
    }

    pub fn paint(&self, painter: &Painter, lens: &Lens, lit: Option<Grip>) {
        for (grip, points) in self.outlines(lens) {
            let color = match grip {
                _ if lit == Some(grip) => LIT,
                Grip::Axis(axis) | Grip::Plane(axis) | Grip::Ring(axis) => AXIS_COLORS[axis],
                Grip::Centre => Color32::WHITE,
            };
            if let (Grip::Axis(_), &[from, tip]) = (grip, &points[..]) {
                let way = (tip - from).normalized() * 6.0;
                painter.add(match self.tool {
                    Tool::Scale => Shape::rect_filled(
                        Rect::from_center_size(tip, egui::Vec2::splat(10.0)),
                        1.0,
                        color,
                    ),
                    _ => Shape::convex_polygon(
                        vec![
                            tip + way,
                            tip - way * 1.5 - way.rot90(),
                            tip - way * 1.5 + way.rot90(),
                        ],
                        color,
                        Stroke::NONE,
                    ),
                });
            }
            painter.add(match grip {
                Grip::Centre | Grip::Plane(_) => {
                    Shape::convex_polygon(points, color.gamma_multiply(0.45), (1.0, color))
                }
                _ => Shape::line(points, (2.5, color)),
            });
        }
    }

    /// What dragging a handle between two points does to a nut. With a `step`, it snaps: in metres,
    /// in degrees or as a factor. Nothing if the pointer has left the handle's plane.
    pub fn drag(
        &self,
        grip: Grip,
        [from, to]: [Pos2; 2],
        lens: &Lens,
        step: Option<f32>,
    ) -> Option<Box<dyn Fn(Stance) -> Stance>> {
        let snap = |value: f32| step.map_or(value, |step| (value / step).round() * step);
        let (centre, middle) = (self.centre, lens.project(self.centre)?);
        Some(match (self.tool, grip) {
            (Tool::Move, Grip::Axis(axis) | Grip::Plane(axis)) => {
                let (way, is_along) = (self.axis(axis), grip == Grip::Axis(axis));
                let normal = if is_along {
                    (centre - lens.eye).reject_from(way).try_normalize()?
                } else {
                    way
                };
                let travel =
                    lens.ray(to).meet(centre, normal)? - lens.ray(from).meet(centre, normal)?;
                let free =
                    (0..3).filter(|&other| (other == axis) == is_along).map(|it| self.axis(it));
                // Along the world's axes it lands on the grid, and along others it goes by whole steps.
                let start =
                    |way| if self.rotation == Quat::IDENTITY { centre.dot(way) } else { 0.0 };
                let offset: Vec3 =
                    free.map(|way| way * (snap(start(way) + travel.dot(way)) - start(way))).sum();
                Box::new(move |it| Stance { position: it.position + offset, ..it })
            }
            (_, Grip::Ring(axis)) => {
                let clockwise = (to - middle).angle() - (from - middle).angle();
                let sign = -self.axis(axis).dot(centre - lens.eye).signum();
                let turn = Quat::from_axis_angle(
                    self.axis(axis),
                    snap((clockwise * sign).to_degrees()).to_radians(),
                );
                Box::new(move |it| Stance {
                    position: centre + turn * (it.position - centre),
                    rotation: turn * it.rotation,
                    ..it
                })
            }
            (_, Grip::Axis(axis)) => {
                let arm = from - middle;
                let factor = snap((to - middle).dot(arm) / arm.length_sq().max(1.0))
                    .max(step.unwrap_or(0.01));
                Box::new(move |it| Stance {
                    scale: it.scale * (1.0 + Vec3::AXES[axis] * (factor - 1.0)),
                    ..it
                })
            }
            _ => {
                let factor = snap(((to.x - from.x - to.y + from.y) / LENGTH).exp2())
                    .max(step.unwrap_or(0.01));
                Box::new(move |it| Stance {
                    position: centre.lerp(it.position, factor),
                    scale: it.scale * factor,
                    ..it
                })
            }
        })
    }

    fn axis(&self, axis: usize) -> Vec3 {
        self.rotation * Vec3::AXES[axis % 3]
    }

    /// Each handle that can be seen well enough to use, as points on screen.
    fn outlines(&self, lens: &Lens) -> Vec<(Grip, Vec<Pos2>)> {
        let Some(middle) = lens.project(self.centre) else { return Vec::new() };
        let (length, sight) =
            (LENGTH * lens.metres_per_point(self.centre), (self.centre - lens.eye).normalize());
        let flat = |offsets: &[Vec3]| {
            offsets.iter().filter_map(|it| lens.project(self.centre + *it * length)).collect()
        };
        let mut all = Vec::new();
        for axis in 0..3 {
            let [way, u, v] = [0, 1, 2].map(|next| self.axis(axis + next));
            let facing = way.dot(sight).abs();
            if self.tool == Tool::Rotate {
                let angles = (0..=RING_SEGMENTS).map(|at| at as f32 / RING_SEGMENTS as f32 * TAU);
                all.push((
                    Grip::Ring(axis),
                    flat(&Vec::from_iter(angles.map(|it| u * it.cos() + v * it.sin()))),
                ));
            } else if facing < 0.98 {
                all.push((Grip::Axis(axis), flat(&[way * 0.15, way])));
            }
            if self.tool == Tool::Move && facing > 0.2 {
                let square = [(0.22, 0.22), (0.48, 0.22), (0.48, 0.48), (0.22, 0.48)]
                    .map(|(a, b)| u * a + v * b);
                all.push((Grip::Plane(axis), flat(&square)));
            }
        }
        if self.tool == Tool::Scale {
            let square = [(-8.0, -8.0), (8.0, -8.0), (8.0, 8.0), (-8.0, 8.0)]
                .map(|it| middle + egui::Vec2::from(it));
            all.push((Grip::Centre, square.into()));
        }
        all
    }
}

fn to_line(point: Pos2, from: Pos2, to: Pos2) -> f32 {
    let share = (point - from).dot(to - from) / (to - from).length_sq().max(1e-6);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}

/// For a convex polygon that runs either way round.
fn is_inside(point: Pos2, corners: &[Pos2]) -> bool {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let to_the_left =
        edges.filter(|(from, to)| (**to - **from).rot90().dot(point - **from) > 0.0).count();
    corners.len() > 2 && (to_the_left == 0 || to_the_left == corners.len())
}

#[cfg(test)]
mod tests {
    use super::super::camera::Camera;
    use super::*;
    use crate::document::Document;
    use scurry::{App, WorldNut};

    #[test]
    fn a_handle_follows_the_pointer_from_any_side() {
        let mut engine = App::new().workers(1).build().unwrap();
        let id =
            engine.edit(|world| world.spawn(WorldNut).set_position(Vec3::new(0.2, 0.0, 0.0)).id());
        let start =
            Stance::of(Document::new("", b"{}").unwrap().root(), engine.world().nut(id).unwrap())
                .unwrap();
        for travel in [[0.0, 0.0], [480.0, 20.0], [200.0, -190.0]] {
            let mut camera = Camera::default();
            camera.orbit(travel.into());
            let lens = camera.lens(Rect::from_min_size(Pos2::ZERO, egui::vec2(800.0, 600.0)));
            let length = LENGTH * lens.metres_per_point(start.position);
            let dragged = |tool, offsets: [Vec3; 2], step| {
                let gizmo = Gizmo { tool, centre: start.position, rotation: Quat::IDENTITY };
                let ends = offsets.map(|it| lens.project(start.position + it * length).unwrap());
                gizmo.drag(gizmo.grip_at(ends[0], &lens).unwrap(), ends, &lens, step).unwrap()(
                    start,
                )
            };
            let moved = dragged(Tool::Move, [Vec3::X, Vec3::X * 2.0], None).position;
            assert!(moved.abs_diff_eq(start.position + Vec3::X * length, 1e-3), "{moved}");
            let snapped = dragged(Tool::Move, [Vec3::X, Vec3::X * 2.0], Some(1.0)).position;
            assert!(snapped.abs_diff_eq(Vec3::X * (0.2 + length).round(), 1e-5), "{snapped}");
            let diagonal = Vec3::new(1.0, 0.0, 1.0).normalize();
            let turned =
                dragged(Tool::Rotate, [diagonal, diagonal.with_z(-diagonal.z)], Some(90.0))
                    .rotation;
            assert!((turned * Vec3::Z).abs_diff_eq(Vec3::X, 1e-4), "{turned}");
            assert_eq!(
                dragged(Tool::Scale, [Vec3::Y, Vec3::Y * 2.0], Some(1.0)).scale,
                Vec3::new(1.0, 2.0, 1.0)
            );
        }
    }
}

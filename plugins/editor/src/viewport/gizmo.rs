//! The transform gizmo: the geometry of the move, rotate and scale handles. It edits nothing.
//!
//! The gizmo is hand-written because `transform-gizmo-egui` lags behind the GUI's version of egui,
//! and would hold back every upgrade. The geometry is small, and reuses the viewport's [`View`].

use super::view::View;
use crate::form::AXIS_COLORS;
use crate::placement::Placement;
use scurry::glam::{Quat, Vec3};
use scurry_gui::egui::{self, Color32, Painter, Pos2, Rect, Shape, Stroke};
use serde::{Deserialize, Serialize};
use std::f32::consts::TAU;

/// An axis handle's length, and the pointer's pick distance, both in points.
const LENGTH: f32 = 85.0;
pub const PICK_RADIUS: f32 = 8.0;

const RING_SEGMENTS: usize = 48;
pub const HIGHLIGHT: Color32 = Color32::from_rgb(255, 220, 70);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tool {
    #[default]
    Move,
    Rotate,
    Scale,
}

/// A handle of the gizmo, with the index of its axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GizmoPart {
    Axis(usize),
    /// The plane normal to the axis.
    Plane(usize),
    Ring(usize),
    /// The uniform scale handle.
    Centre,
}

#[derive(Clone, Copy)]
pub struct Gizmo {
    pub tool: Tool,
    pub centre: Vec3,
    /// The orientation of the gizmo's axes.
    pub rotation: Quat,
}

impl Gizmo {
    /// The handle under the pointer.
    pub fn part_at(&self, pointer: Pos2, view: &View) -> Option<GizmoPart> {
        let distance = |(part, points): (GizmoPart, Vec<Pos2>)| {
            let edges =
                points.windows(2).map(|ends| distance_to_segment(pointer, ends[0], ends[1]));
            match part {
                GizmoPart::Centre | GizmoPart::Plane(_) => {
                    (part, if is_inside(pointer, &points) { 0.0 } else { f32::INFINITY })
                }
                _ => (part, edges.fold(f32::INFINITY, f32::min)),
            }
        };
        let near =
            self.outlines(view).into_iter().map(distance).filter(|(_, it)| *it <= PICK_RADIUS);
        near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(part, _)| part)
    }

    pub fn paint(&self, painter: &Painter, view: &View, hovered: Option<GizmoPart>) {
        for (part, points) in self.outlines(view) {
            let color = match part {
                _ if hovered == Some(part) => HIGHLIGHT,
                GizmoPart::Axis(axis) | GizmoPart::Plane(axis) | GizmoPart::Ring(axis) => {
                    AXIS_COLORS[axis]
                }
                GizmoPart::Centre => Color32::WHITE,
            };
            if let (GizmoPart::Axis(_), &[from, tip]) = (part, &points[..]) {
                let dir = (tip - from).normalized() * 6.0;
                let square = Rect::from_center_size(tip, egui::Vec2::splat(10.0));
                let base = tip - dir * 1.5;
                let arrow = [tip + dir, base - dir.rot90(), base + dir.rot90()];
                painter.add(match self.tool {
                    Tool::Scale => Shape::rect_filled(square, 1.0, color),
                    _ => Shape::convex_polygon(arrow.into(), color, Stroke::NONE),
                });
            }
            painter.add(match part {
                GizmoPart::Centre | GizmoPart::Plane(_) => {
                    Shape::convex_polygon(points, color.gamma_multiply(0.45), (1.0, color))
                }
                _ => Shape::line(points, (2.5, color)),
            });
        }
    }

    /// The change of placement from dragging a handle between two screen points. A `step` snaps in
    /// metres, in degrees or as a factor. `None` if the pointer has left the handle's plane.
    pub fn drag(
        &self,
        part: GizmoPart,
        [from, to]: [Pos2; 2],
        view: &View,
        step: Option<f32>,
    ) -> Option<Box<dyn Fn(Placement) -> Placement>> {
        let snap = |value: f32| step.map_or(value, |step| (value / step).round() * step);
        let snap_scale = |factor| snap(factor).max(step.unwrap_or(0.01));
        let (centre, middle) = (self.centre, view.project(self.centre)?);
        Some(match (self.tool, part) {
            (Tool::Move, GizmoPart::Axis(axis) | GizmoPart::Plane(axis)) => {
                let (dir, is_along) = (self.axis(axis), part == GizmoPart::Axis(axis));
                let normal = if is_along {
                    view.toward(centre).reject_from(dir).try_normalize()?
                } else {
                    dir
                };
                let travel = view.ray(to).intersect_plane(centre, normal)?
                    - view.ray(from).intersect_plane(centre, normal)?;
                let free =
                    (0..3).filter(|&other| (other == axis) == is_along).map(|it| self.axis(it));
                // Snap to the grid along world axes, and by whole steps along local axes.
                let start = |dir| {
                    if self.rotation == Quat::IDENTITY { centre.dot(dir) } else { 0.0 }
                };
                let offset: Vec3 =
                    free.map(|dir| dir * (snap(start(dir) + travel.dot(dir)) - start(dir))).sum();
                Box::new(move |it| Placement { position: it.position + offset, ..it })
            }
            (_, GizmoPart::Ring(axis)) => {
                let clockwise = (to - middle).angle() - (from - middle).angle();
                let sign = -self.axis(axis).dot(view.toward(centre)).signum();
                let angle = snap((clockwise * sign).to_degrees()).to_radians();
                let turn = Quat::from_axis_angle(self.axis(axis), angle);
                Box::new(move |it| Placement {
                    position: centre + turn * (it.position - centre),
                    rotation: turn * it.rotation,
                    ..it
                })
            }
            (_, GizmoPart::Axis(axis)) => {
                let arm = from - middle;
                let factor = snap_scale((to - middle).dot(arm) / arm.length_sq().max(1.0));
                let stretch = 1.0 + Vec3::AXES[axis] * (factor - 1.0);
                Box::new(move |it| Placement { scale: it.scale * stretch, ..it })
            }
            _ => {
                let factor = snap_scale(((to.x - from.x - to.y + from.y) / LENGTH).exp2());
                Box::new(move |it| Placement {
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

    /// The screen outline of each handle that is not too edge-on to use.
    fn outlines(&self, view: &View) -> Vec<(GizmoPart, Vec<Pos2>)> {
        let Some(middle) = view.project(self.centre) else { return Vec::new() };
        let (length, view_direction) =
            (LENGTH * view.metres_per_point(self.centre), view.toward(self.centre));
        let flat = |offsets: &[Vec3]| {
            offsets.iter().filter_map(|it| view.project(self.centre + *it * length)).collect()
        };
        let mut all = Vec::new();
        for axis in 0..3 {
            let [dir, u, v] = [0, 1, 2].map(|next| self.axis(axis + next));
            let facing = dir.dot(view_direction).abs();
            if self.tool == Tool::Rotate {
                let angles = (0..=RING_SEGMENTS).map(|at| at as f32 / RING_SEGMENTS as f32 * TAU);
                let ring = Vec::from_iter(angles.map(|it| u * it.cos() + v * it.sin()));
                all.push((GizmoPart::Ring(axis), flat(&ring)));
            } else if facing < 0.98 {
                all.push((GizmoPart::Axis(axis), flat(&[dir * 0.15, dir])));
            }
            if self.tool == Tool::Move && facing > 0.2 {
                let square = [(0.22, 0.22), (0.48, 0.22), (0.48, 0.48), (0.22, 0.48)]
                    .map(|(a, b)| u * a + v * b);
                all.push((GizmoPart::Plane(axis), flat(&square)));
            }
        }
        if self.tool == Tool::Scale {
            let square = [(-8.0, -8.0), (8.0, -8.0), (8.0, 8.0), (-8.0, 8.0)]
                .map(|it| middle + egui::Vec2::from(it));
            all.push((GizmoPart::Centre, square.into()));
        }
        all
    }
}

fn distance_to_segment(point: Pos2, from: Pos2, to: Pos2) -> f32 {
    let share = (point - from).dot(to - from) / (to - from).length_sq().max(1e-6);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}

/// Whether a point is inside a convex polygon of either winding.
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
        let start = Placement::of(
            Document::new("", b"{}").unwrap().root(),
            engine.world().nut(id).unwrap(),
        )
        .unwrap();
        for travel in [[0.0, 0.0], [480.0, 20.0], [200.0, -190.0]] {
            let mut camera = Camera::default();
            camera.orbit(travel.into());
            let view = camera.view(Rect::from_min_size(Pos2::ZERO, egui::vec2(800.0, 600.0)));
            let length = LENGTH * view.metres_per_point(start.position);
            let dragged = |tool, offsets: [Vec3; 2], step| {
                let gizmo = Gizmo { tool, centre: start.position, rotation: Quat::IDENTITY };
                let ends = offsets.map(|it| view.project(start.position + it * length).unwrap());
                gizmo.drag(gizmo.part_at(ends[0], &view).unwrap(), ends, &view, step).unwrap()(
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

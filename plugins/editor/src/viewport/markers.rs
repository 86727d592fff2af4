//! The viewport's overlays: the grid, and markers for nuts that have no mesh.

use super::camera::Camera;
use super::pick::{Bounds, corners};
use super::view::View;
use scurry::glam::{Affine3A, Vec2, Vec3};
use scurry::{CameraNut, CharacterNut, LightNut, LightType, NutRef, World};
use scurry_gui::egui::{self, Color32, Painter, Pos2, Rect, Shape, Stroke, vec2};
use std::f32::consts::TAU;

/// The number of grid lines on each side of the centre.
const GRID_LINES: i32 = 30;

/// More markers would only hide the scene.
const MAX_MARKERS: usize = 500;

/// In points.
pub const MARKER_RADIUS: f32 = 11.0;

pub const SELECTED: Color32 = Color32::from_rgb(255, 160, 50);

/// Draws world-space lines over the viewport.
#[derive(Clone, Copy)]
pub struct WirePainter<'a> {
    pub painter: &'a Painter,
    pub view: &'a View,
}

/// Draws the grid around the pivot. The cell size is a power of ten that suits the zoom.
pub fn grid(camera: &Camera, world: &mut World) {
    let cell = 10_f32.powf((camera.distance / 5.0).log10().floor().max(-2.0));
    let middle = (camera.pivot / cell).round();
    let colors = [Vec3::new(0.8, 0.3, 0.3), Vec3::new(0.4, 0.75, 0.3), Vec3::new(0.3, 0.45, 0.9)];
    let [first, second] = camera.grid_axes();
    for (along, across) in [(first, second), (second, first)] {
        let (color, along, across) = (colors[along], Vec3::AXES[along], Vec3::AXES[across]);
        for number in (-GRID_LINES..=GRID_LINES).map(|step| middle.dot(across) + step as f32) {
            let centre = (along * middle + across * number) * cell;
            let half = along * cell * GRID_LINES as f32;
            let grey = Vec3::splat(if number % 10.0 == 0.0 { 0.3 } else { 0.48 });
            world.draw_line(centre - half, centre + half, if number == 0.0 { color } else { grey });
        }
    }
}

/// The lights and cameras in view, each with its place on screen.
pub fn markers_in_view<'w>(view: &View, rect: Rect, world: &'w World) -> Vec<(NutRef<'w>, Pos2)> {
    let lights = world.all_with::<LightNut>().map(|(nut, _)| nut);
    let all = lights.chain(world.all_with::<CameraNut>().map(|(nut, _)| nut));
    let placed = all
        .filter(|nut| !nut.is_hidden())
        .filter_map(|nut| Some((nut, view.project(nut.global_position())?)));
    placed.filter(|(_, at)| rect.contains(*at)).take(MAX_MARKERS).collect()
}

impl WirePainter<'_> {
    /// Draws a light's or a camera's icon, and for a selected nut its range or frustum.
    pub fn marker(self, nut: NutRef<'_>, at: Pos2, is_selected: bool) {
        let pose =
            Affine3A::from_rotation_translation(nut.global_rotation(), nut.global_position());
        let length = 60.0 * self.view.metres_per_point(nut.global_position());
        let rim = Stroke::new(1.5, if is_selected { SELECTED } else { Color32::TRANSPARENT });
        self.painter.circle(at, MARKER_RADIUS, Color32::from_black_alpha(150), rim);
        if let Some(light) = nut.get::<LightNut>() {
            let tint = light.diffuse_color.lerp(Vec3::new(1.0, 0.9, 0.4), 0.3);
            let [r, g, b] = (tint * 255.0).to_array().map(|it| it as u8);
            let color = Color32::from_rgb(r, g, b);
            self.painter.circle_filled(at, 3.5, color);
            for step in 0..8 {
                let ray = egui::Vec2::angled(step as f32 / 8.0 * TAU);
                self.painter.line_segment([at + ray * 5.5, at + ray * 8.5], (1.2, color));
            }
            self.light(light, pose, length, is_selected, color);
        } else if let Some(camera) = nut.get::<CameraNut>() {
            let case = Rect::from_center_size(at - vec2(2.0, 0.0), vec2(9.0, 8.0));
            let lens = vec![at + vec2(1.5, 0.0), at + vec2(7.0, -4.0), at + vec2(7.0, 4.0)];
            self.painter.rect_filled(case, 1.5, Color32::WHITE);
            self.painter.add(Shape::convex_polygon(lens, Color32::WHITE, Stroke::NONE));
            let depth = if is_selected { 2.0 * length } else { 0.6 * length };
            let up = (camera.fov.to_radians() / 2.0).tan().min(4.0) * depth;
            let far = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
                .map(|(x, y)| Vec3::new(x * up * 16.0 / 9.0, y * up, depth));
            let color = Color32::from_white_alpha(if is_selected { 220 } else { 110 });
            self.cone(pose, &far, 1, color);
        }
    }

    /// The capsule of a character, which has a body only in play.
    pub fn character(self, nut: NutRef<'_>, character: &CharacterNut) {
        let (pose, color) =
            (Affine3A::from_translation(nut.global_position()), Color32::from_rgb(0, 255, 255));
        let half = (character.height / 2.0 - character.radius).max(0.0);
        let stretch = |it: Vec3| it + Vec3::Y * half.copysign(it.y);
        let circle = circle(character.radius, 0.0);
        self.polygon(pose, &circle.map(stretch), color);
        self.polygon(pose, &circle.map(|it| stretch(Vec3::new(0.0, it.y, it.x))), color);
    }

    /// The edges of a box.
    pub fn wire_box(self, world_from_local: Affine3A, bounds: Bounds) {
        let corners = corners(bounds);
        let edges = (0..8).flat_map(|at| [1, 2, 4].map(|bit| (at, bit)));
        for (at, bit) in edges.filter(|(at, bit)| at & bit == 0) {
            self.line(world_from_local, [corners[at], corners[at | bit]], SELECTED);
        }
    }

    fn light(
        self,
        light: &LightNut,
        pose: Affine3A,
        length: f32,
        is_selected: bool,
        color: Color32,
    ) {
        let reach = if light.range > 0.0 && is_selected { light.range } else { length };
        match light.light_type {
            LightType::Point if is_selected && light.range > 0.0 => {
                let centre = pose.translation.into();
                let facing = Affine3A::from_rotation_translation(self.view.rotation, centre);
                self.polygon(facing, &circle(reach, 0.0), color);
            }
            LightType::Point => {}
            LightType::Spot => {
                let direction = Vec2::from_angle(light.spotlight_outer_angle) * reach;
                self.cone(pose, &circle(direction.y, direction.x), 8, color);
            }
            _ => self.line(pose, [0.2, 1.0].map(|share| Vec3::Z * length * share), color),
        }
    }

    /// A polygon, with lines from the origin to every `step`th of its corners.
    fn cone(self, pose: Affine3A, corners: &[Vec3], step: usize, color: Color32) {
        self.polygon(pose, corners, color);
        corners.iter().step_by(step).for_each(|it| self.line(pose, [Vec3::ZERO, *it], color));
    }

    fn polygon(self, pose: Affine3A, corners: &[Vec3], color: Color32) {
        for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            self.line(pose, [*from, *to], color);
        }
    }

    pub fn line(self, pose: Affine3A, ends: [Vec3; 2], color: Color32) {
        if let Some(ends) = self.view.project_line(ends.map(|end| pose.transform_point3(end))) {
            self.painter.line_segment(ends, (1.2, color));
        }
    }
}

/// A circle around the Z axis, at a depth along that axis.
fn circle(radius: f32, depth: f32) -> [Vec3; 32] {
    std::array::from_fn(|at| {
        (Vec2::from_angle((at as f32 + 0.5) / 32.0 * TAU) * radius).extend(depth)
    })
}

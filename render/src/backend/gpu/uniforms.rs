//! A view and its lights, laid out as forward.wgsl reads them.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};

use crate::{Light, LightKind, View};

/// The least fall in cosine across a spot's edge, which makes a sharp edge of equal angles.
const SHARPEST_EDGE: f32 = 1e-5;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct FrameRow {
    clip_from_offset: Mat4,
    eye: Vec3,
    light_count: u32,
}

impl FrameRow {
    /// Depth is reversed, 1 at the near plane and 0 at the far one, where floats are densest.
    pub fn new(view: &View, light_count: usize) -> Self {
        let [across, up]: [f32; 2] = view.slopes();
        let depth_scale: f32 = view.near / (1.0 - view.near / view.far);
        let clip_from_view: Mat4 = Mat4::from_cols(
            Vec4::X / across,
            Vec4::Y / up,
            Vec4::new(0.0, 0.0, -depth_scale / view.far, 1.0),
            Vec4::Z * depth_scale,
        );
        Self {
            clip_from_offset: clip_from_view * Mat4::from_quat(view.rotation.inverse()),
            eye: view.position,
            light_count: light_count as u32,
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct LightRow {
    source: Vec4,
    axis: Vec3,
    cone_slope: f32,
    diffuse: Vec3,
    cone_bias: f32,
    ambient: Vec4,
    attenuation: Vec2,
    padding: Vec2,
}

impl LightRow {
    /// The row of a light, unless it has a value that would spoil every pixel.
    pub fn new(light: &Light, eye: Vec3) -> Option<Self> {
        let axis: Vec3 = light.direction.normalize_or_zero();
        let attenuation: Vec2 = Vec2::new(light.linear_attenuation, light.quadratic_attenuation);
        let mut row: Self = Self {
            source: (light.position - eye).extend(1.0),
            axis,
            cone_slope: 0.0,
            diffuse: light.diffuse,
            cone_bias: 1.0,
            ambient: light.ambient.extend(0.0),
            attenuation: Vec2::ZERO.max(attenuation),
            padding: Vec2::ZERO,
        };
        match light.kind {
            LightKind::Directional => {
                (row.source, row.attenuation) = ((-axis).extend(0.0), Vec2::ZERO);
            }
            LightKind::Point => {}
            LightKind::Spot => {
                let [inner, outer]: [f32; 2] = [light.inner_angle, light.outer_angle]
                    .map(|angle: f32| angle.clamp(0.0, std::f32::consts::PI).cos());
                row.cone_slope = 1.0 / (inner - outer).max(SHARPEST_EDGE);
                row.cone_bias = -outer * row.cone_slope;
            }
        }
        let values: &[f32] = bytemuck::cast_slice(std::slice::from_ref(&row));
        values.iter().all(|value: &f32| value.is_finite()).then_some(row)
    }
}

/// A background colour, rounded to a pixel value here because devices round halves differently.
pub(super) fn clear_colour(background: Vec3) -> wgpu::Color {
    let [r, g, b]: [f64; 3] = background
        .to_array()
        .map(|channel: f32| f64::from((channel * 255.0).round() as u8) / 255.0);
    wgpu::Color { r, g, b, a: 1.0 }
}

//! The lights of a frame.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::Vec3;

use crate::color::linear_from_srgb;

/// A light without a range ends where it has faded to this, a quarter of an 8-bit step.
const CUTOFF_INTENSITY: f32 = 1.0 / 1024.0;
/// A light with a longer range counts as unbounded.
const MAX_RANGE: f32 = 1e6;

/// The type of a light source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LightKind {
    /// From infinitely far away, along `direction`. It has no distance, so it never fades.
    Directional,
    /// From `position`, in all directions.
    #[default]
    Point,
    /// From `position`, in a cone about `direction`.
    Spot,
}

/// A light. One with a value that is not finite gives no light.
///
/// At distance `d`, `diffuse` and `ambient` are both divided by
/// `1 + linear_attenuation * d + quadratic_attenuation * d * d`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// The type of source.
    pub kind: LightKind,
    /// The world position of a point or spot light.
    pub position: Vec3,
    /// The way that a directional or spot light shines, of any length.
    pub direction: Vec3,
    /// The colour of its rays.
    pub diffuse: Vec3,
    /// Multiplies `diffuse`. At 1, a white surface that faces the light is white.
    pub intensity: f32,
    /// Light that reaches a surface whichever way it faces, also outside a spot's cone.
    pub ambient: Vec3,
    /// Multiplies `ambient`.
    pub ambient_intensity: f32,
    /// The half angle, in radians, within which a spot is at full strength.
    pub inner_angle: f32,
    /// The half angle, in radians, beyond which a spot gives no direct light. From the inner angle
    /// to this one, the light falls in proportion to the angle's cosine.
    pub outer_angle: f32,
    /// Fading with distance, 0 or more.
    pub linear_attenuation: f32,
    /// Fading with the square of distance, 0 or more.
    pub quadratic_attenuation: f32,
    /// The distance by which a point or spot light has dimmed to nothing, or 0 for no such limit.
    pub range: f32,
    /// Whether the light casts shadows, in a pass list that has `shadows`.
    pub cast_shadows: bool,
}

impl Default for Light {
    fn default() -> Self {
        Self {
            kind: LightKind::Point,
            position: Vec3::ZERO,
            direction: Vec3::Z,
            diffuse: Vec3::ONE,
            intensity: 1.0,
            ambient: Vec3::ZERO,
            ambient_intensity: 1.0,
            inner_angle: 0.0,
            outer_angle: 0.0,
            linear_attenuation: 0.0,
            quadratic_attenuation: 0.0,
            range: 0.0,
            cast_shadows: false,
        }
    }
}

impl Light {
    /// The diffuse and ambient colours times their intensities, in linear or in sRGB.
    pub(crate) fn colors(&self, linear: bool) -> [Vec3; 2] {
        [(self.diffuse, self.intensity), (self.ambient, self.ambient_intensity)].map(
            |(color, intensity)| intensity * if linear { linear_from_srgb(color) } else { color },
        )
    }

    /// The distance at which the light has faded out. May be infinite.
    pub(crate) fn effective_range(&self) -> f32 {
        let [diffuse, ambient] = self.colors(false);
        let excess = ((diffuse.abs() + ambient.abs()).max_element() / CUTOFF_INTENSITY).max(1.0);
        let [linear, quadratic] =
            [self.linear_attenuation, self.quadratic_attenuation].map(|it| it.max(0.0));
        // The root of `linear * d + quadratic * d * d = excess`.
        let faded = 2.0 * excess / (linear + (linear * linear + 4.0 * quadratic * excess).sqrt());
        let range = if self.range > 0.0 { self.range.min(faded) } else { faded };
        let is_bounded = self.kind != LightKind::Directional && range < MAX_RANGE;
        if is_bounded { range } else { f32::INFINITY }
    }

    /// A bounding sphere of the volume lit within `range`.
    pub(crate) fn bounds(&self, range: f32) -> (Vec3, f32) {
        let angle = self.outer_angle.max(0.0);
        let is_cone = self.kind == LightKind::Spot
            && self.ambient * self.ambient_intensity == Vec3::ZERO
            && angle < FRAC_PI_2;
        let (ahead, radius) = match angle {
            _ if !is_cone => (0.0, 1.0),
            FRAC_PI_4.. => (angle.cos(), angle.sin()),
            _ => (0.5 / angle.cos(), 0.5 / angle.cos()),
        };
        (self.position + self.direction.normalize_or_zero() * ahead * range, radius * range)
    }
}

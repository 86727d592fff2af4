//! The lights of a frame.

use glam::Vec3;

/// Where a light's rays come from.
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
    /// Where the rays come from.
    pub kind: LightKind,
    /// The world position of a point or spot light.
    pub position: Vec3,
    /// The way that a directional or spot light shines, of any length.
    pub direction: Vec3,
    /// Colour times intensity. At 1, a white surface that faces the light is white.
    pub diffuse: Vec3,
    /// Light that reaches a surface whichever way it faces, also outside a spot's cone.
    pub ambient: Vec3,
    /// The half angle, in radians, within which a spot is at full strength.
    pub inner_angle: f32,
    /// The half angle, in radians, beyond which a spot gives no direct light. From the inner angle
    /// to this one, the light falls in proportion to the angle's cosine.
    pub outer_angle: f32,
    /// Fading with distance, 0 or more.
    pub linear_attenuation: f32,
    /// Fading with the square of distance, 0 or more.
    pub quadratic_attenuation: f32,
}

impl Default for Light {
    fn default() -> Self {
        Self {
            kind: LightKind::Point,
            position: Vec3::ZERO,
            direction: Vec3::Z,
            diffuse: Vec3::ONE,
            ambient: Vec3::ZERO,
            inner_angle: 0.0,
            outer_angle: 0.0,
            linear_attenuation: 0.0,
            quadratic_attenuation: 0.0,
        }
    }
}

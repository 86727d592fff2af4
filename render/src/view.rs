//! The camera of a frame.

use std::f32::consts::PI;

use glam::{Quat, Vec3, Vec4};

/// The narrowest field of view, and how far short of a half turn the widest stops.
const FOV_MARGIN: f32 = 1e-3;
const LEAST_NEAR: f32 = 1e-4;
/// Stands in for an infinite far plane, and leaves room to compute with.
const GREATEST_FAR: f32 = 1e30;

/// A perspective camera that looks along its own +Z. Values out of range are clamped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// Where the camera is. It sees nothing from a position that is not finite.
    pub position: Vec3,
    /// How the camera is turned.
    pub rotation: Quat,
    /// The vertical field of view, between 0 and π.
    pub fov_y_radians: f32,
    /// The distance of the near plane, above 0.
    pub near: f32,
    /// The distance of the far plane, beyond the near one. May be infinite.
    pub far: f32,
    /// The picture's width and height in pixels. Nothing is drawn while either is 0.
    pub size: [u32; 2],
    /// The colour where nothing is drawn.
    pub background: Vec3,
}

impl Default for View {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            fov_y_radians: 70_f32.to_radians(),
            near: 0.1,
            far: 1000.0,
            size: [0, 0],
            background: Vec3::ZERO,
        }
    }
}

impl View {
    /// The nearest view whose lens and rotation are in range.
    pub(crate) fn clamped(&self) -> Self {
        let usual: Self = Self::default();
        let or = |value: f32, usual: f32| -> f32 { if value.is_nan() { usual } else { value } };
        let rotation: Option<Vec4> = Vec4::from(self.rotation).try_normalize();
        let near: f32 = or(self.near, usual.near).clamp(LEAST_NEAR, GREATEST_FAR / 2.0);
        Self {
            rotation: rotation.map_or(usual.rotation, Quat::from_vec4),
            fov_y_radians: or(self.fov_y_radians, usual.fov_y_radians)
                .clamp(FOV_MARGIN, PI - FOV_MARGIN),
            near,
            far: or(self.far, usual.far).clamp(near * 1.001, GREATEST_FAR),
            ..*self
        }
    }

    /// The picture's half width and half height at a distance of 1.
    pub(crate) fn slopes(&self) -> [f32; 2] {
        let vertical: f32 = (self.fov_y_radians / 2.0).tan();
        let aspect: f32 = self.size[0] as f32 / self.size[1] as f32;
        [vertical * aspect, vertical]
    }
}

//! The camera of a frame.

use std::f32::consts::PI;

use glam::{Mat4, Quat, Vec2, Vec3, Vec4};

/// The field of view is clamped to this many radians from 0 and from π.
const FOV_MARGIN: f32 = 1e-3;
const MIN_NEAR: f32 = 1e-4;
/// Stands in for an infinite far plane, and leaves room to compute with.
const MAX_FAR: f32 = 1e30;
/// The far limit of an orthographic view, whose depth is linear and would lose all precision.
const MAX_ORTHOGRAPHIC_FAR: f32 = 1e5;

/// A camera that looks along its own +Z. Values out of range are clamped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// Where the camera is. It sees nothing from a position that is not finite.
    pub position: Vec3,
    /// The camera's orientation.
    pub rotation: Quat,
    /// The vertical field of view, between 0 and π.
    pub fov_y_radians: f32,
    /// The height of the picture in metres, if the camera has no perspective.
    pub orthographic_height: Option<f32>,
    /// The distance of the near plane, above 0.
    pub near: f32,
    /// The distance of the far plane, beyond the near one. May be infinite.
    pub far: f32,
    /// The picture's width and height in pixels. Nothing is drawn while either is 0.
    pub size: [u32; 2],
    /// The colour where nothing is drawn.
    pub background: Vec3,
    /// A bit for each layer of objects that it sees.
    pub layers: u32,
    /// A channel of the G-buffer that this view alone shows. With none, the settings decide.
    pub debug_view: Option<crate::DebugView>,
}

/// Where a further view of the window goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// Into a rectangle of the view's size, whose top left is at this pixel.
    Inset([u32; 2]),
    /// Over the latest inset before it, or else over the main view. Its objects hide that view's at
    /// any depth, and the two are then post-processed as one picture.
    Front,
}

impl Default for View {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            fov_y_radians: 70_f32.to_radians(),
            orthographic_height: None,
            near: 0.1,
            far: 1000.0,
            size: [0, 0],
            background: Vec3::ZERO,
            layers: u32::MAX,
            debug_view: None,
        }
    }
}

impl View {
    /// A copy with the projection and the rotation clamped to their ranges.
    pub(crate) fn clamped(&self) -> Self {
        let usual = Self::default();
        let or = |value: f32, usual| if value.is_nan() { usual } else { value };
        let rotation = Vec4::from(self.rotation).try_normalize();
        let near = or(self.near, usual.near).clamp(MIN_NEAR, MAX_FAR / 2.0);
        let height = self.orthographic_height;
        let farthest = height.map_or(MAX_FAR, |_| MAX_ORTHOGRAPHIC_FAR.max(2.0 * near));
        Self {
            orthographic_height: height.map(|height| or(height, 1.0).clamp(1e-4, 1e9)),
            rotation: rotation.map_or(usual.rotation, Quat::from_vec4),
            fov_y_radians: or(self.fov_y_radians, usual.fov_y_radians)
                .clamp(FOV_MARGIN, PI - FOV_MARGIN),
            near,
            far: or(self.far, usual.far).clamp(near * 1.001, farthest),
            ..*self
        }
    }

    /// The picture's half width and half height at a distance of 1.
    pub(crate) fn slopes(&self) -> [f32; 2] {
        let vertical = match self.orthographic_height {
            Some(height) => height / 2.0,
            None => (self.fov_y_radians / 2.0).tan(),
        };
        let aspect = self.size[0] as f32 / self.size[1] as f32;
        [vertical * aspect, vertical]
    }

    /// The picture's half width and half height at a distance.
    pub(crate) fn half_extents_at(&self, depth: f32) -> Vec2 {
        Vec2::from(self.slopes()) * self.orthographic_height.map_or(depth, |_| 1.0)
    }

    /// The projection of positions measured from the eye. Depth is reversed, 1 at the near plane
    /// and 0 at the far one, where floats are densest.
    pub(crate) fn clip_from_offset(&self) -> Mat4 {
        let ([across, up], &Self { near, far, .. }) = (self.slopes(), self);
        let (z, w) = if self.orthographic_height.is_some() {
            (Vec4::NEG_Z / (far - near), Vec4::new(0.0, 0.0, far / (far - near), 1.0))
        } else {
            let depth_scale = near / (1.0 - near / far);
            (Vec4::new(0.0, 0.0, -depth_scale / far, 1.0), Vec4::Z * depth_scale)
        };
        Mat4::from_cols(Vec4::X / across, Vec4::Y / up, z, w)
            * Mat4::from_quat(self.rotation.inverse())
    }
}

//! The editor's camera, and how it moves.

use super::view::{FOV_DEGREES, View};
use scurry::glam::{Quat, Vec3};
use scurry_gui::egui::{Rect, Vec2};
use serde::{Deserialize, Serialize};
use std::f32::consts::FRAC_PI_2;

/// The camera's rotation per point of pointer movement, in radians.
const RADIANS_PER_POINT: f32 = 0.006;

/// How much farther back an orthographic camera stands, so that it cuts into nothing nearby.
const STAND_BACK: f32 = 50.0;

/// An orbit camera. Flying carries its pivot along.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Camera {
    pub pivot: Vec3,
    pub distance: f32,
    /// Positive to the right and down, in radians.
    yaw: f32,
    pitch: f32,
    /// Set in the views along an axis, until the camera turns.
    is_orthographic: bool,
}

/// A side from which to look at the scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Top,
    Front,
    Right,
    Perspective,
}

impl Default for Camera {
    fn default() -> Self {
        Self { pivot: Vec3::ZERO, distance: 18.0, yaw: -0.6, pitch: 0.55, is_orthographic: false }
    }
}

impl Camera {
    /// A camera that stands at a point, and looks in a direction.
    pub fn looking(eye: Vec3, forward: Vec3) -> Self {
        let (yaw, pitch, distance) =
            (forward.x.atan2(forward.z), -forward.y.clamp(-1.0, 1.0).asin(), 8.0);
        Self { pivot: eye + forward * distance, distance, yaw, pitch, is_orthographic: false }
            .checked()
    }

    /// This camera with its distance in range, or the default one if a number is not finite.
    pub fn checked(mut self) -> Self {
        self.zoom(1.0);
        let is_finite =
            self.pivot.is_finite() && (self.distance + self.yaw + self.pitch).is_finite();
        if is_finite { self } else { Self::default() }
    }

    pub fn view(&self, rect: Rect) -> View {
        let slope = (FOV_DEGREES.to_radians() / 2.0).tan();
        let fixed_depth = self.is_orthographic.then_some(self.distance);
        View {
            eye: self.eye()
                - self.rotation() * Vec3::Z * fixed_depth.map_or(0.0, |it| it + STAND_BACK),
            rotation: self.rotation(),
            near: (self.distance / 200.0).clamp(1e-3, 0.1),
            far: (self.distance * 100.0).max(2000.0),
            orthographic_height: fixed_depth.map(|depth| 2.0 * slope * depth),
            centre: rect.center(),
            focal: rect.height().max(1.0) / 2.0 / slope,
            fixed_depth,
        }
    }

    pub fn look_from(&mut self, side: Side) {
        self.is_orthographic = side != Side::Perspective;
        (self.yaw, self.pitch) = match side {
            Side::Top => (0.0, FRAC_PI_2),
            Side::Front => (0.0, 0.0),
            Side::Right => (-FRAC_PI_2, 0.0),
            Side::Perspective => (Self::default().yaw, Self::default().pitch),
        };
    }

    /// The axes of the grid: those of the ground, unless the camera looks along that.
    pub fn grid_axes(&self) -> [usize; 2] {
        match (self.is_orthographic && self.pitch == 0.0, self.yaw == 0.0) {
            (false, _) => [0, 2],
            (true, true) => [0, 1],
            (true, false) => [2, 1],
        }
    }

    pub fn orbit(&mut self, travel: Vec2) {
        self.is_orthographic &= travel == Vec2::ZERO;
        self.yaw += travel.x * RADIANS_PER_POINT;
        self.pitch = (self.pitch + travel.y * RADIANS_PER_POINT).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// Turns the camera in place.
    pub fn look(&mut self, travel: Vec2) {
        let eye = self.eye();
        self.orbit(travel * 0.7);
        self.pivot += eye - self.eye();
    }

    /// Moves the camera by an offset in its own space.
    pub fn fly(&mut self, offset: Vec3) {
        self.pivot += self.rotation() * offset;
    }

    /// Comes nearer to the pivot, by a factor.
    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance / factor).clamp(0.02, 1e5);
    }

    /// Fits a box into the view.
    pub fn frame(&mut self, [least, most]: [Vec3; 2]) {
        let radius = (least.distance(most) / 2.0).max(0.5);
        if radius.is_finite() {
            (self.pivot, self.distance) =
                (least.midpoint(most), radius / (FOV_DEGREES.to_radians() / 2.0).sin());
            self.zoom(0.9);
        }
    }

    fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(self.pitch)
    }

    fn eye(&self) -> Vec3 {
        self.pivot - self.rotation() * Vec3::Z * self.distance
    }
}

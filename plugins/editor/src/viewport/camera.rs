//! The editor's camera, and projection between world and screen.

use scurry::glam::{Quat, Vec3};
use scurry_gui::egui::{Pos2, Rect, Vec2, vec2};
use std::f32::consts::FRAC_PI_2;

pub const FOV_DEGREES: f32 = 55.0;

/// The camera's rotation per point of pointer movement, in radians.
const RADIANS_PER_POINT: f32 = 0.006;

/// An orbit camera. Flying carries its pivot along.
#[derive(Clone, Copy)]
pub struct Camera {
    pub pivot: Vec3,
    pub distance: f32,
    /// Positive to the right and down, in radians.
    yaw: f32,
    pitch: f32,
}

/// A camera's pose and projection onto a rectangle of the window.
#[derive(Clone, Copy)]
pub struct View {
    pub eye: Vec3,
    pub rotation: Quat,
    pub near: f32,
    centre: Pos2,
    /// The focal length, in points.
    focal: f32,
}

#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
}

impl Default for Camera {
    fn default() -> Self {
        Self { pivot: Vec3::ZERO, distance: 18.0, yaw: -0.6, pitch: 0.55 }
    }
}

impl Camera {
    pub fn view(&self, rect: Rect) -> View {
        let focal = rect.height().max(1.0) / 2.0 / (FOV_DEGREES.to_radians() / 2.0).tan();
        let near = (self.distance / 200.0).clamp(1e-3, 0.1);
        View { eye: self.eye(), rotation: self.rotation(), near, centre: rect.center(), focal }
    }

    pub fn orbit(&mut self, travel: Vec2) {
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

impl View {
    /// Projects a point onto the screen, unless it is behind the near plane.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let point = self.view_space(point);
        (point.z >= self.near).then(|| self.screen_space(point))
    }

    /// Projects a line onto the screen, clipped to the near plane.
    pub fn project_line(&self, ends: [Vec3; 2]) -> Option<[Pos2; 2]> {
        let [a, b] = ends.map(|end| self.view_space(end));
        let cut = |end: Vec3| {
            if end.z >= self.near { end } else { a.lerp(b, (self.near - a.z) / (b.z - a.z)) }
        };
        (a.z.max(b.z) >= self.near).then(|| [a, b].map(|end| self.screen_space(cut(end))))
    }

    pub fn ray(&self, pointer: Pos2) -> Ray {
        let slope = (pointer - self.centre) / self.focal;
        Ray {
            origin: self.eye,
            direction: self.rotation * Vec3::new(slope.x, -slope.y, 1.0).normalize(),
        }
    }

    /// The world size of one screen point at a position.
    pub fn metres_per_point(&self, at: Vec3) -> f32 {
        self.view_space(at).z.max(self.near) / self.focal
    }

    fn view_space(&self, point: Vec3) -> Vec3 {
        self.rotation.inverse() * (point - self.eye)
    }

    fn screen_space(&self, point: Vec3) -> Pos2 {
        self.centre + vec2(point.x, -point.y) * self.focal / point.z.max(self.near)
    }
}

impl Ray {
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// The intersection with a plane, unless it is behind the ray or the two are nearly parallel.
    pub fn intersect_plane(&self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let closing = self.direction.dot(normal);
        let distance = (point - self.origin).dot(normal) / closing;
        (closing.abs() > 0.01 && distance > 0.0).then(|| self.at(distance))
    }
}

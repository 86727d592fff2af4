//! The editor's eye, and the way between points of the world and of the screen.

use scurry::glam::{Quat, Vec3};
use scurry_gui::egui::{Pos2, Rect, Vec2, vec2};
use std::f32::consts::FRAC_PI_2;

pub const FOV_DEGREES: f32 = 55.0;

/// The radians that a point of the pointer's travel turns it.
const TURN: f32 = 0.006;

/// It looks at a pivot, which it orbits, and which it carries along when it flies.
#[derive(Clone, Copy)]
pub struct Camera {
    pub pivot: Vec3,
    pub distance: f32,
    /// To the right and down, in radians.
    yaw: f32,
    pitch: f32,
}

/// A camera, and the part of the window that it draws.
#[derive(Clone, Copy)]
pub struct Lens {
    pub eye: Vec3,
    pub rotation: Quat,
    pub near: f32,
    centre: Pos2,
    /// The points that a metre takes at the distance of a metre.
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
    pub fn lens(&self, rect: Rect) -> Lens {
        let focal = rect.height().max(1.0) / 2.0 / (FOV_DEGREES.to_radians() / 2.0).tan();
        let near = (self.distance / 200.0).clamp(1e-3, 0.1);
        Lens { eye: self.eye(), rotation: self.rotation(), near, centre: rect.center(), focal }
    }

    pub fn orbit(&mut self, travel: Vec2) {
        self.yaw += travel.x * TURN;
        self.pitch = (self.pitch + travel.y * TURN).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// Turns where it stands.
    pub fn look(&mut self, travel: Vec2) {
        let eye = self.eye();
        self.orbit(travel * 0.7);
        self.pivot += eye - self.eye();
    }

    /// Moves by an offset in its own space.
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

impl Lens {
    /// Where a point is on screen, unless it is behind the eye.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let seen = self.seen(point);
        (seen.z >= self.near).then(|| self.flatten(seen))
    }

    /// The part of a line that is before the eye.
    pub fn project_line(&self, ends: [Vec3; 2]) -> Option<[Pos2; 2]> {
        let [a, b] = ends.map(|end| self.seen(end));
        let cut = |end: Vec3| {
            if end.z >= self.near { end } else { a.lerp(b, (self.near - a.z) / (b.z - a.z)) }
        };
        (a.z.max(b.z) >= self.near).then(|| [a, b].map(|end| self.flatten(cut(end))))
    }

    pub fn ray(&self, pointer: Pos2) -> Ray {
        let slope = (pointer - self.centre) / self.focal;
        Ray {
            origin: self.eye,
            direction: self.rotation * Vec3::new(slope.x, -slope.y, 1.0).normalize(),
        }
    }

    /// How long a point of the screen is at a place in the world.
    pub fn metres_per_point(&self, at: Vec3) -> f32 {
        self.seen(at).z.max(self.near) / self.focal
    }

    fn seen(&self, point: Vec3) -> Vec3 {
        self.rotation.inverse() * (point - self.eye)
    }

    fn flatten(&self, seen: Vec3) -> Pos2 {
        self.centre + vec2(seen.x, -seen.y) * self.focal / seen.z.max(self.near)
    }
}

impl Ray {
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// Where it meets a plane, unless that is behind it or all but along it.
    pub fn meet(&self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let closing = self.direction.dot(normal);
        let distance = (point - self.origin).dot(normal) / closing;
        (closing.abs() > 0.01 && distance > 0.0).then(|| self.at(distance))
    }
}

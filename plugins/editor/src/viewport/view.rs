//! Projection between the world and the screen.

use scurry::CameraNut;
use scurry::glam::{Quat, Vec3};
use scurry_gui::egui::{Pos2, vec2};

pub const FOV_DEGREES: f32 = 55.0;

/// A camera's pose and projection onto a rectangle of the window.
#[derive(Clone, Copy)]
pub struct View {
    pub eye: Vec3,
    pub rotation: Quat,
    pub near: f32,
    pub far: f32,
    /// The picture's height in metres, if it has no perspective.
    pub orthographic_height: Option<f32>,
    pub centre: Pos2,
    /// The focal length, in points.
    pub focal: f32,
    /// Without perspective, the depth at which everything is projected.
    pub fixed_depth: Option<f32>,
}

#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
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
        let offset = self.rotation * Vec3::new(slope.x, -slope.y, 0.0);
        let forward = self.rotation * Vec3::Z;
        match self.fixed_depth {
            Some(depth) => Ray { origin: self.eye + offset * depth, direction: forward },
            None => Ray { origin: self.eye, direction: (forward + offset).normalize() },
        }
    }

    /// The direction in which a point is seen.
    pub fn toward(&self, point: Vec3) -> Vec3 {
        self.fixed_depth.map_or((point - self.eye).normalize_or_zero(), |_| self.rotation * Vec3::Z)
    }

    /// The world size of one screen point at a position.
    pub fn metres_per_point(&self, at: Vec3) -> f32 {
        self.depth(self.view_space(at)) / self.focal
    }

    /// The engine's camera for this view.
    pub fn camera(&self) -> CameraNut {
        let mut camera = CameraNut::active(FOV_DEGREES);
        (camera.near, camera.far) = (self.near, self.far);
        camera.orthographic_height = self.orthographic_height.unwrap_or(0.0);
        camera
    }

    fn depth(&self, in_view_space: Vec3) -> f32 {
        self.fixed_depth.unwrap_or(in_view_space.z.max(self.near))
    }

    fn view_space(&self, point: Vec3) -> Vec3 {
        self.rotation.inverse() * (point - self.eye)
    }

    fn screen_space(&self, point: Vec3) -> Pos2 {
        self.centre + vec2(point.x, -point.y) * self.focal / self.depth(point)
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

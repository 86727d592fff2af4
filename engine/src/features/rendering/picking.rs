//! Picking: converts between window pixels and world space, through the active camera.

use super::CameraNut;
use crate::world::{NutRef, Snapshot};
use glam::{Quat, UVec2, Vec2, Vec3, vec2};

/// A half line in the world, such as all that one pixel shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// The ray's starting point.
    pub origin: Vec3,
    /// The ray's direction, a unit vector.
    pub direction: Vec3,
}

impl Ray {
    /// The ray's intersection, from either side, with the plane through `point` with this normal.
    pub fn meet_plane(self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (distance.is_finite() && distance >= 0.0).then(|| self.origin + self.direction * distance)
    }
}

/// The projection of the window's camera, at its interpolated pose.
struct Projection {
    position: Vec3,
    rotation: Quat,
    camera: CameraNut,
    /// The picture's centre and half its height, in window pixels.
    center: Vec2,
    half_height: f32,
}

impl Projection {
    fn of(world: &Snapshot) -> Self {
        let nut = world.active_camera();
        let whole = (Vec2::ZERO, world.input().window_size());
        let (corner, size) =
            world.render_service().picture_target.as_ref().map_or(whole, |it| (it.corner, it.size));
        let half = size.max(UVec2::ONE).as_vec2() / 2.0;
        Self {
            position: nut.map_or(Vec3::ZERO, NutRef::drawn_position),
            rotation: nut.map_or(Quat::IDENTITY, NutRef::drawn_rotation),
            camera: nut.and_then(NutRef::get).cloned().unwrap_or_default(),
            center: corner + half,
            half_height: half.y,
        }
    }

    /// The metres that a pixel spans at a depth. Pixels count downward, so the Y is negative.
    fn pixel_size(&self, depth: f32) -> Vec2 {
        let half_height = match self.camera.orthographic_height {
            height if height > 0.0 => height / 2.0,
            _ => depth * (self.camera.fov.to_radians() / 2.0).tan(),
        };
        vec2(1.0, -1.0) * half_height / self.half_height
    }

    /// Unprojects a pixel at a depth into camera space.
    fn point(&self, pixel: Vec2, depth: f32) -> Vec3 {
        ((pixel - self.center) * self.pixel_size(depth)).extend(depth)
    }
}

impl Snapshot {
    /// The ray under the [cursor](crate::Input::cursor), unless that is off the window or on a GUI.
    ///
    /// ```
    /// # use scurry::prelude::*;
    /// fn follow_the_mouse(cx: &mut Context) -> Option<()> {
    ///     let ray = cx.world().cursor_ray()?;
    ///     let place: Vec3 = match cx.cast_ray(ray.origin, ray.direction, 100.0) {
    ///         Some(hit) => hit.point,
    ///         None => ray.meet_plane(Vec3::ZERO, Vec3::Y)?,
    ///     };
    ///     cx.set_global_position(place);
    ///     Some(())
    /// }
    /// ```
    pub fn cursor_ray(&self) -> Option<Ray> {
        Some(self.ray_through(self.input().cursor()?))
    }

    /// The [active camera](Self::active_camera)'s ray through a pixel, from the window's top left.
    pub fn ray_through(&self, pixel: Vec2) -> Ray {
        let view = Projection::of(self);
        let [near, far] = [0.0, 1.0].map(|depth| view.rotation * view.point(pixel, depth));
        Ray { origin: view.position + near, direction: (far - near).normalize() }
    }

    /// The pixel at which the active camera sees a point, unless the point is behind the camera.
    /// The pixel may lie off the window.
    pub fn pixel_of(&self, point: Vec3) -> Option<Vec2> {
        let view = Projection::of(self);
        let local = view.rotation.inverse() * (point - view.position);
        (local.z > 0.0).then(|| view.center + local.truncate() / view.pixel_size(local.z))
    }
}

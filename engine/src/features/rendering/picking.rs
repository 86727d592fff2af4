//! Picking: converts between window pixels and world space, through the window's cameras.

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

/// The projection of one of the window's cameras, at its interpolated pose.
struct Projection {
    position: Vec3,
    rotation: Quat,
    camera: CameraNut,
    /// The viewport's centre and half its size, in window pixels.
    center: Vec2,
    half: Vec2,
}

impl Projection {
    fn of(world: &Snapshot, nut: Option<NutRef<'_>>) -> Self {
        let camera: CameraNut = nut.and_then(NutRef::get).cloned().unwrap_or_default();
        let whole = (Vec2::ZERO, world.input().window_size());
        let (origin, picture) =
            world.render_service().picture_target.as_ref().map_or(whole, |it| (it.corner, it.size));
        let (corner, size) = camera.rectangle(picture);
        let half = size.max(UVec2::ONE).as_vec2() / 2.0;
        Self {
            position: nut.map_or(Vec3::ZERO, NutRef::drawn_position),
            rotation: nut.map_or(Quat::IDENTITY, NutRef::drawn_rotation),
            camera,
            center: origin + corner.as_vec2() + half,
            half,
        }
    }

    fn contains(&self, pixel: Vec2) -> bool {
        (pixel - self.center).abs().cmple(self.half).all()
    }

    /// The metres that a pixel spans at a depth. Pixels count downward, so the Y is negative.
    fn pixel_size(&self, depth: f32) -> Vec2 {
        let half_height = match self.camera.orthographic_height {
            height if height > 0.0 => height / 2.0,
            _ => depth * (self.camera.fov.to_radians() / 2.0).tan(),
        };
        vec2(1.0, -1.0) * half_height / self.half.y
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

    /// The ray through a pixel, counted from the window's top left, of the camera that draws there.
    pub fn ray_through(&self, pixel: Vec2) -> Ray {
        let mut insets = self.insets().into_iter().map(|(nut, _)| Projection::of(self, Some(nut)));
        let inset = insets.rfind(|inset| inset.contains(pixel));
        let view = inset.unwrap_or_else(|| Projection::of(self, self.active_camera()));
        let [near, far] = [0.0, 1.0].map(|depth| view.rotation * view.point(pixel, depth));
        Ray { origin: view.position + near, direction: (far - near).normalize() }
    }

    /// The pixel at which the active camera sees a point, unless the point is behind the camera.
    /// The pixel may lie off the window.
    pub fn pixel_of(&self, point: Vec3) -> Option<Vec2> {
        self.project(self.active_camera(), point)
    }

    /// As [`pixel_of`](Self::pixel_of), for one camera of a split screen.
    pub fn pixel_in(&self, camera: NutRef<'_>, point: Vec3) -> Option<Vec2> {
        self.project(Some(camera), point)
    }

    /// The active camera, and then each camera that draws beside it in a split screen. Each comes with
    /// the top left and the bottom right of its viewport, in pixels of the window.
    pub fn split_screen(&self) -> Vec<(NutRef<'_>, [Vec2; 2])> {
        let with_corners = |camera| {
            let Projection { center, half, .. } = Projection::of(self, Some(camera));
            (camera, [center - half, center + half])
        };
        let Some(active @ (_, [from, to])) = self.active_camera().map(with_corners) else {
            return Vec::new();
        };
        let others = self.insets().into_iter().map(|(camera, _)| with_corners(camera));
        let is_beside =
            |(_, [start, end]): &(_, [Vec2; 2])| start.cmpge(to).any() || end.cmple(from).any();
        std::iter::once(active).chain(others.filter(is_beside)).collect()
    }

    fn project(&self, camera: Option<NutRef<'_>>, point: Vec3) -> Option<Vec2> {
        let view = Projection::of(self, camera);
        let local = view.rotation.inverse() * (point - view.position);
        (local.z > 0.0).then(|| view.center + local.truncate() / view.pixel_size(local.z))
    }
}

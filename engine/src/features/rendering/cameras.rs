//! Turns the active cameras into the frame's views.

use super::CameraNut;
use crate::base::Transform;
use crate::world::{NutRef, Snapshot};
use glam::{UVec2, Vec2, Vec4Swizzles};
use scurry_render::{Frontend, Placement, View};

type Camera<'w> = (NutRef<'w>, &'w CameraNut);

impl Snapshot {
    /// The camera that draws the window: the first active one in tree order that has no target and
    /// is not in front. One with the whole window comes before any with a smaller viewport.
    pub fn active_camera(&self) -> Option<NutRef<'_>> {
        let first = self.window_cameras().filter(|(_, it)| !it.in_front).min_by(|a, b| {
            a.1.is_inset().cmp(&b.1.is_inset()).then(self.tree.order(a.0.id.slot, b.0.id.slot))
        });
        first.map(|(nut, _)| nut)
    }

    /// The cameras that draw a part of the window, from the lowest to the topmost.
    pub(super) fn insets(&self) -> Vec<Camera<'_>> {
        self.further_cameras(|it| it.is_inset() && !it.in_front)
    }

    /// The window's cameras that pass a test, in tree order. An editor shows its own camera alone.
    fn further_cameras(&self, test: impl Fn(&CameraNut) -> bool) -> Vec<Camera<'_>> {
        let mut all =
            Vec::from_iter(self.window_cameras().filter(|(_, it)| test(it) && !self.is_host()));
        all.sort_by(|(a, _), (b, _)| self.tree.order(a.id.slot, b.id.slot));
        all
    }

    fn window_cameras(&self) -> impl Iterator<Item = Camera<'_>> {
        self.all_with::<CameraNut>().filter(|(_, it)| it.is_active && it.target.is_none())
    }
}

impl CameraNut {
    fn is_inset(&self) -> bool {
        self.viewport != Self::WHOLE_WINDOW
    }

    /// The top left and the size of its viewport, in the pixels of a picture of this size.
    pub(super) fn rectangle(&self, picture: UVec2) -> (UVec2, UVec2) {
        let pixel = |share: Vec2| (share * picture.as_vec2()).round().as_uvec2().min(picture);
        let corner = pixel(self.viewport.xy());
        (corner, pixel(self.viewport.xy() + self.viewport.zw()).saturating_sub(corner))
    }
}

/// Adds the further views of a picture of this size to the frontend, and returns its main view. With
/// no active camera, that is a default camera's at the origin.
pub(super) fn gather(world: &Snapshot, size: UVec2, frontend: &mut Frontend) -> View {
    for camera @ (_, CameraNut { is_active, target, .. }) in world.all_with() {
        if let (true, Some(target)) = (is_active, target) {
            frontend.add_camera(&describe(camera, size), target);
        }
    }
    if let Some((pose, camera)) = &world.render_service().picture_eye {
        let Transform { position, rotation, .. } = *pose;
        return View { position, rotation, ..describe((world.root(), camera), size) };
    }
    let add_fronts = |frontend: &mut Frontend, behind: &CameraNut, size| {
        for front in world.further_cameras(|it| it.in_front && it.viewport == behind.viewport) {
            frontend.add_view(&describe(front, size), Placement::Front);
        }
    };
    let default = (world.root(), &CameraNut::default());
    let main = world.active_camera().and_then(|nut| Some((nut, nut.get()?))).unwrap_or(default);
    match main.1.is_inset() && !world.is_host() {
        true => frontend.show_insets_only(),
        false => add_fronts(frontend, main.1, size),
    }
    for inset in world.insets() {
        let (corner, size) = inset.1.rectangle(size);
        frontend.add_view(&describe(inset, size), Placement::Inset(corner.into()));
        add_fronts(frontend, inset.1, size);
    }
    describe(main, size)
}

fn describe((nut, camera): Camera<'_>, size: UVec2) -> View {
    View {
        position: nut.drawn_position(),
        rotation: nut.drawn_rotation(),
        fov_y_radians: camera.fov.to_radians(),
        orthographic_height: Some(camera.orthographic_height).filter(|&height| height > 0.0),
        near: camera.near,
        far: camera.far,
        size: size.into(),
        background: nut.world.services.options.background_color,
        layers: camera.visible_layers,
        debug_view: None,
    }
}

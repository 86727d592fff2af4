//! Turns the active cameras into the frame's views.

use super::CameraNut;
use crate::world::{NutRef, Snapshot};
use glam::Vec3;
use scurry_render::{Frontend, View};

impl Snapshot {
    /// The camera that draws the window: the first active one in tree order that has no target.
    pub fn active_camera(&self) -> Option<NutRef<'_>> {
        let active =
            self.all_with::<CameraNut>().filter(|(_, it)| it.is_active && it.target.is_none());
        active.map(|(nut, _)| nut).min_by(|a, b| self.tree.order(a.id.slot, b.id.slot))
    }
}

/// Adds each active camera that has a target to the frontend. Returns the window's view, with its
/// size unset. With no active camera, that view is a default camera's at the origin.
pub(super) fn gather(world: &Snapshot, background: Vec3, frontend: &mut Frontend) -> View {
    for (nut, camera) in world.all_with::<CameraNut>() {
        if let (true, Some(target)) = (camera.is_active, &camera.target) {
            frontend.add_camera(&describe(nut, camera, background), target);
        }
    }
    match world.active_camera().and_then(|nut| Some((nut, nut.get()?))) {
        Some((nut, camera)) => describe(nut, camera, background),
        None => describe(world.root(), &CameraNut::default(), background),
    }
}

fn describe(nut: NutRef<'_>, camera: &CameraNut, background: Vec3) -> View {
    View {
        position: nut.drawn_position(),
        rotation: nut.drawn_rotation(),
        fov_y_radians: camera.fov.to_radians(),
        orthographic_height: Some(camera.orthographic_height).filter(|&height| height > 0.0),
        near: camera.near,
        far: camera.far,
        size: [0, 0],
        background,
    }
}

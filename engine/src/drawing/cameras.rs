//! The views of a frame.

use crate::snapshot::{NutRef, Snapshot};
use crate::types::CameraNut;
use glam::Vec3;
use scurry_render::{Frontend, View};

/// Gives the frontend each active camera that has a target. Returns what the window's camera sees,
/// or else a default one at the origin, with no size.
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

//! The uniform values that a game's custom shaders can declare by name.

use std::collections::BTreeMap;

use glam::Vec3;

use super::views::GpuView;
use crate::Settings;
use crate::program::{Program, UNIFORM_BYTES};

/// A program's uniforms. The material's values come first, then the settings', then the engine's.
pub(super) fn fill(
    program: &Program,
    values: &BTreeMap<String, Vec<f32>>,
    settings: &Settings,
    data: &GpuView,
) -> [u8; UNIFORM_BYTES] {
    let view = &data.view;
    let forward = view.rotation * Vec3::Z;
    let engine: [(&str, &[f32]); 9] = [
        ("time", &[data.time]),
        ("dt", &[data.dt]),
        ("screen_size", &view.size.map(|side| side as f32)),
        ("camera_position", view.position.as_ref()),
        ("camera_forward", forward.as_ref()),
        ("camera_near", &[view.near]),
        ("camera_far", &[view.far]),
        ("to_sun", data.lights.to_sun.as_ref()),
        ("sun_color", data.lights.sun_color.as_ref()),
    ];
    let given = values.iter().chain(&settings.uniforms.0);
    program.fill(given.map(|(name, values)| (&name[..], &values[..])).chain(engine))
}

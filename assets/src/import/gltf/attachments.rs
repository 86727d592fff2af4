//! Converts the light and the camera that a glTF node may carry.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use glam::Vec3;

use super::schema::{Camera, Light, Root};
use crate::color::to_srgb;
use crate::text::excerpt;
use crate::{ModelCamera, ModelLight, ModelLightKind};

/// Blender's lighting mode Standard multiplies its watts by this.
const LUMENS_PER_WATT: f32 = 683.0;
/// Blender has that mode from this version on, as its default.
const FIRST_PHOTOMETRIC_BLENDER: (u32, u32) = (3, 4);
/// The lux and the candela from which a light is taken to be photometric. In that mode, they are a
/// sun of strength 0.07 and a lamp of 1.8 W. Without the factor, they are 50 and 1,257 W.
const PHOTOMETRIC_SUN: f32 = 50.0;
const PHOTOMETRIC_LAMP: f32 = 100.0;

/// The lux that make a white surface white in this file.
///
/// glTF has no exposure. Most files are lit for an exposure of 1, at which it takes pi lux, and
/// Blender's are 683 times as bright unless they were exported as Unitless. Only the lights'
/// strength tells the two apart. A strong lamp from another program may just be far away.
pub(super) fn white_level(root: &Root) -> f32 {
    let blender = root.asset.generator.as_deref().and_then(blender_version);
    let is_photometric = |light: &Light| match (&*light.r#type, light.intensity) {
        ("directional", lux) => lux >= Some(PHOTOMETRIC_SUN),
        (_, candela) => {
            candela >= Some(PHOTOMETRIC_LAMP) && blender >= Some(FIRST_PHOTOMETRIC_BLENDER)
        }
    };
    let lights = &root.extensions.punctual.lights;
    if lights.iter().any(is_photometric) { PI * LUMENS_PER_WATT } else { PI }
}

fn blender_version(generator: &str) -> Option<(u32, u32)> {
    let mut numbers = generator.strip_prefix("Khronos glTF Blender I/O v")?.split('.');
    Some((numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
}

pub(super) fn light(from: &Light, white_level: f32) -> Result<ModelLight, String> {
    let kind = match &*from.r#type {
        "directional" => ModelLightKind::Directional,
        "point" => ModelLightKind::Point,
        "spot" => {
            let outer_angle = from.spot.outer_cone_angle.unwrap_or(FRAC_PI_4).clamp(0.0, FRAC_PI_2);
            let inner_angle = from.spot.inner_cone_angle.clamp(0.0, outer_angle);
            ModelLightKind::Spot { inner_angle, outer_angle }
        }
        other => return Err(format!("there is no light of the type {:?}", excerpt(other))),
    };
    Ok(ModelLight {
        kind,
        color: from.color.map_or(Vec3::ONE, Vec3::from).map(to_srgb),
        intensity: from.intensity.unwrap_or(1.0).max(0.0) / white_level,
        range: from.range.filter(|&range| range > 0.0),
    })
}

/// Numbers are brought into the ranges that a `CameraNut` allows.
pub(super) fn camera(from: &Camera) -> ModelCamera {
    let is_orthographic = from.r#type == "orthographic";
    let lens = if is_orthographic { &from.orthographic } else { &from.perspective };
    let near = lens.znear.max(1e-4);
    ModelCamera {
        fov_y_degrees: lens.yfov.map(|radians| radians.to_degrees().clamp(1.0, 179.0)),
        orthographic_height: is_orthographic.then(|| (2.0 * lens.ymag.abs()).min(f32::MAX)),
        near,
        far: lens.zfar.filter(|&far| far > near.max(1e-3)),
    }
}

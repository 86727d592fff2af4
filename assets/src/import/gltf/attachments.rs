//! Converts the light and the camera that a glTF node may carry.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use glam::Vec3;

use super::schema::{Camera, Light};
use crate::color::to_srgb;
use crate::text::excerpt;
use crate::{ModelCamera, ModelLight, ModelLightKind};

pub(super) fn light(from: &Light) -> Result<ModelLight, String> {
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
        // In glTF, it takes pi lux to make a white surface white.
        intensity: from.intensity.unwrap_or(1.0).max(0.0) / PI,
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

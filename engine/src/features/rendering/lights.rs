//! Turns light nuts into the frame's lights.

use super::{LightNut, LightType};
use crate::world::{NutRef, Snapshot};
use glam::Vec3;
use scurry_render::{Light, LightKind, Sun};

/// Replaces `lights` by those of the world. The first directional one is the sun.
pub(super) fn gather(world: &Snapshot, lights: &mut Vec<Light>) {
    lights.clear();
    let shown =
        world.all_with::<LightNut>().filter(|(nut, _)| !world.styles().of(nut.id.slot).is_hidden);
    lights.extend(shown.map(|(nut, light)| describe(nut, light)));
}

/// Points the first directional light away from the sun's current position.
pub(super) fn aim_sun(lights: &mut [Light], sun: &Sun, elapsed: f64) {
    let first = lights.iter_mut().find(|it| it.kind == LightKind::Directional);
    if let (Some(light), Some(to_sun)) = (first, sun.direction(elapsed)) {
        light.direction = -to_sun;
    }
}

fn describe(nut: NutRef<'_>, light: &LightNut) -> Light {
    Light {
        kind: match light.light_type {
            LightType::Directional => LightKind::Directional,
            LightType::Point => LightKind::Point,
            LightType::Spot => LightKind::Spot,
        },
        position: nut.drawn_position(),
        direction: nut.drawn_rotation() * Vec3::Z,
        diffuse: light.diffuse_color,
        intensity: light.intensity,
        ambient: light.ambient_color,
        ambient_intensity: light.ambient_intensity,
        inner_angle: light.spotlight_inner_angle,
        outer_angle: light.spotlight_outer_angle,
        linear_attenuation: light.linear_attenuation,
        quadratic_attenuation: light.quadratic_attenuation,
        range: light.range,
        cast_shadows: light.cast_shadows,
    }
}

//! Converts an FBX material.

use glam::{DVec3, Vec3};
use ufbx::{MaterialMap, WrapMode};

use super::vector;
use crate::color::to_srgb;
use crate::import::material::{ImageRef, ImportedMaterial, MapRole, set_v_up_tiling};
use crate::import::parsed::ImportedModel;
use crate::{AlphaMode, Material, TextureWrap};

/// Converts a material. In FBX a texture replaces its property's value, so its factor is 1.
pub(super) fn convert_material(
    from: &ufbx::Material,
    file: &str,
    import: &ImportedModel,
) -> ImportedMaterial {
    let pbr = &from.pbr;
    let is_physical = from.features.pbr.enabled;
    let plain = |map| value(map).filter(|_| texture(map).is_none());
    let mapped = |map| texture(map).map(|_| Vec3::ONE).or(value(map));
    let share = |map| mapped(map).map(|value| value.x.min(1.0));

    let mut material = Material::default();
    if let Some(color) = plain(&pbr.base_color) {
        material.diffuse = (color * value(&pbr.base_factor).unwrap_or(Vec3::ONE).x).map(to_srgb);
    }
    if is_physical {
        material.roughness = share(&pbr.roughness);
        material.metalness = share(&pbr.metalness).unwrap_or(0.0);
    } else {
        material.specular = value(&from.fbx.specular_color).unwrap_or_default().map(to_srgb);
        material.smoothness = share(&from.fbx.specular_factor).unwrap_or(1.0);
        material.specularity = value(&from.fbx.specular_exponent).map_or(64.0, |n| n.x.max(1.0));
    }
    material.emissive = mapped(&pbr.emission_color).unwrap_or_default().map(to_srgb);
    material.emissive_intensity = value(&pbr.emission_factor).unwrap_or(Vec3::ONE).x;

    let transparency = plain(&from.fbx.transparency_factor).unwrap_or_default().x
        * plain(&from.fbx.transparency_color).unwrap_or(Vec3::ONE).element_sum()
        / 3.0;
    // Exporters disagree on these properties, so an opacity of 0 is taken to mean opaque.
    let opacity = plain(&pbr.opacity).map_or(1.0 - transparency, |value| value.x);
    material.opacity = if opacity > 0.0 { opacity.min(1.0) } else { 1.0 };
    let holes = [&pbr.opacity, &from.fbx.transparency_factor, &from.fbx.transparency_color];
    if material.opacity < 1.0 {
        material.alpha_mode = AlphaMode::Blend;
    } else if holes.into_iter().any(|map| texture(map).is_some()) {
        material.alpha_mode = AlphaMode::Mask;
    }

    let roles = [
        (MapRole::Color, &pbr.base_color),
        (MapRole::Emissive, &pbr.emission_color),
        (MapRole::Bump, &from.fbx.bump),
        (MapRole::Bump, &pbr.normal_map),
        (MapRole::Roughness, &pbr.roughness),
        (MapRole::Metalness, &pbr.metalness),
        (MapRole::Occlusion, &pbr.ambient_occlusion),
        (MapRole::Height, &pbr.displacement_map),
    ];
    let mut maps = Vec::new();
    for (role, map) in roles {
        let is_read = is_physical || !matches!(role, MapRole::Roughness | MapRole::Metalness);
        let Some(texture) = texture(map).filter(|_| is_read) else { continue };
        if maps.is_empty() {
            apply_tiling(&mut material, texture);
        }
        let number = texture.file_index as usize;
        let names = [&texture.relative_filename, &texture.absolute_filename].into_iter();
        let names = names.filter(|name| !name.is_empty()).map(ToString::to_string);
        maps.push(match import.images.get(number) {
            Some(Ok(_)) => (role, ImageRef::Embedded(number)),
            _ => (role, ImageRef::named(file, names.collect())),
        });
    }
    ImportedMaterial { material, maps }
}

/// Gives `material` the tiling of `texture`.
fn apply_tiling(material: &mut Material, texture: &ufbx::Texture) {
    let scale = vector(texture.uv_transform.scale).truncate().as_vec2();
    let shift = vector(texture.uv_transform.translation).truncate().as_vec2();
    if texture.has_uv_transform {
        set_v_up_tiling(material, scale, shift);
    }
    if texture.wrap_u == WrapMode::Clamp && texture.wrap_v == WrapMode::Clamp {
        material.texture_wrap = TextureWrap::Clamp;
    }
}

fn value(map: &MaterialMap) -> Option<Vec3> {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    let value = DVec3::new(x, y, z).as_vec3();
    (map.has_value && value.is_finite()).then(|| value.max(Vec3::ZERO))
}

/// The first image behind a property, through any layers.
fn texture(map: &MaterialMap) -> Option<&ufbx::Texture> {
    let texture = map.texture.as_deref().filter(|_| map.texture_enabled)?;
    texture.file_textures.into_iter().find(|layer| layer.has_file)
}

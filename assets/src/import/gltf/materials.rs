//! Converts glTF materials.
//!
//! A mesh has two sets of texture coordinates, and a glTF primitive may have any number. So each
//! material chooses the two that its primitives keep.

use glam::{Vec2, Vec3};

use super::schema::{self, MetalRough, Root, Sampler, TextureTransform, TextureUse};
use crate::color::to_srgb;
use crate::import::material::{ImageRef, ImportedMaterial, MapRole};
use crate::import::parsed::item;
use crate::{Mapping, Mappings, Material, Source, TextureFilter, TextureWrap};

const NEAREST: u32 = 9728;
const CLAMP: u32 = 33071;
const MIRROR: u32 = 33648;

/// The reflectance of a non-metal whose `smoothness` is 1, seen head-on.
const POLISHED_REFLECTANCE: f32 = 0.16;

/// The `n` of the `TEXCOORD_n` that become a mesh's first and second texture coordinates.
#[derive(Clone, Copy)]
pub(super) struct UvSets(pub [u32; 2]);

impl UvSets {
    pub const USUAL: Self = Self([0, 1]);

    /// A normal map's set comes first, because missing tangents are made from the first.
    fn of(textures: &[(MapRole, &TextureUse)]) -> Self {
        let sets = textures.iter().map(|(_, texture)| uv_set(texture));
        let normal = textures.iter().find(|(role, _)| *role == MapRole::Normal);
        let first = normal.map(|(_, map)| uv_set(map)).or(sets.clone().min()).unwrap_or(0);
        Self([first, sets.chain([0, 1]).find(|&set| set != first).unwrap_or(1)])
    }
}

/// Converts each of the file's materials. `images` has an entry for each of its images.
pub(super) fn convert(
    source: &mut Source<'_>,
    root: &Root,
    images: &[ImageRef],
) -> Result<(Vec<ImportedMaterial>, Vec<UvSets>), String> {
    let convert = |(number, from)| {
        let named = |message: &str| format!("material {number}: {message}");
        let warn = &mut |message: &str| source.warn(source.hint(named(message)));
        material(root, images, from, warn).map_err(|message| named(&message))
    };
    root.materials.iter().enumerate().map(convert).collect()
}

fn material(
    root: &Root,
    images: &[ImageRef],
    from: &schema::Material,
    warn: &mut dyn FnMut(&str),
) -> Result<(ImportedMaterial, UvSets), String> {
    let (mut material, mut maps) = (factors(from), Vec::new());
    let textures = textures(from);
    let sets = UvSets::of(&textures);
    for (role, texture_use) in textures {
        let texture = item(&root.textures, texture_use.index, "texture")?;
        let set = sets.0.iter().position(|&set| set == uv_set(texture_use));
        let extensions = &texture.extensions;
        let image = texture.source.or(extensions.basis.source).or(extensions.webp.source);
        let (Some(image), Some(set)) = (image, set) else {
            warn(match image {
                None => "a texture has no image of a kind that is read, and is left out",
                Some(_) => "a map on a third set of texture coordinates is left out",
            });
            // Without its map, the whole surface would glow.
            if role == MapRole::Emissive {
                material.emissive = Vec3::ZERO;
            }
            continue;
        };
        let sampler = texture.sampler.map(|at| item(&root.samplers, at, "sampler")).transpose()?;
        let (filter, [wrap_u, wrap_v]) = sampling(sampler.unwrap_or(&Sampler::default()));
        // The first sampler is the material's, so that most maps need no mapping of their own.
        if maps.is_empty() {
            (material.texture_filter, material.texture_wrap) = (filter, wrap_u);
        }
        let TextureTransform { offset, rotation, scale, .. } = texture_use.extensions.transform;
        *mapping_of(&mut material.mappings, role) = Mapping {
            second_uvs: set == 1,
            scale: scale.map_or(Vec2::ONE, Vec2::from),
            rotation,
            offset: offset.into(),
            wrap_u: Some(wrap_u).filter(|&own| own != material.texture_wrap),
            wrap_v: Some(wrap_v).filter(|&own| own != material.texture_wrap),
            filter: Some(filter).filter(|&own| own != material.texture_filter),
        };
        maps.push((role, item(images, image, "image")?.clone()));
    }
    if from.extensions.specular.specular_texture.is_some() {
        warn("the specularTexture of KHR_materials_specular is left out");
    }
    Ok((ImportedMaterial { material, maps }, sets))
}

/// Converts a material without its maps. glTF's colours are linear, and a [`Material`]'s are sRGB.
fn factors(from: &schema::Material) -> Material {
    let (pbr, extensions) = (&from.pbr_metallic_roughness, &from.extensions);
    let gloss = extensions.specular_gloss.as_ref();
    let color = gloss.map_or(pbr.base_color_factor, |gloss| gloss.diffuse_factor);
    let [red, green, blue, alpha] = color.unwrap_or([1.0; 4]);
    let base = Material {
        diffuse: Vec3::new(red, green, blue).map(to_srgb),
        opacity: share(Some(alpha)),
        alpha_mode: from.alpha_mode,
        alpha_cutoff: from.alpha_cutoff.unwrap_or(0.5),
        double_sided: from.double_sided,
        ..Material::default()
    };
    if extensions.unlit.is_some() {
        return Material { unlit: true, ..base };
    }
    let lit = Material {
        emissive: Vec3::from(from.emissive_factor).map(to_srgb),
        emissive_intensity: extensions.emission.emissive_strength.unwrap_or(1.0).max(0.0),
        normal_strength: from.normal_texture.as_ref().and_then(|map| map.scale).unwrap_or(1.0),
        occlusion_strength: share(from.occlusion_texture.as_ref().and_then(|map| map.strength)),
        ..base
    };
    if let Some(gloss) = gloss {
        return Material {
            specular: gloss.specular_factor.map_or(Vec3::ONE, Vec3::from).map(to_srgb),
            glossiness: Some(share(gloss.glossiness_factor)),
            ..lit
        };
    }
    let (specular, smoothness) = highlights(extensions);
    Material {
        specular,
        smoothness,
        roughness: Some(share(pbr.roughness_factor)),
        metalness: share(pbr.metallic_factor),
        transmission: extensions.transmission.transmission_factor.clamp(0.0, 1.0),
        ..lit
    }
}

/// The `specular` and `smoothness` that give a non-metal the reflectance that its index of
/// refraction and `KHR_materials_specular` ask for.
fn highlights(extensions: &schema::MaterialExtensions) -> (Vec3, f32) {
    let by_index = |index: f32| ((index - 1.0) / (index + 1.0)).powi(2) / POLISHED_REFLECTANCE;
    let usual = Material::default().smoothness;
    let smoothness = extensions.refraction.ior.map_or(usual, |index| by_index(index.max(0.0)));
    let color = extensions.specular.specular_color_factor.map_or(Vec3::ONE, Vec3::from);
    let peak = color.max_element().max(1.0);
    let strength = share(extensions.specular.specular_factor);
    (color.max(Vec3::ZERO) / peak, (smoothness * strength * peak).min(1.0))
}

/// A factor from 0 to 1, whose default is 1.
fn share(value: Option<f32>) -> f32 {
    value.unwrap_or(1.0).clamp(0.0, 1.0)
}

/// The material's textures, colour first.
fn textures(from: &schema::Material) -> Vec<(MapRole, &TextureUse)> {
    let MetalRough { base_color_texture, metallic_roughness_texture, .. } =
        &from.pbr_metallic_roughness;
    let extensions = &from.extensions;
    let mut maps = match &extensions.specular_gloss {
        Some(gloss) => vec![
            (MapRole::Color, &gloss.diffuse_texture),
            (MapRole::Specular, &gloss.specular_glossiness_texture),
        ],
        None => vec![
            (MapRole::Color, base_color_texture),
            (MapRole::Roughness, metallic_roughness_texture),
            (MapRole::Metalness, metallic_roughness_texture),
            (MapRole::Specular, &extensions.specular.specular_color_texture),
            (MapRole::Transmission, &extensions.transmission.transmission_texture),
        ],
    };
    maps.extend([
        (MapRole::Normal, &from.normal_texture),
        (MapRole::Emissive, &from.emissive_texture),
        (MapRole::Occlusion, &from.occlusion_texture),
    ]);
    if extensions.unlit.is_some() {
        maps.truncate(1);
    }
    maps.into_iter().filter_map(|(role, map)| Some((role, map.as_ref()?))).collect()
}

fn uv_set(texture: &TextureUse) -> u32 {
    texture.extensions.transform.tex_coord.unwrap_or(texture.tex_coord)
}

fn sampling(sampler: &Sampler) -> (TextureFilter, [TextureWrap; 2]) {
    let wrap = |code| match code {
        CLAMP => TextureWrap::Clamp,
        MIRROR => TextureWrap::Mirror,
        _ => TextureWrap::Repeat,
    };
    let filter = match sampler.mag_filter {
        NEAREST => TextureFilter::Nearest,
        _ => TextureFilter::Linear,
    };
    (filter, [sampler.wrap_s, sampler.wrap_t].map(wrap))
}

fn mapping_of(mappings: &mut Mappings, role: MapRole) -> &mut Mapping {
    match role {
        MapRole::Color => &mut mappings.texture,
        MapRole::Emissive => &mut mappings.emissive_map,
        MapRole::Bump | MapRole::Normal => &mut mappings.normal_map,
        MapRole::Roughness | MapRole::Metalness | MapRole::Height => &mut mappings.roughness_map,
        MapRole::Occlusion => &mut mappings.occlusion_map,
        MapRole::Specular => &mut mappings.specular_map,
        MapRole::Transmission => &mut mappings.transmission_map,
    }
}

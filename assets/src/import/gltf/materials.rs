//! Converts glTF materials, and finds the images that they use.
//!
//! A vertex has one pair of texture coordinates. So a material's first texture chooses the set,
//! and its transform is baked into the vertices.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::buffers::{Buffers, Uri};
use super::schema::{self, Image, MetalRough, Root, Sampler, TextureTransform, TextureUse};
use crate::color::to_srgb;
use crate::import::material::{ImageRef, ImportedMaterial, MapRole};
use crate::import::parsed::{ImportedModel, item};
use crate::{Material, Source, TextureFilter, TextureWrap};

const NEAREST: u32 = 9728;
const CLAMP: u32 = 33071;
const MIRROR: u32 = 33648;

/// Where a material's texture coordinates come from.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Mapping {
    /// The `n` of `TEXCOORD_n`.
    pub set: u32,
    pub transform: Affine2,
}

impl Mapping {
    fn of(texture: &TextureUse) -> Self {
        let TextureTransform { offset, rotation, scale, tex_coord } = texture.extensions.transform;
        let scale = scale.map_or(Vec2::ONE, Vec2::from);
        Self {
            set: tex_coord.unwrap_or(texture.tex_coord),
            // Counter-clockwise as seen, with V downward.
            transform: Affine2::from_scale_angle_translation(scale, -rotation, offset.into()),
        }
    }
}

/// Adds the file's images and materials to `import`, and returns each material's mapping.
pub(super) fn convert(
    source: &mut Source<'_>,
    root: &Root,
    buffers: &Buffers,
    import: &mut ImportedModel,
) -> Result<Vec<Mapping>, String> {
    let image_refs = images(source.path(), root, buffers, import)?;
    let mut mappings = Vec::new();
    for (number, from) in root.materials.iter().enumerate() {
        let named = |message| format!("material {number}: {message}");
        let mut imported = ImportedMaterial::plain(factors(from));
        let mut first = None;
        for (role, texture_use) in textures(from) {
            let texture = item(&root.textures, texture_use.index, "texture").map_err(named)?;
            let mapping = Mapping::of(texture_use);
            let warning = match texture.source {
                None => "a texture has no PNG or JPEG image, and is left out",
                Some(_) if first.is_some_and(|first: Mapping| first.set != mapping.set) => {
                    "a map on a second set of texture coordinates is left out"
                }
                Some(image) => {
                    let image_ref = item(&image_refs, image, "image").map_err(named)?;
                    imported.maps.push((role, image_ref.clone()));
                    if let (None, Some(sampler)) = (first, texture.sampler) {
                        let sampler = item(&root.samplers, sampler, "sampler").map_err(named)?;
                        apply_sampler(&mut imported.material, sampler);
                    }
                    if *first.get_or_insert(mapping) == mapping {
                        continue;
                    }
                    "its maps differ in their transforms, and all take that of the first"
                }
            };
            source.warn(source.hint(named(warning.to_owned())));
        }
        mappings.push(first.unwrap_or_default());
        import.materials.push(imported);
    }
    Ok(mappings)
}

/// Adds the file's images to `import`. A broken image fails only its own texture, not the model.
fn images(
    file: &str,
    root: &Root,
    buffers: &Buffers,
    import: &mut ImportedModel,
) -> Result<Vec<ImageRef>, String> {
    let mut copies: FxHashMap<*const [u8], Arc<[u8]>> = FxHashMap::default();
    let mut copied = 0;
    let mut image_refs = Vec::new();
    for (number, Image { uri, buffer_view }) in root.images.iter().enumerate() {
        let mut image_ref = ImageRef::Embedded(number);
        let contents = match (buffer_view, uri.as_deref().map(Uri::parse)) {
            (Some(view), _) => buffers.view(root, *view).map(|(bytes, _)| {
                Arc::clone(copies.entry(bytes).or_insert_with(|| {
                    copied += bytes.len();
                    bytes.into()
                }))
            }),
            (None, Some(Ok(Uri::Data(bytes)))) => Ok(bytes.into()),
            (None, Some(Ok(Uri::Names(names)))) => {
                image_ref = ImageRef::named(file, names);
                Err("it is a file of its own, which has its own path".to_owned())
            }
            (None, Some(Err(message))) => Err(message),
            (None, None) => Err("it has neither a URI nor a buffer view".to_owned()),
        };
        if copied > buffers.total_bytes {
            return Err("its images overlap one another".to_owned());
        }
        import.images.push(contents.map_err(|message| format!("image {number}: {message}")));
        image_refs.push(image_ref);
    }
    Ok(image_refs)
}

/// Converts a material without its maps. glTF's colours are linear, and a [`Material`]'s are sRGB.
fn factors(from: &schema::Material) -> Material {
    let MetalRough { base_color_factor, metallic_factor, roughness_factor, .. } =
        from.pbr_metallic_roughness;
    let share = |value: Option<f32>| value.unwrap_or(1.0).clamp(0.0, 1.0);
    let (color, metalness, roughness) = match &from.extensions.specular_gloss {
        // A gloss map cannot be read, and its factor alone would make a mirror.
        Some(it) if it.specular_glossiness_texture.is_some() => (it.diffuse_factor, 0.0, 0.6),
        Some(gloss) => (gloss.diffuse_factor, 0.0, 1.0 - share(gloss.glossiness_factor)),
        None => (base_color_factor, share(metallic_factor), share(roughness_factor)),
    };
    let [red, green, blue, alpha] = color.unwrap_or([1.0; 4]);
    let emissive: Vec3 = from.emissive_factor.into();
    let strength = from.extensions.emission.emissive_strength.unwrap_or(1.0).max(0.0);
    let material = Material {
        diffuse: Vec3::new(red, green, blue).map(to_srgb),
        roughness: Some(roughness),
        metalness,
        emissive: emissive.map(to_srgb),
        emissive_intensity: strength,
        opacity: share(Some(alpha)),
        alpha_mode: from.alpha_mode,
        alpha_cutoff: from.alpha_cutoff.unwrap_or(0.5),
        double_sided: from.double_sided,
        normal_strength: from.normal_texture.as_ref().and_then(|map| map.scale).unwrap_or(1.0),
        ..Material::default()
    };
    if from.extensions.unlit.is_none() {
        return material;
    }
    // Unlit: black metal reflects no light, which leaves only the emission.
    Material {
        diffuse: Vec3::ZERO,
        specular: Vec3::ZERO,
        roughness: Some(1.0),
        metalness: 1.0,
        emissive: material.diffuse,
        emissive_intensity: 1.0,
        ..material
    }
}

/// The material's textures, colour first.
fn textures(from: &schema::Material) -> Vec<(MapRole, &TextureUse)> {
    let pbr = &from.pbr_metallic_roughness;
    let (color, packed) = match &from.extensions.specular_gloss {
        Some(gloss) => (gloss.diffuse_texture.as_ref(), None),
        None => (pbr.base_color_texture.as_ref(), pbr.metallic_roughness_texture.as_ref()),
    };
    let occludes = |map: &&TextureUse| map.strength != Some(0.0);
    let maps = match from.extensions.unlit {
        Some(_) => vec![(MapRole::Color, color), (MapRole::Emissive, color)],
        None => vec![
            (MapRole::Color, color),
            (MapRole::Normal, from.normal_texture.as_ref()),
            (MapRole::Roughness, packed),
            (MapRole::Metalness, packed),
            (MapRole::Emissive, from.emissive_texture.as_ref()),
            (MapRole::Occlusion, from.occlusion_texture.as_ref().filter(occludes)),
        ],
    };
    maps.into_iter().filter_map(|(role, map)| Some((role, map?))).collect()
}

/// A material wraps both axes alike. Where they differ, the one that tiles wins.
fn apply_sampler(material: &mut Material, sampler: &Sampler) {
    material.texture_wrap = match (sampler.wrap_s, sampler.wrap_t) {
        (CLAMP, CLAMP) => TextureWrap::Clamp,
        (MIRROR, _) | (CLAMP, MIRROR) => TextureWrap::Mirror,
        _ => TextureWrap::Repeat,
    };
    if sampler.mag_filter == NEAREST {
        material.texture_filter = TextureFilter::Nearest;
    }
}

//! A material in the form that backends consume.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use scurry_assets::{AlphaMode, Mapping, Material, TextureFilter, TextureWrap};

use crate::color::linear_from_srgb;
use crate::program::Program;
use crate::resource::TextureId;

/// Selects a material's pipelines. Opaque draws go in this order, so that alpha-tested ones come
/// when most of the depth buffer is filled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum MaterialClass {
    /// Opaque, with no maps and no glossiness: the least work for a fragment.
    #[default]
    Untextured,
    Textured,
    /// Opaque, with no back-face culling.
    TwoSided,
    Masked,
    /// Lets light through. Fragments that let none through are drawn as if masked, and then all are
    /// blended.
    Glass,
    Blended,
}

/// A material's base colour, emissive, normal, surface, specular and transmission maps.
pub(crate) type MapIds = [Option<TextureId>; 6];
pub(crate) const NO_MAPS: MapIds = [None; 6];

/// The number of mappings. The surface map has two: for roughness and metalness, and for occlusion.
const MAPPINGS: usize = 7;

/// `MaterialMapping` in material.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MappingRow {
    axes: [f32; 4],
    offset: Vec2,
    is_second: u32,
    padding: u32,
}

/// `Material` in material.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct MaterialRow {
    albedo: Vec3,
    opacity: f32,
    specular: Vec3,
    roughness: f32,
    emissive: Vec3,
    emissive_intensity: f32,
    uv_scale: Vec2,
    uv_offset: Vec2,
    metalness: f32,
    cutoff: f32,
    normal_strength: f32,
    parallax: f32,
    flags: u32,
    occlusion_strength: f32,
    transmission: f32,
    padding: u32,
    mappings: [MappingRow; MAPPINGS],
}

#[derive(Clone)]
pub(crate) struct MaterialDesc {
    pub row: MaterialRow,
    pub class: MaterialClass,
    pub two_sided: bool,
    pub is_unlit: bool,
    pub maps: MapIds,
    /// For the height map, and for a custom shader.
    pub sampling: Sampling,
    /// For each mapping.
    pub map_samplings: [Sampling; MAPPINGS],
    /// The last valid version of the material's custom shader.
    pub program: Option<Arc<Program>>,
    pub uniforms: BTreeMap<String, Vec<f32>>,
}

/// A sampler's settings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sampling {
    pub filter: TextureFilter,
    /// Along U and V.
    pub wrap: [TextureWrap; 2],
}

impl Sampling {
    fn of(material: &Material, mapping: Mapping) -> Self {
        Self {
            filter: mapping.filter.unwrap_or(material.texture_filter),
            wrap: [mapping.wrap_u, mapping.wrap_v].map(|own| own.unwrap_or(material.texture_wrap)),
        }
    }
}

impl MappingRow {
    fn new(mapping: Mapping) -> Self {
        let transform = mapping.image_from_surface();
        Self {
            axes: transform.matrix2.to_cols_array(),
            offset: transform.translation,
            is_second: mapping.second_uvs.into(),
            padding: 0,
        }
    }
}

impl MaterialDesc {
    pub fn new(material: &Material, maps: MapIds) -> Self {
        let class = match material.alpha_mode {
            _ if material.transmission > 0.0 && !material.unlit => MaterialClass::Glass,
            AlphaMode::Blend => MaterialClass::Blended,
            AlphaMode::Mask => MaterialClass::Masked,
            _ if material.double_sided => MaterialClass::TwoSided,
            _ if maps != NO_MAPS || material.glossiness.is_some() => MaterialClass::Textured,
            _ => MaterialClass::Untextured,
        };
        let roughness = material.roughness.or(material.roughness_map.as_ref().map(|_| 1.0));
        let mut mappings = material.mappings;
        // The surface map is read twice only if both of its mappings are in use.
        if material.occlusion_map.is_none() {
            mappings.occlusion_map = mappings.roughness_map;
        } else if material.roughness_map.is_none() && material.metalness_map.is_none() {
            mappings.roughness_map = mappings.occlusion_map;
        }
        let [base, emissive, normal, surface, specular, transmission] =
            maps.map(|map| map.is_some());
        // In the order of the flags in material.wgsl, from the lowest bit.
        let flags = [
            base,
            emissive,
            normal,
            surface,
            material.double_sided,
            material.alpha_mode == AlphaMode::Blend,
            material.stochastic_tiling,
            roughness.is_some(),
            specular,
            transmission,
            mappings.occlusion_map != mappings.roughness_map,
            material.glossiness.is_some(),
            material.unlit,
        ];
        // The roughness at which GGX has as wide a highlight as Blinn-Phong has (Walter 2007).
        let of_exponent = (2.0 / (material.specularity.max(1.0) + 2.0)).powf(0.25);
        let (highlight, roughness, metalness) = match material.glossiness {
            Some(glossiness) => (linear_from_srgb(material.specular), 1.0 - glossiness, 0.0),
            None => (
                material.specular * material.smoothness,
                roughness.unwrap_or(of_exponent),
                material.metalness,
            ),
        };
        let row = MaterialRow {
            albedo: material.diffuse,
            opacity: material.opacity,
            specular: highlight,
            roughness,
            emissive: material.emissive,
            emissive_intensity: material.emissive_intensity,
            uv_scale: material.uv_scale,
            uv_offset: material.uv_offset,
            metalness: metalness.clamp(0.0, 1.0),
            cutoff: match material.alpha_mode {
                AlphaMode::Opaque => f32::MIN,
                _ => material.alpha_cutoff,
            },
            normal_strength: material.normal_strength,
            parallax: if material.height_map.is_some() { material.parallax } else { 0.0 },
            flags: flags.iter().rfold(0, |bits, &flag| bits << 1 | u32::from(flag)),
            occlusion_strength: material.occlusion_strength,
            transmission: if class == MaterialClass::Glass {
                material.transmission.min(1.0)
            } else {
                0.0
            },
            padding: 0,
            mappings: mappings.to_array().map(MappingRow::new),
        };
        Self {
            row,
            class,
            two_sided: material.double_sided,
            is_unlit: material.unlit,
            maps,
            sampling: Sampling::of(material, Mapping::default()),
            map_samplings: mappings.to_array().map(|mapping| Sampling::of(material, mapping)),
            program: None,
            uniforms: material.uniforms.clone(),
        }
    }

    pub fn for_module(&self) -> scurry_module::Material {
        let MaterialRow {
            albedo, opacity, emissive, emissive_intensity, metalness, roughness, ..
        } = self.row;
        // A module knows nothing of unlit materials, so it gets their colour as emitted light.
        let [lit, unlit] = if self.is_unlit { [Vec3::ZERO, albedo] } else { [albedo, Vec3::ZERO] };
        scurry_module::Material {
            color: lit.extend(opacity).into(),
            emissive: emissive * emissive_intensity + unlit,
            metalness,
            roughness,
            texture: self.maps[0].map_or(u32::MAX, |id| id.0),
        }
    }
}

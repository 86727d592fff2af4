//! A material in the form that backends consume.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use scurry_assets::{AlphaMode, Material, TextureFilter, TextureWrap};

use crate::program::Program;
use crate::resource::TextureId;

/// Selects a material's pipelines. Opaque draws go in this order, so that alpha-tested ones come
/// when most of the depth buffer is filled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum MaterialClass {
    /// Opaque, with no maps.
    #[default]
    Untextured,
    Textured,
    /// Opaque, with no back-face culling.
    TwoSided,
    Masked,
    Blended,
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
    padding: [u32; 3],
}

#[derive(Clone)]
pub(crate) struct MaterialDesc {
    pub row: MaterialRow,
    pub class: MaterialClass,
    pub two_sided: bool,
    /// Base colour, emissive, normal and surface.
    pub maps: [Option<TextureId>; 4],
    pub sampling: Sampling,
    /// The last valid version of the material's custom shader.
    pub program: Option<Arc<Program>>,
    pub uniforms: BTreeMap<String, Vec<f32>>,
}

/// A sampler's settings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sampling {
    pub filter: TextureFilter,
    pub wrap: TextureWrap,
}

impl MaterialDesc {
    pub fn new(material: &Material, maps: [Option<TextureId>; 4]) -> Self {
        let class = match material.alpha_mode {
            AlphaMode::Blend => MaterialClass::Blended,
            AlphaMode::Mask => MaterialClass::Masked,
            _ if material.double_sided => MaterialClass::TwoSided,
            _ if maps != [None; 4] || material.shader.is_some() => MaterialClass::Textured,
            _ => MaterialClass::Untextured,
        };
        let roughness = material.roughness.or(material.roughness_map.as_ref().map(|_| 1.0));
        let [base, emissive, normal, surface] = maps.map(|map| map.is_some());
        // In the order of the flags in material.wgsl, from the lowest bit.
        let flags = [
            base,
            emissive,
            normal,
            surface,
            material.double_sided,
            class == MaterialClass::Blended,
            material.stochastic_tiling,
            roughness.is_some(),
        ];
        // The roughness at which GGX has as wide a highlight as Blinn-Phong has (Walter 2007).
        let of_exponent = (2.0 / (material.specularity.max(1.0) + 2.0)).powf(0.25);
        let row = MaterialRow {
            albedo: material.diffuse,
            opacity: material.opacity,
            specular: material.specular * material.smoothness,
            roughness: roughness.unwrap_or(of_exponent),
            emissive: material.emissive,
            emissive_intensity: material.emissive_intensity,
            uv_scale: material.uv_scale,
            uv_offset: material.uv_offset,
            metalness: material.metalness.clamp(0.0, 1.0),
            cutoff: match material.alpha_mode {
                AlphaMode::Opaque => f32::MIN,
                _ => material.alpha_cutoff,
            },
            normal_strength: material.normal_strength,
            parallax: if material.height_map.is_some() { material.parallax } else { 0.0 },
            flags: flags.iter().rfold(0, |bits, &flag| bits << 1 | u32::from(flag)),
            padding: [0; 3],
        };
        let sampling = Sampling { filter: material.texture_filter, wrap: material.texture_wrap };
        Self {
            row,
            class,
            two_sided: material.double_sided,
            maps,
            sampling,
            program: None,
            uniforms: material.uniforms.clone(),
        }
    }

    pub fn for_module(&self) -> scurry_module::Material {
        let MaterialRow {
            albedo, opacity, emissive, emissive_intensity, metalness, roughness, ..
        } = self.row;
        scurry_module::Material {
            color: albedo.extend(opacity).into(),
            emissive: emissive * emissive_intensity,
            metalness,
            roughness,
            texture: self.maps[0].map_or(u32::MAX, |id| id.0),
        }
    }
}

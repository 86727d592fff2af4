//! Materials: the appearance of a surface. Plain data, for any thread.

mod file;
mod mapping;

use std::collections::BTreeMap;
use std::slice;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::texture::{AlphaMipmaps, DerivedTexture};
use crate::{Handle, Shader, Texture, identity};
use file::MaterialFile;
pub use file::Uniforms;
pub use mapping::{Mapping, Mappings};

/// How a surface is shaded. Colours are sRGB, from 0 to 1, and each factor multiplies its map. A
/// .mat file spells the fields in camelCase.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "MaterialFile", into = "MaterialFile")]
#[non_exhaustive]
pub struct Material {
    /// The colour of the surface. White by default.
    pub diffuse: Vec3,
    /// The colour of its highlights. White by default.
    pub specular: Vec3,
    /// The Blinn-Phong exponent, 1 or more: the higher, the tighter a highlight. 64 by default.
    pub specularity: f32,
    /// The strength of highlights, from 0 for matte to 1 for polished. 0.25 by default.
    pub smoothness: f32,
    /// The base colour map, with opacity in alpha.
    pub texture: Option<Handle<Texture>>,
    /// A tangent-space normal map, with red toward the image's right and green toward its top.
    pub normal_map: Option<Handle<Texture>>,
    /// Roughness, in grey or in the green channel.
    pub roughness_map: Option<Handle<Texture>>,
    /// Metalness, in grey or in the blue channel.
    pub metalness_map: Option<Handle<Texture>>,
    /// Ambient occlusion, in grey or in the red channel. White is unoccluded.
    pub occlusion_map: Option<Handle<Texture>>,
    /// Height for [`parallax`](Self::parallax), in grey or in the red channel. White is highest.
    pub height_map: Option<Handle<Texture>>,
    /// The colour map of the emitted light.
    pub emissive_map: Option<Handle<Texture>>,
    /// Multiplies `specular`. Its alpha multiplies `glossiness`.
    pub specular_map: Option<Handle<Texture>>,
    /// Transmission, in grey or in the red channel.
    pub transmission_map: Option<Handle<Texture>>,
    /// From 0 for a mirror to 1 for matte. By default it follows `specularity` and `smoothness`.
    pub roughness: Option<f32>,
    /// From 0, the default, to 1 for bare metal.
    pub metalness: f32,
    /// From 0 for matte to 1 for a mirror. With a value, the material is specular-glossiness:
    /// `specular` is the colour that it reflects, and `smoothness`, `roughness` and `metalness`
    /// are ignored.
    pub glossiness: Option<f32>,
    /// The share of light that passes through, tinted by the surface's colour: from 0, the
    /// default, to 1 for glass. Unlike a low `opacity`, it leaves reflections at full strength.
    pub transmission: f32,
    /// Whether the surface shows its own colour, whatever the light.
    pub unlit: bool,
    /// The colour of the emitted light. Black by default.
    pub emissive: Vec3,
    /// Multiplies the emitted light. 1 by default.
    pub emissive_intensity: f32,
    /// From 0 for transparent to 1, the default. [`AlphaMode::Opaque`] ignores it.
    pub opacity: f32,
    /// How opacity is applied.
    pub alpha_mode: AlphaMode,
    /// The opacity below which [`AlphaMode::Mask`] leaves a hole. 0.5 by default.
    pub alpha_cutoff: f32,
    /// Whether the backs of triangles are drawn too.
    pub double_sided: bool,
    /// Scales the slopes of the normal map. 1 by default.
    pub normal_strength: f32,
    /// How much the occlusion map counts, from 0 to 1, the default.
    pub occlusion_strength: f32,
    /// Maps are read at `uv * uv_scale + uv_offset`. 1 by default.
    pub uv_scale: Vec2,
    /// See [`uv_scale`](Self::uv_scale). 0 by default.
    pub uv_offset: Vec2,
    /// How the maps are sampled beyond their edges.
    pub texture_wrap: TextureWrap,
    /// How the maps are sampled between their pixels.
    pub texture_filter: TextureFilter,
    /// Each map's own coordinates, transform and sampler.
    pub mappings: Mappings,
    /// The depth of the height map, in texture widths. 0, the default, is flat.
    pub parallax: f32,
    /// Whether repeats of the maps are shuffled, to hide the pattern.
    pub stochastic_tiling: bool,
    /// The game's own shader for this surface.
    pub shader: Option<Handle<Shader>>,
    /// The inputs of [`shader`](Self::shader) by name, each of 1 to 16 numbers.
    pub uniforms: BTreeMap<String, Vec<f32>>,
}

/// How a material's opacity is applied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum AlphaMode {
    /// Opacity is ignored.
    #[default]
    Opaque,
    /// Pixels with an opacity below [`Material::alpha_cutoff`] are discarded.
    Mask,
    /// The surface is blended with whatever lies behind it.
    Blend,
}

/// How a texture is sampled beyond its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TextureWrap {
    /// The texture tiles.
    #[default]
    Repeat,
    /// The edge pixels extend outward.
    Clamp,
    /// The texture tiles, with every other tile mirrored.
    Mirror,
}

/// How a texture is sampled between its pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TextureFilter {
    /// By linear interpolation.
    #[default]
    Linear,
    /// As the nearest pixel, for pixel art.
    Nearest,
}

/// A material's textures in the form that the GPU takes, with their mipmaps built.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Maps {
    /// Colour and opacity, in sRGB unless the texture is HDR.
    pub base_color: Option<Handle<Texture>>,
    /// The emitted light, in sRGB unless the texture is HDR.
    pub emissive: Option<Handle<Texture>>,
    /// Linear. Only red and green are to be read.
    pub normal: Option<Handle<Texture>>,
    /// Linear: occlusion, roughness, metalness and height, with 255 where there is no map.
    pub surface: Option<Handle<Texture>>,
    /// Specular colour in sRGB, and glossiness.
    pub specular: Option<Handle<Texture>>,
    /// Linear. Only red is to be read.
    pub transmission: Option<Handle<Texture>>,
}

impl Material {
    /// The default material in another colour.
    pub fn colored(diffuse: Vec3) -> Self {
        Self { diffuse, ..Self::default() }
    }

    /// The default material with a texture.
    pub fn textured(texture: impl Into<Handle<Texture>>) -> Self {
        Self { texture: Some(texture.into()), ..Self::default() }
    }

    /// The magenta checkers that replace a material that fails to load. They glow, to be seen in
    /// the dark. The path is `builtin:missing`.
    pub fn missing() -> Self {
        let checks =
            crate::cache::load_detached("builtin:missing").expect("the texture is built in");
        Self {
            emissive: Vec3::splat(0.5),
            emissive_map: Some(checks.clone()),
            texture_filter: TextureFilter::Nearest,
            ..Self::textured(checks)
        }
    }

    /// The identities of the material's textures and shader.
    #[doc(hidden)]
    pub fn uses(&self) -> Vec<usize> {
        let textures = [
            &self.texture,
            &self.normal_map,
            &self.roughness_map,
            &self.metalness_map,
            &self.occlusion_map,
            &self.height_map,
            &self.emissive_map,
            &self.specular_map,
            &self.transmission_map,
        ];
        let shader = self.shader.iter().map(identity);
        textures.into_iter().flatten().map(identity).chain(shader).collect()
    }

    /// The textures, ready to upload. Materials that name the same textures get the same handles.
    ///
    /// The first call for a set of textures filters and packs them. Loading a material makes that
    /// call, so later calls are lookups.
    #[doc(hidden)]
    pub fn maps(&self) -> Maps {
        let [base_color, emissive, specular] = self
            .color_maps()
            .map(|(map, mipmaps)| map.map(|map| DerivedTexture::color(map, mipmaps)));
        let surface =
            [&self.occlusion_map, &self.roughness_map, &self.metalness_map, &self.height_map];
        Maps {
            base_color,
            emissive,
            normal: DerivedTexture::linear(self.normal_map.as_ref()),
            surface: DerivedTexture::surface(surface.map(Option::as_ref)),
            specular,
            transmission: DerivedTexture::linear(self.transmission_map.as_ref()),
        }
    }

    /// The base colour, emissive and specular maps, each with the mipmaps that it needs in place of
    /// its own.
    pub(crate) fn color_maps(&self) -> [(Option<&Handle<Texture>>, Option<AlphaMipmaps>); 3] {
        let base = match self.alpha_mode {
            AlphaMode::Opaque => Some(AlphaMipmaps::Unweighted),
            AlphaMode::Mask => Some(AlphaMipmaps::KeepCoverage),
            AlphaMode::Blend => None,
        };
        let others = Some(AlphaMipmaps::Unweighted);
        [(&self.texture, base), (&self.emissive_map, others), (&self.specular_map, others)].map(
            |(map, wanted)| {
                let applies = |it: &AlphaMipmaps| map.iter().any(|map| it.apply_to(&map.get()));
                (map.as_ref(), wanted.filter(applies))
            },
        )
    }

    /// Clamps each number to the range that files allow. Returns a message for each clamped
    /// property.
    #[doc(hidden)]
    pub fn clamp(&mut self) -> Vec<String> {
        let unit_ranges: [(&str, &mut [f32]); 9] = [
            ("diffuse", self.diffuse.as_mut()),
            ("specular", self.specular.as_mut()),
            ("roughness", self.roughness.as_mut_slice()),
            ("metalness", slice::from_mut(&mut self.metalness)),
            ("glossiness", self.glossiness.as_mut_slice()),
            ("transmission", slice::from_mut(&mut self.transmission)),
            ("occlusionStrength", slice::from_mut(&mut self.occlusion_strength)),
            ("opacity", slice::from_mut(&mut self.opacity)),
            ("alphaCutoff", slice::from_mut(&mut self.alpha_cutoff)),
        ];
        let clamp = |(name, values): (&str, &mut [f32])| {
            let outside = *values.iter().find(|value| !(0.0..=1.0).contains(*value))?;
            values.iter_mut().for_each(|value| *value = value.clamp(0.0, 1.0));
            Some(format!("\"{name}\" has {outside}, outside its range of 0 to 1"))
        };
        unit_ranges.into_iter().filter_map(clamp).collect()
    }

    /// Does the slow part of [`maps`](Self::maps) now, on the loading thread.
    pub(crate) fn prepared(self) -> Self {
        self.maps();
        self
    }
}

impl Default for Material {
    fn default() -> Self {
        Self {
            diffuse: Vec3::ONE,
            specular: Vec3::ONE,
            specularity: 64.0,
            smoothness: 0.25,
            texture: None,
            normal_map: None,
            roughness_map: None,
            metalness_map: None,
            occlusion_map: None,
            height_map: None,
            emissive_map: None,
            specular_map: None,
            transmission_map: None,
            roughness: None,
            metalness: 0.0,
            glossiness: None,
            transmission: 0.0,
            unlit: false,
            emissive: Vec3::ZERO,
            emissive_intensity: 1.0,
            opacity: 1.0,
            alpha_mode: AlphaMode::Opaque,
            alpha_cutoff: 0.5,
            double_sided: false,
            normal_strength: 1.0,
            occlusion_strength: 1.0,
            uv_scale: Vec2::ONE,
            uv_offset: Vec2::ZERO,
            texture_wrap: TextureWrap::Repeat,
            texture_filter: TextureFilter::Linear,
            mappings: Mappings::default(),
            parallax: 0.0,
            stochastic_tiling: false,
            shader: None,
            uniforms: BTreeMap::new(),
        }
    }
}

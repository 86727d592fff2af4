//! How a surface looks. Plain data, for any thread.

mod file;

use std::collections::BTreeMap;
use std::slice;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::path::{extension, is_image, is_model};
use crate::resource::Builtin;
use crate::texture::Derived;
use crate::{
    AssetError, FORMAT_VERSION, Handle, Resource, Shader, Source, Texture, identity, model,
};
use file::MaterialFile;
pub use file::Uniforms;

/// How a surface takes light. Colours are as seen on screen, from 0 to 1, and each factor
/// multiplies its map. A .mat file spells the fields in camelCase.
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
    /// The colour of each point, with its opacity in alpha.
    pub texture: Option<Handle<Texture>>,
    /// The slope of each point, with red toward the image's right and green toward its top.
    pub normal_map: Option<Handle<Texture>>,
    /// Roughness, in grey or in the green channel.
    pub roughness_map: Option<Handle<Texture>>,
    /// Metalness, in grey or in the blue channel.
    pub metalness_map: Option<Handle<Texture>>,
    /// How much ambient light arrives, in grey or in the red channel.
    pub occlusion_map: Option<Handle<Texture>>,
    /// Height for [`parallax`](Self::parallax), in grey or in the red channel. White is highest.
    pub height_map: Option<Handle<Texture>>,
    /// The light that each point gives off.
    pub emissive_map: Option<Handle<Texture>>,
    /// From 0 for a mirror to 1 for matte. By default it follows `specularity` and `smoothness`.
    pub roughness: Option<f32>,
    /// From 0, the default, to 1 for bare metal.
    pub metalness: f32,
    /// The colour of the light that it gives off. Black by default.
    pub emissive: Vec3,
    /// Multiplies that light. 1 by default.
    pub emissive_intensity: f32,
    /// From 0 for clear to 1, the default. [`AlphaMode::Opaque`] ignores it.
    pub opacity: f32,
    /// What opacity does.
    pub alpha_mode: AlphaMode,
    /// The opacity below which [`AlphaMode::Mask`] leaves a hole. 0.5 by default.
    pub alpha_cutoff: f32,
    /// Whether the backs of triangles are drawn too.
    pub double_sided: bool,
    /// Scales the slopes of the normal map. 1 by default.
    pub normal_strength: f32,
    /// Maps are read at `uv * uv_scale + uv_offset`. 1 by default.
    pub uv_scale: Vec2,
    /// See [`uv_scale`](Self::uv_scale). 0 by default.
    pub uv_offset: Vec2,
    /// What lies beyond the edges of the maps.
    pub texture_wrap: TextureWrap,
    /// How maps are read between their pixels.
    pub texture_filter: TextureFilter,
    /// The depth of the height map, in texture widths. 0, the default, is flat.
    pub parallax: f32,
    /// Whether repeats of the maps are shuffled, to hide the pattern.
    pub stochastic_tiling: bool,
    /// The game's own shader for this surface.
    pub shader: Option<Handle<Shader>>,
    /// That shader's inputs by name, each of 1 to 16 numbers.
    pub uniforms: BTreeMap<String, Vec<f32>>,
}

/// What a material's opacity does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum AlphaMode {
    /// Nothing.
    #[default]
    Opaque,
    /// It cuts holes where it is below [`Material::alpha_cutoff`].
    Mask,
    /// It lets what is behind show through.
    Blend,
}

/// What lies beyond the edges of a texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TextureWrap {
    /// The texture again.
    #[default]
    Repeat,
    /// The pixel at the edge.
    Clamp,
    /// Its mirror image.
    Mirror,
}

/// How a texture is read between its pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TextureFilter {
    /// Smoothly.
    #[default]
    Linear,
    /// As the nearest pixel, for pixel art.
    Nearest,
}

/// A material's textures as the GPU takes them, with their mipmaps made.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Maps {
    /// Colour and opacity, in sRGB unless it is of floats.
    pub base_color: Option<Handle<Texture>>,
    /// The light given off, in sRGB unless it is of floats.
    pub emissive: Option<Handle<Texture>>,
    /// Linear. Only red and green are to be read.
    pub normal: Option<Handle<Texture>>,
    /// Linear: occlusion, roughness, metalness and height, with 255 where there is no map.
    pub surface: Option<Handle<Texture>>,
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

    /// The magenta checks that stand in for a material that cannot be loaded. They glow, to be seen
    /// in the dark. Its path is `builtin:missing`.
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

    /// The identities of its textures and its shader. It changes when one of them does.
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
        ];
        textures
            .into_iter()
            .flatten()
            .map(identity)
            .chain(self.shader.iter().map(identity))
            .collect()
    }

    /// Its textures, ready to upload. Materials that name the same textures get the same handles.
    ///
    /// The first call for a set of textures filters and packs them. Loading a material does that,
    /// and later calls are look-ups.
    #[doc(hidden)]
    pub fn maps(&self) -> Maps {
        for color in [&self.texture, &self.emissive_map].into_iter().flatten() {
            color.get().levels().for_each(drop);
        }
        let surface =
            [&self.occlusion_map, &self.roughness_map, &self.metalness_map, &self.height_map];
        Maps {
            base_color: self.texture.clone(),
            emissive: self.emissive_map.clone(),
            normal: Derived::normal(self.normal_map.as_ref()),
            surface: Derived::surface(surface.map(Option::as_ref)),
        }
    }

    /// Brings each number into the range that files allow, and returns a message for each property
    /// that was outside it.
    #[doc(hidden)]
    pub fn clamp(&mut self) -> Vec<String> {
        let shares: [(&str, &mut [f32]); 6] = [
            ("diffuse", self.diffuse.as_mut()),
            ("specular", self.specular.as_mut()),
            ("roughness", self.roughness.as_mut_slice()),
            ("metalness", slice::from_mut(&mut self.metalness)),
            ("opacity", slice::from_mut(&mut self.opacity)),
            ("alphaCutoff", slice::from_mut(&mut self.alpha_cutoff)),
        ];
        let clamp = |(name, values): (&str, &mut [f32])| {
            let outside = *values.iter().find(|value| !(0.0..=1.0).contains(*value))?;
            values.iter_mut().for_each(|value| *value = value.clamp(0.0, 1.0));
            Some(format!("\"{name}\" has {outside}, outside its range of 0 to 1"))
        };
        shares.into_iter().filter_map(clamp).collect()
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
            roughness: None,
            metalness: 0.0,
            emissive: Vec3::ZERO,
            emissive_intensity: 1.0,
            opacity: 1.0,
            alpha_mode: AlphaMode::Opaque,
            alpha_cutoff: 0.5,
            double_sided: false,
            normal_strength: 1.0,
            uv_scale: Vec2::ONE,
            uv_offset: Vec2::ZERO,
            texture_wrap: TextureWrap::Repeat,
            texture_filter: TextureFilter::Linear,
            parallax: 0.0,
            stochastic_tiling: false,
            shader: None,
            uniforms: BTreeMap::new(),
        }
    }
}

/// What to write in place of `path`, if it is a kind of file that is often taken for a material.
fn instead_of(path: &str) -> Option<String> {
    Some(match &*extension(path) {
        _ if is_image(path) => {
            format!("write {{\"texture\": {path:?}}}")
        }
        "mtl" => "an OBJ model uses its own, if its nut has no material".to_owned(),
        _ if is_model(path) => format!("for a model's first, write \"{path}#material/0\""),
        _ => return None,
    })
}

impl Resource for Material {
    const NAME: &'static str = "Material";
    const BUILTINS: &'static [Builtin<Self>] = &[("builtin:missing", Self::missing)];

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        if source.fragment().is_some() {
            return model::material(source).map(Self::prepared);
        }
        if let Some(advice) = instead_of(source.path()) {
            return Err(source.error(format!("this is not a .mat file: {advice}")));
        }
        let mut material: Self = source.versioned_json(FORMAT_VERSION)?;
        for flaw in material.clamp() {
            source.warn(source.error(flaw));
        }
        Ok(material.prepared())
    }

    fn placeholder() -> Option<Self> {
        Some(Self::missing())
    }

    fn write_inline<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.serialize(serializer)
    }

    fn read_inline<'de, D: Deserializer<'de>>(object: D) -> Result<Self, D::Error> {
        Self::deserialize(object).map(Self::prepared)
    }
}

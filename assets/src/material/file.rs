//! The .mat file format. Properties at their default are not written.

use std::collections::BTreeMap;
use std::fmt;

use glam::{Vec2, Vec3};
use serde::de::{Error, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{AlphaMode, Mappings, Material, TextureFilter, TextureWrap};
use crate::limits::MAX_UNIFORM_NUMBERS;
use crate::version::SupportedVersion;
use crate::{Handle, Shader, Texture};

/// `plain` fields have a default, and `optional` ones are options in [`Material`] too.
macro_rules! material_file {
    (plain { $($plain:ident: $plain_type:ty,)* } optional { $($optional:ident: $optional_type:ty,)* }) => {
        /// Every field is an `Option`, so that `null` means the default under any deserializer.
        #[derive(Serialize, Deserialize)]
        #[serde(rename = "Material", rename_all = "camelCase")]
        pub(super) struct MaterialFile {
            #[serde(rename = "version", skip_serializing)]
            _version: Option<SupportedVersion>,
            $(#[serde(skip_serializing_if = "Option::is_none")] $plain: Option<$plain_type>,)*
            $(#[serde(skip_serializing_if = "Option::is_none")] $optional: Option<$optional_type>,)*
            #[serde(skip_serializing_if = "Option::is_none")]
            uniforms: Option<Uniforms>,
        }

        impl From<MaterialFile> for Material {
            fn from(file: MaterialFile) -> Self {
                let maps = [&file.metalness_map, &file.emissive_map, &file.transmission_map];
                let default = defaults(maps, file.opacity);
                Self {
                    $($plain: file.$plain.unwrap_or(default.$plain),)*
                    $($optional: file.$optional,)*
                    uniforms: file.uniforms.unwrap_or_default().0,
                }
            }
        }

        impl From<Material> for MaterialFile {
            fn from(own: Material) -> Self {
                let maps = [&own.metalness_map, &own.emissive_map, &own.transmission_map];
                let default = defaults(maps, Some(own.opacity));
                Self {
                    _version: None,
                    $($plain: (own.$plain != default.$plain).then_some(own.$plain),)*
                    $($optional: own.$optional,)*
                    uniforms: (!own.uniforms.is_empty()).then_some(Uniforms(own.uniforms)),
                }
            }
        }
    };
}

material_file! {
    plain {
        diffuse: Vec3,
        specular: Vec3,
        specularity: f32,
        smoothness: f32,
        metalness: f32,
        transmission: f32,
        unlit: bool,
        emissive: Vec3,
        emissive_intensity: f32,
        opacity: f32,
        alpha_mode: AlphaMode,
        alpha_cutoff: f32,
        double_sided: bool,
        normal_strength: f32,
        occlusion_strength: f32,
        uv_scale: Vec2,
        uv_offset: Vec2,
        texture_wrap: TextureWrap,
        texture_filter: TextureFilter,
        mappings: Mappings,
        parallax: f32,
        stochastic_tiling: bool,
    }
    optional {
        roughness: f32,
        glossiness: f32,
        texture: Handle<Texture>,
        normal_map: Handle<Texture>,
        roughness_map: Handle<Texture>,
        metalness_map: Handle<Texture>,
        occlusion_map: Handle<Texture>,
        height_map: Handle<Texture>,
        emissive_map: Handle<Texture>,
        specular_map: Handle<Texture>,
        transmission_map: Handle<Texture>,
        shader: Handle<Shader>,
    }
}

/// The defaults of a .mat file. Four differ from [`Material::default`], where the usual default
/// would cancel a map or an opacity that the file sets.
fn defaults(
    [metalness_map, emissive_map, transmission_map]: [&Option<Handle<Texture>>; 3],
    opacity: Option<f32>,
) -> Material {
    let is_transparent = opacity.is_some_and(|opacity| opacity < 1.0);
    Material {
        metalness: if metalness_map.is_some() { 1.0 } else { 0.0 },
        emissive: if emissive_map.is_some() { Vec3::ONE } else { Vec3::ZERO },
        transmission: if transmission_map.is_some() { 1.0 } else { 0.0 },
        alpha_mode: if is_transparent { AlphaMode::Blend } else { AlphaMode::Opaque },
        ..Material::default()
    }
}

/// Inputs of shaders by name. In a file each is a number, or a list of up to 16.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Uniforms(pub BTreeMap<String, Vec<f32>>);

impl Serialize for Uniforms {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, values)| (name, Numbers(values.clone()))))
    }
}

impl<'de> Deserialize<'de> for Uniforms {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let all: BTreeMap<String, Numbers> = BTreeMap::deserialize(deserializer)?;
        Ok(Self(all.into_iter().map(|(name, numbers)| (name, numbers.0)).collect()))
    }
}

/// A uniform: a number, or a list of them.
struct Numbers(Vec<f32>);

impl Serialize for Numbers {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0[..] {
            [only] => serializer.serialize_f32(only),
            _ => self.0.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Numbers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Numbers {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a number, or a list of 1 to {MAX_UNIFORM_NUMBERS} numbers")
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Self, E> {
        match number as f32 {
            narrow if narrow.is_finite() => Ok(Self(vec![narrow])),
            _ => Err(E::invalid_value(Unexpected::Float(number), &self)),
        }
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Self, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Self, E> {
        self.visit_f64(number as f64)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self, E> {
        match text.trim().parse() {
            Ok(number) => self.visit_f64(number),
            Err(_) => Err(E::invalid_value(Unexpected::Str(text), &self)),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(number) = list.next_element()? {
            self.0.push(number);
        }
        match self.0.len() {
            1..=MAX_UNIFORM_NUMBERS => Ok(self),
            count => Err(Error::invalid_length(count, &self)),
        }
    }
}

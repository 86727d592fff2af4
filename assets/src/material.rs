//! How a surface looks, and its .mat file. Plain data, for any thread.

use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::AssetError;
use crate::resource::{Format, Source};

/// How a surface takes light. Colours are as seen on screen, from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "MaterialFile")]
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
}

impl Material {
    /// The default material in another colour.
    pub fn colored(diffuse: Vec3) -> Self {
        Self { diffuse, specular: Vec3::ONE, specularity: 64.0, smoothness: 0.25 }
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::colored(Vec3::ONE)
    }
}

/// A .mat file. Its options make `null` mean the default under any deserializer.
#[derive(Deserialize)]
#[serde(rename = "Material")]
struct MaterialFile {
    diffuse: Option<Vec3>,
    specular: Option<Vec3>,
    specularity: Option<f32>,
    smoothness: Option<f32>,
}

impl From<MaterialFile> for Material {
    fn from(file: MaterialFile) -> Self {
        let default: Self = Self::default();
        Self {
            diffuse: file.diffuse.unwrap_or(default.diffuse),
            specular: file.specular.unwrap_or(default.specular),
            specularity: file.specularity.unwrap_or(default.specularity),
            smoothness: file.smoothness.unwrap_or(default.smoothness),
        }
    }
}

impl Format for Material {
    const SERDE_NAME: &'static str = "scurry::Material";
    const NOUN: &'static str = "material";

    fn decode(source: &mut Source<'_>) -> Result<Self, AssetError> {
        source.object()
    }

    fn write_inline<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.serialize(serializer)
    }

    fn read_inline<'de, D: Deserializer<'de>>(object: D) -> Result<Self, D::Error> {
        Self::deserialize(object)
    }
}

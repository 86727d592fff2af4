//! How each of a material's maps is laid on a surface and sampled.

use glam::{Affine2, Vec2};
use serde::{Deserialize, Serialize};

use super::{TextureFilter, TextureWrap};

/// One map's texture coordinates and sampler. The default follows the material.
///
/// The coordinates are scaled, then rotated, then offset, as in glTF.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Mapping {
    /// Whether the map uses the mesh's [second set](crate::Mesh::second_uvs) of coordinates, to
    /// which the material's `uv_scale` and `uv_offset` do not apply.
    #[serde(skip_serializing_if = "is_default")]
    pub second_uvs: bool,
    /// Multiplies the coordinates. 1 by default.
    #[serde(skip_serializing_if = "is_one")]
    pub scale: Vec2,
    /// Turns the coordinates counter-clockwise about the image's top left corner, in radians.
    #[serde(skip_serializing_if = "is_default")]
    pub rotation: f32,
    /// Is added to the coordinates.
    #[serde(skip_serializing_if = "is_default")]
    pub offset: Vec2,
    /// Replaces the material's `texture_wrap` across the image.
    #[serde(skip_serializing_if = "is_default")]
    pub wrap_u: Option<TextureWrap>,
    /// Replaces the material's `texture_wrap` down the image.
    #[serde(skip_serializing_if = "is_default")]
    pub wrap_v: Option<TextureWrap>,
    /// Replaces the material's `texture_filter`.
    #[serde(skip_serializing_if = "is_default")]
    pub filter: Option<TextureFilter>,
}

/// The [`Mapping`] of each of a material's maps, under the map's name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Mappings {
    /// Of the base colour map.
    #[serde(skip_serializing_if = "is_default")]
    pub texture: Mapping,
    /// Of the emissive map.
    #[serde(skip_serializing_if = "is_default")]
    pub emissive_map: Mapping,
    /// Of the normal map.
    #[serde(skip_serializing_if = "is_default")]
    pub normal_map: Mapping,
    /// Of the roughness map and the metalness map, which are sampled together.
    #[serde(skip_serializing_if = "is_default")]
    pub roughness_map: Mapping,
    /// Of the occlusion map.
    #[serde(skip_serializing_if = "is_default")]
    pub occlusion_map: Mapping,
    /// Of the specular map.
    #[serde(skip_serializing_if = "is_default")]
    pub specular_map: Mapping,
    /// Of the transmission map.
    #[serde(skip_serializing_if = "is_default")]
    pub transmission_map: Mapping,
}

impl Mapping {
    /// The transform from the surface's coordinates to the image's.
    pub fn image_from_surface(&self) -> Affine2 {
        // V points down, so a turn that looks counter-clockwise has a negative angle.
        Affine2::from_scale_angle_translation(self.scale, -self.rotation, self.offset)
    }
}

impl Default for Mapping {
    fn default() -> Self {
        Self {
            second_uvs: false,
            scale: Vec2::ONE,
            rotation: 0.0,
            offset: Vec2::ZERO,
            wrap_u: None,
            wrap_v: None,
            filter: None,
        }
    }
}

impl Mappings {
    /// Every mapping, in the order of the fields.
    #[doc(hidden)]
    pub fn to_array(&self) -> [Mapping; 7] {
        [
            self.texture,
            self.emissive_map,
            self.normal_map,
            self.roughness_map,
            self.occlusion_map,
            self.specular_map,
            self.transmission_map,
        ]
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn is_one(scale: &Vec2) -> bool {
    *scale == Vec2::ONE
}

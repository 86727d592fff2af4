//! A model's material before its textures are loaded, and the search for the files that it names.

use std::sync::Arc;

use glam::Vec2;

use crate::path::beside;
use crate::{AssetError, Handle, Material, Source, Texture};

/// The use that a material makes of an image.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum MapRole {
    Color,
    Emissive,
    /// A height map if the image is grey, and otherwise a normal map. Exporters put both here.
    Bump,
    Normal,
    Roughness,
    Metalness,
    Occlusion,
    Height,
    Specular,
    Transmission,
}

/// Where an image is.
#[derive(Clone, PartialEq)]
pub(crate) enum ImageRef {
    /// In the model file, at this index.
    Embedded(usize),
    /// In another file, to which the file `owner` refers by one of `names`.
    Named { owner: Arc<str>, names: Arc<[String]> },
}

impl ImageRef {
    pub fn named(owner: &str, names: Vec<String>) -> Self {
        Self::Named { owner: owner.into(), names: names.into() }
    }
}

#[derive(Clone)]
pub(crate) struct ImportedMaterial {
    /// The material without its textures.
    pub material: Material,
    pub maps: Vec<(MapRole, ImageRef)>,
}

impl ImportedMaterial {
    pub fn plain(material: Material) -> Self {
        Self { material, maps: Vec::new() }
    }

    /// The material with its textures, or their placeholders.
    pub fn load(&self, source: &Source<'_>) -> Result<Material, AssetError> {
        let mut material = self.material.clone();
        for (role, image_ref) in &self.maps {
            let texture: Handle<Texture> = source.handle(&match image_ref {
                ImageRef::Embedded(number) => format!("{}#image/{number}", source.path()),
                ImageRef::Named { owner, names } => find(source, owner, names),
            })?;
            let slot = match role {
                MapRole::Color => &mut material.texture,
                MapRole::Emissive => &mut material.emissive_map,
                MapRole::Bump if texture.get().is_grey() => &mut material.height_map,
                MapRole::Bump | MapRole::Normal => &mut material.normal_map,
                MapRole::Roughness => &mut material.roughness_map,
                MapRole::Metalness => &mut material.metalness_map,
                MapRole::Occlusion => &mut material.occlusion_map,
                MapRole::Height => &mut material.height_map,
                MapRole::Specular => &mut material.specular_map,
                MapRole::Transmission => &mut material.transmission_map,
            };
            *slot = Some(texture);
        }
        Ok(material)
    }
}

/// Sets the UV transform of `material` from one that counts V upward, unless it is not finite.
pub(super) fn set_v_up_tiling(material: &mut Material, scale: Vec2, shift: Vec2) {
    let offset = Vec2::new(shift.x, 1.0 - scale.y - shift.y);
    if scale.is_finite() && offset.is_finite() {
        (material.uv_scale, material.uv_offset) = (scale, offset);
    }
}

/// The first of the [`candidates`] that exists, or else the likeliest.
pub(super) fn find(source: &Source<'_>, owner: &str, names: &[String]) -> String {
    let paths = candidates(owner, names);
    let found = paths.iter().find(|path| source.exists(path));
    found.or(paths.first()).cloned().unwrap_or_default()
}

/// The possible paths of a file to which `owner` refers by one of `names`, likeliest first.
///
/// Exporters often write a path on the artist's machine, so the bare name is tried near `owner`.
pub(super) fn candidates(owner: &str, names: &[String]) -> Vec<String> {
    let is_absolute = |name: &&String| name.starts_with(['/', '\\']) || name.contains(':');
    let relative = names.iter().filter(|name| !is_absolute(name));
    let mut paths: Vec<String> = relative.map(|name| beside(owner, name)).collect();

    let stem = file_name(owner).rsplit_once('.').unwrap_or_default().0;
    for folder in ["", "textures/", "../textures/", &format!("{stem}.fbm/")] {
        for name in names {
            paths.push(beside(owner, &format!("{folder}{}", file_name(name))));
        }
    }
    // Skip UNC paths and URLs: looking one up would go over the network.
    let is_local = |name: &&String| !name.replace('\\', "/").contains("//");
    paths.extend(names.iter().filter(is_absolute).filter(is_local).cloned());
    paths.dedup();
    paths
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

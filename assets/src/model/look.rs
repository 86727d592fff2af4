//! A model's material before its textures are loaded, and the search for the files that it names.

use std::sync::Arc;

use glam::Vec2;

use crate::path::beside;
use crate::{AssetError, Handle, Material, Source, Texture};

/// What a material uses an image for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Role {
    Color,
    Emissive,
    /// Heights if the image is grey, and otherwise normals. Exporters put both here.
    Bump,
    Normal,
    Roughness,
    Metalness,
    Occlusion,
    Height,
}

/// Where an image is.
#[derive(Clone, PartialEq)]
pub(super) enum Picture {
    /// In the model file, under this number.
    Embedded(usize),
    /// In a file, which `owner` calls by one of `names`.
    Named { owner: Arc<str>, names: Arc<[String]> },
}

impl Picture {
    pub fn named(owner: &str, names: Vec<String>) -> Self {
        Self::Named { owner: owner.into(), names: names.into() }
    }
}

#[derive(Clone)]
pub(super) struct Look {
    /// All but the maps.
    pub material: Material,
    pub maps: Vec<(Role, Picture)>,
}

impl Look {
    pub fn plain(material: Material) -> Self {
        Self { material, maps: Vec::new() }
    }

    /// The material with its textures, or their placeholders.
    pub fn load(&self, source: &Source<'_>) -> Result<Material, AssetError> {
        let mut material = self.material.clone();
        for (role, picture) in &self.maps {
            let texture: Handle<Texture> = source.handle(&match picture {
                Picture::Embedded(number) => format!("{}#image/{number}", source.path()),
                Picture::Named { owner, names } => find(source, owner, names),
            })?;
            let slot = match role {
                Role::Color => &mut material.texture,
                Role::Emissive => &mut material.emissive_map,
                Role::Bump if texture.get().is_grey() => &mut material.height_map,
                Role::Bump | Role::Normal => &mut material.normal_map,
                Role::Roughness => &mut material.roughness_map,
                Role::Metalness => &mut material.metalness_map,
                Role::Occlusion => &mut material.occlusion_map,
                Role::Height => &mut material.height_map,
            };
            *slot = Some(texture);
        }
        Ok(material)
    }
}

/// Gives `material` the tiling of a format that counts V from the bottom, unless it is not finite.
pub(super) fn tile_upward(material: &mut Material, scale: Vec2, shift: Vec2) {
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

/// Where a file may be that `owner` calls by one of `names`, likeliest first.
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
    // A path to another computer would be asked for over the network.
    let is_local = |name: &&String| !name.replace('\\', "/").contains("//");
    paths.extend(names.iter().filter(is_absolute).filter(is_local).cloned());
    paths.dedup();
    paths
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

//! Handles to a frontend's resources. A removed handle's index is reused.

use scurry_animation::Deformation;
use scurry_assets::{Mesh, Part, Texture, Vertex};

/// A mesh of a [`Frontend`](crate::Frontend).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MeshId(pub(crate) u32);

/// A material of a [`Frontend`](crate::Frontend).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MaterialId(pub(crate) u32);

/// A mesh with its materials. The objects of a batch are drawn together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BatchId(pub(crate) u32);

/// A texture or a canvas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TextureId(pub u32);

impl MeshId {
    /// A small number that no other live mesh has, for tables.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl MaterialId {
    /// A small number that no other live material has, for tables.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl BatchId {
    /// A small number that no other live batch has, for tables.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Immutable mesh data, which the render thread reads in place.
pub trait MeshSource: Send + Sync {
    /// The vertices.
    fn vertices(&self) -> &[Vertex];

    /// A second pair of texture coordinates for each vertex, or none at all.
    fn second_uvs(&self) -> &[[f32; 2]] {
        &[]
    }

    /// How the vertices follow a pose, if any does.
    fn deformation(&self) -> Option<&Deformation> {
        None
    }

    /// Three to a triangle. For a triangle `(a, b, c)`, `(b - a).cross(c - a)` points outward.
    fn indices(&self) -> &[u32];

    /// The index ranges that can each have their own material.
    fn parts(&self) -> &[Part] {
        &[]
    }

    /// The greatest distance of a vertex from the origin.
    fn bounding_radius(&self) -> f32;
}

impl MeshSource for Mesh {
    fn vertices(&self) -> &[Vertex] {
        self.vertices()
    }

    fn second_uvs(&self) -> &[[f32; 2]] {
        self.second_uvs()
    }

    fn deformation(&self) -> Option<&Deformation> {
        Some(self.deformation()).filter(|it| !it.is_empty())
    }

    fn indices(&self) -> &[u32] {
        self.indices()
    }

    fn parts(&self) -> &[Part] {
        self.parts()
    }

    fn bounding_radius(&self) -> f32 {
        self.reach()
    }
}

/// The length of a mesh's bytes: its vertices, then its indices, then all the rest.
pub(crate) fn byte_len(source: &dyn MeshSource) -> usize {
    size_of_val(source.vertices())
        + size_of_val(source.indices())
        + size_of_val(source.second_uvs())
        + source.deformation().map_or(0, Deformation::bytes)
}

/// The number of mip levels of a texture of this size, down to 1 x 1.
pub(crate) fn level_count(size: [u32; 2]) -> u32 {
    size[0].max(size[1]).ilog2() + 1
}

pub(crate) fn level_size(size: [u32; 2], level: u32) -> [u32; 2] {
    size.map(|side| (side >> level).max(1))
}

/// The length of a texture's bytes: all mip levels, smallest first.
pub(crate) fn texture_len(texture: &Texture) -> usize {
    let len = |level| texture.format().byte_len(level_size(texture.size(), level));
    (0..level_count(texture.size())).map(len).sum()
}

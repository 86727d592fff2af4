//! Meshes, materials and their handles. A removed handle's number is given out again.

use glam::Vec3;

/// A mesh of a [`Frontend`](crate::Frontend).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MeshId(pub(crate) u32);

/// A material of a [`Frontend`](crate::Frontend).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MaterialId(pub(crate) u32);

/// A mesh with a material. The objects of a batch are drawn together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BatchId(pub(crate) u32);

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

/// Triangles that never change. The render thread reads them in place.
pub trait MeshSource: Send + Sync {
    /// Each vertex's position, normal and texture coordinates.
    fn vertices(&self) -> &[[f32; 8]];

    /// Three to a triangle. For a triangle `(a, b, c)`, `(b - a).cross(c - a)` points outward, and
    /// only that side is drawn.
    fn indices(&self) -> &[u32];

    /// The greatest distance of a vertex from the origin.
    fn reach(&self) -> f32;
}

/// The length of a mesh's bytes: its vertices, then its indices.
pub(crate) fn byte_len(source: &dyn MeshSource) -> usize {
    size_of_val(source.vertices()) + size_of_val(source.indices())
}

/// A Blinn-Phong surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MaterialDesc {
    /// The colour under diffuse and ambient light.
    pub diffuse: Vec3,
    /// The colour of the highlight.
    pub specular: Vec3,
    /// The highlight's exponent, 1 or more. A greater one makes it sharper.
    pub specularity: f32,
    /// The highlight's strength, from 0 for matte to 1.
    pub smoothness: f32,
}

impl Default for MaterialDesc {
    fn default() -> Self {
        Self { diffuse: Vec3::ONE, specular: Vec3::ONE, specularity: 64.0, smoothness: 0.0 }
    }
}

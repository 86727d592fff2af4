//! Gathers an importer's faces into meshes, and is the one place where geometry is mirrored.
//!
//! Importers give right-handed data with counter-clockwise fronts. It counts all that one model
//! has given, so the limits hold for the model as a whole.

use std::mem;

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::import::Piece;
use super::polygon::{Triangulator, area_vector};
use crate::limits::{MAX_CORNERS, within};
use crate::mesh::check_size;
use crate::{Mesh, Part, Vertex};

#[derive(Default)]
pub(super) struct Builder {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    parts: Vec<Part>,
    materials: Vec<Option<usize>>,
    /// The vertices that came from polygons, by their bits.
    seen: FxHashMap<[u32; 10], u32>,
    /// The vertices and triangles of the meshes that are finished.
    spent: [usize; 2],
    triangulator: Triangulator,
    outline: Vec<DVec3>,
    ids: Vec<u32>,
}

impl Builder {
    /// Adds a vertex for [`triangle`](Self::triangle) to use.
    pub fn vertex(&mut self, vertex: Vertex) -> u32 {
        self.vertices.push(vertex);
        self.vertices.len() as u32 - 1
    }

    pub fn triangle(&mut self, corners: [u32; 3]) -> Result<(), String> {
        self.indices.extend(corners);
        self.check()
    }

    /// Adds a face of three or more corners. One with no normal gets the face's, and equal corners
    /// become one vertex.
    pub fn polygon(&mut self, corners: &mut [Vertex]) -> Result<(), String> {
        within(corners.len(), MAX_CORNERS, "corners on one face")?;
        self.outline.clear();
        self.outline.extend(corners.iter().map(|at| Vec3::from(at.position).as_dvec3()));
        if !self.outline.iter().all(|position| position.is_finite()) {
            return Err("a position is infinite or not a number".to_owned());
        }
        self.ids.clear();
        let mut flat = None;
        for corner in corners {
            if corner.normal == [0.0; 3] {
                let make = || area_vector(&self.outline).normalize_or(DVec3::Y).as_vec3();
                // Adding zero turns -0 into 0, so that equal vertices have equal bits.
                corner.normal = (*flat.get_or_insert_with(make) + Vec3::ZERO).into();
            }
            self.ids.push(*self.seen.entry(bytemuck::cast(*corner)).or_insert_with(|| {
                self.vertices.push(*corner);
                self.vertices.len() as u32 - 1
            }));
        }
        let triangles = self.triangulator.triangulate(&self.outline);
        self.indices.extend(triangles.iter().map(|&corner| self.ids[corner as usize]));
        self.check()
    }

    /// Gives the triangles since the last call the model's material of this number.
    pub fn end_part(&mut self, material: Option<usize>) {
        let start = self.parts.last().map_or(0, |part| part.indices.end);
        let end = self.indices.len() as u32;
        match self.parts.last_mut() {
            _ if start == end => {}
            Some(last) if self.materials.last() == Some(&material) => last.indices.end = end,
            _ => {
                self.parts.push(Part { indices: start..end, material: None });
                self.materials.push(material);
            }
        }
    }

    /// The mesh so far, unless it has no triangles. The next one starts empty.
    pub fn finish(&mut self) -> Result<Option<Piece>, String> {
        let mut vertices = mem::take(&mut self.vertices);
        let mut indices = mem::take(&mut self.indices);
        self.seen = FxHashMap::default();
        if indices.is_empty() {
            return Ok(None);
        }
        for Vertex { position, normal, tangent, .. } in &mut vertices {
            position[0] = 0.0 - position[0];
            normal[0] = 0.0 - normal[0];
            (tangent[0], tangent[3]) = (-tangent[0], -tangent[3]);
        }
        indices.as_chunks_mut().0.iter_mut().for_each(|corners: &mut [u32; 3]| corners.swap(1, 2));
        self.spent = [self.spent[0] + vertices.len(), self.spent[1] + indices.len() / 3];

        let mesh = Mesh::new(vertices, indices)
            .and_then(|mesh| mesh.with_parts(mem::take(&mut self.parts)))
            .map_err(|error| error.message)?;
        Ok(Some(Piece { mesh, materials: mem::take(&mut self.materials) }))
    }

    fn check(&self) -> Result<(), String> {
        check_size(self.spent[0] + self.vertices.len(), self.spent[1] + self.indices.len() / 3)
    }
}

/// A file's normal at a length of one, or zero if it has no direction.
pub(super) fn unit(normal: DVec3) -> [f32; 3] {
    normal.normalize_or_zero().as_vec3().into()
}

/// A file's texture coordinates. Exporters write NaN for a face that was never unwrapped.
pub(super) fn finite(uv: [f32; 2]) -> [f32; 2] {
    uv.map(|value| if value.is_finite() { value } else { 0.0 })
}

//! Gathers an importer's faces into meshes, and is the one place where vertices are mirrored.
//!
//! Importers give right-handed data with counter-clockwise fronts. One builder counts all the
//! meshes of a model, so the limits hold for the model as a whole.

use std::mem;

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;
use scurry_animation::Deformation;

use super::parsed::ImportedMesh;
use super::polygon::{Triangulator, area_vector};
use crate::limits::{MAX_CORNERS, MAX_MORPH_DELTAS, check_limit};
use crate::mesh::check_size;
use crate::{Mesh, Part, Vertex};

#[derive(Default)]
pub(super) struct Builder {
    vertices: Vec<Vertex>,
    /// As far as the last vertex that has a second pair of texture coordinates.
    second_uvs: Vec<[f32; 2]>,
    /// By vertex. Unlike the vertices, it is given in the engine's space.
    pub deformation: Deformation,
    indices: Vec<u32>,
    parts: Vec<Part>,
    materials: Vec<Option<usize>>,
    /// The index of each vertex that came from a polygon, by its bits and its origin.
    seen: FxHashMap<([u32; 10], u32), u32>,
    /// The numbers of vertices and of triangles in the finished meshes.
    finished: [usize; 2],
    finished_deltas: usize,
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

    /// As [`vertex`](Self::vertex), with a second pair of texture coordinates.
    pub fn vertex_with_second_uv(&mut self, vertex: Vertex, second_uv: [f32; 2]) -> u32 {
        self.fill_second_uvs();
        self.second_uvs.push(second_uv);
        self.vertex(vertex)
    }

    /// Gives each vertex that has no second pair of texture coordinates a copy of its first.
    fn fill_second_uvs(&mut self) {
        self.second_uvs.extend(self.vertices[self.second_uvs.len()..].iter().map(|it| it.uv));
    }

    pub fn triangle(&mut self, corners: [u32; 3]) -> Result<(), String> {
        self.indices.extend(corners);
        self.check()
    }

    /// Adds a face of three or more corners. A corner without a normal gets the face's, and equal
    /// corners become one vertex.
    pub fn polygon(&mut self, corners: &mut [Vertex]) -> Result<(), String> {
        self.deformed_polygon(corners, &Deformation::default(), &[])
    }

    /// As [`polygon`](Self::polygon), where each corner deforms as its origin in `table` does.
    pub fn deformed_polygon(
        &mut self,
        corners: &mut [Vertex],
        table: &Deformation,
        origins: &[u32],
    ) -> Result<(), String> {
        check_limit(corners.len(), MAX_CORNERS, "corners on one face")?;
        self.outline.clear();
        self.outline.extend(corners.iter().map(|at| Vec3::from(at.position).as_dvec3()));
        if !self.outline.iter().all(|position| position.is_finite()) {
            return Err("a position is infinite or not a number".to_owned());
        }
        self.ids.clear();
        let mut flat = None;
        for (at, corner) in corners.iter_mut().enumerate() {
            if corner.normal == [0.0; 3] {
                let make = || area_vector(&self.outline).normalize_or(DVec3::Y).as_vec3();
                // Adding zero turns -0 into 0, so that equal vertices have equal bits.
                corner.normal = (*flat.get_or_insert_with(make) + Vec3::ZERO).into();
            }
            let origin = origins.get(at).copied().unwrap_or_default();
            self.ids.push(*self.seen.entry((bytemuck::cast(*corner), origin)).or_insert_with(
                || {
                    self.deformation.copy(self.vertices.len(), table, origin as usize);
                    self.vertices.push(*corner);
                    self.vertices.len() as u32 - 1
                },
            ));
        }
        let triangles = self.triangulator.triangulate(&self.outline);
        self.indices.extend(triangles.iter().map(|&corner| self.ids[corner as usize]));
        self.check()
    }

    /// Assigns the model's `material` to the triangles added since the last call.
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

    /// Takes the mesh built so far, unless it has no triangles. The next mesh starts empty.
    pub fn finish(&mut self) -> Result<Option<ImportedMesh>, String> {
        if !self.second_uvs.is_empty() {
            self.fill_second_uvs();
        }
        let second_uvs = mem::take(&mut self.second_uvs);
        let mut vertices = mem::take(&mut self.vertices);
        let mut indices = mem::take(&mut self.indices);
        let deformation = mem::take(&mut self.deformation);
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
        self.finished_deltas += deformation.deltas.items().len();
        self.finished = [self.finished[0] + vertices.len(), self.finished[1] + indices.len() / 3];

        let mesh = Mesh::with_deformation(vertices, second_uvs, deformation, indices)
            .and_then(|mesh| mesh.with_parts(mem::take(&mut self.parts)))
            .map_err(|error| error.message)?;
        Ok(Some(ImportedMesh { mesh, materials: mem::take(&mut self.materials) }))
    }

    fn check(&self) -> Result<(), String> {
        let deltas = self.finished_deltas + self.deformation.deltas.items().len();
        check_limit(deltas, MAX_MORPH_DELTAS, "vertices in its morph targets")?;
        check_size(
            self.finished[0] + self.vertices.len(),
            self.finished[1] + self.indices.len() / 3,
        )
    }
}

/// Normalises a file's normal, or returns zero if it has no direction.
pub(super) fn unit(normal: DVec3) -> [f32; 3] {
    normal.normalize_or_zero().as_vec3().into()
}

/// Zeroes non-finite texture coordinates. Exporters write NaN for a face never unwrapped.
pub(super) fn finite(uv: [f32; 2]) -> [f32; 2] {
    uv.map(|value| if value.is_finite() { value } else { 0.0 })
}

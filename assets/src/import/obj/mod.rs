//! Reads a Wavefront OBJ file, with a node for each object, on the loading thread.
//!
//! OBJ counts texture rows from the bottom, so V is flipped. A corner with no usable normal gets
//! its face's, or in a smoothing group the mean of that group's faces around it.

mod cleanup;
mod library;
mod mtl;
mod statements;

use std::mem;
use std::ops::Range;
use std::path::Path;

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;
use tobj::LoadError;

use super::builder::Builder;
use super::parsed::{ImportedModel, Node, NodeTransform};
use super::polygon::{area_vector, edges_at};
use crate::text::decode_escaping;
use crate::{AssetError, Source, Vertex};
use cleanup::{Cleaned, Face, clean};

/// The sum of the normals around a position, by that position's index and the smoothing group.
type SmoothNormals = FxHashMap<(u32, u32), DVec3>;

pub(super) fn import(source: &mut Source<'_>) -> Result<ImportedModel, AssetError> {
    let mut file = clean(source.path(), &decode_escaping(&source.bytes()?))?;
    let no_materials = |_: &Path| Err(LoadError::OpenFileFailed);
    // By default tobj keeps faces whole, and indexes positions, normals and textures apart.
    let text = mem::take(&mut file.text);
    let (mut models, _) =
        tobj::load_obj_buf(&mut text.as_bytes(), &Default::default(), no_materials)
            .map_err(|error| source.error(error.to_string()))?;
    drop(text);
    let lists = models.pop().expect("the cleaned text is one object").mesh;

    let mut import = ImportedModel::default();
    let materials = library::resolve(source, &file, &mut import.materials);
    (Faces { lists, file }.build(&materials, &mut import))
        .map_err(|message| source.error(message))?;
    Ok(import)
}

/// A file's faces. A corner is an index into each of tobj's three lists of indices.
struct Faces {
    lists: tobj::Mesh,
    file: Cleaned,
}

impl Faces {
    fn build(&self, materials: &[Option<usize>], import: &mut ImportedModel) -> Result<(), String> {
        let smooth = self.smooth_normals();
        // Some exporters name their objects with `o`, and others with `g`.
        let Cleaned { objects, groups, .. } = &self.file;
        let is_by_object = objects.count() > 1 || (objects.count() == 1 && groups.count() <= 1);
        let names = if is_by_object { objects } else { groups };
        let owner = |face: &Face| if is_by_object { face.object } else { face.group };
        let mut faces: Vec<&Face> = self.file.faces.iter().collect();
        faces.sort_by_key(|face| (owner(face), face.material));

        let mut builder = Builder::default();
        let mut corners = Vec::new();
        for object in faces.chunk_by(|a, b| owner(a) == owner(b)) {
            for face in object {
                corners.clear();
                corners.extend(range(face).map(|at| self.vertex(at, face, &smooth)));
                builder.polygon(&mut corners)?;
                builder.end_part(materials[face.material as usize]);
            }
            let name = names.list[owner(object[0]) as usize].0.clone();
            let mesh = Some(import.meshes.len());
            import.nodes.push(Node::new(name, None, NodeTransform::IDENTITY, mesh));
            import.meshes.push(builder.finish()?);
        }
        Ok(())
    }

    fn vertex(&self, corner: usize, face: &Face, smooth: &SmoothNormals) -> Vertex {
        let [position, uv, _] = self.file.corners[corner];
        let smoothed = || smooth.get(&(position, face.smoothing))?.try_normalize();
        let [u, v] = match uv {
            0 => [0.0, 1.0],
            _ => self.lists.texcoords.as_chunks().0[self.lists.texcoord_indices[corner] as usize],
        };
        Vertex {
            position: self.position(corner).as_vec3().into(),
            normal: self.normal(corner).or_else(smoothed).unwrap_or_default().as_vec3().into(),
            uv: [u, 1.0 - v],
            tangent: [0; 4],
            color: self.file.colors.get(position as usize - 1).copied().unwrap_or([255; 4]),
        }
    }

    /// Sums face normals, weighted by each corner's angle so that triangulation does not matter.
    fn smooth_normals(&self) -> SmoothNormals {
        let mut sums = SmoothNormals::default();
        let mut outline = Vec::new();
        for face in &self.file.faces {
            if face.smoothing == 0 || range(face).all(|at| self.normal(at).is_some()) {
                continue;
            }
            outline.clear();
            outline.extend(range(face).map(|corner| self.position(corner)));
            let flat = area_vector(&outline).normalize_or_zero();
            for (index, corner) in range(face).enumerate() {
                let (next, previous) = edges_at(&outline, index);
                let angle = next.cross(previous).length().atan2(next.dot(previous));
                *sums.entry((self.file.corners[corner][0], face.smoothing)).or_default() +=
                    flat * angle;
            }
        }
        sums
    }

    fn position(&self, corner: usize) -> DVec3 {
        vector(&self.lists.positions, self.lists.indices[corner])
    }

    /// The corner's normal from the file, unless it is missing or has no direction.
    fn normal(&self, corner: usize) -> Option<DVec3> {
        if self.file.corners[corner][2] == 0 {
            return None;
        }
        vector(&self.lists.normals, self.lists.normal_indices[corner]).try_normalize()
    }
}

fn range(face: &Face) -> Range<usize> {
    face.first_corner as usize..(face.first_corner + face.corners) as usize
}

fn vector(list: &[f32], index: u32) -> DVec3 {
    Vec3::from_slice(&list[index as usize * 3..]).as_dvec3()
}

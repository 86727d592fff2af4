//! Reads a Wavefront OBJ file as one mesh, on the loading thread.
//!
//! OBJ is right-handed and counts texture rows from the bottom. So X is mirrored, each face's
//! corners are reversed to keep it facing out, and V is flipped. A corner with no usable normal
//! gets its face's, or in a smoothing group the mean of that group's faces around it.

use std::borrow::Cow;
use std::mem;
use std::ops::Range;
use std::path::Path;

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;
use tobj::{LoadError, LoadOptions, Model};

use super::obj_cleanup::{Cleaned, clean};
use super::polygon::{Triangulator, area_vector, edges_at};
use super::{Mesh, Vertex};
use crate::resource::Source;
use crate::{AssetError, ErrorKind, text};

/// The sum of the normals around a position, by that position's index and the smoothing group.
type SmoothNormals = FxHashMap<(u32, u32), DVec3>;

pub(super) fn decode(source: &mut Source<'_>) -> Result<Mesh, AssetError> {
    let file: &str = source.file;
    let refuse = |message: String| AssetError::new(ErrorKind::Mesh, file, message);

    let bytes: Cow<'_, [u8]> = Cow::Owned(mem::take(&mut source.bytes));
    let Cleaned { text, smoothing }: Cleaned = clean(file, &text::decode(file, bytes)?)?;
    let no_materials = |_: &Path| Err(LoadError::OpenFileFailed);
    // By default tobj keeps faces whole, and indexes positions, normals and textures apart.
    let mut models: Vec<Model> =
        tobj::load_obj_buf(&mut text.as_bytes(), &LoadOptions::default(), no_materials)
            .map_err(|error: LoadError| refuse(error.to_string()))?
            .0;
    drop(text);

    let faces: Faces =
        Faces { lists: models.pop().expect("the cleaned text is one object").mesh, smoothing };
    faces.to_mesh().map_err(|error: AssetError| refuse(error.message))
}

/// A file's faces. A corner is an index into each of tobj's three lists of indices.
struct Faces {
    lists: tobj::Mesh,
    smoothing: Vec<u32>,
}

impl Faces {
    fn to_mesh(&self) -> Result<Mesh, AssetError> {
        let smooth: SmoothNormals = self.smooth_normals();
        let mut vertices: Vec<Vertex> = Vec::new();
        let mut indices: Vec<u32> = Vec::with_capacity(self.lists.indices.len());
        let mut seen: FxHashMap<[u32; 10], u32> = FxHashMap::default();
        let mut triangulator: Triangulator = Triangulator::default();
        let mut outline: Vec<DVec3> = Vec::new();
        let mut ids: Vec<u32> = Vec::new();

        for (corners, group) in self.faces() {
            self.outline(corners.clone(), &mut outline);
            let flat: DVec3 = area_vector(&outline).normalize_or(DVec3::Y);
            ids.clear();
            for (corner, position) in corners.zip(&outline) {
                let normal: DVec3 = self.normal(corner).unwrap_or_else(|| {
                    let sum: Option<&DVec3> = smooth.get(&(self.lists.indices[corner], group));
                    sum.map_or(flat, |sum: &DVec3| sum.normalize_or(flat))
                });
                let vertex: Vertex = Vertex {
                    position: mirrored(*position),
                    normal: mirrored(normal),
                    uv: self.uv(corner),
                    ..Vertex::default()
                };
                ids.push(*seen.entry(bytemuck::cast(vertex)).or_insert_with(|| {
                    vertices.push(vertex);
                    vertices.len() as u32 - 1
                }));
            }
            for &[a, b, c] in triangulator.triangulate(&outline).as_chunks().0 {
                indices.extend([a, c, b].map(|corner: u32| ids[corner as usize]));
            }
        }
        Mesh::new(vertices, indices)
    }

    /// Weighted by the angle at each corner, so that how a surface is cut up makes no difference.
    fn smooth_normals(&self) -> SmoothNormals {
        let mut sums: SmoothNormals = SmoothNormals::default();
        let mut outline: Vec<DVec3> = Vec::new();
        for (corners, group) in self.faces() {
            if group == 0 || corners.clone().all(|corner: usize| self.normal(corner).is_some()) {
                continue;
            }
            self.outline(corners.clone(), &mut outline);
            let flat: DVec3 = area_vector(&outline).normalize_or_zero();
            for (index, corner) in corners.enumerate() {
                let (next, previous): (DVec3, DVec3) = edges_at(&outline, index);
                let angle: f64 = next.cross(previous).length().atan2(next.dot(previous));
                *sums.entry((self.lists.indices[corner], group)).or_default() += flat * angle;
            }
        }
        sums
    }

    /// The corners and the smoothing group of each face.
    fn faces(&self) -> impl Iterator<Item = (Range<usize>, u32)> {
        // tobj leaves the sizes out when every face is a triangle.
        let sizes = self.lists.face_arities.iter().chain(std::iter::repeat(&3));
        sizes.zip(&self.smoothing).scan(0, |end: &mut usize, (&size, &group): (&u32, &u32)| {
            let start: usize = mem::replace(end, *end + size as usize);
            Some((start..*end, group))
        })
    }

    /// Sets `outline` to the positions of `corners`.
    fn outline(&self, corners: Range<usize>, outline: &mut Vec<DVec3>) {
        let position = |&index: &u32| vector(&self.lists.positions, index);
        outline.clear();
        outline.extend(self.lists.indices[corners].iter().map(position));
    }

    /// The file's own normal, unless it has no direction.
    fn normal(&self, corner: usize) -> Option<DVec3> {
        vector(&self.lists.normals, self.lists.normal_indices[corner]).try_normalize()
    }

    fn uv(&self, corner: usize) -> [f32; 2] {
        let index: usize = self.lists.texcoord_indices[corner] as usize;
        let [u, v]: [f32; 2] = self.lists.texcoords.as_chunks().0[index];
        [u, 1.0 - v]
    }
}

fn vector(list: &[f32], index: u32) -> DVec3 {
    Vec3::from_slice(&list[index as usize * 3..]).as_dvec3()
}

/// Adding zero turns -0 into 0, so that equal vertices have equal bits.
fn mirrored(vector: DVec3) -> [f32; 3] {
    (vector.as_vec3() * Vec3::new(-1.0, 1.0, 1.0) + Vec3::ZERO).into()
}

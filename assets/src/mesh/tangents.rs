//! Generates the tangents that a mesh lacks with MikkTSpace, which baked normal maps expect.
//!
//! MikkTSpace gives a tangent for each corner. The corners of one vertex agree unless the texture
//! is mirrored there, which splits the vertex, or their triangles touch only at that vertex, where
//! the tangents are averaged.

use bevy_mikktspace::{Geometry, TangentSpace, generate_tangents};
use glam::{Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::Vertex;

/// MikkTSpace recurses over the triangles around a vertex, and compares every pair of them. So
/// the triangles of larger fans are given to it in batches of this size.
const MAX_FAN: usize = 128;

/// Packs a unit vector and a sign as [`Vertex::tangent`] holds them.
pub(crate) fn pack_tangent(tangent: Vec3, sign: f32) -> [i8; 4] {
    let snorm = |value| (value * 127.0 + 0.5_f32.copysign(value)) as i8;
    tangent.extend(1.0_f32.copysign(sign)).to_array().map(snorm)
}

fn is_missing(vertex: &Vertex) -> bool {
    vertex.tangent[..3] == [0; 3]
}

/// Generates the tangents that are zero. The normals must have a length of one.
///
/// Returns the original of each vertex that it has appended.
pub(super) fn fill_tangents(vertices: &mut Vec<Vertex>, indices: &mut [u32]) -> Vec<usize> {
    let mut originals = Vec::new();
    if !vertices.iter().any(is_missing) {
        return originals;
    }
    let tangents = corner_tangents(vertices, indices.as_chunks().0);
    // For each vertex: the sum of its tangents with their common sign, and its mirrored copy.
    let mut sums = vec![(Vec4::ZERO, None); vertices.len()];
    for (index, tangent) in indices.iter_mut().zip(tangents.into_flattened()) {
        let vertex = vertices[*index as usize];
        if !is_missing(&vertex) {
            continue;
        }
        if let (sum, copy) = &mut sums[*index as usize]
            && sum.w * tangent.w < 0.0
        {
            *index = *copy.get_or_insert_with(|| {
                vertices.push(vertex);
                originals.push(*index as usize);
                vertices.len() as u32 - 1
            });
            sums.resize(vertices.len(), (Vec4::ZERO, None));
        }
        sums[*index as usize].0 += tangent;
    }
    for (vertex, (sum, _)) in vertices.iter_mut().zip(sums).filter(|(it, _)| is_missing(it)) {
        let normal = Vec3::from(vertex.normal);
        // Projected again, since a sum that nearly cancels is mostly rounding.
        let tangent = sum.truncate().normalize_or_zero().reject_from_normalized(normal);
        let tangent = match tangent.length_squared() {
            0.01.. => tangent.normalize(),
            _ => normal.normalize().any_orthonormal_vector(),
        };
        vertex.tangent = pack_tangent(tangent, sum.w);
    }
    originals
}

/// The tangent and sign of each corner. A triangle with no area, in space or in the texture, gets
/// zeros, so a mesh without texture coordinates costs next to nothing.
fn corner_tangents(vertices: &[Vertex], triangles: &[[u32; 3]]) -> Vec<[Vec4; 3]> {
    let corners = |triangle: usize| triangles[triangle].map(|index| &vertices[index as usize]);
    let is_wanted = |&triangle: &usize| {
        let [a, b, c] = corners(triangle).map(|vertex| Vec2::from(vertex.uv).as_dvec2());
        let [p, q, r] = corners(triangle).map(|vertex| vertex.position);
        (b - a).perp_dot(c - a) != 0.0
            && (p != q && q != r && r != p)
            && corners(triangle).into_iter().any(is_missing)
    };
    let wanted: Vec<_> = (0..triangles.len()).filter(is_wanted).collect();

    // Fans are counted by value, as MikkTSpace welds equal vertices. Adding zero turns -0 into 0.
    let key = |&Vertex { position: [x, y, z], uv: [u, v], .. }: &Vertex| {
        [x, y, z, u, v].map(|value| (value + 0.0).to_bits())
    };
    let (mut first, mut welded) = (FxHashMap::default(), vec![None; vertices.len()]);
    let mut weld = |index: u32| {
        let find = || *first.entry(key(&vertices[index as usize])).or_insert(index);
        *welded[index as usize].get_or_insert_with(find) as usize
    };
    let mut fans = vec![0; vertices.len()];
    wanted.iter().flat_map(|&at| triangles[at]).for_each(|index| fans[weld(index)] += 1);
    let (crowded, usual): (Vec<_>, Vec<_>) =
        wanted.iter().partition(|&&at| triangles[at].iter().any(|&it| fans[weld(it)] > MAX_FAN));

    let mut tangents = vec![[Vec4::ZERO; 3]; triangles.len()];
    for faces in crowded.chunks(MAX_FAN).chain([&usual[..]]) {
        generate_tangents(&mut Batch { vertices, triangles, faces, tangents: &mut tangents })
            .expect("its error type has no values");
    }
    tangents
}

/// Some triangles of a mesh, as MikkTSpace reads and writes them.
struct Batch<'a> {
    vertices: &'a [Vertex],
    triangles: &'a [[u32; 3]],
    /// Indices into `triangles` and `tangents`.
    faces: &'a [usize],
    tangents: &'a mut [[Vec4; 3]],
}

impl Batch<'_> {
    fn vertex(&self, face: usize, corner: usize) -> &Vertex {
        &self.vertices[self.triangles[self.faces[face]][corner] as usize]
    }
}

impl Geometry for Batch<'_> {
    fn num_faces(&self) -> usize {
        self.faces.len()
    }

    fn num_vertices_of_face(&self, _face: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertex(face, corner).position
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertex(face, corner).normal
    }

    /// V is negated, since a normal map's green points to the top of the image.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let [u, v] = self.vertex(face, corner).uv;
        [u, -v]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let mut tangent = space.map_or(Vec4::ZERO, |space| space.tangent_encoded().into());
        // MikkTSpace's sign assumes that the normal is on the triangle's front.
        let [a, b, c] = [0, 1, 2].map(|at| Vec3::from(self.position(face, at)));
        if (b - a).cross(c - a).dot(self.normal(face, corner).into()) < 0.0 {
            tangent.w = -tangent.w;
        }
        self.tangents[self.faces[face]][corner] = tangent;
    }
}

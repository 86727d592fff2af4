//! Generates the normals that a mesh lacks, in linear time.
//!
//! Each triangle is weighted by its angle at the vertex, so triangulation makes no difference.

use glam::{DVec3, Vec3};

use super::Vertex;

/// Normalises each normal, and generates those that are zero.
pub(super) fn fill_normals(vertices: &mut [Vertex], indices: &[u32]) {
    let mut sums = Vec::new();
    if vertices.iter().any(|vertex| vertex.normal == [0.0; 3]) {
        sums.resize(vertices.len(), Vec3::ZERO);
        for triangle in indices.as_chunks::<3>().0 {
            let corners @ [a, b, c] =
                triangle.map(|index| Vec3::from(vertices[index as usize].position).as_dvec3());
            let flat = (b - a).cross(c - a).normalize_or_zero().as_vec3();
            for (&index, angle) in triangle.iter().zip(angles(corners)) {
                sums[index as usize] += flat * angle;
            }
        }
    }
    for (index, vertex) in vertices.iter_mut().enumerate() {
        let given: Vec3 = vertex.normal.into();
        if given == Vec3::ZERO {
            vertex.normal = sums[index].normalize_or(Vec3::Y).into();
        } else if !given.is_normalized() {
            vertex.normal = given.as_dvec3().normalize_or(DVec3::Y).as_vec3().into();
        }
    }
}

fn angles([a, b, c]: [DVec3; 3]) -> [f32; 3] {
    let [ab, bc, ca] = [b - a, c - b, a - c].map(|edge| edge.normalize_or_zero().as_vec3());
    [ab.dot(ca), bc.dot(ab), ca.dot(bc)].map(|cosine| (-cosine).clamp(-1.0, 1.0).acos())
}

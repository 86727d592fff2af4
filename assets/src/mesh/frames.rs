//! Makes the normals and tangents that a mesh lacks, in linear time. It keeps no state.
//!
//! Triangles count by their angle at the vertex, so how a surface is cut up makes no difference.

use glam::{DVec2, DVec3, Vec2, Vec3};

use super::Vertex;

/// A unit vector and a sign, as [`Vertex::tangent`] holds them.
pub(crate) fn pack_tangent(tangent: Vec3, sign: f32) -> [i8; 4] {
    let snorm = |value| (value * 127.0 + 0.5_f32.copysign(value)) as i8;
    tangent.extend(1.0_f32.copysign(sign)).to_array().map(snorm)
}

/// Gives each normal a length of one, and makes those that have no direction.
pub(super) fn fill_normals(vertices: &mut [Vertex], indices: &[u32]) {
    let mut sums = Vec::new();
    if vertices.iter().any(|vertex| vertex.normal == [0.0; 3]) {
        sums.resize(vertices.len(), Vec3::ZERO);
        for triangle in indices.as_chunks::<3>().0 {
            let corners @ [a, b, c] = positions(vertices, triangle);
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

/// Makes the tangents that are zero. The normals must have a length of one.
pub(super) fn fill_tangents(vertices: &mut Vec<Vertex>, indices: &mut [u32]) {
    let is_missing = |vertex: &Vertex| vertex.tangent[..3] == [0; 3];
    if !vertices.iter().any(is_missing) {
        return;
    }
    let mut sums = vec![Sum::default(); vertices.len()];
    for triangle in indices.as_chunks_mut::<3>().0 {
        let corners = positions(vertices, triangle);
        let uv = |index| Vec2::from(vertices[index as usize].uv).as_dvec2();
        let Some([right, up]) = texture_axes(corners, triangle.map(uv)) else { continue };
        for (index, angle) in triangle.iter_mut().zip(angles(corners)) {
            let vertex = vertices[*index as usize];
            if !is_missing(&vertex) {
                continue;
            }
            let normal: Vec3 = vertex.normal.into();
            let sign = 1.0_f32.copysign(normal.cross(right).dot(up));
            if sums[*index as usize].sign == -sign {
                *index = *sums[*index as usize].twin.get_or_insert_with(|| {
                    vertices.push(vertex);
                    vertices.len() as u32 - 1
                });
                sums.resize(vertices.len(), Sum::default());
            }
            let sum = &mut sums[*index as usize];
            sum.sign = sign;
            sum.tangent += right.reject_from_normalized(normal).normalize_or_zero() * angle;
        }
    }
    for (vertex, sum) in vertices.iter_mut().zip(sums) {
        if is_missing(vertex) {
            let normal: Vec3 = vertex.normal.into();
            // Projected again, since a sum that nearly cancels is mostly rounding.
            let tangent = sum.tangent.normalize_or_zero().reject_from_normalized(normal);
            let tangent = match tangent.length_squared() {
                0.01.. => tangent.normalize(),
                _ => normal.normalize().any_orthonormal_vector(),
            };
            vertex.tangent = pack_tangent(tangent, sum.sign);
        }
    }
}

/// What the triangles around a vertex say of its tangent.
#[derive(Clone, Copy, Default)]
struct Sum {
    tangent: Vec3,
    /// 1 or -1, and 0 before the first triangle.
    sign: f32,
    /// The copy of the vertex for the triangles of the other sign.
    twin: Option<u32>,
}

fn positions(vertices: &[Vertex], triangle: &[u32; 3]) -> [DVec3; 3] {
    triangle.map(|index| Vec3::from(vertices[index as usize].position).as_dvec3())
}

fn angles([a, b, c]: [DVec3; 3]) -> [f32; 3] {
    let [ab, bc, ca] = [b - a, c - b, a - c].map(|edge| edge.normalize_or_zero().as_vec3());
    [ab.dot(ca), bc.dot(ab), ca.dot(bc)].map(|cosine| (-cosine).clamp(-1.0, 1.0).acos())
}

/// The directions of a texture's right and top on a triangle, unless it covers no area of it.
fn texture_axes([a, b, c]: [DVec3; 3], [at_a, at_b, at_c]: [DVec2; 3]) -> Option<[Vec3; 2]> {
    let (to_b, to_c) = (at_b - at_a, at_c - at_a);
    let area = to_b.perp_dot(to_c);
    if area == 0.0 {
        return None;
    }
    let right = ((b - a) * to_c.y - (c - a) * to_b.y) * area.signum();
    let up = ((b - a) * to_c.x - (c - a) * to_b.x) * area.signum();
    Some([right.try_normalize()?.as_vec3(), up.try_normalize()?.as_vec3()])
}

//! Triangulates a model's faces, including concave ones.

use earcut::Earcut;
use glam::DVec3;

/// Twice the area of the face, as a vector along its normal. Correct for concave faces too.
pub(super) fn area_vector(corners: &[DVec3]) -> DVec3 {
    corners[1..].windows(2).map(|edge| (edge[0] - corners[0]).cross(edge[1] - corners[0])).sum()
}

/// The edges from corner `index` to the corners after and before it.
pub(super) fn edges_at(corners: &[DVec3], index: usize) -> (DVec3, DVec3) {
    let count = corners.len();
    let toward = |other| corners[other % count] - corners[index];
    (toward(index + 1), toward(index + count - 1))
}

/// The corner from which to fan. A warped quad is cut along the diagonal that folds it least, so
/// that its shape does not depend on where its list of corners starts.
fn fan_apex(corners: &[DVec3]) -> u32 {
    let &[a, b, c, d] = corners else { return 0 };
    let area = |triangle: [DVec3; 3]| area_vector(&triangle).length();
    u32::from(
        area([b, c, d]) + area([b, d, a]) < (area([a, b, c]) + area([a, c, d])) * (1.0 - 1e-6),
    )
}

#[derive(Default)]
pub(super) struct Triangulator {
    earcut: Earcut<f64>,
    indices: Vec<u32>,
}

impl Triangulator {
    /// Triangles that cover a face of three or more corners and wind as it does.
    pub fn triangulate(&mut self, corners: &[DVec3]) -> &[u32] {
        self.indices.clear();
        let normal = area_vector(corners).normalize_or_zero();
        let is_convex_at = |index| {
            let (next, previous) = edges_at(corners, index);
            next.cross(previous).dot(normal) > 0.0
        };
        if corners.len() == 3 || normal == DVec3::ZERO || (0..corners.len()).all(is_convex_at) {
            let (apex, count) = (fan_apex(corners), corners.len() as u32);
            let fan = |step| [apex, apex + step - 1, (apex + step) % count];
            self.indices.extend((2..count).flat_map(fan));
            return &self.indices;
        }

        // Projecting along an axis rounds nothing, so collinear and coincident corners stay so.
        let dropped = normal.abs().max_position();
        let flatten = |corner: &DVec3| [corner[(dropped + 1) % 3], corner[(dropped + 2) % 3]];
        self.earcut.earcut(corners.iter().map(flatten), &[], &mut self.indices);

        // Earcut winds its triangles all one way, whichever way the face went.
        let triangles: &mut [[u32; 3]] = self.indices.as_chunks_mut().0;
        let covered: DVec3 = (triangles.iter())
            .map(|triangle| area_vector(&triangle.map(|i| corners[i as usize])))
            .sum();
        if covered.dot(normal) < 0.0 {
            triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        &self.indices
    }
}

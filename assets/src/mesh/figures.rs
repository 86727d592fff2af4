//! Measures a mesh.

use glam::{DVec3, Vec3};
use serde::Serialize;

use super::Mesh;

/// The measurements of a [`Mesh`], in metres. Vertices that no triangle uses have no effect on
/// the bounding box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Figures {
    /// The number of triangles.
    pub triangles: usize,
    /// The number of triangles with no area.
    pub degenerate_triangles: usize,
    /// The number of vertices.
    pub vertices: usize,
    /// The number of parts. Each is a draw call.
    pub parts: usize,
    /// The total area of the triangles.
    pub area: f64,
    /// The enclosed volume, if the mesh is closed. It is negative if the mesh is inside out.
    pub volume: f64,
    /// The three extents of the bounding box.
    pub size: Vec3,
    /// The lowest corner of the bounding box.
    pub min: Vec3,
    /// The highest corner of the bounding box.
    pub max: Vec3,
    /// The memory that the vertices and indices take.
    pub bytes: usize,
}

impl Mesh {
    /// The corners of each triangle.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> {
        let position = |index| Vec3::from(self.vertices()[index as usize].position);
        self.indices().as_chunks().0.iter().map(move |triangle| triangle.map(position))
    }

    /// The lowest and the highest corner of the box around its triangles.
    pub fn bounds(&self) -> [Vec3; 2] {
        let grow = |[min, max]: [Vec3; 2], point| [min.min(point), max.max(point)];
        let measure =
            || self.triangles().flatten().fold([Vec3::INFINITY, Vec3::NEG_INFINITY], grow);
        *self.geometry.bounds.get_or_init(measure)
    }

    /// Measures the mesh, in linear time.
    pub fn figures(&self) -> Figures {
        let [min, max] = self.bounds();
        let mut figures = Figures {
            triangles: self.triangles().len(),
            degenerate_triangles: 0,
            vertices: self.vertices().len(),
            parts: self.parts().len(),
            area: 0.0,
            volume: 0.0,
            size: max - min,
            min,
            max,
            bytes: size_of_val(self.vertices())
                + size_of_val(self.second_uvs())
                + self.deformation().bytes()
                + size_of_val(self.indices()),
        };
        let center = min.as_dvec3().midpoint(max.as_dvec3());
        for triangle in self.triangles() {
            let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
            let facing = (b - a).cross(c - a) / 2.0;
            figures.degenerate_triangles += usize::from(facing == DVec3::ZERO);
            figures.area += facing.length();
            figures.volume += facing.dot(a - center) / 3.0;
        }
        figures
    }
}

//! The points by which a mesh and its parts are sorted when they are transparent.

use glam::Vec3;

use crate::MeshSource;

/// The centres of bounding boxes, in the mesh's own space.
pub(super) struct Centers {
    whole: Vec3,
    parts: Box<[Vec3]>,
}

impl Centers {
    /// Measures a mesh, in linear time.
    pub fn of(source: &dyn MeshSource) -> Self {
        let (vertices, indices) = (source.vertices(), source.indices());
        let center = |indices: &[u32]| {
            let corners = indices.iter().filter_map(|&index| vertices.get(index as usize));
            let boxes = corners.map(|vertex| [Vec3::from(vertex.position); 2]);
            let bounds = boxes.reduce(|[min, max], [at, _]| [min.min(at), max.max(at)]);
            bounds.map_or(Vec3::ZERO, |[min, max]| min.midpoint(max))
        };
        // A mesh of one part is only ever drawn whole.
        let parts = source.parts().iter().filter(|_| source.parts().len() > 1).map(|part| {
            let range = part.indices.start as usize..part.indices.end as usize;
            center(indices.get(range).unwrap_or_default())
        });
        Self { whole: center(indices), parts: parts.collect() }
    }

    /// The centre of a part, or of the whole mesh.
    pub fn get(&self, part: Option<u32>) -> Vec3 {
        part.and_then(|part| self.parts.get(part as usize)).copied().unwrap_or(self.whole)
    }
}

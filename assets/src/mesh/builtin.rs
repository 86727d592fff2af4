//! The built-in meshes. Each is centred on the origin and is 1 m across.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::Vec3;

use super::{Mesh, Vertex};

const RADIUS: f32 = 0.5;
/// Steps around the Y axis. A multiple of four, so that the bounds are exact.
const SEGMENTS: u32 = 24;
/// Steps from a pole to the equator.
const BANDS: u32 = 6;

impl Mesh {
    /// A cube from -0.5 to 0.5. Its path is `builtin:cube`.
    pub fn cube() -> Self {
        let mut mesh = MeshBuilder::default();
        for normal in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
            mesh.add_square(normal * 0.5, normal, Vec3::Y);
        }
        mesh.add_square(Vec3::Y * 0.5, Vec3::Y, Vec3::Z);
        mesh.add_square(Vec3::NEG_Y * 0.5, Vec3::NEG_Y, Vec3::NEG_Z);
        mesh.finish()
    }

    /// A 1 x 1 square that faces +Y. Its path is `builtin:plane`.
    pub fn plane() -> Self {
        let mut mesh = MeshBuilder::default();
        mesh.add_square(Vec3::ZERO, Vec3::Y, Vec3::Z);
        mesh.finish()
    }

    /// A sphere of radius 0.5. Its path is `builtin:sphere`.
    pub fn sphere() -> Self {
        MeshBuilder::rounded(0.0)
    }

    /// A capsule along Y, of radius 0.5 and 2 long in all. Its path is `builtin:capsule`.
    pub fn capsule() -> Self {
        MeshBuilder::rounded(0.5)
    }
}

#[derive(Default)]
struct MeshBuilder {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

impl MeshBuilder {
    fn finish(self) -> Mesh {
        Mesh::new(self.vertices, self.indices).expect("a built-in mesh is sound")
    }

    /// Adds a unit square, with the top of its texture toward `up`.
    fn add_square(&mut self, center: Vec3, normal: Vec3, up: Vec3) {
        let right = normal.cross(up);
        let first = self.vertices.len() as u32;
        for [u, v] in [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]] {
            self.vertices.push(Vertex {
                position: (center + right * (u - 0.5) + up * (0.5 - v)).into(),
                normal: normal.into(),
                uv: [u, v],
                ..Vertex::default()
            });
        }
        self.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }

    /// Two hemispheres, each `half_height` from the middle, joined by a cylinder.
    fn rounded(half_height: f32) -> Mesh {
        let mut mesh = MeshBuilder::default();
        for band in (0..=BANDS).rev() {
            mesh.add_ring(band, 1.0, half_height);
        }
        // A sphere's halves share their equator.
        for band in u32::from(half_height == 0.0)..=BANDS {
            mesh.add_ring(band, -1.0, half_height);
        }

        let stride = SEGMENTS + 1;
        let strips = mesh.vertices.len() as u32 / stride - 1;
        for strip in 0..strips {
            for above in (strip * stride..).take(SEGMENTS as usize) {
                let below = above + stride;
                // At a pole, one triangle of the quad has no area.
                if strip > 0 {
                    mesh.indices.extend([above, above + 1, below + 1]);
                }
                if strip < strips - 1 {
                    mesh.indices.extend([above, below + 1, below]);
                }
            }
        }
        mesh.finish()
    }

    /// Adds the circle that is `band` steps from the equator, on the `side` of Y that is 1 or -1.
    fn add_ring(&mut self, band: u32, side: f32, half_height: f32) {
        let latitude = FRAC_PI_2 * band as f32 / BANDS as f32;
        let (rise, ring_radius) = (latitude.sin(), latitude.cos().max(0.0));
        let from_middle = (half_height + RADIUS * latitude) / (half_height + RADIUS * FRAC_PI_2);
        for segment in 0..=SEGMENTS {
            // The last vertex lies exactly on the first, and differs only in U.
            let (sin, cos) = (TAU * (segment % SEGMENTS) as f32 / SEGMENTS as f32).sin_cos();
            let normal = Vec3::new(cos * ring_radius, side * rise, sin * ring_radius);
            self.vertices.push(Vertex {
                position: (normal * RADIUS + Vec3::Y * side * half_height).into(),
                normal: normal.into(),
                uv: [segment as f32 / SEGMENTS as f32, 0.5 - 0.5 * side * from_middle],
                ..Vertex::default()
            });
        }
    }
}

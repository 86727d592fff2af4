//! Collision shapes. Plain data, for any thread.

mod file;

use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::limits::{MAX_HEIGHTS, MAX_SHAPE_PARTS, check_limit};
use crate::{Handle, Mesh, Vertex, identity};
use file::ShapeFile;

/// A collision shape, in its body's space. Sizes are in metres, and 0.5 where a file has none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "ShapeFile", into = "ShapeFile")]
#[non_exhaustive]
pub enum Shape {
    /// A box along the body's axes.
    Box {
        /// From the centre to the faces. `boxHalfDimensions` in a file.
        half_extents: Vec3,
    },
    /// A ball.
    Sphere {
        /// `sphereRadius` in a file.
        radius: f32,
    },
    /// A cylinder along Y with a hemisphere on each end.
    Capsule {
        /// `capsuleRadius` in a file.
        radius: f32,
        /// Half the length of the cylinder alone. `capsuleHalfHeight` in a file.
        half_height: f32,
    },
    /// A cylinder along Y.
    Cylinder {
        /// `cylinderRadius` in a file.
        radius: f32,
        /// `cylinderHalfHeight` in a file.
        half_height: f32,
    },
    /// The smallest box along the body's axes that holds a mesh.
    BoundingBox {
        /// The mesh.
        mesh: Handle<Mesh>,
    },
    /// The convex hull of a mesh, with at most 256 vertices.
    ConvexHull {
        /// The mesh.
        mesh: Handle<Mesh>,
    },
    /// The exact triangles of a mesh. It has no inside, so a dynamic body takes the hull instead.
    TriangleMesh {
        /// The mesh.
        mesh: Handle<Mesh>,
    },
    /// Several shapes as one.
    Compound {
        /// One or more, of which none is a compound or a triangle mesh. `shapes` in a file.
        parts: Vec<ShapePart>,
    },
}

/// A shape at its place in a [`Shape::Compound`].
#[derive(Clone, Debug, PartialEq)]
pub struct ShapePart {
    /// The shape.
    pub shape: Shape,
    /// The position of the shape's origin in the compound.
    pub position: Vec3,
    /// The shape's rotation about its origin.
    pub rotation: Quat,
}

impl Shape {
    /// Reports an invalid shape, such as one with a size of zero. A shape from a file has passed.
    pub fn check(&self) -> Result<(), String> {
        let positive = |name, size: f32| {
            if size > 0.0 && size.is_finite() {
                return Ok(());
            }
            Err(format!("\"{name}\" must be finite and above zero, but has {size}"))
        };
        match *self {
            Self::Box { half_extents } => (half_extents.to_array().into_iter())
                .try_for_each(|size| positive("boxHalfDimensions", size)),
            Self::Sphere { radius } => positive("sphereRadius", radius),
            Self::Capsule { radius, half_height } => {
                positive("capsuleRadius", radius).and(positive("capsuleHalfHeight", half_height))
            }
            Self::Cylinder { radius, half_height } => {
                positive("cylinderRadius", radius).and(positive("cylinderHalfHeight", half_height))
            }
            Self::Compound { ref parts } if parts.is_empty() => {
                Err("a compound needs one or more \"shapes\"".to_owned())
            }
            Self::Compound { ref parts } => {
                check_limit(parts.len(), MAX_SHAPE_PARTS, "shapes")?;
                parts.iter().try_for_each(ShapePart::check)
            }
            _ => Ok(()),
        }
    }

    /// Uneven ground, as a triangle mesh that is centred on the origin. Each row of `heights` runs
    /// along +X, the rows follow each other along +Z, and neighbours are `cell_size` apart.
    pub fn height_field(heights: &[impl AsRef<[f32]>], cell_size: f32) -> Result<Self, String> {
        let (rows, columns) = (heights.len(), heights.first().map_or(0, |row| row.as_ref().len()));
        if rows.min(columns) < 2 || heights.iter().any(|row| row.as_ref().len() != columns) {
            return Err("\"heights\" must be two or more rows of one length, which is two or more"
                .to_owned());
        } else if !(cell_size > 0.0 && cell_size.is_finite()) {
            return Err(format!("\"cellSize\" must be finite and above zero, but has {cell_size}"));
        }
        check_limit(rows * columns, MAX_HEIGHTS, "heights")?;
        let offset = |at: usize, count: usize| (at as f32 - (count - 1) as f32 / 2.0) * cell_size;
        let vertex = |at: usize| {
            let (row, column) = (at / columns, at % columns);
            let height = heights[row].as_ref()[column];
            Vertex::new(Vec3::new(offset(column, columns), height, offset(row, rows)), Vec2::ZERO)
        };
        let cells = (0..(rows - 1) * columns).filter(|at| at % columns + 1 < columns);
        let corners = |at| [at, at + columns, at + columns + 1, at, at + columns + 1, at + 1];
        let indices = cells.flat_map(corners).map(|index| index as u32).collect();
        let mesh = Mesh::new((0..rows * columns).map(vertex).collect(), indices);
        mesh.map(|mesh| Self::TriangleMesh { mesh: mesh.into() }).map_err(|error| error.message)
    }

    /// This shape, moved to `position`, as a part of a compound.
    pub fn at(self, position: Vec3) -> ShapePart {
        ShapePart { shape: self, position, rotation: Quat::IDENTITY }
    }

    /// The identities of the meshes that the shape is built from.
    #[doc(hidden)]
    pub fn uses(&self) -> Vec<usize> {
        match self {
            Self::Box { .. }
            | Self::Sphere { .. }
            | Self::Capsule { .. }
            | Self::Cylinder { .. } => Vec::new(),
            Self::BoundingBox { mesh }
            | Self::ConvexHull { mesh }
            | Self::TriangleMesh { mesh } => vec![identity(mesh)],
            Self::Compound { parts } => parts.iter().flat_map(|part| part.shape.uses()).collect(),
        }
    }
}

impl ShapePart {
    fn check(&self) -> Result<(), String> {
        let error = match self.shape {
            Shape::Compound { .. } => "a compound cannot hold another compound",
            Shape::TriangleMesh { .. } => {
                "a triangle mesh or a height field cannot be moved, turned or put in a compound; use a convex hull"
            }
            _ if !self.position.is_finite() || !self.rotation.is_normalized() => {
                "a part of a compound needs a finite position and a unit rotation"
            }
            _ => return self.shape.check(),
        };
        Err(error.to_owned())
    }
}

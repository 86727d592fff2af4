//! The .shape file format.

use glam::{Quat, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::{Shape, ShapePart};
use crate::version::SupportedVersion;
use crate::{Handle, Mesh, Vertex};

/// The default of every size, which makes a shape fit the built-in mesh of its kind.
const DEFAULT_SIZE: f32 = 0.5;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum ShapeType {
    Box,
    Sphere,
    Capsule,
    Cylinder,
    BoundingBox,
    ConvexHull,
    TriangleMesh,
    HeightField,
    Compound,
}

macro_rules! shape_file {
    ($($field:ident: $type:ty,)*) => {
        /// A .shape file. It may also hold the sizes of other types of shape, which are ignored.
        #[derive(Serialize, Deserialize)]
        #[serde(rename = "Shape", rename_all = "camelCase")]
        pub(super) struct ShapeFile {
            #[serde(rename = "version", skip_serializing)]
            _version: Option<SupportedVersion>,
            r#type: ShapeType,
            $(#[serde(skip_serializing_if = "Option::is_none")] $field: Option<$type>,)*
        }

        impl ShapeFile {
            fn bare(r#type: ShapeType) -> Self {
                Self { _version: None, r#type, $($field: None,)* }
            }
        }
    };
}

shape_file! {
    box_half_dimensions: Vec3,
    sphere_radius: f32,
    capsule_radius: f32,
    capsule_half_height: f32,
    cylinder_radius: f32,
    cylinder_half_height: f32,
    heights: Vec<Vec<f32>>,
    cell_size: f32,
    mesh: Handle<Mesh>,
    points: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    shapes: Vec<ShapeFile>,
    position: Vec3,
    euler_angles: Vec3,
    yaw_pitch_roll: Vec3,
    rotation: Vec4,
}

impl ShapeFile {
    /// Appends this file's shapes to `parts`, transformed by `origin` and `turn`.
    fn flatten(
        mut self,
        origin: Vec3,
        turn: Quat,
        parts: &mut Vec<ShapePart>,
    ) -> Result<(), String> {
        let position = origin + turn * self.position.unwrap_or_default();
        let rotation = turn * self.own_rotation()?;
        let size = |given: Option<f32>| given.unwrap_or(DEFAULT_SIZE);
        let shape = match self.r#type {
            ShapeType::Box => Shape::Box {
                half_extents: self.box_half_dimensions.unwrap_or(Vec3::splat(DEFAULT_SIZE)),
            },
            ShapeType::Sphere => Shape::Sphere { radius: size(self.sphere_radius) },
            ShapeType::Capsule => Shape::Capsule {
                radius: size(self.capsule_radius),
                half_height: size(self.capsule_half_height),
            },
            ShapeType::Cylinder => Shape::Cylinder {
                radius: size(self.cylinder_radius),
                half_height: size(self.cylinder_half_height),
            },
            ShapeType::HeightField => Shape::height_field(
                &self.heights.unwrap_or_default(),
                self.cell_size.unwrap_or(1.0),
            )?,
            ShapeType::BoundingBox => Shape::BoundingBox { mesh: self.take_mesh()? },
            ShapeType::ConvexHull => Shape::ConvexHull { mesh: self.take_mesh()? },
            ShapeType::TriangleMesh => Shape::TriangleMesh { mesh: self.take_mesh()? },
            ShapeType::Compound => {
                let mut inner = self.shapes.into_iter().flatten();
                return inner.try_for_each(|file| file.flatten(position, rotation, parts));
            }
        };
        parts.push(ShapePart { shape, position, rotation });
        Ok(())
    }

    fn own_rotation(&self) -> Result<Quat, String> {
        match (self.euler_angles, self.yaw_pitch_roll, self.rotation) {
            (None, None, None) => Ok(Quat::IDENTITY),
            (Some(angles), None, None) => Ok(crate::from_euler_angles(angles)),
            (None, Some(Vec3 { x, y, z }), None) => Ok(crate::from_yaw_pitch_roll(x, y, z)),
            (None, None, Some(unit)) if unit.is_normalized() => Ok(Quat::from_vec4(unit)),
            (None, None, Some(other)) => (other.try_normalize().map(Quat::from_vec4))
                .ok_or_else(|| "\"rotation\" must be a quaternion that is not zero".to_owned()),
            _ => Err(r#"set only one of "yawPitchRoll", "eulerAngles" and "rotation""#.to_owned()),
        }
    }

    fn take_mesh(&mut self) -> Result<Handle<Mesh>, String> {
        let points = match (self.mesh.take(), self.points.take()) {
            (Some(mesh), None) => return Ok(mesh),
            (None, Some(points)) => points,
            _ => return Err("this type of shape needs either a \"mesh\" or \"points\"".to_owned()),
        };
        let indices = match self.triangles.take() {
            Some(triangles) => triangles.into_flattened(),
            None if self.r#type == ShapeType::TriangleMesh || points.is_empty() => {
                return Err(
                    "\"points\" must not be empty, and a triangle mesh needs \"triangles\" \
                            with them"
                        .to_owned(),
                );
            }
            // Only the points matter, so any triangles that use them all will do.
            None => {
                (0..points.len() as u32).cycle().take(points.len().next_multiple_of(3)).collect()
            }
        };
        let vertex = |point| Vertex::new(point, Vec2::ZERO);
        let mesh = Mesh::new(points.into_iter().map(vertex).collect(), indices);
        mesh.map(Handle::new).map_err(|error| error.message)
    }

    /// A mesh without a path is written as points and triangles, so that the shape loads back.
    fn of_mesh(r#type: ShapeType, mesh: Handle<Mesh>) -> Self {
        if mesh.unedited_path().is_some() {
            return Self { mesh: Some(mesh), ..Self::bare(r#type) };
        }
        let point = |vertex: &Vertex| Vec3::from(vertex.position);
        Self {
            points: Some(mesh.get().vertices().iter().map(point).collect()),
            triangles: Some(mesh.get().indices().as_chunks().0.to_vec()),
            ..Self::bare(r#type)
        }
    }

    fn of_part(ShapePart { shape, position, rotation }: ShapePart) -> Self {
        Self {
            position: (position != Vec3::ZERO).then_some(position),
            rotation: (rotation != Quat::IDENTITY).then_some(rotation.into()),
            ..shape.into()
        }
    }
}

impl TryFrom<ShapeFile> for Shape {
    type Error = String;

    /// A lone shape that is moved or turned becomes a compound of one.
    fn try_from(file: ShapeFile) -> Result<Self, String> {
        let is_compound = file.r#type == ShapeType::Compound;
        let mut parts = Vec::new();
        file.flatten(Vec3::ZERO, Quat::IDENTITY, &mut parts)?;
        let is_centred =
            |part: &ShapePart| part.position == Vec3::ZERO && part.rotation == Quat::IDENTITY;
        let shape = match &parts[..] {
            [only] if !is_compound && is_centred(only) => only.shape.clone(),
            _ => Self::Compound { parts },
        };
        shape.check().map(|()| shape)
    }
}

impl From<Shape> for ShapeFile {
    fn from(shape: Shape) -> Self {
        match shape {
            Shape::Box { half_extents } => {
                Self { box_half_dimensions: Some(half_extents), ..Self::bare(ShapeType::Box) }
            }
            Shape::Sphere { radius } => {
                Self { sphere_radius: Some(radius), ..Self::bare(ShapeType::Sphere) }
            }
            Shape::Capsule { radius, half_height } => Self {
                capsule_radius: Some(radius),
                capsule_half_height: Some(half_height),
                ..Self::bare(ShapeType::Capsule)
            },
            Shape::Cylinder { radius, half_height } => Self {
                cylinder_radius: Some(radius),
                cylinder_half_height: Some(half_height),
                ..Self::bare(ShapeType::Cylinder)
            },
            Shape::BoundingBox { mesh } => Self::of_mesh(ShapeType::BoundingBox, mesh),
            Shape::ConvexHull { mesh } => Self::of_mesh(ShapeType::ConvexHull, mesh),
            Shape::TriangleMesh { mesh } => Self::of_mesh(ShapeType::TriangleMesh, mesh),
            Shape::Compound { parts } => Self {
                shapes: Some(parts.into_iter().map(Self::of_part).collect()),
                ..Self::bare(ShapeType::Compound)
            },
        }
    }
}

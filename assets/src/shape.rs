//! What a body collides as, and its .shape file. Plain data, for any thread.

use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::AssetError;
use crate::resource::{Format, Source};

/// A size that a file leaves out, which makes the shape fit the built-in mesh of its kind.
const DEFAULT_SIZE: f32 = 0.5;

/// A collision shape, centred on its body. Sizes are in metres, and 0.5 where a file has none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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
}

impl Shape {
    /// Says which size is not finite and positive, if one is not. A shape from a file has passed.
    pub fn check(&self) -> Result<(), String> {
        let positive = |name: &str, size: f32| {
            if size > 0.0 && size.is_finite() {
                return Ok(());
            }
            Err(format!("\"{name}\" must be finite and above zero, but has {size}"))
        };
        match *self {
            Self::Box { half_extents } => (half_extents.to_array().into_iter())
                .try_for_each(|size: f32| positive("boxHalfDimensions", size)),
            Self::Sphere { radius } => positive("sphereRadius", radius),
            Self::Capsule { radius, half_height } => {
                positive("capsuleRadius", radius).and(positive("capsuleHalfHeight", half_height))
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ShapeType {
    Box,
    Sphere,
    Capsule,
}

/// A .shape file, which may also hold the sizes of the types that it is not.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Shape", rename_all = "camelCase")]
struct ShapeFile {
    r#type: ShapeType,
    #[serde(skip_serializing_if = "Option::is_none")]
    box_half_dimensions: Option<Vec3>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sphere_radius: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    capsule_radius: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    capsule_half_height: Option<f32>,
}

impl TryFrom<ShapeFile> for Shape {
    type Error = String;

    fn try_from(file: ShapeFile) -> Result<Self, String> {
        let shape: Self = match file.r#type {
            ShapeType::Box => Self::Box {
                half_extents: file.box_half_dimensions.unwrap_or(Vec3::splat(DEFAULT_SIZE)),
            },
            ShapeType::Sphere => {
                Self::Sphere { radius: file.sphere_radius.unwrap_or(DEFAULT_SIZE) }
            }
            ShapeType::Capsule => Self::Capsule {
                radius: file.capsule_radius.unwrap_or(DEFAULT_SIZE),
                half_height: file.capsule_half_height.unwrap_or(DEFAULT_SIZE),
            },
        };
        shape.check().map(|(): ()| shape)
    }
}

impl From<Shape> for ShapeFile {
    fn from(shape: Shape) -> Self {
        let bare = |r#type: ShapeType| Self {
            r#type,
            box_half_dimensions: None,
            sphere_radius: None,
            capsule_radius: None,
            capsule_half_height: None,
        };
        match shape {
            Shape::Box { half_extents } => {
                Self { box_half_dimensions: Some(half_extents), ..bare(ShapeType::Box) }
            }
            Shape::Sphere { radius } => {
                Self { sphere_radius: Some(radius), ..bare(ShapeType::Sphere) }
            }
            Shape::Capsule { radius, half_height } => Self {
                capsule_radius: Some(radius),
                capsule_half_height: Some(half_height),
                ..bare(ShapeType::Capsule)
            },
        }
    }
}

impl Format for Shape {
    const SERDE_NAME: &'static str = "scurry::Shape";
    const NOUN: &'static str = "shape";

    fn decode(source: &mut Source<'_>) -> Result<Self, AssetError> {
        source.object()
    }

    fn write_inline<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.serialize(serializer)
    }

    fn read_inline<'de, D: Deserializer<'de>>(object: D) -> Result<Self, D::Error> {
        Self::deserialize(object)
    }
}

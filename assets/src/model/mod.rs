//! A model file as a tree of nodes. Plain data, for any thread.

mod posed;

use std::sync::Arc;

use glam::{Quat, Vec3};
use scurry_animation::{Rig, RigSource};
use serde::{Deserialize, Serialize};

use crate::{Handle, Mesh};

/// A model file with its tree of nodes kept, so that each node can be moved by itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    nodes: Vec<ModelNode>,
    rig: Option<Arc<Rig>>,
}

/// A clip of a [`Model`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ModelAnimation<'a> {
    /// Its name in the file, or else its index.
    pub name: &'a str,
    /// Where it starts on the file's clock, in seconds. In a game, its time counts from there.
    pub start: f32,
    /// Its length in seconds.
    pub duration: f32,
}

/// One node of a [`Model`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModelNode {
    /// The node's name in the file, or else `Node` and its index. Names may repeat.
    pub name: String,
    /// The index of the parent in [`Model::nodes`]. A parent comes before its children.
    pub parent: Option<usize>,
    /// The position in the parent's space.
    pub position: Vec3,
    /// The rotation in the parent's space.
    pub rotation: Quat,
    /// The scale, which is negative along a mirrored axis.
    pub scale: Vec3,
    /// The node's mesh, with the model's materials. Nodes may share a mesh.
    pub mesh: Option<Handle<Mesh>>,
    /// Whether the node and all below it are hidden.
    pub hidden: bool,
    /// The node's light, which shines along the node's -Z.
    pub light: Option<ModelLight>,
    /// The node's camera, which sees along the node's -Z.
    pub camera: Option<ModelCamera>,
}

/// A light in a [`Model`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ModelLight {
    /// How the light spreads.
    pub kind: ModelLightKind,
    /// The light's colour, in sRGB.
    pub color: Vec3,
    /// At 1, a white surface that faces the light is white. For a point or spot light that holds at
    /// 1 m, and the light falls with the square of the distance.
    pub intensity: f32,
    /// The distance by which a point or spot light has dimmed to nothing.
    pub range: Option<f32>,
}

/// How a [`ModelLight`] spreads.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ModelLightKind {
    /// From infinitely far away, like the sun.
    Directional,
    /// From a point, in every direction.
    Point,
    /// From a point, in a cone.
    Spot {
        /// The half angle within which the light is at full strength, in radians.
        inner_angle: f32,
        /// The half angle beyond which there is no light, in radians.
        outer_angle: f32,
    },
}

/// A camera in a [`Model`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ModelCamera {
    /// The vertical field of view of a perspective camera.
    pub fov_y_degrees: Option<f32>,
    /// The picture's height in metres, for an orthographic camera.
    pub orthographic_height: Option<f32>,
    /// The distance of the near plane, in metres.
    pub near: f32,
    /// The distance of the far plane, if the camera has one.
    pub far: Option<f32>,
}

impl Model {
    pub(crate) fn new(nodes: Vec<ModelNode>) -> Self {
        Self { nodes, rig: None }
    }

    pub(crate) fn with_rig(self, source: Option<RigSource>) -> Result<Self, String> {
        let Some(source) = source else { return Ok(self) };
        let nodes = source.joints.iter().map(|it| it.node);
        if nodes
            .chain(source.meshes.iter().map(|it| it.node))
            .any(|at| at as usize >= self.nodes.len())
        {
            return Err("its skeleton does not fit its nodes".to_owned());
        }
        Ok(Self { rig: Some(Arc::new(Rig::new(source)?)), ..self })
    }

    /// Its skeleton, skins and clips, unless it has none of them.
    #[doc(hidden)]
    pub fn rig(&self) -> Option<&Arc<Rig>> {
        self.rig.as_ref()
    }

    /// Its clips, in the order of the file.
    pub fn animations(&self) -> impl Iterator<Item = ModelAnimation<'_>> {
        let clips = self.rig.iter().flat_map(|rig| rig.clips());
        clips.map(|it| ModelAnimation { name: &it.name, start: it.start, duration: it.duration })
    }

    /// The nodes, depth first. Several may have no parent.
    pub fn nodes(&self) -> &[ModelNode] {
        &self.nodes
    }
}

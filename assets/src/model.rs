//! A model file as a tree of nodes. Plain data, for any thread.

use glam::{Quat, Vec3};

use crate::{Handle, Mesh};

/// A model file with its tree of nodes kept, so that each node can be moved by itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub(crate) nodes: Vec<ModelNode>,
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
}

impl Model {
    /// The nodes, depth first. Several may have no parent.
    pub fn nodes(&self) -> &[ModelNode] {
        &self.nodes
    }
}

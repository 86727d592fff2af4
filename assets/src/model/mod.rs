//! Model files: OBJ, glTF and FBX. One loads as a [`Mesh`] or as a [`Model`], on the thread that
//! asks for it, in metres with Y up and X mirrored.
//!
//! What is inside a file has a path of its own: `ship.glb#mesh/2`, `ship.glb#material/0` and
//! `ship.glb#image/1`.

mod builder;
#[cfg(feature = "fbx")]
mod fbx;
mod gltf;
mod import;
mod look;
mod merge;
mod nuts;
mod obj;
mod polygon;

use std::sync::Arc;

use glam::{Quat, Vec3};

use crate::cache::is_within_load_of;
use crate::{AssetError, Handle, Material, Mesh, Part, Resource, Source};
use import::{Import, Node, Piece};
pub(crate) use nuts::document;

/// A model file with its tree of nodes kept, so that each can be moved by itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub(crate) nodes: Vec<ModelNode>,
}

/// One node of a [`Model`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModelNode {
    /// Its name in the file, or `Node` and its place in the list. Names may repeat.
    pub name: String,
    /// The place of its parent in [`Model::nodes`], which is before its own.
    pub parent: Option<usize>,
    /// Where it is, in its parent's space.
    pub position: Vec3,
    /// How it is turned, in its parent's space.
    pub rotation: Quat,
    /// Its scale, which is negative where it is mirrored.
    pub scale: Vec3,
    /// What it shows, with the model's materials. Nodes may share a mesh.
    pub mesh: Option<Handle<Mesh>>,
}

impl Model {
    /// The nodes, depth first. Several may have no parent.
    pub fn nodes(&self) -> &[ModelNode] {
        &self.nodes
    }
}

impl Resource for Model {
    const NAME: &'static str = "Model";

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        if source.fragment().is_some() {
            return Err(source.error("a model is a whole file, so its path cannot have a # part"));
        }
        let import: Arc<Import> = source.value(source.path())?;
        let node = |(place, node): (usize, &Node)| {
            let piece = node.piece.filter(|&at| import.pieces[at].is_some());
            Ok(ModelNode {
                name: match node.name.trim() {
                    "" => format!("Node {place}"),
                    name => name.to_owned(),
                },
                parent: node.parent,
                position: node.placement.position,
                rotation: node.placement.rotation,
                scale: node.placement.scale,
                mesh: inside(source, "mesh", piece)?,
            })
        };
        let nodes: Result<Vec<ModelNode>, AssetError> =
            import.nodes.iter().enumerate().map(node).collect();
        Ok(Self { nodes: nodes? })
    }
}

/// What a model file has that a fragment can name. It keeps the parsed file in memory.
pub(crate) struct Inventory {
    pub meshes: Vec<usize>,
    pub materials: usize,
    pub images: Vec<(usize, Arc<[u8]>)>,
}

impl Resource for Inventory {
    const NAME: &'static str = "Model";

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        let import: Arc<Import> = source.value(source.path())?;
        source.keep_last_used();
        let images = import.images.iter().enumerate();
        Ok(Self {
            meshes: (0..import.pieces.len()).filter(|&at| import.pieces[at].is_some()).collect(),
            materials: import.materials.len(),
            images: images.filter_map(|(at, image)| Some((at, image.clone().ok()?))).collect(),
        })
    }
}

/// The whole file as one mesh, or the mesh that the path's fragment names.
pub(crate) fn mesh(source: &mut Source<'_>) -> Result<Mesh, AssetError> {
    let import = parsed(source)?;
    let Piece { mesh, materials } = match source.fragment() {
        None => merge::merge(&import).map_err(|message| source.error(message))?,
        Some((_, number)) => (pick(source, "mesh", &import.pieces)?.clone())
            .ok_or_else(|| source.error(format!("mesh {number} has no triangles")))?,
    };
    let dress = |(part, material): (&Part, Option<usize>)| {
        Ok(Part { indices: part.indices.clone(), material: inside(source, "material", material)? })
    };
    let parts: Result<Vec<Part>, AssetError> =
        mesh.parts().iter().zip(materials).map(dress).collect();
    mesh.with_parts(parts?)
}

/// The material that the path's fragment names.
pub(crate) fn material(source: &mut Source<'_>) -> Result<Material, AssetError> {
    let import = parsed(source)?;
    pick(source, "material", &import.materials)?.load(source)
}

/// The bytes of the image that the path's fragment names.
pub(crate) fn image(source: &mut Source<'_>) -> Result<Arc<[u8]>, AssetError> {
    let import = parsed(source)?;
    pick(source, "image", &import.images)?.clone().map_err(|message| source.error(message))
}

/// The parsed file. A fragment that is asked for by itself keeps that in memory, because a scene
/// that names one mostly names the others next.
fn parsed(source: &mut Source<'_>) -> Result<Arc<Import>, AssetError> {
    let import = source.value(source.path())?;
    if source.fragment().is_some() && !is_within_load_of(source.path()) {
        source.keep_last_used();
    }
    Ok(import)
}

/// What the path's fragment names in `list`, which holds the file's things of this `kind`.
fn pick<'a, T>(source: &Source<'_>, kind: &str, list: &'a [T]) -> Result<&'a T, AssetError> {
    let (asked, number) = source.fragment().unwrap_or_default();
    if asked != kind {
        return Err(source.error(format!("#{asked}/{number} stands where #{kind}/N is needed")));
    }
    item(list, number, kind).map_err(|message| source.error(message))
}

/// The item of this `number`, or a message that calls it a `kind`.
fn item<'a, T>(list: &'a [T], number: usize, kind: &str) -> Result<&'a T, String> {
    let count = list.len();
    list.get(number)
        .ok_or_else(|| format!("there is no {kind} {number}: the file has {count}, counted from 0"))
}

/// A handle to something else in the same file.
fn inside<T: Resource>(
    source: &Source<'_>,
    kind: &str,
    number: Option<usize>,
) -> Result<Option<Handle<T>>, AssetError> {
    number.map(|at| source.handle(&format!("{}#{kind}/{at}", source.path()))).transpose()
}

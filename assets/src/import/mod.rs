//! Importers of model files: OBJ, glTF and FBX. A file loads as a [`Mesh`] or as a [`Model`], on
//! the thread that asks for it, in metres with Y up and X mirrored.
//!
//! Each sub-resource of a file has a path of its own: `ship.glb#mesh/2`, `ship.glb#material/0` and
//! `ship.glb#image/1`.

mod builder;
#[cfg(feature = "fbx")]
mod fbx;
mod gltf;
mod layout;
mod material;
mod merge;
mod nuts;
mod obj;
mod parsed;
mod polygon;
mod rig;

use std::sync::Arc;

use crate::cache::is_within_load_of;
use crate::path::extension;
use crate::{
    AssetError, ErrorKind, Handle, Material, Mesh, Model, ModelNode, Part, Resource, Source,
};
pub(crate) use nuts::scene;
pub(crate) use parsed::ImportedModel;
use parsed::{ImportedMesh, Node, item};

impl Resource for ImportedModel {
    const NAME: &'static str = "Model";

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        let import = match &*extension(source.path()) {
            "obj" => obj::import(source),
            "gltf" | "glb" | "vrm" => gltf::import(source),
            #[cfg(feature = "fbx")]
            "fbx" => fbx::import(source),
            #[cfg(not(feature = "fbx"))]
            "fbx" => Err(source.error(crate::error::missing_feature("fbx"))),
            _ => Err(source.error(
                "models are read from .glb, .gltf, .obj and .fbx files; export it as one of those",
            )),
        };
        let check = |import: Self| match import.check_pixels() {
            Ok(()) => Ok(import),
            Err(message) => Err(source.error(message)),
        };
        import.and_then(check).map_err(|error| AssetError { kind: ErrorKind::Mesh, ..error })
    }
}

/// The whole file as a tree of nodes.
pub(crate) fn model(source: &mut Source<'_>) -> Result<Model, AssetError> {
    if source.fragment().is_some() {
        return Err(source.error("a model is a whole file, so its path cannot have a # part"));
    }
    let import = parse(source)?;
    let node = |(index, node): (usize, &Node)| {
        let mesh = node.mesh.filter(|&at| import.meshes[at].is_some());
        Ok(ModelNode {
            name: node.name_at(index),
            parent: node.parent,
            position: node.transform.position,
            rotation: node.transform.rotation,
            scale: node.transform.scale,
            mesh: sub_resource(source, "mesh", mesh)?,
            hidden: node.hidden,
            light: node.light,
            camera: node.camera,
        })
    };
    let nodes = import.nodes.iter().enumerate().map(node).collect::<Result<_, _>>()?;
    Model::new(nodes).with_rig(import.rig.clone()).map_err(|message| source.error(message))
}

/// The whole file as one mesh, or the mesh that the path's fragment names.
pub(crate) fn mesh(source: &mut Source<'_>) -> Result<Mesh, AssetError> {
    let import = parse(source)?;
    let ImportedMesh { mesh, materials } = match source.fragment() {
        None => merge::merge(&import).map_err(|message| source.error(message))?,
        Some((_, number)) => (pick(source, "mesh", &import.meshes)?.clone())
            .ok_or_else(|| source.error(format!("mesh {number} has no triangles")))?,
    };
    let with_material = |(part, material): (&Part, Option<usize>)| {
        let material = sub_resource(source, "material", material)?;
        Ok(Part { indices: part.indices.clone(), material })
    };
    let parts: Result<_, _> = mesh.parts().iter().zip(materials).map(with_material).collect();
    mesh.with_parts(parts?)
}

/// The material that the path's fragment names.
pub(crate) fn material(source: &mut Source<'_>) -> Result<Material, AssetError> {
    let import = parse(source)?;
    pick(source, "material", &import.materials)?.load(source)
}

/// The bytes of the image that the path's fragment names.
pub(crate) fn image(source: &mut Source<'_>) -> Result<Arc<[u8]>, AssetError> {
    let import = parse(source)?;
    pick(source, "image", &import.images)?.clone().map_err(|message| source.error(message))
}

/// The parsed file. A sub-resource that is requested directly keeps the parse in memory, because a
/// scene that names one sub-resource usually names the others next.
fn parse(source: &mut Source<'_>) -> Result<Arc<ImportedModel>, AssetError> {
    let import = source.value(source.path())?;
    if source.fragment().is_some() && !is_within_load_of(source.path()) {
        source.retain_last_used();
    }
    Ok(import)
}

/// The item that the path's fragment names in `list`, the file's sub-resources of this `kind`.
fn pick<'a, T>(source: &Source<'_>, kind: &str, list: &'a [T]) -> Result<&'a T, AssetError> {
    let (asked, number) = source.fragment().unwrap_or_default();
    if asked != kind {
        return Err(source.error(format!("#{asked}/{number} stands where #{kind}/N is needed")));
    }
    item(list, number, kind).map_err(|message| source.error(message))
}

/// A handle to another sub-resource of the same file.
fn sub_resource<T: Resource>(
    source: &Source<'_>,
    kind: &str,
    number: Option<usize>,
) -> Result<Option<Handle<T>>, AssetError> {
    number.map(|at| source.handle(&format!("{}#{kind}/{at}", source.path()))).transpose()
}

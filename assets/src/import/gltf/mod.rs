//! Reads a glTF 2.0 or GLB file, on the loading thread.
//!
//! # Why not the `gltf` crate
//! Little of it (version 1.4) but its structs would be usable. Its validation refuses the morph
//! targets that Blender writes, and panics on a position accessor that does not exist. Without
//! validation, its getters panic on any bad index. Its readers take positions for floats whatever
//! their type, which misreads a quantised mesh. Here every index is checked where it is followed,
//! and the JSON goes through [`crate::json`], so an error in it has a line.

mod accessor;
mod buffers;
mod materials;
mod primitives;
mod schema;
mod skins;

use glam::{DAffine3, DMat4, DQuat, DVec3};

use super::parsed::{ImportedModel, Node, NodeTransform, item};
use crate::json::{self, Document};
use crate::limits::{MAX_MATERIALS, MAX_NODES, check_limit};
use crate::text::{decode_escaping, excerpt};
use crate::{AssetError, Source};
use buffers::{Buffers, Container};
use schema::Root;

/// The extensions that a file may require. Lights are ignored, as cameras are.
const EXTENSIONS: [&str; 6] = [
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

/// Items in any list of the file, and primitives in all.
const MAX_ITEMS: usize = 4 * MAX_NODES;

pub(super) fn import(source: &mut Source<'_>) -> Result<ImportedModel, AssetError> {
    let Container { json, binary } =
        Container::open(source.bytes()?).map_err(|message| source.error(message))?;
    let root = read(&Document::from_text(source.path(), decode_escaping(&json))?)?;
    if root.extensions_used.iter().any(|name| name == "EXT_mesh_gpu_instancing") {
        let message = "EXT_mesh_gpu_instancing is not read, so each such node shows once";
        source.warn(source.hint(message));
    }
    let buffers = Buffers::load(source, &root, binary)?;
    convert(source, &root, &buffers).map_err(|message| source.error(message))
}

fn convert(
    source: &mut Source<'_>,
    root: &Root,
    buffers: &Buffers,
) -> Result<ImportedModel, String> {
    let (nodes, numbers) = nodes(root)?;
    let mut import = ImportedModel { nodes, ..ImportedModel::default() };
    if !root.skins.is_empty() {
        skins::place(root, buffers, &numbers, &mut import.nodes)?;
    }
    let mappings = materials::convert(source, root, buffers, &mut import)?;
    import.meshes = primitives::convert(root, buffers, &mappings)?;
    Ok(import)
}

/// Checks the version, extensions and limits first, so that an error gives the true cause.
fn read(document: &Document) -> Result<Root, AssetError> {
    let root = document.root();
    let version = (root.get("asset").and_then(|asset| asset.get("version")))
        .ok_or_else(|| root.error("this is not a glTF file: it has no \"asset\" with a version"))?;
    let number: String = version.read()?;
    if number.split('.').next() != Some("2") {
        let message = format!("this is glTF {}, and only 2.0 is read", excerpt(&number));
        return Err(version.error(message));
    }
    for required in items(root, "extensionsRequired") {
        let name = required.as_str().unwrap_or_default();
        if !EXTENSIONS.contains(&name) {
            return Err(required.error(format!(
                "it requires the extension {}, which is not supported; export it without",
                excerpt(name)
            )));
        }
    }
    for (key, list) in root.entries().into_iter().flatten() {
        let limit = match key {
            _ if json::same_name(key, "nodes") => MAX_NODES,
            _ if json::same_name(key, "materials") => MAX_MATERIALS,
            _ => MAX_ITEMS,
        };
        check_limit(list.items().map_or(0, Iterator::count), limit, &excerpt(key))
            .map_err(|message| list.error(message))?;
    }
    let primitives = items(root, "meshes").flat_map(|mesh| items(mesh, "primitives"));
    check_limit(primitives.count(), MAX_ITEMS, "primitives")
        .map_err(|message| root.error(message))?;
    root.read_foreign()
}

fn items<'a>(object: json::Node<'a>, key: &str) -> impl Iterator<Item = json::Node<'a>> + use<'a> {
    object.get(key).and_then(json::Node::items).into_iter().flatten()
}

/// The nodes of the file's scene, depth first, and each one's index in the file. A file with no
/// nodes gets one for each mesh.
fn nodes(root: &Root) -> Result<(Vec<Node>, Vec<usize>), String> {
    if root.nodes.is_empty() {
        let node = |(number, mesh): (usize, &schema::Mesh)| Node {
            name: mesh.name.clone(),
            parent: None,
            transform: NodeTransform::IDENTITY,
            mesh: Some(number),
        };
        return Ok((root.meshes.iter().enumerate().map(node).collect(), Vec::new()));
    }
    let (mut nodes, mut numbers): (Vec<Node>, Vec<usize>) = Default::default();
    let mut is_placed = vec![false; root.nodes.len()];
    let mut stack: Vec<(usize, Option<usize>)> =
        top_nodes(root)?.into_iter().rev().map(|number| (number, None)).collect();
    while let Some((number, parent)) = stack.pop() {
        let node = item(&root.nodes, number, "node")?;
        // glTF forbids sharing a node, and allowing it would let a few nodes multiply without end.
        if std::mem::replace(&mut is_placed[number], true) {
            return Err(format!("node {number} has two parents, or lies below itself"));
        }
        let named = |message| format!("node {number}: {message}");
        if let Some(mesh) = node.mesh {
            item(&root.meshes, mesh, "mesh").map_err(named)?;
        }
        stack.extend(node.children.iter().rev().map(|&child| (child, Some(nodes.len()))));
        let transform = node_transform(node).map_err(named)?;
        nodes.push(Node { name: node.name.clone(), parent, transform, mesh: node.mesh });
        numbers.push(number);
    }
    Ok((nodes, numbers))
}

/// The root nodes of the default scene, or else of the first scene, or else all parentless nodes.
fn top_nodes(root: &Root) -> Result<Vec<usize>, String> {
    if !root.scenes.is_empty() {
        let scene = item(&root.scenes, root.scene.unwrap_or(0), "scene")?;
        return Ok(scene.nodes.clone());
    }
    let mut is_child = vec![false; root.nodes.len()];
    for &child in root.nodes.iter().flat_map(|node| &node.children) {
        item(&root.nodes, child, "node")?;
        is_child[child] = true;
    }
    Ok((0..is_child.len()).filter(|&number| !is_child[number]).collect())
}

fn node_transform(node: &schema::Node) -> Result<NodeTransform, String> {
    match node.matrix.as_deref().map(DMat4::from_cols_array) {
        Some(matrix) if matrix != DMat4::IDENTITY => {
            NodeTransform::from_matrix(DAffine3::from_mat4(matrix))
        }
        _ => NodeTransform::new(
            node.translation.into(),
            DQuat::from_array(node.rotation),
            node.scale.map_or(DVec3::ONE, DVec3::from),
        ),
    }
}

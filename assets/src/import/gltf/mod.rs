//! Reads a glTF 2.0 or GLB file, on the loading thread.
//!
//! # Why not the `gltf` crate
//! Little of it (version 1.4) but its structs would be usable. Its validation refuses the morph
//! targets that Blender writes, and panics on a position accessor that does not exist. Without
//! validation, its getters panic on any bad index. Its readers take positions for floats whatever
//! their type, which misreads a quantised mesh. Here every index is checked where it is followed,
//! and the JSON goes through [`crate::json`], so an error in it has a line.

mod accessor;
mod animations;
mod attachments;
mod buffers;
mod deformers;
#[cfg(feature = "draco")]
mod draco;
mod extensions;
mod images;
mod instancing;
mod materials;
#[cfg(feature = "meshopt")]
mod meshopt;
mod primitives;
mod schema;
mod skins;

use glam::{DAffine3, DMat4, DQuat, DVec3};

use super::parsed::{ImportedModel, Node, NodeTransform, item};
use super::rig::Animations;
use crate::json::{self, Document};
use crate::limits::{MAX_MATERIALS, MAX_NODES, check_limit};
use crate::text::{decode_escaping, excerpt};
use crate::{AssetError, Source};
use buffers::{Buffers, Container};
use schema::Root;

/// Items in any list of the file, and primitives in all.
const MAX_ITEMS: usize = 4 * MAX_NODES;

/// Replaces one kind of compressed data with plain buffers, so that no later step knows of it.
type Decoder = fn(&mut Root, &mut Buffers) -> Result<(), String>;

const DECODERS: &[Decoder] = &[
    #[cfg(feature = "meshopt")]
    meshopt::decode_views,
    #[cfg(feature = "draco")]
    draco::decode_primitives,
];

pub(super) fn import(source: &mut Source<'_>) -> Result<ImportedModel, AssetError> {
    let Container { json, binary } =
        Container::open(source.bytes()?).map_err(|message| source.error(message))?;
    let mut root = read(source, &Document::from_text(source.path(), decode_escaping(&json))?)?;
    let mut buffers = Buffers::load(source, &root, binary)?;
    (DECODERS.iter().try_for_each(|decode| decode(&mut root, &mut buffers)))
        .and_then(|()| convert(source, &root, &buffers))
        .map_err(|message| source.error(message))
}

fn convert(
    source: &mut Source<'_>,
    root: &Root,
    buffers: &Buffers,
) -> Result<ImportedModel, String> {
    let (mut nodes, numbers) = nodes(root)?;
    deformers::attach(source, root, &numbers, &mut nodes);
    let mut animations = Animations::default();
    if !root.skins.is_empty() {
        animations.skins = skins::read(source, root, buffers, &mut nodes);
        skins::place(root, buffers, &numbers, &mut nodes)?;
    }
    if root.nodes.iter().any(|node| node.extensions.instancing.is_some()) {
        nodes = instancing::expand(root, buffers, &numbers, nodes)?;
    }
    let mut import = ImportedModel { nodes, ..ImportedModel::default() };
    let images = images::convert(source.path(), root, buffers, &mut import)?;
    let (materials, uv_sets) = materials::convert(source, root, &images)?;
    import.meshes = primitives::convert(source, root, buffers, &uv_sets)?;
    import.materials = materials;
    for (number, clip) in root.animations.iter().enumerate() {
        animations.try_clip(source, number, |all| animations::read(root, buffers, clip, all));
    }
    animations.finish(source, &mut import);
    Ok(import)
}

/// Checks the version, extensions and limits first, so that an error gives the true cause.
fn read(source: &mut Source<'_>, document: &Document) -> Result<Root, AssetError> {
    let root = document.root();
    let version = (root.get("asset").and_then(|asset| asset.get("version")))
        .ok_or_else(|| root.error("this is not a glTF file: it has no \"asset\" with a version"))?;
    let number: String = version.read()?;
    if number.split('.').next() != Some("2") {
        let message = format!("this is glTF {}, and only 2.0 is read", excerpt(&number));
        return Err(version.error(message));
    }
    if let Some(warning) = extensions::check(root)? {
        source.warn(source.hint(warning));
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
        let node = |(number, mesh): (usize, &schema::Mesh)| {
            Node::new(mesh.name.clone(), None, NodeTransform::IDENTITY, Some(number))
        };
        return Ok((root.meshes.iter().enumerate().map(node).collect(), Vec::new()));
    }
    let (mut nodes, mut numbers): (Vec<Node>, Vec<usize>) = Default::default();
    let white_level = attachments::white_level(root);
    let mut is_placed = vec![false; root.nodes.len()];
    let mut stack: Vec<(usize, Option<usize>)> =
        top_nodes(root)?.into_iter().rev().map(|number| (number, None)).collect();
    while let Some((number, parent)) = stack.pop() {
        let node = item(&root.nodes, number, "node")?;
        // glTF forbids sharing a node, and allowing it would let a few nodes multiply without end.
        if std::mem::replace(&mut is_placed[number], true) {
            return Err(format!("node {number} has two parents, or lies below itself"));
        }
        stack.extend(node.children.iter().rev().map(|&child| (child, Some(nodes.len()))));
        let named = |message| format!("node {number}: {message}");
        let node = convert_node(root, node, parent, white_level).map_err(named)?;
        nodes.push(Node { id: Some(number), ..node });
        numbers.push(number);
    }
    Ok((nodes, numbers))
}

fn convert_node(
    root: &Root,
    from: &schema::Node,
    parent: Option<usize>,
    white_level: f32,
) -> Result<Node, String> {
    if let Some(mesh) = from.mesh {
        item(&root.meshes, mesh, "mesh")?;
    }
    let light =
        |at| attachments::light(item(&root.extensions.punctual.lights, at, "light")?, white_level);
    let camera = |at| item(&root.cameras, at, "camera").map(attachments::camera);
    Ok(Node {
        hidden: from.extensions.visibility.visible == Some(false),
        light: from.extensions.punctual.light.map(light).transpose()?,
        camera: from.camera.map(camera).transpose()?,
        ..Node::new(from.name.clone(), parent, node_transform(from)?, from.mesh)
    })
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

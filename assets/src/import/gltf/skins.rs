//! Places skinned meshes where their skeletons put them. No vertex is deformed.
//!
//! A skinned mesh ignores its own node's transform, and exporters rely on that: under a skeleton in
//! centimetres, a character would be a hundredth of its size and lie on its back.

use glam::DAffine3;

use super::accessor::first_matrix;
use super::buffers::Buffers;
use super::schema::Root;
use crate::import::parsed::{
    Node, NodeTransform, inherited_hidden, item, mirrored, model_transforms,
};

/// Moves each skinned mesh with its first joint. If that differs from its node's transform, the
/// mesh gets a new root node. `numbers` has the file's index for each of `nodes`.
pub(super) fn place(
    root: &Root,
    buffers: &Buffers,
    numbers: &[usize],
    nodes: &mut Vec<Node>,
) -> Result<(), String> {
    let mut transforms = vec![None; root.nodes.len()];
    for (&number, transform) in numbers.iter().zip(model_transforms(nodes)) {
        transforms[number] = Some(transform);
    }
    let hidden = inherited_hidden(nodes);
    for (place, &number) in numbers.iter().enumerate() {
        let (Some(skin), Some(_)) = (root.nodes[number].skin, nodes[place].mesh) else { continue };
        let named = |message| format!("node {number}: {message}");
        let skin = item(&root.skins, skin, "skin").map_err(named)?;
        let Some(joint) = skin.joints.first().and_then(|&joint| *transforms.get(joint)?) else {
            continue;
        };
        let joint_from_mesh = match skin.inverse_bind_matrices {
            Some(accessor) => first_matrix(root, buffers, accessor).map_err(named)?,
            None => DAffine3::IDENTITY,
        };
        let wanted = joint * mirrored(joint_from_mesh);
        if transforms[number].is_some_and(|own| own.abs_diff_eq(wanted, 1e-5)) {
            continue;
        }
        let transform = NodeTransform::from_matrix(mirrored(wanted)).map_err(named)?;
        let (name, mesh) = (format!("{} Skin", nodes[place].name), nodes[place].mesh.take());
        nodes.push(Node { hidden: hidden[place], ..Node::new(name, None, transform, mesh) });
    }
    Ok(())
}

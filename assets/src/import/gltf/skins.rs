//! Reads skins, and places each skinned mesh where its skeleton puts it, for when it is not posed.
//!
//! A skinned mesh ignores its own node's transform, and exporters rely on that: under a skeleton in
//! centimetres, a character would be a hundredth of its size and lie on its back.

use glam::DAffine3;
use scurry_animation::MAX_JOINTS;

use super::accessor::matrices;
use super::buffers::Buffers;
use super::schema::Root;
use crate::Source;
use crate::import::parsed::{
    Node, NodeTransform, inherited_hidden, item, mirrored, model_transforms,
};
use crate::limits::{MAX_NODES, check_limit};

/// The joints of each skin. A skin that cannot be read is taken off its nodes, with a warning.
pub(super) fn read(
    source: &mut Source<'_>,
    root: &Root,
    buffers: &Buffers,
    nodes: &mut [Node],
) -> Vec<Vec<(usize, DAffine3)>> {
    let (mut skins, mut total) = (Vec::new(), 0);
    for (number, skin) in root.skins.iter().enumerate() {
        total += skin.joints.len();
        let binds = check_limit(skin.joints.len(), MAX_JOINTS, "joints")
            .and_then(|()| check_limit(total, MAX_NODES, "joints in all its skins"))
            .and_then(|()| matrices(root, buffers, skin.inverse_bind_matrices, skin.joints.len()));
        let left_out =
            |cause| source.warn(source.hint(format!("its skin {number} is left out: {cause}")));
        let binds = binds.map_err(left_out).unwrap_or_default().into_iter().map(mirrored);
        skins.push(Vec::from_iter(skin.joints.iter().copied().zip(binds)));
    }
    for deformer in nodes.iter_mut().filter_map(|node| node.deformer.as_mut()) {
        deformer.skin.take_if(|&mut skin| skins[skin].is_empty());
    }
    skins
}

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
        let joint_from_mesh =
            matrices(root, buffers, skin.inverse_bind_matrices, 1).map_err(named)?[0];
        let wanted = joint * mirrored(joint_from_mesh);
        if transforms[number].is_some_and(|own| own.abs_diff_eq(wanted, 1e-5)) {
            continue;
        }
        let transform = NodeTransform::from_matrix(mirrored(wanted)).map_err(named)?;
        let node = nodes[place].part_with_skin(transform, hidden[place]);
        nodes.push(node);
    }
    Ok(())
}

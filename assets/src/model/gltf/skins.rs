//! Stands skinned meshes where their skeletons put them. Nothing is bent.
//!
//! A skinned mesh takes no notice of its own node's transform, and exporters rely on that: under a
//! skeleton in centimetres, a character would be a hundredth of its size and lie on its back.

use glam::DAffine3;

use super::accessor::first_matrix;
use super::buffers::Buffers;
use super::schema::Root;
use crate::model::import::{Node, Placement, mirrored, model_transforms};
use crate::model::item;

/// Moves each skinned mesh as its first joint does. Where that is not as its node does, it gets a
/// new node at the top. `numbers` has the file's number for each of `nodes`.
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
    for (place, &number) in numbers.iter().enumerate() {
        let (Some(skin), Some(_)) = (root.nodes[number].skin, nodes[place].piece) else { continue };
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
        let placement = Placement::from_matrix(mirrored(wanted)).map_err(named)?;
        let (name, piece) = (format!("{} Skin", nodes[place].name), nodes[place].piece.take());
        nodes.push(Node { name, parent: None, placement, piece });
    }
    Ok(())
}

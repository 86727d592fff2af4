//! Turns each instance of `EXT_mesh_gpu_instancing` into a node. The renderer draws nodes that
//! share a mesh together, so they are instances again by the time that they reach the GPU.

use glam::{DQuat, Vec4};

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::schema::{Instancing, Root};
use crate::import::parsed::{Node, NodeTransform};
use crate::limits::{MAX_NODES, check_limit};

/// Moves the mesh of each instanced node to a child for each instance. `numbers` has the file's
/// index for each of the first `nodes`.
pub(super) fn expand(
    root: &Root,
    buffers: &Buffers,
    numbers: &[usize],
    nodes: Vec<Node>,
) -> Result<Vec<Node>, String> {
    let mut total = nodes.len();
    let mut expanded = Vec::with_capacity(total);
    let mut new_places = Vec::with_capacity(total);
    for (place, mut node) in nodes.into_iter().enumerate() {
        let parent = expanded.len();
        new_places.push(parent);
        node.parent = node.parent.map(|old| new_places[old]);
        let instancing = (numbers.get(place).filter(|_| node.mesh.is_some()))
            .and_then(|&number| root.nodes[number].extensions.instancing.as_deref());
        expanded.push(node);
        let Some(instancing) = instancing else { continue };

        let named = |message| format!("node {}: {message}", numbers[place]);
        let instances = Instances::open(root, buffers, instancing).map_err(named)?;
        let Some(count) = instances.count().map_err(named)? else { continue };
        total = total.saturating_add(count);
        check_limit(total, MAX_NODES, "nodes and instances")?;
        let mesh = expanded[parent].mesh.take();
        for at in 0..count {
            let transform = instances.transform(at).map_err(named)?;
            expanded.push(Node::new(format!("Instance {at}"), Some(parent), transform, mesh));
        }
    }
    Ok(expanded)
}

/// The translations, rotations and scales of one node's instances.
struct Instances<'a>([Option<Accessor<'a>>; 3]);

impl<'a> Instances<'a> {
    fn open(root: &Root, buffers: &'a Buffers, from: &Instancing) -> Result<Self, String> {
        let open = |name, width| {
            let number = from.attributes.get(name);
            number.map(|&number| Accessor::open(root, buffers, number, width)).transpose()
        };
        Ok(Self([open("TRANSLATION", 3)?, open("ROTATION", 4)?, open("SCALE", 3)?]))
    }

    /// `None` if the instances have no transforms at all.
    fn count(&self) -> Result<Option<usize>, String> {
        let mut counts = self.0.iter().flatten().map(|list| list.count);
        let first = counts.next();
        match counts.all(|count| Some(count) == first) {
            true => Ok(first),
            false => Err("the attributes of its instances differ in length".to_owned()),
        }
    }

    fn transform(&self, at: usize) -> Result<NodeTransform, String> {
        let read = |list: &Option<Accessor<'_>>, default: Vec4| {
            list.as_ref().map_or(default, |list| list.vector(at)).as_dvec4()
        };
        let [translations, rotations, scales] = &self.0;
        NodeTransform::new(
            read(translations, Vec4::ZERO).truncate(),
            DQuat::from_vec4(read(rotations, Vec4::W)),
            read(scales, Vec4::ONE).truncate(),
        )
    }
}

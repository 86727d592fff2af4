//! Reads how an FBX mesh deforms: its first skin, and its blend shapes.
//!
//! A blend channel may pass through in-between shapes on its way to the full one. Each shape
//! becomes a morph target of its own.

use glam::{DAffine3, Vec3};
use scurry_animation::{Deformation, Influence, MAX_JOINTS, MAX_MORPHS, MorphDelta};
use ufbx::{BlendChannel, Matrix, Scene};

use super::vector;
use crate::Source;
use crate::import::parsed::{Deformer, Node, mirrored};
use crate::limits::MAX_MORPH_DELTAS;

/// A mesh's blend channels, in the order of its morph targets.
pub(super) fn channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &BlendChannel> {
    mesh.blend_deformers.into_iter().flat_map(|deformer| &deformer.channels)
}

/// The weight of one of a channel's shapes, at a weight of the channel. It is 1 where that shape is
/// reached, and falls to 0 at the shapes beside it.
pub(super) fn shape_weight(channel: &BlendChannel, shape: usize, weight: f64) -> f32 {
    let reached = |at: usize| channel.keyframes.get(at).map(|key| key.target_weight);
    let own = reached(shape).unwrap_or(1.0);
    let before = shape.checked_sub(1).and_then(reached).unwrap_or(0.0);
    let rising = (weight - before) / (own - before);
    let share = match reached(shape + 1) {
        Some(after) if weight > own && shape + 2 == channel.keyframes.len() => {
            (after - weight) / (after - own)
        }
        Some(after) if weight > own => ((after - weight) / (after - own)).max(0.0),
        _ if shape == 0 => rising,
        _ => rising.max(0.0),
    };
    Some(share as f32).filter(|share| share.is_finite()).unwrap_or(0.0)
}

/// The influences and the deltas of each of a mesh's positions.
pub(super) fn deformation(mesh: &ufbx::Mesh) -> Deformation {
    let mut table = Deformation::default();
    if let Some(skin) = mesh.skin_deformers.into_iter().next() {
        let mut pairs = Vec::new();
        for (at, vertex) in skin.vertices.iter().enumerate() {
            let weights = skin
                .weights
                .iter()
                .skip(vertex.weight_begin as usize)
                .take(vertex.num_weights as usize);
            pairs.clear();
            pairs.extend(
                weights
                    .filter_map(|it| Some((it.cluster_index.try_into().ok()?, it.weight as f32))),
            );
            table.influences.set(at, Influence::of(&mut pairs));
        }
    }
    let shapes = channels(mesh).flat_map(|channel| channel.keyframes.iter()).map(|key| &*key.shape);
    let deltas = shapes.zip(0..MAX_MORPHS as u32).flat_map(|(shape, target)| {
        shape.offset_vertices.iter().enumerate().map(move |(at, &vertex)| {
            let share = shape.offset_weights.get(at).copied().unwrap_or(1.0);
            let read = |list: &[ufbx::Vec3]| {
                let delta = list.get(at).map(|&it| (vector(it) * share).as_vec3());
                delta.filter(|it| it.is_finite()).unwrap_or_default() * Vec3::new(-1.0, 1.0, 1.0)
            };
            let (position, normal) = (read(&shape.position_offsets), read(&shape.normal_offsets));
            (vertex as usize, MorphDelta { target, position, normal })
        })
    });
    // One more than the limit, so that the builder refuses it.
    let deltas =
        deltas.filter(|(vertex, _)| *vertex < mesh.num_vertices).take(MAX_MORPH_DELTAS + 1);
    let mut deltas = Vec::from_iter(deltas);
    deltas.sort_by_key(|(vertex, _)| *vertex);
    for run in deltas.chunk_by(|a, b| a.0 == b.0) {
        table.deltas.set(run[0].0, run.iter().map(|(_, delta)| *delta));
    }
    table
}

/// Gives each node with a skin or blend shapes its [`Deformer`], and returns the skins.
pub(super) fn attach(
    source: &mut Source<'_>,
    scene: &Scene,
    nodes: &mut [Node],
) -> Vec<Vec<(usize, DAffine3)>> {
    let joint = |cluster: &ufbx::SkinCluster| {
        let bone = cluster.bone_node.as_ref()?.element.typed_id as usize;
        Some((bone, mirrored(affine(cluster.geometry_to_bone))))
    };
    let joints = |skin: &ufbx::SkinDeformer| {
        skin.clusters.into_iter().take(MAX_JOINTS).map_while(joint).collect()
    };
    let mut total = 0;
    for node in nodes {
        let Some((id, mesh)) = node.id.and_then(|id| Some((id, scene.nodes[id].mesh.as_deref()?)))
        else {
            continue;
        };
        let morphs = Vec::from_iter(channels(mesh).flat_map(morphs).take(MAX_MORPHS + 1));
        total += morphs.len();
        if total > MAX_MORPHS {
            source.warn(
                source.hint(format!("morph targets beyond the first {MAX_MORPHS} are left out")),
            );
            break;
        }
        let skin =
            mesh.skin_deformers.into_iter().next().map(|skin| skin.element.typed_id as usize);
        node.deformer =
            (skin.is_some() || !morphs.is_empty()).then(|| Deformer { id, skin, morphs }.into());
    }
    scene.skin_deformers.into_iter().map(joints).collect()
}

/// The name and the weight at rest of each of a channel's shapes. The full one has its name.
fn morphs(channel: &BlendChannel) -> impl Iterator<Item = (String, f32)> {
    (0..channel.keyframes.len()).map(move |shape| {
        let name = match shape + 1 == channel.keyframes.len() {
            true => channel.element.name.to_string(),
            false => format!("{} {}", channel.element.name, shape + 1),
        };
        (name, shape_weight(channel, shape, channel.weight))
    })
}

fn affine(matrix: Matrix) -> DAffine3 {
    let Matrix { m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23 } = matrix;
    DAffine3::from_cols_array(&[m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23])
}

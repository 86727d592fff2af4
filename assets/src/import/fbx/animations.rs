//! Reads an FBX take as a clip. ufbx bakes its layers, curves and pivots into straight keys.

use glam::{DVec4, Vec4};
use rustc_hash::FxHashMap;
use scurry_animation::{Interpolation, Property};
use ufbx::{AnimStack, BakeOpts, BakedVec3, BlendChannel, Scene};

use super::deformers::{channels, shape_weight};
use super::{allocator, vector};
use crate::import::rig::{Animations, Target};

/// A take that moves nothing, as many programs write by default, is left out.
pub(super) fn read(
    scene: &Scene,
    take: &AnimStack,
    memory: u64,
    all: &mut Animations,
) -> Result<(), String> {
    let options = BakeOpts {
        temp_allocator: allocator(memory),
        result_allocator: allocator(memory),
        ..BakeOpts::default()
    };
    let baked =
        ufbx::bake_anim(scene, &take.anim, options).map_err(|it| it.description.to_string())?;
    if baked.nodes.is_empty() && baked.elements.is_empty() {
        return Ok(());
    }
    let (start, end) = match take.time_end > take.time_begin {
        true => (take.time_begin, take.time_end),
        false => (baked.key_time_min, baked.key_time_max),
    };
    all.add_clip(&take.element.name, start as f32, (end - start) as f32)?;
    let mut add = |target, keys: Vec<(f64, Vec4)>| {
        all.reserve_keys(keys.len())?;
        let times = Vec::from_iter(keys.iter().map(|(time, _)| (time - start) as f32));
        match keys.is_empty() {
            true => Ok(()),
            false => {
                all.add_channel(target, Interpolation::Linear, &times, keys.iter().map(|it| it.1))
            }
        }
    };
    for node in &baked.nodes {
        let of = |property| Target { id: node.typed_id as usize, property, morph: 0 };
        let point = |key: &BakedVec3| (key.time, vector(key.value).as_vec3().extend(0.0));
        let turn = |&ufbx::BakedQuat { time, value: ufbx::Quat { x, y, z, w }, .. }: &_| {
            (time, DVec4::new(x, y, z, w).as_vec4())
        };
        add(of(Property::Position), node.translation_keys.iter().map(point).collect())?;
        add(of(Property::Rotation), node.rotation_keys.iter().map(turn).collect())?;
        add(of(Property::Scale), node.scale_keys.iter().map(point).collect())?;
    }

    let mut percents = FxHashMap::default();
    for element in &baked.elements {
        let found = element.props.iter().find(|property| &*property.name == "DeformPercent");
        percents.extend(found.map(|property| (element.element_id, &*property.keys)));
    }
    for node in scene.nodes.into_iter().filter(|_| !percents.is_empty()) {
        let shapes = node.mesh.as_deref().into_iter().flat_map(channels);
        let shapes =
            shapes.flat_map(|channel| (0..channel.keyframes.len()).map(move |at| (channel, at)));
        for (morph, (channel, shape)) in shapes.enumerate() {
            let Some(keys) = percents.get(&channel.element.element_id) else { continue };
            let target =
                Target { id: node.element.typed_id as usize, property: Property::Weight, morph };
            add(target, weight_keys(channel, shape, keys))?;
        }
    }
    Ok(())
}

/// The keys of one shape's weight, with one more wherever the channel passes that shape or one
/// beside it.
fn weight_keys(channel: &BlendChannel, shape: usize, percents: &[BakedVec3]) -> Vec<(f64, Vec4)> {
    let near = channel.keyframes.iter().skip(shape.saturating_sub(1)).take(3);
    let mut keys = Vec::from_iter(percents.iter().map(|key| (key.time, key.value.x / 100.0)));
    for at in 1..keys.len() {
        let [(start, from), (end, to)] = [keys[at - 1], keys[at]];
        let passes =
            near.clone().map(|key| ((key.target_weight - from) / (to - from), key.target_weight));
        let within = passes.filter(|(share, _)| 0.0 < *share && *share < 1.0);
        keys.extend(within.map(|(share, weight)| (start + (end - start) * share, weight)));
    }
    keys.sort_by(|a, b| a.0.total_cmp(&b.0));
    keys.into_iter()
        .map(|(time, weight)| (time, Vec4::X * shape_weight(channel, shape, weight)))
        .collect()
}

//! Reads a glTF animation as a clip. Its clock starts at 0, wherever its first key is.

use scurry_animation::{Interpolation, Property};

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::schema::{Animation, Channel, Root};
use crate::import::parsed::item;
use crate::import::rig::{Animations, Target};
use crate::text::excerpt;

pub(super) fn read(
    root: &Root,
    buffers: &Buffers,
    from: &Animation,
    all: &mut Animations,
) -> Result<(), String> {
    let mut duration = 0.0_f32;
    for keyframes in &from.samplers {
        let times = Accessor::open(root, buffers, keyframes.input, 1)?;
        duration =
            duration.max(times.count.checked_sub(1).map_or(0.0, |last| times.vector(last).x));
    }
    all.add_clip(&from.name, 0.0, duration)?;
    from.channels.iter().try_for_each(|channel| read_channel(root, buffers, from, channel, all))
}

fn read_channel(
    root: &Root,
    buffers: &Buffers,
    clip: &Animation,
    Channel { sampler, target }: &Channel,
    all: &mut Animations,
) -> Result<(), String> {
    // Any other channel belongs to an extension, such as one that animates materials.
    let (Some(id), Some((property, width))) = (target.node, property_at(&target.path)) else {
        return Ok(());
    };
    let keyframes = item(&clip.samplers, *sampler, "sampler")?;
    let (interpolation, per_key) = match &*keyframes.interpolation.to_ascii_uppercase() {
        "" | "LINEAR" => (Interpolation::Linear, 1),
        "STEP" => (Interpolation::Step, 1),
        "CUBICSPLINE" => (Interpolation::Cubic, 3),
        other => return Err(format!("there is no interpolation {:?}", excerpt(other))),
    };
    let input = Accessor::open(root, buffers, keyframes.input, 1)?;
    let output = Accessor::open(root, buffers, keyframes.output, width)?;
    all.reserve_keys(input.count.max(output.count / per_key))?;
    let times = Vec::from_iter((0..input.count).map(|key| input.vector(key).x));
    // A key of weights has a value for each of the node's morph targets.
    let stride = if property == Property::Weight {
        output.count / (per_key * times.len()).max(1)
    } else {
        1
    };
    (0..stride.max(1)).try_for_each(|morph| {
        let values = (morph..output.count).step_by(stride.max(1)).map(|at| output.vector(at));
        all.add_channel(Target { id, property, morph }, interpolation, &times, values)
    })
}

/// What a channel's path names, and the numbers in each of its values.
fn property_at(path: &str) -> Option<(Property, usize)> {
    Some(match path {
        "translation" => (Property::Position, 3),
        "rotation" => (Property::Rotation, 4),
        "scale" => (Property::Scale, 3),
        "weights" => (Property::Weight, 1),
        _ => return None,
    })
}

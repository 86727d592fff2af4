//! A clip, laid out for sampling four joints at a time.
//!
//! The four channels of a *track* share their key times, and tracks with the same times share a
//! *timeline*. Exporters mostly key everything in each frame, so a sample takes one search, and a
//! character need not remember its place among the keys.

use std::collections::BTreeMap;

use glam::Vec4;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::envelope::Extents;
use crate::keys::{Keys, Property, locate};
use crate::lanes::{LANES, Lanes, Quatx4, Vec3x4};
use crate::pose::{JointTransform, Pose};
use crate::skeleton::Skeleton;

/// A clip as an importer gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClipSource {
    /// No other clip of its rig has it.
    pub name: SmolStr,
    /// Where it starts on its file's clock, in seconds. Its keys count from there.
    pub start: f32,
    /// Its length in seconds, which may be 0.
    pub duration: f32,
    /// Of two for the same property, the last counts.
    pub channels: Vec<Channel>,
}

/// The keys of one property.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Channel {
    /// The index of a joint, or for a weight, of a morph target.
    pub target: u32,
    /// What the keys set.
    pub property: Property,
    /// The keys.
    pub keys: Keys,
}

pub(crate) struct Clip {
    pub duration: f32,
    timelines: Vec<Timeline>,
    /// Each group of joints that has a channel, with a 1 in each such lane. Likewise for weights.
    pub driven_joints: Vec<(usize, Vec4)>,
    pub driven_weights: Vec<(usize, Vec4)>,
    pub extents: Extents,
}

#[derive(Default)]
struct Timeline {
    times: Vec<f32>,
    positions: Vec<Track<Vec3x4>>,
    rotations: Vec<Track<Quatx4>>,
    scales: Vec<Track<Vec3x4>>,
    weights: Vec<Track<Vec4>>,
}

struct Track<T> {
    group: usize,
    keys: Box<[T]>,
}

impl Clip {
    /// Lays out channels, each given with the index of its target in `skeleton`.
    pub fn new<'a>(
        skeleton: &Skeleton,
        duration: f32,
        channels: impl Iterator<Item = (usize, &'a Channel)>,
    ) -> Self {
        let mut groups: BTreeMap<(Property, usize), [Option<&Keys>; LANES]> = BTreeMap::new();
        let mut driven: [BTreeMap<usize, Vec4>; 2] = Default::default();
        let mut moving = Vec::new();
        for (target, Channel { property, keys, .. }) in channels {
            let (group, lane) = (target / LANES, target % LANES);
            driven[usize::from(*property == Property::Weight)].entry(group).or_default()[lane] =
                1.0;
            if keys.values() != [rest_value(skeleton, *property, target)] {
                groups.entry((*property, group)).or_default()[lane] = Some(keys);
                moving.push((target, *property, keys));
            }
        }
        let mut timelines: BTreeMap<Vec<u32>, Timeline> = BTreeMap::new();
        for ((property, group), lanes) in groups {
            let rest: [Keys; LANES] = std::array::from_fn(|lane| {
                Keys::constant(rest_value(skeleton, property, group * LANES + lane))
            });
            let lanes = std::array::from_fn(|lane| lanes[lane].unwrap_or(&rest[lane]));
            let (times, keys) = merge(property, lanes);
            let bits = times.iter().map(|time| time.to_bits()).collect();
            let timeline = timelines.entry(bits).or_insert(Timeline { times, ..<_>::default() });
            match property {
                Property::Position => timeline.positions.push(Track::new(group, keys)),
                Property::Rotation => timeline.rotations.push(Track::new(group, keys)),
                Property::Scale => timeline.scales.push(Track::new(group, keys)),
                Property::Weight => timeline.weights.push(Track::new(group, keys)),
            }
        }
        let [driven_joints, driven_weights] = driven.map(Vec::from_iter);
        Self {
            duration,
            timelines: timelines.into_values().collect(),
            driven_joints,
            driven_weights,
            extents: Extents::new(skeleton, &moving),
        }
    }

    /// Writes the clip's values at a time over the rest pose, which `pose` must hold.
    #[inline]
    pub fn sample(&self, time: f32, Pose { joints, weights }: &mut Pose) {
        for timeline in &self.timelines {
            let place = locate(&timeline.times, time);
            timeline.positions.iter().for_each(|it| joints[it.group].position = it.at(place));
            timeline.rotations.iter().for_each(|it| joints[it.group].rotation = it.at(place));
            timeline.scales.iter().for_each(|it| joints[it.group].scale = it.at(place));
            timeline.weights.iter().for_each(|it| weights[it.group] = it.at(place));
        }
    }

    /// One joint's position and rotation at a time, with its scale at rest.
    pub fn sample_joint(&self, skeleton: &Skeleton, joint: usize, time: f32) -> JointTransform {
        let mut group = skeleton.rest.joints[joint / LANES];
        for Timeline { times, positions, rotations, .. } in &self.timelines {
            if let Some(track) = positions.iter().find(|it| it.group == joint / LANES) {
                group.position = track.at(locate(times, time));
            }
            if let Some(track) = rotations.iter().find(|it| it.group == joint / LANES) {
                group.rotation = track.at(locate(times, time));
            }
        }
        group.lane(joint % LANES)
    }

    /// Whether the clip has a channel for this joint.
    pub fn drives(&self, joint: usize) -> bool {
        let found = self.driven_joints.binary_search_by_key(&(joint / LANES), |it| it.0);
        found.is_ok_and(|at| self.driven_joints[at].1[joint % LANES] > 0.0)
    }
}

impl<T: Lanes> Track<T> {
    fn new(group: usize, keys: Vec<[Vec4; LANES]>) -> Self {
        Self { group, keys: keys.into_iter().map(T::gather).collect() }
    }

    #[inline(always)]
    fn at(&self, (before, after, share): (usize, usize, f32)) -> T {
        self.keys[before].toward(self.keys[after], Vec4::splat(share))
    }
}

/// The value of a lane that has no channel. It may lie beyond the last joint or morph target.
fn rest_value(skeleton: &Skeleton, property: Property, target: usize) -> Vec4 {
    match property {
        Property::Position => skeleton.rest.joint(target).position.extend(0.0),
        Property::Rotation => skeleton.rest.joint(target).rotation.into(),
        Property::Scale => skeleton.rest.joint(target).scale.extend(0.0),
        Property::Weight => Vec4::X * skeleton.rest.weights()[target],
    }
}

/// Gives four channels a key at every time at which any of them has one.
fn merge(property: Property, lanes: [&Keys; LANES]) -> (Vec<f32>, Vec<[Vec4; LANES]>) {
    let moving = lanes.into_iter().filter(|keys| keys.len() > 1);
    let mut distinct = Vec::from_iter(moving.flat_map(Keys::times).copied());
    distinct.sort_by(f32::total_cmp);
    distinct.dedup();
    distinct.extend(distinct.is_empty().then_some(0.0));
    let (mut times, mut keys) = (Vec::new(), Vec::new());
    for time in distinct {
        let sides = lanes.map(|keys| keys.around(property, time));
        let [before, after] = [0, 1].map(|side| sides.map(|values| values[side]));
        keys.extend(Some(before).filter(|before| *before != after).into_iter().chain([after]));
        times.resize(keys.len(), time);
    }
    (times, keys)
}

//! Bounds a character without posing it.
//!
//! However its joints turn, no vertex is farther from the model's origin than the bones that lead
//! to it are long. Blending never lengthens a bone beyond its longest in any clip, so the bound holds
//! through every cross-fade, mask and IK solve.

use std::collections::BTreeMap;

use glam::Vec4;

use crate::keys::{Keys, Property};
use crate::skeleton::Skeleton;

/// Beyond this a sphere holds any level, and is still safe to compute with.
const MAX_REACH: f32 = 1e9;

/// The extremes of one joint's offset and scale.
#[derive(Clone, Copy)]
struct Extent {
    length: f32,
    least_scale: f32,
    scale: f32,
}

/// The extremes of one clip, for the joints that it moves or scales.
pub(crate) struct Extents {
    joints: Vec<(usize, Extent)>,
    /// The greatest size of a morph target's weight, and at least 1.
    weight: f32,
    /// The bound of the clip alone.
    pub alone: Reach,
}

/// A bound on every pose that some clips can make.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Reach {
    /// The distance of skinned vertices from the model's origin, at morph weights up to 1.
    pub distance: f32,
    /// The greatest size of a morph target's weight, and at least 1.
    pub weight: f32,
}

/// Accumulates the extents of clips, in the order in which they are blended.
#[derive(Default)]
pub(crate) struct Envelope {
    /// The length and the scale of each joint.
    joints: Vec<(f32, f32)>,
    weight: f32,
}

impl Extent {
    fn at_rest(skeleton: &Skeleton, joint: usize) -> Self {
        let rest = &skeleton.joints()[joint].rest;
        let (length, scale) = (rest.position.length(), rest.scale.abs());
        Self { length, least_scale: scale.min_element(), scale: scale.max_element() }
    }
}

impl Extents {
    pub fn new(skeleton: &Skeleton, channels: &[(usize, Property, &Keys)]) -> Self {
        let (mut joints, mut weight) = (BTreeMap::new(), 1.0_f32);
        for &(target, property, keys) in channels {
            let values = keys.values().iter().copied().map(Vec4::abs);
            match property {
                Property::Weight => weight = values.map(|it| it.x).fold(weight, f32::max),
                Property::Rotation => {}
                Property::Position | Property::Scale => {
                    let extent: &mut Extent =
                        joints.entry(target).or_insert_with(|| Extent::at_rest(skeleton, target));
                    for value in values.map(Vec4::truncate) {
                        if property == Property::Position {
                            extent.length = extent.length.max(value.length());
                        } else {
                            extent.least_scale = extent.least_scale.min(value.min_element());
                            extent.scale = extent.scale.max(value.max_element());
                        }
                    }
                }
            }
        }
        let alone = Reach { distance: 0.0, weight };
        let mut extents = Self { joints: joints.into_iter().collect(), weight, alone };
        let mut envelope = Envelope::default();
        envelope.reset(skeleton);
        envelope.blend(&extents);
        extents.alone = envelope.reach(skeleton);
        extents
    }
}

impl Envelope {
    /// Starts again from the rest pose.
    pub fn reset(&mut self, skeleton: &Skeleton) {
        let rest = (0..skeleton.joints().len()).map(|joint| Extent::at_rest(skeleton, joint));
        self.joints.clear();
        self.joints.extend(rest.map(|extent| (extent.length, extent.scale)));
        self.weight = skeleton.morphs().iter().map(|it| it.rest.abs()).fold(1.0, f32::max);
    }

    /// Takes in a clip that is blended at any weight.
    pub fn blend(&mut self, clip: &Extents) {
        for (joint, extent) in &clip.joints {
            let (length, scale) = &mut self.joints[*joint];
            (*length, *scale) = (length.max(extent.length), scale.max(extent.scale));
        }
        self.weight = self.weight.max(clip.weight);
    }

    /// Takes in one of the two clips whose difference is added at this weight.
    pub fn add(&mut self, clip: &Extents, weight: f32) {
        for (joint, extent) in &clip.joints {
            let (length, scale) = &mut self.joints[*joint];
            *length += 2.0 * weight * extent.length;
            *scale *= 1.0 + weight * ((extent.scale / extent.least_scale).min(MAX_REACH) - 1.0);
        }
        self.weight += weight * (clip.weight - 1.0);
    }

    /// Allows for morph weights that are added, up to this size.
    pub fn add_weights(&mut self, weight: f32) {
        self.weight += weight;
    }

    /// Ends the accumulation.
    pub fn reach(&mut self, skeleton: &Skeleton) -> Reach {
        let mut distance = 0.0_f32;
        for (at, joint) in skeleton.joints().iter().enumerate() {
            let (far, grown) = skeleton.parent(at).map_or((0.0, 1.0), |it| self.joints[it]);
            let (length, scale) = self.joints[at];
            let (far, grown) = (far + grown * length, (grown * scale).min(MAX_REACH));
            self.joints[at] = (far, grown);
            if joint.radius > 0.0 {
                distance = distance.max(far + grown * joint.radius);
            }
        }
        Reach { distance: distance.min(MAX_REACH), weight: self.weight.min(MAX_REACH) }
    }
}

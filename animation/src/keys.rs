//! The keys of one property of one joint, in the only form that clips have: straight segments.
//!
//! A step is two keys at one time. A spline, or a wide turn, is cut into segments so short that a
//! straight line between their ends strays by under a thousandth. So sampling has one case.

use glam::{Quat, Vec4};
use serde::{Deserialize, Serialize};

/// How far a segment may stray from a spline, as a share of the range of the spline's values.
const TOLERANCE: f32 = 5e-4;
const MAX_SEGMENTS: usize = 32;
/// The widest turn of one segment. At 20 degrees, a normalised line is 0.01 degrees off the arc.
const MAX_TURN_RADIANS: f32 = 0.35;

/// What keys set. A value is the first fields of a `Vec4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Property {
    /// A joint's offset from its parent.
    Position,
    /// A joint's rotation, as a quaternion.
    Rotation,
    /// A joint's scale.
    Scale,
    /// A morph target's weight.
    Weight,
}

/// How a file's keys are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// Each value holds until the next key.
    Step,
    /// By lines, or for rotations by arcs.
    Linear,
    /// By Hermite splines. Each key has three values: the slope in, the value and the slope out.
    Cubic,
}

/// One or more values, at times that never fall.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Keys {
    times: Vec<f32>,
    values: Vec<Vec4>,
}

impl Keys {
    /// Converts a file's keys. It fails as soon as the result has more than `limit`.
    pub fn new(
        property: Property,
        interpolation: Interpolation,
        times: &[f32],
        values: &[Vec4],
        limit: usize,
    ) -> Result<Self, String> {
        let width = if interpolation == Interpolation::Cubic { 3 } else { 1 };
        check(times, values, width)?;
        let value = |key: usize| property.unit(values[key * width + width / 2]);
        let range = (0..times.len()).map(|key| value(key).distance(value(0))).fold(0.0, f32::max);
        let mut keys = Self::default();
        keys.push(property, times[0], value(0));
        for (key, &[start, end]) in times.array_windows().enumerate() {
            let (from, to) = (value(key), value(key + 1));
            let mut cut = |segments: f32, at: &dyn Fn(f32) -> Vec4| {
                let segments = (segments.ceil() as usize).clamp(1, MAX_SEGMENTS);
                for share in (1..segments).map(|step| step as f32 / segments as f32) {
                    keys.push(property, (start + (end - start) * share).min(end), at(share));
                }
            };
            match (interpolation, property) {
                (Interpolation::Step, _) => keys.push(property, end, from),
                (Interpolation::Linear, Property::Rotation) => {
                    let (from, to) = (Quat::from_vec4(from), Quat::from_vec4(to));
                    cut(from.angle_between(to) / MAX_TURN_RADIANS, &|at| from.slerp(to, at).into());
                }
                (Interpolation::Linear, _) => {}
                (Interpolation::Cubic, _) => {
                    let [out, into] = [2, 3].map(|at| values[3 * key + at] * (end - start));
                    let square = 3.0 * (to - from) - 2.0 * out - into;
                    let cube = 2.0 * (from - to) + out + into;
                    let bend = (2.0 * square).length().max((2.0 * square + 6.0 * cube).length());
                    let range = range.max(out.length() / 4.0).max(into.length() / 4.0);
                    let at = |share| from + (out + (square + cube * share) * share) * share;
                    cut((bend / (8.0 * TOLERANCE * range)).sqrt(), &at);
                }
            }
            keys.push(property, end, to);
            if keys.len() > limit {
                return Err("the file has more keys than the limit".to_owned());
            }
        }
        if keys.values.iter().all(|&value| value == keys.values[0]) {
            keys = Self { times: vec![0.0], values: vec![keys.values[0]] };
        }
        keys.check(property).map(|()| keys)
    }

    /// The number of keys.
    #[expect(clippy::len_without_is_empty, reason = "there is always one")]
    pub fn len(&self) -> usize {
        self.times.len()
    }

    /// Checks keys that were read back from a pack.
    pub(crate) fn check(&self, property: Property) -> Result<(), String> {
        check(&self.times, &self.values, 1)?;
        match property != Property::Rotation || self.values.iter().all(|it| it.is_normalized()) {
            true => Ok(()),
            false => Err("a rotation is not of unit length".to_owned()),
        }
    }

    pub(crate) fn constant(value: Vec4) -> Self {
        Self { times: vec![0.0], values: vec![value] }
    }

    pub(crate) fn times(&self) -> &[f32] {
        &self.times
    }

    pub(crate) fn values(&self) -> &[Vec4] {
        &self.values
    }

    /// The values just before a time, and from it on. They differ only at a step.
    pub(crate) fn around(&self, property: Property, time: f32) -> [Vec4; 2] {
        let first = self.times.partition_point(|&it| it < time);
        let end = self.times.partition_point(|&it| it <= time);
        if first < end {
            return [self.values[first], self.values[end - 1]];
        }
        let (before, after, share) = locate(&self.times, time);
        let (from, to) = (self.values[before], self.values[after]);
        [if from == to { from } else { property.unit(from.lerp(to, share)) }; 2]
    }

    /// Rotations are kept in the hemisphere of the one before, so that a line takes the short way.
    fn push(&mut self, property: Property, time: f32, value: Vec4) {
        let is_opposite = |last: &Vec4| property == Property::Rotation && last.dot(value) < 0.0;
        let sign = if self.values.last().is_some_and(is_opposite) { -1.0 } else { 1.0 };
        self.times.push(time);
        self.values.push(property.unit(value) * sign);
    }
}

impl Property {
    fn unit(self, value: Vec4) -> Vec4 {
        if self == Self::Rotation { value.normalize_or(Vec4::W) } else { value }
    }
}

/// The keys on either side of a time, and how far it is between them. Outside the keys, both are
/// the nearest.
#[inline]
pub(crate) fn locate(times: &[f32], time: f32) -> (usize, usize, f32) {
    let after = times.partition_point(|&it| it <= time);
    match (after.checked_sub(1), times.get(after)) {
        (Some(before), Some(end)) => {
            (before, after, (time - times[before]) / (end - times[before]))
        }
        (before, _) => (before.unwrap_or(0), before.unwrap_or(0), 0.0),
    }
}

fn check(times: &[f32], values: &[Vec4], values_per_key: usize) -> Result<(), String> {
    let (keys, count) = (times.len(), values.len());
    if keys == 0 || count != keys * values_per_key {
        Err(format!("a channel has {keys} times, and {count} values"))
    } else if !times.iter().all(|it| it.is_finite()) || !values.iter().all(|it| it.is_finite()) {
        Err("a key is infinite or not a number".to_owned())
    } else if !times.is_sorted() {
        Err("the times of a channel's keys fall".to_owned())
    } else {
        Ok(())
    }
}

//! Sound banks: named events with variations, and the sounds of surfaces.

use crate::clip::Clip;
use crate::params::{Bus, PITCHES, PlayParams, VOLUMES, Variation};
use crate::sound::{Sound, is_path};
use scurry::{AssetError, Handle, Random, Resource, Source};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// The newest `"version"` of a bank that this build reads.
const VERSION: u32 = 1;

const NOT_NEGATIVE: RangeInclusive<f32> = 0.0..=f32::MAX;

/// A file of named sound events, each with variations, and of the impact sounds of surfaces. The
/// setting `"banks"` lists a game's banks.
///
/// ```json
/// {
///   "version": 1,
///   "events": { "step": { "files": ["./step1.wav", "./step2.wav"], "pitch": [0.9, 1.1] } },
///   "impacts": { "wood": [{ "sound": "step", "minImpulse": 0.1, "fullImpulse": 5 }] }
/// }
/// ```
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Bank {
    pub(crate) events: BTreeMap<String, Event>,
    pub(crate) impacts: BTreeMap<String, Vec<ImpactTier>>,
}

#[derive(Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Event {
    files: Vec<Handle<Clip>>,
    volume: ValueRange,
    pitch: ValueRange,
    bus: Bus,
    min_distance: f32,
    range: f32,
}

/// A fixed number, or a range to pick a random number from.
#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "expected a number, or the lowest and the highest in brackets")]
enum ValueRange {
    Fixed(f32),
    Between([f32; 2]),
}

/// A surface's sound for impacts of at least `min_impulse`.
#[derive(Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct ImpactTier {
    pub sound: Sound,
    pub min_impulse: f32,
    pub full_impulse: f32,
}

impl Default for Event {
    fn default() -> Self {
        let PlayParams { volume, pitch, bus, min_distance, range } = PlayParams::DEFAULT;
        let (volume, pitch) = (ValueRange::Fixed(volume), ValueRange::Fixed(pitch));
        Self { files: Vec::new(), volume, pitch, bus, min_distance, range }
    }
}

impl Default for ImpactTier {
    fn default() -> Self {
        Self { sound: Sound::default(), min_impulse: 0.05, full_impulse: 5.0 }
    }
}

impl Event {
    /// Picks a random variation and returns it with its index, which is `avoid` only if it must be.
    pub fn pick(&self, random: &mut Random, avoid: Option<usize>) -> (Variation, usize) {
        let count = self.files.len();
        let index = match avoid {
            Some(last) if count > 1 => (last + 1 + random.below(count - 1)) % count,
            _ => random.below(count),
        };
        let Self { bus, min_distance, range, .. } = *self;
        let (volume, pitch) = (self.volume.pick(random), self.pitch.pick(random));
        let params = PlayParams { volume, pitch, bus, min_distance, range };
        (Variation { clip: self.files[index].clone(), params }, index)
    }

    fn check(&self, name: &str) -> Result<(), String> {
        if name.is_empty() || is_path(name) {
            return Err("a name needs letters, and none of . / \\ : which mark a path".into());
        }
        if self.files.is_empty() {
            return Err("it needs \"files\"".into());
        }
        self.volume.check("volume", &VOLUMES)?;
        self.pitch.check("pitch", &PITCHES)?;
        ValueRange::Fixed(self.min_distance).check("minDistance", &NOT_NEGATIVE)?;
        ValueRange::Fixed(self.range).check("range", &NOT_NEGATIVE)
    }
}

impl ValueRange {
    fn ends(self) -> [f32; 2] {
        match self {
            Self::Fixed(value) => [value; 2],
            Self::Between(ends) => ends,
        }
    }

    fn pick(self, random: &mut Random) -> f32 {
        let [from, to] = self.ends();
        from + (to - from) * random.fraction()
    }

    fn check(self, name: &str, range: &RangeInclusive<f32>) -> Result<(), String> {
        match self.ends().into_iter().find(|end| !range.contains(end)) {
            Some(end) if end < *range.start() => {
                Err(format!("\"{name}\" is {end}, and the least is {}", range.start()))
            }
            Some(end) => Err(format!("\"{name}\" is {end}, and the most is {}", range.end())),
            None => Ok(()),
        }
    }
}

impl ImpactTier {
    fn check(&self) -> Result<(), String> {
        ValueRange::Fixed(self.min_impulse).check("minImpulse", &NOT_NEGATIVE)?;
        ValueRange::Fixed(self.full_impulse).check("fullImpulse", &NOT_NEGATIVE)
    }
}

impl Resource for Bank {
    const NAME: &str = "Bank";

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        let mut bank: Self = source.versioned_json(VERSION)?;
        for (name, event) in &bank.events {
            (event.check(name))
                .map_err(|cause| source.error(format!("the event \"{name}\": {cause}")))?;
        }
        for (name, tiers) in &mut bank.impacts {
            (tiers.iter().try_for_each(ImpactTier::check))
                .map_err(|cause| source.error(format!("the surface \"{name}\": {cause}")))?;
            tiers.sort_by(|a, b| a.min_impulse.total_cmp(&b.min_impulse));
        }
        Ok(bank)
    }
}

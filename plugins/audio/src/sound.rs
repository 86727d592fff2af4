//! What names a sound, and how that becomes one clip to play.

use crate::bank::Bank;
use crate::clip::Clip;
use crate::plugin::Audio;
use crate::settings::{AudioSettings, Bus};
use scurry::{Error, Handle, Random, Snapshot};
use serde::de::value::StrDeserializer;
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smol_str::SmolStr;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub(crate) const VOLUMES: RangeInclusive<f32> = 0.0..=16.0;
pub(crate) const PITCHES: RangeInclusive<f32> = 0.0625..=16.0;

/// A sound file, or an event of a [`Bank`]. The default is silence.
///
/// In a file it is a text: a path if it has a dot or a slash, and otherwise the name of an event.
/// A path in a file is loaded with that file. One from code is loaded when it is first played, and
/// the frame waits.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sound(pub(crate) Origin);

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    #[default]
    Silence,
    Clip(Handle<Clip>),
    Path(SmolStr),
    Event(SmolStr),
}

/// One playing of a sound: the variation that was drawn.
pub(crate) struct Take {
    pub clip: Handle<Clip>,
    pub style: Style,
}

#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub volume: f32,
    pub pitch: f32,
    pub bus: Bus,
    pub min_distance: f32,
    pub range: f32,
}

/// What a player of a sound changes of its style. The volume and the pitch multiply.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Accent {
    pub volume: f32,
    pub pitch: f32,
    pub bus: Option<Bus>,
    pub min_distance: Option<f32>,
    pub range: Option<f32>,
}

impl Style {
    pub const PLAIN: Self =
        Self { volume: 1.0, pitch: 1.0, bus: Bus::Effects, min_distance: 1.0, range: 0.0 };

    pub fn with(self, accent: Accent) -> Result<Self, Error> {
        let (volume, pitch): (f32, f32) = (self.volume * accent.volume, self.pitch * accent.pitch);
        let min_distance: f32 = accent.min_distance.unwrap_or(self.min_distance);
        let range: f32 = accent.range.unwrap_or(self.range);
        if ![volume, pitch, min_distance, range].into_iter().all(f32::is_finite) {
            return Err(not_finite());
        }
        Ok(Self {
            volume: volume.clamp(*VOLUMES.start(), *VOLUMES.end()),
            pitch: pitch.clamp(*PITCHES.start(), *PITCHES.end()),
            bus: accent.bus.unwrap_or(self.bus),
            min_distance: min_distance.max(0.001),
            range,
        })
    }
}

pub(crate) fn not_finite() -> Error {
    Error::custom("refused a sound with a value that is infinite or not a number")
}

pub(crate) fn is_path(name: &str) -> bool {
    name.contains(['.', '/', '\\', ':'])
}

/// What the last bank to have something has of it.
pub(crate) fn in_banks<T>(world: &Snapshot, mut find: impl FnMut(&Bank) -> Option<T>) -> Option<T> {
    let AudioSettings { banks, .. }: &AudioSettings = world.settings::<Audio>()?;
    banks.iter().rev().map(Handle::get).find_map(|bank: Arc<Bank>| find(&bank))
}

impl Sound {
    /// Whether it names nothing.
    pub fn is_silence(&self) -> bool {
        self.0 == Origin::Silence
    }

    /// Draws a variation, other than the one that `last` says, and notes which it was there.
    pub(crate) fn draw(
        &self,
        world: &Snapshot,
        random: &mut Random,
        last: &mut Option<usize>,
    ) -> Result<Option<Take>, Error> {
        let clip: Handle<Clip> = match &self.0 {
            Origin::Silence => return Ok(None),
            Origin::Clip(clip) => clip.clone(),
            Origin::Path(path) => world.load(path)?,
            Origin::Event(name) => {
                let draw = |bank: &Bank| Some(bank.events.get(name.as_str())?.draw(random, *last));
                let (take, place): (Take, usize) =
                    in_banks(world, draw).ok_or_else(|| unknown("sound event", name))?;
                *last = Some(place);
                return Ok(Some(take));
            }
        };
        Ok(Some(Take { clip, style: Style::PLAIN }))
    }
}

pub(crate) fn unknown(what: &str, name: &str) -> Error {
    Error::custom(format_args!("none of the \"banks\" of \"Audio\" has the {what} \"{name}\""))
}

impl From<&str> for Sound {
    fn from(name: &str) -> Self {
        Self(match name {
            "" => Origin::Silence,
            path if is_path(path) => Origin::Path(path.into()),
            event => Origin::Event(event.into()),
        })
    }
}

impl From<Handle<Clip>> for Sound {
    fn from(clip: Handle<Clip>) -> Self {
        Self(Origin::Clip(clip))
    }
}

impl From<&Sound> for Sound {
    fn from(sound: &Sound) -> Self {
        sound.clone()
    }
}

impl Serialize for Sound {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Origin::Silence => serializer.serialize_str(""),
            Origin::Clip(clip) => clip.serialize(serializer),
            Origin::Path(name) | Origin::Event(name) => serializer.serialize_str(name),
        }
    }
}

impl<'de> Deserialize<'de> for Sound {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PathOrEvent)
    }
}

struct PathOrEvent;

impl<'de> Visitor<'de> for PathOrEvent {
    type Value = Sound;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the path of a sound, or the name of an event")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Sound, E> {
        match is_path(name) {
            true => Handle::<Clip>::deserialize(StrDeserializer::new(name)).map(Sound::from),
            false => Ok(name.into()),
        }
    }

    fn visit_unit<E: de::Error>(self) -> Result<Sound, E> {
        Ok(Sound::default())
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Sound, D::Error> {
        inner.deserialize_any(self)
    }
}

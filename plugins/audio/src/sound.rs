//! A reference to a sound, in code and in files.

use crate::clip::Clip;
use scurry::Handle;
use scurry_assets::Loans;
use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smol_str::SmolStr;
use std::fmt;

/// A sound file, or an event of a [`Bank`](crate::Bank). The default is silence.
///
/// In a file it is a string: a path if it has a dot or a slash, and otherwise an event's name. A
/// path in a file is loaded with that file. A path from code is loaded when it is first played,
/// which blocks the frame.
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

pub(crate) fn is_path(name: &str) -> bool {
    name.contains(['.', '/', '\\', ':'])
}

impl Sound {
    /// Whether this is the default, which plays nothing.
    pub fn is_silence(&self) -> bool {
        self.0 == Origin::Silence
    }

    /// The sound's clip, if that has no file.
    pub(crate) fn made_in_code(&self) -> Option<&Handle<Clip>> {
        match &self.0 {
            Origin::Clip(clip) if clip.path().is_none() => Some(clip),
            _ => None,
        }
    }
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

impl From<&String> for Sound {
    fn from(name: &String) -> Self {
        name.as_str().into()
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
            // A checkpoint must give the path back, where a file gives the clip that it names.
            Origin::Path(_) if let Some(loan) = Loans::lend(self) => {
                serializer.serialize_str(&loan)
            }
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
        if let Some(lent) = Loans::reclaim(name) {
            return Ok(lent);
        }
        match is_path(name) {
            true => Handle::<Clip>::deserialize(StrDeserializer::new(name)).map(Sound::from),
            false => Ok(name.into()),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, saved: A) -> Result<Sound, A::Error> {
        Handle::<Clip>::deserialize(MapAccessDeserializer::new(saved)).map(Sound::from)
    }

    fn visit_unit<E: de::Error>(self) -> Result<Sound, E> {
        Ok(Sound::default())
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Sound, D::Error> {
        inner.deserialize_any(self)
    }
}

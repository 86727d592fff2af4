//! How a [`NutId`] passes through serde: as a path in a file, and anywhere else as a number.
//!
//! A file is read before its nuts have ids. So each path first becomes a *ticket*, a placeholder
//! id, and [`relink`] swaps in the real ids once the nuts exist. This module's thread-local is
//! empty outside [`reading_paths`], [`linking_ids`] and [`marking`].

use super::NutId;
use crate::base::serialize::reread;
use scurry_assets::json::MARK;
use scurry_assets::scoped;
use serde::de::{self, DeserializeOwned, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::cell::RefCell;

/// The newtype name by which a deserialiser can recognise an id.
pub(crate) const NUT_ID: &str = "scurry::NutId";

/// Starts an id in a saved game, where a scene has a path. The id's number follows.
pub(crate) const ID_PREFIX: &str = "$id:";
/// The slot of every ticket. Ticket number `n` has the generation `2n + 1`.
const TICKET_SLOT: u32 = u32::MAX - 1;

enum Mode {
    /// The paths read so far, indexed by ticket number.
    Reading(Vec<String>),
    /// The real id for each ticket, and whether any ticket has been seen.
    Linking(Vec<NutId>, bool),
    Marking,
}

thread_local! {
    static MODE: RefCell<Option<Mode>> = const { RefCell::new(None) };
}

/// Runs `work`, during which this thread reads a path as a ticket.
pub(crate) fn reading_paths<R>(work: impl FnOnce() -> R) -> R {
    scoped(&MODE, Mode::Reading(Vec::new()), work)
}

/// Takes the paths read since the last call, and restarts ticket numbers at 0.
#[inline]
pub(crate) fn take_paths() -> Vec<String> {
    MODE.with_borrow_mut(|mode| match mode {
        Some(Mode::Reading(paths)) => std::mem::take(paths),
        _ => Vec::new(),
    })
}

/// Runs `work`, in which [`relink`] exchanges tickets for these ids.
pub(crate) fn linking_ids<R>(ids: Vec<NutId>, work: impl FnOnce() -> R) -> R {
    scoped(&MODE, Mode::Linking(ids, false), work)
}

/// Replaces the tickets in a freshly read value with real ids. A value with none is untouched.
pub(crate) fn relink<T: Serialize + DeserializeOwned>(value: &mut T) -> serde_json::Result<()> {
    reread(value, || {
        MODE.with_borrow_mut(|mode| match mode {
            Some(Mode::Linking(_, has_met)) => std::mem::take(has_met),
            _ => false,
        })
    })
}

/// Runs `work`, during which this thread writes ids as tagged strings that [`marked`] parses.
pub(crate) fn marking<R>(work: impl FnOnce() -> R) -> R {
    scoped(&MODE, Mode::Marking, work)
}

/// The id in a tagged string that was written under [`marking`].
pub(crate) fn marked(text: &str) -> Option<NutId> {
    text.strip_prefix(MARK)?.strip_prefix('n')?.parse::<u64>().ok().map(NutId::from)
}

impl Serialize for NutId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (id, is_marked) = MODE.with_borrow_mut(|mode| match mode {
            Some(Mode::Linking(ids, has_met)) if self.slot == TICKET_SLOT => {
                *has_met = true;
                (ids.get(self.generation as usize / 2).copied().unwrap_or_default(), false)
            }
            mode => (*self, matches!(mode, Some(Mode::Marking))),
        });
        if is_marked && serializer.is_human_readable() {
            return serializer.serialize_str(&format!("{MARK}n{}", u64::from(id)));
        }
        serializer.serialize_u64(id.into())
    }
}

impl<'de> Deserialize<'de> for NutId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return u64::deserialize(deserializer).map(Self::from);
        }
        deserializer.deserialize_newtype_struct(NUT_ID, PathOrNumber)
    }
}

struct PathOrNumber;

fn is_reading() -> bool {
    MODE.with_borrow(|mode| matches!(mode, Some(Mode::Reading(_))))
}

impl<'de> Visitor<'de> for PathOrNumber {
    type Value = NutId;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if is_reading() { "the path of a nut, such as \"../Door\"" } else { "an id" })
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<NutId, D::Error> {
        inner.deserialize_any(self)
    }

    fn visit_unit<E>(self) -> Result<NutId, E> {
        Ok(NutId::NONE)
    }

    /// Files must use paths, since a number would name whichever nut happened to get that id.
    fn visit_u64<E: de::Error>(self, bits: u64) -> Result<NutId, E> {
        if is_reading() {
            return Err(E::invalid_type(de::Unexpected::Unsigned(bits), &self));
        }
        Ok(bits.into())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<NutId, E> {
        let id = MODE.with_borrow_mut(|mode| match mode {
            _ if text.is_empty() => Some(NutId::NONE),
            _ if let Some(number) = text.strip_prefix(ID_PREFIX) => {
                number.parse::<u64>().ok().map(NutId::from)
            }
            Some(Mode::Reading(paths)) => {
                paths.push(text.into());
                Some(NutId { slot: TICKET_SLOT, generation: paths.len() as u32 * 2 - 1 })
            }
            // JSON writes an id that is a map's key as a string of digits.
            _ => text.parse::<u64>().ok().map(NutId::from),
        });
        id.ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &self))
    }
}

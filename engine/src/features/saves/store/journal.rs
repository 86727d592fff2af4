//! Saved games in recordings. They are input to a run, so a recording holds the saves that its run
//! read, and a replay reads those in place of the player's own.

use crate::base::StateHasher;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Saved games in memory, by name. A save has no text if its run listed it and never loaded it.
pub(super) type MemorySaves = BTreeMap<String, Option<String>>;

/// The reads of the save folder in one frame, without those that a replay already has by then.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SaveReads {
    /// The frame's first listing of the folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    names: Option<Vec<String>>,
    /// The saves that the frame loaded, by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    texts: BTreeMap<String, String>,
}

/// Collects the [`SaveReads`] of a run that is being recorded.
#[derive(Default)]
pub(super) struct Journal {
    reads: SaveReads,
    /// The latest recorded listing, unless a save has been written since.
    known_names: Option<Vec<String>>,
    /// The hash of each save whose text a replay has, because the run recorded it or wrote it.
    known_texts: BTreeMap<String, u64>,
}

impl SaveReads {
    pub fn is_empty(&self) -> bool {
        self.names.is_none() && self.texts.is_empty()
    }

    /// Makes a replay's saves look as the recorded frame found them.
    pub(super) fn apply(self, saves: &mut MemorySaves) {
        if let Some(names) = self.names {
            let entry = |name| saves.remove_entry(&name).unwrap_or((name, None));
            *saves = names.into_iter().map(entry).collect();
        }
        saves.extend(self.texts.into_iter().map(|(name, text)| (name, Some(text))));
    }
}

impl Journal {
    pub fn listed(&mut self, names: &[String]) {
        if self.reads.names.is_none() && self.known_names.as_deref() != Some(names) {
            self.known_texts.retain(|name, _| names.contains(name));
            self.known_names = Some(names.into());
            self.reads.names = Some(names.into());
        }
    }

    pub fn loaded(&mut self, name: &str, text: &str) {
        let hash = StateHasher::of(text);
        if self.known_texts.insert(name.into(), hash) != Some(hash) {
            self.reads.texts.insert(name.into(), text.into());
        }
    }

    pub fn saved(&mut self, name: &str, text: &str) {
        self.known_names = None;
        self.known_texts.insert(name.into(), StateHasher::of(text));
    }

    /// The reads since the last call.
    pub fn take(&mut self) -> SaveReads {
        std::mem::take(&mut self.reads)
    }
}

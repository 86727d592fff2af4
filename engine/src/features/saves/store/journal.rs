//! Saved games in recordings. They are input to a run, so a recording holds the saves that its run
//! read, and a replay reads those in place of the player's own.

use super::{Memory, SaveInfo};
use crate::base::StateHasher;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The reads of the save folder in one frame, without those that a replay already has by then.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SaveReads {
    #[serde(skip_serializing_if = "Option::is_none")]
    list: Option<Vec<SaveInfo>>,
    /// The saves that the frame loaded, by name. `None` is one that could not be read.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    texts: BTreeMap<String, Option<String>>,
}

/// Collects the [`SaveReads`] of a run that is being recorded.
#[derive(Default)]
pub(super) struct Journal {
    reads: SaveReads,
    /// The latest recorded listing, and the hash of the latest recorded text of each save.
    known_list: Vec<SaveInfo>,
    known_texts: BTreeMap<String, u64>,
}

impl SaveReads {
    pub fn is_empty(&self) -> bool {
        self.list.is_none() && self.texts.is_empty()
    }

    /// Makes a replay's saves look as the recorded frame found them.
    pub(super) fn apply(self, memory: &mut Memory) {
        if let Some(list) = self.list {
            memory.infos = list.into_iter().map(|info| (info.name.clone(), Some(info))).collect();
        }
        memory.texts.extend(self.texts);
    }
}

impl Journal {
    pub fn listed(&mut self, list: &[SaveInfo]) {
        if self.known_list != list {
            self.known_list = list.into();
            self.reads.list = Some(list.into());
        }
    }

    pub fn loaded(&mut self, name: &str, text: Option<&str>) {
        let hash = StateHasher::of(&text);
        if self.known_texts.insert(name.into(), hash) != Some(hash) {
            self.reads.texts.insert(name.into(), text.map(String::from));
        }
    }

    /// The reads since the last call.
    pub fn take(&mut self) -> SaveReads {
        std::mem::take(&mut self.reads)
    }
}

//! The nuts of each script, so that a query by script costs what it finds.

use crate::base::CowBox;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::collections::{BTreeMap, BTreeSet};

/// The slots of each script's nuts, by the script's file name and then by its path.
#[derive(Clone, Default)]
pub(super) struct ScriptIndex(CowBox<FxHashMap<SmolStr, BTreeMap<SmolStr, Slots>>>);

type Slots = CowBox<BTreeSet<u32>>;

impl ScriptIndex {
    pub fn insert(&mut self, path: &str, slot: u32) {
        match self.0.get_mut(file_name(path)).and_then(|scripts| scripts.get_mut(path)) {
            Some(slots) => _ = slots.insert(slot),
            None => {
                let scripts = self.0.entry(file_name(path).into()).or_default();
                scripts.insert(path.into(), CowBox::new([slot].into()));
            }
        }
    }

    pub fn remove(&mut self, path: &str, slot: u32) {
        let Some(scripts) = self.0.get_mut(file_name(path)) else { return };
        if scripts.get_mut(path).is_some_and(|slots| slots.remove(&slot) && slots.is_empty()) {
            scripts.remove(path);
            if scripts.is_empty() {
                self.0.remove(file_name(path));
            }
        }
    }

    /// The slots of each script whose path is `end`, or has it after a slash. Sorted by path.
    pub fn ending_in<'a>(&'a self, end: &str) -> impl Iterator<Item = &'a BTreeSet<u32>> {
        let scripts = self.0.get(file_name(end)).into_iter().flatten();
        scripts.filter(move |(path, _)| ends_in(path, end)).map(|(_, slots)| &**slots)
    }

    /// Each slot, with its script's path.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &str)> {
        let scripts = self.0.values().flatten();
        scripts.flat_map(|(path, slots)| slots.iter().map(|&slot| (slot, path.as_str())))
    }
}

/// Whether a path is `end`, or has it after a slash.
pub(super) fn ends_in(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|start| start.is_empty() || start.ends_with('/'))
}

fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

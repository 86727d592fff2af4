//! Resolves the paths in files to nut ids, and remembers the paths that lead to no nut.

use super::World;
use crate::base::{ErrorKind, NutId};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Marks a path in an extension's saved JSON, where no Rust type tells it from other strings.
pub(crate) const PATH_PREFIX: &str = "$nut:";

/// The paths that led to no nut. Each gets a dummy id, so that saving writes the path back.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct UnresolvedPaths {
    paths: Vec<String>,
    ids: FxHashMap<String, NutId>,
    /// Whether each subtree of this world stands alone, so that no path leads out of one.
    pub is_isolated: bool,
}

impl UnresolvedPaths {
    /// The path that an id stands for, if that path led nowhere.
    pub fn path_of(&self, id: NutId) -> Option<&str> {
        let number = (id.generation as usize / 2).checked_sub(1)?;
        self.paths.get(number).filter(|_| id.slot == NutId::NONE.slot).map(String::as_str)
    }

    pub fn id_of(&mut self, path: String) -> NutId {
        *self.ids.entry(path).or_insert_with_key(|path| {
            self.paths.push(path.clone());
            NutId { generation: self.paths.len() as u32 * 2 + 1, ..NutId::NONE }
        })
    }
}

impl World {
    /// The nut at a path from the nut `from`. Reports a path that leads to no nut.
    pub(crate) fn resolve_path(&mut self, from: NutId, path: &str) -> NutId {
        if path.is_empty() {
            return NutId::NONE;
        } else if !self.private.unresolved_paths.is_isolated {
            match self.tree.follow(from.slot, path) {
                Some(slot) => return self.tree.id(slot),
                None => self.report_at(from, ErrorKind::NoSuchTarget, &[&path, &""]),
            }
        }
        self.private.unresolved_paths.id_of(path.into())
    }
}

/// Replaces the paths in an extension's saved JSON with ids. Paths start from `nut`.
pub(crate) fn link_extension(world: &mut World, nut: NutId, value: &mut Value) {
    let id_of = |world: &mut World, text: &str| -> Option<u64> {
        Some(world.resolve_path(nut, text.strip_prefix(PATH_PREFIX)?).into())
    };
    match value {
        Value::String(text) => {
            if let Some(id) = id_of(world, text) {
                *value = id.into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| link_extension(world, nut, item)),
        Value::Object(entries) => {
            for (key, mut item) in std::mem::take(entries) {
                link_extension(world, nut, &mut item);
                entries.insert(id_of(world, &key).map_or(key, |id| id.to_string()), item);
            }
        }
        _ => {}
    }
}

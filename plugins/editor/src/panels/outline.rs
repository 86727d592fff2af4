//! The hierarchy's visible rows. They are rebuilt only when the scene's structure changes, so a
//! frame's cost depends only on the rows on screen.

use crate::document::{Key, Tree};
use crate::form::matches;
use crate::session::Session;
use rustc_hash::FxHashSet;
use scurry::World;

#[derive(Clone, Copy)]
pub struct Row {
    pub nut: Key,
    pub depth: usize,
}

#[derive(Default)]
pub struct Outline {
    pub rows: Vec<Row>,
    /// The root is always unfolded.
    unfolded: FxHashSet<Key>,
    /// The session's outline counter and the search that `rows` was built for. `None` if stale.
    listed: Option<(u64, String)>,
}

impl Outline {
    pub fn is_unfolded(&self, nut: Key) -> bool {
        self.unfolded.contains(&nut)
    }

    pub fn set_unfolded(&mut self, nut: Key, is_unfolded: bool) {
        if if is_unfolded { self.unfolded.insert(nut) } else { self.unfolded.remove(&nut) } {
            self.listed = None;
        }
    }

    pub fn position(&self, nut: Key) -> Option<usize> {
        self.rows.iter().position(|row| row.nut == nut)
    }

    /// Rebuilds stale rows. A search gives a flat list of the nuts that match by name or type.
    pub fn refresh(&mut self, search: &str, session: &mut Session, world: &World) {
        if self.listed.as_ref().is_some_and(|it| it.0 == session.outline && it.1 == search) {
            return;
        }
        let root = session.files.document.root();
        self.unfolded.iter().chain([&root]).for_each(|&nut| session.list_parts(nut, world));
        self.listed = Some((session.outline, search.into()));
        self.rows.clear();
        let tree = session.tree();
        if !search.trim().is_empty() {
            let is_found =
                |nut: &Key| matches(tree.name(*nut), search) || matches(kind(tree, *nut), search);
            let found = tree.subtree(root).filter(is_found);
            return self.rows.extend(found.map(|nut| Row { nut, depth: 0 }));
        }
        let mut stack = vec![Row { nut: root, depth: 0 }];
        while let Some(row @ Row { nut, depth }) = stack.pop() {
            self.rows.push(row);
            if nut == root || self.is_unfolded(nut) {
                let children = session.mirror.parts(nut).iter().chain(tree.children(nut)).rev();
                stack.extend(children.map(|&nut| Row { nut, depth: depth + 1 }));
            }
        }
    }
}

/// A row's type label.
pub fn kind(tree: &Tree, nut: Key) -> &str {
    let is_prefab = tree.text_of(nut, "prefab").is_some();
    if is_prefab { "prefab" } else { tree.text_of(nut, "type").unwrap_or("") }
}

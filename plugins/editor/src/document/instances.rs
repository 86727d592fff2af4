//! Keeps other scenes in step with a prefab. When its nuts are renamed or moved, the overrides of
//! its instances and the paths that lead into them follow, through any depth of prefabs.

use super::file_paths::same_file;
use super::paths::{Paths, Target};
use super::references::{PathRewriter, REMOVED, WrittenPath, removed, written_paths};
use super::transaction::Transaction;
use super::tree::{FileId, Key};
use super::{CopiedNuts, Document};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The engine's limit on a chain of prefabs. It also ends a cycle.
const MAX_DEPTH: usize = 64;

/// A path in another scene that ends within the prefab that is being edited.
#[derive(Clone)]
pub(super) struct InwardPath {
    holder: Key,
    /// The path as a property has it. `None` for the key of an override.
    written: Option<WrittenPath>,
    /// The path up to the prefab's root, and on from there.
    outside: String,
    within: String,
    target: Target,
}

/// One holder's new paths, by their old ones.
#[derive(Default)]
struct Rewrites {
    overrides: FxHashMap<String, String>,
    paths: FxHashMap<WrittenPath, String>,
}

/// Follows paths through instances, into the open scenes that they place.
struct Resolver<'d> {
    document: &'d Document,
    /// A cache of the open scene at each spelling of a path.
    scenes: FxHashMap<&'d str, Option<(FileId, Paths<'d>)>>,
}

impl InwardPath {
    /// Remaps the target to its copy, if it has one.
    pub fn among(mut self, copies: &FxHashMap<Key, Key>) -> Self {
        self.target.nut = copies.get(&self.target.nut).copied().unwrap_or(self.target.nut);
        self
    }
}

impl<'d> Resolver<'d> {
    fn placed_by(&mut self, nut: Key) -> Option<&mut (FileId, Paths<'d>)> {
        let (document, tree) = (self.document, self.document.tree());
        let path = tree.prefab(nut)?;
        let open =
            || document.scene_at(path).map(|it| (it, Paths::new(tree, document.root_of(it))));
        self.scenes.entry(path).or_insert_with(open).as_mut()
    }

    /// The end of a path from an instance that lies within `prefab`, and the nut that it leads to.
    fn follow(&mut self, instance: Key, path: &str, prefab: FileId) -> Option<(String, Target)> {
        let mut at = Target { nut: instance, inside: path.into() };
        for _ in 0..MAX_DEPTH {
            let (file, paths) = self.placed_by(at.nut).filter(|_| !at.inside.is_empty())?;
            let next = paths.follow(paths.root, &at.inside)?;
            if *file == prefab {
                return Some((at.inside, next));
            }
            at = next;
        }
        None
    }
}

impl Document {
    /// The open scene at a path, in any spelling.
    pub(super) fn scene_at(&self, path: &str) -> Option<FileId> {
        let is_it =
            |(file, own): &(FileId, &str)| file.is_scene && !own.is_empty() && same_file(own, path);
        self.all_files().find(is_it).map(|(file, _)| file)
    }

    /// The paths in the other scenes that lead to nuts of `prefab`.
    pub(super) fn paths_into(&self, prefab: FileId) -> Vec<InwardPath> {
        let (tree, mut found) = (self.tree(), Vec::new());
        let mut resolver = Resolver { document: self, scenes: FxHashMap::default() };
        let is_other =
            |it: &FileId| it.is_scene && *it != prefab && self.check_editable(*it).is_ok();
        for root in self.all_files().map(|it| it.0).filter(is_other).map(|it| self.root_of(it)) {
            let mut instances = Vec::from_iter(tree.subtree(root));
            instances.retain(|&nut| resolver.placed_by(nut).is_some());
            if instances.is_empty() {
                continue;
            }
            let mut add = |holder, written: Option<WrittenPath>, instance, inside: &str| {
                let (within, target) = resolver.follow(instance, inside, prefab)?;
                let whole = written.as_ref().map_or(inside, |it| &it.path);
                let outside = whole.strip_suffix(&within)?.into();
                found.push(InwardPath { holder, written, outside, within, target });
                Some(())
            };
            for nut in instances {
                tree.overrides(nut).for_each(|(path, _)| _ = add(nut, None, nut, path));
            }
            for it in Paths::new(tree, root).references(&self.reference_keys) {
                add(it.holder, Some(it.written), it.target.nut, &it.target.inside);
            }
        }
        found
    }

    /// The paths in the other scenes that have led nowhere since the clipboard's nuts were cut.
    pub(super) fn orphans_of(&self, clip: &CopiedNuts) -> Vec<InwardPath> {
        let (tree, cut, mut paths) = (self.tree(), self.cut_nuts(clip), self.paths());
        let is_written =
            |InwardPath { holder, written, outside, within, .. }: &InwardPath| match written {
                Some(it) => {
                    written_paths(tree.properties(*holder), &self.reference_keys).contains(it)
                }
                None => {
                    tree.overrides(*holder).any(|(path, _)| path == format!("{outside}{within}"))
                }
            };
        let is_orphan = |it: &&InwardPath| {
            cut.contains(&it.target.nut)
                && self.check_editable(tree.file(it.holder)).is_ok()
                && is_written(it)
                && paths
                    .follow(self.root(), &it.within)
                    .is_none_or(|now| now.inside != it.target.inside)
        };
        self.orphans.iter().filter(is_orphan).cloned().collect()
    }
}

impl Transaction<'_> {
    /// Rewrites each of the paths, as found before the command, that has lost its target.
    /// Those whose targets were removed are recorded, for a paste to repair.
    pub(super) fn mend_instances(&mut self) {
        let mut paths = Paths::new(self.document.tree(), self.root);
        let (mut all, mut orphans) = (BTreeMap::<Key, Rewrites>::new(), Vec::new());
        for mut path in std::mem::take(&mut self.inward) {
            let InwardPath { holder, written, outside, within, target } = &mut path;
            let is_removed = !paths.contains(target.nut);
            let new = match paths.follow(self.root, within) {
                Some(now) if now == *target => continue,
                _ if !is_removed => {
                    let to_nut = paths.between(Some(self.root), target.nut);
                    Some(format!("{to_nut}/{}", target.inside).trim_end_matches('/').into())
                }
                Some(now) if now.inside == target.inside => Some(removed(within, target)),
                _ => None,
            };
            if let Some(new) = new {
                let (rewrites, whole) =
                    (all.entry(*holder).or_default(), format!("{outside}{new}"));
                match written {
                    Some(it) => rewrites.paths.insert(it.replace(whole.clone()), whole),
                    None => rewrites.overrides.insert(format!("{outside}{within}"), whole),
                };
                *within = new;
            }
            orphans.extend(is_removed.then_some(path));
        }
        self.document.orphans.extend(orphans);
        for (holder, Rewrites { overrides, paths }) in all {
            let mut properties = self.document.tree().properties(holder).clone();
            PathRewriter { keys: &self.document.reference_keys, paths }.rewrite(&mut properties);
            self.change(holder, |data| data.properties = properties);
            if !overrides.is_empty() {
                self.change_overrides(holder, |all| {
                    for (path, value) in std::mem::take(all) {
                        let mut path =
                            overrides.get(path.trim_start_matches("./")).cloned().unwrap_or(path);
                        // An override that named no nut may have the new path already. Keep both.
                        while all.contains_key(&path) {
                            path += REMOVED;
                        }
                        all.insert(path, value);
                    }
                });
            }
        }
    }
}

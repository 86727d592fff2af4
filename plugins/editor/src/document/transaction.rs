//! Executes commands, as swaps in the history.

use super::command::{Command, Place};
use super::file_moves::FileMoves;
use super::history::Swap;
use super::instances::InwardPath;
use super::references::{PathRewriter, Reference, WrittenPath};
use super::tree::{FILE_KEYS, FileId, Key, NutData, Tree, assign, is_among};
use super::{CopiedNuts, Document, Paths};
use rustc_hash::{FxHashMap, FxHashSet};
use scurry::Error;
use scurry::files::{self, same_name};
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::Arc;

impl Document {
    /// Executes a command within the open undo step, which gets this label unless it has one.
    /// Returns the topmost nuts that it made or moved. A refused command changes nothing.
    ///
    /// Paths in properties are rewritten, so that they keep their targets. So are the overrides of
    /// the open scenes that place this one.
    pub fn apply(&mut self, label: &str, command: Command) -> Result<Vec<Key>, Error> {
        let file = match &command {
            Command::Replace { .. } | Command::MoveFiles(_) => None,
            Command::Set { nut, .. } | Command::Collapse(nut, _) => Some(self.tree().file(*nut)),
            Command::Revert(nut) | Command::ApplyToPrefab(nut) => Some(self.tree().file(*nut)),
            _ => Some(self.scene()),
        };
        file.map_or(Ok(()), |file| self.check_editable(file))?;
        self.apply_in(file.filter(|it| it.is_scene).unwrap_or(self.scene()), label, command)
    }

    /// Like `apply`, for a command whose nuts are those of any editable scene.
    pub(super) fn apply_in(
        &mut self,
        scene: FileId,
        label: &str,
        command: Command,
    ) -> Result<Vec<Key>, Error> {
        let root = self.root_of(scene);
        let (references, inward) = match command.moves_paths() {
            true => (
                Paths::new(self.tree(), root).references(&self.reference_keys),
                self.paths_into(scene),
            ),
            false => Default::default(),
        };
        let mut transaction = Transaction { document: self, label, root, references, inward };
        let nuts = transaction.execute(command)?;
        transaction.rewrite_paths();
        transaction.mend_instances();
        Ok(nuts)
    }
}

/// A command that is being executed.
pub(super) struct Transaction<'d> {
    pub document: &'d mut Document,
    pub label: &'d str,
    /// The root of the scene that the command arranges.
    pub root: Key,
    /// The references that must have the same targets after the command.
    references: Vec<Reference>,
    /// The same for the paths that lead into the scene from those that place it.
    pub inward: Vec<InwardPath>,
}

impl Transaction<'_> {
    fn execute(&mut self, command: Command) -> Result<Vec<Key>, Error> {
        match command {
            Command::Set { nut, address, value } => self.set(nut, &address, value),
            Command::Insert { place, text } => self.insert(place, &text),
            Command::Paste(place, clip) => self.paste(place, clip),
            Command::Duplicate(nuts) => Ok(self.duplicate(&nuts)),
            Command::Remove(nuts) => {
                self.unlink(&self.document.tree().topmost(self.root, &nuts));
                self.remove_parts(&nuts);
                Ok(Vec::new())
            }
            Command::Revert(nut) => self.revert(nut).map(|()| Vec::new()),
            Command::ApplyToPrefab(nut) => self.apply_to_prefab(nut).map(|()| Vec::new()),
            Command::MoveFiles(moves) => self.move_files(moves),
            Command::Move(nuts, place) => self.move_nuts(self.document.topmost(&nuts), place),
            Command::Collapse(nut, _) if self.document.tree().part(nut).is_some() => {
                Err(Error::custom("that nut is a part of a prefab already"))
            }
            Command::Collapse(nut, properties) => {
                let data = NutData { properties, ..NutData::default() };
                self.swap(nut, Swap::NutData(nut, Arc::new(data)));
                self.swap(nut, Swap::Children(nut, Vec::new()));
                Ok(vec![nut])
            }
            Command::Replace { file, name, bytes } => self.replace(file, &name, &bytes),
        }
    }

    /// Rewrites each reference that no longer reaches its target, and records the dangling ones.
    fn rewrite_paths(&mut self) {
        let mut paths = Paths::new(self.document.tree(), self.root);
        let mut changes: BTreeMap<Key, FxHashMap<WrittenPath, String>> = BTreeMap::new();
        let mut dangling = Vec::new();
        for mut reference in std::mem::take(&mut self.references) {
            if !paths.contains(reference.holder) {
                continue;
            }
            if let Some(new) = paths.updated_path(&reference) {
                let old = std::mem::replace(&mut reference.written, new.clone());
                changes.entry(reference.holder).or_default().insert(old, new.path);
            }
            if !paths.contains(reference.target.nut) {
                dangling.push(reference);
            }
        }
        for (holder, paths) in changes {
            let mut data = NutData::clone(self.document.tree().data(holder));
            PathRewriter { keys: &self.document.reference_keys, paths }
                .rewrite(&mut data.properties);
            self.swap(holder, Swap::NutData(holder, Arc::new(data)));
        }
        for reference in dangling {
            let (holder, path) =
                (self.document.tree().name(reference.holder), &reference.written.path);
            let warning = format!("{holder} refers to \"{path}\", which is not in the scene");
            self.document.warnings.push(Error::warning(warning));
            self.document.dangling.push(reference);
        }
    }

    fn set(
        &mut self,
        nut: Key,
        address: &[String],
        value: Option<Value>,
    ) -> Result<Vec<Key>, Error> {
        let is_in_scene = self.document.tree().file(nut).is_scene;
        if is_in_scene && address.first().is_some_and(|key| same_name(key, "children")) {
            return Err(Error::custom("a nut's children are no property of it"));
        }
        match self.document.tree().part(nut) {
            Some(_) => self.set_override(nut, address, value)?,
            None => self.change(nut, |data| assign(&mut data.properties, address, value)),
        }
        Ok(Vec::new())
    }

    fn insert(&mut self, place: Place, text: &str) -> Result<Vec<Key>, Error> {
        self.check(place, &[])?;
        let parsed = files::Document::parse("the new nuts", text.as_bytes())?;
        let file = self.document.tree().file(self.root);
        let nuts = self.document.contents.tree.read(file, &parsed)?;
        for &nut in &nuts {
            self.change(nut, |data| data.properties.retain(|key, _| !is_among(key, &FILE_KEYS)));
        }
        self.make_names_unique(place.parent, &nuts);
        self.link(&nuts, place);
        Ok(nuts)
    }

    fn paste(&mut self, place: Place, clip: CopiedNuts) -> Result<Vec<Key>, Error> {
        let (dangling, orphans) =
            (self.document.dangling_to(&clip), self.document.orphans_of(&clip));
        let nuts = self.insert(place, &clip.text)?;
        let pasted = nuts.iter().flat_map(|&nut| self.document.tree().subtree(nut));
        let copies = clip.copies(pasted);
        self.references
            .extend(clip.references.into_iter().chain(dangling).map(|it| it.among(&copies)));
        self.inward.extend(orphans.into_iter().map(|it| it.among(&copies)));
        Ok(nuts)
    }

    fn duplicate(&mut self, nuts: &[Key]) -> Vec<Key> {
        let originals = self.document.topmost(nuts);
        let copies: Vec<Key> =
            originals.iter().map(|&nut| self.document.contents.tree.copy(nut)).collect();
        let tree = self.document.tree();
        let pairs = originals.iter().zip(&copies);
        let copy_of: FxHashMap<Key, Key> =
            pairs.flat_map(|(&nut, &copy)| tree.subtree(nut).zip(tree.subtree(copy))).collect();
        let held = self.references.iter().filter(|it| copy_of.contains_key(&it.holder));
        let held_by_copies: Vec<Reference> = held.map(|it| it.clone().among(&copy_of)).collect();
        self.references.extend(held_by_copies);
        for parent in self.parents(&originals) {
            let former: Vec<Key> = self.document.tree().children(parent).into();
            let new: Vec<Key> = former.iter().filter_map(|nut| copy_of.get(nut).copied()).collect();
            self.make_names_unique(parent, &new);
            let both = |nut| std::iter::once(nut).chain(copy_of.get(&nut).copied());
            self.swap(parent, Swap::Children(parent, former.into_iter().flat_map(both).collect()));
        }
        copies
    }

    fn move_nuts(&mut self, nuts: Vec<Key>, place: Place) -> Result<Vec<Key>, Error> {
        self.check(place, &nuts)?;
        let moved: FxHashSet<Key> = nuts.iter().copied().collect();
        let earlier = self.document.tree().children(place.parent).iter().take(place.index);
        let index = earlier.filter(|nut| !moved.contains(nut)).count();
        self.unlink(&nuts);
        self.link(&nuts, Place { index, ..place });
        Ok(nuts)
    }

    fn replace(&mut self, file: FileId, name: &str, bytes: &[u8]) -> Result<Vec<Key>, Error> {
        // Typing replaces the file at every key and nuts are never freed, so add only new nuts.
        let mut parsed = Tree::default();
        let (source, root) = parsed.read_file(file, name, bytes)?;
        let mut stack = Vec::from_iter(root.map(|new| (self.document.root_of(file), new)));
        while let Some((nut, new)) = stack.pop() {
            if !self.document.tree().data(nut).is_same(parsed.data(new)) {
                self.swap(nut, Swap::NutData(nut, Arc::clone(parsed.data(new))));
            }
            let tree = &mut self.document.contents.tree;
            let mut former: FxHashMap<String, Key> = tree.children_by_step(nut).collect();
            let mut children = Vec::new();
            for (step, child) in parsed.children_by_step(new) {
                let add = || tree.add(file, None, Arc::clone(parsed.data(child)));
                let key = former.remove(&step).unwrap_or_else(add);
                children.push(key);
                stack.push((key, child));
            }
            if tree.children(nut) != children {
                self.swap(nut, Swap::Children(nut, children));
            }
        }
        let Document { history, contents, .. } = self.document;
        history.revise(self.label, file, Some(source), contents);
        Ok(Vec::new())
    }

    fn move_files(&mut self, moves: FileMoves) -> Result<Vec<Key>, Error> {
        self.document.commit();
        let mend = |(file, path): (FileId, &str)| {
            let text = moves.mend(path, &self.document.text(file))?;
            Some((file, moves.destination(path).unwrap_or(path).to_owned(), text))
        };
        for (file, path, text) in Vec::from_iter(self.document.all_files().filter_map(mend)) {
            self.replace(file, &path, text.as_bytes())?;
        }
        let Document { history, contents, .. } = self.document;
        history.move_files(self.label, moves, contents);
        Ok(Vec::new())
    }

    /// Refuses a place that is not in the scene, or that lies within one of these nuts.
    fn check(&self, Place { parent, .. }: Place, nuts: &[Key]) -> Result<(), Error> {
        let above: FxHashSet<Key> = self.document.tree().ancestors(parent).collect();
        if !above.contains(&self.root) {
            Err(Error::custom("that place is not in the scene"))
        } else if self.document.tree().part(parent).is_some() {
            Err(Error::custom("open the prefab to put nuts under one of its parts"))
        } else if nuts.iter().any(|nut| above.contains(nut)) {
            Err(Error::custom("a nut cannot be moved into itself"))
        } else {
            Ok(())
        }
    }

    /// Numbers the unlinked nuts whose names are taken under a parent: `Wall 2`, `Wall 3`.
    fn make_names_unique(&mut self, parent: Key, nuts: &[Key]) {
        let name_of = |transaction: &Self, nut| transaction.document.tree().name(nut).into();
        let siblings = self.document.tree().children(parent).iter();
        let mut taken: FxHashSet<String> = siblings.map(|&nut| name_of(self, nut)).collect();
        // The last number tried for each name, so that many equal names take linear time.
        let mut numbers: FxHashMap<String, u64> = FxHashMap::default();
        for &nut in nuts {
            let wanted = name_of(self, nut);
            let is_numbered = |(_, last): &(&str, &str)| last.parse::<u32>().is_ok();
            let bare: &str = wanted.rsplit_once(' ').filter(is_numbered).map_or(&wanted, |it| it.0);
            let mut name = wanted.clone();
            while !taken.insert(name.clone()) {
                let number = numbers.entry(bare.into()).or_insert(1);
                *number += 1;
                name = format!("{bare} {number}");
            }
            if name != wanted {
                let name = Some(name.into());
                self.change(nut, |it| assign(&mut it.properties, &["name".into()], name));
            }
        }
    }

    fn link(&mut self, nuts: &[Key], Place { parent, index }: Place) {
        let former = self.document.tree().children(parent);
        let (before, after) = former.split_at(index.min(former.len()));
        self.swap(parent, Swap::Children(parent, [before, nuts, after].concat()));
    }

    fn unlink(&mut self, nuts: &[Key]) {
        let gone: FxHashSet<Key> = nuts.iter().copied().collect();
        for parent in self.parents(nuts) {
            let children = self.document.tree().children(parent).iter().copied();
            let left: Vec<Key> = children.filter(|nut| !gone.contains(nut)).collect();
            self.swap(parent, Swap::Children(parent, left));
        }
    }

    /// The distinct parents of some nuts.
    fn parents(&self, nuts: &[Key]) -> Vec<Key> {
        let mut parents: Vec<Key> =
            nuts.iter().filter_map(|&it| self.document.tree().parent(it)).collect();
        parents.sort_unstable();
        parents.dedup();
        parents
    }

    pub(super) fn change(&mut self, nut: Key, change: impl FnOnce(&mut NutData)) {
        let mut data = NutData::clone(self.document.tree().data(nut));
        change(&mut data);
        self.swap(nut, Swap::NutData(nut, Arc::new(data)));
    }

    fn swap(&mut self, nut: Key, swap: Swap) {
        let Document { history, contents, .. } = self.document;
        history.make(self.label, contents.tree.file(nut), swap, contents);
    }
}

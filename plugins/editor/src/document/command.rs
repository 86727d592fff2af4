//! The edits that can be made to a document, as plain data.

use super::history::Swap;
use super::references::{Reference, Respelling, Spelling};
use super::tree::{Body, FileId, Key, Properties, Tree, assign};
use super::{Clip, Document};
use rustc_hash::{FxHashMap, FxHashSet};
use scurry::Error;
use scurry_assets::json::{self, same_name};
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The keys that are about a file, and so belong to its root alone.
const FILE_KEYS: [&str; 3] = ["version", "$schema", "$game"];

/// One edit. Where it names several nuts, one that lies below another of them goes with that one.
#[derive(Clone, Debug)]
pub enum Command {
    /// Sets or removes a value.
    Set {
        /// The nut, or the root of a file that is no scene.
        nut: Key,
        /// A property, and then any keys within its value.
        address: Vec<String>,
        /// With none, the key is removed.
        value: Option<Value>,
    },
    /// Adds nuts. Each gets a name that none of its siblings has.
    Insert {
        /// Where they go.
        place: Place,
        /// A nut as a file has it, or a list of them.
        text: String,
    },
    /// Likewise, and the paths to nuts that were cut lead to the pasted ones.
    Paste(Place, Clip),
    /// Puts a copy of each nut after it, under a name of its own.
    Duplicate(Vec<Key>),
    /// Removes nuts.
    Remove(Vec<Key>),
    /// Moves nuts, which keep their order.
    Move(Vec<Key>, Place),
    /// Has a nut place a prefab of its own subtree: it gets these properties, and loses its children.
    Collapse(Key, Properties),
    /// Gives a file another text, which need not parse. A nut whose path is the same keeps its key.
    Replace {
        /// The file.
        file: FileId,
        /// What an error calls it.
        name: String,
        /// The contents.
        bytes: Vec<u8>,
    },
}

/// A place in the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The nut above it.
    pub parent: Key,
    /// The child that it comes before, counted as they are now. Any larger number is the end.
    pub index: usize,
}

impl Place {
    /// After the last child.
    pub fn under(parent: Key) -> Self {
        Self { parent, index: usize::MAX }
    }
}

impl Command {
    /// Sets one property.
    pub fn set(nut: Key, key: &str, value: impl Into<Value>) -> Self {
        Self::Set { nut, address: vec![key.into()], value: Some(value.into()) }
    }

    /// Whether it may change the path of a nut.
    fn moves_paths(&self) -> bool {
        match self {
            Self::Set { address, .. } => matches!(&address[..], [key] if same_name(key, "name")),
            Self::Collapse(..) | Self::Replace { .. } => false,
            _ => true,
        }
    }
}

impl Document {
    /// Carries out a command as a part of the open step, which gets this label unless it has one.
    /// Returns the topmost nuts that it has made or moved. One that is refused changes nothing.
    ///
    /// Paths in properties are spelled anew, so that they lead to the nuts that they did.
    pub fn apply(&mut self, label: &str, command: Command) -> Result<Vec<Key>, Error> {
        match &command {
            Command::Replace { .. } => {}
            Command::Set { nut, .. } => self.check_editable(self.tree().file(*nut))?,
            _ => self.check_editable(FileId::SCENE)?,
        }
        let references = match command.moves_paths() {
            true => self.paths().references(&self.reference_keys),
            false => Vec::new(),
        };
        let mut editing = Editing { document: self, label, references };
        let nuts = editing.carry_out(command)?;
        editing.respell();
        Ok(nuts)
    }

    /// Those of these nuts that are in the scene and lie below no other of them, in tree order. The
    /// root does not count.
    pub fn topmost(&self, nuts: &[Key]) -> Vec<Key> {
        let wanted: FxHashSet<Key> = nuts.iter().copied().collect();
        let mut due: Vec<Key> = self.tree().children(self.root()).iter().rev().copied().collect();
        let mut found = Vec::new();
        while let Some(nut) = due.pop().filter(|_| found.len() < wanted.len()) {
            match wanted.contains(&nut) {
                true => found.push(nut),
                false => due.extend(self.tree().children(nut).iter().rev()),
            }
        }
        found
    }
}

/// A command under way.
struct Editing<'d> {
    document: &'d mut Document,
    label: &'d str,
    /// The paths that must lead to the same nuts once it is done.
    references: Vec<Reference>,
}

impl Editing<'_> {
    fn carry_out(&mut self, command: Command) -> Result<Vec<Key>, Error> {
        match command {
            Command::Set { nut, address, value } => self.set(nut, &address, value),
            Command::Insert { place, text } => self.insert(place, &text),
            Command::Paste(place, clip) => self.paste(place, clip),
            Command::Duplicate(nuts) => Ok(self.duplicate(&nuts)),
            Command::Remove(nuts) => {
                self.unlink(&self.document.topmost(&nuts));
                Ok(Vec::new())
            }
            Command::Move(nuts, place) => self.shift(self.document.topmost(&nuts), place),
            Command::Collapse(nut, properties) => {
                self.swap(nut, Swap::Body(nut, Arc::new(Body { properties, ..Body::default() })));
                self.swap(nut, Swap::Children(nut, Vec::new()));
                Ok(vec![nut])
            }
            Command::Replace { file, name, bytes } => self.replace(file, &name, &bytes),
        }
    }

    /// Rewrites each reference that no longer leads to its nut, and notes those whose nut is gone.
    fn respell(&mut self) {
        let mut paths = self.document.paths();
        let mut changes: BTreeMap<Key, FxHashMap<Spelling, String>> = BTreeMap::new();
        let mut severed = Vec::new();
        for mut reference in std::mem::take(&mut self.references) {
            if !paths.contains(reference.holder) {
                continue;
            }
            if let Some(new) = paths.respelling(&reference) {
                let old = std::mem::replace(&mut reference.spelling, new.clone());
                changes.entry(reference.holder).or_default().insert(old, new.path);
            }
            if !paths.contains(reference.target.nut) {
                severed.push(reference);
            }
        }
        for (holder, paths) in changes {
            let mut body = Body::clone(self.document.tree().body(holder));
            Respelling { keys: &self.document.reference_keys, paths }.rewrite(&mut body.properties);
            self.swap(holder, Swap::Body(holder, Arc::new(body)));
        }
        for reference in severed {
            let (holder, path) =
                (self.document.tree().name(reference.holder), &reference.spelling.path);
            let warning = format!("{holder} refers to \"{path}\", which is not in the scene");
            self.document.warnings.push(Error::warning(warning));
            self.document.severed.push(reference);
        }
    }

    fn set(
        &mut self,
        nut: Key,
        address: &[String],
        value: Option<Value>,
    ) -> Result<Vec<Key>, Error> {
        let is_in_scene = self.document.tree().file(nut) == FileId::SCENE;
        if is_in_scene && address.first().is_some_and(|key| same_name(key, "children")) {
            return Err(Error::custom("a nut's children are no property of it"));
        }
        self.change(nut, |body| assign(&mut body.properties, address, value));
        Ok(Vec::new())
    }

    fn insert(&mut self, place: Place, text: &str) -> Result<Vec<Key>, Error> {
        self.check(place, &[])?;
        let parsed = json::Document::parse("the new nuts", text.as_bytes())?;
        let nuts = self.document.contents.tree.read(FileId::SCENE, &parsed)?;
        for &nut in &nuts {
            let is_own = |key: &String| !FILE_KEYS.iter().any(|it| same_name(it, key));
            self.change(nut, |body| body.properties.retain(|key, _| is_own(key)));
        }
        self.name_apart(place.parent, &nuts);
        self.link(&nuts, place);
        Ok(nuts)
    }

    fn paste(&mut self, place: Place, clip: Clip) -> Result<Vec<Key>, Error> {
        let awaiting = self.document.awaiting(&clip);
        let nuts = self.insert(place, &clip.text)?;
        let pasted = nuts.iter().flat_map(|&nut| self.document.tree().subtree(nut));
        self.references.extend(clip.references_among(pasted, awaiting));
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
            self.name_apart(parent, &new);
            let both = |nut| std::iter::once(nut).chain(copy_of.get(&nut).copied());
            self.swap(parent, Swap::Children(parent, former.into_iter().flat_map(both).collect()));
        }
        copies
    }

    fn shift(&mut self, nuts: Vec<Key>, place: Place) -> Result<Vec<Key>, Error> {
        self.check(place, &nuts)?;
        let moved: FxHashSet<Key> = nuts.iter().copied().collect();
        let earlier = self.document.tree().children(place.parent).iter().take(place.index);
        let index = earlier.filter(|nut| !moved.contains(nut)).count();
        self.unlink(&nuts);
        self.link(&nuts, Place { index, ..place });
        Ok(nuts)
    }

    fn replace(&mut self, file: FileId, name: &str, bytes: &[u8]) -> Result<Vec<Key>, Error> {
        // Typing replaces a file at every key, so only the nuts that differ may join the document.
        let mut parsed = Tree::default();
        let (source, root) = parsed.read_file(file, name, bytes)?;
        let mut due = Vec::from_iter(root.map(|new| (self.document.root_of(file), new)));
        while let Some((nut, new)) = due.pop() {
            if !self.document.tree().body(nut).is_same(parsed.body(new)) {
                self.swap(nut, Swap::Body(nut, Arc::clone(parsed.body(new))));
            }
            let tree = &mut self.document.contents.tree;
            let mut former: FxHashMap<String, Key> = tree.children_by_step(nut).collect();
            let mut children = Vec::new();
            for (step, child) in parsed.children_by_step(new) {
                let add = || tree.add(file, None, Arc::clone(parsed.body(child)));
                let key = former.remove(&step).unwrap_or_else(add);
                children.push(key);
                due.push((key, child));
            }
            if tree.children(nut) != children {
                self.swap(nut, Swap::Children(nut, children));
            }
        }
        let Document { history, contents, .. } = self.document;
        history.revise(self.label, file, Some(source), contents);
        Ok(Vec::new())
    }

    /// Refuses a place that is not in the scene, or that lies within one of these nuts.
    fn check(&self, Place { parent, .. }: Place, nuts: &[Key]) -> Result<(), Error> {
        let above: FxHashSet<Key> = self.document.tree().lineage(parent).collect();
        if !above.contains(&self.document.root()) {
            Err(Error::custom("that place is not in the scene"))
        } else if nuts.iter().any(|nut| above.contains(nut)) {
            Err(Error::custom("a nut cannot be moved into itself"))
        } else {
            Ok(())
        }
    }

    /// Numbers those of some unlinked nuts whose names are taken under a parent: `Wall 2`, `Wall 3`.
    fn name_apart(&mut self, parent: Key, nuts: &[Key]) {
        let name_of = |editing: &Self, nut| editing.document.tree().name(nut).into();
        let siblings = self.document.tree().children(parent).iter();
        let mut taken: FxHashSet<String> = siblings.map(|&nut| name_of(self, nut)).collect();
        // The last number that was tried after each name, so that many alike take linear time.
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
                self.change(nut, |it| {
                    assign(&mut it.properties, &["name".into()], Some(name.into()))
                });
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

    /// Each once.
    fn parents(&self, nuts: &[Key]) -> Vec<Key> {
        let mut parents: Vec<Key> =
            nuts.iter().filter_map(|&it| self.document.tree().parent(it)).collect();
        parents.sort_unstable();
        parents.dedup();
        parents
    }

    fn change(&mut self, nut: Key, change: impl FnOnce(&mut Body)) {
        let mut body = Body::clone(self.document.tree().body(nut));
        change(&mut body);
        self.swap(nut, Swap::Body(nut, Arc::new(body)));
    }

    fn swap(&mut self, nut: Key, swap: Swap) {
        let Document { history, contents, .. } = self.document;
        history.make(self.label, contents.tree.file(nut), swap, contents);
    }
}

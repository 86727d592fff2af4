//! The edits that can be made to a document, as plain data.

use super::Document;
use super::history::Swap;
use super::references::{Paths, Reference};
use super::tree::{Body, FileId, Key, assign};
use rustc_hash::{FxHashMap, FxHashSet};
use scurry::Error;
use scurry_assets::json::same_name;
use serde_json::Value;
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
    /// Puts a copy of each nut after it, under a name of its own.
    Duplicate(Vec<Key>),
    /// Removes nuts.
    Remove(Vec<Key>),
    /// Moves nuts, which keep their order.
    Move(Vec<Key>, Place),
    /// Gives a file other contents.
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
            Self::Replace { .. } => false,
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
        let references: Vec<Reference> = match command.moves_paths() {
            true => self.paths().references(&self.reference_keys),
            false => Vec::new(),
        };
        let mut editing: Editing<'_> = Editing { document: self, label };
        let nuts: Vec<Key> = editing.carry_out(command)?;
        let mut paths: Paths<'_> = editing.document.paths();
        let respell = |reference: Reference| Some((paths.respelling(&reference)?, reference));
        for (path, reference) in Vec::from_iter(references.into_iter().filter_map(respell)) {
            editing.change(reference.holder, |body| reference.rewrite(&mut body.properties, path));
        }
        Ok(nuts)
    }

    /// Those of these nuts that are in the scene and lie below no other of them, in tree order. The
    /// root does not count.
    pub fn topmost(&self, nuts: &[Key]) -> Vec<Key> {
        let wanted: FxHashSet<Key> = nuts.iter().copied().collect();
        let mut due: Vec<Key> = self.tree().children(self.root()).iter().rev().copied().collect();
        let mut found: Vec<Key> = Vec::new();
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
}

impl Editing<'_> {
    fn carry_out(&mut self, command: Command) -> Result<Vec<Key>, Error> {
        match command {
            Command::Set { nut, address, value } => self.set(nut, &address, value),
            Command::Insert { place, text } => self.insert(place, &text),
            Command::Duplicate(nuts) => Ok(self.duplicate(&nuts)),
            Command::Remove(nuts) => {
                self.unlink(&self.document.topmost(&nuts));
                Ok(Vec::new())
            }
            Command::Move(nuts, place) => self.shift(self.document.topmost(&nuts), place),
            Command::Replace { file, name, bytes } => self.replace(file, &name, &bytes),
        }
    }

    fn set(
        &mut self,
        nut: Key,
        address: &[String],
        value: Option<Value>,
    ) -> Result<Vec<Key>, Error> {
        let is_in_scene: bool = self.document.tree().file(nut) == FileId::SCENE;
        if is_in_scene && address.first().is_some_and(|key: &String| same_name(key, "children")) {
            return Err(Error::custom("a nut's children are no property of it"));
        }
        self.change(nut, |body: &mut Body| assign(&mut body.properties, address, value));
        Ok(Vec::new())
    }

    fn insert(&mut self, place: Place, text: &str) -> Result<Vec<Key>, Error> {
        self.check(place, &[])?;
        let nuts: Vec<Key> =
            self.document.contents.tree.read(FileId::SCENE, "the new nuts", text.as_bytes())?;
        for &nut in &nuts {
            let is_own = |key: &String| !FILE_KEYS.iter().any(|it: &&str| same_name(it, key));
            self.change(nut, |body: &mut Body| body.properties.retain(|key, _| is_own(key)));
        }
        self.name_apart(place.parent, &nuts);
        self.link(&nuts, place);
        Ok(nuts)
    }

    fn duplicate(&mut self, nuts: &[Key]) -> Vec<Key> {
        let originals: Vec<Key> = self.document.topmost(nuts);
        let copies: Vec<Key> =
            originals.iter().map(|&nut: &Key| self.document.contents.tree.copy(nut)).collect();
        let copy_of: FxHashMap<Key, Key> = originals.iter().copied().zip(copies.clone()).collect();
        for parent in self.parents(&originals) {
            let former: Vec<Key> = self.document.tree().children(parent).into();
            let new: Vec<Key> = former.iter().filter_map(|nut| copy_of.get(nut).copied()).collect();
            self.name_apart(parent, &new);
            let both = |nut: Key| std::iter::once(nut).chain(copy_of.get(&nut).copied());
            self.swap(parent, Swap::Children(parent, former.into_iter().flat_map(both).collect()));
        }
        copies
    }

    fn shift(&mut self, nuts: Vec<Key>, place: Place) -> Result<Vec<Key>, Error> {
        self.check(place, &nuts)?;
        let moved: FxHashSet<Key> = nuts.iter().copied().collect();
        let earlier = self.document.tree().children(place.parent).iter().take(place.index);
        let index: usize = earlier.filter(|nut: &&Key| !moved.contains(nut)).count();
        self.unlink(&nuts);
        self.link(&nuts, Place { index, ..place });
        Ok(nuts)
    }

    fn replace(&mut self, file: FileId, name: &str, bytes: &[u8]) -> Result<Vec<Key>, Error> {
        let (root, new): (Key, Key) =
            (self.document.root_of(file), self.document.read(file, name, bytes)?);
        let mut children: Vec<Key> = Vec::new();
        self.document.contents.tree.swap_children(new, &mut children);
        self.swap(root, Swap::Body(root, Arc::clone(self.document.tree().body(new))));
        self.swap(root, Swap::Children(root, children));
        Ok(Vec::new())
    }

    /// Refuses a place that is not in the scene, or that lies within one of these nuts.
    fn check(&self, Place { parent, .. }: Place, nuts: &[Key]) -> Result<(), Error> {
        let above: FxHashSet<Key> = self.document.tree().lineage(parent).collect();
        if !above.contains(&self.document.root()) {
            Err(Error::custom("that place is not in the scene"))
        } else if nuts.iter().any(|nut: &Key| above.contains(nut)) {
            Err(Error::custom("a nut cannot be moved into itself"))
        } else {
            Ok(())
        }
    }

    /// Numbers those of some unlinked nuts whose names are taken under a parent: `Wall 2`, `Wall 3`.
    fn name_apart(&mut self, parent: Key, nuts: &[Key]) {
        let name_of =
            |editing: &Self, nut: Key| -> String { editing.document.tree().name(nut).into() };
        let siblings = self.document.tree().children(parent).iter();
        let mut taken: FxHashSet<String> = siblings.map(|&nut: &Key| name_of(self, nut)).collect();
        // The last number that was tried after each name, so that many alike take linear time.
        let mut numbers: FxHashMap<String, u64> = FxHashMap::default();
        for &nut in nuts {
            let wanted: String = name_of(self, nut);
            let is_numbered = |(_, last): &(&str, &str)| last.parse::<u32>().is_ok();
            let bare: &str = wanted.rsplit_once(' ').filter(is_numbered).map_or(&wanted, |it| it.0);
            let mut name: String = wanted.clone();
            while !taken.insert(name.clone()) {
                let number: &mut u64 = numbers.entry(bare.into()).or_insert(1);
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
        let former: &[Key] = self.document.tree().children(parent);
        let (before, after): (&[Key], &[Key]) = former.split_at(index.min(former.len()));
        self.swap(parent, Swap::Children(parent, [before, nuts, after].concat()));
    }

    fn unlink(&mut self, nuts: &[Key]) {
        let gone: FxHashSet<Key> = nuts.iter().copied().collect();
        for parent in self.parents(nuts) {
            let children = self.document.tree().children(parent).iter().copied();
            let left: Vec<Key> = children.filter(|nut: &Key| !gone.contains(nut)).collect();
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
        let mut body: Body = Body::clone(self.document.tree().body(nut));
        change(&mut body);
        self.swap(nut, Swap::Body(nut, Arc::new(body)));
    }

    fn swap(&mut self, nut: Key, swap: Swap) {
        let Document { history, contents, .. }: &mut Document = self.document;
        history.make(self.label, contents.tree.file(nut), swap, contents);
    }
}

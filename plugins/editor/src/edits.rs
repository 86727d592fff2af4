//! The scene edits that take several commands, or that need the live world.

use crate::document::{Command, Document, FileId, Key, Place, Properties, assign, entry, stem};
use crate::mirror::standalone_properties;
use crate::open_files::is_script;
use crate::placement::{ParentSpace, Placement, rounded};
use crate::session::Session;
use rustc_hash::FxHashSet;
use scurry::files::FileKind;
use scurry::glam::Vec3;
use scurry::{Error, NutRef, World};
use serde_json::json;

impl Session {
    /// Adds nuts, selects them and returns the last. Spatial nuts are put at the world point `at`.
    pub fn insert(
        &mut self,
        label: &str,
        text: String,
        place: Place,
        at: Option<Vec3>,
        world: &mut World,
    ) -> Option<Key> {
        let nuts = self.apply(label, Command::Insert { place, text })?;
        self.sync(world);
        for &nut in &nuts {
            if let Some(position) = at.and_then(|at| self.placement(nut, world)?.0.parent.local(at))
            {
                self.apply(label, Command::set(nut, "position", rounded(position, 4)));
            }
        }
        self.selection.set(nuts);
        self.selection.primary()
    }

    /// Places a scene or a model as a prefab.
    pub fn place_prefab(
        &mut self,
        path: &str,
        place: Place,
        at: Option<Vec3>,
        world: &mut World,
    ) -> Option<Key> {
        if self.files.scene_path().is_some_and(|scene| self.includes(vec![path.into()], scene)) {
            self.log.report(&Error::custom("the scene would include itself").in_file(path, None));
            return None;
        }
        let text = json!({"prefab": path, "name": stem(path)}).to_string();
        self.insert("Place", text, place, at, world)
    }

    /// Handles a file dropped on a nut, which may become the nut's material, shape or script.
    pub fn assign_file(&mut self, nut: Key, path: &str, world: &World) {
        let key = match FileKind::of(path) {
            FileKind::Material => "material",
            FileKind::Shape => "collisionShape",
            _ => "script",
        };
        let takes_it = |live: NutRef<'_>| world.property(live.id(), key).is_ok();
        match self.mirror.nut(nut, world).is_some_and(takes_it)
            && (key != "script" || is_script(path))
        {
            true => _ = self.apply(&format!("Set {key}"), Command::set(nut, key, path)),
            false => self.log.info(format!("{} has no use for {path}", self.tree().name(nut))),
        }
    }

    /// Moves nuts in the tree, and keeps each where it is in the world.
    pub fn reparent(&mut self, nuts: Vec<Key>, place: Place, world: &World) {
        let Some(space) = self.mirror.nut(place.parent, world).map(ParentSpace::of) else { return };
        let is_new = |nut: &Key| self.tree().parent(*nut) != Some(place.parent);
        let mut stack: Vec<Key> =
            self.files.document.topmost(&nuts).into_iter().filter(is_new).collect();
        let mut placements = Vec::new();
        while let Some(nut) = stack.pop() {
            let Some(live) = self.mirror.nut(nut, world) else { continue };
            match Placement::of(nut, live) {
                Some(placement) => placements.push((placement.under(space), live.transform())),
                // A plain nut has no transform, so its children must be adjusted instead.
                None => stack.extend(self.tree().children(nut)),
            }
        }
        if let Some(moved) = self.apply("Reparent", Command::Move(nuts, place)) {
            placements
                .into_iter()
                .for_each(|(placement, now)| placement.apply(now, "Reparent", self));
            self.selection.set(moved);
        }
    }

    /// Puts the selection on the clipboard, and returns its text.
    pub fn copy(&mut self) -> Option<&str> {
        let clip = self.files.document.copy(self.selection.all())?;
        Some(&self.clipboard.insert(clip).text)
    }

    /// Adds the clipboard's nuts after the selection, or else at the end of the scene.
    pub fn paste(&mut self) {
        let end = Place::under(self.files.document.root());
        let place = self.selection.primary().and_then(|nut| self.place_of(nut, 1)).unwrap_or(end);
        if let Some(clip) = self.clipboard.clone()
            && let Some(nuts) = self.apply("Paste", Command::Paste(place, clip))
        {
            self.selection.set(nuts);
        }
    }

    /// The insertion point `offset` siblings after a nut's own.
    pub fn place_of(&self, nut: Key, offset: usize) -> Option<Place> {
        let parent = self.tree().parent(nut)?;
        let index = self.tree().children(parent).iter().position(|it| *it == nut)?;
        Some(Place { parent, index: index + offset })
    }

    /// Writes a subtree to a file, and replaces the subtree with an instance of that prefab.
    pub fn export_prefab(&mut self, nut: Key, path: &str) -> Result<(), Error> {
        self.files.document.check_editable(FileId::SCENE)?;
        let path = self.files.folder.true_path(path);
        if self.files.scene_path() == Some(&path)
            || self.includes(prefabs(&self.files.document, nut), &path)
        {
            return Err(Error::custom("the prefab would include itself").in_file(path, None));
        }
        let mut properties = standalone_properties(&self.files.document, nut);
        let mut instance = Properties::new();
        instance.insert("prefab".into(), path.as_str().into());
        instance.insert("name".into(), self.tree().name(nut).into());
        if let Some(position) = entry(&properties, "position").cloned() {
            assign(&mut properties, &["position".into()], None);
            instance.insert("position".into(), position);
        }
        self.files.folder.write(&path, self.tree().text_with(nut, &properties, true).as_bytes())?;
        if nut != self.files.document.root() {
            self.files.document.apply("Export prefab", Command::Collapse(nut, instance))?;
        }
        Ok(())
    }

    /// Whether the edited scene includes a file as a prefab, directly or indirectly.
    pub fn places(&self, path: &str) -> bool {
        let document = &self.files.document;
        self.includes(prefabs(document, document.root()), &self.files.folder.true_path(path))
    }

    /// Whether one of these prefabs is `file`, or includes it directly or indirectly.
    fn includes(&self, mut stack: Vec<String>, file: &str) -> bool {
        let mut seen = FxHashSet::default();
        while let Some(path) = stack.pop().map(|it| self.files.folder.true_path(&it)) {
            if path == file {
                return true;
            } else if FileKind::of(&path) == FileKind::Scene && seen.insert(path.clone()) {
                let read =
                    self.files.folder.read(&path).and_then(|bytes| Document::new(&path, &bytes));
                stack.extend(read.iter().flat_map(|it| prefabs(it, it.root_of(FileId::SCENE))));
            }
        }
        false
    }
}

/// The paths of the prefabs that a subtree places, each once.
fn prefabs(document: &Document, top: Key) -> Vec<String> {
    let paths =
        document.tree().subtree(top).filter_map(|nut| document.tree().text_of(nut, "prefab"));
    FxHashSet::from_iter(paths).into_iter().map(String::from).collect()
}

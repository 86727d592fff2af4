//! The edits of the scene that take more than one command, or need to know the world.

use crate::desk::is_script;
use crate::document::{Command, Document, FileId, Key, Place, Properties, assign, entry, stem};
use crate::mirror::standing_alone;
use crate::placing::{Frame, Stance, tidy};
use crate::session::Session;
use rustc_hash::FxHashSet;
use scurry::glam::Vec3;
use scurry::{Error, NutRef, World};
use scurry_assets::FileKind;
use serde_json::json;

impl Session {
    /// Adds nuts, selects them and returns the last. Those that have a place are put `at` a point of
    /// the world.
    pub fn insert(
        &mut self,
        label: &str,
        text: String,
        place: Place,
        at: Option<Vec3>,
        world: &mut World,
    ) -> Option<Key> {
        let nuts = self.apply(label, Command::Insert { place, text })?;
        self.follow(world);
        for &nut in &nuts {
            let stance = self.mirror.nut(nut, world).and_then(|live| Stance::of(nut, live));
            if let Some(position) = stance.zip(at).and_then(|(stance, at)| stance.parent.local(at))
            {
                self.apply(label, Command::set(nut, "position", tidy(position, 4)));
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
        if self.desk.scene_path().is_some_and(|scene| self.includes(vec![path.into()], scene)) {
            return self
                .check(Err(Error::custom("the scene would include itself").in_file(path, None)));
        }
        self.insert(
            "Place",
            json!({"prefab": path, "name": stem(path)}).to_string(),
            place,
            at,
            world,
        )
    }

    /// Does what dropping a file on a nut means, if anything: it becomes its material or its script.
    pub fn give(&mut self, nut: Key, path: &str, world: &World) {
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
            false => self.journal.say(format!("{} has no use for {path}", self.tree().name(nut))),
        }
    }

    /// Moves nuts in the tree, and keeps each where it is in the world.
    pub fn reparent(&mut self, nuts: Vec<Key>, place: Place, world: &World) {
        let Some(frame) = self.mirror.nut(place.parent, world).map(Frame::of) else { return };
        let is_new = |nut: &Key| self.tree().parent(*nut) != Some(place.parent);
        let mut due: Vec<Key> =
            self.desk.document.topmost(&nuts).into_iter().filter(is_new).collect();
        let mut stances = Vec::new();
        while let Some(nut) = due.pop() {
            let Some(live) = self.mirror.nut(nut, world) else { continue };
            match Stance::of(nut, live) {
                Some(stance) => stances.push((stance.under(frame), live.transform())),
                // A plain nut passes its parent's space on.
                None => due.extend(self.tree().children(nut)),
            }
        }
        if let Some(moved) = self.apply("Reparent", Command::Move(nuts, place)) {
            stances.into_iter().for_each(|(stance, now)| stance.take(now, "Reparent", self));
            self.selection.set(moved);
        }
    }

    /// Puts the selection on the clipboard, and returns its text.
    pub fn copy(&mut self) -> Option<&str> {
        let clip = self.desk.document.copy(self.selection.all())?;
        Some(&self.clipboard.insert(clip).text)
    }

    /// Adds the clipboard's nuts after the selection, or else at the end of the scene.
    pub fn paste(&mut self) {
        let end = Place::under(self.desk.document.root());
        let place = self.selection.primary().and_then(|nut| self.place_of(nut, 1)).unwrap_or(end);
        if let Some(clip) = self.clipboard.clone()
            && let Some(nuts) = self.apply("Paste", Command::Paste(place, clip))
        {
            self.selection.set(nuts);
        }
    }

    /// The place that is `offset` after that of a nut.
    pub fn place_of(&self, nut: Key, offset: usize) -> Option<Place> {
        let parent = self.tree().parent(nut)?;
        let index = self.tree().children(parent).iter().position(|it| *it == nut)?;
        Some(Place { parent, index: index + offset })
    }

    /// Writes a subtree to a file, and places that as a prefab where the subtree was.
    pub fn export_prefab(&mut self, nut: Key, path: &str) -> Result<(), Error> {
        self.desk.document.check_editable(FileId::SCENE)?;
        let path = self.desk.folder.true_path(path);
        if self.desk.scene_path() == Some(&path)
            || self.includes(prefabs(&self.desk.document, nut), &path)
        {
            return Err(Error::custom("the prefab would include itself").in_file(path, None));
        }
        let mut properties = standing_alone(&self.desk.document, nut);
        let mut instance = Properties::new();
        instance.insert("prefab".into(), path.as_str().into());
        instance.insert("name".into(), self.tree().name(nut).into());
        if let Some(position) = entry(&properties, "position").cloned() {
            assign(&mut properties, &["position".into()], None);
            instance.insert("position".into(), position);
        }
        self.desk.folder.write(&path, self.tree().text_with(nut, &properties, true).as_bytes())?;
        if nut != self.desk.document.root() {
            self.desk.document.apply("Export prefab", Command::Collapse(nut, instance))?;
        }
        Ok(())
    }

    /// Whether the scene, as it is edited, places a file at any remove.
    pub fn places(&self, path: &str) -> bool {
        let document = &self.desk.document;
        self.includes(prefabs(document, document.root()), &self.desk.folder.true_path(path))
    }

    /// Whether one of these prefabs is a file, or places it at any remove.
    fn includes(&self, mut due: Vec<String>, file: &str) -> bool {
        let mut seen = FxHashSet::default();
        while let Some(path) = due.pop().map(|it| self.desk.folder.true_path(&it)) {
            if path == file {
                return true;
            } else if FileKind::of(&path) == FileKind::Scene && seen.insert(path.clone()) {
                let read =
                    self.desk.folder.read(&path).and_then(|bytes| Document::new(&path, &bytes));
                due.extend(read.iter().flat_map(|it| prefabs(it, it.root_of(FileId::SCENE))));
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

//! The scene edits that take several commands, or that need the live world.

use crate::document::{Command, Key, Place, Properties, assign, entry, is_overridden, stem};
use crate::mirror::standalone_properties;
use crate::open_files::{is_script, prefabs};
use crate::placement::{ParentSpace, Placement, rounded};
use crate::session::Session;
use crate::templates::{is_widget, nut_of};
use scurry::files::{FileKind, same_name};
use scurry::glam::Vec3;
use scurry::{CameraNut, Error, NutRef, TypeInfo, World};
use scurry_gui::PanelNut;
use serde_json::{Value, json};

impl Session {
    /// Adds nuts, selects them and returns the last. Spatial nuts are put at the world point `at`,
    /// plus their own position.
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
            if let Some((at, (placement, live))) = at.zip(self.placement(nut, world))
                && let Some(position) = placement.parent.local(at + self.offset(nut, live))
            {
                self.apply(label, Command::set(nut, "position", rounded(position, 4)));
            }
        }
        self.selection.set(nuts);
        self.selection.primary()
    }

    /// A new nut's position, unless that is its prefab's.
    fn offset(&self, nut: Key, live: NutRef<'_>) -> Vec3 {
        self.tree().get(nut, &["position"]).map_or(Vec3::ZERO, |_| live.position())
    }

    /// Where a new nut goes: under the selected one, or else under the root. Only a panel lays out
    /// widgets, so a nut that is added to any other widget goes after it.
    pub fn place_for_new(&self, world: &World) -> Place {
        let selected = self.selection.primary().map(|nut| self.tree().whole(nut));
        let is_leaf = |nut: &Key| {
            let live = self.mirror.nut(*nut, world);
            live.is_some_and(|it| is_widget(it.type_info().name()) && !it.is::<PanelNut>())
        };
        let beside = selected.filter(is_leaf).and_then(|nut| self.place_of(nut, 1));
        beside.unwrap_or(Place::under(selected.unwrap_or(self.files.document.root())))
    }

    /// If a new nut has an active camera, turns off those that would draw the window in its place.
    pub fn prefer_camera_of(&mut self, nut: Key, world: &World) {
        let draws = |it: &CameraNut| it.is_active && it.target.is_none() && !it.in_front;
        let cameras =
            world.all_with::<CameraNut>().filter(|(live, it)| live.is::<CameraNut>() && draws(it));
        let keys = cameras.filter_map(|(live, _)| {
            self.mirror.owner(live).filter(|&it| self.mirror.id(it) == Some(live.id()))
        });
        let (own, others): (Vec<_>, Vec<_>) =
            keys.partition(|&it| self.tree().ancestors(it).any(|above| above == nut));
        for other in others.into_iter().filter(|_| !own.is_empty()) {
            self.apply("Add", Command::set(other, "isActive", false));
            self.log.info(format!("{} is no longer the active camera", self.tree().name(other)));
        }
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
        self.files.document.check_editable(self.files.document.scene())?;
        let path = self.files.folder.true_path(path);
        if !self.files.is_saved(&path) && self.files.scene_path() != Some(&path) {
            return Err(Error::custom("it has unsaved edits").in_file(path, None));
        }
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
    fn includes(&self, prefabs: Vec<String>, file: &str) -> bool {
        self.files.with_nested(prefabs).contains(file)
    }

    /// Moves the selection's overrides into their prefabs, which are written with the next save.
    pub fn apply_to_prefabs(&mut self) {
        for nut in self.overridden() {
            let Some(path) = self.tree().prefab(nut).map(String::from) else { continue };
            if FileKind::of(&path) == FileKind::Scene {
                let opened = self.files.scene_file(&path);
                self.check(opened);
                self.files.open_users(&path, &self.listing);
            }
            if self.apply("Apply to prefab", Command::ApplyToPrefab(nut)).is_some()
                && is_overridden(self.tree(), nut)
            {
                let name = self.tree().name(nut);
                self.log.info(format!("{name} keeps the overrides that only this scene can have"));
            }
        }
    }

    /// The selected instances and parts that differ from their prefabs.
    pub fn overridden(&self) -> Vec<Key> {
        self.selection.all().iter().copied().filter(|&it| is_overridden(self.tree(), it)).collect()
    }

    /// Has each selected instance place another prefab.
    pub fn set_prefab(&mut self, path: &str) -> Result<(), Error> {
        if self.files.scene_path().is_some_and(|scene| self.includes(vec![path.into()], scene)) {
            return Err(Error::custom("the scene would include itself").in_file(path, None));
        }
        let mut instances = self.selection.all().to_vec();
        instances.retain(|&nut| self.tree().text_of(nut, "prefab").is_some());
        instances.into_iter().try_for_each(|nut| {
            self.files.document.apply("Set prefab", Command::set(nut, "prefab", path)).map(drop)
        })
    }

    /// Gives each selected nut a type, with the properties that it requires. The properties that
    /// only the former type had are taken out.
    pub fn set_type(&mut self, info: &TypeInfo, world: &World) {
        let Value::Object(needs) = nut_of(info) else { return };
        let has = |info: &TypeInfo, key: &str| {
            info.properties().iter().any(|it| same_name(&it.name, key))
        };
        for nut in self.selection.all().to_vec() {
            let tree = self.tree();
            let Some(former) = tree.text_of(nut, "type").filter(|_| tree.prefab(nut).is_none())
            else {
                continue;
            };
            let former = world.types().find(|it| same_name(it.name(), former));
            let script = self.mirror.nut(nut, world).and_then(|it| it.script()?.type_info());
            let is_lost = |key: &&String| {
                let key = if *key == "$rotation" { "eulerAngles" } else { key };
                former.is_some_and(|it| has(it, key))
                    && !has(info, key)
                    && !script.as_ref().is_some_and(|it| has(it, key))
            };
            let lost = tree.properties(nut).keys().filter(is_lost).map(|key| (key.clone(), None));
            let gained =
                needs.iter().filter(|(key, _)| *key == "type" || tree.get(nut, &[key]).is_none());
            let gained = gained.map(|(key, value)| (key.clone(), Some(value.clone())));
            for (key, value) in Vec::from_iter(lost.chain(gained)) {
                self.apply("Set type", Command::Set { nut, address: vec![key], value });
            }
        }
        self.outline += 1;
    }
}

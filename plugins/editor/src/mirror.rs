//! Mirrors the document's scene as live nuts in the editor's world, which the real renderer draws.
//!
//! The document is the source of truth, and nothing is read back into it. The engine's own loader
//! makes the nuts from the document's text, so they are what the game would get.

use crate::document::{Change, Document, Key, NutData, Properties, Tree, entry};
use crate::message_log::describe;
use rustc_hash::{FxHashMap, FxHashSet};
use scurry::files::same_name;
use scurry::{Error, ErrorKind, NutId, NutRef, TypeInfo, World};
use serde_json::Value;
use std::sync::Arc;

/// The keys whose change rebuilds a nut, where other changes only patch it.
const STRUCTURE: [&str; 6] = ["type", "prefab", "overrides", "extensions", "$shared", "script"];

/// Below this many ancestors that failed to load whole, nuts are loaded one by one. Trying each
/// subtree of a long chain would take quadratic time.
const MAX_TRIES: u32 = 8;

/// More siblings are not reordered: each costs a move, and only widgets and environments care.
const MAX_ORDERED: usize = 1024;

#[derive(Default)]
pub struct Mirror {
    live_nuts: FxHashMap<Key, LiveNut>,
    keys: FxHashMap<NutId, Key>,
    root: Option<NutId>,
    /// The script types seen since the last [`take_scripts`](Self::take_scripts).
    scripts: Vec<Arc<TypeInfo>>,
}

struct LiveNut {
    id: NutId,
    /// The data that the live nut was built from.
    data: Arc<NutData>,
    /// The load error, if the live nut is a placeholder.
    error: Option<String>,
}

impl Mirror {
    pub fn id(&self, nut: Key) -> Option<NutId> {
        self.live_nuts.get(&nut).map(|it| it.id)
    }

    pub fn nut<'w>(&self, nut: Key, world: &'w World) -> Option<NutRef<'w>> {
        world.nut(self.id(nut).filter(|_| world.is_host())?)
    }

    pub fn load_error(&self, nut: Key) -> Option<&str> {
        self.live_nuts.get(&nut)?.error.as_deref()
    }

    /// The document's nut for a live nut, or for the prefab instance that the live nut is part of.
    pub fn owner(&self, nut: NutRef<'_>) -> Option<Key> {
        let mut ancestors = std::iter::successors(Some(nut), |below| below.parent());
        ancestors.find_map(|nut| self.keys.get(&nut.id()).copied())
    }

    pub fn take_scripts(&mut self) -> Vec<Arc<TypeInfo>> {
        std::mem::take(&mut self.scripts)
    }

    /// Removes every live nut, so that the next [`sync`](Self::sync) rebuilds them all.
    pub fn clear(&mut self, world: &mut World) {
        std::mem::take(self).root.into_iter().for_each(|root| world.edit(root).destroy());
    }

    /// Brings the world up to date, at a cost in proportion to the changes.
    pub fn sync(&mut self, document: &Document, changes: &[Change], world: &mut World) {
        let (tree, mut seen) = (document.tree(), FxHashSet::default());
        let (mut parents, mut edited) = (Vec::new(), Vec::new());
        for &change in changes.iter().filter(|change| seen.insert(**change)) {
            match change {
                Change::Children(parent) => parents.push(parent),
                Change::Properties(nut) => edited.push(nut),
            }
        }
        // Names and parents come first, since the engine resolves a path as soon as it is set.
        for &nut in &edited {
            if let Some((id, name)) = self.id(nut).zip(tree.text_of(nut, "name")) {
                world.edit(id).set_name(name);
            }
        }
        parents.iter().for_each(|&parent| self.prune(tree, parent, world));
        self.fill_all(document, parents, world);
        edited.retain(|&nut| !self.patch(tree, nut, world));
        edited.iter().for_each(|&nut| self.remove(nut, world));
        self.fill_all(document, edited.iter().filter_map(|&it| tree.parent(it)).collect(), world);
    }

    /// Makes the root if it is missing, and the children that these nuts lack.
    fn fill_all(&mut self, document: &Document, mut parents: Vec<Key>, world: &mut World) {
        if self.id(document.root()).is_none() {
            self.build(document, document.root(), NutId::ROOT, world);
            self.root = self.id(document.root());
        }
        parents.sort_unstable();
        parents.dedup();
        parents.into_iter().for_each(|parent| self.fill(document, parent, world));
    }

    /// Sets the changed properties on the live nut. Returns false if the nut must be rebuilt.
    fn patch(&mut self, tree: &Tree, nut: Key, world: &mut World) -> bool {
        let Some(LiveNut { id, data, error }) = self.live_nuts.get_mut(&nut) else { return true };
        let before = std::mem::replace(data, Arc::clone(tree.data(nut)));
        let is_prefab = tree.get(nut, &["prefab"]).is_some();
        let mut set = |name: &str, value: Option<&Value>| {
            if same_name(name, "name") {
                return value.is_some_and(Value::is_string);
            }
            // Removing a prefab's override needs a rebuild: only the loader knows the base value.
            let is_harmless = |error: Error| error.kind() == ErrorKind::UnknownProperty;
            (value.is_some() || !is_prefab)
                && (world.set_property(*id, name, value.cloned().unwrap_or_default()))
                    .map_or_else(is_harmless, |()| true)
        };
        error.is_none()
            && differences(&before.properties, tree.properties(nut)).all(|(key, former, value)| {
                match (same_name(key, "components"), former, value) {
                    (true, Some(Value::Object(former)), Some(Value::Object(components))) => {
                        former.keys().eq(components.keys())
                            && differences(former, components)
                                .all(|it| patch_component(it, &mut set))
                    }
                    (true, ..) => false,
                    _ => !STRUCTURE.iter().any(|it| same_name(it, key)) && set(key, value),
                }
            })
    }

    /// Removes the children that a nut no longer has.
    fn prune(&mut self, tree: &Tree, parent: Key, world: &mut World) {
        let children = self.nut(parent, world).into_iter().flat_map(NutRef::children);
        let own = children.filter_map(|child| self.keys.get(&child.id()).copied());
        let gone: Vec<Key> = own.filter(|&child| tree.parent(child) != Some(parent)).collect();
        gone.into_iter().for_each(|child| self.remove(child, world));
    }

    fn remove(&mut self, nut: Key, world: &mut World) {
        let Some(top) = self.nut(nut, world) else { return };
        let (id, mut stack) = (top.id(), vec![top]);
        while let Some(nut) = stack.pop() {
            self.keys.remove(&nut.id()).and_then(|key| self.live_nuts.remove(&key));
            stack.extend(nut.children());
        }
        world.edit(id).destroy();
    }

    /// Makes the children that a nut lacks, and puts all in order.
    fn fill(&mut self, document: &Document, parent: Key, world: &mut World) {
        let Some(above) = self.id(parent) else { return };
        let children = document.tree().children(parent);
        for &child in children {
            match self.id(child) {
                None => self.build(document, child, above, world),
                Some(id) if children.len() <= MAX_ORDERED => _ = world.edit(id).reparent(above),
                Some(_) => {}
            }
        }
    }

    /// Builds a subtree. Nuts that fail to load get placeholders, and the rest is still built.
    fn build(&mut self, document: &Document, top: Key, parent: NutId, world: &mut World) {
        let tree = document.tree();
        let mut stack = vec![(top, parent, 0)];
        while let Some((nut, parent, tries)) = stack.pop() {
            let properties = standalone_properties(document, nut);
            let mut make = |properties: &Properties, is_whole| -> Result<NutId, Error> {
                let text = tree.text_with(nut, properties, is_whole);
                world.instantiate_text(&text).map(|nuts| world.attach(parent, nuts).id())
            };
            if let Some(Ok(id)) = (tries < MAX_TRIES).then(|| make(&properties, true)) {
                self.record_subtree(tree, nut, id, world);
                continue;
            }
            let (id, error) = match make(&properties, false) {
                Ok(id) => (id, None),
                Err(error) => {
                    let placed = make(&placeholder(tree, nut, true), false);
                    let made = placed.or_else(|_| make(&placeholder(tree, nut, false), false));
                    (made.unwrap_or(NutId::NONE), Some(error))
                }
            };
            self.record(tree, nut, id, error.as_ref().map(describe));
            error.into_iter().for_each(|error| world.report(error));
            stack.extend(tree.children(nut).iter().rev().map(|&child| (child, id, tries + 1)));
        }
    }

    /// Maps each nut of a subtree to its live nut. A prefab's own children come before the added.
    fn record_subtree(&mut self, tree: &Tree, top: Key, id: NutId, world: &World) {
        let mut stack = Vec::from_iter(world.nut(id).map(|live| (top, live)));
        while let Some((nut, live)) = stack.pop() {
            self.record(tree, nut, live.id(), None);
            let script = live.script().and_then(|script| script.type_info());
            let is_new = |info: &_| !self.scripts.iter().any(|known| Arc::ptr_eq(known, info));
            self.scripts.extend(script.filter(is_new));
            if !tree.children(nut).is_empty() {
                let children = Vec::from_iter(live.children()).into_iter().rev();
                stack.extend(tree.children(nut).iter().copied().rev().zip(children));
            }
        }
    }

    fn record(&mut self, tree: &Tree, nut: Key, id: NutId, error: Option<String>) {
        self.keys.insert(id, nut);
        self.live_nuts.insert(nut, LiveNut { id, data: Arc::clone(tree.data(nut)), error });
    }
}

/// A key, with its values before and after.
pub type Difference<'p> = (&'p str, Option<&'p Value>, Option<&'p Value>);

/// The keys whose values differ. Removed keys come first.
pub fn differences<'p>(
    before: &'p Properties,
    after: &'p Properties,
) -> impl Iterator<Item = Difference<'p>> {
    let keys = before.keys().filter(|key| !after.contains_key(*key)).chain(after.keys());
    let value = |of: &'p Properties, key| of.get(key).filter(|it| !it.is_null());
    keys.map(move |key| (key.as_str(), value(before, key), value(after, key)))
        .filter(|(_, before, after)| before != after)
}

fn patch_component(
    (name, before, after): Difference<'_>,
    set: &mut impl FnMut(&str, Option<&Value>) -> bool,
) -> bool {
    let (Some(Value::Object(before)), Some(Value::Object(after))) = (before, after) else {
        return false;
    };
    differences(before, after).all(|(key, _, value)| set(&format!("{name}.{key}"), value))
}

/// A nut's properties plus the scene's shared resources, so that it can be the root of a file.
pub fn standalone_properties(document: &Document, nut: Key) -> Properties {
    let mut properties = document.tree().properties(nut).clone();
    let root = document.root();
    if let Some(shared) = document.tree().get(root, &["$shared"]).filter(|_| nut != root) {
        properties.insert("$shared".into(), shared.clone());
    }
    properties
}

fn placeholder(tree: &Tree, nut: Key, is_placed: bool) -> Properties {
    let given = |key: &str| Some((key.into(), entry(tree.properties(nut), key)?.clone()));
    let keys = ["position", "yawPitchRoll", "eulerAngles", "scale"];
    let place = keys.into_iter().filter(|_| is_placed).filter_map(given);
    let head = [("type".into(), "WorldNut".into()), ("name".into(), tree.name(nut).into())];
    head.into_iter().chain(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::{Command, FileId, Place};
    use fastrand::Rng;
    use scurry::App;
    use serde_json::json;

    fn any_command(rng: &mut Rng, nuts: &[Key]) -> Command {
        let nut = |rng: &mut Rng| nuts[rng.usize(..nuts.len())];
        let place = Place { parent: nut(rng), index: rng.usize(..3) };
        let settings = [
            ("name", json!("Other")),
            ("position", json!([rng.u8(..), 0, 1])),
            ("type", json!("LightNut")),
            ("intensity", json!(rng.u8(..))),
            ("keepRunning", json!(true)),
            ("components.CameraNut.fov", json!(rng.u8(1..100))),
            ("components.CameraNut", json!({})),
        ];
        let new = [
            json!({"type": "WorldNut", "name": "New", "children": [{"prefab": "lamp.nut"}]}),
            json!({"prefab": "lamp.nut"}),
        ];
        match rng.u8(..10) {
            0..5 => {
                let (address, value) = rng.choice(settings).unwrap();
                let is_kept = rng.bool() || ["name", "type"].contains(&address);
                Command::Set {
                    nut: nut(rng),
                    address: address.split('.').map(String::from).collect(),
                    value: is_kept.then_some(value),
                }
            }
            5 => Command::Insert { place, text: rng.choice(new).unwrap().to_string() },
            6 => Command::Duplicate(vec![nut(rng)]),
            7 => Command::Remove(vec![nut(rng)]),
            _ => Command::Move(vec![nut(rng), nut(rng)], place),
        }
    }

    /// Each nut's path, type, place and some properties, in tree order.
    fn summary(top: NutId, world: &World) -> Vec<String> {
        let (mut stack, mut lines) = (vec![world.nut(top).unwrap()], Vec::new());
        while let Some(nut) = stack.pop() {
            let values =
                ["intensity", "CameraNut.fov"].map(|name| world.property(nut.id(), name).ok());
            lines.push(format!(
                "{nut} {} {} {values:?}",
                nut.type_info().name(),
                nut.global_position()
            ));
            stack.extend(nut.children());
        }
        lines
    }

    #[test]
    fn after_any_edits_the_world_is_what_loading_the_document_gives() {
        let dir = tempfile::tempdir().unwrap();
        let options = r#"{"Window Name": "", "Window Size": [8, 8], "On Load Nut": "-", "Background Color": [0, 0, 0], "Target FPS": 60}"#;
        let lamp = r#"{"type": "LightNut", "name": "Lamp", "intensity": 3, "position": [0, 2, 0], "children": [{"type": "Nut", "name": "Bulb"}]}"#;
        [("options.json", options), ("lamp.nut", lamp)]
            .iter()
            .for_each(|(name, text)| std::fs::write(dir.path().join(name), text).unwrap());
        let mut engine = App::new()
            .project(dir.path())
            .workers(1)
            .host("tool", "--tool", "")
            .args(["--tool"])
            .build()
            .unwrap();
        for seed in 0..40 {
            let (mut rng, mut mirror) = (Rng::with_seed(seed), Mirror::default());
            let mut document = Document::new(
                "",
                br#"{"type": "WorldNut", "name": "Top", "children": [{"prefab": "lamp.nut"}]}"#,
            )
            .unwrap();
            let mut texts = vec![document.text(FileId::SCENE).into_bytes()];
            for _ in 0..25 {
                for _ in 0..rng.usize(1..4) {
                    let nuts: Vec<Key> = document.tree().subtree(document.root()).collect();
                    match rng.u8(..8) {
                        0 => document.undo(),
                        1 => document.redo(),
                        2 => {
                            let (file, name) = (FileId::SCENE, String::new());
                            let bytes = rng.choice(&texts).cloned().unwrap_or_default();
                            document.apply("", Command::Replace { file, name, bytes }).unwrap();
                        }
                        _ => drop(document.apply("", any_command(&mut rng, &nuts))),
                    }
                    document.commit();
                }
                let changes = document.take_changes();
                engine.edit(|world| mirror.sync(&document, &changes, world));
                let text = document.text(FileId::SCENE);
                texts.push(text.clone().into_bytes());
                let loaded = engine.edit(|world| {
                    world.attach(NutId::ROOT, world.instantiate_text(&text).unwrap()).id()
                });
                assert_eq!(
                    summary(mirror.root.unwrap(), engine.world()),
                    summary(loaded, engine.world()),
                    "seed {seed}"
                );
                engine.edit(|world| world.edit(loaded).destroy());
            }
            engine.edit(|world| mirror.clear(world));
            assert_eq!(engine.world().nut_count(), 0);
        }
    }
}

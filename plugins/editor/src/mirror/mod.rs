//! Mirrors the document's scene as live nuts in the editor's world, which the real renderer draws.
//!
//! The document is the source of truth, and nothing is read back into it. The engine's own loader
//! makes the nuts from the document's text, so they are what the game would get.

mod parts;
mod prefabs;
mod references;

#[cfg(test)]
mod tests;

pub use prefabs::PrefabWatcher;

use crate::document::{Change, Document, Key, NutData, Properties, Tree, entry, is_among};
use crate::message_log::describe;
use parts::Parts;
use rustc_hash::{FxHashMap, FxHashSet};
use scurry::files::same_name;
use scurry::{Error, ErrorKind, NutId, NutRef, TypeInfo, World};
use serde_json::Value;
use std::sync::Arc;

/// The keys whose change rebuilds a nut, where other changes only patch it.
const STRUCTURE: [&str; 7] =
    ["type", "prefab", "overrides", "children", "extensions", "$shared", "script"];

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
    parts: Parts,
    /// The nuts to build again at the next sync, though their data is the same.
    stale: Vec<Key>,
    /// The paths of the prefabs seen since the last [`take_prefabs`](Self::take_prefabs).
    prefabs: FxHashSet<String>,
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
        self.live_nuts.get(&nut).map(|it| it.id).or_else(|| self.parts.id(nut))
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

    pub fn take_prefabs(&mut self) -> FxHashSet<String> {
        std::mem::take(&mut self.prefabs)
    }

    /// Has the next sync build a nut again.
    pub fn invalidate(&mut self, nut: Key) {
        self.stale.push(nut);
    }

    /// Has the next sync rebuild the instances of these prefabs, by the spellings of their paths.
    pub fn invalidate_instances(&mut self, prefabs: &FxHashSet<String>) {
        let places_one = |it: &LiveNut| {
            let prefab = entry(&it.data.properties, "prefab").and_then(Value::as_str);
            prefab.is_some_and(|path| prefabs.contains(path))
        };
        if !prefabs.is_empty() {
            self.stale.extend(self.live_nuts.iter().filter(|it| places_one(it.1)).map(|it| *it.0));
            self.stale.sort_unstable();
        }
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
        edited.append(&mut self.stale);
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
        let (parts, none) = (&self.parts, Properties::new());
        let patch_part = |(path, before, after): Difference<'_>, world: &mut World| {
            let before = before.map_or(Some(&none), Value::as_object);
            let (Some(id), Some(before), Some(Value::Object(after))) =
                (parts.at(nut, path), before, after)
            else {
                return false;
            };
            differences(before, after)
                .all(|it| !same_name(it.0, "name") && patch_property(id, it, true, world))
        };
        let is_inherited = tree.prefab(nut).is_some();
        error.is_none()
            && differences(&before.properties, tree.properties(nut)).all(|difference| {
                match difference {
                    (key, former, Some(Value::Object(now))) if same_name(key, "overrides") => {
                        let former = former.and_then(Value::as_object).unwrap_or(&none);
                        differences(former, now).all(|it| patch_part(it, world))
                    }
                    _ => patch_property(*id, difference, is_inherited, world),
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
        if let Some(prefab) = tree.prefab(nut).filter(|it| !self.prefabs.contains(*it)) {
            self.prefabs.insert(prefab.into());
        }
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

/// Sets one changed property, or a nut's components. Returns false if the nut must be rebuilt.
fn patch_property(
    id: NutId,
    (key, before, after): Difference<'_>,
    is_inherited: bool,
    world: &mut World,
) -> bool {
    // Removing a prefab's override needs a rebuild: only the loader knows the base value.
    let mut set = |name: &str, value: Option<&Value>| {
        let is_harmless = |error: Error| error.kind() == ErrorKind::UnknownProperty;
        (value.is_some() || !is_inherited)
            && (world.set_property(id, name, value.cloned().unwrap_or_default()))
                .map_or_else(is_harmless, |()| true)
    };
    let patch_component = |(name, before, after): Difference<'_>| match (before, after) {
        (Some(Value::Object(before)), Some(Value::Object(after))) => {
            differences(before, after).all(|(key, _, value)| set(&format!("{name}.{key}"), value))
        }
        _ => false,
    };
    match (same_name(key, "components"), before, after) {
        (true, Some(Value::Object(before)), Some(Value::Object(after))) => {
            before.keys().eq(after.keys()) && differences(before, after).all(patch_component)
        }
        (true, ..) => false,
        _ if same_name(key, "name") => after.is_some_and(Value::is_string),
        _ => !is_among(key, &STRUCTURE) && set(key, after),
    }
}

/// A nut's properties plus the scene's version and shared resources, so that it means the same as
/// the root of a file.
pub fn standalone_properties(document: &Document, nut: Key) -> Properties {
    let root = document.root();
    let of_scene = |key: &str| {
        let value = document.tree().get(root, &[key]).filter(|_| nut != root)?;
        Some((key.to_owned(), value.clone()))
    };
    let own = document.tree().properties(nut).clone();
    of_scene("version").into_iter().chain(own).chain(of_scene("$shared")).collect()
}

fn placeholder(tree: &Tree, nut: Key, is_placed: bool) -> Properties {
    let given = |key: &str| Some((key.into(), entry(tree.properties(nut), key)?.clone()));
    let keys = ["position", "yawPitchRoll", "eulerAngles", "scale"];
    let place = keys.into_iter().filter(|_| is_placed).filter_map(given);
    let head = [("type".into(), "WorldNut".into()), ("name".into(), tree.name(nut).into())];
    head.into_iter().chain(place).collect()
}

//! Pairs the live nuts inside placed prefabs with parts of the document.
//!
//! A level may have many thousands of instances, so an instance's parts are listed only once they
//! are asked for. The live nuts are the authority, so models and nested prefabs are no exception.

use super::Mirror;
use crate::document::{Document, Key, Tree};
use rustc_hash::{FxHashMap, FxHashSet};
use scurry::files::Steps;
use scurry::{NutId, NutRef, World};
use serde_json::Value;

#[derive(Default)]
pub(super) struct Parts {
    /// By instance.
    listings: FxHashMap<Key, Listing>,
    ids: FxHashMap<Key, NutId>,
    keys: FxHashMap<NutId, Key>,
    /// The parts one step below an instance or a part, the removed ones last.
    below: FxHashMap<Key, Vec<Key>>,
}

#[derive(Default)]
struct Listing {
    /// The live nut of the instance when its parts were listed.
    id: Option<NutId>,
    by_path: FxHashMap<String, Key>,
}

impl Parts {
    pub fn id(&self, part: Key) -> Option<NutId> {
        self.ids.get(&part).copied()
    }

    /// The live nut that the key of one of an instance's overrides names.
    pub fn at(&self, instance: Key, path: &str) -> Option<NutId> {
        self.id(*self.listings.get(&instance)?.by_path.get(path)?)
    }

    fn forget(&mut self, instance: Key) {
        let parts = self.listings.remove(&instance).unwrap_or_default().by_path.into_values();
        for nut in parts.chain([instance]) {
            self.ids.remove(&nut).and_then(|id| self.keys.remove(&id));
            self.below.remove(&nut);
        }
    }
}

impl Mirror {
    /// The parts one step below a nut, if its instance's parts are listed.
    pub fn parts(&self, nut: Key) -> &[Key] {
        self.parts.below.get(&nut).map_or(&[], Vec::as_slice)
    }

    /// Whether a nut is in the scene, or is a listed part. A removed part counts.
    pub fn has(&self, nut: Key, tree: &Tree) -> bool {
        self.id(nut).is_some() || tree.parent(nut).is_some_and(|it| self.parts(it).contains(&nut))
    }

    /// The listed part that a live nut is, or is below.
    pub fn part_of(&self, nut: NutRef<'_>) -> Option<Key> {
        let ancestors = std::iter::successors(Some(nut), |below| below.parent());
        let mut inside = ancestors.take_while(|it| !self.keys.contains_key(&it.id()));
        inside.find_map(|it| self.parts.keys.get(&it.id()).copied())
    }

    /// Lists the parts of the instances that have been rebuilt. Returns whether there were any.
    pub fn relist_parts(&mut self, document: &mut Document, world: &World) -> bool {
        let instances = Vec::from_iter(self.parts.listings.keys().copied());
        instances.into_iter().filter(|&nut| self.list_parts(nut, document, world)).count() > 0
    }

    /// Lists an instance's parts, unless they are up to date. Returns whether it had to.
    pub fn list_parts(&mut self, instance: Key, document: &mut Document, world: &World) -> bool {
        let id =
            self.id(instance).filter(|_| document.tree().text_of(instance, "prefab").is_some());
        if self.parts.listings.get(&instance).and_then(|it| it.id) == id {
            return false;
        }
        self.parts.forget(instance);
        let mut listing = Listing { id, ..Listing::default() };
        let mut stack =
            Vec::from_iter(id.and_then(|id| world.nut(id)).map(|live| (instance, live)));
        while let Some((parent, live)) = stack.pop() {
            let mut children = Vec::from_iter(live.children());
            children.retain(|child| !self.keys.contains_key(&child.id()));
            // The nuts that an override adds come last, beyond this file's other overrides.
            let added = document.tree().get(parent, &["children"]).and_then(Value::as_array);
            children.truncate(children.len().saturating_sub(added.map_or(0, Vec::len)));
            for (at, step) in steps(document.tree(), parent, &children).iter().enumerate() {
                let part = document.part(parent, step);
                listing
                    .by_path
                    .extend(document.tree().part(part).map(|it| (it.path.clone(), part)));
                self.parts.below.entry(parent).or_default().push(part);
                if let Some(&child) = children.get(at) {
                    self.parts.ids.insert(part, child.id());
                    self.parts.keys.insert(child.id(), part);
                    stack.push((part, child));
                }
            }
        }
        self.parts.listings.insert(instance, listing);
        true
    }
}

/// The step in the prefab to each of a parent's live children, and then to each removed child.
fn steps(tree: &Tree, parent: Key, children: &[NutRef<'_>]) -> Vec<String> {
    let above = tree.part(parent).map_or("", |part| &part.path);
    let (mut renamed, mut removed) = (FxHashMap::default(), Vec::new());
    for (path, value) in tree.overrides(tree.whole(parent)) {
        match (path.rsplit_once('/').unwrap_or(("", path)), value["name"].as_str()) {
            ((start, _), _) if start != above => {}
            ((_, step), Some(name)) => _ = renamed.insert(name, step),
            ((_, step), None) => removed.extend((*value == false).then_some(step)),
        }
    }
    let taken: FxHashSet<&str> = renamed.values().chain(&removed).copied().collect();
    let mut numbered = Steps::default();
    let live = children.iter().map(|child| match renamed.remove(child.name()) {
        Some(step) => step.into(),
        None => {
            let mut all = std::iter::repeat_with(|| numbered.next(child.name()));
            all.find(|step| !taken.contains(&**step)).unwrap_or_default().into_owned()
        }
    });
    live.chain(removed.into_iter().map(String::from)).collect()
}

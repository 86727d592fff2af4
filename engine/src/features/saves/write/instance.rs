//! Writes a prefab instance as the prefab's path, and overrides for what has changed.
//!
//! Nuts are matched with the prefab's by name and order. Any matching would load back the same,
//! since every difference is written. A good matching only makes the file shorter.

use super::Saver;
use super::paths::live_children;
use super::printer::{Object, quoted};
use super::record::{NULL, NutRecord, lookup};
use super::resources::Resources;
use crate::base::{Error, Flag};
use crate::features::scenes::{Entries, UnknownData};
use rustc_hash::FxHashMap;
use scurry_assets::NutKey;

/// How the children of a prefab's nut correspond to the children of its instance.
struct Matching {
    /// Each child in the prefab, with its counterpart in the instance unless that was removed.
    pairs: Vec<(u32, Option<u32>)>,
    added: Vec<u32>,
}

impl Saver<'_> {
    /// Returns `None` if the nut is no prefab instance, or if its prefab uses the file being saved.
    pub(super) fn instance(&mut self, slot: u32) -> Result<Option<Object>, Error> {
        let Some(UnknownData { prefab: Some((path, prefabs)), overrides: orphans, .. }) =
            self.world.scenes().unknown.get(slot)
        else {
            return Ok(None);
        };
        let is_circular = self.file.is_some_and(|file| prefabs.files(path).contains(&file));
        let Some(scene) = prefabs.scene(path).filter(|_| !is_circular) else { return Ok(None) };
        let root = self.defaults.prefab(scene, prefabs)?;

        let mut stack = Vec::new();
        let mut instance = self.changes(root, root, slot, &mut stack)?;
        instance.entries.insert(0, (NutKey::Prefab.text().into(), quoted(path)));
        while let Some((original, nut)) = stack.pop() {
            let changes = match nut {
                Some(nut) => self.changes(root, original, nut, &mut stack)?,
                None => Object::verbatim("false"),
            };
            if !changes.is_empty() {
                let tree = &self.defaults.world.tree;
                let path = self.defaults.context.paths.between(tree, root, root, original);
                instance.overrides.push((path, changes));
            }
        }
        for (path, text) in orphans {
            if lookup(&instance.overrides, path).is_none() {
                instance.overrides.push((path.clone(), Object::verbatim(text)));
            }
        }
        Ok(Some(instance))
    }

    /// How a nut differs from its original in the prefab. Pushes their children's pairs on `stack`.
    fn changes(
        &mut self,
        root: u32,
        original: u32,
        nut: u32,
        stack: &mut Vec<(u32, Option<u32>)>,
    ) -> Result<Object, Error> {
        let Matching { pairs, added } = self.match_children(original, nut);
        stack.extend(pairs.into_iter().rev());
        let mut record = self.record(nut)?;
        let before = self.defaults.record(root, original, &mut self.resources)?;

        // If the type has changed, so have the defaults of the properties that the prefab omits.
        let is_comparable = record.kind == before.kind;
        subtract(&mut record.properties, &before.properties, is_comparable, &mut self.resources);
        let is_gone = |(name, _): &&(String, _)| lookup(&record.components, name).is_none();
        let gone = before.components.iter().filter(is_gone);
        let gone = Vec::from_iter(gone.map(|(name, _)| (name.clone(), None)));
        let is_new = |(name, _): &mut (String, _)| lookup(&before.components, name).is_none();
        let components = record.components.extract_if(.., is_new).collect();
        let mut new = NutRecord { kind: record.kind.clone(), components, ..NutRecord::default() };
        self.defaults.leave_out_defaults(&mut new, &mut self.resources);
        record.components.retain_mut(|(name, entries)| {
            let former = lookup(&before.components, name).and_then(Option::as_ref);
            entries.as_mut().zip(former).is_none_or(|(entries, former)| {
                subtract(entries, former, true, &mut self.resources);
                !entries.is_empty()
            })
        });
        record.components.extend(new.components.into_iter().chain(gone));
        Ok(Object::new(record, added))
    }

    /// The prefab's children load first and in their order. So from the first nut that is new or
    /// out of order, all are written as added.
    fn match_children(&self, original: u32, nut: u32) -> Matching {
        let (former, now) = (&self.defaults.world.tree, &self.world.tree);
        let mut pairs = Vec::from_iter(former.children(original).map(|it| (it, None)));
        let mut children: Vec<u32> = live_children(now, nut).collect();
        // For each name: a stack of its indices in `pairs`, with the lowest on top.
        let mut indices: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (at, (slot, _)) in pairs.iter().enumerate().rev() {
            indices.entry(former.name(*slot)).or_default().push(at);
        }
        // A child of the prefab counts as renamed only if no later nut has its name.
        let last_with: FxHashMap<&str, usize> =
            children.iter().map(|&it| now.name(it).as_str()).zip(0..).collect();
        let (mut next, mut matched) = (0, 0);
        for &child in children.iter().take_while(|&&it| now.has(it, Flag::FromPrefab)) {
            let by_name = indices
                .get_mut(now.name(child).as_str())
                .and_then(|indices| std::iter::from_fn(|| indices.pop()).find(|&at| at >= next));
            let is_renamed = |&at: &usize| {
                pairs.get(at).is_some_and(|&(slot, _)| {
                    former.place(slot).kind == now.place(child).kind
                        && last_with.get(former.name(slot).as_str()) < Some(&matched)
                })
            };
            let Some(at) = by_name.or(Some(next).filter(is_renamed)) else { break };
            (pairs[at].1, next, matched) = (Some(child), at + 1, matched + 1);
        }
        Matching { pairs, added: children.split_off(matched) }
    }
}

/// Reduces `entries` to the overrides that turn `former` into them.
pub(super) fn subtract(
    entries: &mut Entries,
    former: &Entries,
    is_comparable: bool,
    resources: &mut Resources,
) {
    let is_gone = |(key, text): &&(String, String)| text != NULL && lookup(entries, key).is_none();
    let gone: Entries =
        former.iter().filter(is_gone).map(|(key, _)| (key.clone(), NULL.into())).collect();
    entries.retain(|(key, text)| {
        !is_comparable || !lookup(former, key).is_some_and(|was| resources.are_same(was, text))
    });
    entries.extend(gone);
}

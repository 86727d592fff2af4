//! A nut that was placed as a prefab, as that prefab's path and what has changed since.
//!
//! Nuts are matched with the prefab's by name and order. Any matching would load back the same,
//! since all that differs is written. A good one only makes that less.

use super::Saver;
use super::layout::{Object, quoted};
use super::paths::live_children;
use super::record::{NULL, NutRecord, lookup};
use super::resources::Resources;
use crate::base::error::Error;
use crate::base::tree::Flag;
use crate::features::scenes::{Entries, UnknownData};
use rustc_hash::FxHashMap;
use scurry_assets::NutKey;

/// What has become of the children of one nut of a prefab.
struct Matching {
    /// Each of the prefab's, with the nut that it is now unless it is gone.
    pairs: Vec<(u32, Option<u32>)>,
    added: Vec<u32>,
}

impl Saver<'_> {
    /// Nothing if the nut is no prefab, or one that needs the file being written.
    pub(super) fn instance(&mut self, slot: u32) -> Result<Option<Object>, Error> {
        let Some(UnknownData { prefab: Some((path, prefabs)), overrides: orphans, .. }) =
            self.world.scenes().unknown.get(slot)
        else {
            return Ok(None);
        };
        let is_circular = self.file.is_some_and(|file| prefabs.files(path).contains(&file));
        let Some(scene) = prefabs.scene(path).filter(|_| !is_circular) else { return Ok(None) };
        let root = self.defaults.prefab(scene, prefabs)?;

        let mut due = Vec::new();
        let mut instance = self.changes(root, root, slot, &mut due)?;
        instance.entries.insert(0, (NutKey::Prefab.text().into(), quoted(path)));
        while let Some((pattern, nut)) = due.pop() {
            let changes = match nut {
                Some(nut) => self.changes(root, pattern, nut, &mut due)?,
                None => Object::verbatim("false"),
            };
            if !changes.is_empty() {
                let tree = &self.defaults.world.tree;
                let path = self.defaults.context.paths.between(tree, root, root, pattern);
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

    /// How a nut differs from its pattern. The pairs of their children go to `due`, the first last.
    fn changes(
        &mut self,
        root: u32,
        pattern: u32,
        nut: u32,
        due: &mut Vec<(u32, Option<u32>)>,
    ) -> Result<Object, Error> {
        let Matching { pairs, added } = self.match_children(pattern, nut);
        due.extend(pairs.into_iter().rev());
        let mut record = self.record(nut)?;
        let before = self.defaults.record(root, pattern, &mut self.resources)?;

        // Under another type, what the prefab does not say has other defaults.
        let is_comparable = record.kind == before.kind;
        subtract(&mut record.properties, &before.properties, is_comparable, &mut self.resources);
        let is_gone = |(name, _): &&(String, _)| lookup(&record.components, name).is_none();
        let gone: Vec<(String, Option<Entries>)> = before
            .components
            .iter()
            .filter(is_gone)
            .map(|(name, _)| (name.clone(), None))
            .collect();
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
    fn match_children(&self, pattern: u32, nut: u32) -> Matching {
        let (former, now) = (&self.defaults.world.tree, &self.world.tree);
        let mut pairs: Vec<(u32, Option<u32>)> =
            former.children(pattern).map(|it| (it, None)).collect();
        let mut children: Vec<u32> = live_children(now, nut).collect();
        // For each name: the places in `pairs` that have it, the first last.
        let mut places: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (at, (slot, _)) in pairs.iter().enumerate().rev() {
            places.entry(former.name(*slot)).or_default().push(at);
        }
        // One of the prefab's can have been renamed only if no later nut has its name.
        let last_with: FxHashMap<&str, usize> =
            children.iter().map(|&it| now.name(it).as_str()).zip(0..).collect();
        let (mut next, mut matched) = (0, 0);
        for &child in children.iter().take_while(|&&it| now.has(it, Flag::FromPrefab)) {
            let namesake = places
                .get_mut(now.name(child).as_str())
                .and_then(|places| std::iter::from_fn(|| places.pop()).find(|&at| at >= next));
            let is_renamed = |&at: &usize| {
                pairs.get(at).is_some_and(|&(slot, _)| {
                    former.place(slot).kind == now.place(child).kind
                        && last_with.get(former.name(slot).as_str()) < Some(&matched)
                })
            };
            let Some(at) = namesake.or(Some(next).filter(is_renamed)) else { break };
            (pairs[at].1, next, matched) = (Some(child), at + 1, matched + 1);
        }
        Matching { pairs, added: children.split_off(matched) }
    }
}

/// Leaves what has to be said on top of `former` to get `entries`.
fn subtract(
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

//! Writes the nuts of a saved game: what play has changed of those that a scene has made, and all
//! of the others.
//!
//! What the engine defines of a nut is left out where it is as the scene has it, so that a patch to
//! the scene shows. The game's own fields are always written, so that a change of their defaults
//! does not. Those that play has left `"untouched"` give way to a value in the patched scene.

use super::Purpose;
use super::defaults::Defaults;
use super::instance::subtract;
use super::printer::quoted;
use super::record::{NULL, NutRecord, lookup, saved_id};
use super::resources::Resources;
use crate::base::{Error, NutId};
use crate::features::scenes::Entries;
use crate::features::scripting::SCRIPT;
use crate::world::{PropertyStorage, World};
use rustc_hash::FxHashMap;
use scurry_assets::NutKey;
use std::rc::Rc;

pub(super) struct NutWriter<'a> {
    world: &'a World,
    pub defaults: Defaults,
    resources: &'a mut Resources,
    /// By slot in the world of defaults: the records that are the same for every instance.
    originals: FxHashMap<u32, Rc<NutRecord>>,
}

impl<'a> NutWriter<'a> {
    pub fn new(world: &'a World, resources: &'a mut Resources) -> Self {
        let defaults = Defaults::new(world, Purpose::Game);
        Self { world, defaults, resources, originals: FxHashMap::default() }
    }

    /// A nut that no scene has made, as one object with no children.
    pub fn whole(&mut self, slot: u32) -> Result<String, Error> {
        let mut record = self.record(slot)?;
        let full = record.clone();
        self.defaults.leave_out_defaults(&mut record, self.resources);
        let own = full.properties.into_iter().filter(|(key, _)| self.is_games_own(slot, key));
        let left_out =
            Vec::from_iter(own.filter(|(key, _)| lookup(&record.properties, key).is_none()));
        record.properties.extend(left_out);
        for (component, full) in record.components.iter_mut().zip(full.components) {
            if self.is_games_component(&component.0) {
                *component = full;
            }
        }
        Ok(line(&record))
    }

    /// The objects of what play has changed of a scene's nut, and of the game's own fields that it
    /// has not. `live_id` maps the ids of the world of defaults, where the nut is `original`.
    pub fn changes(
        &mut self,
        slot: u32,
        original: u32,
        live_id: &dyn Fn(NutId) -> Option<NutId>,
    ) -> Result<[Option<String>; 2], Error> {
        let (now, before) = (self.record(slot)?, self.original(original, live_id)?);
        let (mut changed, mut untouched) = (now.clone(), NutRecord::default());
        subtract(&mut changed.properties, &before.properties, true, self.resources);
        // The angles only approximate the rotation, so the two are kept or left out together.
        let rotation = [NutKey::EulerAngles, NutKey::Rotation].map(NutKey::text);
        if rotation.iter().any(|key| lookup(&changed.properties, key).is_some()) {
            changed.properties.retain(|(key, _)| !rotation.contains(&key.as_str()));
            let text = |key| lookup(&now.properties, key).map_or(NULL, String::as_str).into();
            changed.properties.extend(rotation.map(|key| (key.into(), text(key))));
        }
        let is_untouched = |(key, _): &(String, String)| {
            self.is_games_own(slot, key) && lookup(&changed.properties, key).is_none()
        };
        untouched.properties = now.properties.into_iter().filter(is_untouched).collect();

        changed.components.clear();
        for (name, entries) in now.components {
            let (mut all, former) =
                (entries.unwrap_or_default(), lookup(&before.components, &name));
            let mut differing = all.clone();
            if let Some(Some(former)) = former {
                subtract(&mut differing, former, true, self.resources);
                all.retain(|(key, _)| lookup(&differing, key).is_none());
                if self.is_games_component(&name) && !all.is_empty() {
                    untouched.components.push((name.clone(), Some(all)));
                }
            }
            // An empty object is a component with no fields, which play has added.
            changed.components.push((name, Some(differing)));
        }
        let is_gone = |(name, _): &&(String, _)| lookup(&changed.components, name).is_none();
        let gone =
            Vec::from_iter(before.components.iter().filter(is_gone).map(|it| (it.0.clone(), None)));
        changed.components.retain(|(name, entries)| {
            lookup(&before.components, name).is_none()
                || entries.as_ref().is_some_and(|it| !it.is_empty())
        });
        changed.components.extend(gone);
        let has_any = |it: &NutRecord| it.properties.len() + it.components.len() > 0;
        changed.extensions.clear();
        Ok([changed, untouched].map(|record| has_any(&record).then(|| line(&record))))
    }

    fn record(&mut self, slot: u32) -> Result<NutRecord, Error> {
        let mut record =
            NutRecord::of(self.world, slot, Purpose::Game, self.resources, &mut saved_id)?;
        self.defaults.spell_out_nones(&mut record, self.resources);
        Ok(record)
    }

    /// The record that a nut had when its scene made it.
    fn original(
        &mut self,
        slot: u32,
        live_id: &dyn Fn(NutId) -> Option<NutId>,
    ) -> Result<Rc<NutRecord>, Error> {
        if let Some(record) = self.originals.get(&slot) {
            return Ok(Rc::clone(record));
        }
        let mut has_ids = false;
        // A path that leaves the scene matches no id, so that the saved id is kept.
        let mut spell = |id| match id {
            NutId::NONE => saved_id(id),
            _ => {
                has_ids = true;
                live_id(id).map_or_else(|| "?".into(), saved_id)
            }
        };
        let mut record =
            NutRecord::of(&self.defaults.world, slot, Purpose::Game, self.resources, &mut spell)?;
        self.defaults.spell_out_nones(&mut record, self.resources);
        let record = Rc::new(record);
        self.originals.extend((!has_ids).then(|| (slot, Rc::clone(&record))));
        Ok(record)
    }

    /// Whether a key is a field of a script or of a Rust type, and none that the engine defines.
    fn is_games_own(&self, slot: u32, key: &str) -> bool {
        match self.world.kind(slot).info.exact_property(key).map(|property| property.storage) {
            Some(PropertyStorage::Layer { .. } | PropertyStorage::Extra) => true,
            Some(_) if key != NutKey::YawPitchRoll.text() => false,
            _ => {
                let header = [NutKey::Type, NutKey::Name, NutKey::Rotation, NutKey::KeepRunning];
                key != SCRIPT && header.iter().all(|it| it.text() != key)
            }
        }
    }

    fn is_games_component(&self, name: &str) -> bool {
        let types = &self.world.types;
        !types.component_named(name).is_ok_and(|at| types.components[at].is_builtin)
    }
}

/// A record as one line of JSON.
fn line(NutRecord { properties, components, extensions, .. }: &NutRecord) -> String {
    let component = |(name, entries): &(String, Option<Entries>)| {
        (name.clone(), entries.as_ref().map_or_else(|| NULL.into(), object))
    };
    let lists = [
        (NutKey::Components, &components.iter().map(component).collect()),
        (NutKey::Extensions, extensions),
    ];
    let lists = lists.into_iter().filter(|(_, list)| !list.is_empty());
    let lists = Vec::from_iter(lists.map(|(key, list)| (key.text().into(), object(list))));
    object(properties.iter().chain(&lists))
}

fn object<'e>(entries: impl IntoIterator<Item = &'e (String, String)>) -> String {
    let entries = entries.into_iter().map(|(key, text)| format!("{}: {text}", quoted(key)));
    format!("{{{}}}", Vec::from_iter(entries).join(", "))
}

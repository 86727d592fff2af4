//! All that a file could say of one nut, but for its children.

use super::Purpose;
use super::resources::{Resources, Voice};
use crate::error::{Error, ErrorKind};
use crate::extension::Scope;
use crate::id::NutId;
use crate::scene::extensions::PATH_PREFIX;
use crate::scene::games::Motion;
use crate::scene::kept::{Entries, Kept};
use crate::scene::paths::Paths;
use crate::state::{Fields, to_json};
use crate::transform::{AngleOrder, from_euler_angles};
use crate::tree::Flag;
use crate::world::World;
use rustc_hash::FxHashMap;
use scurry_assets::NutKey;

pub(super) const NULL: &str = "null";

#[derive(Clone, Default)]
pub(super) struct Sheet {
    /// The name of the registered type that it is, or that stands in for it.
    pub kind: String,
    /// Its type and its name come first.
    pub properties: Entries,
    /// One with no entries at all is taken away from a prefab.
    pub components: Vec<(String, Option<Entries>)>,
    pub extensions: Entries,
}

/// What the making of one world's sheets remembers.
pub(super) struct Sitting {
    pub purpose: Purpose,
    pub paths: Paths,
    motions: FxHashMap<NutId, Motion>,
}

pub(super) fn lookup<'e, T>(entries: &'e [(String, T)], key: &str) -> Option<&'e T> {
    entries.iter().find(|(known, _)| known == key).map(|(_, value)| value)
}

impl Sitting {
    pub fn new(world: &World, purpose: Purpose) -> Self {
        let motions = if purpose == Purpose::Game { world.motions() } else { FxHashMap::default() };
        Self { purpose, paths: Paths::default(), motions }
    }

    /// The sheet of a nut at or below `top`.
    pub fn sheet(
        &mut self,
        world: &World,
        top: u32,
        slot: u32,
        resources: &mut Resources,
    ) -> Result<Sheet, Error> {
        let id = world.tree.id(slot);
        let unwritable = |cause| world.fault(id, ErrorKind::Unwritable, &[&cause]);
        let (own, components, extensions) = resources.scope(|| {
            (self.own_fields(world, id), components(world, slot), self.extensions(world, id))
        });
        let mut path_to = |to| match world.nut(to) {
            Some(_) => self.paths.between(&world.tree, top, slot, to.slot),
            None => world.links.astray(to).unwrap_or_default().into(),
        };
        let mut voice = Voice { path_to: &mut path_to, prefix: "", marks_nones: true };
        let mut sheet = Sheet {
            kind: world.kind(slot).info.name().into(),
            properties: voice.entries(own.map_err(unwritable)?),
            components: (components.map_err(unwritable)?.into_iter())
                .map(|(name, fields)| (name.into(), Some(voice.entries(fields))))
                .collect(),
            extensions: Entries::new(),
        };
        // An extension reads its value later, when the file's shared resources are gone.
        (voice.prefix, voice.marks_nones) = (PATH_PREFIX, false);
        for (name, text) in voice.entries(extensions?) {
            sheet.extensions.push((name, resources.expanded(&text)?));
        }
        if let Some(kept) = world.components.kept.get(slot) {
            sheet.add_kept(world, kept);
            resources.keep(&kept.shared);
        }
        Ok(sheet)
    }

    fn own_fields(&self, world: &World, id: NutId) -> serde_json::Result<Fields> {
        let name = if id == NutId::ROOT { "Root" } else { world.tree.name(id.slot) };
        let kind = world.unknown_type(id).unwrap_or(world.kind(id.slot).info.name());
        let mut fields = Fields::new();
        let mut add = |key: NutKey, value| fields.insert(key.text().into(), value);
        add(NutKey::Type, kind.into());
        add(NutKey::Name, name.into());
        fields.extend(world.written_fields(id.slot)?);

        let mut add = |key: NutKey, value| fields.insert(key.text().into(), value);
        let rotation = world.tree.local(id.slot).rotation;
        if world.kind(id.slot).spatial
            && from_euler_angles(AngleOrder::Euler.shortest_angles(rotation)) != rotation
        {
            add(NutKey::Rotation, to_json(&rotation)?);
        }
        if world.tree.has(id.slot, Flag::KeepsRunning) {
            add(NutKey::KeepRunning, true.into());
        }
        if let Some(motion) = self.motions.get(&id) {
            add(NutKey::State, to_json(motion)?);
        }
        Ok(fields)
    }

    fn extensions(&self, world: &World, id: NutId) -> Result<Fields, Error> {
        let mut fields = world.stored_extensions(id)?;
        let kinds = &world.types.extensions;
        let is_of_scene =
            |name: &str| kinds.named(name).is_ok_and(|at| kinds.all[at].scope == Scope::Scene);
        fields.retain(|name, _| self.purpose != Purpose::Scene || is_of_scene(name));
        Ok(fields)
    }
}

fn components(world: &World, slot: u32) -> serde_json::Result<Vec<(&str, Fields)>> {
    (world.stores(slot, false))
        .filter_map(|(kind, store)| {
            Some(store.save(slot)?.map(|fields| (kind.info.name(), fields)))
        })
        .collect()
}

impl Sheet {
    fn add_kept(&mut self, world: &World, kept: &Kept) {
        // A struct that takes any key, through a flattened map, has written its own.
        let add = |entries: &mut Entries, kept: &Entries| {
            let is_new = |(key, _): &&(String, String)| lookup(entries, key).is_none();
            let new: Entries = kept.iter().filter(is_new).cloned().collect();
            entries.extend(new);
        };
        add(&mut self.properties, &kept.properties);
        add(&mut self.extensions, &kept.extensions);
        for (name, unknown) in &kept.components {
            match self.components.iter_mut().find(|(known, _)| known == name) {
                Some((_, entries)) => add(entries.get_or_insert_default(), unknown),
                None if world.types.component_named(name).is_ok() => {}
                None => self.components.push((name.clone(), Some(unknown.clone()))),
            }
        }
    }
}

//! A nut's serialized values, without its children, before defaults are left out.

use super::Purpose;
use super::paths::Paths;
use super::resources::{IdFormat, Resources};
use crate::base::{
    AngleOrder, Error, ErrorKind, Fields, Flag, ID_PREFIX, NutId, from_euler_angles, to_json,
};
use crate::features::scenes::{Entries, UnknownData};
use crate::features::timers::Timers;
use crate::world::{PATH_PREFIX, Scope, World};
use scurry_assets::NutKey;

pub(super) const NULL: &str = "null";

#[derive(Clone, Default)]
pub(super) struct NutRecord {
    /// The name of the nut's registered type, or of the placeholder for an unknown type.
    pub kind: String,
    /// The type and the name are the first two entries.
    pub properties: Entries,
    /// `None` removes a component that the prefab has.
    pub components: Vec<(String, Option<Entries>)>,
    pub extensions: Entries,
}

/// The state that is shared while one world's nuts are turned into records.
pub(super) struct SaveContext {
    pub purpose: Purpose,
    pub paths: Paths,
}

pub(super) fn lookup<'e, T>(entries: &'e [(String, T)], key: &str) -> Option<&'e T> {
    entries.iter().find(|(known, _)| known == key).map(|(_, value)| value)
}

impl SaveContext {
    pub fn new(purpose: Purpose) -> Self {
        Self { purpose, paths: Paths::default() }
    }

    /// The record of a nut at or below `top`.
    pub fn record(
        &mut self,
        world: &World,
        top: u32,
        slot: u32,
        resources: &mut Resources,
    ) -> Result<NutRecord, Error> {
        let Self { purpose, paths } = self;
        let mut path_to = |to| match world.nut(to) {
            _ if *purpose == Purpose::Game => saved_id(to),
            Some(_) => paths.between(&world.tree, top, slot, to.slot),
            None => world.private.unresolved_paths.path_of(to).unwrap_or_default().into(),
        };
        NutRecord::of(world, slot, *purpose, resources, &mut path_to)
    }
}

/// An id as a saved game spells it.
pub(super) fn saved_id(id: NutId) -> String {
    if id == NutId::NONE { String::new() } else { format!("{ID_PREFIX}{}", u64::from(id)) }
}

impl NutRecord {
    /// `path_to` spells each id that the nut holds.
    pub fn of(
        world: &World,
        slot: u32,
        purpose: Purpose,
        resources: &mut Resources,
        path_to: &mut dyn FnMut(NutId) -> String,
    ) -> Result<Self, Error> {
        let id = world.tree.id(slot);
        let unwritable = |cause| world.error_at(id, ErrorKind::Unwritable, &[&cause]);
        let (own, components, extensions) = resources.scope(|| {
            (own_fields(world, id), world.written_components(slot), extensions(world, id, purpose))
        });
        let mut id_format = IdFormat { path_to, prefix: "", marks_nones: true };
        let mut record = NutRecord {
            kind: world.kind(slot).info.name().into(),
            properties: id_format.entries(own.map_err(unwritable)?),
            components: (components.map_err(unwritable)?.into_iter())
                .filter(|(name, _)| purpose == Purpose::Game || *name != Timers::NAME)
                .map(|(name, fields)| (name.into(), Some(id_format.entries(fields))))
                .collect(),
            extensions: Entries::new(),
        };
        // An extension reads its value later, when the file's shared resources are gone.
        (id_format.prefix, id_format.marks_nones) = (PATH_PREFIX, false);
        for (name, text) in id_format.entries(extensions?) {
            record.extensions.push((name, resources.expanded(&text)?));
        }
        if let Some(unknown) = world.scenes().unknown.get(slot) {
            record.add_unknown(world, unknown);
            resources.keep(&unknown.shared);
        }
        Ok(record)
    }
}

fn own_fields(world: &World, id: NutId) -> serde_json::Result<Fields> {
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
    Ok(fields)
}

/// A saved game keeps extensions apart from its nuts.
fn extensions(world: &World, id: NutId, purpose: Purpose) -> Result<Fields, Error> {
    if purpose == Purpose::Game {
        return Ok(Fields::new());
    }
    let mut fields = world.stored_extensions(id)?;
    let kinds = &world.types.extensions;
    let is_of_scene =
        |name: &str| kinds.named(name).is_ok_and(|at| kinds.all[at].scope == Scope::Scene);
    fields.retain(|name, _| purpose != Purpose::Scene || is_of_scene(name));
    Ok(fields)
}

impl NutRecord {
    fn add_unknown(&mut self, world: &World, unknown: &UnknownData) {
        // Skips keys that are written already, as by a struct with a flattened map.
        let add = |entries: &mut Entries, unknown: &Entries| {
            let is_new = |(key, _): &&(String, String)| lookup(entries, key).is_none();
            let new: Entries = unknown.iter().filter(is_new).cloned().collect();
            entries.extend(new);
        };
        add(&mut self.properties, &unknown.properties);
        add(&mut self.extensions, &unknown.extensions);
        for (name, unknown) in &unknown.components {
            match self.components.iter_mut().find(|(known, _)| known == name) {
                Some((_, entries)) => add(entries.get_or_insert_default(), unknown),
                None if world.types.component_named(name).is_ok() => {}
                None => self.components.push((name.clone(), Some(unknown.clone()))),
            }
        }
    }
}

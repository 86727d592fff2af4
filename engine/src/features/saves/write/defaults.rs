//! The default values of types, components and prefabs, which a saved file leaves out.
//!
//! Each is found by loading it into a spare world, in which no hook ever runs. So the defaults are
//! exactly what loading gives, whatever a type's serde attributes do.

use super::Purpose;
use super::printer::quoted;
use super::record::{NULL, NutRecord, SaveContext, lookup};
use super::resources::Resources;
use crate::base::{CowBox, Error, NutId};
use crate::features::physics::Simulation;
use crate::features::scenes::{Entries, ReadOptions, SceneSource, Scenes, scene_of};
use crate::features::scripting::{SCRIPT, Scripting};
use crate::world::World;
use rustc_hash::FxHashMap;
use scurry_assets::json::NONE;
use scurry_assets::{Prefabs, Scene};
use std::rc::Rc;
use std::sync::Arc;

/// The name of a type or a component whose defaults are cached.
#[derive(Clone, PartialEq, Eq, Hash)]
enum DefaultsKey {
    /// A type, with the text of its `"script"` if it has one.
    Nut(String, Option<String>),
    Component(String),
}

pub(super) struct Defaults {
    pub world: World,
    pub context: SaveContext,
    /// The entries are empty for a type or a component that has required properties.
    defaults: FxHashMap<DefaultsKey, Entries>,
    /// The slot of each prefab's root, by its scene.
    roots: FxHashMap<*const Scene, u32>,
    records: FxHashMap<u32, Rc<NutRecord>>,
}

impl Defaults {
    pub fn new(origin: &World, purpose: Purpose) -> Self {
        let mut world = World::new(Arc::clone(&origin.types), origin.services.placeholder(), "");
        let services = &mut world.snapshot.services.of_features;
        services.insert(origin.loader().clone());
        world.snapshot.services.options.max_nuts = usize::MAX;
        world.private.unresolved_paths.is_isolated = true;
        // Only the features that reading a nut, or describing one, depends on.
        world.start_feature::<Simulation>();
        world.start_feature::<Scripting>();
        world.start_feature::<Scenes>();
        let context = SaveContext::new(purpose);
        let (defaults, roots, records) = Default::default();
        Self { world, context, defaults, roots, records }
    }

    /// Loads a prefab into the spare world, once, and returns the slot of its root.
    pub fn prefab(&mut self, scene: &Arc<Scene>, prefabs: &Arc<Prefabs>) -> Result<u32, Error> {
        if let Some(&root) = self.roots.get(&Arc::as_ptr(scene)) {
            return Ok(root);
        }
        let root = self.load(scene, Some(Arc::clone(prefabs)))?;
        self.context = SaveContext::new(self.context.purpose);
        self.roots.insert(Arc::as_ptr(scene), root);
        Ok(root)
    }

    /// Loads a scene into the spare world, and returns its nuts in the order of its file.
    pub fn instance(&mut self, source: &SceneSource) -> Option<CowBox<Vec<NutId>>> {
        let mut subtree = self.world.loader().read_source(source.clone(), None, None).ok()?;
        subtree.diagnostics.clear();
        let root = self.world.attach(NutId::ROOT, subtree).id();
        Some(self.world.scenes().instances.get(root.slot)?.nuts.clone())
    }

    /// The record of a nut in the prefab that has this root.
    pub fn record(
        &mut self,
        root: u32,
        slot: u32,
        resources: &mut Resources,
    ) -> Result<Rc<NutRecord>, Error> {
        if let Some(record) = self.records.get(&slot) {
            return Ok(Rc::clone(record));
        }
        let mut record = self.context.record(&self.world, root, slot, resources)?;
        self.spell_out_nones(&mut record, resources);
        Ok(Rc::clone(self.records.entry(slot).or_insert(Rc::new(record))))
    }

    /// Writes an explicit `None` for each `null` that would load as a different default.
    pub fn spell_out_nones(&mut self, record: &mut NutRecord, resources: &mut Resources) {
        self.with_defaults(record, resources, |entries, defaults, _| {
            for (key, text) in entries.iter_mut().filter(|(_, text)| text == NULL) {
                if lookup(defaults, key).is_some_and(|default| default != NULL) {
                    *text = NONE.into();
                }
            }
        });
    }

    pub fn leave_out_defaults(&mut self, record: &mut NutRecord, resources: &mut Resources) {
        self.with_defaults(record, resources, |entries, defaults, resources| {
            entries.retain(|(key, text)| {
                !lookup(defaults, key).is_some_and(|default| resources.are_same(default, text))
            });
        });
    }

    /// Calls `change` on a record's own properties and on each component's, with their defaults.
    fn with_defaults(
        &mut self,
        record: &mut NutRecord,
        resources: &mut Resources,
        change: fn(&mut Entries, &Entries, &mut Resources),
    ) {
        let components = (record.components.iter_mut()).filter_map(|(name, entries)| {
            Some((DefaultsKey::Component(name.clone()), entries.as_mut()?))
        });
        let script = self.world.types.language().and(lookup(&record.properties, SCRIPT));
        let own = DefaultsKey::Nut(record.kind.clone(), script.cloned());
        for (of, entries) in [(own, &mut record.properties)].into_iter().chain(components) {
            if !self.defaults.contains_key(&of) {
                let defaults = self.read_defaults(&of, resources).unwrap_or_default();
                self.defaults.insert(of.clone(), defaults);
            }
            change(entries, &self.defaults[&of], resources);
        }
    }

    fn read_defaults(&mut self, of: &DefaultsKey, resources: &mut Resources) -> Option<Entries> {
        let text = match of {
            DefaultsKey::Component(name) => {
                let name = quoted(name);
                format!(r#"{{"type": "Nut", "name": "", "components": {{{name}: {{}}}}}}"#)
            }
            DefaultsKey::Nut(name, None) => format!(r#"{{"type": {}, "name": ""}}"#, quoted(name)),
            DefaultsKey::Nut(name, Some(script)) => {
                format!(r#"{{"type": {}, "name": "", "{SCRIPT}": {script}}}"#, quoted(name))
            }
        };
        let slot = self.load(&scene_of("", text.as_bytes()).ok()?, None).ok()?;
        let mut record = self.context.record(&self.world, slot, slot, resources).ok()?;
        let DefaultsKey::Nut(_, script) = of else { return record.components.pop()?.1 };
        // The type, the name and the script have no default.
        record.properties.retain(|(key, _)| script.is_none() || key != SCRIPT);
        Some(record.properties.split_off(2))
    }

    fn load(&mut self, scene: &Arc<Scene>, prefabs: Option<Arc<Prefabs>>) -> Result<u32, Error> {
        let read_options = ReadOptions { is_lenient: true, ..ReadOptions::default() };
        let mut subtree = self.world.loader().read(scene, prefabs, read_options, None)?;
        subtree.diagnostics.clear();
        Ok(self.world.attach(NutId::ROOT, subtree).id().slot)
    }
}

//! What a type, a component or a prefab is with nothing said of it.
//!
//! Each is loaded into a spare world, in which no hook ever runs. So a pattern is what loading
//! really gives, whatever a type's serde attributes do.

use super::Purpose;
use super::layout::quoted;
use super::resources::Resources;
use super::sheet::{NULL, Sheet, Sitting, lookup};
use crate::error::Error;
use crate::id::NutId;
use crate::scene::Manner;
use crate::scene::kept::Entries;
use crate::scene::loader::scene_of;
use crate::scripts::SCRIPT;
use crate::world::World;
use rustc_hash::FxHashMap;
use scurry_assets::json::NONE;
use scurry_assets::{Prefabs, Scene};
use std::rc::Rc;
use std::sync::Arc;

/// What has defaults, by name.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Sort {
    /// A type, with the text of its `"script"` if it has one.
    Nut(String, Option<String>),
    Component(String),
}

pub(super) struct Patterns {
    pub world: World,
    pub sitting: Sitting,
    /// Empty for one that needs some of its properties.
    defaults: FxHashMap<Sort, Entries>,
    /// The slot of each prefab's root, by its scene.
    roots: FxHashMap<*const Scene, u32>,
    sheets: FxHashMap<u32, Rc<Sheet>>,
}

impl Patterns {
    pub fn new(origin: &World, purpose: Purpose) -> Self {
        let mut world = origin.sibling("");
        (world.links.is_apart, world.options.max_nuts) = (true, usize::MAX);
        let sitting = Sitting::new(&world, purpose);
        let (defaults, roots, sheets) = Default::default();
        Self { world, sitting, defaults, roots, sheets }
    }

    /// The slot of the root of a prefab.
    pub fn prefab(&mut self, scene: &Arc<Scene>, prefabs: &Arc<Prefabs>) -> Result<u32, Error> {
        if let Some(&root) = self.roots.get(&Arc::as_ptr(scene)) {
            return Ok(root);
        }
        let root = self.load(scene, Some(Arc::clone(prefabs)))?;
        self.sitting = Sitting::new(&self.world, self.sitting.purpose);
        self.roots.insert(Arc::as_ptr(scene), root);
        Ok(root)
    }

    /// The sheet of a nut of the prefab whose root is given.
    pub fn sheet(
        &mut self,
        root: u32,
        slot: u32,
        resources: &mut Resources,
    ) -> Result<Rc<Sheet>, Error> {
        if let Some(sheet) = self.sheets.get(&slot) {
            return Ok(Rc::clone(sheet));
        }
        let mut sheet = self.sitting.sheet(&self.world, root, slot, resources)?;
        self.spell_out_nones(&mut sheet, resources);
        Ok(Rc::clone(self.sheets.entry(slot).or_insert(Rc::new(sheet))))
    }

    /// Rewrites each `null` that would load as a default which is something else.
    pub fn spell_out_nones(&mut self, sheet: &mut Sheet, resources: &mut Resources) {
        self.with_defaults(sheet, resources, |entries, defaults, _| {
            for (key, text) in entries.iter_mut().filter(|(_, text)| text == NULL) {
                if lookup(defaults, key).is_some_and(|default| default != NULL) {
                    *text = NONE.into();
                }
            }
        });
    }

    pub fn leave_out_defaults(&mut self, sheet: &mut Sheet, resources: &mut Resources) {
        self.with_defaults(sheet, resources, |entries, defaults, resources| {
            entries.retain(|(key, text)| {
                !lookup(defaults, key).is_some_and(|default| resources.are_same(default, text))
            });
        });
    }

    /// Calls `change` on a sheet's own properties, and on those of each component.
    fn with_defaults(
        &mut self,
        sheet: &mut Sheet,
        resources: &mut Resources,
        change: fn(&mut Entries, &Entries, &mut Resources),
    ) {
        let components = (sheet.components.iter_mut())
            .filter_map(|(name, entries)| Some((Sort::Component(name.clone()), entries.as_mut()?)));
        let script = self.world.types.language.as_ref().and(lookup(&sheet.properties, SCRIPT));
        let own = Sort::Nut(sheet.kind.clone(), script.cloned());
        for (of, entries) in [(own, &mut sheet.properties)].into_iter().chain(components) {
            if !self.defaults.contains_key(&of) {
                let defaults = self.read_defaults(&of, resources).unwrap_or_default();
                self.defaults.insert(of.clone(), defaults);
            }
            change(entries, &self.defaults[&of], resources);
        }
    }

    fn read_defaults(&mut self, of: &Sort, resources: &mut Resources) -> Option<Entries> {
        let text = match of {
            Sort::Component(name) => {
                format!(
                    r#"{{"type": "Nut", "name": "", "components": {{{}: {{}}}}}}"#,
                    quoted(name)
                )
            }
            Sort::Nut(name, None) => format!(r#"{{"type": {}, "name": ""}}"#, quoted(name)),
            Sort::Nut(name, Some(script)) => {
                format!(r#"{{"type": {}, "name": "", "{SCRIPT}": {script}}}"#, quoted(name))
            }
        };
        let slot = self.load(&scene_of("", text.as_bytes()).ok()?, None).ok()?;
        let mut sheet = self.sitting.sheet(&self.world, slot, slot, resources).ok()?;
        let Sort::Nut(_, script) = of else { return sheet.components.pop()?.1 };
        // The type, the name and the script have no default.
        sheet.properties.retain(|(key, _)| script.is_none() || key != SCRIPT);
        Some(sheet.properties.split_off(2))
    }

    fn load(&mut self, scene: &Arc<Scene>, prefabs: Option<Arc<Prefabs>>) -> Result<u32, Error> {
        let manner = Manner { is_lenient: true, ..Manner::default() };
        let mut subtree = self.world.loader.read(scene, prefabs, manner, None)?;
        subtree.flaws.clear();
        Ok(self.world.attach(NutId::ROOT, subtree).id().slot)
    }
}

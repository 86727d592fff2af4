//! Writes a subtree as the text of a .nut file, without recursion, so that any depth will do.
//!
//! Each nut becomes a [`NutRecord`] of all its values. The file gets only those that differ from
//! the [`Defaults`] of the nut's type or prefab.

mod defaults;
mod instance;
mod paths;
mod printer;
mod record;
mod resources;

use crate::base::{Error, ErrorKind, NutId};
use crate::features::scenes::Entries;
use crate::world::World;
use defaults::Defaults;
use paths::live_children;
use printer::{Object, Printer};
use record::{NutRecord, SaveContext};
use resources::Resources;
use scurry_assets::SCENE_VERSION;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Every property, with prefabs expanded.
    Dump,
    /// Only the differences from defaults and prefabs.
    Scene,
    /// As `Scene`, with velocities and the game's extensions.
    Game,
}

struct Saver<'w> {
    world: &'w World,
    top: u32,
    /// The file that is being written, which must not end up with itself as a prefab.
    file: Option<&'w str>,
    context: SaveContext,
    defaults: Defaults,
    resources: Resources,
}

impl World {
    /// A nut and all below it, as the text of a tidy .nut file. The root is written as `"Root"`.
    ///
    /// It has only what differs from the defaults. A nut that was placed as a prefab stays one,
    /// with overrides for what has changed, and what its file had of unknown properties and types
    /// is written again. Floats load again bit for bit, and one that is not finite is an error
    /// unless it is its field's default.
    pub fn scene_text(&self, top: NutId) -> Result<String, Error> {
        self.serialize(top, Purpose::Scene, None, Entries::new())
    }

    /// As [`scene_text`](Self::scene_text), but with every property, and with prefabs expanded.
    pub fn dump(&self, top: NutId) -> Result<String, Error> {
        self.serialize(top, Purpose::Dump, None, Entries::new())
    }

    /// Serializes the subtree at `top`. `preamble` goes before the root's own properties.
    pub(super) fn serialize(
        &self,
        top: NutId,
        purpose: Purpose,
        file: Option<&str>,
        mut preamble: Entries,
    ) -> Result<String, Error> {
        scurry_profiling::zone!("save");
        if self.nut(top).is_none() {
            return Err(Error::new(ErrorKind::NoSuchNut, &[&format_args!("{top:?}")]));
        }
        let mut saver = Saver {
            world: self,
            top: top.slot,
            file,
            context: SaveContext::new(self, purpose),
            defaults: Defaults::new(self, purpose),
            resources: Resources::new(purpose),
        };
        let mut root = saver.object(top.slot)?;
        preamble.insert(0, ("version".into(), SCENE_VERSION.to_string()));
        root.entries.splice(..0, preamble);
        let mut printer = Printer::new(root);
        while let Some(slot) = printer.next_nut() {
            printer.print_nut(saver.object(slot)?);
        }
        saver.resources.finish(printer.text)
    }
}

impl Saver<'_> {
    fn record(&mut self, slot: u32) -> Result<NutRecord, Error> {
        let mut record = self.context.record(self.world, self.top, slot, &mut self.resources)?;
        self.defaults.spell_out_nones(&mut record, &mut self.resources);
        Ok(record)
    }

    fn object(&mut self, slot: u32) -> Result<Object, Error> {
        let is_dump = self.context.purpose == Purpose::Dump;
        if !is_dump && let Some(instance) = self.instance(slot)? {
            return Ok(instance);
        }
        let mut record = self.record(slot)?;
        if !is_dump {
            self.defaults.leave_out_defaults(&mut record, &mut self.resources);
        }
        Ok(Object::new(record, live_children(&self.world.tree, slot).collect()))
    }
}

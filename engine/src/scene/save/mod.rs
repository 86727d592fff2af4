//! Writes a subtree as the text of a .nut file, without recursion, so that any depth will do.
//!
//! Each nut becomes a [`Sheet`] of all that could be said of it. What is written is how that differs
//! from a *pattern*: the nut that its type, or its prefab, would give with nothing said.

mod instance;
mod layout;
mod patterns;
mod resources;
mod sheet;

use super::kept::Entries;
use super::paths::live_children;
use crate::error::{Error, ErrorKind};
use crate::id::NutId;
use crate::world::World;
use layout::{Layout, Object};
use patterns::Patterns;
use resources::Resources;
use scurry_assets::SCENE_VERSION;
use sheet::{Sheet, Sitting};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Everything, spelled out.
    Dump,
    /// What a person would have written.
    Scene,
    /// That, and what is in motion.
    Game,
}

struct Saver<'w> {
    world: &'w World,
    top: u32,
    /// The file that is being written, which must not come to place itself.
    file: Option<&'w str>,
    sitting: Sitting,
    patterns: Patterns,
    resources: Resources,
}

impl World {
    /// A nut and all below it, as the text of a tidy .nut file. The root is written as `"Root"`.
    ///
    /// It has only what differs from the defaults. A nut that was placed as a prefab stays one, with
    /// overrides for what has changed, and what its file had of unknown properties and types is
    /// written again. Floats load again bit for bit, and one that is not finite is an error unless
    /// it is its field's default.
    pub fn scene_text(&self, top: NutId) -> Result<String, Error> {
        self.write_out(top, Purpose::Scene, None, Entries::new())
    }

    /// As [`scene_text`](Self::scene_text), but with every property, and with prefabs expanded.
    pub fn dump(&self, top: NutId) -> Result<String, Error> {
        self.write_out(top, Purpose::Dump, None, Entries::new())
    }

    /// `preamble` goes before the root's own properties.
    pub(super) fn write_out(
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
            sitting: Sitting::new(self, purpose),
            patterns: Patterns::new(self, purpose),
            resources: Resources::new(purpose),
        };
        let mut root = saver.object(top.slot)?;
        preamble.insert(0, ("version".into(), SCENE_VERSION.to_string()));
        root.entries.splice(..0, preamble);
        let mut layout = Layout::new(root);
        while let Some(slot) = layout.next_nut() {
            layout.fill(saver.object(slot)?);
        }
        saver.resources.finish(layout.text)
    }
}

impl Saver<'_> {
    fn sheet(&mut self, slot: u32) -> Result<Sheet, Error> {
        let mut sheet = self.sitting.sheet(self.world, self.top, slot, &mut self.resources)?;
        self.patterns.spell_out_nones(&mut sheet, &mut self.resources);
        Ok(sheet)
    }

    fn object(&mut self, slot: u32) -> Result<Object, Error> {
        let is_dump = self.sitting.purpose == Purpose::Dump;
        if !is_dump && let Some(instance) = self.instance(slot)? {
            return Ok(instance);
        }
        let mut sheet = self.sheet(slot)?;
        if !is_dump {
            self.patterns.leave_out_defaults(&mut sheet, &mut self.resources);
        }
        Ok(Object::new(sheet, live_children(&self.world.tree, slot).collect()))
    }
}

//! Writes a subtree as the text of a .nut file, without recursion, so that any depth will do.
//!
//! Each nut becomes a [`NutRecord`] of all its values. The file gets only those that differ from
//! the [`Defaults`] of the nut's type or prefab. `game` writes a saved game from the same parts.

mod changes;
mod defaults;
mod game;
mod instance;
mod paths;
mod printer;
mod record;
mod resources;

pub(crate) use game::GameToSave;

use super::DiskAccess;
use crate::base::{Error, ErrorKind, NutId, disk};
use crate::world::World;
use defaults::Defaults;
use paths::live_children;
use printer::{Object, Printer};
use record::{NutRecord, SaveContext};
use resources::Resources;
use scurry_assets::limits::MAX_FILE_BYTES;
use scurry_assets::{SCENE_VERSION, is_model};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// Every property, with prefabs expanded.
    Dump,
    /// Only the differences from defaults and prefabs.
    Scene,
    /// A saved game, which has ids in place of paths.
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
        self.serialize(top, Purpose::Scene, None)
    }

    /// As [`scene_text`](Self::scene_text), but with every property, and with prefabs expanded.
    pub fn dump(&self, top: NutId) -> Result<String, Error> {
        self.serialize(top, Purpose::Dump, None)
    }

    /// Writes the [`scene_text`](Self::scene_text) of a nut to a path in the project, and waits for
    /// the disk. If that fails, the file is as it was.
    ///
    /// A prefab that is, or that places, this very file is written out in full. Under `--replay`
    /// and `--scratch-saves`, the file changes only in memory. A frame that is played again writes
    /// nothing.
    pub fn save_scene(&self, top: NutId, path: &str) -> Result<(), Error> {
        let file = self.services.assets.true_path(path);
        let out = disk::confined(self.services.assets.dir(), &file)?;
        if is_model(&file) {
            return Err(disk::unwritable(&out, &"a scene cannot take the place of a model"));
        }
        let text = limit_size(self.serialize(top, Purpose::Scene, Some(&file))?);
        let text = text.map_err(|error| error.in_file(out.display(), None))?;
        match self.saves().disk_access {
            _ if self.is_resimulating() => {}
            DiskAccess::ReadWrite => disk::write_within_folders(&out, text.as_bytes())?,
            _ => self.services.assets.mount(&file, text.into_bytes()),
        }
        Ok(())
    }

    fn serialize(&self, top: NutId, purpose: Purpose, file: Option<&str>) -> Result<String, Error> {
        scurry_profiling::zone!("save");
        if self.nut(top).is_none() {
            return Err(Error::new(ErrorKind::NoSuchNut, &[&format_args!("{top:?}")]));
        }
        let mut saver = Saver {
            world: self,
            top: top.slot,
            file,
            context: SaveContext::new(purpose),
            defaults: Defaults::new(self, purpose),
            resources: Resources::new(purpose),
        };
        let mut root = saver.object(top.slot)?;
        root.entries.insert(0, ("version".into(), SCENE_VERSION.to_string()));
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

/// Rejects a text that is too large to be loaded again.
fn limit_size(text: String) -> Result<String, Error> {
    if text.len() as u64 > MAX_FILE_BYTES {
        let cause = format!("it would be over the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(Error::new(ErrorKind::Unwritable, &[&cause]));
    }
    Ok(text)
}

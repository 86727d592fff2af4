//! Tells the GUI when a load or a restore has replaced the nuts that it drew.

use crate::screen::Screen;
use scurry::{Error, Feature, Snapshot, StateHasher, Stored, World};

/// A feature with no state, since only features hear of a load or a restore.
pub(crate) struct Jumps;

impl Feature for Jumps {
    const NAME: &'static str = "Gui";
    type Checkpoint = ();

    fn new(_: &mut World) -> Self {
        Self
    }

    fn checkpoint(&self, _: &Snapshot) {}

    fn restore(world: &mut World, (): &()) {
        world.extension_mut().into_iter().for_each(Screen::note_restore);
    }

    fn load(world: &mut World, _: &Stored) -> Result<(), Error> {
        world.extension_mut().into_iter().for_each(Screen::note_load);
        Ok(())
    }

    fn hash(&self, _: &Snapshot, _: &mut StateHasher) {}
}

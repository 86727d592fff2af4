//! Nuts that are made but not attached, laid out as the changes that will attach them.

use super::Lints;
use crate::base::error::{Error, ErrorKind};
use crate::base::tree::SparePages;
use crate::world::Queue;
use scurry_jobs::Background;

/// Freeing more changes than this is left to a background thread.
const FREED_IN_PLACE: usize = 1024;

/// The nuts of a scene, with their resources loaded. They are no part of the game until
/// [attached](crate::Context::attach). Dropping it frees them without holding up the frame.
pub struct Subtree {
    /// The first change makes the root, and each later one is for a nut that an earlier one makes.
    pub(crate) queue: Queue,
    pub(crate) spare_pages: SparePages,
    /// The changes from this one on give nuts the ids that their properties name.
    pub(crate) first_link: usize,
    pub(crate) root_kind: u32,
    pub(crate) restored: bool,
    /// What was wrong with the file and did not keep it from loading.
    pub(crate) diagnostics: Vec<Error>,
    /// The lints that depend on what else is in the game. Only `--strict` looks for them.
    pub(crate) lints: Lints,
    pub(super) nuts: usize,
    background: Background,
}

impl Subtree {
    pub(super) fn new(background: Background) -> Self {
        Self {
            queue: Queue::default(),
            spare_pages: SparePages::default(),
            first_link: 0,
            root_kind: 0,
            restored: false,
            diagnostics: Vec::new(),
            lints: Lints::default(),
            nuts: 0,
            background,
        }
    }

    /// How many nuts it has.
    pub fn nut_count(&self) -> usize {
        self.nuts
    }

    /// Marks it as a saved game, whose nuts get [`restored`](crate::Nut::restored) and not `ready`.
    pub fn restored(mut self) -> Self {
        self.restored = true;
        self
    }

    /// Refuses one that could never be attached, under a `"Max Nuts"` of `most`.
    pub(crate) fn check_size(&self, most: usize) -> Result<(), Error> {
        if self.nuts > most {
            return Err(Error::new(ErrorKind::SceneTooLarge, &[&self.nuts, &most]));
        }
        Ok(())
    }

    /// Hands a large subtree's memory to a background thread, which leaves it with no changes.
    pub(crate) fn release(&mut self) {
        if self.queue.changes.len() > FREED_IN_PLACE {
            self.background
                .discard((std::mem::take(&mut self.queue), std::mem::take(&mut self.spare_pages)));
        }
    }
}

impl std::fmt::Debug for Subtree {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Subtree of {} nuts", self.nuts)
    }
}

impl Drop for Subtree {
    fn drop(&mut self) {
        self.release();
    }
}

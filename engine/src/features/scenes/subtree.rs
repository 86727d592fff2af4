//! [`Subtree`]: a loaded scene that is not attached yet, stored as the commands that will spawn it.

use super::{Lints, SceneSource};
use crate::base::{Error, ErrorKind, SparePages};
use crate::world::Queue;
use scurry_jobs::Background;
use std::mem::take;
use std::sync::Arc;

/// A subtree with more changes than this is freed on a background thread.
const MAX_FREED_INLINE: usize = 1024;

/// The nuts of a scene, with their resources loaded. They are no part of the game until
/// [attached](crate::Context::attach). Dropping it frees them without holding up the frame.
pub struct Subtree {
    /// The first change makes the root, and each later one is for a nut that an earlier one makes.
    pub(crate) queue: Queue,
    /// The index of the change that makes each nut, in the order of the file.
    pub(crate) spawns: Vec<u32>,
    pub(crate) source: Arc<SceneSource>,
    pub(crate) spare_pages: SparePages,
    /// The changes from this one on give nuts the ids that their properties name.
    pub(crate) first_link: usize,
    pub(crate) root_kind: u32,
    pub(crate) restored: bool,
    /// The file's non-fatal problems, which are reported when the subtree is attached.
    pub(crate) diagnostics: Vec<Error>,
    /// The lints that depend on what else is in the game. Only `--strict` looks for them.
    pub(crate) lints: Lints,
    pub(super) nuts: usize,
    background: Background,
}

impl Subtree {
    pub(super) fn new(source: SceneSource, background: Background) -> Self {
        Self {
            queue: Queue::default(),
            spawns: Vec::new(),
            source: Arc::new(source),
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

    /// The number of nuts in the subtree.
    pub fn nut_count(&self) -> usize {
        self.nuts
    }

    /// Marks it as a saved game, whose nuts get [`restored`](crate::Nut::restored) and not `ready`.
    pub fn restored(mut self) -> Self {
        self.restored = true;
        self
    }

    /// Rejects a subtree that could never be attached, since it exceeds `"Max Nuts"`.
    pub(crate) fn check_size(&self, max_nuts: usize) -> Result<(), Error> {
        if self.nuts > max_nuts {
            return Err(Error::new(ErrorKind::SceneTooLarge, &[&self.nuts, &max_nuts]));
        }
        Ok(())
    }

    /// Frees a large subtree's memory on a background thread, which empties its queue.
    pub(crate) fn release(&mut self) {
        if self.queue.changes.len() > MAX_FREED_INLINE {
            let (queue, pages) = (take(&mut self.queue), take(&mut self.spare_pages));
            self.background.discard((queue, pages, Arc::clone(&self.source)));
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

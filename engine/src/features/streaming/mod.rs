//! Level streaming: loads scenes in the background, and attaches them over several frames.

mod airlock;
mod attach;
mod requests;

pub use airlock::{Airlock, AirlockNut, AirlockState};
pub use requests::Promise;

use crate::base::{Flag, NutId, StateHasher, ensure};
use crate::world::{Feature, Snapshot, World};
use attach::Attachment;
use std::collections::VecDeque;

/// One world's subtrees that are being attached, oldest first.
#[derive(Default)]
pub(crate) struct Streaming {
    attachments: VecDeque<Attachment>,
}

impl Feature for Streaming {
    fn new(_: &mut World) -> Self {
        Self::default()
    }

    /// The nuts that an attachment has spawned so far are hashed with the tree.
    fn hash(&self, _: &Snapshot, hasher: &mut StateHasher) {
        for Attachment { root, old, next, nuts_left, .. } in &self.attachments {
            hasher.add(&(root, old, next, nuts_left));
        }
    }

    fn validate(&self, world: &Snapshot) -> Result<(), String> {
        let roots = Vec::from_iter(self.attachments.iter().map(|it| it.root));
        world.tree.subtree(NutId::ROOT.slot).try_for_each(|slot| {
            let is_attaching = roots.contains(&world.tree.id(slot));
            ensure(
                world.tree.has(slot, Flag::Held) == is_attaching,
                slot,
                "only an attachment's root is held",
            )
        })
    }
}

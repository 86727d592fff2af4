//! Level streaming: loads scenes in the background, attaches them over several frames, and makes
//! them ready over several more.

mod airlock;
mod attach;
mod promise;
mod requests;
mod waking;

pub use airlock::{Airlock, AirlockNut, AirlockOpened, AirlockState};
pub(crate) use attach::{Cursor, Progress};
pub use promise::Promise;
pub(crate) use promise::{noting_promises, with_promises};

use crate::base::{Error, Flag, NutId, StateHasher, ensure};
use crate::world::{Feature, Snapshot, Stored, World};
use attach::Attachment;
use std::collections::VecDeque;
use std::mem::take;
use waking::WakingLevel;

/// One world's subtrees that are on their way in, oldest first.
#[derive(Default)]
pub(crate) struct Streaming {
    attachments: VecDeque<Attachment>,
    waking: VecDeque<WakingLevel>,
}

pub(crate) struct StreamingCheckpoint {
    /// A saved game holds these with its scenes.
    pub attachments: Vec<Progress>,
    waking: VecDeque<WakingLevel>,
}

impl Feature for Streaming {
    const NAME: &str = "Streaming";
    type Checkpoint = StreamingCheckpoint;

    fn new(_: &mut World) -> Self {
        Self::default()
    }

    fn sync_ended(world: &mut World) {
        world.finish_waking();
    }

    /// In case every sync point of the frame has run out of rounds.
    fn frame_ended(world: &mut World) {
        world.finish_waking();
    }

    fn checkpoint(&self, _: &Snapshot) -> StreamingCheckpoint {
        let attachments = self.attachments.iter().map(|it| it.progress.clone()).collect();
        StreamingCheckpoint { attachments, waking: self.waking.clone() }
    }

    fn restore(world: &mut World, checkpoint: &StreamingCheckpoint) {
        let Self { attachments, waking } = world.streaming_mut();
        let mut present = take(attachments);
        attachments.extend(checkpoint.attachments.iter().map(|progress| {
            let same = present.iter().position(|it| it.progress.is_same(progress));
            same.and_then(|at| present.remove(at)).unwrap_or_else(|| progress.clone().into())
        }));
        waking.clone_from(&checkpoint.waking);
    }

    fn save(checkpoint: &StreamingCheckpoint) -> Result<Stored, Error> {
        Stored::text(&checkpoint.waking)
    }

    fn load(world: &mut World, stored: &Stored) -> Result<(), Error> {
        let waking = if *stored == Stored::Nothing { Ok(VecDeque::new()) } else { stored.read() };
        world.resume_waking(waking.clone().unwrap_or_default());
        waking.map(drop)
    }

    /// The nuts that an attachment has spawned so far are hashed with the tree.
    fn hash(&self, world: &Snapshot, hasher: &mut StateHasher) {
        let all = self.attachments.iter().map(|it| &it.progress.cursor);
        all.filter(|it| world.tree.exists(it.root)).for_each(|cursor| hasher.add(cursor));
        hasher.add(&self.waking);
    }

    fn validate(&self, world: &Snapshot) -> Result<(), String> {
        let roots = Vec::from_iter(self.attachments.iter().map(|it| it.progress.cursor.root));
        world.tree.subtree(NutId::ROOT.slot).try_for_each(|slot| {
            let has = |flag| world.tree.has(slot, flag);
            let is_attaching = roots.contains(&world.tree.id(slot));
            ensure(has(Flag::Held) == is_attaching, slot, "only an attachment's root is held")?;
            ensure(world.veils || !has(Flag::Veiled), slot, "a veiled nut is of a waking level")
        })
    }
}

impl World {
    /// Forgets every attachment, and goes on with these, whose nuts so far are in the tree.
    pub(crate) fn resume_attachments(&mut self, attachments: Vec<Progress>) {
        let attachments = attachments.into_iter().map(Attachment::from).collect();
        *self.streaming_mut() = Streaming { attachments, waking: VecDeque::new() };
    }

    fn streaming_mut(&mut self) -> &mut Streaming {
        self.snapshot.features.of_mut()
    }
}

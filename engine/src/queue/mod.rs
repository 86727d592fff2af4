//! The change queue: what one chunk of hooks wants done at the sync point, in the order it asked.
//!
//! A queue has one writer, so it needs no lock, and queues commit in the order of their chunks. It
//! holds two sorts of things. A [`Deed`] changes the world, on one thread. A [`Parcel`] is delivered
//! to one nut's script, and different nuts get theirs in parallel.

mod lanes;

pub(crate) use lanes::Stamp;

use crate::context::Context;
use crate::error::Error;
use crate::id::NutId;
use crate::scripts::ScriptHook;
use crate::snapshot::Snapshot;
use crate::types::Layered;
use crate::world::World;
use lanes::{Lane, Lanes};

/// The nut that a change is for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    Nut(NutId),
    /// The one that an earlier change of the same queue spawns, by that change's index.
    Spawned(u32),
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub source: NutId,
    /// Once a change is committed, this is the nut that it changed or made.
    pub target: Target,
    pub stamp: Stamp,
}

pub(crate) trait Deed: Send + Sync + 'static {
    /// Does it to `target`, which exists, and returns the nut that it changed or made.
    fn run(self, world: &mut World, target: NutId, earlier: &[Entry]) -> NutId;
}

pub(crate) trait Parcel: Send + Sync + 'static {
    /// Hands it to a nut's script, and says whether that was the sort to take it.
    fn deliver(&self, layers: &mut dyn Layered, cx: &mut Context<'_>) -> bool;

    /// Calls `hook` with what it is to a script of the game's language, if anything.
    fn show(&self, _world: &Snapshot, _hook: &mut dyn FnMut(ScriptHook<'_>)) {}
}

pub(crate) trait DeedLane: Lane {
    fn run(&mut self, index: u32, world: &mut World, target: NutId, earlier: &[Entry]) -> NutId;
}

pub(crate) trait ParcelLane: Lane {
    fn deliver(&self, index: u32, layers: &mut dyn Layered, cx: &mut Context<'_>) -> bool;
    fn show(&self, index: u32, world: &Snapshot, hook: &mut dyn FnMut(ScriptHook<'_>));
}

/// A closure as a deed.
pub(crate) struct Do<F>(pub F);

#[derive(Default)]
pub(crate) struct Queue {
    /// Nuts' changes to themselves. They cannot conflict, and come before all others.
    pub own: Vec<Entry>,
    pub changes: Vec<Entry>,
    pub mail: Vec<Entry>,
    pub deeds: Lanes<dyn DeedLane>,
    pub parcels: Lanes<dyn ParcelLane>,
}

/// How long a queue's lists were at some point.
#[derive(Clone, Copy)]
pub(crate) struct Checkpoint {
    pub own: usize,
    changes: usize,
    mail: usize,
}

impl Target {
    #[inline]
    pub fn resolve(self, earlier: &[Entry]) -> NutId {
        match self {
            Self::Nut(id) => id,
            Self::Spawned(index) => match earlier.get(index as usize) {
                Some(Entry { target: Self::Nut(id), .. }) => *id,
                _ => NutId::NONE,
            },
        }
    }
}

/// Makes a closure a deed, and tells the compiler the types of its arguments.
pub(crate) fn deed<F: FnOnce(&mut World, NutId) + Send + Sync + 'static>(change: F) -> Do<F> {
    Do(change)
}

impl<F: FnOnce(&mut World, NutId) + Send + Sync + 'static> Deed for Do<F> {
    #[inline]
    fn run(self, world: &mut World, target: NutId, _: &[Entry]) -> NutId {
        self.0(world, target);
        target
    }
}

impl<D: Deed> DeedLane for Vec<Option<D>> {
    fn run(&mut self, index: u32, world: &mut World, target: NutId, earlier: &[Entry]) -> NutId {
        self[index as usize].take().map_or(NutId::NONE, |deed| deed.run(world, target, earlier))
    }
}

impl<P: Parcel> ParcelLane for Vec<P> {
    fn deliver(&self, index: u32, layers: &mut dyn Layered, cx: &mut Context<'_>) -> bool {
        self[index as usize].deliver(layers, cx)
    }

    fn show(&self, index: u32, world: &Snapshot, hook: &mut dyn FnMut(ScriptHook<'_>)) {
        self[index as usize].show(world, hook);
    }
}

impl Queue {
    /// Adds a change, and returns its index.
    #[inline]
    pub fn change(&mut self, source: NutId, target: Target, deed: impl Deed) -> u32 {
        let stamp = self.deeds.push(Some(deed), |lane| lane);
        self.changes.push(Entry { source, target, stamp });
        self.changes.len() as u32 - 1
    }

    #[inline]
    pub fn change_own(&mut self, source: NutId, deed: impl Deed) {
        let stamp = self.deeds.push(Some(deed), |lane| lane);
        self.own.push(Entry { source, target: Target::Nut(source), stamp });
    }

    #[inline]
    pub fn post(&mut self, source: NutId, target: Target, parcel: impl Parcel) {
        let stamp = self.parcels.push(parcel, |lane| lane);
        self.mail.push(Entry { source, target, stamp });
    }

    /// Adds a change that needs no target. It happens even if its source is gone by then.
    pub fn defer(
        &mut self,
        source: NutId,
        change: impl FnOnce(&mut World) + Send + Sync + 'static,
    ) {
        self.change(source, Target::Nut(NutId::ROOT), deed(move |world, _| change(world)));
    }

    /// Reports an error at the sync point, so that errors too come in source order.
    #[cold]
    pub fn report(&mut self, source: NutId, error: Error) {
        self.defer(source, move |world| world.report_of(source, error));
    }

    /// The change at an index, if it is a `D` and is still to be made.
    #[inline]
    pub fn deed<D: Deed>(&self, index: u32) -> Option<&D> {
        self.deeds.get::<Option<D>>(self.changes[index as usize].stamp)?.as_ref()
    }

    /// The deeds of the type `D` among the own changes from `first` on.
    pub fn own_deeds<D: Deed>(&self, first: usize) -> impl DoubleEndedIterator<Item = (usize, &D)> {
        (first..self.own.len())
            .filter_map(|at| Some((at, self.deeds.get::<Option<D>>(self.own[at].stamp)?.as_ref()?)))
    }

    pub fn own_deed_mut<D: Deed>(&mut self, at: usize) -> Option<&mut D> {
        self.deeds.get_mut::<Option<D>>(self.own[at].stamp)?.as_mut()
    }

    #[inline(always)]
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { own: self.own.len(), changes: self.changes.len(), mail: self.mail.len() }
    }

    /// Forgets what was added since. The values stay in their lanes until the queue is cleared.
    pub fn roll_back(&mut self, to: Checkpoint) {
        self.own.truncate(to.own);
        self.changes.truncate(to.changes);
        self.mail.truncate(to.mail);
    }

    pub fn is_empty(&self) -> bool {
        !self.deeds.is_used() && !self.parcels.is_used()
    }

    pub fn clear(&mut self) {
        self.roll_back(Checkpoint { own: 0, changes: 0, mail: 0 });
        self.deeds.clear();
        self.parcels.clear();
    }
}

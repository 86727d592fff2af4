//! [`Queue`]: what one chunk of hooks has asked for, in order.

use super::lanes::{LaneIndex, Lanes};
use super::{Command, CommandLane, InPlace, Message, MessageLane, Target, Write, command};
use crate::base::{Error, NutId};
use crate::world::World;

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub source: NutId,
    /// Once a command is committed, this is the nut that it changed or made.
    pub target: Target,
    pub payload: LaneIndex,
    pub reach: Reach,
}

/// What a command may read and change, which decides whether earlier writes must be made first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// Anything. It is a barrier for writes.
    World,
    /// No transform and no component of a nut that existed before the commit.
    NoValues,
}

#[derive(Clone, Copy)]
pub(crate) struct WriteEntry {
    pub source: NutId,
    pub target: NutId,
    pub payload: LaneIndex,
    /// Its place among the queue's `changes`.
    pub changes_before: u32,
}

#[derive(Default)]
pub(crate) struct Queue {
    pub own: OwnEntries,
    pub changes: Vec<Entry>,
    /// Writes to other nuts, of which the first `writes_made` have been committed.
    pub writes: Vec<WriteEntry>,
    pub writes_made: usize,
    pub messages: Vec<Entry>,
    pub command_lanes: Lanes<dyn CommandLane>,
    pub message_lanes: Lanes<dyn MessageLane>,
}

/// Nuts' commands to themselves. They cannot conflict, and commit before all others.
#[derive(Default)]
pub(crate) struct OwnEntries {
    pub entries: Vec<WriteEntry>,
    /// For each lane: the index that its latest command was given.
    latest: Vec<usize>,
}

/// The lengths of a queue's lists at some moment, to roll back to.
#[derive(Clone, Copy, Default)]
pub(crate) struct QueueMark {
    pub own: usize,
    changes: usize,
    writes: usize,
    messages: usize,
}

impl Queue {
    /// Adds a change that may touch anything, and returns its index.
    #[inline]
    pub fn change(&mut self, source: NutId, target: Target, command: impl Command) -> u32 {
        self.change_within(Reach::World, source, target, command)
    }

    #[inline]
    pub fn change_within(
        &mut self,
        reach: Reach,
        source: NutId,
        target: Target,
        command: impl Command,
    ) -> u32 {
        let payload = self.command_lanes.push(Some(command), |lane| lane);
        self.changes.push(Entry { source, target, payload, reach });
        self.changes.len() as u32 - 1
    }

    #[inline]
    pub fn write(&mut self, source: NutId, target: NutId, write: impl Write) {
        let payload = self.command_lanes.push(InPlace(Some(write)), |lane| lane);
        let changes_before = self.changes.len() as u32;
        self.writes.push(WriteEntry { source, target, payload, changes_before });
    }

    #[inline]
    pub fn change_own(&mut self, source: NutId, command: impl Command) {
        let payload = self.command_lanes.push(Some(command), |lane| lane);
        self.own.push(source, payload);
    }

    #[inline]
    pub fn write_own<W: Write>(&mut self, source: NutId, write: W) -> &mut W {
        let (lane, writes) = self.command_lanes.typed::<InPlace<W>>(|lane| lane);
        let payload = LaneIndex { lane, index: writes.len() as u32 };
        self.own.push(source, payload);
        writes.push_mut(InPlace(None)).0.insert(write)
    }

    #[inline]
    pub fn send(&mut self, source: NutId, target: Target, message: impl Message) {
        let payload = self.message_lanes.push(message, |lane| lane);
        self.messages.push(Entry { source, target, payload, reach: Reach::NoValues });
    }

    /// Adds a change that needs no target. It happens even if its source is gone by then.
    pub fn defer(
        &mut self,
        source: NutId,
        change: impl FnOnce(&mut World) + Send + Sync + 'static,
    ) {
        self.change(source, Target::Nut(NutId::ROOT), command(move |world, _| change(world)));
    }

    /// Reports an error at the sync point, so that errors too come in source order.
    #[cold]
    pub fn report(&mut self, source: NutId, error: Error) {
        self.defer(source, move |world| world.report_of(source, error));
    }

    /// The command at an index of `changes`, if it is a `D` and has not run yet.
    #[inline]
    pub fn command<D: Command>(&self, index: u32) -> Option<&D> {
        self.command_lanes.get::<Option<D>>(self.changes[index as usize].payload)?.as_ref()
    }

    /// The commands of the type `D` in `own`, from the index `first` on.
    pub fn own_commands<D: Command>(
        &self,
        first: usize,
    ) -> impl DoubleEndedIterator<Item = (usize, &D)> {
        (first..self.own.len()).filter_map(|at| {
            Some((at, self.command_lanes.get::<Option<D>>(self.own.entries[at].payload)?.as_ref()?))
        })
    }

    /// The last of [`own_commands`](Self::own_commands), in constant time.
    #[inline]
    pub fn latest_own_command<D: Command>(&self, first: usize) -> Option<&D> {
        let at = self.latest_own::<Option<D>>(first)?;
        self.command_lanes.get::<Option<D>>(self.own.entries[at].payload)?.as_ref()
    }

    /// The index of the last write of the type `W` in `own`, if that is `first` or later.
    #[inline]
    pub fn latest_own_write<W: Write>(&self, first: usize) -> Option<usize> {
        self.latest_own::<InPlace<W>>(first)
    }

    #[inline]
    pub fn own_write<W: Write>(&self, at: usize) -> Option<&W> {
        self.command_lanes.get::<InPlace<W>>(self.own.entries[at].payload)?.0.as_ref()
    }

    /// The place of a write in `own`. Emptying it cancels the write.
    #[inline]
    pub fn own_write_mut<W: Write>(&mut self, at: usize) -> Option<&mut Option<W>> {
        Some(&mut self.command_lanes.get_mut::<InPlace<W>>(self.own.entries[at].payload)?.0)
    }

    #[inline(always)]
    pub fn mark(&self) -> QueueMark {
        QueueMark {
            own: self.own.len(),
            changes: self.changes.len(),
            writes: self.writes.len(),
            messages: self.messages.len(),
        }
    }

    /// Removes the entries added since a mark. Their values stay in the lanes until `clear`.
    pub fn roll_back(&mut self, to: QueueMark) {
        self.own.entries.truncate(to.own);
        self.changes.truncate(to.changes);
        self.writes.truncate(to.writes);
        self.messages.truncate(to.messages);
    }

    /// Whether a round would have anything to commit or to deliver.
    pub fn has_work(&self) -> bool {
        !(self.changes.is_empty() && self.writes.is_empty() && self.messages.is_empty())
    }

    pub fn is_empty(&self) -> bool {
        !self.command_lanes.is_used() && !self.message_lanes.is_used()
    }

    pub fn clear(&mut self) {
        self.roll_back(QueueMark::default());
        self.writes_made = 0;
        self.command_lanes.clear();
        self.message_lanes.clear();
    }

    #[inline]
    fn latest_own<T: 'static>(&self, first: usize) -> Option<usize> {
        (first < self.own.len()).then_some(())?;
        let lane = self.command_lanes.lane_of::<T>()?;
        let at = *self.own.latest.get(lane)?;
        // The index may date from before the list was last cut short.
        (at >= first && self.own.entries.get(at)?.payload.lane as usize == lane).then_some(at)
    }
}

impl OwnEntries {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    fn push(&mut self, source: NutId, payload: LaneIndex) {
        let lane = payload.lane as usize;
        if self.latest.len() <= lane {
            self.latest.resize(lane + 1, 0);
        }
        self.latest[lane] = self.entries.len();
        self.entries.push(WriteEntry { source, target: source, payload, changes_before: 0 });
    }
}

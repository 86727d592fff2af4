//! The command queue: the changes and messages that one chunk of hooks leaves for the sync point.
//!
//! A queue has one writer, so it needs no lock, and queues commit in the order of their chunks. A
//! [`Command`] changes the world, on one thread. A [`Message`] is delivered to one nut's hooks, and
//! different nuts get their messages in parallel.

mod lanes;

pub(crate) use lanes::LaneIndex;

use super::{Context, Layered, ScriptHook, Snapshot, World};
use crate::base::{Error, NutId};
use lanes::{Lane, Lanes};
use std::any::{Any, type_name};
use std::sync::Arc;

/// The nut that a command or a message is for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    Nut(NutId),
    /// The nut that an earlier command of the same queue spawns, by that command's index.
    Spawned(u32),
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub source: NutId,
    /// Once a command is committed, this is the nut that it changed or made.
    pub target: Target,
    pub payload: LaneIndex,
}

pub(crate) trait Command: Send + Sync + 'static {
    /// Applies the command to `target`, which exists, and returns the nut that it changed or made.
    fn run(self, world: &mut World, target: NutId, earlier: &[Entry]) -> NutId;
}

pub(crate) trait Message: Send + Sync + 'static {
    /// Delivers the message to a nut's Rust hooks, and returns whether the nut accepts its type.
    fn deliver(&self, layers: &mut dyn Layered, cx: &mut Context<'_>) -> bool;

    /// Calls `hook` with the message in the form that a script receives, if scripts receive it.
    fn show(&self, _world: &Snapshot, _hook: &mut dyn FnMut(ScriptHook<'_>)) {}

    /// The message's value, unless it is a closure or never outlasts a sync point.
    fn payload(&self) -> Option<&dyn Any> {
        None
    }

    /// The Rust name of the message's type.
    fn type_name(&self) -> &'static str {
        type_name::<Self>()
    }
}

pub(crate) trait CommandLane: Lane {
    fn run(&mut self, index: u32, world: &mut World, target: NutId, earlier: &[Entry]) -> NutId;
}

pub(crate) trait MessageLane: Lane {
    fn deliver(&self, index: u32, layers: &mut dyn Layered, cx: &mut Context<'_>) -> bool;
    fn show(&self, index: u32, world: &Snapshot, hook: &mut dyn FnMut(ScriptHook<'_>));
    fn payload(&self, index: u32) -> Option<&dyn Any>;
    /// Takes out every message.
    fn share(&mut self) -> Vec<Arc<dyn Message>>;
}

/// A closure as a [`Command`].
pub(crate) struct FnCommand<F>(pub F);

#[derive(Default)]
pub(crate) struct Queue {
    /// Nuts' commands to themselves. They cannot conflict, and commit before all others.
    pub own: Vec<Entry>,
    pub changes: Vec<Entry>,
    pub messages: Vec<Entry>,
    pub command_lanes: Lanes<dyn CommandLane>,
    pub message_lanes: Lanes<dyn MessageLane>,
}

/// The lengths of a queue's lists at some moment, to roll back to.
#[derive(Clone, Copy)]
pub(crate) struct QueueMark {
    pub own: usize,
    changes: usize,
    messages: usize,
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

/// Wraps a closure as a [`Command`], and lets the compiler infer the types of its arguments.
pub(crate) fn command<F: FnOnce(&mut World, NutId) + Send + Sync + 'static>(
    change: F,
) -> FnCommand<F> {
    FnCommand(change)
}

impl<F: FnOnce(&mut World, NutId) + Send + Sync + 'static> Command for FnCommand<F> {
    #[inline]
    fn run(self, world: &mut World, target: NutId, _: &[Entry]) -> NutId {
        self.0(world, target);
        target
    }
}

impl<D: Command> CommandLane for Vec<Option<D>> {
    fn run(&mut self, index: u32, world: &mut World, target: NutId, earlier: &[Entry]) -> NutId {
        self[index as usize]
            .take()
            .map_or(NutId::NONE, |command| command.run(world, target, earlier))
    }
}

impl<P: Message> MessageLane for Vec<P> {
    fn deliver(&self, index: u32, layers: &mut dyn Layered, cx: &mut Context<'_>) -> bool {
        self[index as usize].deliver(layers, cx)
    }

    fn show(&self, index: u32, world: &Snapshot, hook: &mut dyn FnMut(ScriptHook<'_>)) {
        self[index as usize].show(world, hook);
    }

    fn payload(&self, index: u32) -> Option<&dyn Any> {
        self[index as usize].payload()
    }

    fn share(&mut self) -> Vec<Arc<dyn Message>> {
        let share = |message: P| match (&message as &dyn Any).downcast_ref::<Arc<dyn Message>>() {
            Some(shared) => Arc::clone(shared),
            None => Arc::new(message),
        };
        self.drain(..).map(share).collect()
    }
}

impl Message for Arc<dyn Message> {
    fn deliver(&self, layers: &mut dyn Layered, cx: &mut Context<'_>) -> bool {
        (**self).deliver(layers, cx)
    }

    fn show(&self, world: &Snapshot, hook: &mut dyn FnMut(ScriptHook<'_>)) {
        (**self).show(world, hook);
    }

    fn payload(&self) -> Option<&dyn Any> {
        (**self).payload()
    }
}

impl Queue {
    /// Adds a change, and returns its index.
    #[inline]
    pub fn change(&mut self, source: NutId, target: Target, command: impl Command) -> u32 {
        let payload = self.command_lanes.push(Some(command), |lane| lane);
        self.changes.push(Entry { source, target, payload });
        self.changes.len() as u32 - 1
    }

    #[inline]
    pub fn change_own(&mut self, source: NutId, command: impl Command) {
        let payload = self.command_lanes.push(Some(command), |lane| lane);
        self.own.push(Entry { source, target: Target::Nut(source), payload });
    }

    #[inline]
    pub fn send(&mut self, source: NutId, target: Target, message: impl Message) {
        let payload = self.message_lanes.push(message, |lane| lane);
        self.messages.push(Entry { source, target, payload });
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
            Some((at, self.command_lanes.get::<Option<D>>(self.own[at].payload)?.as_ref()?))
        })
    }

    pub fn own_command_mut<D: Command>(&mut self, at: usize) -> Option<&mut D> {
        self.command_lanes.get_mut::<Option<D>>(self.own[at].payload)?.as_mut()
    }

    #[inline(always)]
    pub fn mark(&self) -> QueueMark {
        QueueMark {
            own: self.own.len(),
            changes: self.changes.len(),
            messages: self.messages.len(),
        }
    }

    /// Removes the entries added since a mark. Their values stay in the lanes until `clear`.
    pub fn roll_back(&mut self, to: QueueMark) {
        self.own.truncate(to.own);
        self.changes.truncate(to.changes);
        self.messages.truncate(to.messages);
    }

    pub fn is_empty(&self) -> bool {
        !self.command_lanes.is_used() && !self.message_lanes.is_used()
    }

    pub fn clear(&mut self) {
        self.roll_back(QueueMark { own: 0, changes: 0, messages: 0 });
        self.command_lanes.clear();
        self.message_lanes.clear();
    }
}

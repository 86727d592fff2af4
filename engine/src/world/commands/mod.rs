//! The command queue: the changes and messages that one chunk of hooks leaves for the sync point.
//!
//! A queue has one writer, so it needs no lock, and queues commit in the order of their chunks.
//!
//! | a queue holds | which | in parallel |
//! |---|---|---|
//! | a [`Command`] | changes the world | no |
//! | a [`Write`] | changes one value of one nut | by target |
//! | a [`Message`] | is delivered to one nut's hooks | by target |

mod buckets;
mod columns;
mod commit;
mod lanes;
mod queue;

pub(crate) use buckets::Buckets;
pub(crate) use columns::Column;
pub(crate) use commit::Deaths;
pub(crate) use lanes::LaneIndex;
pub(crate) use queue::{Entry, Queue, Reach};

use super::{Context, Layered, ScriptHook, Snapshot, World};
use crate::base::{ErrorKind, NutId};
use buckets::Sorting;
use lanes::Lane;
use queue::WriteEntry;
use std::any::{Any, type_name};
use std::sync::Arc;

/// The nut that a command or a message is for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    Nut(NutId),
    /// The nut that an earlier command of the same queue spawns, by that command's index.
    Spawned(u32),
}

pub(crate) trait Command: Send + Sync + 'static {
    /// Applies the command to `target`, which exists, and returns the nut that it changed or made.
    fn run(self, world: &mut World, target: NutId, earlier: &[Entry]) -> NutId;
}

/// A command that usually needs nothing of the world but one value of its target. Where it needs
/// more, as to report an error or to notify an observer, it is [run](Command::run) as any other.
pub(crate) trait Write: Command {
    type Value: Column;

    /// Gives a test of a target's slot: whether [`apply`](Self::apply) can stand in for `run`.
    fn in_place(_world: &Snapshot) -> impl Fn(&Self, u32) -> bool {
        |_, _| true
    }

    /// Does what `run` would do to the value in a slot.
    fn apply(self, page: &mut <Self::Value as Column>::Page, slot: u32) -> Result<(), Refusal>;
}

/// The kind of error for which a write was not made, and the name that its message takes.
pub(crate) struct Refusal(pub ErrorKind, pub &'static str);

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

    /// Moves each of these entries' values to its target's bucket, or leaves it to be run.
    fn sort(&mut self, entries: &[WriteEntry], sorting: &mut Sorting<'_>) {
        entries.iter().for_each(|entry| sorting.leave(entry));
    }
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

/// A [`Write`] in its lane, until it is taken.
struct InPlace<W>(Option<W>);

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

impl<W: Write> CommandLane for Vec<InPlace<W>> {
    fn run(&mut self, index: u32, world: &mut World, target: NutId, earlier: &[Entry]) -> NutId {
        self[index as usize].0.take().map_or(target, |write| write.run(world, target, earlier))
    }

    fn sort(&mut self, entries: &[WriteEntry], sorting: &mut Sorting<'_>) {
        sorting.add(self, entries);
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

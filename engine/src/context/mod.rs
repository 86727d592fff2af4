//! What a hook is handed: its own nut to change, the snapshot to read, and a queue for the rest.

mod body;
mod controls;
mod own;
mod theirs;
mod transform;

use crate::id::NutId;
use crate::queue::Queue;
use crate::random::Random;
use crate::snapshot::Snapshot;
use crate::tree::{Fields, Page};
use crate::types::{Hook, Layered};
use std::any::TypeId;
use std::sync::atomic::AtomicU32;

/// A hook's way to the world.
///
/// - **Yours.** The nut's own transform, components and velocity read back what the hook wrote at
///   once. Others see it after the next sync point.
/// - **Theirs.** Everything else is read as it stood at the last sync point.
/// - **Later.** Every other change is queued, and is made at the next sync point in an order that
///   does not depend on threads.
///
/// So no hook can race with another, and the compiler holds them to it. Another nut's state cannot
/// be written through a reference:
///
/// ```compile_fail,E0594
/// # use scurry::prelude::*;
/// fn dim(cx: &mut Context) {
///     cx.find("/Lamp").unwrap().get::<LightNut>().unwrap().intensity = 0.0;
/// }
/// ```
///
/// What a hook reads cannot be kept for later, when the world has changed:
///
/// ```compile_fail,E0521
/// # use scurry::prelude::*;
/// fn keep(cx: &mut Context) {
///     let lamp: NutRef = cx.find("/Lamp").unwrap();
///     cx.defer(move |_| println!("{}", lamp.name()));
/// }
/// ```
///
/// A queued change cannot borrow the nut that queued it:
///
/// ```compile_fail,E0521
/// # use scurry::prelude::*;
/// fn lend(hits: &mut u32, cx: &mut Context) {
///     cx.defer(move |_| *hits += 1);
/// }
/// ```
///
/// And two nuts cannot share state that is not made for threads:
///
/// ```compile_fail,E0277
/// # use scurry::prelude::*;
/// #[derive(Default, Serialize, Deserialize)]
/// struct Greedy {
///     #[serde(skip)]
///     purse: std::rc::Rc<std::cell::Cell<u32>>,
/// }
///
/// impl Nut for Greedy {
///     type Base = PlainNut;
/// }
/// ```
///
/// What is meant does compile:
///
/// ```
/// # use scurry::prelude::*;
/// fn dim(cx: &mut Context) {
///     for lamp in cx.near::<LightNut>(cx.global_position(), 5.0) {
///         cx.edit(lamp).modify_component(|light: &mut LightNut| light.intensity = 0.0);
///     }
/// }
/// ```
pub struct Context<'w> {
    pub(crate) world: &'w Snapshot,
    pub(crate) page: &'w Page,
    pub(crate) queue: &'w mut Queue,
    pub(crate) turn: &'w mut Turn,
    /// The layers below the one whose hook is running.
    pub(crate) base: &'w mut dyn Layered,
}

impl std::fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Context").field("nut", &self.me()).finish_non_exhaustive()
    }
}

/// What lasts through all the hooks that one nut gets in one pass.
pub(crate) struct Turn {
    pub id: NutId,
    /// The fields of its transform whose back copy it has written.
    pub written: Fields,
    /// It has destroyed itself, or has panicked.
    pub stopped: bool,
    /// Where in the queue its own changes start, and where those of the running hook do.
    pub first_own: usize,
    pub first_own_of_hook: usize,
    /// Tells this turn's random numbers from those of the nut's other turns in the same round.
    pub salt: u32,
    pub random: Option<Random>,
    /// The slot of the latest nut that it has looked up by id, or else the root's.
    pub looked_up: AtomicU32,
}

impl Turn {
    #[inline(always)]
    pub fn new(id: NutId, queue: &Queue, salt: u32) -> Self {
        let first_own = queue.own.len();
        Self {
            id,
            written: Fields::NONE,
            stopped: false,
            first_own,
            first_own_of_hook: first_own,
            salt,
            random: None,
            looked_up: AtomicU32::new(NutId::ROOT.slot),
        }
    }
}

impl Context<'_> {
    /// This context, for the hook of the layer above `base`.
    #[inline(always)]
    pub(crate) fn above<'a>(&'a mut self, base: &'a mut dyn Layered) -> Context<'a> {
        Context { world: self.world, page: self.page, queue: self.queue, turn: self.turn, base }
    }

    #[inline(always)]
    pub(crate) fn has_stopped(&self) -> bool {
        self.turn.stopped
    }

    /// Called by a hook's default body, so that the engine stops calling it.
    #[inline]
    pub(crate) fn lacks<T: 'static>(&self, hook: Hook) {
        self.world.kind(self.slot()).absent_hooks.insert(TypeId::of::<T>(), hook);
    }

    #[inline(always)]
    pub(crate) fn slot(&self) -> u32 {
        self.turn.id.slot
    }
}

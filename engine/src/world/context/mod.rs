//! [`Context`], which every hook gets: its own nut to change, the snapshot to read, and a queue.

mod controls;
mod own;
mod theirs;
mod transform;

use super::{Hook, Layered, Queue, Snapshot};
use crate::base::{NutId, Page, Random, TransformFields};
use std::any::TypeId;
use std::sync::atomic::AtomicU32;

/// A hook's access to the world.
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
/// The intended way does compile:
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
    pub(crate) state: &'w mut HookState,
    /// The layers below the one whose hook is running.
    pub(crate) base: &'w mut dyn Layered,
}

impl std::fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Context").field("nut", &self.me()).finish_non_exhaustive()
    }
}

/// State that lasts through all the hooks that one nut gets in one pass.
pub(crate) struct HookState {
    pub id: NutId,
    /// The transform fields whose back copy the nut has written.
    pub written: TransformFields,
    /// The nut has destroyed itself, or has panicked.
    pub stopped: bool,
    /// The index in `Queue::own` of the nut's first command, and of the running hook's first.
    pub first_own: usize,
    pub first_own_of_hook: usize,
    pub random_stream: RandomStream,
    pub random: Option<Random>,
    /// The slot that the nut last looked up by id, or else the root's. Used as a prefetch hint.
    pub looked_up: AtomicU32,
}

/// Gives each sort of hook call in one round its own random numbers. Changing these values would
/// break recorded runs.
#[derive(Clone, Copy)]
pub(crate) struct RandomStream(u32);

impl RandomStream {
    pub const STAGE: Self = Self(0);
    pub const MESSAGES: Self = Self(1);
    /// `ready`, `restored` and `destroyed`.
    pub const LIFECYCLE: Self = Self(2);
    /// [`World::run_hook`](crate::World::run_hook).
    pub const DIRECT_CALL: Self = Self(u32::MAX);
    pub const SCRIPT_STAGE: Self = Self(1 << 31);
    pub const SCRIPT_LIFECYCLE: Self = Self(1 << 31 | 1);
    pub const SCRIPT_MESSAGES: Self = Self(1 << 31 | 2);

    /// The stream of a task, by the order in which tasks were added.
    pub fn task(number: u32) -> Self {
        Self(number)
    }
}

impl HookState {
    #[inline(always)]
    pub fn new(id: NutId, queue: &Queue, random_stream: RandomStream) -> Self {
        let first_own = queue.own.len();
        Self {
            id,
            written: TransformFields::NONE,
            stopped: false,
            first_own,
            first_own_of_hook: first_own,
            random_stream,
            random: None,
            looked_up: AtomicU32::new(NutId::ROOT.slot),
        }
    }
}

impl Context<'_> {
    /// This context, for the hook of the layer above `base`.
    #[inline(always)]
    pub(crate) fn above<'a>(&'a mut self, base: &'a mut dyn Layered) -> Context<'a> {
        Context { world: self.world, page: self.page, queue: self.queue, state: self.state, base }
    }

    #[inline(always)]
    pub(crate) fn has_stopped(&self) -> bool {
        self.state.stopped
    }

    /// Called by a hook's default body, so that the engine can skip that hook from now on.
    #[inline]
    pub(crate) fn mark_absent<T: 'static>(&self, hook: Hook) {
        self.world.kind(self.slot()).absent_hooks.insert(TypeId::of::<T>(), hook);
    }

    #[inline(always)]
    pub(crate) fn slot(&self) -> u32 {
        self.state.id.slot
    }
}

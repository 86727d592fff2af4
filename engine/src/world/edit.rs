//! [`Edit`]: changes to one nut, which are queued from a hook and immediate from a [`World`].

use super::writes::{ModifyComponent, Move};
use super::{
    Command, Component, Context, Entry, Layered, Message, Nut, NutRef, NutType, Queue, Reach,
    ScriptHook, Snapshot, Target, World, Write, command,
};
use crate::base::{
    Error, ErrorKind, Flag, NutId, Space, Transform, axis_rotation, is_finite, look_rotation,
};
use glam::{Quat, Vec3};
use smol_str::SmolStr;
use std::any::{Any, TypeId, type_name};
use std::marker::PhantomData;

/// Changes one nut. Calls chain, and take effect in the order written, except that messages and a
/// hook's [`modify`](Self::modify) come after all other changes.
///
/// From a [`Context`] they are made at the next sync point, after the nut's own writes. Of two
/// nuts' writes to one field, the later in source order wins; forces, impulses, messages and
/// closures all apply. From a [`World`] they are made at once, except that messages wait.
pub struct Edit<'a, N = NutId> {
    pub(crate) nut: N,
    pub(crate) sink: Sink<'a>,
}

impl<N: std::fmt::Debug> std::fmt::Debug for Edit<'_, N> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Edit").field("nut", &self.nut).finish_non_exhaustive()
    }
}

pub(crate) enum Sink<'a> {
    Later { queue: &'a mut Queue, source: NutId },
    Now(&'a mut World),
}

/// Stands for a nut that a hook has spawned and that has no id yet. It cannot outlive the hook:
///
/// ```compile_fail
/// # use scurry::prelude::*;
/// fn keep(cx: &mut Context) -> scurry::Spawned<'static> {
///     cx.spawn(WorldNut).id()
/// }
/// ```
///
/// [`Edit::then`] gives the id.
#[derive(Clone, Copy, Debug)]
pub struct Spawned<'w> {
    change: u32,
    hook: PhantomData<&'w ()>,
}

/// Anything that names a nut: a [`NutId`], a [`NutRef`] or a [`Spawned`].
#[expect(private_bounds, reason = "how a queue names nuts is no part of the API")]
pub trait ToNut: Copy + AsTarget {}

pub(crate) trait AsTarget {
    fn target(self) -> Target;
}

impl Spawned<'_> {
    pub(crate) fn new(change: u32) -> Self {
        Self { change, hook: PhantomData }
    }
}

impl ToNut for NutId {}
impl ToNut for NutRef<'_> {}
impl ToNut for Spawned<'_> {}

impl AsTarget for NutId {
    #[inline]
    fn target(self) -> Target {
        Target::Nut(self)
    }
}

impl AsTarget for NutRef<'_> {
    #[inline]
    fn target(self) -> Target {
        Target::Nut(self.id())
    }
}

impl AsTarget for Spawned<'_> {
    #[inline]
    fn target(self) -> Target {
        Target::Spawned(self.change)
    }
}

/// The tree.
impl<N: ToNut> Edit<'_, N> {
    /// The nut that is being changed.
    pub fn id(self) -> N {
        self.nut
    }

    /// Names it. Names need not differ, and one with a `/` cannot be found by path.
    pub fn set_name(self, name: &str) -> Self {
        let name: SmolStr = name.into();
        self.run_within(Reach::NoValues, command(move |world, id| world.rename(id, name)))
    }

    /// Makes it the last child of `parent`, and keeps it where it is in the world. A move under
    /// itself or one of its descendants is refused.
    ///
    /// A plain nut has no place to keep, so those below it move with their new ancestors.
    pub fn reparent(self, parent: impl ToNut) -> Self {
        self.run(Reparent(parent.target()))
    }

    /// Takes it and all below it out of the tree, until it is [reparented](Self::reparent). They
    /// keep their ids and their state, and get no second `ready`. Meanwhile nothing finds them, and
    /// they have no body, no picture and no hook but `destroyed`. Messages to them are dropped, and
    /// other edits apply.
    pub fn detach(self) -> Self {
        self.with_world(World::detach)
    }

    /// Whether it and all below it get `update` and `late_update` while the game is paused.
    pub fn set_keep_running(self, keep_running: bool) -> Self {
        self.with_world(move |world, id| {
            world.snapshot.tree.set_keeps_running(id.slot, keep_running)
        })
    }

    /// Destroys it and all below it.
    #[inline]
    pub fn destroy(self) {
        self.run_within(Reach::NoValues, command(World::destroy));
    }

    /// Runs a closure with the whole world and this nut's id, unless the nut is gone. See
    /// [`Context::defer`].
    #[inline]
    pub fn with_world(
        self,
        change: impl FnOnce(&mut World, NutId) + Send + Sync + 'static,
    ) -> Self {
        self.run(command(change))
    }

    #[inline]
    pub(crate) fn run(self, command: impl Command) -> Self {
        self.run_within(Reach::World, command)
    }

    /// Runs a command that reads and changes only its target's values.
    #[inline]
    pub(crate) fn run_on_target(self, command: impl Command) -> Self {
        let is_new = matches!(self.nut.target(), Target::Spawned(_));
        self.run_within(if is_new { Reach::NoValues } else { Reach::World }, command)
    }

    #[inline]
    pub(crate) fn write(mut self, write: impl Write) -> Self {
        let (Sink::Later { queue, source }, Target::Nut(id)) = (&mut self.sink, self.nut.target())
        else {
            return self.run_on_target(write);
        };
        queue.write(*source, id, write);
        self
    }

    #[inline]
    fn write_transform(self, change: Move) -> Self {
        let is_write =
            matches!((&self.sink, self.nut.target()), (Sink::Later { .. }, Target::Nut(_)));
        if is_write && change.is_valid() { self.write(change) } else { self.run_on_target(change) }
    }

    #[inline]
    pub(crate) fn run_within(mut self, reach: Reach, command: impl Command) -> Self {
        match &mut self.sink {
            Sink::Later { queue, source } => {
                queue.change_within(reach, *source, self.nut.target(), command);
            }
            Sink::Now(world) => _ = world.run_now(self.nut.target().resolve(&[]), command),
        }
        self
    }
}

/// The transform. See the methods of the same names on [`Context`].
impl<N: ToNut> Edit<'_, N> {
    /// Sets its transform, relative to its parent.
    #[inline]
    pub fn set_transform(self, transform: Transform) -> Self {
        self.write_transform(Move::Transform(transform))
    }

    /// Sets its position, relative to its parent.
    #[inline]
    pub fn set_position(self, position: Vec3) -> Self {
        self.write_transform(Move::Position(position))
    }

    /// Sets its rotation, relative to its parent.
    #[inline]
    pub fn set_rotation(self, rotation: Quat) -> Self {
        self.write_transform(Move::Rotation(rotation))
    }

    /// Sets its scale, relative to its parent.
    #[inline]
    pub fn set_scale(self, scale: Vec3) -> Self {
        self.write_transform(Move::Scale(scale))
    }

    /// Sets its position in the world.
    pub fn set_global_position(self, position: Vec3) -> Self {
        self.with_world(move |world, id| world.set_global_position(id, position))
    }

    /// Sets its rotation in the world.
    pub fn set_global_rotation(self, rotation: Quat) -> Self {
        self.with_world(move |world, id| world.set_global_rotation(id, rotation))
    }

    /// Moves it by an offset in its parent's space. Several nuts' offsets add up.
    #[inline]
    pub fn translate(self, offset: Vec3) -> Self {
        self.write_transform(Move::Offset(offset))
    }

    /// Turns it about an axis.
    pub fn rotate(self, space: Space, axis: Vec3, radians: f32) -> Self {
        self.with_world(move |world, id| {
            let before = world.at(id.slot).rotation();
            let turn = axis_rotation(axis, radians);
            world.set_rotation(id, world.tree.rotated(id.slot, before, space, turn));
        })
    }

    /// Turns and pitches it to face a point in the world, with no roll.
    pub fn look_at(self, target: Vec3) -> Self {
        self.with_world(move |world, id| {
            if !is_finite(target) {
                world.report_at(id, ErrorKind::NotFinite, &[&"point to look at"]);
            } else if let Some(rotation) =
                look_rotation(target - world.at(id.slot).global_position())
            {
                world.set_global_rotation(id, rotation);
            }
        })
    }
}

/// Components, fields and messages.
impl<N: ToNut> Edit<'_, N> {
    /// Gives it a component, in place of any of the same type.
    #[inline]
    pub fn insert<C: Component>(self, component: C) -> Self {
        self.run_on_target(command(move |world, id| world.put_component(id, Some(component))))
    }

    /// Takes away its component of the type `C`.
    pub fn remove<C: Component>(self) -> Self {
        self.run_on_target(command(|world, id| world.put_component::<C>(id, None)))
    }

    /// Changes its component of the type `C`, which it must have. The closures for different nuts
    /// may run in parallel.
    #[inline]
    pub fn modify_component<C: Component>(
        self,
        change: impl FnOnce(&mut C) + Send + Sync + 'static,
    ) -> Self {
        self.write(ModifyComponent(change, PhantomData))
    }

    /// Changes its component of the type `C`, or a default one that it gets if it has none.
    pub fn modify_or_insert<C: Component>(
        self,
        change: impl FnOnce(&mut C) + Send + Sync + 'static,
    ) -> Self {
        self.run_on_target(command(move |world, id| {
            let mut component = world.at(id.slot).get::<C>().cloned().unwrap_or_default();
            change(&mut component);
            world.put_component(id, Some(component));
        }))
    }

    /// Changes its fields of the type `T`, which may be the nut's own type or a base. For a built-in
    /// type such as [`MeshNut`](crate::MeshNut), this is [`modify_component`](Self::modify_component).
    ///
    /// The closures for different nuts run in parallel, in order with each nut's messages. On a
    /// [`Spawned`] nut, the closure runs before `ready`. On any other it counts as that nut's
    /// hook, so a panic disables the nut that it was changing.
    ///
    /// To pass a value that cannot be cloned, use [`World::fields_mut`] in [`Context::defer`].
    #[inline]
    pub fn modify<T: NutType>(
        self,
        change: impl FnOnce(&mut T) + Clone + Send + Sync + 'static,
    ) -> Self {
        T::modify(self, change)
    }

    #[inline]
    pub(super) fn modify_fields<T: Nut>(
        mut self,
        change: impl FnOnce(&mut T) + Clone + Send + Sync + 'static,
    ) -> Self {
        if let (Sink::Later { queue, source }, target @ Target::Nut(_)) =
            (&mut self.sink, self.nut.target())
        {
            queue.send(*source, target, Modify(change, PhantomData));
            return self;
        }
        self.run_within(Reach::NoValues, command(move |world, id| world.change_fields(id, change)))
    }

    /// Sends it a message, which it handles if it [receives](crate::Receive) that type.
    #[inline]
    pub fn send<M: Send + Sync + 'static>(mut self, message: M) -> Self {
        match &mut self.sink {
            Sink::Later { queue, source } => {
                queue.send(*source, self.nut.target(), UserMessage(message))
            }
            Sink::Now(world) => {
                world.private.outbox.send(NutId::ROOT, self.nut.target(), UserMessage(message))
            }
        }
        self
    }
}

impl Edit<'_, Spawned<'_>> {
    /// Hands the new nut's id to the nut that spawned it, before the new nut's `ready`. `T` is the
    /// spawner's type: write `|me: &mut Self, id| ...`.
    pub fn then<T: Nut>(self, deliver: impl FnOnce(&mut T, NutId) + Send + Sync + 'static) -> Self {
        let Sink::Later { source, .. } = self.sink else { return self };
        let hand_over = command(move |world, id| {
            if world.tree.exists(source) {
                world.change_fields(source, |asker| deliver(asker, id));
            }
        });
        self.run_within(Reach::NoValues, hand_over)
    }
}

struct Reparent(Target);

impl Command for Reparent {
    fn run(self, world: &mut World, target: NutId, earlier: &[Entry]) -> NutId {
        world.reparent(target, self.0.resolve(earlier));
        target
    }
}

/// The message behind [`Edit::modify`]. Workers share the queue, so the closure is cloned out:
/// moving it would need a lock, and would write to a cache line that other workers read.
struct Modify<T, F>(F, PhantomData<fn(&mut T)>);

impl<T: Nut, F: FnOnce(&mut T) + Clone + Send + Sync + 'static> Message for Modify<T, F> {
    fn deliver(&self, layers: &mut dyn Layered, _: &mut Context<'_>) -> bool {
        layers.stack_mut::<T>().map(|stack| self.0.clone()(&mut stack.own)).is_some()
    }
}

/// A message of the game's own.
pub(super) struct UserMessage<M>(pub M);

impl<M: Send + Sync + 'static> Message for UserMessage<M> {
    fn deliver(&self, layers: &mut dyn Layered, cx: &mut Context<'_>) -> bool {
        let mut received = false;
        for receiver in &cx.world.kind(cx.slot()).receivers {
            if receiver.message == TypeId::of::<M>() {
                (receiver.call)(layers, cx, &self.0);
                received = true;
            }
        }
        // One nut may ignore a message, but a message that no type at all receives is a mistake.
        if !received && !cx.world.types.received.contains(&TypeId::of::<M>()) {
            cx.queue.report(NutId::ROOT, Error::new(ErrorKind::NoReceiver, &[&type_name::<M>()]));
        }
        received || cx.page.has(cx.slot(), Flag::Scripted)
    }

    fn show(&self, _: &Snapshot, hook: &mut dyn FnMut(ScriptHook<'_>)) {
        hook(ScriptHook::Message(&self.0));
    }

    fn payload(&self) -> Option<&dyn Any> {
        Some(&self.0)
    }

    fn type_name(&self) -> &'static str {
        type_name::<M>()
    }
}

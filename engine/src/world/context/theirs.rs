//! Reading the rest of the world, and queueing changes to it.

use super::Context;
use crate::base::{Error, Input, NutId, Time};
use crate::world::edit::Sink;
use crate::world::lifecycle::Spawn;
use crate::world::{
    Command, Edit, Extension, NutRef, NutType, Reach, Snapshot, Spawned, Target, ToNut, World,
    command,
};
use glam::Vec3;
use scurry_assets::{Handle, Resource};
use std::any::TypeId;
use std::sync::atomic::Ordering::Relaxed;

/// Theirs: the world as it stood at the last sync point.
impl<'w> Context<'w> {
    /// The whole snapshot. Its most common methods are on the context too.
    #[inline]
    pub fn world(&self) -> &'w Snapshot {
        self.world
    }

    /// The game's clock.
    #[inline]
    pub fn time(&self) -> &'w Time {
        &self.world.time
    }

    /// The keyboard, the mouse, the pads and the actions.
    pub fn input(&self) -> &'w Input {
        self.world.input()
    }

    /// The nut with this id, unless it is gone or is still being attached.
    #[inline(always)]
    pub fn nut(&self, id: NutId) -> Option<NutRef<'w>> {
        let nut = self.world.nut(id)?;
        self.state.looked_up.store(id.slot, Relaxed);
        Some(nut)
    }

    /// The nut at a path from this one, or from the root after a leading `/`. See [`NutRef::find`].
    pub fn find(&self, path: &str) -> Option<NutRef<'w>> {
        self.me().find(path)
    }

    /// The other nuts of a type around a point. See [`Snapshot::near`].
    pub fn near<T: NutType>(
        &self,
        centre: Vec3,
        radius: f32,
    ) -> impl Iterator<Item = NutRef<'w>> + use<'w, T> {
        let me = self.id();
        self.world.near::<T>(centre, radius).filter(move |nut| nut.id() != me)
    }

    /// The nearest other nut of a type within a radius. See [`Snapshot::nearest`].
    #[inline]
    pub fn nearest<T: NutType>(&self, centre: Vec3, radius: f32) -> Option<NutRef<'w>> {
        let nut = self.world.nearest_except(TypeId::of::<T>(), centre, radius, self.id())?;
        self.state.looked_up.store(nut.id.slot, Relaxed);
        Some(nut)
    }

    /// The extension of the type `E`. See [`Snapshot::extension`].
    #[inline]
    pub fn extension<E: Extension>(&self) -> Option<&'w E> {
        self.world.extension()
    }

    /// The resource at a path in the project. See [`Snapshot::load`].
    pub fn load<T: Resource>(&self, path: &str) -> Result<Handle<T>, Error> {
        self.world.load(path)
    }
}

/// Later: changes that are made at the next sync point. A change to a nut that is gone is dropped.
impl<'w> Context<'w> {
    /// Queues changes to a nut.
    #[inline]
    pub fn edit<N: ToNut>(&mut self, nut: N) -> Edit<'_, N> {
        Edit { nut, sink: Sink::Later { queue: self.queue, source: self.state.id } }
    }

    /// Sends a message to a nut. See [`Edit::send`].
    #[inline]
    pub fn send<M: Send + Sync + 'static>(&mut self, nut: impl ToNut, message: M) {
        self.edit(nut).send(message);
    }

    /// Changes another nut's fields, or its values of a built-in type. See [`Edit::modify`].
    #[inline]
    pub fn modify<T: NutType>(
        &mut self,
        nut: impl ToNut,
        change: impl FnOnce(&mut T) + Clone + Send + Sync + 'static,
    ) {
        self.edit(nut).modify(change);
    }

    /// Makes a nut under the root.
    #[inline]
    pub fn spawn<T: NutType>(&mut self, nut: T) -> Edit<'_, Spawned<'w>> {
        self.spawn_under(NutId::ROOT, nut)
    }

    /// Makes a nut as the last child of `parent`.
    #[inline]
    pub fn spawn_under<T: NutType>(&mut self, parent: impl ToNut, nut: T) -> Edit<'_, Spawned<'w>> {
        self.make_within(Reach::NoValues, parent.target(), Spawn(nut))
    }

    /// Runs a closure at the sync point, in source order, with the whole world to change. No other
    /// thread works meanwhile, so use it sparingly.
    pub fn defer(&mut self, change: impl FnOnce(&mut World) + Send + Sync + 'static) {
        self.queue.defer(self.state.id, change);
    }

    /// Changes an extension. All such changes apply, one at a time and in source order.
    pub fn modify_extension<E: Extension>(
        &mut self,
        change: impl FnOnce(&mut E) + Send + Sync + 'static,
    ) {
        let change = command(move |world, _| world.modify_extension(change));
        self.edit(NutId::ROOT).run_within(Reach::NoValues, change);
    }

    /// Plays another state from the next frame on. See [`World::switch_state`].
    pub fn switch_state(&mut self, state: &str) {
        let state: String = state.into();
        self.defer(move |world| world.switch_state(&state));
    }

    /// Plays a state from its start. See [`World::restart_state`].
    pub fn restart_state(&mut self, state: &str) {
        let state: String = state.into();
        self.defer(move |world| world.restart_state(&state));
    }

    /// Gives a resource a new value, for every nut that uses it. See [`World::set_shared`].
    pub fn set_shared<T: Resource>(&mut self, resource: &Handle<T>, value: T) {
        let resource = resource.clone();
        self.defer(move |world| world.set_shared(&resource, value));
    }

    /// Pauses the game, or lets it go on. See [`World::set_paused`].
    pub fn set_paused(&mut self, paused: bool) {
        self.defer(move |world| world.set_paused(paused));
    }

    /// Sets how fast game time runs. See [`World::set_time_scale`].
    pub fn set_time_scale(&mut self, scale: f32) {
        self.defer(move |world| world.set_time_scale(scale));
    }

    /// Hides the mouse and holds it in the window, or lets it go.
    pub fn set_mouse_locked(&mut self, locked: bool) {
        self.defer(move |world| world.set_mouse_locked(locked));
    }

    /// Ends the game after this frame.
    pub fn quit(&mut self) {
        self.defer(World::quit);
    }

    #[inline]
    pub(crate) fn make(&mut self, target: Target, command: impl Command) -> Edit<'_, Spawned<'w>> {
        self.make_within(Reach::World, target, command)
    }

    #[inline]
    fn make_within(
        &mut self,
        reach: Reach,
        target: Target,
        command: impl Command,
    ) -> Edit<'_, Spawned<'w>> {
        let spawned = Spawned::new(self.queue.change_within(reach, self.state.id, target, command));
        self.edit(spawned)
    }
}

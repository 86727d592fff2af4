//! Reading the rest of the world, and queueing changes to it.

use super::Context;
use crate::edit::{Edit, Sink, Spawned, Targets, ToNut};
use crate::error::Error;
use crate::extension::Extension;
use crate::id::NutId;
use crate::input::Input;
use crate::queue::{Deed, Target, deed};
use crate::scene::{Promise, Subtree};
use crate::snapshot::{Filter, NutRef, RayHit, Snapshot, body_id};
use crate::time::Time;
use crate::types::{Nut, NutType};
use crate::world::{Attach, Spawn, World};
use glam::{Quat, Vec3};
use scurry_assets::{Handle, Resource, Scene, Shape};
use scurry_jobs::Priority;
use std::sync::atomic::Ordering::Relaxed;

/// Theirs: the world as it stood at the last sync point.
impl<'w> Context<'w> {
    /// All that can be read. The commonest of its methods are on the context too.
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
        self.turn.looked_up.store(id.slot, Relaxed);
        Some(nut)
    }

    /// The nut at a path from this one, or from the root if it begins with `/`. See [`NutRef::find`].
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

    /// The first body along a ray, other than this nut's and triggers. For other filters, see
    /// [`Snapshot::cast_ray`].
    pub fn cast_ray(&self, origin: Vec3, direction: Vec3, max_distance: f32) -> Option<RayHit<'w>> {
        self.world.cast_ray(origin, direction, max_distance, self.others())
    }

    /// The nuts whose bodies overlap a shape, other than this one and triggers. For other filters,
    /// see [`Snapshot::overlap`].
    pub fn overlap(&self, shape: Shape, position: Vec3) -> Vec<NutRef<'w>> {
        self.world.overlap(shape, position, Quat::IDENTITY, self.others())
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

    /// Makes the nuts of a small .nut file, while the frame waits. See [`Snapshot::instantiate`].
    pub fn instantiate(&self, path: &str) -> Result<Subtree, Error> {
        self.world.instantiate(path)
    }

    fn others(&self) -> Filter {
        Filter(scurry_physics::Filter { exclude: Some(body_id(self.id())), ..Default::default() })
    }
}

/// Later: changes that are made at the next sync point. One to a nut that is gone by then is dropped.
impl<'w> Context<'w> {
    /// Queues changes to a nut.
    #[inline]
    pub fn edit<N: ToNut>(&mut self, nut: N) -> Edit<'_, N> {
        Edit { nut, sink: Sink::Later { queue: self.queue, source: self.turn.id } }
    }

    /// Sends a message to a nut. See [`Edit::send`].
    #[inline]
    pub fn send<M: Send + Sync + 'static>(&mut self, nut: impl ToNut, message: M) {
        self.edit(nut).send(message);
    }

    /// Changes another nut's own fields. See [`Edit::modify`].
    #[inline]
    pub fn modify<T: Nut>(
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
        self.make(parent.target(), Spawn(nut))
    }

    /// Makes the nuts of a small scene as the last child of `parent`: an enemy, say, of which the
    /// spawner has a `Handle<Scene>` among its properties.
    ///
    /// It is [`instantiate`](Self::instantiate) and [`attach`](Self::attach) in one. An error is
    /// reported, and the changes to the nut that was not made are dropped.
    pub fn spawn_scene(
        &mut self,
        parent: impl ToNut,
        scene: &Handle<Scene>,
    ) -> Edit<'_, Spawned<'w>> {
        match self.world.loader.instantiate_scene(scene, None) {
            Ok(subtree) => self.attach(parent, subtree),
            Err(error) => {
                self.report(error);
                self.make(NutId::NONE.target(), deed(|_, _| {}))
            }
        }
    }

    /// Makes the nuts of a .nut file on a background thread, while the game goes on.
    pub fn instantiate_multithread(&mut self, path: &str, priority: Priority) -> Promise {
        let (promise, pending) = Promise::new(path);
        self.defer(move |world| world.start_load(pending, priority));
        promise
    }

    /// Adds a subtree as the last child of `parent`. A large one takes several frames, during which
    /// no hook or query sees it, and then goes live at one sync point. Messages
    /// that are sent to it before then are dropped.
    pub fn attach(&mut self, parent: impl ToNut, subtree: Subtree) -> Edit<'_, Spawned<'w>> {
        self.make(parent.target(), Attach::Under(subtree))
    }

    /// Attaches a subtree beside `old`, and destroys `old` at the sync point at which it goes live.
    pub fn replace(&mut self, old: impl ToNut, subtree: Subtree) -> Edit<'_, Spawned<'w>> {
        self.make(old.target(), Attach::InPlace(subtree))
    }

    /// Runs a closure at the sync point, in its turn, with the whole world to change. No other
    /// thread works meanwhile, so this is for what is rare.
    pub fn defer(&mut self, change: impl FnOnce(&mut World) + Send + Sync + 'static) {
        self.queue.defer(self.turn.id, change);
    }

    /// Changes an extension. All such changes apply, one at a time and in source order.
    pub fn modify_extension<E: Extension>(
        &mut self,
        change: impl FnOnce(&mut E) + Send + Sync + 'static,
    ) {
        self.defer(move |world| world.modify_extension(change));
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
    fn make(&mut self, target: Target, deed: impl Deed) -> Edit<'_, Spawned<'w>> {
        let spawned = Spawned::new(self.queue.change(self.turn.id, target, deed));
        self.edit(spawned)
    }
}

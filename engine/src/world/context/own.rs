//! A hook's access to its own nut: id, bases, components, random numbers and destruction.

use super::{Context, HookState};
use crate::base::{Error, NutId, Random};
use crate::world::state::SyncClock;
use crate::world::writes::SetComponent;
use crate::world::{Changes, Component, Nut, NutRef, Snapshot, ToNut, World, command};

impl<'w> Context<'w> {
    /// This nut's id.
    #[inline]
    pub fn id(&self) -> NutId {
        self.state.id
    }

    /// This nut as others see it: its name, its parent, its children, and nothing that it has
    /// written since the last sync point.
    #[inline]
    pub fn me(&self) -> NutRef<'w> {
        NutRef { world: self.world, page: self.page, id: self.state.id }
    }

    /// The seconds that this hook covers. See [`Time::dt`](crate::Time::dt).
    #[inline(always)]
    pub fn dt(&self) -> f32 {
        self.world.time.dt()
    }

    /// The fields of `T`, if that is among the bases of the type whose hook this is.
    pub fn base<T: Nut>(&mut self) -> Option<&mut T> {
        Some(&mut self.base.stack_mut::<T>()?.own)
    }

    /// Random numbers that follow from the `"Seed"` option, this nut and this hook call alone. In a
    /// fixed step, they do not depend on which frame the step falls in.
    pub fn random(&mut self) -> &mut Random {
        let Snapshot { seed, time, sync_clock: SyncClock { point, round }, .. } = self.world;
        let HookState { id, random_stream, random, .. } = self.state;
        random.get_or_insert_with(|| {
            // Keyed by slot, which saved games preserve and no two nuts share at one sync point.
            Random::keyed(&[
                *seed,
                id.slot.into(),
                time.step_key(),
                *point,
                *round,
                random_stream.0.into(),
            ])
        })
    }

    /// This nut's component of the type `C`.
    #[inline]
    pub fn get<C: Component>(&self) -> Option<&C> {
        match self.queue.latest_own_write::<SetComponent<C>>(self.state.first_own) {
            Some(at) => self.queue.own_write::<SetComponent<C>>(at)?.value.as_ref(),
            None => self.me().get(),
        }
    }

    /// This nut's component of the type `C`, to change. It is cloned on first use in a hook.
    #[inline]
    pub fn get_mut<C: Component>(&mut self) -> Option<&mut C> {
        match self.queue.latest_own_write::<SetComponent<C>>(self.state.first_own) {
            None => {
                let write =
                    SetComponent { value: Some(self.me().get::<C>()?.clone()), earlier: None };
                self.queue.write_own(self.state.id, write).value.as_mut()
            }
            Some(at) if at >= self.state.first_own_of_hook => {
                self.queue.own_write_mut::<SetComponent<C>>(at)?.as_mut()?.value.as_mut()
            }
            Some(_) => self.set_component(Some(self.get::<C>()?.clone())),
        }
    }

    /// Gives this nut a component, in place of any of the same type.
    #[inline]
    pub fn insert<C: Component>(&mut self, component: C) {
        self.set_component(Some(component));
    }

    /// Takes away this nut's component of the type `C`.
    pub fn remove<C: Component>(&mut self) {
        self.set_component::<C>(None);
    }

    #[inline]
    fn set_component<C: Component>(&mut self, value: Option<C>) -> Option<&mut C> {
        let earlier = self.queue.latest_own_write::<SetComponent<C>>(self.state.first_own);
        // A panic goes back to the last hook's value. Older ones only take memory, of which a nut
        // that writes a large component for each of many messages would need a great deal.
        if let Some(last) = earlier.filter(|&at| at < self.state.first_own_of_hook)
            && let Some(last @ SetComponent { value: Some(_), .. }) =
                self.queue.own_write::<SetComponent<C>>(last)
            && let Some(older) = last.earlier
            && let Some(older) = self.queue.own_write_mut::<SetComponent<C>>(older as usize)
        {
            older.take_if(|write| write.value.is_some());
        }
        let earlier = earlier.map(|at| at as u32);
        self.queue.write_own(self.state.id, SetComponent { value, earlier }).value.as_mut()
    }

    /// Destroys this nut and all below it, at the sync point. Only its `destroyed` hook still runs.
    pub fn destroy(&mut self) {
        self.edit(self.id()).destroy();
        // A task runs with the root's id, and a nut in `destroyed` is dead already: stop neither.
        if self.id() != NutId::ROOT && self.me().is_live() {
            self.state.stopped = true;
            let stop = |world: &mut World, id: NutId| world.snapshot.tree.deactivate(id.slot);
            self.queue.change_own(self.state.id, command(stop));
        }
    }

    /// Takes this nut and all below it out of the tree, at the sync point. See [`Edit::detach`].
    ///
    /// [`Edit::detach`]: crate::Edit::detach
    pub fn detach(&mut self) {
        self.edit(self.id()).detach();
    }

    /// Has [`Nut::observed`] called on this nut, once in each sync point at which `nut` changes in
    /// any of these ways. A later call replaces an earlier one, and an empty mask ends it.
    pub fn observe(&mut self, nut: impl ToNut, changes: Changes) {
        let observer = self.id();
        self.edit(nut).with_world(move |world, target| world.observe(target, observer, changes));
    }

    /// Reports an error that the game survives, like the engine's own errors: once, with this nut's
    /// path, to the log and the error handler.
    pub fn report(&mut self, error: Error) {
        self.queue.report(self.state.id, error);
    }
}

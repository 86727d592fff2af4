//! The changes behind [`Edit`]. The target nut must exist. Other arguments are checked here.

use super::edit::Sink;
use super::{Changes, Command, Component, Edit, Layered, Nut, World};
use crate::base::{ErrorKind, Flag, NutId, Place, Transform, is_finite, normalized};
use glam::{Quat, Vec3};
use smol_str::SmolStr;
use std::any::type_name;

impl World {
    /// Changes a nut at once. If it is gone, nothing happens.
    pub fn edit(&mut self, nut: NutId) -> Edit<'_> {
        Edit { nut, sink: Sink::Now(self) }
    }

    pub(crate) fn run_now(&mut self, target: NutId, command: impl Command) -> NutId {
        if self.tree.exists(target) {
            return command.run(self, target, &[]);
        }
        self.snapshot.services.change_counts.dropped += 1;
        NutId::NONE
    }

    /// A nut's own fields, if it is a `T` or is based on one.
    pub fn fields<T: Nut>(&self, nut: NutId) -> Option<&T> {
        self.tree.exists(nut).then_some(())?;
        Some(&self.layers(nut.slot).stack::<T>()?.own)
    }

    /// A nut's own fields to change, if it is a `T` or is based on one.
    pub fn fields_mut<T: Nut>(&mut self, nut: NutId) -> Option<&mut T> {
        self.tree.exists(nut).then_some(())?;
        Some(&mut self.layers_mut(nut.slot).stack_mut::<T>()?.own)
    }

    /// Sends a message to a nut and to its parent, which is where the code for a part often is.
    pub(crate) fn announce<M: Clone + Send + Sync + 'static>(&mut self, nut: NutId, message: M) {
        let parent = self.tree.parent(nut.slot).filter(|&slot| slot != NutId::ROOT.slot);
        for listener in [nut].into_iter().chain(parent.map(|slot| self.tree.id(slot))) {
            self.edit(listener).send(message.clone());
        }
    }

    pub(crate) fn rename(&mut self, nut: NutId, name: SmolStr) {
        if nut == NutId::ROOT {
            return self.report_at(nut, ErrorKind::RootIsFixed, &[]);
        }
        if *self.tree.name(nut.slot) != name {
            self.snapshot.tree.rename(nut.slot, name);
            self.note(nut.slot, Changes::NAME);
        }
    }

    pub(crate) fn reparent(&mut self, nut: NutId, parent: NutId) {
        if nut == NutId::ROOT {
            return self.report_at(nut, ErrorKind::RootIsFixed, &[]);
        } else if !self.tree.exists(parent) {
            self.snapshot.services.change_counts.dropped += 1;
            return;
        }
        let is_live = |id: NutId| self.tree.has(id.slot, Flag::Live);
        let is_leaf = nut != parent && self.tree.first_child(nut.slot).is_none();
        if !is_leaf && self.tree.lineage(parent.slot).any(|above| above == nut.slot) {
            return self.report_at(nut, ErrorKind::Cycle, &[&self.at(parent.slot).to_string()]);
        } else if is_live(nut) && !is_live(parent) {
            return self.report_at(nut, ErrorKind::NotInYet, &[]);
        }

        self.snapshot.tree.set(nut.slot, Flag::Detached, false);
        self.move_under(nut, parent);
        self.wake(nut.slot);
    }

    /// Makes a nut the last child of `parent`, where it is in the world.
    pub(super) fn move_under(&mut self, nut: NutId, parent: NutId) {
        let former = self.tree.parent(nut.slot).unwrap_or(parent.slot);
        let before = self.at(nut.slot);
        let (position, rotation) = (before.global_position(), before.global_rotation());
        let scale = before.scale() * self.tree.inherited_scale(nut.slot);
        self.snapshot.tree.reparent(nut.slot, parent.slot);
        if former != parent.slot && self.tree.has(nut.slot, Flag::Spatial) {
            self.set_global_position(nut, position);
            self.set_global_rotation(nut, rotation);
            // Under a parent with a scale of zero, no local scale can preserve the nut's size.
            let scale = scale / self.tree.inherited_scale(nut.slot);
            if is_finite(scale) {
                self.set_scale(nut, scale);
            }
        }
        self.private.tree_changes.reparented.push(nut);
        self.note(nut.slot, Changes::PARENT);
        self.note(former, Changes::CHILDREN);
        self.note(parent.slot, Changes::CHILDREN);
    }

    #[inline]
    pub(crate) fn set_transform(&mut self, nut: NutId, transform: Transform) {
        self.set_position(nut, transform.position);
        self.set_rotation(nut, transform.rotation);
        self.set_scale(nut, transform.scale);
    }

    #[inline]
    pub(crate) fn set_position(&mut self, nut: NutId, position: Vec3) {
        if let Some(position) =
            self.checked_part(nut, is_finite(position).then_some(position), "position")
        {
            self.snapshot.tree.set_position(nut.slot, position);
        }
    }

    #[inline]
    pub(crate) fn set_rotation(&mut self, nut: NutId, rotation: Quat) {
        if let Some(rotation) = self.checked_part(nut, normalized(rotation), "rotation") {
            self.snapshot.tree.set_rotation(nut.slot, rotation);
        }
    }

    #[inline]
    pub(crate) fn set_scale(&mut self, nut: NutId, scale: Vec3) {
        if let Some(scale) = self.checked_part(nut, is_finite(scale).then_some(scale), "scale") {
            self.snapshot.tree.set_scale(nut.slot, scale);
        }
    }

    pub(crate) fn set_global_position(&mut self, nut: NutId, position: Vec3) {
        if let Some(local) = self.tree.to_local_position(nut.slot, position) {
            self.set_position(nut, local);
        }
    }

    pub(crate) fn set_global_rotation(&mut self, nut: NutId, rotation: Quat) {
        self.set_rotation(nut, self.tree.to_local_rotation(nut.slot, rotation));
    }

    #[inline]
    pub(crate) fn put_component<C: Component>(&mut self, nut: NutId, component: Option<C>) {
        match (self.snapshot.components.store_mut::<C>(), component) {
            (None, _) => return self.report_unregistered::<C>(nut, "component"),
            (Some(store), Some(component)) => store.insert(nut.slot, component),
            (Some(store), None) if store.contains(nut.slot) => store.remove(nut.slot),
            _ => return,
        }
        self.private.watchers.touch(nut.slot);
        self.note(nut.slot, Changes::COMPONENTS);
    }

    pub(crate) fn change_component<C: Component>(
        &mut self,
        nut: NutId,
        change: impl FnOnce(&mut C),
    ) {
        match self.snapshot.components.store_mut::<C>().map(|store| store.get_mut(nut.slot)) {
            Some(Some(component)) => {
                change(component);
                self.note(nut.slot, Changes::COMPONENTS);
            }
            Some(None) => self.report_at(nut, ErrorKind::NoComponent, &[&short_name::<C>()]),
            None => self.report_unregistered::<C>(nut, "component"),
        }
    }

    pub(crate) fn change_fields<T: Nut>(&mut self, nut: NutId, change: impl FnOnce(&mut T)) {
        match self.layers_mut(nut.slot).stack_mut::<T>() {
            Some(stack) => change(&mut stack.own),
            None => self.snapshot.services.change_counts.dropped += 1,
        }
    }

    pub(crate) fn layers(&self, slot: u32) -> &dyn Layered {
        self.private.pools.get(self.tree.place(slot))
    }

    pub(crate) fn layers_mut(&mut self, slot: u32) -> &mut dyn Layered {
        let Place { kind, row } = self.tree.place(slot);
        let pool = &mut self.private.pools.pools[kind as usize];
        pool.get_mut(row).expect("a nut has its row until it is freed")
    }

    /// Returns `value`, or reports that it is invalid (`None`) or that the nut has no transform.
    #[inline]
    fn checked_part<T>(&mut self, nut: NutId, value: Option<T>, what: &str) -> Option<T> {
        if !self.tree.has(nut.slot, Flag::Spatial) {
            self.report_at(nut, ErrorKind::NoTransform, &[]);
            return None;
        }
        if value.is_none() {
            self.report_at(nut, ErrorKind::NotFinite, &[&what]);
        }
        value
    }
}

pub(crate) fn short_name<T>() -> &'static str {
    type_name::<T>().rsplit("::").next().unwrap_or_default()
}

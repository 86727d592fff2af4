//! The built-in [`Write`]s: changes to one nut's transform, or to one of its components.

use super::mutations::short_name;
use super::{Command, Component, Entry, Refusal, Snapshot, World, Write};
use crate::base::{
    ErrorKind, Flag, NutId, Page, SparsePage, Transform, TransformFields, is_finite, normalized,
};
use glam::{Quat, Vec3};
use std::marker::PhantomData;

/// A change to a transform that depends on no other transform.
#[derive(Clone, Copy)]
pub(super) enum Move {
    Transform(Transform),
    Position(Vec3),
    Rotation(Quat),
    Scale(Vec3),
    Offset(Vec3),
}

/// Sets or removes a nut's own component.
pub(super) struct SetComponent<C> {
    pub value: Option<C>,
    /// The index in `Queue::own` of the nut's write of this component before this one.
    pub earlier: Option<u32>,
}

pub(super) struct ModifyComponent<C, F>(pub F, pub PhantomData<fn(&mut C)>);

impl Move {
    /// Whether all of it will be accepted. Only such a move may be queued as a write.
    #[inline]
    pub fn is_valid(&self) -> bool {
        match *self {
            Self::Transform(Transform { position, rotation, scale }) => {
                is_finite(position) && normalized(rotation).is_some() && is_finite(scale)
            }
            Self::Position(vector) | Self::Scale(vector) | Self::Offset(vector) => {
                is_finite(vector)
            }
            Self::Rotation(rotation) => normalized(rotation).is_some(),
        }
    }
}

impl Command for Move {
    #[inline]
    fn run(self, world: &mut World, nut: NutId, _: &[Entry]) -> NutId {
        match self {
            Self::Transform(transform) => world.set_transform(nut, transform),
            Self::Position(position) => world.set_position(nut, position),
            Self::Rotation(rotation) => world.set_rotation(nut, rotation),
            Self::Scale(scale) => world.set_scale(nut, scale),
            Self::Offset(offset) => world.set_position(nut, world.at(nut.slot).position() + offset),
        }
        nut
    }
}

impl Write for Move {
    type Value = Transform;

    #[inline]
    fn in_place(world: &Snapshot) -> impl Fn(&Self, u32) -> bool {
        |_, slot| {
            world.tree.announce_write(slot);
            world.tree.has(slot, Flag::Spatial)
        }
    }

    #[inline]
    fn apply(self, page: &mut Box<Page>, slot: u32) -> Result<(), Refusal> {
        let mut value = page.local(slot, TransformFields::NONE);
        let unit = |rotation| normalized(rotation).unwrap_or_default();
        match self {
            Self::Transform(to) => value = Transform { rotation: unit(to.rotation), ..to },
            Self::Position(position) => value.position = position,
            Self::Rotation(rotation) => value.rotation = unit(rotation),
            Self::Scale(scale) => value.scale = scale,
            Self::Offset(offset) => value.position += offset,
        }
        if !is_finite(value.position) {
            return Err(Refusal(ErrorKind::NotFinite, "position"));
        }
        page.write_local(slot, &value);
        Ok(())
    }
}

impl<C: Component> Command for SetComponent<C> {
    fn run(self, world: &mut World, nut: NutId, _: &[Entry]) -> NutId {
        world.put_component(nut, self.value);
        nut
    }
}

impl<C: Component> Write for SetComponent<C> {
    type Value = C;

    /// Watchers must hear of a component that comes or goes, and in source order.
    #[inline]
    fn in_place(world: &Snapshot) -> impl Fn(&Self, u32) -> bool {
        let store = world.components.store::<C>();
        move |write, slot| write.value.is_some() && store.is_some_and(|it| it.contains(slot))
    }

    #[inline]
    fn apply(self, page: &mut SparsePage<C>, slot: u32) -> Result<(), Refusal> {
        self.value.into_iter().zip(page.get_mut(slot)).for_each(|(new, old)| *old = new);
        Ok(())
    }
}

impl<C: Component, F: FnOnce(&mut C) + Send + Sync + 'static> Command for ModifyComponent<C, F> {
    fn run(self, world: &mut World, nut: NutId, _: &[Entry]) -> NutId {
        world.change_component(nut, self.0);
        nut
    }
}

impl<C: Component, F: FnOnce(&mut C) + Send + Sync + 'static> Write for ModifyComponent<C, F> {
    type Value = C;

    #[inline]
    fn apply(self, page: &mut SparsePage<C>, slot: u32) -> Result<(), Refusal> {
        let missing = || Refusal(ErrorKind::NoComponent, short_name::<C>());
        page.get_mut(slot).map(self.0).ok_or_else(missing)
    }
}

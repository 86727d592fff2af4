//! The commands that make a nut or a component which was read from a file.

use super::{BuiltinNut, Component, Layers, NutType, Registry};
use crate::base::error::ErrorKind;
use crate::base::id::NutId;
use crate::base::transform::Transform;
use crate::base::tree::Flag;
use crate::world::{Command, Entry, Queue, Target, World};
use scurry_assets::AssetError;
use scurry_assets::json::Overlay;
use smol_str::SmolStr;
use std::any::{TypeId, type_name};

/// What a nut of any type has in a file.
#[derive(Default)]
pub(crate) struct NutHeader {
    pub kind: u32,
    pub name: SmolStr,
    pub transform: Transform,
    pub keep_running: bool,
    pub is_from_prefab: bool,
}

/// How the nuts of one type get into a subtree. Each queues a change, and returns its index.
#[derive(Clone, Copy)]
pub(crate) struct NutMaker {
    /// Reads one, to be made under a parent.
    pub read: fn(Overlay<'_, '_>, NutHeader, Target, &mut Queue) -> Result<u32, AssetError>,
    /// Repeats the one of an earlier change, unless it has a script, which cannot be cloned.
    pub copy: fn(u32, NutHeader, Target, &mut Queue) -> Option<u32>,
}

/// Likewise for a component, whose target is its nut.
pub(crate) struct ComponentMaker {
    pub read: fn(Overlay<'_, '_>, Target, &mut Queue) -> Result<u32, AssetError>,
    pub copy: fn(u32, Target, &mut Queue),
}

struct Put<C>(C);

struct Make<T: NutType> {
    header: NutHeader,
    parts: (T::Layers, T::Ground),
}

impl<T: NutType> Command for Make<T> {
    fn run(self, world: &mut World, parent: NutId, _: &[Entry]) -> NutId {
        let NutHeader { kind, name, transform, keep_running, is_from_prefab } = self.header;
        let Some(kind) = kind_in::<T>(&world.types, kind) else {
            world.report_at(
                NutId::ROOT,
                ErrorKind::Unregistered,
                &[&type_name::<T>(), &"register"],
            );
            return NutId::NONE;
        };
        let seat = world.scratch.reserved_places.pop();
        let Some(id) = world.make::<T>(kind, parent, seat, self.parts) else { return NutId::NONE };
        world.rename(id, name);
        if T::Ground::SPATIAL {
            world.set_transform(id, transform);
        }
        if keep_running {
            world.snapshot.tree.set_keeps_running(id.slot, true);
        }
        if is_from_prefab {
            world.snapshot.tree.set(id.slot, Flag::FromPrefab, true);
        }
        id
    }
}

/// The index of a nut's type. Another engine may have read the nut, and numbered its types otherwise.
#[inline]
fn kind_in<T: NutType>(types: &Registry, read_as: u32) -> Option<u32> {
    let there = types.kinds.get(read_as as usize).and_then(|kind| kind.info.lineage.last());
    if there == Some(&TypeId::of::<T>()) {
        Some(read_as)
    } else {
        types.index_of(TypeId::of::<T>())
    }
}

impl<C: Component> Command for Put<C> {
    fn run(self, world: &mut World, nut: NutId, _: &[Entry]) -> NutId {
        world.put_component(nut, Some(self.0));
        nut
    }
}

impl NutMaker {
    pub fn of<T: NutType>() -> Self {
        Self {
            read: |object, header, parent, queue| {
                let parts = (Layers::read(object)?, BuiltinNut::read(object)?);
                Ok(queue.change(NutId::ROOT, parent, Make::<T> { header, parts }))
            },
            copy: |change, header, parent, queue| {
                let layers = T::Layers::IS_EMPTY.then(Default::default)?;
                let ground = queue.command::<Make<T>>(change)?.parts.1.clone();
                Some(queue.change(
                    NutId::ROOT,
                    parent,
                    Make::<T> { header, parts: (layers, ground) },
                ))
            },
        }
    }
}

impl ComponentMaker {
    pub fn of<C: Component>() -> Self {
        Self {
            read: |object, nut, queue| {
                let component: C = object.read().inspect(C::on_load)?;
                Ok(queue.change(NutId::ROOT, nut, Put(component)))
            },
            copy: |change, nut, queue| {
                let Put(component): &Put<C> = queue.command(change).expect("it was read just so");
                queue.change(NutId::ROOT, nut, Put(component.clone()));
            },
        }
    }
}

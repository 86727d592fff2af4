//! The commands that make a nut or a component which was read from a file.

use super::{BuiltinNut, Component, Layers, NutType, Registry};
use crate::base::{Flag, NutId, Transform};
use crate::world::{Command, Entry, Queue, SlotAndRow, Target, World};
use scurry_assets::AssetError;
use scurry_assets::json::Overlay;
use smol_str::SmolStr;
use std::any::TypeId;

/// The data that a nut of any type has in a file.
#[derive(Default)]
pub(crate) struct NutHeader {
    pub kind: u32,
    pub name: SmolStr,
    pub transform: Transform,
    pub keep_running: bool,
    pub is_from_prefab: bool,
}

/// Reads a nut, to be made under a parent. Its built-in type does not see the listed keys.
type ReadNut =
    fn(Overlay<'_, '_>, &[&str], NutHeader, Target, &mut Queue) -> Result<u32, AssetError>;

/// Adds nuts of one type to a subtree. Each function queues a command, and returns its index.
#[derive(Clone, Copy)]
pub(crate) struct NutMaker {
    pub read: ReadNut,
    /// Copies the nut of an earlier command, unless it has Rust fields, which cannot be cloned.
    pub copy: fn(u32, NutHeader, Target, &mut Queue) -> Option<u32>,
    /// Makes a dormant nut of the type with this index under the root, with default values.
    pub blank: fn(&mut World, u32, SlotAndRow) -> Option<NutId>,
}

/// As [`NutMaker`], for a component. The target is the component's nut.
pub(crate) struct ComponentMaker {
    pub read: fn(Overlay<'_, '_>, Target, &mut Queue) -> Result<u32, AssetError>,
    pub copy: fn(u32, Target, &mut Queue),
}

struct InsertComponent<C>(C);

struct MakeNut<T: NutType> {
    header: NutHeader,
    parts: (T::Layers, T::Builtin),
}

impl<T: NutType> Command for MakeNut<T> {
    fn run(self, world: &mut World, parent: NutId, _: &[Entry]) -> NutId {
        let NutHeader { kind, name, transform, keep_running, is_from_prefab } = self.header;
        let Some(kind) = kind_in::<T>(&world.types, kind) else {
            world.report_unregistered::<T>(NutId::ROOT, "register");
            return NutId::NONE;
        };
        let reserved = world.scratch.reserved_places.pop();
        let Some(id) = world.make::<T>(kind, parent, reserved, self.parts) else {
            return NutId::NONE;
        };
        world.rename(id, name);
        if T::Builtin::SPATIAL {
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

/// The index of `T` here. The nut may have been read by an engine that numbers types differently.
#[inline]
fn kind_in<T: NutType>(types: &Registry, read_as: u32) -> Option<u32> {
    let there = types.kinds.get(read_as as usize).and_then(|kind| kind.info.lineage.last());
    if there == Some(&TypeId::of::<T>()) {
        Some(read_as)
    } else {
        types.index_of(TypeId::of::<T>())
    }
}

impl<C: Component> Command for InsertComponent<C> {
    fn run(self, world: &mut World, nut: NutId, _: &[Entry]) -> NutId {
        world.put_component(nut, Some(self.0));
        nut
    }
}

impl NutMaker {
    pub fn of<T: NutType>() -> Self {
        Self {
            read: |object, yielded, header, parent, queue| {
                let parts = (Layers::read(object)?, BuiltinNut::read(object.without(yielded))?);
                Ok(queue.change(NutId::ROOT, parent, MakeNut::<T> { header, parts }))
            },
            copy: |change, header, parent, queue| {
                let layers = T::Layers::IS_EMPTY.then(Default::default)?;
                let builtin = queue.command::<MakeNut<T>>(change)?.parts.1.clone();
                let parts = (layers, builtin);
                Some(queue.change(NutId::ROOT, parent, MakeNut::<T> { header, parts }))
            },
            blank: |world, kind, place| {
                world.make::<T>(kind, NutId::ROOT, Some(place), Default::default())
            },
        }
    }
}

impl ComponentMaker {
    pub fn of<C: Component>() -> Self {
        Self {
            read: |object, nut, queue| {
                let component: C = object.read().inspect(C::on_load)?;
                Ok(queue.change(NutId::ROOT, nut, InsertComponent(component)))
            },
            copy: |change, nut, queue| {
                let InsertComponent(component): &InsertComponent<C> =
                    queue.command(change).expect("it was read just so");
                queue.change(NutId::ROOT, nut, InsertComponent(component.clone()));
            },
        }
    }
}

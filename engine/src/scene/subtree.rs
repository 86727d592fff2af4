//! Nuts that are made but not attached, laid out as the changes that will attach them.

use super::Lints;
use super::header::Header;
use crate::error::{Error, ErrorKind};
use crate::id::NutId;
use crate::queue::{Deed, Entry, Queue, Target};
use crate::resources::prepare_solid;
use crate::tree::{Flag, Stock};
use crate::types::{Builtin, Component, Layers, NutType, Registry};
use crate::world::World;
use scurry_assets::AssetError;
use scurry_assets::json::Overlay;
use scurry_jobs::Background;
use std::any::{TypeId, type_name};

/// Freeing more changes than this is left to a background thread.
const FREED_IN_PLACE: usize = 1024;

/// The nuts of a scene, with their resources loaded. They are no part of the game until
/// [attached](crate::Context::attach). Dropping it frees them without holding up the frame.
pub struct Subtree {
    /// The first change makes the root, and each later one is for a nut that an earlier one makes.
    pub(crate) queue: Queue,
    pub(crate) stock: Stock,
    /// The changes from this one on give nuts the ids that their properties name.
    pub(crate) first_link: usize,
    pub(crate) root_kind: u32,
    pub(crate) restored: bool,
    /// What was wrong with the file and did not keep it from loading.
    pub(crate) flaws: Vec<Error>,
    /// The lints that depend on what else is in the game. Only `--strict` looks for them.
    pub(crate) lints: Lints,
    pub(super) nuts: usize,
    background: Background,
}

/// How the nuts of one type get into a subtree. Each queues a change, and returns its index.
#[derive(Clone, Copy)]
pub(crate) struct NutMaker {
    /// Reads one, to be made under a parent.
    pub(super) read: fn(Overlay<'_, '_>, Header, Target, &mut Queue) -> Result<u32, AssetError>,
    /// Repeats the one of an earlier change, unless it has a script, which cannot be cloned.
    pub(super) copy: fn(u32, Header, Target, &mut Queue) -> Option<u32>,
}

/// Likewise for a component, whose target is its nut.
pub(crate) struct ComponentMaker {
    pub(super) read: fn(Overlay<'_, '_>, Target, &mut Queue) -> Result<u32, AssetError>,
    pub(super) copy: fn(u32, Target, &mut Queue),
}

struct Put<C>(C);

struct Make<T: NutType> {
    header: Header,
    parts: (T::Layers, T::Ground),
}

impl Subtree {
    pub(super) fn new(background: Background) -> Self {
        Self {
            queue: Queue::default(),
            stock: Stock::default(),
            first_link: 0,
            root_kind: 0,
            restored: false,
            flaws: Vec::new(),
            lints: Lints::default(),
            nuts: 0,
            background,
        }
    }

    /// How many nuts it has.
    pub fn nut_count(&self) -> usize {
        self.nuts
    }

    /// Marks it as a saved game, whose nuts get [`restored`](crate::Nut::restored) and not `ready`.
    pub fn restored(mut self) -> Self {
        self.restored = true;
        self
    }

    /// Refuses one that could never be attached, under a `"Max Nuts"` of `most`.
    pub(crate) fn check_size(&self, most: usize) -> Result<(), Error> {
        if self.nuts > most {
            return Err(Error::new(ErrorKind::SceneTooLarge, &[&self.nuts, &most]));
        }
        Ok(())
    }

    /// Hands a large subtree's memory to a background thread, which leaves it with no changes.
    pub(crate) fn release(&mut self) {
        if self.queue.changes.len() > FREED_IN_PLACE {
            self.background
                .discard((std::mem::take(&mut self.queue), std::mem::take(&mut self.stock)));
        }
    }
}

impl std::fmt::Debug for Subtree {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Subtree of {} nuts", self.nuts)
    }
}

impl Drop for Subtree {
    fn drop(&mut self) {
        self.release();
    }
}

impl<T: NutType> Deed for Make<T> {
    fn run(self, world: &mut World, parent: NutId, _: &[Entry]) -> NutId {
        let Header { kind, name, transform, keep_running, is_from_prefab } = self.header;
        let Some(kind) = kind_in::<T>(&world.types, kind) else {
            world.refuse(NutId::ROOT, ErrorKind::Unregistered, &[&type_name::<T>(), &"register"]);
            return NutId::NONE;
        };
        let seat = world.seats.pop();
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

impl<C: Component> Deed for Put<C> {
    fn run(self, world: &mut World, nut: NutId, _: &[Entry]) -> NutId {
        world.put_component(nut, Some(self.0));
        nut
    }
}

impl NutMaker {
    pub fn of<T: NutType>() -> Self {
        Self {
            read: |object, header, parent, queue| {
                let parts = (Layers::read(object)?, Builtin::read(object)?);
                Ok(queue.change(NutId::ROOT, parent, Make::<T> { header, parts }))
            },
            copy: |change, header, parent, queue| {
                let layers = T::Layers::IS_EMPTY.then(Default::default)?;
                let ground = queue.deed::<Make<T>>(change)?.parts.1.clone();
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
                let component: C = object.read().inspect(prepare_solid)?;
                Ok(queue.change(NutId::ROOT, nut, Put(component)))
            },
            copy: |change, nut, queue| {
                let Put(component): &Put<C> = queue.deed(change).expect("it was read just so");
                queue.change(NutId::ROOT, nut, Put(component.clone()));
            },
        }
    }
}

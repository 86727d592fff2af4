//! Nuts that are made but not attached, laid out as the changes that will attach them.

use crate::error::{Error, ErrorKind};
use crate::id::NutId;
use crate::queue::{Deed, Entry, Queue, Target, deed};
use crate::resources::prepare_solid;
use crate::transform::Transform;
use crate::tree::Stock;
use crate::types::{Builtin, Component, Kind, Layers, NutType, Registry};
use crate::world::World;
use scurry_assets::AssetError;
use scurry_assets::json::Node;
use scurry_jobs::Background;
use smol_str::SmolStr;
use std::any::{TypeId, type_name};

/// Freeing more changes than this is left to a background thread.
const FREED_IN_PLACE: usize = 1024;

/// The nuts of a scene, with their resources loaded. They are no part of the game until
/// [attached](crate::Context::attach). Dropping it frees them without holding up the frame.
pub struct Subtree {
    /// The first change makes the root, and each later one is for a nut that an earlier one makes.
    pub(crate) queue: Queue,
    pub(crate) stock: Stock,
    pub(crate) root_kind: u32,
    pub(crate) restored: bool,
    /// What was wrong with the file and did not keep it from loading.
    pub(crate) flaws: Vec<Error>,
    pub(super) nuts: usize,
    background: Background,
}

/// What every nut in a file has, whatever its type.
pub(crate) struct Header {
    pub kind: u32,
    pub name: SmolStr,
    pub transform: Transform,
    pub keep_running: bool,
}

/// Reads a nut of one type, queues its making under a parent, and returns that change's index.
pub(crate) type ReadNut = fn(Node<'_>, Header, Target, &mut Queue) -> Result<u32, AssetError>;

/// Reads a component of one type, and queues it for a nut.
pub(crate) type ReadComponent = fn(Node<'_>, Target, &mut Queue) -> Result<u32, AssetError>;

struct Make<T: NutType> {
    header: Header,
    parts: (T::Layers, T::Ground),
}

impl Subtree {
    pub(super) fn new(background: Background) -> Self {
        Self {
            queue: Queue::default(),
            stock: Stock::default(),
            root_kind: 0,
            restored: false,
            flaws: Vec::new(),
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
        let Header { kind, name, transform, keep_running }: Header = self.header;
        let Some(kind) = kind_in::<T>(&world.types, kind) else {
            world.refuse(NutId::ROOT, ErrorKind::Unregistered, &[&type_name::<T>(), &"register"]);
            return NutId::NONE;
        };
        let Some(id) = world.make::<T>(kind, parent, self.parts) else { return NutId::NONE };
        world.rename(id, name);
        if T::Ground::SPATIAL {
            world.set_transform(id, transform);
        }
        if keep_running {
            world.snapshot.tree.set_keeps_running(id.slot, true);
        }
        id
    }
}

/// The index of a nut's type. Another engine may have read the nut, and numbered its types otherwise.
#[inline]
fn kind_in<T: NutType>(types: &Registry, read_as: u32) -> Option<u32> {
    let there: Option<&TypeId> =
        types.kinds.get(read_as as usize).and_then(|kind: &Kind| kind.info.lineage.last());
    if there == Some(&TypeId::of::<T>()) {
        Some(read_as)
    } else {
        types.index_of(TypeId::of::<T>())
    }
}

pub(crate) fn read_nut<T: NutType>(
    node: Node<'_>,
    header: Header,
    parent: Target,
    queue: &mut Queue,
) -> Result<u32, AssetError> {
    let parts: (T::Layers, T::Ground) = (Layers::read(node)?, Builtin::read(node)?);
    Ok(queue.change(NutId::ROOT, parent, Make::<T> { header, parts }))
}

pub(crate) fn read_component<C: Component>(
    node: Node<'_>,
    nut: Target,
    queue: &mut Queue,
) -> Result<u32, AssetError> {
    let component: C = node.read_layer().inspect(prepare_solid)?;
    Ok(queue.change(
        NutId::ROOT,
        nut,
        deed(|world: &mut World, id: NutId| world.put_component(id, Some(component))),
    ))
}

//! The world as it stood at the last sync point. Every worker reads it, and none can change it.

mod bodies;
mod by_name;
mod extensions;
mod near;
mod nut_ref;
mod picking;
mod queries;

pub(crate) use bodies::{Body, body_id, time_left};
pub(crate) use extensions::Instance;
pub use nut_ref::NutRef;
pub use picking::Ray;
pub use queries::{Filter, RayHit};

use crate::components::Components;
use crate::device::Window;
use crate::drawing::PictureTarget;
use crate::error::Error;
use crate::id::NutId;
use crate::input::{Input, Views};
use crate::options::{Options, PLAY};
use crate::scene::{Loader, Subtree};
use crate::store::{Blocks, Numbers, Sparse};
use crate::time::Time;
use crate::tree::{Flag, Place, Tree};
use crate::types::{CameraNut, Component, Kind, NutType, Registry, TypeInfo};
use near::Grids;
use scurry_assets::{Handle, Resource};
use scurry_physics::Physics;
use std::any::TypeId;
use std::sync::Arc;

/// Sync points between frames are counted apart, so that they change no frame's random numbers.
pub(crate) const BETWEEN_FRAMES: [u64; 2] = [1 << 32, 0];

/// Everything about the world that any nut may read.
///
/// A hook gets it from [`Context::world`](crate::Context::world). A [`World`](crate::World) has all
/// of these methods too.
pub struct Snapshot {
    pub(crate) tree: Tree,
    pub(crate) types: Arc<Registry>,
    pub(crate) rosters: Vec<Roster>,
    pub(crate) components: Components,
    pub(crate) physics: Box<dyn Physics>,
    pub(crate) bodies: Sparse<Body>,
    pub(crate) grids: Grids,
    pub(crate) loader: Loader,
    pub(crate) extensions: extensions::Extensions,
    /// The name of the engine's state whose world this is.
    pub(crate) state: String,
    /// That of the run's host, if it has one.
    pub(crate) host: Option<String>,
    pub(crate) picture_target: Option<PictureTarget>,
    pub(crate) time: Time,
    pub(crate) inputs: Box<Views>,
    pub(crate) window: Window,
    pub(crate) mouse_locked: bool,
    pub(crate) seed: u64,
    /// The sync points so far of this fixed step, or else of this frame, and the rounds of the latest.
    pub(crate) moment: [u64; 2],
    /// In this round: how many messages a busy nut may handle, and send, for each one in its inbox.
    pub(crate) message_quota: f64,
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot")
            .field("state", &self.state)
            .field("frame", &self.time.frame())
            .finish_non_exhaustive()
    }
}

/// Which nut is in each row of one type's pool.
#[derive(Default)]
pub(crate) struct Roster {
    pub ids: Blocks<NutId>,
    pub rows: Numbers,
}

/// How full one pool is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PoolUse<'w> {
    /// The type of nut or the component that it holds.
    pub name: &'w str,
    /// Whether it holds a component.
    pub is_component: bool,
    /// The rows in use, with those of nuts that are being attached or are waiting to be freed.
    pub used: usize,
    /// The rows that it has room for. It grows by 1,024 at a time.
    pub capacity: usize,
}

impl Roster {
    pub fn take_row(&mut self, wanted: Option<u32>) -> u32 {
        let row = self.rows.take_preferring(wanted);
        while row as usize >= self.ids.len() {
            self.ids.push(NutId::NONE);
        }
        row
    }
}

impl Snapshot {
    pub(crate) fn new(options: &Options, loader: Loader, physics: Box<dyn Physics>) -> Self {
        let types = Arc::clone(&loader.types);
        let mut rosters: Vec<Roster> = types.kinds.iter().map(|_| Roster::default()).collect();
        let root = Place { kind: 0, row: rosters[0].take_row(None) };
        rosters[0].ids[0] = NutId::ROOT;
        Self {
            tree: Tree::new(root),
            rosters,
            components: Components::new(&types.components),
            physics,
            bodies: Sparse::default(),
            grids: Grids::new(&types),
            extensions: extensions::Extensions {
                instances: types.extensions.all.iter().map(|_| Vec::new()).collect(),
                settings: Default::default(),
            },
            state: PLAY.into(),
            host: None,
            picture_target: None,
            types,
            loader,
            time: options.clock(),
            inputs: Box::new(options.inputs()),
            window: options.window(),
            mouse_locked: false,
            seed: options.seed,
            message_quota: f64::INFINITY,
            moment: BETWEEN_FRAMES,
        }
    }

    /// The unnamed nut above all others.
    pub fn root(&self) -> NutRef<'_> {
        self.at(NutId::ROOT.slot)
    }

    /// The nut with this id, unless it is gone or is still being attached.
    #[inline(always)]
    pub fn nut(&self, id: NutId) -> Option<NutRef<'_>> {
        let page = self.tree.page_of(id)?;
        page.has(id.slot, Flag::Live).then_some(NutRef { world: self, page, id })
    }

    /// Whether this nut has an id and is still being attached, so that it is not live yet.
    pub fn is_attaching(&self, id: NutId) -> bool {
        self.tree.exists(id) && self.nut(id).is_none()
    }

    /// The nut at a path from the root: names joined by `/`. See [`NutRef::find`].
    pub fn find(&self, path: &str) -> Option<NutRef<'_>> {
        self.root().find(path)
    }

    /// Every nut that is a `T` or is based on one, by type and then by place in the pool.
    pub fn all<T: NutType>(&self) -> impl Iterator<Item = NutRef<'_>> {
        self.all_of(TypeId::of::<T>())
    }

    /// Every nut that has the component `C`, with that component.
    pub fn all_with<C: Component>(&self) -> impl Iterator<Item = (NutRef<'_>, &C)> {
        let values = self.components.store::<C>().into_iter().flat_map(|store| store.iter());
        values
            .filter(|(slot, _)| self.tree.has(*slot, Flag::Live))
            .map(|(slot, value)| (self.at(slot), value))
    }

    /// The camera that draws the window: the first active one in tree order that has no target.
    pub fn active_camera(&self) -> Option<NutRef<'_>> {
        let active =
            self.all_with::<CameraNut>().filter(|(_, it)| it.is_active && it.target.is_none());
        active.map(|(nut, _)| nut).min_by(|a, b| self.tree.order(a.id.slot, b.id.slot))
    }

    /// The game's clock.
    #[inline]
    pub fn time(&self) -> &Time {
        &self.time
    }

    /// The name of the engine's state whose world this is.
    pub fn state(&self) -> &str {
        &self.state
    }

    /// The keyboard, the mouse, the pads and the actions, less what a GUI has
    /// [captured](crate::World::capture_input). In [`Stage::First`](crate::Stage::First) it is all there.
    pub fn input(&self) -> &Input {
        self.inputs.current(self.time.in_fixed_step())
    }

    /// This frame's input, whatever is captured. It is what a GUI reads.
    pub fn raw_input(&self) -> &Input {
        &self.inputs.raw
    }

    /// The window, as the game has asked for it.
    pub fn window(&self) -> &Window {
        &self.window
    }

    /// Whether the game has asked for the mouse to be hidden and held in the window.
    pub fn is_mouse_locked(&self) -> bool {
        self.mouse_locked
    }

    /// The mesh, material, shape or scene at a path in the project. Unless it is in memory already,
    /// this reads the file and the frame waits. It is freed when its last handle goes.
    ///
    /// `builtin:cube`, `builtin:sphere`, `builtin:capsule` and `builtin:plane` need no file.
    pub fn load<T: Resource>(&self, path: &str) -> Result<Handle<T>, Error> {
        Ok(self.loader.assets.load(path)?)
    }

    /// Whether a resource in memory was made from a file, so that hot reload would follow it.
    pub fn is_in_use(&self, path: &str) -> bool {
        self.loader.assets.is_in_use(path)
    }

    /// The resources of one type that have been loaded and are still in memory, sorted by path.
    pub fn loaded<T: Resource>(&self) -> Vec<Handle<T>> {
        self.loader.assets.loaded()
    }

    /// Makes the nuts of a .nut file or of a model, ready to be attached. The frame waits, so this
    /// is for small scenes. One that is made often is for [`spawn_scene`](crate::Context::spawn_scene).
    pub fn instantiate(&self, path: &str) -> Result<Subtree, Error> {
        self.loader.instantiate(path, None)
    }

    /// Makes the nuts that the text of a .nut file describes.
    pub fn instantiate_text(&self, text: &str) -> Result<Subtree, Error> {
        self.loader.instantiate_text(text)
    }

    /// Every type of nut, in the order of registration.
    pub fn types(&self) -> impl Iterator<Item = &TypeInfo> {
        self.types.kinds.iter().map(|kind| &kind.info)
    }

    /// Every type of component, in the order of registration.
    pub fn component_types(&self) -> impl Iterator<Item = &TypeInfo> {
        self.types.components.iter().map(|kind| &kind.info)
    }

    /// How full each pool is.
    pub fn pools(&self) -> impl Iterator<Item = PoolUse<'_>> {
        let nuts = self.types().zip(&self.rosters).map(|(info, roster)| PoolUse {
            name: info.name(),
            is_component: false,
            used: roster.rows.in_use(),
            capacity: roster.ids.capacity(),
        });
        let components = self.component_types().zip(self.components.all());
        nuts.chain(components.map(|(info, store)| PoolUse {
            name: info.name(),
            is_component: true,
            used: store.len(),
            capacity: store.capacity(),
        }))
    }

    /// The nut in a slot, even a dormant or a destroyed one.
    #[inline]
    pub(crate) fn at(&self, slot: u32) -> NutRef<'_> {
        NutRef { world: self, page: self.tree.page(slot), id: self.tree.id(slot) }
    }

    #[inline]
    pub(crate) fn kind(&self, slot: u32) -> &Kind {
        &self.types.kinds[self.tree.place(slot).kind as usize]
    }

    fn all_of(&self, rust_type: TypeId) -> impl Iterator<Item = NutRef<'_>> {
        let pools = self
            .types()
            .zip(&self.rosters)
            .filter(move |(info, _)| info.lineage.contains(&rust_type));
        let ids = pools.flat_map(|(_, roster)| roster.ids.iter().take(roster.rows.end()));
        ids.filter_map(|&id| self.nut(id))
    }
}

//! A store for each type of component. Hooks read the stores, and the sync point writes them.

use super::{BuiltinNut, Component, ComponentKind, Snapshot, World};
use crate::base::{
    FieldHasher, Fields, NutId, Sparse, SparsePage, StateHasher, Tree, Validity, ensure, fields_of,
    relink,
};
use rustc_hash::FxHashMap;
use scurry_jobs::panic_message;
use std::any::{Any, TypeId};
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[derive(Clone)]
pub(crate) struct Store<C> {
    values: Sparse<C>,
    /// One for each [`ChangeTracker`].
    change_lists: Vec<ChangeList>,
}

#[derive(Clone)]
struct ChangeList {
    slots: Vec<u32>,
    /// Whether a nut that goes live or is destroyed counts as a change to its component.
    follows_lifecycle: bool,
}

/// Names one list of the nuts whose component `C` has changed. See [`World::track_changes`].
#[derive(Debug)]
pub struct ChangeTracker<C>(usize, PhantomData<fn() -> C>);

/// A [`Store`] with its component type erased.
pub(crate) trait AnyStore: Any + Send + Sync {
    fn len(&self) -> usize;
    fn capacity(&self) -> usize;
    /// Drops these nuts' components, and lists each nut whose destructor panics with the message.
    fn discard(&mut self, nuts: &[NutId], panics: &mut Vec<(NutId, String)>);
    /// If the slot has a component, lists it in the trackers that follow the lifecycle.
    fn touch_lifecycle(&mut self, slot: u32);
    /// The slots that have a component.
    fn slots(&self) -> Vec<u32>;
    /// A copy that shares the values until they are written to.
    fn checkpoint(&self) -> Box<dyn AnyStore>;
    /// Goes back to a checkpoint. The renderer's list gets every slot that this may change.
    fn restore(&mut self, checkpoint: &dyn AnyStore);
    /// Whether a feature has changes to take.
    fn has_changes(&self) -> bool;
    fn hash<'a>(&self, slot: u32, name: &'a str, fields: &mut FieldHasher<'a>);
    /// Hashes the changes that a feature has yet to take.
    fn hash_lists(&self, hasher: &mut StateHasher);
    fn save(&self, slot: u32) -> Option<Result<Fields, serde_json::Error>>;
    fn relink(&mut self, slot: u32) -> Result<(), serde_json::Error>;
    fn validate(&self) -> Validity;
}

pub(crate) struct Components {
    /// One for each component type, in the order of registration.
    stores: Vec<Box<dyn AnyStore>>,
    by_type: FxHashMap<TypeId, usize>,
    /// The indices of the stores that have a tracker which follows the lifecycle.
    lifecycle_tracked: Vec<usize>,
    /// The values of properties that were defined at run time.
    pub extra: Sparse<Fields>,
}

impl<C> Clone for ChangeTracker<C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C> Copy for ChangeTracker<C> {}

impl<C> Default for Store<C> {
    fn default() -> Self {
        Self { values: Sparse::default(), change_lists: Vec::new() }
    }
}

impl<C> std::ops::Deref for Store<C> {
    type Target = Sparse<C>;

    #[inline(always)]
    fn deref(&self) -> &Sparse<C> {
        &self.values
    }
}

impl<C: Clone> Store<C> {
    pub fn get_mut(&mut self, slot: u32) -> Option<&mut C> {
        self.touch(slot);
        self.values.get_mut(slot)
    }

    #[inline]
    pub fn insert(&mut self, slot: u32, value: C) {
        self.touch(slot);
        self.values.insert(slot, value);
    }

    #[inline]
    pub fn remove(&mut self, slot: u32) {
        if self.values.remove(slot).is_some() {
            self.touch(slot);
        }
    }

    /// See [`Sparse::with_pages`]. The caller must [`touch`](Self::touch) what it writes.
    pub fn with_pages<R>(
        &mut self,
        count: usize,
        work: impl FnOnce(&mut [SparsePage<C>]) -> R,
    ) -> R {
        self.values.with_pages(count, work)
    }

    /// Tells every tracker that the components which pass a test have changed.
    pub fn touch_where(&mut self, test: impl Fn(&C) -> bool) {
        for ChangeList { slots, .. } in &mut self.change_lists {
            slots.extend(self.values.iter().filter(|(_, it)| test(it)).map(|(slot, _)| slot));
        }
    }

    pub fn is_tracked(&self) -> bool {
        !self.change_lists.is_empty()
    }

    /// Whether a feature follows the changes, and so may act on their order.
    pub fn tracks_order(&self) -> bool {
        self.change_lists.iter().any(|list| list.follows_lifecycle)
    }

    /// Starts a list of the slots whose component is added, written or removed.
    pub fn track_writes(&mut self) -> ChangeTracker<C> {
        self.change_lists.push(ChangeList { slots: Vec::new(), follows_lifecycle: false });
        ChangeTracker(self.change_lists.len() - 1, PhantomData)
    }

    /// A tracker's list, for its owner to drain. A slot may be in it more than once.
    pub fn changes(&mut self, tracker: ChangeTracker<C>) -> &mut Vec<u32> {
        &mut self.change_lists[tracker.0].slots
    }

    /// Tells every tracker that a slot's component has changed.
    #[inline]
    pub fn touch(&mut self, slot: u32) {
        self.change_lists.iter_mut().for_each(|list| list.push(slot));
    }
}

impl ChangeList {
    #[inline]
    fn push(&mut self, slot: u32) {
        if self.slots.last() != Some(&slot) {
            self.slots.push(slot);
        }
    }
}

impl<C: Component> AnyStore for Store<C> {
    fn len(&self) -> usize {
        self.values.len()
    }

    fn capacity(&self) -> usize {
        self.values.capacity()
    }

    fn discard(&mut self, nuts: &[NutId], panics: &mut Vec<(NutId, String)>) {
        if self.values.len() == 0 {
            return;
        }
        for &nut in nuts {
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| self.remove(nut.slot))) {
                panics.push((nut, panic_message(&*panic).into()));
            }
        }
    }

    fn touch_lifecycle(&mut self, slot: u32) {
        if self.values.contains(slot) {
            let lists = self.change_lists.iter_mut().filter(|list| list.follows_lifecycle);
            lists.for_each(|list| list.push(slot));
        }
    }

    fn slots(&self) -> Vec<u32> {
        self.iter().map(|(slot, _)| slot).collect()
    }

    fn checkpoint(&self) -> Box<dyn AnyStore> {
        let copy = |list: &ChangeList| match list.follows_lifecycle {
            true => list.clone(),
            false => ChangeList { slots: Vec::new(), ..*list },
        };
        let change_lists = self.change_lists.iter().map(copy).collect();
        Box::new(Self { values: self.values.clone(), change_lists })
    }

    fn restore(&mut self, checkpoint: &dyn AnyStore) {
        let saved: &Self =
            (checkpoint as &dyn Any).downcast_ref().expect("stores keep their order");
        for (list, saved_list) in self.change_lists.iter_mut().zip(&saved.change_lists) {
            match list.follows_lifecycle {
                true => list.slots.clone_from(&saved_list.slots),
                false => list.slots.extend(self.values.differing(&saved.values)),
            }
        }
        self.values.clone_from(&saved.values);
    }

    fn has_changes(&self) -> bool {
        self.change_lists.iter().any(|list| list.follows_lifecycle && !list.slots.is_empty())
    }

    fn hash<'a>(&self, slot: u32, name: &'a str, fields: &mut FieldHasher<'a>) {
        self.get(slot).into_iter().for_each(|value| fields.add_struct(name, value));
    }

    fn hash_lists(&self, hasher: &mut StateHasher) {
        // The other lists are the renderer's, and empty only when a picture is drawn.
        let lists = self.change_lists.iter().filter(|list| list.follows_lifecycle);
        lists.for_each(|list| hasher.add(&list.slots));
    }

    fn save(&self, slot: u32) -> Option<Result<Fields, serde_json::Error>> {
        self.get(slot).map(fields_of)
    }

    fn relink(&mut self, slot: u32) -> Result<(), serde_json::Error> {
        self.values.get_mut(slot).map_or(Ok(()), relink)
    }

    fn validate(&self) -> Validity {
        self.values.validate()
    }
}

impl Components {
    pub fn new(kinds: &[ComponentKind]) -> Self {
        Self {
            stores: kinds.iter().map(|kind| (kind.new_store)()).collect(),
            by_type: kinds.iter().map(|kind| kind.rust_type).zip(0..).collect(),
            lifecycle_tracked: Vec::new(),
            extra: Sparse::default(),
        }
    }

    pub fn has<C: Component>(&self, slot: u32) -> bool {
        self.store::<C>().is_some_and(|store| store.contains(slot))
    }

    /// The store of `C`, unless that is not registered.
    #[inline]
    pub fn store<C: Component>(&self) -> Option<&Store<C>> {
        let store: &dyn Any = &*self.stores[*self.by_type.get(&TypeId::of::<C>())?];
        store.downcast_ref()
    }

    #[inline]
    pub fn store_mut<C: Component>(&mut self) -> Option<&mut Store<C>> {
        let store: &mut dyn Any = &mut *self.stores[*self.by_type.get(&TypeId::of::<C>())?];
        store.downcast_mut()
    }

    /// The store of a built-in type of nut.
    #[inline]
    pub fn of<C: Component + BuiltinNut>(&self) -> &Store<C> {
        self.builtin()
    }

    #[inline]
    pub fn of_mut<C: Component + BuiltinNut>(&mut self) -> &mut Store<C> {
        self.builtin_mut()
    }

    /// The store of any component that the engine itself registers.
    #[inline]
    pub fn builtin<C: Component>(&self) -> &Store<C> {
        self.store().expect("a built-in component is registered")
    }

    #[inline]
    pub fn builtin_mut<C: Component>(&mut self) -> &mut Store<C> {
        self.store_mut().expect("a built-in component is registered")
    }

    /// Every store, in the order of the registry's components.
    pub fn all(&self) -> impl Iterator<Item = &dyn AnyStore> {
        self.stores.iter().map(Box::as_ref)
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut dyn AnyStore> {
        self.stores.iter_mut().map(Box::as_mut)
    }

    /// Tells trackers that a nut has gone live, has been destroyed, or has been given a script.
    #[inline]
    pub fn touch_lifecycle(&mut self, slot: u32) {
        self.lifecycle_tracked.iter().for_each(|&at| self.stores[at].touch_lifecycle(slot));
    }

    /// Whether [`touch_lifecycle`](Self::touch_lifecycle) can have any effect.
    #[inline]
    pub fn tracks_lifecycle(&self) -> bool {
        self.lifecycle_tracked.iter().any(|&at| self.stores[at].len() > 0)
    }

    /// Drops every component of these nuts. Returns the panics of the game's destructors.
    pub fn clear(&mut self, nuts: &[NutId]) -> Vec<(NutId, String)> {
        if self.extra.len() > 0 {
            nuts.iter().for_each(|nut| drop(self.extra.remove(nut.slot)));
        }
        let mut panics = Vec::new();
        self.stores.iter_mut().for_each(|store| store.discard(nuts, &mut panics));
        panics
    }

    pub fn checkpoint(&self) -> Self {
        Self {
            stores: self.all().map(AnyStore::checkpoint).collect(),
            extra: self.extra.clone(),
            by_type: FxHashMap::default(),
            lifecycle_tracked: Vec::new(),
        }
    }

    pub fn restore(&mut self, checkpoint: &Self) {
        self.all_mut().zip(checkpoint.all()).for_each(|(store, saved)| store.restore(saved));
        self.extra.clone_from(&checkpoint.extra);
    }

    /// Whether a feature has changes to take.
    pub fn has_changes(&self) -> bool {
        self.lifecycle_tracked.iter().any(|&at| self.stores[at].has_changes())
    }

    pub fn hash_nut<'a>(
        &self,
        slot: u32,
        kinds: &'a [ComponentKind],
        fields: &mut FieldHasher<'a>,
    ) {
        for (name, value) in self.extra.get(slot).into_iter().flatten() {
            fields.add(name, value);
        }
        for (kind, store) in kinds.iter().zip(self.all()) {
            store.hash(slot, kind.info.name(), fields);
        }
    }

    pub fn validate(&self, tree: &Tree) -> Validity {
        self.all().try_for_each(AnyStore::validate).and(self.extra.validate())?;
        let mut slots =
            self.all().flat_map(AnyStore::slots).chain(self.extra.iter().map(|it| it.0));
        slots.try_for_each(|slot| {
            ensure(tree.is_allocated(slot), slot, "a freed nut has no component")
        })
    }
}

impl World {
    /// Starts a list of the nuts whose component `C` is added, written or removed, or that go live
    /// or are destroyed while they have one. Returns `None` if `C` is not registered.
    ///
    /// Make a tracker in [`Feature::new`](crate::Feature::new), and [empty](Self::take_changes) it
    /// in each [`Feature::sync`](crate::Feature::sync).
    pub fn track_changes<C: Component>(&mut self) -> Option<ChangeTracker<C>> {
        let components = &mut self.snapshot.components;
        let store = components.store_mut::<C>()?;
        let tracker = store.track_writes();
        store.change_lists[tracker.0].follows_lifecycle = true;
        let index = components.by_type[&TypeId::of::<C>()];
        if !components.lifecycle_tracked.contains(&index) {
            components.lifecycle_tracked.push(index);
        }
        Some(tracker)
    }

    /// Drains a tracker of this world into `nuts`, in the order of the changes. A nut may appear
    /// more than once, and may be gone or not live yet.
    pub fn take_changes<C: Component>(&mut self, tracker: ChangeTracker<C>, nuts: &mut Vec<NutId>) {
        let Snapshot { tree, components, .. } = &mut self.snapshot;
        if let Some(store) = components.store_mut() {
            nuts.extend(store.changes(tracker).drain(..).map(|slot| tree.id(slot)));
        }
    }
}

//! A dense store for each type of component. Hooks read them, and the sync point writes them.

use crate::drawing::EnvironmentNut;
use crate::scene::{Kept, relink};
use crate::scripts::ScriptHandle;
use crate::state::{Fields, StateHasher, fields_of};
use crate::store::Sparse;
use crate::types::{
    CameraNut, CharacterNut, Component, ComponentKind, LightNut, MeshNut, PhysicsNut,
};
use rustc_hash::FxHashMap;
use std::any::{Any, TypeId};

pub(crate) struct Store<C> {
    values: Sparse<C>,
    /// For a store that a service follows: the slots whose value came, changed or went.
    changed: Option<Vec<u32>>,
}

/// A store, whatever its component.
pub(crate) trait AnyStore: Any + Send + Sync {
    fn len(&self) -> usize;
    fn capacity(&self) -> usize;
    fn discard(&mut self, slot: u32);
    /// The slots that have one, in the order in which they are gone through.
    fn slots(&self) -> Vec<u32>;
    fn arrange(&mut self, slots: &mut dyn Iterator<Item = u32>);
    fn hash(&self, slot: u32, hasher: &mut StateHasher);
    fn save(&self, slot: u32) -> Option<Result<Fields, serde_json::Error>>;
    fn relink(&mut self, slot: u32) -> Result<(), serde_json::Error>;
}

pub(crate) struct Components {
    pub meshes: Store<MeshNut>,
    pub lights: Store<LightNut>,
    pub cameras: Store<CameraNut>,
    pub bodies: Store<PhysicsNut>,
    pub characters: Store<CharacterNut>,
    pub environments: Store<EnvironmentNut>,
    /// The values of properties that were defined at run time.
    pub extra: Sparse<Fields>,
    /// Each nut's script, whose state is in a machine.
    pub scripts: Sparse<ScriptHandle>,
    pub kept: Sparse<Kept>,
    custom: Vec<Box<dyn AnyStore>>,
    custom_by_type: FxHashMap<TypeId, usize>,
}

impl<C> Default for Store<C> {
    fn default() -> Self {
        Self { values: Sparse::default(), changed: None }
    }
}

impl<C> Store<C> {
    fn followed() -> Self {
        Self { changed: Some(Vec::new()), ..Self::default() }
    }

    #[inline]
    pub fn get(&self, slot: u32) -> Option<&C> {
        self.values.get(slot)
    }

    #[inline]
    pub fn contains(&self, slot: u32) -> bool {
        self.values.contains(slot)
    }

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

    pub fn count(&self) -> usize {
        self.values.len()
    }

    /// The slots and values from the `first` in the store to the end of its block.
    pub fn run_from(&self, first: usize) -> &[(u32, C)] {
        self.values.dense().run_from(first)
    }

    /// All slots and values. What is written here must be [touched](Self::touch).
    pub fn blocks_mut(&mut self) -> &mut [Vec<(u32, C)>] {
        self.values.dense_mut().blocks_mut()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &C)> {
        self.values.iter()
    }

    #[inline]
    pub fn touch(&mut self, slot: u32) {
        if let Some(changed) = &mut self.changed
            && changed.last() != Some(&slot)
        {
            changed.push(slot);
        }
    }

    pub fn touch_where(&mut self, test: impl Fn(&C) -> bool) {
        if let Some(changed) = &mut self.changed {
            changed
                .extend(self.values.iter().filter(|(_, value)| test(value)).map(|(slot, _)| slot));
        }
    }

    /// Moves the slots that have changed to the end of `slots`. One may come more than once.
    pub fn take_changed(&mut self, slots: &mut Vec<u32>) {
        if let Some(changed) = &mut self.changed {
            slots.append(changed);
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

    fn discard(&mut self, slot: u32) {
        self.remove(slot);
    }

    fn slots(&self) -> Vec<u32> {
        self.iter().map(|(slot, _)| slot).collect()
    }

    fn arrange(&mut self, slots: &mut dyn Iterator<Item = u32>) {
        self.values.arrange(slots);
    }

    fn hash(&self, slot: u32, hasher: &mut StateHasher) {
        hasher.add(&self.get(slot));
    }

    fn save(&self, slot: u32) -> Option<Result<Fields, serde_json::Error>> {
        self.get(slot).map(fields_of)
    }

    fn relink(&mut self, slot: u32) -> Result<(), serde_json::Error> {
        self.values.get_mut(slot).map_or(Ok(()), relink)
    }
}

impl Components {
    pub fn new(kinds: &[ComponentKind]) -> Self {
        let custom = || kinds.iter().filter_map(|kind| Some((kind.rust_type, kind.new_store?)));
        Self {
            meshes: Store::followed(),
            lights: Store::default(),
            cameras: Store::default(),
            bodies: Store::followed(),
            characters: Store::default(),
            environments: Store::default(),
            extra: Sparse::default(),
            scripts: Sparse::default(),
            kept: Sparse::default(),
            custom: custom().map(|(_, new_store)| new_store()).collect(),
            custom_by_type: custom().map(|(rust_type, _)| rust_type).zip(0..).collect(),
        }
    }

    /// Whether `C` has a field of its own here, and so needs no store made for it.
    pub fn has_field<C: Component>() -> bool {
        Self::new(&[]).store::<C>().is_some()
    }

    pub fn has<C: Component>(&self, slot: u32) -> bool {
        self.store::<C>().is_some_and(|store| store.contains(slot))
    }

    /// The store of `C`, unless that is not registered. For a built-in one this folds to a field.
    #[inline(always)]
    pub fn store<C: Component>(&self) -> Option<&Store<C>> {
        let store: &dyn Any = match TypeId::of::<C>() {
            of if of == TypeId::of::<MeshNut>() => &self.meshes,
            of if of == TypeId::of::<LightNut>() => &self.lights,
            of if of == TypeId::of::<CameraNut>() => &self.cameras,
            of if of == TypeId::of::<PhysicsNut>() => &self.bodies,
            of if of == TypeId::of::<CharacterNut>() => &self.characters,
            of if of == TypeId::of::<EnvironmentNut>() => &self.environments,
            of => &*self.custom[*self.custom_by_type.get(&of)?],
        };
        store.downcast_ref()
    }

    #[inline(always)]
    pub fn store_mut<C: Component>(&mut self) -> Option<&mut Store<C>> {
        let store: &mut dyn Any = match TypeId::of::<C>() {
            of if of == TypeId::of::<MeshNut>() => &mut self.meshes,
            of if of == TypeId::of::<LightNut>() => &mut self.lights,
            of if of == TypeId::of::<CameraNut>() => &mut self.cameras,
            of if of == TypeId::of::<PhysicsNut>() => &mut self.bodies,
            of if of == TypeId::of::<CharacterNut>() => &mut self.characters,
            of if of == TypeId::of::<EnvironmentNut>() => &mut self.environments,
            of => &mut *self.custom[*self.custom_by_type.get(&of)?],
        };
        store.downcast_mut()
    }

    /// Every store, in the order of the registry's components.
    pub fn all(&self) -> impl Iterator<Item = &dyn AnyStore> {
        let builtin: [&dyn AnyStore; 6] = [
            &self.meshes,
            &self.lights,
            &self.cameras,
            &self.environments,
            &self.bodies,
            &self.characters,
        ];
        builtin.into_iter().chain(self.custom.iter().map(Box::as_ref))
    }

    /// Likewise, to change.
    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut dyn AnyStore> {
        let Self { meshes, lights, cameras, environments, bodies, characters, custom, .. } = self;
        let builtin: [&mut dyn AnyStore; 6] =
            [meshes, lights, cameras, environments, bodies, characters];
        builtin.into_iter().chain(custom.iter_mut().map(Box::as_mut))
    }

    /// See [`relink`]. Of the built-in components, only a character's holds an id.
    pub fn relink(&mut self, slot: u32) -> Result<(), serde_json::Error> {
        self.characters.relink(slot)?;
        self.custom.iter_mut().try_for_each(|store| store.relink(slot))
    }

    /// Drops every component of a slot.
    pub fn clear(&mut self, slot: u32) {
        self.meshes.remove(slot);
        self.lights.remove(slot);
        self.cameras.remove(slot);
        self.bodies.remove(slot);
        self.characters.remove(slot);
        self.environments.remove(slot);
        self.extra.remove(slot);
        self.kept.remove(slot);
        self.custom.iter_mut().for_each(|store| store.discard(slot));
    }
}

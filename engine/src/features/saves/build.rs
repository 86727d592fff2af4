//! Puts a saved game that has been read into a world, in place of all that is there.
//!
//! Every nut is first made dormant under the root, in its saved slot and row. Then the tree is
//! linked and woken, the rest of the state is taken up, and a sync point runs the `restored` hooks.

use super::SavedGames;
use super::format::{SavedExtension, SavedWorld};
use super::read::{FlatWorld, Layout, LoadedWorld, Part, SavedNut};
use crate::base::{BLOCK, CowBox, Error, ErrorKind, Fields, Flag, NutId};
use crate::features::scenes::SceneInstance;
use crate::features::streaming::{Progress, with_promises};
use crate::world::{Scope, SlotAndRow, Stored, Target, World};
use rustc_hash::{FxHashMap, FxHashSet};
use std::mem::take;
use std::sync::Arc;

/// Orders siblings. A saved nut has its index in the saved tree and 0. One that a patch has put
/// there counts on from the sibling before it.
type Rank = (usize, usize);

struct Builder<'w> {
    world: &'w mut World,
    nuts: &'w [SavedNut],
    /// The index of each saved nut, whether or not it can be made.
    indices: FxHashMap<NutId, usize>,
    /// The row of each destroyed nut that is made from its saved fields, for its last hook.
    dying: FxHashMap<NutId, u32>,
    /// The nuts that a patch has added or moved, with their parents.
    placed: FxHashMap<NutId, (NutId, Rank)>,
    /// The next slot, and row, that no saved nut has.
    next_new: u32,
    attachments: Vec<Progress>,
}

impl LoadedWorld {
    pub fn build(self, world: &mut World) {
        world.make_empty();
        match self.0 {
            Layout::Nested(nested) => {
                nested.build(world);
                world.load_features(Fields::new());
            }
            Layout::Flat(mut flat) => {
                let loads = take(&mut flat.loads);
                world.resume_jobs(flat.saved.jobs_started, &loads);
                with_promises(&loads, || flat.build(world));
            }
        }
        world.settle();
    }
}

impl FlatWorld {
    fn build(self, world: &mut World) {
        let Self { saved, generations, nuts, parts, warnings, loads: _ } = self;
        let SavedWorld {
            state: _,
            own_nuts: _,
            scenes: _,
            instances: _,
            jobs_started: _,
            loads: _,
            clock,
            sync_clock,
            seed,
            mouse_locked,
            tree,
            unready,
            dying,
            mut observers,
            messages,
            storms,
            unresolved_paths,
            extensions,
            features,
        } = saved;
        world.report_all(warnings);
        world.snapshot.time.resume(clock);
        (world.snapshot.seed, world.snapshot.mouse_locked) = (seed, mouse_locked);
        world.private.unresolved_paths = unresolved_paths;
        for (slot, generation) in (0..).zip(&generations).skip(1) {
            world.snapshot.tree.set_generation(slot, generation.wrapping_add(generation % 2));
        }

        let dying_rows = tree.graveyard.iter().filter(|(id, ..)| dying.contains(id));
        let mut builder = Builder {
            world,
            nuts: &nuts,
            indices: nuts.iter().map(|nut| nut.id).zip(0..).collect(),
            dying: dying_rows.map(|&(id, _, row)| (id, row)).collect(),
            placed: FxHashMap::default(),
            next_new: generations.len() as u32 + 1,
            attachments: Vec::new(),
        };
        parts.into_iter().for_each(|part| builder.make(part));
        builder.bury(&tree.graveyard);
        builder.link();
        builder.wake();
        let attachments = builder.attachments;
        world.resume_attachments(attachments);

        world.sync_features();
        world.load_extensions(extensions);
        let unsent = observers.take_unsent(world);
        world.load_observers(observers);
        world.load_features(features);
        world.snapshot.sync_clock = sync_clock;
        world.sync();

        // What the saved frame had left for the next, and what `restored` must not have changed.
        for nut in nuts.iter().filter(|nut| nut.has(Flag::Readied) && !nut.has(Flag::Ticking)) {
            if world.veils && world.tree.exists(nut.id) {
                world.snapshot.tree.set(nut.id.slot, Flag::Ticking, false);
            }
        }
        world.load_observers(unsent);
        world.load_messages(messages);
        let tree = &world.snapshot.tree;
        let is_dead =
            |id: &NutId| tree.is_allocated(id.slot) && tree.id(id.slot) == *id && !tree.exists(*id);
        world.private.lifecycle.dying.extend(dying.into_iter().filter(is_dead));
        world.private.lifecycle.unready.extend(unready.into_iter().filter(|&id| tree.exists(id)));
        (world.private.storms, world.snapshot.sync_clock) = (storms, sync_clock);
    }
}

impl Builder<'_> {
    /// Commits a part's changes, as far as the saved game had.
    fn make(&mut self, Part { mut subtree, ids, scene, attaching }: Part) {
        let as_warning = |error: Error| match error.kind() {
            ErrorKind::UnknownProperty => error.into_warning(),
            _ => error,
        };
        self.world.report_all(subtree.diagnostics.drain(..).map(as_warning));
        let all = subtree.queue.changes.len();
        let end = attaching.and_then(|cursor| cursor.next).map_or(all, |next| next.min(all));
        // The root of an attachment has been made among the world's own nuts, with all that it has.
        let of_root = if attaching.is_some() {
            subtree.spawns.get(1).map_or(subtree.first_link, |&it| it as usize)
        } else {
            0
        };
        let (mut made, mut last_children) = (Vec::with_capacity(ids.len()), FxHashMap::default());
        for at in 0..end {
            if subtree.spawns.get(made.len()) != Some(&(at as u32)) {
                if at >= of_root {
                    self.world.commit(&mut subtree.queue, at);
                }
                continue;
            }
            let (number, saved) = (made.len(), ids.get(made.len()).copied().flatten());
            let parent = scene.as_ref().and_then(|(outline, _)| outline.parent(number as u32));
            let parent: Option<NutId> = parent.map(|number| made[number as usize]);
            let id = match self.place_for(saved, parent) {
                Some(place) => {
                    subtree.queue.changes[at].target = Target::Nut(NutId::ROOT);
                    self.world.scratch.reserved_places = vec![place];
                    let id = self.world.commit(&mut subtree.queue, at);
                    self.world.scratch.reserved_places.clear();
                    if self.world.tree.is_allocated(place.slot) {
                        id
                    } else {
                        self.give_up(place.slot)
                    }
                }
                None => saved.unwrap_or_default(),
            };
            subtree.queue.changes[at].target = Target::Nut(id);
            made.push(id);
            if let (Some(parent), Some((_, former_parents))) = (parent, &scene) {
                self.follow_scene(id, parent, former_parents[number], &mut last_children);
            }
        }
        let Some(&root) =
            made.first().filter(|&&root| scene.is_some() && self.world.tree.exists(root))
        else {
            return;
        };
        let instance =
            SceneInstance { source: Arc::clone(&subtree.source), nuts: CowBox::new(made) };
        match attaching {
            Some(mut cursor) => {
                cursor.root = root;
                self.attachments.push(Progress { cursor, instance });
            }
            None => self.world.scenes_mut().instances.insert(root.slot, instance),
        }
    }

    /// Where a nut is to be made, unless it has been made or destroyed, or its new parent has been.
    fn place_for(&mut self, saved: Option<NutId>, parent: Option<NutId>) -> Option<SlotAndRow> {
        let Some(id) = saved else {
            self.world.tree.exists(parent?).then_some(())?;
            self.next_new += 1;
            return Some(SlotAndRow { slot: self.next_new - 1, row: self.next_new - 1 });
        };
        let row =
            self.indices.get(&id).map(|&at| self.nuts[at].row).or(self.dying.get(&id).copied())?;
        self.reserve(id, row)
    }

    fn reserve(&mut self, id: NutId, row: u32) -> Option<SlotAndRow> {
        let tree = &mut self.world.snapshot.tree;
        (!tree.is_allocated(id.slot)).then(|| {
            tree.set_generation(id.slot, id.generation - 1);
            SlotAndRow { slot: id.slot, row }
        })
    }

    /// Leaves the id of a nut that could not be made dead, and returns that id.
    fn give_up(&mut self, slot: u32) -> NutId {
        let tree = &mut self.world.snapshot.tree;
        if slot as usize >= tree.page_count() * BLOCK {
            return NutId::NONE;
        }
        tree.set_generation(slot, tree.id(slot).generation.wrapping_add(3));
        tree.id(slot)
    }

    /// Gives a nut its place in the scene as it is now, if it is new or if only the patch has moved it.
    fn follow_scene(
        &mut self,
        id: NutId,
        parent: NutId,
        former_parent: Option<NutId>,
        last_children: &mut FxHashMap<NutId, Rank>,
    ) {
        if !self.world.tree.exists(id) {
            return;
        }
        let saved = self.indices.get(&id).map(|&at| (at, self.nuts[at].parent));
        let rank = match saved {
            Some((at, saved_parent)) if saved_parent == parent => (at + 1, 0),
            Some((_, saved_parent))
                if Some(saved_parent) != former_parent || !self.world.tree.exists(parent) =>
            {
                return;
            }
            _ => {
                let (at, count) = last_children.get(&parent).copied().unwrap_or_default();
                self.placed.insert(id, (parent, (at, count + 1)));
                (at, count + 1)
            }
        };
        last_children.insert(parent, rank);
    }

    /// Makes the destroyed nuts that wait to be freed, since they keep their slots and rows till then.
    fn bury(&mut self, graveyard: &[(NutId, String, u32)]) {
        for &(id, ref kind, row) in graveyard {
            let kind = self.world.types.find(kind).unwrap_or_default();
            if let Some(place) = self.reserve(id, row) {
                let blank = self.world.types.kinds[kind as usize].maker.blank;
                blank(self.world, kind, place);
            }
            if self.world.tree.exists(id) {
                self.world.destroy(id);
            }
        }
        self.world.private.tree_changes.killed.clear();
    }

    /// Gives each nut its parent and its siblings. If a parent is gone, the next one up stands in.
    fn link(&mut self) {
        let tree = &mut self.world.snapshot.tree;
        let (mut stand_ins, mut links) = (FxHashMap::default(), Vec::new());
        for (&SavedNut { id, parent, .. }, at) in self.nuts.iter().zip(1..) {
            let parent = stand_ins.get(&parent).copied().unwrap_or(parent);
            if !tree.exists(id) {
                stand_ins.insert(id, parent);
            } else if !self.placed.contains_key(&id) {
                links.push((parent.slot, (at, 0), id.slot));
            }
        }
        links.extend(self.placed.iter().map(|(id, &(parent, rank))| (parent.slot, rank, id.slot)));
        links.sort_unstable();
        // Parents first, so that each nut is moved while it is a leaf.
        let mut parents = vec![NutId::ROOT.slot];
        while let Some(parent) = parents.pop() {
            let first = links.partition_point(|link| link.0 < parent);
            for &(_, _, child) in links[first..].iter().take_while(|link| link.0 == parent) {
                tree.reparent(child, parent);
                parents.push(child);
            }
        }
    }

    /// Wakes what was live. A nut that was ready is to get `restored`, and the others go on waiting.
    fn wake(&mut self) {
        let world = &mut *self.world;
        let attaching = FxHashSet::from_iter(self.attachments.iter().map(|it| it.cursor.root));
        let nuts = Vec::from_iter(self.nuts.iter().filter(|nut| world.tree.exists(nut.id)));
        for nut in &nuts {
            let is_restored =
                nut.has(Flag::Restored) || (nut.has(Flag::Readied) && world.has_code(nut.id.slot));
            let tree = &mut world.snapshot.tree;
            for flag in [Flag::Readied, Flag::Detached, Flag::Watched, Flag::FromPrefab] {
                tree.set(nut.id.slot, flag, nut.has(flag));
            }
            tree.set(nut.id.slot, Flag::Restored, is_restored);
            tree.set(nut.id.slot, Flag::Held, attaching.contains(&nut.id));
            tree.set(nut.id.slot, Flag::Veiled, nut.has(Flag::Veiled));
        }
        for child in Vec::from_iter(world.tree.children(NutId::ROOT.slot)) {
            world.wake(child);
        }
        world.resolve_links();
        let waiting = nuts.iter().filter(|nut| nut.has(Flag::Live) && !nut.has(Flag::Readied));
        let waiting = FxHashSet::from_iter(waiting.map(|nut| nut.id));
        world.private.lifecycle.unready.retain(|id| !waiting.contains(id));
    }
}

impl World {
    /// Destroys every nut with no hook, and leaves the world as if it had never had one.
    fn make_empty(&mut self) {
        self.clear();
        self.settle();
        self.resolve_links();
        self.resume_attachments(Vec::new());
        self.reset_physics();
        let (mouse_locked, requests) = (self.mouse_locked, self.take_requests());
        let empty = World::new(Arc::clone(&self.types), self.services.placeholder(), "");
        let emptied = empty.checkpoint().and_then(|empty| self.restore_nuts(&empty));
        self.report_all(emptied.err());
        self.snapshot.mouse_locked = mouse_locked;
        *self.saved_games_mut() = SavedGames { requests, ..Default::default() };
    }

    fn load_features(&mut self, mut features: Fields) {
        let assets = self.services.assets.clone();
        for index in 0..self.types.features.len() {
            let value = features.remove(self.types.features[index].name).unwrap_or_default();
            let stored = Stored::from_json(value).unwrap_or(Stored::Nothing);
            self.call_feature(index, |feature, world| {
                if let Err(error) =
                    assets.scope(|| world.unveiled(|world| (feature.load)(world, &stored)))
                {
                    let text = format!("the saved state of {} is left out: {error}", feature.name);
                    world.report(Error::new(ErrorKind::NotLoaded, &[&text]));
                }
            });
        }
        self.saved_games_mut().unknown_features = features;
    }

    /// Makes the game's extensions anew from their saved state, which wins over a scene's.
    fn load_extensions(&mut self, saved: Vec<SavedExtension>) {
        let types = Arc::clone(&self.types);
        let mut loaded = FxHashSet::default();
        for extension in saved {
            let (index, owner) = (types.extensions.named(&extension.name), extension.owner);
            let index = match index {
                _ if !self.tree.exists(owner) => continue,
                Ok(index) if types.extensions.all[index].scope >= Scope::Game => index,
                Ok(_) => continue,
                Err(error) => {
                    self.report(Error::new(ErrorKind::UnknownKept, &[&error]));
                    self.saved_games_mut().unknown_extensions.push(extension);
                    continue;
                }
            };
            self.private.pending_extensions.retain(|it| (it.owner, it.index) != (owner, index));
            let stored = Stored::from_json(extension.value).unwrap_or(Stored::Nothing);
            match extension.pending {
                true => self.expect_extension(owner, index, stored),
                false => self.recreate_instance(owner, index, &stored),
            }
            loaded.insert(index);
        }
        let kinds = types.extensions.all.iter().enumerate();
        for (index, _) in
            kinds.filter(|(index, kind)| kind.scope == Scope::Game && !loaded.contains(index))
        {
            self.recreate_instance(NutId::ROOT, index, &Stored::Nothing);
        }
        // A scene may name an extension of the game's, whose saved state is the later one.
        let is_stale = |owner, index| {
            loaded.contains(&index)
                && types.extensions.all[index].scope == Scope::Game
                && !self.is_attaching(owner)
        };
        let pending = Vec::from_iter(
            self.private
                .pending_extensions
                .iter()
                .filter(|it| !is_stale(it.owner, it.index))
                .cloned(),
        );
        self.private.pending_extensions = pending;
    }
}

//! The feature that keeps a world's maps in step with its tree.
//!
//! A new mesh lands a number of frames after the change that calls for it. That number follows from
//! the work, and not from the clock, so a game plays the same on any machine and after any rollback.
//! A background thread builds the mesh meanwhile, and the frame does whatever is left when it is due.
//! Before the first frame has ended, a mesh lands at once, so that `ready` hooks can find paths.

use crate::baking::{Build, Layout, static_body};
use crate::map::{NavigationMap, Rules};
use crate::saved;
use crate::settings::NavigationSettings;
use rustc_hash::FxHashSet;
use scurry::prelude::*;
use scurry::{ChangeTracker, ChangedResources, Error, Feature, StateHasher, Stored, TreeChanges};
use std::collections::BTreeSet;
use std::mem::take;
use std::sync::Arc;

/// The frames that any build is given, besides those for its work.
const LEAST_FRAMES: u32 = 2;

#[derive(Clone)]
pub(crate) struct Maps {
    /// Sorted by name.
    pub all: Vec<NamedMap>,
    /// The work that agents' searches have done beyond their budget, which later steps go without.
    pub search_debt: u64,
    watch: Watch,
}

#[derive(Clone)]
pub(crate) struct NamedMap {
    pub name: String,
    pub map: Arc<NavigationMap>,
    /// That of the map's mesh.
    pub build: Arc<Build>,
    /// The next mesh, and the frames until it lands. Later changes wait for that.
    pub next: Option<(Arc<Build>, u32)>,
}

/// Tells when to survey the tree. A needless survey changes nothing, so this is not hashed or saved.
#[derive(Clone)]
struct Watch {
    tracker: ChangeTracker<PhysicsNut>,
    layout: Arc<Layout>,
    /// The nuts whose colliders the last survey took.
    baked: Arc<FxHashSet<NutId>>,
    /// The static bodies that have changed. One that is still streaming in stays until it is not.
    changed: Vec<NutId>,
    is_stale: bool,
}

impl NamedMap {
    pub fn new(name: String, build: Arc<Build>, rules: Rules) -> Self {
        Self { name, map: Arc::new(NavigationMap::new(build.finish(), rules)), build, next: None }
    }
}

impl Maps {
    #[inline]
    pub fn named(&self, name: &str) -> Option<&NavigationMap> {
        self.all.iter().find(|it| it.name == name).map(|it| &*it.map)
    }

    /// Changes the value while the world can be read.
    fn update(world: &mut World, change: impl FnOnce(&mut Self, &mut World)) {
        let Some(own) = world.feature_mut::<Self>() else { return };
        let (all, changed) = (take(&mut own.all), take(&mut own.watch.changed));
        let mut maps = Self { all, watch: Watch { changed, ..own.watch.clone() }, ..*own };
        change(&mut maps, world);
        if let Some(own) = world.feature_mut() {
            *own = maps;
        }
    }

    fn refresh(&mut self, world: &mut World) {
        self.watch.look(world);
        if self.watch.is_stale && self.all.iter().all(|it| it.next.is_none()) {
            self.survey(world);
        }
        for named in &mut self.all {
            let is_due = |(_, frames): &mut (_, u32)| *frames == 0 || world.time().frame() == 0;
            if let Some((build, _)) = named.next.take_if(is_due) {
                build.finish();
                for cause in build.sources.iter().filter_map(|it| it.piece().as_ref().err()) {
                    world.report(Error::custom(cause));
                }
                named.build = build;
            }
            let rules = Rules::of(world, &named.name);
            if named.build.key != named.map.mesh.key || rules != named.map.rules {
                named.map = Arc::new(NavigationMap::new(named.build.finish(), rules));
            }
        }
        let is_wanted = |name: &str| self.watch.layout.maps().any(|it| it == name);
        self.all
            .retain(|it| !it.build.sources.is_empty() || it.next.is_some() || is_wanted(&it.name));
    }

    /// Starts a build for each map that no longer matches the tree.
    fn survey(&mut self, world: &mut World) {
        for name in BTreeSet::from_iter(self.watch.layout.maps()) {
            if let Err(at) = self.all.binary_search_by(|it| it.name.as_str().cmp(name)) {
                let empty = Arc::new(Build::new(Vec::new()));
                self.all.insert(at, NamedMap::new(name.into(), empty, Rules::default()));
            }
        }
        let (mut baked, budget) = (FxHashSet::default(), NavigationSettings::of(world).bake_budget);
        for named in &mut self.all {
            let survey = self.watch.layout.survey(world, &named.name, &named.build);
            baked.extend(survey.colliders);
            survey.problems.into_iter().for_each(|(nut, problem)| world.report_of(nut, problem));
            if survey.build.key != named.build.key {
                let (build, frames) =
                    (Arc::new(survey.build), (survey.work / budget).ceil() as u32);
                build.warm_up(world);
                named.next = Some((build, LEAST_FRAMES.saturating_add(frames)));
            }
        }
        (self.watch.baked, self.watch.is_stale) = (Arc::new(baked), false);
    }
}

impl Watch {
    fn note(&mut self, world: &mut World, changes: &TreeChanges) {
        let mut nuts = Vec::new();
        world.take_changes(self.tracker, &mut nuts);
        if !self.baked.is_empty() {
            nuts.extend(&changes.moved);
        }
        let may_hold_colliders =
            |nut: NutRef<'_>| static_body(nut).is_some() || nut.children().next().is_some();
        self.is_stale |= !changes.detached.is_empty()
            || changes.reparented.iter().filter_map(|&nut| world.nut(nut)).any(may_hold_colliders);
        for nut in nuts {
            self.is_stale |= self.baked.contains(&nut);
            if world.nut(nut).and_then(static_body).is_some() {
                world.follow_moves(nut);
                self.changed.push(nut);
            }
        }
    }

    fn look(&mut self, world: &World) {
        let layout = Layout::of(world);
        if layout != *self.layout {
            (self.layout, self.is_stale) = (Arc::new(layout), true);
        }
        let mut seen = self.changed.extract_if(.., |nut| !world.is_attaching(*nut));
        let is_baked =
            |nut| world.nut(nut).is_some_and(|it| self.layout.baking(it).next().is_some());
        self.is_stale |= seen.by_ref().any(is_baked);
        seen.for_each(drop);
    }
}

impl Feature for Maps {
    const NAME: &str = "Navigation";
    type Checkpoint = Self;

    fn new(world: &mut World) -> Self {
        let tracker = world.track_changes().expect("PhysicsNut is built in");
        let (layout, baked, changed) = Default::default();
        Self {
            all: Vec::new(),
            search_debt: 0,
            watch: Watch { tracker, layout, baked, changed, is_stale: false },
        }
    }

    fn checkpoint(&self, _: &Snapshot) -> Self {
        self.clone()
    }

    fn restore(world: &mut World, checkpoint: &Self) {
        Self::update(world, |maps, _| maps.clone_from(checkpoint));
    }

    fn save(checkpoint: &Self) -> Result<Stored, Error> {
        saved::write(&checkpoint.all, checkpoint.search_debt)
    }

    fn load(world: &mut World, stored: &Stored) -> Result<(), Error> {
        let (all, search_debt) = saved::read(stored)?;
        Self::update(world, |maps, _| {
            (maps.all, maps.search_debt, maps.watch.is_stale) = (all, search_debt, true)
        });
        Ok(())
    }

    fn frame_started(world: &mut World) {
        Self::update(world, |maps, world| {
            for (_, frames) in maps.all.iter_mut().filter_map(|it| it.next.as_mut()) {
                *frames = frames.saturating_sub(1);
            }
            maps.refresh(world);
        });
    }

    fn sync(world: &mut World, changes: &TreeChanges) {
        Self::update(world, |maps, world| {
            maps.watch.note(world, changes);
            if world.time().frame() == 0 {
                maps.refresh(world);
            }
        });
    }

    /// A body whose shape has changed comes through the tracker.
    fn resources_changed(world: &mut World, resources: &ChangedResources) {
        if let Some(Self { watch, .. }) = world.feature_mut() {
            watch.is_stale |= watch.layout.ready_meshes().any(|mesh| resources.contains(mesh));
        }
    }

    fn hash(&self, _: &Snapshot, hasher: &mut StateHasher) {
        for NamedMap { name, map, next, .. } in &self.all {
            let next = next.as_ref().map(|(build, frames)| (build.key, frames));
            hasher.add(&(name, map.key, next, self.search_debt));
        }
    }
}

//! What turns a path into a [`Subtree`]. It needs no world, so any thread can do it.

use super::lint::{Lints, lint};
use super::reader::Reader;
use super::{Saves, Subtree, ids};
use crate::error::Error;
use crate::options::Options;
use crate::types::Registry;
use scurry_assets::json::Document;
use scurry_assets::{Assets, Expansion, Handle, Prefabs, Scene, Shared, StandIns};
use scurry_jobs::{Background, Job};
use std::cell::OnceCell;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Loader {
    pub types: Arc<Registry>,
    pub assets: Assets,
    pub background: Background,
    pub saves: Saves,
    /// Whether a scene that is loaded by its path is [linted](Self::lint) too.
    pub lints: bool,
    /// How the game's own scenes are read.
    manner: Manner,
}

/// How to read a scene.
#[derive(Clone, Copy, Default)]
pub(crate) struct Manner {
    /// An unknown type or a body without a shape is a flaw, and does not end the load.
    pub is_lenient: bool,
    /// Every fault is a flaw, so that all are found. The subtree is not fit to be attached.
    pub is_thorough: bool,
    /// The scene's root stands for the root of the world.
    pub is_game: bool,
}

impl Loader {
    pub fn new(types: Registry, assets: Assets, background: Background, options: &Options) -> Self {
        let manner = Manner { is_lenient: options.keep_unknown_types, ..Manner::default() };
        Self {
            types: Arc::new(types),
            saves: Saves::new(assets.dir(), options),
            assets,
            background,
            lints: false,
            manner,
        }
    }

    /// With a `job`, it tells that job its progress, and gives up when the job is cancelled.
    pub fn instantiate(&self, path: &str, job: Option<&Job>) -> Result<Subtree, Error> {
        scurry_profiling::zone!("instantiate");
        let scene = self.assets.load(path)?;
        let mut subtree = self.instantiate_scene(&scene, job)?;
        if self.lints {
            subtree.lints = self.lint(&scene.get());
            subtree.flaws.append(&mut subtree.lints.warnings);
        }
        Ok(subtree)
    }

    /// Looks for what a scene most likely says in vain.
    pub fn lint(&self, scene: &Arc<Scene>) -> Lints {
        let (shared, stand_ins, prefabs) =
            (Shared::default(), StandIns::default(), OnceCell::new());
        let mut nuts = Expansion::new(scene, &self.assets, &shared, &prefabs);
        self.assets.scope_with_stand_ins(&stand_ins, || lint(&self.types, &mut nuts))
    }

    pub fn instantiate_scene(
        &self,
        scene: &Handle<Scene>,
        job: Option<&Job>,
    ) -> Result<Subtree, Error> {
        self.read(&scene.get(), None, self.manner, job)
    }

    pub fn instantiate_text(&self, text: &str) -> Result<Subtree, Error> {
        self.read(&scene_of("(text)", text.as_bytes())?, None, self.manner, None)
    }

    /// Without `prefabs`, they are loaded as they are now.
    pub fn read(
        &self,
        scene: &Arc<Scene>,
        prefabs: Option<Arc<Prefabs>>,
        manner: Manner,
        job: Option<&Job>,
    ) -> Result<Subtree, Error> {
        let prefabs = prefabs.map(Ok).map_or_else(OnceCell::new, OnceCell::from);
        let (shared, stand_ins): (Shared, StandIns) = Default::default();
        let mut nuts = Expansion::new(scene, &self.assets, &shared, &prefabs);
        let read = || Reader::new(self, manner, &shared, &stand_ins).read(&mut nuts, job);
        self.assets.scope_with_stand_ins(&stand_ins, || shared.scope(|| ids::reading(read)))
    }
}

pub(super) fn scene_of(file: &str, bytes: &[u8]) -> Result<Arc<Scene>, Error> {
    Ok(Arc::new(Document::parse(file, bytes)?.into()))
}

//! Loads a scene into a [`Subtree`]. It needs no world, so it can run on any thread.

use super::lint::lint;
use super::reader::Reader;
use super::{Lints, Subtree};
use crate::base::{Error, Options, reading_paths};
use crate::world::{Context, Registry, Snapshot};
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
    /// Whether a scene that is loaded by its path is [linted](Self::lint) too.
    pub lints: bool,
    /// How the game's own scenes are read.
    read_options: ReadOptions,
}

/// How to read a scene.
#[derive(Clone, Copy, Default)]
pub(crate) struct ReadOptions {
    /// An unknown type or a body without a shape is only a diagnostic, and does not end the load.
    pub is_lenient: bool,
    /// Every error becomes a diagnostic, so that all are found. The subtree must not be attached.
    pub is_check: bool,
    /// The scene's root stands for the root of the world.
    pub is_game: bool,
}

impl Loader {
    pub fn new(
        types: Arc<Registry>,
        assets: Assets,
        background: Background,
        options: &Options,
    ) -> Self {
        let read_options =
            ReadOptions { is_lenient: options.keep_unknown_types, ..ReadOptions::default() };
        Self { types, assets, background, lints: false, read_options }
    }

    /// Loads a scene by its path. Reports progress to the `job`, and stops if that is cancelled.
    pub fn instantiate(&self, path: &str, job: Option<&Job>) -> Result<Subtree, Error> {
        scurry_profiling::zone!("instantiate");
        let scene = self.assets.load(path)?;
        let mut subtree = self.instantiate_scene(&scene, job)?;
        if self.lints {
            subtree.lints = self.lint(&scene.get());
            subtree.diagnostics.append(&mut subtree.lints.warnings);
        }
        Ok(subtree)
    }

    /// Finds a scene's probable mistakes.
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
        self.read(&scene.get(), None, self.read_options, job)
    }

    /// Reads a parsed scene. Without `prefabs`, their current versions are loaded.
    pub fn read(
        &self,
        scene: &Arc<Scene>,
        prefabs: Option<Arc<Prefabs>>,
        read_options: ReadOptions,
        job: Option<&Job>,
    ) -> Result<Subtree, Error> {
        let prefabs = prefabs.map(Ok).map_or_else(OnceCell::new, OnceCell::from);
        let (shared, stand_ins): (Shared, StandIns) = Default::default();
        let mut nuts = Expansion::new(scene, &self.assets, &shared, &prefabs);
        let read = || Reader::new(self, read_options, &shared, &stand_ins).read(&mut nuts, job);
        self.assets.scope_with_stand_ins(&stand_ins, || shared.scope(|| reading_paths(read)))
    }
}

pub(crate) fn scene_of(file: &str, bytes: &[u8]) -> Result<Arc<Scene>, Error> {
    Ok(Arc::new(Document::parse(file, bytes)?.into()))
}

impl Snapshot {
    /// Loads a small .nut file or model as a detached subtree, while the frame waits. For a scene
    /// that is made often, use [`spawn_scene`](crate::Context::spawn_scene).
    pub fn instantiate(&self, path: &str) -> Result<Subtree, Error> {
        self.loader().instantiate(path, None)
    }

    /// Makes the nuts that the text of a .nut file describes.
    pub fn instantiate_text(&self, text: &str) -> Result<Subtree, Error> {
        let loader = self.loader();
        loader.read(&scene_of("(text)", text.as_bytes())?, None, loader.read_options, None)
    }

    pub(crate) fn loader(&self) -> &Loader {
        self.services.of_features.of()
    }
}

impl Context<'_> {
    /// Makes the nuts of a small .nut file, while the frame waits. See [`Snapshot::instantiate`].
    pub fn instantiate(&self, path: &str) -> Result<Subtree, Error> {
        self.world.instantiate(path)
    }
}

//! Loads a scene into a [`Subtree`]. It needs no world, so it can run on any thread.

use super::lint::lint;
use super::reader::Reader;
use super::{Lints, SceneSource, Subtree};
use crate::base::{Error, Options, reading_paths};
use crate::world::{Context, Registry, Snapshot};
use rustc_hash::FxHashMap;
use scurry_assets::json::{Document, Node};
use scurry_assets::{
    Assets, Expansion, Handle, Prefabs, Scene, Shared, StandIns, is_reading_script_values,
    reading_script_values,
};
use scurry_jobs::{Background, Job};
use serde_json::Value;
use std::cell::OnceCell;
use std::sync::Arc;

/// What messages call a scene that was given as text.
pub(crate) const TEXT_FILE: &str = "(text)";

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
    /// The scene is a script's, so its values may be tagged.
    pub is_from_script: bool,
}

/// A saved game's part in the reading of a scene. A wrong value is then only a warning.
pub(crate) struct SavedLayers<'a> {
    pub game: &'a Scene,
    pub shared: &'a Shared,
    /// The object to read as the root, if the scene is the saved game itself.
    pub start: Option<Node<'a>>,
    /// By a nut's number: an object that is laid over it, and one that is laid under it.
    pub of_nuts: FxHashMap<u32, [Option<Node<'a>>; 2]>,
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
        self.read_source(self.source(scene.get(), scene.path()), None, job)
    }

    /// One of the game's own scenes, with the current versions of its prefabs.
    pub fn source(&self, scene: Arc<Scene>, path: Option<&str>) -> SceneSource {
        let options =
            ReadOptions { is_from_script: is_reading_script_values(), ..self.read_options };
        SceneSource { scene, path: path.map(String::from), prefabs: None, options }
    }

    /// Reads a parsed scene. Without `prefabs`, their current versions are loaded.
    pub fn read(
        &self,
        scene: &Arc<Scene>,
        prefabs: Option<Arc<Prefabs>>,
        options: ReadOptions,
        job: Option<&Job>,
    ) -> Result<Subtree, Error> {
        let source = SceneSource { scene: Arc::clone(scene), path: None, prefabs, options };
        self.read_source(source, None, job)
    }

    pub fn read_source(
        &self,
        source: SceneSource,
        saved: Option<&SavedLayers<'_>>,
        job: Option<&Job>,
    ) -> Result<Subtree, Error> {
        if source.options.is_from_script && !is_reading_script_values() {
            return reading_script_values(&Value::Null, || self.read_source(source, saved, job));
        }
        let scene = Arc::clone(&source.scene);
        let prefabs = source.prefabs.clone().map(Ok).map_or_else(OnceCell::new, OnceCell::from);
        let shared = saved.map(|saved| saved.shared.inner()).unwrap_or_default();
        let stand_ins = StandIns::default();
        let mut nuts = Expansion::new(&scene, &self.assets, &shared, &prefabs);
        if let Some(saved) = saved {
            nuts = nuts.for_saved_game(saved.game, saved.start);
        }
        let read = || Reader::new(self, source, saved, &shared, &stand_ins).read(&mut nuts, job);
        let mut subtree = self
            .assets
            .scope_with_stand_ins(&stand_ins, || shared.scope(|| reading_paths(read)))?;
        Arc::make_mut(&mut subtree.source).prefabs = prefabs.get().cloned().and_then(Result::ok);
        Ok(subtree)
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
        let source = self.loader().source(scene_of(TEXT_FILE, text.as_bytes())?, None);
        self.loader().read_source(source, None, None)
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

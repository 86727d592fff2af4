//! From an [`App`] to an [`Engine`]: options, threads, the first scene and the renderer.

use super::args::Args;
use super::recording::Replay;
use super::{App, files};
use crate::device::{self, Device, NullDevice};
use crate::engine::{Engine, States, graphics_error};
use crate::error::{Error, ErrorKind, Reporter};
use crate::extension::{ExtensionKinds, Settings};
use crate::options::{Options, read_options_file};
use crate::scene::{Loader, Subtree};
use crate::scripts::{Task, Tasks};
use crate::world::World;
use scurry_assets::json::Document;
use scurry_assets::{Assets, read_file};
use scurry_jobs::JobPool;
use scurry_render::Renderer;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A game whose files have been read, and none of whose code has run. No window is open yet.
pub(super) struct Prepared {
    pub world: World,
    pub args: Args,
    states: States,
    /// One for each state.
    scenes: Vec<Option<Subtree>>,
}

/// What follows from the options.
struct Gathered {
    options: Options,
    settings: Settings,
    states: States,
    tasks: Tasks,
    jobs: JobPool,
}

impl App {
    /// Any error that this returns has been logged.
    pub(super) fn prepare(mut self, replay: Option<&Replay>) -> Result<Prepared, Error> {
        let mut reporter: Reporter = std::mem::take(&mut self.reporter);
        reporter.strict = self.args.strict;
        let assets: Assets = Assets::new(self.home().unwrap_or(Path::new(".")));
        let Gathered { options, settings, states, tasks, jobs }: Gathered = self
            .gather(replay, &assets, &mut reporter)
            .map_err(|error: Error| reporter.fail(error))?;
        let loader: Loader = Loader::new(self.types, assets, jobs.background().clone(), &options);
        let mut world: World = World::new(options, loader, tasks, Arc::new(jobs), reporter);
        world.snapshot.extensions.settings = settings;
        let scenes: Vec<Option<Subtree>> =
            states.read_scenes(&world).map_err(|error: Error| world.reporter.fail(error))?;
        Ok(Prepared { world, args: self.args, states, scenes })
    }

    /// The folder with options.json, if the game has one.
    pub(super) fn home(&self) -> Option<&Path> {
        self.args.project.as_ref().or_else(|| files::choose_home(&self.homes)).map(PathBuf::as_path)
    }

    fn gather(
        &mut self,
        replay: Option<&Replay>,
        assets: &Assets,
        reporter: &mut Reporter,
    ) -> Result<Gathered, Error> {
        self.fault.take().map_or(Ok(()), Err)?;
        self.types.extensions.settle()?;
        let kinds: &ExtensionKinds = &self.types.extensions;
        if let Some(taken) = kinds.names().find(|name: &&str| Options::known(name, &[]).is_ok()) {
            return Err(Error::new(ErrorKind::BadType, &[&taken, &"an option has that name"]));
        }
        let file: Option<Document> = self.home().map(read_options_file).transpose()?;
        let recorded: &[(String, String)] = replay.map_or(&[], |replay: &Replay| &replay.options);
        let (of_settings, of_options): (Vec<(String, String)>, Vec<(String, String)>) =
            ([&self.overrides, recorded, &self.args.overrides].concat().into_iter())
                .partition(|(key, _)| Settings::claims(kinds, key));
        let (sections, mut warnings): (Vec<&str>, Vec<Error>) =
            (kinds.names().collect(), Vec::new());
        let mut options: Options =
            Options::gather(file.as_ref(), &of_options, &sections, &mut warnings)?;
        self.actions.append(&mut options.actions);
        options.actions = std::mem::take(&mut self.actions);
        let settings: Settings = assets
            .round_trip(|| Settings::gather(kinds, file.as_ref(), &of_settings, &mut warnings))?;
        if let Some(texts) = &options.error_texts {
            let bytes: Vec<u8> =
                read_file(&self.home().unwrap_or(Path::new(".")).join(texts), texts)?;
            reporter.texts = Document::parse(texts, &bytes)?.root().read()?;
        }
        warnings.into_iter().for_each(|warning: Error| reporter.report(warning));

        let states: States = States::new(&options, std::mem::take(&mut self.setups))?;
        for state in self.tasks.iter().filter_map(Task::state) {
            states.named(state)?;
        }
        let tasks: Tasks = Tasks::new(std::mem::take(&mut self.tasks))?;
        scurry_profiling::start();
        let jobs: JobPool = JobPool::new(options.worker_count, options.background_workers)
            .map_err(|cause: std::io::Error| Error::new(ErrorKind::Threads, &[&cause]))?;
        Ok(Gathered { options, settings, states, tasks, jobs })
    }
}

impl Prepared {
    pub fn headless(mut self) -> Result<Engine, Error> {
        self.world.headless = true;
        let drawing: Option<Renderer> =
            match self.world.options.headless_drawing.then(device::offscreen) {
                Some(Err(cause)) => {
                    self.world.reporter.report(Error::new(ErrorKind::NoGraphics, &[&cause]));
                    None
                }
                started => started.and_then(Result::ok),
            };
        match drawing.map_or_else(Renderer::null, Ok) {
            Ok(renderer) => self.start(renderer, Box::<NullDevice>::default()),
            Err(cause) => Err(self.world.reporter.fail(graphics_error(cause))),
        }
    }

    /// Attaches each state's scene, and runs the game's set-up and the first `ready` hooks.
    pub fn start(self, renderer: Renderer, device: Box<dyn Device>) -> Result<Engine, Error> {
        let Self { world, states, scenes, .. }: Self = self;
        let mut engine: Engine = Engine::new(world, states, renderer, device);
        engine.on_pool(|engine: &mut Engine| engine.start_states(scenes));
        engine.reset_report();
        engine.world.reporter.failure().cloned().map_or(Ok(engine), Err)
    }
}

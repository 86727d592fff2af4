//! From an [`App`] to an [`Engine`]: options, threads, the first scene and the renderer.

use super::args::Args;
use super::recording::Replay;
use super::{App, Setup, files};
use crate::device::{self, Device, NullDevice};
use crate::engine::{Engine, graphics_error};
use crate::error::{Error, ErrorKind, Reporter};
use crate::id::NutId;
use crate::options::{Options, read_options_file};
use crate::scene::{Loader, Subtree};
use crate::scripts::Tasks;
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
    scene: Option<Subtree>,
    setups: Vec<Setup>,
}

impl App {
    /// Any error that this returns has been logged.
    pub(super) fn prepare(mut self, replay: Option<&Replay>) -> Result<Prepared, Error> {
        let mut reporter: Reporter = std::mem::take(&mut self.reporter);
        reporter.strict = self.args.strict;
        let (options, tasks, jobs): (Options, Tasks, JobPool) =
            self.gather(replay, &mut reporter).map_err(|error: Error| reporter.fail(error))?;
        let loader: Loader = Loader {
            assets: Assets::new(self.home().unwrap_or(Path::new("."))),
            types: Arc::new(self.types),
            background: jobs.background().clone(),
        };
        let mut world: World = World::new(options, loader, tasks, Arc::new(jobs), reporter);
        let scene: Option<Subtree> =
            first_scene(&world).map_err(|error: Error| world.reporter.fail(error))?;
        Ok(Prepared { world, args: self.args, scene, setups: self.setups })
    }

    /// The folder with options.json, if the game has one.
    pub(super) fn home(&self) -> Option<&Path> {
        self.args.project.as_ref().or_else(|| files::choose_home(&self.homes)).map(PathBuf::as_path)
    }

    fn gather(
        &mut self,
        replay: Option<&Replay>,
        reporter: &mut Reporter,
    ) -> Result<(Options, Tasks, JobPool), Error> {
        self.fault.take().map_or(Ok(()), Err)?;
        let file: Option<Document> = self.home().map(read_options_file).transpose()?;
        let recorded: &[(String, String)] = replay.map_or(&[], |replay: &Replay| &replay.options);
        let overrides: Vec<(String, String)> =
            [&self.overrides, recorded, &self.args.overrides].concat();
        let mut warnings: Vec<Error> = Vec::new();
        let options: Options = Options::gather(file.as_ref(), &overrides, &mut warnings)?;
        if let Some(texts) = &options.error_texts {
            let bytes: Vec<u8> =
                read_file(&self.home().unwrap_or(Path::new(".")).join(texts), texts)?;
            reporter.texts = Document::parse(texts, &bytes)?.root().read()?;
        }
        warnings.into_iter().for_each(|warning: Error| reporter.report(warning));

        let tasks: Tasks = Tasks::new(std::mem::take(&mut self.tasks))?;
        scurry_profiling::start();
        let jobs: JobPool = JobPool::new(options.worker_count, options.background_workers)
            .map_err(|cause: std::io::Error| Error::new(ErrorKind::Threads, &[&cause]))?;
        Ok((options, tasks, jobs))
    }
}

/// A game cannot go on without its first scene, as it can without a later one.
fn first_scene(world: &World) -> Result<Option<Subtree>, Error> {
    let Options { on_load_nut: Some(path), max_nuts, .. }: &Options = &world.options else {
        return Ok(None);
    };
    let scene: Subtree = world.instantiate(path)?;
    if scene.nut_count() > *max_nuts {
        let error: Error = Error::new(ErrorKind::SceneTooLarge, &[&scene.nut_count(), max_nuts]);
        return Err(error.in_file(path, None));
    }
    Ok(Some(scene))
}

impl Prepared {
    pub fn headless(mut self) -> Result<Engine, Error> {
        let drawing: Option<Renderer> =
            match self.world.options.headless_drawing.then(device::offscreen) {
                Some(Err(cause)) => {
                    self.world.reporter.report(Error::new(ErrorKind::NoGraphics, &[&cause]));
                    None
                }
                started => started.and_then(Result::ok),
            };
        match drawing.map_or_else(Renderer::null, Ok) {
            Ok(renderer) => self.start(renderer, Box::new(NullDevice)),
            Err(cause) => Err(self.world.reporter.fail(graphics_error(cause))),
        }
    }

    /// Attaches the first scene, and runs the game's set-up and the first `ready` hooks.
    pub fn start(self, renderer: Renderer, device: Box<dyn Device>) -> Result<Engine, Error> {
        let Self { world, scene, setups, .. }: Self = self;
        let mut engine: Engine = Engine::new(world, renderer, device);
        engine.edit(|world: &mut World| {
            if let Some(scene) = scene {
                world.attach(NutId::ROOT, scene);
            }
            world.report_file_flaws();
            setups.into_iter().for_each(|setup: Setup| setup(world));
        });
        engine.prepare_drawing();
        engine.reset_report();
        engine.world.reporter.failure().cloned().map_or(Ok(engine), Err)
    }
}

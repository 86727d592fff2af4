//! Start-up: reads an [`App`]'s options, starts its threads, and builds its [`Engine`].

use super::args::Args;
use super::recording::Replay;
use super::{App, files};
use crate::base::{
    Error, ErrorKind, OPTIONS_FILE, Options, PLAY, Reporter, Severity, graphics_error,
};
use crate::features::modules::{EngineLink, Modules, no_op_renderer};
use crate::features::profile::Profile;
use crate::features::rendering::RenderService;
use crate::features::saves::{DiskAccess, Saves};
use crate::features::scenes::{Loader, Subtree};
use crate::runtime::device::{Device, NullDevice};
use crate::runtime::engine::{Engine, GameStates, Verifier};
use crate::runtime::library_plugin::add_plugin;
use crate::runtime::options::{GameOptions, read_options_file};
use crate::runtime::project::Project;
use crate::world::{Services, Settings, Task, Tasks, World};
use rustc_hash::FxHashMap;
use scurry_assets::Assets;
use scurry_assets::json::Document;
use scurry_jobs::JobPool;
use scurry_render::Renderer;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A game whose files have been read, and none of whose code has run. No window is open yet.
pub(super) struct Prepared {
    pub world: World,
    pub args: Args,
    verify_rollback: Option<u64>,
    states: GameStates,
    /// The scene of each state.
    scenes: Vec<Option<Subtree>>,
}

/// The options, and everything that is set up from them before the first world.
struct Configuration {
    options: GameOptions,
    settings: Settings,
    states: GameStates,
    tasks: Tasks,
    jobs: Arc<JobPool>,
    modules: Modules,
}

impl App {
    /// Any error that this returns has been logged.
    pub(super) fn prepare(mut self, replay: Option<&Replay>) -> Result<Prepared, Error> {
        let mut reporter = std::mem::take(&mut self.reporter);
        reporter.strict = self.args.strict;
        let assets = (self.project_dir().map_or_else(|| Ok(Assets::new(".")), Assets::open))
            .map_err(|cause| reporter.fail(cause.into()))?;
        let Configuration { options, settings, states, tasks, jobs, modules } =
            self.configure(replay, &assets, &mut reporter).map_err(|error| reporter.fail(error))?;
        let (GameOptions { engine: options, environment }, types) = (options, Arc::new(self.types));
        let background = jobs.background().clone();
        let mut loader = Loader::new(Arc::clone(&types), assets.clone(), background, &options);
        loader.lints = self.args.strict;
        let mut saves = Saves::new(assets.dir(), &options);
        configure_saves(&mut saves, &self.args, replay);
        let is_shipped =
            assets.is_packed(OPTIONS_FILE) && saves.disk_access == DiskAccess::ReadWrite;
        self.log_file.open(saves.folder().ok().filter(|_| is_shipped).as_deref());

        let profile = read_profile(&saves, replay, &mut reporter);
        let mut services =
            Services { settings, reporter, tasks, ..Services::new(options, jobs, assets) };
        services.set_by_flags = self.args.overridden_keys();
        services.set_by_flags.extend(replay.iter().flat_map(|it| &it.set_by_flags).cloned());
        services.start_hot_reload();
        services.of_features.insert(loader);
        services.of_features.insert(RenderService::new(environment));
        services.of_features.insert(saves);
        services.of_features.insert(profile);
        services.of_features.insert(Arc::new(modules));
        let mut world = World::new(types, services, PLAY);
        world.start_features();
        let read = states.read_scenes(&world);
        let scenes = read.map_err(|error| world.snapshot.services.reporter.fail(error))?;
        Ok(Prepared {
            world,
            verify_rollback: self.args.verify_rollback,
            args: self.args,
            states,
            scenes,
        })
    }

    /// See [`App::open`]. It reads the sources alone, whatever pack lies among them.
    pub(super) fn open_project(mut self) -> Result<Project, Error> {
        let dir = self.project_dir().unwrap_or(Path::new("."));
        if !dir.is_dir() {
            let error = Error::new(ErrorKind::OptionsUnreadable, &[&"there is no such folder"]);
            return Err(error.in_file(dir.display(), None));
        }
        let (assets, mut problems) = (Assets::new(dir), Vec::new());
        let (GameOptions { engine: options, environment }, settings) =
            self.read_options(None, &assets, &mut problems)?;
        problems.extend(error_texts(&options, &assets).err());
        problems.extend(GameStates::new(&options, self.setups, &self.hosts).err());
        let jobs = start_threads(1, 1)?;
        let loader = Loader::new(Arc::new(self.types), assets, jobs.background().clone(), &options);
        Ok(Project {
            loader,
            options,
            environment,
            settings,
            bakers: self.bakers,
            problems,
            _jobs: jobs,
        })
    }

    /// The folder with options.json or the pack, if the game has either.
    pub(super) fn project_dir(&self) -> Option<&Path> {
        let dir = self.args.project.as_ref().or_else(|| files::choose_dir(&self.project_dirs));
        dir.map(PathBuf::as_path)
    }

    /// Errors in the options file go to `problems`. A returned error is in the set-up or the flags.
    fn read_options(
        &mut self,
        replay: Option<&Replay>,
        assets: &Assets,
        problems: &mut Vec<Error>,
    ) -> Result<(GameOptions, Settings), Error> {
        self.setup_error.take().map_or(Ok(()), Err)?;
        self.types.extensions.sort_by_needs()?;
        let kinds = &self.types.extensions;
        if let Some(taken) = kinds.names().find(|name| GameOptions::reserves(name)) {
            return Err(Error::new(ErrorKind::BadType, &[&taken, &"an option has that name"]));
        }
        let file = (self.project_dir())
            .and_then(|_| read_options_file(assets).map_err(|error| problems.push(error)).ok());
        let recorded = replay.map(|replay| self.recorded_options(replay)).unwrap_or_default();
        let (of_settings, of_options): (Vec<_>, Vec<_>) =
            ([&self.overrides[..], &recorded, &self.args.overrides].concat().into_iter())
                .partition(|(key, _)| Settings::claims(kinds, key));
        let sections: Vec<&str> = kinds.names().collect();
        let mut options = GameOptions::gather(file.as_ref(), &of_options, &sections, problems)?;
        self.actions.append(&mut options.engine.actions);
        options.engine.actions = std::mem::take(&mut self.actions);
        let settings =
            assets.round_trip(|| Settings::gather(kinds, file.as_ref(), &of_settings, problems));
        Ok((options, settings.map_err(|error| problems.push(error)).unwrap_or_default()))
    }

    /// A recording's options, without the settings that `--record` never writes. Those belong to
    /// the machine, and one such as `Audio.out` names a file to overwrite.
    fn recorded_options(&self, replay: &Replay) -> Vec<(String, String)> {
        let mut options = replay.options.clone();
        options.retain(|(key, _)| !Settings::is_local(&self.types.extensions, key));
        options
    }

    /// What is wrong with a recording's own options, which would otherwise be blamed on `--set`.
    fn flaw_in(&self, replay: &Replay, assets: &Assets) -> Option<Error> {
        let (kinds, mut problems) = (&self.types.extensions, Vec::new());
        let recorded = self.recorded_options(replay);
        let (of_settings, of_options): (Vec<_>, Vec<_>) =
            recorded.into_iter().partition(|(key, _)| Settings::claims(kinds, key));
        let sections: Vec<&str> = kinds.names().collect();
        let options = GameOptions::gather(None, &of_options, &sections, &mut problems);
        let settings =
            assets.round_trip(|| Settings::gather(kinds, None, &of_settings, &mut problems));
        problems.retain(|it| it.severity() > Severity::Warning);
        options.err().or(settings.err()).or(problems.pop()).map(|flaw| replay.in_header(flaw))
    }

    /// Loads native plugins before the options are read, since the options include their settings.
    /// A recording cannot choose the plugins.
    fn load_plugins(&mut self, assets: &Assets, link: &Arc<EngineLink>, reporter: &mut Reporter) {
        let file = self.project_dir().and_then(|_| read_options_file(assets).ok());
        let overrides = [&self.overrides[..], &self.args.overrides].concat();
        for choice in GameOptions::plugins(file.as_ref(), &overrides) {
            let added = add_plugin(&choice, &mut self.types, assets, link);
            self.tasks.extend(added.map_err(|error| reporter.report(error)));
        }
    }

    fn configure(
        &mut self,
        replay: Option<&Replay>,
        assets: &Assets,
        reporter: &mut Reporter,
    ) -> Result<Configuration, Error> {
        let (link, mut problems) = (Arc::<EngineLink>::default(), Vec::new());
        self.load_plugins(assets, &link, reporter);
        let read = self.read_options(replay, assets, &mut problems);
        let blame = |error| replay.and_then(|it| self.flaw_in(it, assets)).unwrap_or(error);
        let (mut all, settings) = read.map_err(blame)?;
        let options = &mut all.engine;
        if let Some(error) = problems.iter().find(|it| it.severity() > Severity::Warning) {
            return Err(blame(error.clone()));
        }
        reporter.texts = error_texts(options, assets)?;
        problems.into_iter().for_each(|warning| reporter.report(warning));

        let states = GameStates::new(options, std::mem::take(&mut self.setups), &self.hosts)?;
        if states.host().is_some() {
            options.suit_a_host();
        }
        let menus = options.menu_states.iter().flatten().map(String::as_str);
        for state in self.tasks.iter().filter_map(Task::state).chain(menus) {
            states.named(state)?;
        }
        let tasks = Tasks::new(std::mem::take(&mut self.tasks))?;
        scurry_profiling::start();
        let jobs = Arc::new(start_threads(options.worker_count, options.background_workers)?);
        link.workers.get_or_init(|| Arc::downgrade(&jobs));
        let modules = Modules::open(options, assets, &link);
        modules.take_errors().into_iter().for_each(|error| reporter.report(error));
        Ok(Configuration { options: all, settings, states, tasks, jobs, modules })
    }
}

/// A replay and a trial run must never change the player's own saved games.
fn configure_saves(saves: &mut Saves, args: &Args, replay: Option<&Replay>) {
    saves.chosen_folder.clone_from(&args.saves);
    saves.disk_access = match replay {
        Some(replay) if replay.has_saves => DiskAccess::None,
        Some(_) => DiskAccess::ReadOnly,
        None if args.scratch_saves => DiskAccess::ReadOnly,
        None => DiskAccess::ReadWrite,
    };
    if args.record.is_some() {
        saves.record();
    }
}

/// A replay has the profile that its recording began with.
fn read_profile(saves: &Saves, replay: Option<&Replay>, reporter: &mut Reporter) -> Profile {
    if let Some(replay) = replay {
        return Profile::new(replay.profile.clone());
    }
    let (profile, warning) = saves.folder().map(|it| Profile::read(&it)).unwrap_or_default();
    warning.into_iter().for_each(|warning| reporter.report(warning));
    profile
}

fn error_texts(options: &Options, assets: &Assets) -> Result<FxHashMap<ErrorKind, String>, Error> {
    let Some(path) = &options.error_texts else { return Ok(FxHashMap::default()) };
    Ok(Document::parse(path, &assets.bytes(path)?)?.root().read()?)
}

fn start_threads(workers: usize, background_workers: usize) -> Result<JobPool, Error> {
    JobPool::new(workers, background_workers)
        .map_err(|cause| Error::new(ErrorKind::Threads, &[&cause]))
}

impl Prepared {
    pub fn headless(mut self) -> Result<Engine, Error> {
        self.world.snapshot.services.headless = true;
        let options = &self.world.services.options;
        let started = if options.no_op_device {
            Some(no_op_renderer())
        } else {
            options.headless_drawing.then(|| self.world.modules().renderer(None))
        };
        let offscreen = started.transpose().unwrap_or_else(|cause| {
            self.world.report(Error::new(ErrorKind::NoGraphics, &[&cause]));
            None
        });
        match offscreen.map_or_else(Renderer::null, Ok) {
            Ok(renderer) => self.start(renderer, Box::<NullDevice>::default()),
            Err(cause) => Err(self.world.snapshot.services.reporter.fail(graphics_error(cause))),
        }
    }

    /// Attaches each state's scene, and runs the game's set-up and the first `ready` hooks.
    pub fn start(self, renderer: Renderer, device: Box<dyn Device>) -> Result<Engine, Error> {
        let Self { world, states, scenes, verify_rollback, .. } = self;
        let mut engine = Engine::new(world, states, renderer, device);
        engine.verifier = verify_rollback.map(|frames| Verifier::new(frames as usize));
        engine.on_pool(|engine| engine.start_states(scenes));
        engine.reset_report();
        engine.world.services.reporter.failure().cloned().map_or(Ok(engine), Err)
    }
}

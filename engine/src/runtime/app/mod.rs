//! [`App`], the builder of a game, with its command line, start-up, main loop and recordings.

mod args;
mod callbacks;
mod console;
mod features;
mod files;
mod interrupt;
mod limiter;
mod log_file;
mod logger;
mod plugin;
mod recording;
mod run;
mod start;
mod subcommands;
mod tune;

pub use callbacks::Callbacks;
pub use plugin::Plugin;

use crate::base::{Binding, Error, ErrorKind, PLAY, Reporter, Response};
use crate::runtime::engine::{Engine, Setup};
use crate::runtime::project::Project;
use crate::world::{Baker, Component, NutType, Registry, Task, World};
use args::{Args, CustomFlag};
use features::BuiltinFeatures;
use serde_json::Value;
use std::any::TypeId;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::panic::Location;
use std::path::PathBuf;
use std::process::ExitCode;

/// Sets a game up, to [run](Self::run) it or to [build](Self::build) an engine to step by hand.
///
/// A mistake in setting up, such as a name that is registered twice, is reported by those two.
#[must_use]
pub struct App {
    types: Registry,
    tasks: Vec<Task>,
    plugins: Vec<TypeId>,
    bakers: Vec<Baker>,
    /// The set-up closures, each with the name of its state.
    setups: Vec<(String, Setup)>,
    /// The actions' default bindings, which the options override.
    actions: BTreeMap<String, Vec<Binding>>,
    reporter: Reporter,
    log_listeners: Vec<logger::Listener>,
    log_file: log_file::LogFile,
    /// The names of the host states. A host exists only if the run starts in it.
    hosts: Vec<String>,
    /// Options that override those of the file, as keys and JSON. The command line's follow.
    overrides: Vec<(String, String)>,
    /// The candidates for the project's folder, best first. With none, there is no options file.
    project_dirs: Vec<PathBuf>,
    /// The command line. It is read last, when the plugins have added their flags.
    raw_args: Vec<OsString>,
    flags: Vec<CustomFlag>,
    args: Args,
    setup_error: Option<Error>,
}

impl std::fmt::Debug for App {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("App")
            .field("project_dirs", &self.project_dirs)
            .field("setup_error", &self.setup_error)
            .finish_non_exhaustive()
    }
}

impl Default for App {
    fn default() -> Self {
        Self::new()
    }
}

impl App {
    /// A game with default options, no scene and no command line. Its paths start from the current
    /// folder.
    pub fn new() -> Self {
        let app = Self {
            types: Registry::with_builtins(),
            tasks: Vec::new(),
            plugins: Vec::new(),
            bakers: Vec::new(),
            raw_args: Vec::new(),
            flags: Vec::new(),
            setups: Vec::new(),
            actions: BTreeMap::new(),
            reporter: Reporter::default(),
            log_listeners: Vec::new(),
            log_file: Default::default(),
            hosts: Vec::new(),
            overrides: Vec::new(),
            project_dirs: Vec::new(),
            args: Args::default(),
            setup_error: None,
        };
        app.plugin(BuiltinFeatures)
    }

    /// A game that takes the engine's flags from its command line. `--help` lists them.
    ///
    /// Its project is the first of these that has an options.json: the executable's folder, the
    /// folder of the crate that calls this, and the current folder.
    #[track_caller]
    pub fn from_args() -> Self {
        console::attach();
        Self { project_dirs: files::candidate_project_dirs(Location::caller()), ..Self::new() }
            .args(std::env::args_os().skip(1))
    }

    /// Takes the engine's flags from a list, for a program that has flags of its own as well.
    pub fn args(mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.raw_args.extend(args.into_iter().map(Into::into));
        self
    }

    /// Names the folder with options.json, or a pack. `--project` overrides it, and so does the
    /// executable's folder in a game that is [`from_args`](Self::from_args) and has been shipped.
    pub fn project(mut self, folder: impl Into<PathBuf>) -> Self {
        self.project_dirs.insert(self.project_dirs.len().min(1), folder.into());
        self
    }

    /// Sets an option or, as `"Name.setting"`, an extension's setting, whatever options.json says.
    /// `--set` overrides it.
    pub fn option(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.overrides.push((key.into(), value.into().to_string()));
        self
    }

    /// Adds an action with default [bindings](Binding), which `"Actions"` in options.json override.
    ///
    /// ```
    /// # use scurry::prelude::*;
    /// let app = App::new().action("jump", &["Space", "PadSouth"]).action("walk", &["W", "-S", "PadLeftY"]);
    /// ```
    pub fn action(mut self, name: &str, bindings: &[&str]) -> Self {
        let bindings: Result<Vec<Binding>, String> = bindings.iter().map(|it| it.parse()).collect();
        let outcome = bindings
            .map(|bindings| drop(self.actions.insert(name.into(), bindings)))
            .map_err(|cause| Error::new(ErrorKind::BadBinding, &[&name, &cause]));
        self.check(outcome)
    }

    /// Sets the `"Worker Count"` option.
    pub fn workers(self, count: usize) -> Self {
        self.option("Worker Count", count)
    }

    /// Keeps saved games in a folder anywhere, in place of `"Save Folder"`, as `--saves` does. A
    /// test gives a temporary one.
    pub fn saves(mut self, folder: impl Into<PathBuf>) -> Self {
        self.args.saves = Some(folder.into());
        self
    }

    /// Makes any error that the engine would survive end the run, as `--strict` does.
    pub fn strict(mut self) -> Self {
        self.args.strict = true;
        self
    }

    /// Adds a type of nut, under the name that files call it by. The changes of types that are
    /// registered earlier commit earlier.
    pub fn register<T: NutType>(mut self, name: &str) -> Self {
        let outcome = self.types.add::<T>(name);
        self.check(outcome)
    }

    /// Adds a type of nut that no Rust type stands for. It has the hooks and properties of `base`,
    /// and a further property for each entry of the JSON object `defaults`.
    pub fn define(mut self, name: &str, base: &str, defaults: Value) -> Self {
        let outcome = self.types.define(name, base, defaults);
        self.check(outcome)
    }

    /// Adds a type of component, under the name that files call it by.
    pub fn component<C: Component>(mut self, name: &str) -> Self {
        let outcome = self.types.add_component::<C>(name);
        self.check(outcome)
    }

    /// Adds work that runs in every frame and belongs to no nut.
    pub fn task(mut self, task: Task) -> Self {
        self.tasks.push(task);
        self
    }

    /// Changes the world of the state `"play"` as it is made: after `"On Load Nut"` is attached,
    /// and before its nuts are ready.
    pub fn setup(self, setup: impl FnMut(&mut World) + Send + 'static) -> Self {
        self.state(PLAY, setup)
    }

    /// Adds a state, unless `"States"` has it, and a [`setup`](Self::setup) for its world.
    pub fn state(mut self, name: &str, setup: impl FnMut(&mut World) + Send + 'static) -> Self {
        self.setups.push((name.into(), Box::new(setup)));
        self
    }

    /// Hands each error to `handler` after it is logged. The same error comes only once.
    pub fn on_error(mut self, handler: impl FnMut(&Error) -> Response + Send + 'static) -> Self {
        self.reporter.handler = Some(parking_lot::Mutex::new(Box::new(handler)));
        self
    }

    /// Builds a headless engine, with its first scene in and ready.
    pub fn build(self) -> Result<Engine, Error> {
        self.read_flags().prepare(None)?.headless()
    }

    /// Reads the project's options, to check or pack its files without playing it.
    pub fn open(self) -> Result<Project, Error> {
        self.read_flags().open_project()
    }

    /// Plays the game until it ends. Call it on the main thread, and return what it returns.
    pub fn run(self) -> ExitCode {
        run::run(self.read_flags())
    }

    fn read_flags(mut self) -> Self {
        let raw_args = std::mem::take(&mut self.raw_args);
        let outcome = self.args.parse(raw_args, &self.flags);
        self.check(outcome)
    }

    fn check(mut self, outcome: Result<(), Error>) -> Self {
        self.setup_error = self.setup_error.or(outcome.err());
        self
    }
}

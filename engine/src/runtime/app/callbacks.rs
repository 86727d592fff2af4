//! The smallest form of a game: five functions, and no types of nut.

use super::App;
use crate::base::Error;
use crate::world::{Extension, Scope, Stage, Task, World};
use std::ffi::OsString;
use std::process::ExitCode;

/// A game as five callbacks, each with the whole world in hand. They run one at a time, so this
/// suits a demo or a first try. Nuts with hooks can be added beside them.
///
/// ```no_run
/// use scurry::prelude::*;
/// use scurry::{Callbacks, Error};
///
/// struct Timer(f32);
///
/// impl Callbacks for Timer {
///     fn init(_: &mut World) -> Result<Self, Error> {
///         Ok(Self(10.0))
///     }
///
///     fn update(&mut self, world: &mut World, dt: f32) {
///         self.0 -= dt;
///         if self.0 <= 0.0 {
///             world.quit();
///         }
///     }
/// }
///
/// fn main() -> ExitCode {
///     Timer::run()
/// }
/// ```
#[expect(unused_variables, reason = "the names are documentation")]
pub trait Callbacks: Sized + Send + Sync + 'static {
    /// Sets options and adds plugins, before there is a window. It takes the game's own flags out
    /// of `args`, and the engine reads the rest.
    fn config(app: App, args: &mut Vec<OsString>) -> App {
        app
    }

    /// Makes the game, in an empty world. An error ends the run, and no other callback follows.
    fn init(world: &mut World) -> Result<Self, Error>;

    /// Runs once a frame, after any `update` hooks. `dt` is in seconds.
    fn update(&mut self, world: &mut World, dt: f32) {}

    /// Runs last in each frame. The picture shows the world as this leaves it.
    fn render(&mut self, world: &mut World) {}

    /// Runs once, after the last frame.
    fn shutdown(&mut self, world: &mut World) {}

    /// A copy of the game for a [checkpoint](crate::Engine::checkpoint), which is usually
    /// `Some(self.clone())`. With `None`, a rollback leaves these fields as they are.
    fn clone_for_checkpoint(&self) -> Option<Self> {
        None
    }

    /// The game as an [`App`], for this command line. It needs no options.json.
    fn app(args: impl IntoIterator<Item = impl Into<OsString>>) -> App {
        let mut args: Vec<OsString> = args.into_iter().map(Into::into).collect();
        let update = |game: &mut Self, world: &mut World| game.update(world, world.time().dt());
        Self::config(App::new(), &mut args)
            .args(args)
            .extension::<Running<Self>>("Callbacks")
            .task(callback_task("update", Stage::Update, update))
            .task(callback_task("render", Stage::Last, Self::render))
    }

    /// Plays the game until it ends. Call it on the main thread, and return what it returns.
    fn run() -> ExitCode {
        Self::app(std::env::args_os().skip(1)).run()
    }
}

/// The extension that holds the game, or `None` if its `init` failed.
struct Running<C>(Option<C>);

impl<C: Callbacks> Extension for Running<C> {
    type Settings = ();
    const SCOPE: Scope = Scope::Engine;

    fn new((): &(), world: &mut World) -> Self {
        Self(C::init(world).map_err(|error| world.snapshot.services.reporter.fail(error)).ok())
    }

    fn clone_for_checkpoint(&self) -> Option<Self> {
        self.0.as_ref()?.clone_for_checkpoint().map(|game| Self(Some(game)))
    }

    fn unload(&mut self, world: &mut World) {
        self.0.iter_mut().for_each(|game| game.shutdown(world));
    }
}

fn callback_task<C: Callbacks>(name: &str, stage: Stage, callback: fn(&mut C, &mut World)) -> Task {
    Task::exclusive(name, stage, move |world| {
        world.with_extension(|Running(game), world| {
            game.iter_mut().for_each(|game| callback(game, world));
        });
    })
}

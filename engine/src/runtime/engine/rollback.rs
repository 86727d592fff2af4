//! Checkpoints of a whole game, and playing frames again. This is what rollback netplay stands on.

use super::Engine;
use crate::base::{CowBox, Error, Fields, InputViews, Options, Window};
use crate::features::rendering::EnvironmentNut;
use crate::features::saves::{GameCheckpoint, NamedCheckpoints};
use crate::world::{ExtensionCheckpoint, Scope, Settings};
use std::mem::take;
use std::sync::Arc;
use std::time::Duration;

/// A game between two frames, from [`Engine::checkpoint`]. Clones share it, and any thread may drop
/// one.
#[derive(Clone)]
pub struct Checkpoint(Arc<(GameCheckpoint, Surroundings)>);

/// What a frame can read and change besides the worlds. A frame that is played again must find it
/// as it was, while a game that rewinds itself must not.
struct Surroundings {
    inputs: Box<InputViews>,
    window: Window,
    options: Options,
    render_options: EnvironmentNut,
    settings: Settings,
    quitting: bool,
    profile: CowBox<Fields>,
    checkpoints: NamedCheckpoints,
    extensions: Vec<ExtensionCheckpoint>,
}

impl std::fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Checkpoint").finish_non_exhaustive()
    }
}

/// Rollback. A netplay library such as ggrs asks a game to save, to load and to advance:
///
/// ```
/// use scurry::prelude::*;
/// use std::time::Duration;
///
/// let (mut engine, dt) = (App::new().build()?, Duration::from_millis(20));
/// engine.edit(|world| _ = world.spawn(PhysicsNut::dynamic(Shape::Sphere { radius: 0.5 })));
/// let checkpoint = engine.checkpoint()?;
/// engine.step_by(dt)?;
/// let checksum = engine.world().hash();
///
/// engine.restore(&checkpoint);
/// engine.resimulate(dt)?;
/// assert_eq!(engine.world().hash(), checksum);
/// # Ok::<(), scurry::Error>(())
/// ```
impl Engine {
    /// Copies the worlds of all states, the input, the settings and the profile. The cost follows
    /// what has changed since the last checkpoint. An error is a type that serde cannot write.
    pub fn checkpoint(&mut self) -> Result<Checkpoint, Error> {
        self.on_pool(|engine| {
            let (world, services) = (&engine.world, &engine.world.services);
            let surroundings = Surroundings {
                inputs: services.inputs.clone(),
                window: services.window.clone(),
                options: services.options.clone(),
                render_options: world.render_service().environment.clone(),
                settings: services.settings.clone(),
                quitting: services.quitting,
                profile: world.profile_service().values.clone(),
                checkpoints: world.saves().checkpoints.clone(),
                extensions: world.checkpoint_extensions(Scope::Engine..=Scope::Engine)?,
            };
            Ok(Checkpoint(Arc::new((engine.checkpoint_game()?, surroundings))))
        })
    }

    /// Goes back, or forward, to a checkpoint: exactly, with the same ids, and with no hook.
    ///
    /// # Panics
    /// If the checkpoint is another engine's.
    pub fn restore(&mut self, checkpoint: &Checkpoint) {
        let (game, surroundings) = &*checkpoint.0;
        let is_own =
            game.worlds.iter().flatten().all(|it| Arc::ptr_eq(&it.types, &self.world.types));
        assert!(is_own, "a checkpoint can be restored only by the engine that took it");
        self.verifier.iter_mut().for_each(super::Verifier::forget);
        self.on_pool(|engine| {
            let Surroundings {
                inputs,
                window,
                options,
                render_options,
                settings,
                quitting,
                profile,
                checkpoints,
                extensions,
            } = surroundings;
            // First, so that the worlds are restored after whatever the extensions do about it.
            engine.world.snapshot.services.settings.clone_from(settings);
            engine.world.notify_settings_changed();
            engine.restore_game(game);
            engine.world.restore_extensions(extensions);
            engine.world.profile_service_mut().values.clone_from(profile);
            engine.world.saves_mut().checkpoints.clone_from(checkpoints);
            engine.world.render_service_mut().environment.clone_from(render_options);
            let services = &mut engine.world.snapshot.services;
            services.inputs.clone_from(inputs);
            services.window.clone_from(window);
            services.options.clone_from(options);
            services.quitting = *quitting;
        });
    }

    /// Plays a frame that has been played before, with the [input](Self::input) that is queued. It
    /// is not drawn, and makes no sound, no log line and no file. Errors are as for
    /// [`step`](Self::step).
    pub fn resimulate(&mut self, dt: Duration) -> Result<(), Error> {
        self.world
            .poll_jobs(self.world.services.options.headless_load_frames, &mut self.next.loads);
        self.verifier.iter_mut().for_each(super::Verifier::forget);
        self.on_pool(|engine| engine.simulate_again(dt));
        self.world.services.reporter.failure().cloned().map_or(Ok(()), Err)
    }

    pub(super) fn simulate_again(&mut self, dt: Duration) {
        let drawing = take(&mut self.world.render_service_mut().immediate);
        self.set_resimulating(true);
        self.simulate(dt);
        self.apply_pending_switch();
        self.set_resimulating(false);
        self.world.render_service_mut().immediate = drawing;
        self.world.snapshot.services.window_changes.clear();
    }

    pub(super) fn checkpoint_game(&self) -> Result<GameCheckpoint, Error> {
        let states = &self.states;
        let worlds = states.all.iter().enumerate().map(|(index, state)| match &state.suspended {
            _ if states.host == Some(index) => Ok(None),
            _ if states.playing == index => Ok(Some(Arc::new(self.world.checkpoint()?))),
            None => Ok(None),
            Some(_) if let Some(known) = state.checkpoint.get() => Ok(Some(Arc::clone(known))),
            Some(world) => {
                let checkpoint = Arc::new(world.checkpoint()?);
                Ok(Some(Arc::clone(state.checkpoint.get_or_init(|| checkpoint))))
            }
        });
        Ok(GameCheckpoint {
            worlds: worlds.collect::<Result<_, Error>>()?,
            playing: states.playing,
            last_in_game: states.last_in_game,
            resources: self.world.services.assets.revision(),
        })
    }

    pub(super) fn restore_game(&mut self, game: &GameCheckpoint) {
        self.switch_for_overwrite(game.playing);
        self.world.restore_resources(&game.resources);
        for (index, saved) in game.worlds.iter().enumerate() {
            let state = &self.states.all[index];
            let present = state.suspended.as_ref().and(state.checkpoint.get());
            match saved {
                None if self.states.host == Some(index) => {}
                None => self.drop_suspended(index),
                Some(saved) if index == game.playing => self.world.restore(saved),
                Some(saved) if present.is_some_and(|it| Arc::ptr_eq(it, saved)) => {}
                Some(saved) => {
                    self.overwrite_suspended(index, |world| world.restore(saved));
                    self.states.all[index].checkpoint = Arc::clone(saved).into();
                }
            }
        }
        self.states.last_in_game = game.last_in_game;
    }

    pub(super) fn set_resimulating(&mut self, is_resimulating: bool) {
        let services = &mut self.world.snapshot.services;
        services.is_resimulating = is_resimulating;
        services.jobs.set_muted(is_resimulating);
        self.world.modules().link.set_resimulating(is_resimulating);
    }
}

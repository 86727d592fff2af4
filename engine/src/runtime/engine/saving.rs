//! Does what a frame's hooks have asked for: saves, loads and named checkpoints. These concern the
//! worlds of all states, so they are the engine's work and no one world's.

use super::Engine;
use crate::base::{Error, ErrorKind, NutId, PLAY};
use crate::features::physics::PhysicsNut;
use crate::features::saves::{GameToSave, LoadedGame, Moment, Request};
use crate::world::{NutRef, World};
use scurry_assets::json::same_name;
use std::sync::Arc;

impl Engine {
    #[inline]
    pub(super) fn serve_requests(&mut self) {
        // Taken first, since a load or a restore replaces the world's list.
        let requests = self.world.take_requests();
        self.apply_loaded_game(NutId::NONE).unwrap_or_else(|error| self.world.report(error));
        for (asker, request) in requests {
            self.serve(asker, request).unwrap_or_else(|error| self.world.report(error));
        }
        self.serve_host().unwrap_or_else(|error| self.world.report(error));
    }

    /// Goes to the moment that a host has asked for, or else captures one if it has asked for that.
    fn serve_host(&mut self) -> Result<(), Error> {
        let rewinding = &mut self.world.saves_mut().rewinding;
        let is_capture_due = std::mem::take(&mut rewinding.is_capture_due);
        if let Some(Moment(game)) = rewinding.destination.take() {
            let is_own =
                game.worlds.iter().flatten().all(|it| Arc::ptr_eq(&it.types, &self.world.types));
            if !is_own {
                return Err(Error::custom("that moment is another engine's"));
            }
            self.restore_game(&game);
            self.world.set_paused(true);
            self.world.set_mouse_locked(false);
        } else if is_capture_due && !self.world.is_host() {
            let moment = Moment(Arc::new(self.checkpoint_game()?));
            self.world.saves_mut().rewinding.captured = Some(moment);
        }
        Ok(())
    }

    fn serve(&mut self, asker: NutId, request: Request) -> Result<(), Error> {
        match request {
            Request::Save { .. } if self.world.is_resimulating() => {}
            Request::Save { name, label } => {
                self.world.saves().save(&self.world, &name, &label, asker, self.game_to_save());
            }
            Request::Load(name) => {
                if let Err(error) =
                    self.world.load_game(&name).and_then(|()| self.apply_loaded_game(asker))
                {
                    self.world.note_load(&name, asker, Err(error));
                }
            }
            Request::Delete(name) => self.world.saves().delete(&self.world, &name, asker),
            Request::Checkpoint(name) => {
                let checkpoint = Arc::new(self.checkpoint_game()?);
                self.world.saves_mut().checkpoints.insert(name, checkpoint);
            }
            Request::Restore(name) => {
                let checkpoint = self.world.saves().checkpoints.get(&name).cloned();
                self.restore_game(
                    &*checkpoint
                        .ok_or_else(|| Error::new(ErrorKind::NoSuchCheckpoint, &[&name]))?,
                );
            }
            Request::Forget(name) => drop(self.world.saves_mut().checkpoints.remove(&name)),
        }
        Ok(())
    }

    /// Whether a world is a menu's, so that a game which is saved from it resumes elsewhere.
    pub(super) fn is_menu(&self, world: &World) -> bool {
        let options = &self.world.services.options;
        match &options.menu_states {
            Some(menus) => menus.iter().any(|menu| same_name(menu, world.state())),
            None => {
                world.state() != PLAY
                    && same_name(&options.first_state, world.state())
                    && world.components.of::<PhysicsNut>().len() == 0
            }
        }
    }

    /// Each state's world, if it has one and is no host.
    fn worlds(&self) -> impl Iterator<Item = (usize, &World)> {
        let all = self
            .states
            .all
            .iter()
            .enumerate()
            .filter(|(index, _)| Some(*index) != self.states.host);
        all.filter_map(|(index, state)| match index == self.states.playing {
            true => Some((index, &self.world)),
            false => Some((index, state.suspended.as_ref()?)),
        })
    }

    fn game_to_save(&self) -> Result<GameToSave, Error> {
        let (states, has_listed_menus) =
            (&self.states, self.world.services.options.menu_states.is_some());
        let has_world = |index: &usize| self.worlds().any(|(other, _)| other == *index);
        // A state that is only taken for a menu may be the game itself, so it is saved as well.
        let fallback = Some(0).filter(|_| has_listed_menus);
        let in_game = states
            .last_in_game
            .or(fallback)
            .filter(has_world)
            .filter(|_| self.is_menu(&self.world));
        let resumed = in_game.unwrap_or(states.playing);
        let is_saved = |&(index, world): &(usize, &World)| {
            index == resumed
                || (world.time().frame() > 0 && !(has_listed_menus && self.is_menu(world)))
        };
        let mut checkpoints = self.checkpoint_game()?.worlds;
        let worlds =
            self.worlds().filter(is_saved).filter_map(|(index, _)| checkpoints[index].take());
        // A save at a door goes on through the door. One on the way to a menu does not.
        let switch = self.world.private.switch.clone().filter(|switch| {
            let target = states.named(&switch.state).ok().filter(|&target| target != resumed);
            let leads_to_menu =
                self.worlds().any(|(index, world)| Some(index) == target && self.is_menu(world));
            resumed == states.playing && target.is_some() && target != states.host && !leads_to_menu
        });
        Ok(GameToSave::new(&self.world, worlds.collect(), &states.all[resumed].name, switch))
    }

    /// Puts the game that has been read, if there is one, in the place of this one.
    #[inline]
    pub(super) fn apply_loaded_game(&mut self, asker: NutId) -> Result<(), Error> {
        self.world.saves_mut().loaded.take().map_or(Ok(()), |game| self.load(game, asker))
    }

    #[cold]
    fn load(
        &mut self,
        LoadedGame { name, state, switch, worlds, edits }: LoadedGame,
        asker: NutId,
    ) -> Result<(), Error> {
        let (asked_from, asker) = (self.states.playing, self.world.nut(asker).map(NutRef::path));
        let resumed = match (&state, &self.world.private.switch) {
            (Some(state), _) => self.states.named(state)?,
            // A saved game of 0.1 is of the state that is being played, or is about to be.
            (None, Some(switch)) if self.is_menu(&self.world) => {
                self.states.named(&switch.state)?
            }
            (None, None) if self.is_menu(&self.world) => self.states.named(PLAY)?,
            (None, _) => asked_from,
        };
        // A state that is only taken for a menu may be part of the game, so it is loaded as well.
        let has_listed_menus = self.world.services.options.menu_states.is_some();
        let kept_menu = Some(asked_from).filter(|_| has_listed_menus && self.is_menu(&self.world));
        let own_switch =
            self.world.private.switch.take().filter(|_| state.is_none() && resumed == asked_from);
        self.switch_for_overwrite(resumed);
        edits.into_iter().for_each(|edits| edits.apply(&mut self.world));

        // What has been played since, and is not in the saved game, starts anew.
        let played =
            self.worlds().filter(|(_, world)| world.time().frame() > 0 && !self.is_menu(world));
        let mut stale = Vec::from_iter(played.map(|(index, _)| index).filter(|_| state.is_some()));
        for world in worlds {
            let index = world.state().map_or(Ok(resumed), |state| self.states.named(state));
            let Ok(index) = index.map_err(|error| self.world.report(error.into_warning())) else {
                continue;
            };
            stale.retain(|&other| other != index);
            if index == resumed {
                world.build(&mut self.world);
            } else if Some(index) != kept_menu && Some(index) != self.states.host {
                self.overwrite_suspended(index, |suspended| world.build(suspended));
            }
        }
        stale.into_iter().for_each(|index| self.drop_suspended(index));
        self.states.last_in_game = Some(resumed).filter(|_| !self.is_menu(&self.world));
        self.world.private.switch = self.world.private.switch.take().or(switch).or(own_switch);

        let asker = asker.filter(|_| resumed == asked_from).and_then(|path| self.world.find(&path));
        self.world.note_load(&name, asker.map_or(NutId::NONE, NutRef::id), Ok(()));
        Ok(())
    }
}

//! Game states, such as a menu and a level. Each has its own world, and one is played at a time.

use super::Engine;
use crate::base::{Error, ErrorKind, NutId, Options, PLAY, suggestion};
use crate::features::rendering::EnvironmentNut;
use crate::features::scenes::{Lints, Subtree};
use crate::world::{Scope, Settings, StateSwitch, World, WorldCheckpoint};
use scurry_assets::json::same_name;
use std::sync::{Arc, OnceLock};

pub(crate) type Setup = Box<dyn FnMut(&mut World) + Send>;

#[derive(Default)]
pub(crate) struct GameState {
    pub(super) name: String,
    /// The path of the state's scene, and any text that replaces that file.
    scene: Option<String>,
    text: Option<String>,
    setups: Vec<Setup>,
    /// The state's world, while another state is played.
    pub(super) suspended: Option<World>,
    /// A checkpoint of that world, which stands still.
    pub(super) checkpoint: OnceLock<Arc<WorldCheckpoint>>,
}

/// All the states of a game. [`PLAY`] comes first.
#[derive(Default)]
pub(crate) struct GameStates {
    pub(super) all: Vec<GameState>,
    pub(super) playing: usize,
    /// The last state to be left that is no menu.
    pub(super) last_in_game: Option<usize>,
    pub(super) host: Option<usize>,
    /// The extensions' settings and the rendering options when the host was left, which are
    /// restored on returning to it.
    host_settings: Option<(Settings, EnvironmentNut)>,
}

impl GameStates {
    /// Collects the states that the options name, those with a set-up, and a host that comes first.
    pub fn new(
        options: &Options,
        setups: Vec<(String, Setup)>,
        hosts: &[String],
    ) -> Result<Self, Error> {
        let mut states = Self::default();
        states.entry(PLAY).scene.clone_from(&options.on_load_nut);
        for (name, scene) in &options.states {
            states.entry(name).scene = Some(scene.clone());
        }
        for (name, setup) in setups {
            states.entry(&name).setups.push(setup);
        }
        if let Some(host) = hosts.iter().find(|it| same_name(it, &options.first_state)) {
            states.entry(host);
            states.host = states.named(host).ok();
        }
        states.named(&options.first_state)?;
        Ok(states)
    }

    pub fn host(&self) -> Option<&str> {
        self.host.map(|index| self.all[index].name.as_str())
    }

    /// Reads each state's scene, so that a broken one stops the start. Under a host, none is read.
    pub fn read_scenes(&self, world: &World) -> Result<Vec<Option<Subtree>>, Error> {
        let states = self.all.iter().filter(|_| self.host.is_none());
        states.map(|state| state.read_scene(None, world)).collect()
    }

    fn entry(&mut self, name: &str) -> &mut GameState {
        let index = self.named(name).unwrap_or_else(|_| {
            self.all.push(GameState { name: name.into(), ..GameState::default() });
            self.all.len() - 1
        });
        &mut self.all[index]
    }

    pub fn named(&self, name: &str) -> Result<usize, Error> {
        let names = || self.all.iter().map(|state| state.name.as_str());
        (names().position(|known| same_name(known, name))).ok_or_else(|| {
            Error::new(ErrorKind::UnknownState, &[&name, &suggestion(name, names())])
        })
    }
}

impl GameState {
    fn suspend(&mut self, world: World) {
        (self.suspended, self.checkpoint) = (Some(world), OnceLock::new());
    }

    fn read_scene(&self, text: Option<&str>, world: &World) -> Result<Option<Subtree>, Error> {
        let scene = match (text.or(self.text.as_deref()), &self.scene) {
            (Some(text), _) => world.instantiate_text(text)?,
            (None, Some(path)) => world.instantiate(path)?,
            (None, None) => return Ok(None),
        };
        let locate =
            |error| self.scene.iter().fold(error, |it: Error, path| it.in_file(path, None));
        scene.check_size(world.services.options.max_nuts).map_err(locate)?;
        Ok(Some(scene))
    }
}

impl Engine {
    /// Builds the world of every state, so that a switch has nothing to load, and enters the first.
    ///
    /// A switch that the first state requests while it is built is made before any frame. One that
    /// another state requests waits in that state's world, until the end of its first frame.
    pub(crate) fn start_states(&mut self, scenes: Vec<Option<Subtree>>) {
        if let Some((index, name)) = self.states.host.zip(self.states.host().map(String::from)) {
            self.states.playing = index;
            self.world.snapshot.state_name.clone_from(&name);
            self.world.snapshot.services.host = Some(name);
            self.populate_world(None);
            self.scene_renderer.prepare(&mut self.world, &mut self.renderer);
        }
        for (index, scene) in scenes.into_iter().enumerate() {
            if index > 0 {
                let world = self.world.sibling(&self.states.all[index].name);
                self.activate_world(index, world);
            }
            self.populate_world(scene);
            // The pipelines are built now, so that no frame waits for them.
            self.scene_renderer.prepare(&mut self.world, &mut self.renderer);
        }
        let first = self.states.named(&self.world.services.options.first_state).unwrap_or_default();
        if let Some(world) = self.states.all[first].suspended.take() {
            self.activate_world(first, world);
        }
        self.enter();
        self.apply_loaded_game(NutId::NONE).unwrap_or_else(|error| self.world.report(error));
        self.apply_pending_switch();
    }

    /// Makes the switch that the world has asked for, if any.
    #[inline]
    pub(super) fn apply_pending_switch(&mut self) {
        if let Some(switch) = self.world.private.switch.take()
            && let Err(error) = self.switch_state(switch)
        {
            self.world.report(error);
        }
    }

    /// Unloads every extension, the engine's own last. Nothing can be played after that.
    pub(crate) fn shut_down(&mut self) {
        self.unload_suspended(None);
        self.world.unload_extensions(Scope::Engine);
        self.world.write_profile();
        self.world.close_saves();
    }

    #[cold]
    fn switch_state(&mut self, switch: StateSwitch) -> Result<(), Error> {
        let StateSwitch { state, restart, text } = switch;
        let (index, before) = (self.states.named(&state)?, self.states.playing);
        if !restart && index == before {
            return Ok(());
        }
        let of = &self.states.all[index];
        let restart = restart || of.suspended.is_none();
        // Read first, so that a scene file that has broken meanwhile changes nothing.
        let scene = restart.then(|| of.read_scene(text.as_deref(), &self.world)).transpose()?;
        self.leave();

        if self.world.is_host() {
            let environment = self.world.render_service().environment.clone();
            self.states.host_settings = Some((self.world.services.settings.clone(), environment));
        }
        let is_return = self.states.host == Some(index) && index != before;
        let own_settings = self.states.host_settings.take_if(|_| is_return);

        let mut former = self.states.all[index].suspended.take();
        let next = (former.take_if(|_| !restart))
            .unwrap_or_else(|| self.world.sibling(&self.states.all[index].name));
        self.activate_world(index, next);
        if let Some(former) = former.or(self.states.all[index].suspended.take()) {
            unload_world(former, &mut self.world);
        }
        if self.states.host.is_some() && (self.world.is_host() || text.is_some()) {
            self.unload_suspended(self.states.host);
        }
        if let Some((settings, environment)) = own_settings {
            self.world.snapshot.services.settings = settings;
            self.world.render_service_mut().environment = environment;
            self.world.revert_resources();
        }
        if text.is_some() {
            self.states.all[index].text = text;
        }
        if let Some(scene) = scene {
            self.populate_world(scene);
        }
        self.enter();
        self.apply_loaded_game(NutId::NONE)
    }

    /// Switches to a state whose world is about to be restored or loaded, so it may start empty.
    pub(super) fn switch_for_overwrite(&mut self, index: usize) {
        if index != self.states.playing {
            self.leave();
            let world = self.take_world(index);
            self.activate_world(index, world);
            self.enter();
        }
    }

    /// Lends the services to a state that is not being played, for `work` to overwrite its world.
    pub(super) fn overwrite_suspended(&mut self, index: usize, work: impl FnOnce(&mut World)) {
        let mut world = self.take_world(index);
        self.world.hand_over(&mut world);
        work(&mut world);
        world.hand_over(&mut self.world);
        self.states.all[index].suspend(world);
    }

    /// Drops a state's world, so that the next switch to that state starts it anew.
    pub(super) fn drop_suspended(&mut self, index: usize) {
        if let Some(world) = self.states.all[index].suspended.take() {
            unload_world(world, &mut self.world);
        }
    }

    /// A state's suspended world, or else an empty one.
    fn take_world(&mut self, index: usize) -> World {
        self.states.all[index].suspended.take().unwrap_or_else(|| {
            let mut world = self.world.sibling(&self.states.all[index].name);
            self.world.hand_over(&mut world);
            world.start_extensions();
            world.hand_over(&mut self.world);
            world
        })
    }

    fn leave(&mut self) {
        self.world.notify_extensions(|extension, world| extension.leaving(world));
        self.world.sync();
        self.world.settle();
        if !self.is_menu(&self.world) && !self.world.is_host() {
            self.states.last_in_game = Some(self.states.playing);
        }
    }

    /// Unloads and drops the world of each suspended state, other than `except`.
    fn unload_suspended(&mut self, except: Option<usize>) {
        for index in (0..self.states.all.len()).filter(|&index| Some(index) != except) {
            self.drop_suspended(index);
        }
    }

    /// Suspends the current world, and makes `world` current as the state with this index.
    fn activate_world(&mut self, index: usize, mut world: World) {
        self.scene_renderer.change_worlds(&mut self.world, &mut world);
        self.world.hand_over(&mut world);
        self.states.all[self.states.playing].suspend(std::mem::replace(&mut self.world, world));
        self.states.playing = index;
    }

    /// Attaches a new world's scene, and runs its state's set-up and the first `ready` hooks.
    fn populate_world(&mut self, scene: Option<Subtree>) {
        let world = &mut self.world;
        world.report_module_errors();
        world.set_paused(world.is_host());
        world.start_extensions();
        let mut lints = Lints::default();
        if let Some(mut scene) = scene {
            lints = std::mem::take(&mut scene.lints);
            world.attach(NutId::ROOT, scene);
        }
        world.report_asset_warnings();
        let setups = &mut self.states.all[self.states.playing].setups;
        setups.iter_mut().for_each(|setup| setup(world));
        world.sync();
        world.settle();

        // Checked last, since the set-up and the hooks may have added a camera or the shadow pass.
        let of_scene = world.all_with::<EnvironmentNut>().find_map(|(_, it)| it.lists_shadows());
        let has_shadows =
            of_scene.or(world.render_service().environment.lists_shadows()) != Some(false);
        let no_camera = lints.no_active_camera.filter(|_| world.active_camera().is_none());
        world
            .report_all(no_camera.into_iter().chain(lints.no_shadow_pass.filter(|_| !has_shadows)));
    }

    fn enter(&mut self) {
        if !self.world.types.extensions.all.is_empty() {
            self.world.notify_settings_changed();
            self.world.notify_extensions(|extension, world| extension.entered(world));
            self.world.sync();
            self.world.settle();
        }
    }
}

/// Unloads a suspended world. It borrows the services, so its extensions can reach the engine's.
fn unload_world(mut world: World, playing: &mut World) {
    playing.hand_over(&mut world);
    world.unload_extensions(Scope::Plugin);
    world.hand_over(playing);
}

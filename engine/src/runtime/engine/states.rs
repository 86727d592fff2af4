//! The engine's states: a world for each, of which one is played.

use super::Engine;
use crate::base::error::{Error, ErrorKind, suggestion};
use crate::base::id::NutId;
use crate::base::options::{Options, PLAY};
use crate::features::rendering::EnvironmentNut;
use crate::features::scenes::{Lints, Subtree};
use crate::world::{Scope, Settings, StateSwitch, World};
use scurry_assets::json::same_name;

pub(crate) type Setup = Box<dyn FnMut(&mut World) + Send>;

pub(crate) struct GameState {
    name: String,
    /// Its scene's path, and any text that stands in for that file.
    scene: Option<String>,
    text: Option<String>,
    setups: Vec<Setup>,
    /// Its world, while another is played.
    resting: Option<World>,
}

/// [`PLAY`] comes first.
#[derive(Default)]
pub(crate) struct GameStates {
    all: Vec<GameState>,
    playing: usize,
    host: Option<usize>,
    /// The settings that the host had as it was left, which it gets back.
    host_settings: Option<Settings>,
}

impl GameStates {
    /// Those that the options name, those that have a set-up, and a host that is to come first.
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

    /// Reads each state's scene. A game cannot start without them, as it can without a later one.
    /// A host can, and reads none.
    pub fn read_scenes(&self, world: &World) -> Result<Vec<Option<Subtree>>, Error> {
        let due = self.all.iter().filter(|_| self.host.is_none());
        due.map(|state| state.read_scene(None, world)).collect()
    }

    fn entry(&mut self, name: &str) -> &mut GameState {
        let index = self.named(name).unwrap_or_else(|_| {
            let state = GameState {
                name: name.into(),
                scene: None,
                text: None,
                setups: Vec::new(),
                resting: None,
            };
            self.all.push(state);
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
    fn read_scene(&self, text: Option<&str>, world: &World) -> Result<Option<Subtree>, Error> {
        let scene = match (text.or(self.text.as_deref()), &self.scene) {
            (Some(text), _) => world.instantiate_text(text)?,
            (None, Some(path)) => world.instantiate(path)?,
            (None, None) => return Ok(None),
        };
        let most = world.services.options.max_nuts;
        if scene.nut_count() > most {
            let error = Error::new(ErrorKind::SceneTooLarge, &[&scene.nut_count(), &most]);
            return Err(self.scene.iter().fold(error, |error, path| error.in_file(path, None)));
        }
        Ok(Some(scene))
    }
}

impl Engine {
    /// Fills the world of every state, so that a switch has nothing to load, and enters the first.
    ///
    /// A switch that the first state asks for as it is filled is made before any frame. One that
    /// another state asks for waits in that state's world, until the end of its first frame.
    pub(crate) fn start_states(&mut self, scenes: Vec<Option<Subtree>>) {
        if let Some((index, name)) = self.states.host.zip(self.states.host().map(String::from)) {
            self.states.playing = index;
            self.world.snapshot.state_name.clone_from(&name);
            self.world.snapshot.services.host = Some(name);
            self.fill(None);
            self.drawing.prepare(&mut self.world, &mut self.renderer);
        }
        for (index, scene) in scenes.into_iter().enumerate() {
            if index > 0 {
                let world = self.world.sibling(&self.states.all[index].name);
                self.play_world(index, world);
            }
            self.fill(scene);
            // The pipelines are built now, so that no frame waits for them.
            self.drawing.prepare(&mut self.world, &mut self.renderer);
        }
        let first = self.states.named(&self.world.services.options.first_state).unwrap_or_default();
        if let Some(world) = self.states.all[first].resting.take() {
            self.play_world(first, world);
        }
        self.enter();
        self.follow_switch();
    }

    /// Makes the switch that the world has asked for, if any.
    #[inline]
    pub(super) fn follow_switch(&mut self) {
        if let Some(switch) = self.world.private.switch.take()
            && let Err(error) = self.make_switch(switch)
        {
            self.world.report(error);
        }
    }

    /// Unloads every extension, the engine's own last. Nothing can be played after that.
    pub(crate) fn shut_down(&mut self) {
        self.retire_all(None);
        self.world.unload_extensions(Scope::Engine);
        self.world.close_saves();
    }

    #[cold]
    fn make_switch(
        &mut self,
        StateSwitch { state, restart, text }: StateSwitch,
    ) -> Result<(), Error> {
        let (index, before) = (self.states.named(&state)?, self.states.playing);
        if !restart && index == before {
            return Ok(());
        }
        let of = &self.states.all[index];
        let restart = restart || of.resting.is_none();
        // First, so that a file that has broken meanwhile leaves everything as it is.
        let scene = restart.then(|| of.read_scene(text.as_deref(), &self.world)).transpose()?;
        self.world.notify_extensions(|extension, world| extension.leaving(world));
        self.world.sync();

        if self.world.is_host() {
            self.states.host_settings = Some(self.world.services.settings.clone());
        }
        let is_return = self.states.host == Some(index) && index != before;
        let own_settings = self.states.host_settings.take_if(|_| is_return);

        let mut former = self.states.all[index].resting.take();
        let next = (former.take_if(|_| !restart))
            .unwrap_or_else(|| self.world.sibling(&self.states.all[index].name));
        self.play_world(index, next);
        if let Some(former) = former.or(self.states.all[index].resting.take()) {
            retire(former, &mut self.world);
        }
        if self.states.host.is_some() && (self.world.is_host() || text.is_some()) {
            self.retire_all(self.states.host);
        }
        if let Some(settings) = own_settings {
            self.world.snapshot.services.settings = settings;
            self.world.revert_resources();
        }
        if text.is_some() {
            self.states.all[index].text = text;
        }
        if let Some(scene) = scene {
            self.fill(scene);
        }
        self.enter();
        Ok(())
    }

    /// Ends the world of each state that is not being played, but for one.
    fn retire_all(&mut self, spared: Option<usize>) {
        for (_, state) in
            self.states.all.iter_mut().enumerate().filter(|(at, _)| Some(*at) != spared)
        {
            if let Some(world) = state.resting.take() {
                retire(world, &mut self.world);
            }
        }
    }

    /// Lays the world that is being played to rest, and takes up another.
    fn play_world(&mut self, index: usize, mut world: World) {
        self.drawing.change_worlds(&mut self.world, &mut world);
        self.world.hand_over(&mut world);
        self.states.all[self.states.playing].resting =
            Some(std::mem::replace(&mut self.world, world));
        self.states.playing = index;
    }

    /// Attaches a new world's scene, and runs its state's set-up and the first `ready` hooks.
    fn fill(&mut self, scene: Option<Subtree>) {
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
        let setups: &mut [Setup] = &mut self.states.all[self.states.playing].setups;
        setups.iter_mut().for_each(|setup| setup(world));
        world.sync();
        world.apply_loaded_game();

        // Only now, since the set-up and the hooks may have settled these.
        let has_shadows = world.render_service().environment.draws_shadows()
            || world.all_with::<EnvironmentNut>().any(|(_, scene)| scene.draws_shadows());
        let no_camera = lints.no_active_camera.filter(|_| world.active_camera().is_none());
        for warning in no_camera.into_iter().chain(lints.no_shadow_pass.filter(|_| !has_shadows)) {
            world.report(warning);
        }
    }

    fn enter(&mut self) {
        if !self.world.types.extensions.all.is_empty() {
            self.world.notify_settings_changed();
            self.world.notify_extensions(|extension, world| extension.entered(world));
            self.world.sync();
        }
    }
}

/// Ends a world that is not being played. Its extensions can still reach those of the engine.
fn retire(mut world: World, playing: &mut World) {
    playing.hand_over(&mut world);
    world.unload_extensions(Scope::Plugin);
    world.hand_over(playing);
}

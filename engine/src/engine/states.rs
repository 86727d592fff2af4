//! The engine's states: a world for each, of which one is played.

use super::Engine;
use crate::error::{Error, ErrorKind, suggestion};
use crate::extension::Scope;
use crate::id::NutId;
use crate::options::{Options, PLAY};
use crate::scene::Subtree;
use crate::world::{Switch, World};
use scurry_assets::json::same_name;

pub(crate) type Setup = Box<dyn FnMut(&mut World) + Send>;

pub(crate) struct State {
    name: String,
    scene: Option<String>,
    setups: Vec<Setup>,
    /// Its world, while another is played.
    resting: Option<World>,
}

/// [`PLAY`] comes first.
#[derive(Default)]
pub(crate) struct States {
    all: Vec<State>,
    playing: usize,
}

impl States {
    /// Those that the options name, and those that have a set-up.
    pub fn new(options: &Options, setups: Vec<(String, Setup)>) -> Result<Self, Error> {
        let mut states: Self = Self::default();
        states.entry(PLAY).scene.clone_from(&options.on_load_nut);
        for (name, scene) in &options.states {
            states.entry(name).scene = Some(scene.clone());
        }
        for (name, setup) in setups {
            states.entry(&name).setups.push(setup);
        }
        states.named(&options.first_state)?;
        Ok(states)
    }

    /// Reads each state's scene. A game cannot start without them, as it can without a later one.
    pub fn read_scenes(&self, world: &World) -> Result<Vec<Option<Subtree>>, Error> {
        self.all.iter().map(|state: &State| state.read_scene(world)).collect()
    }

    fn entry(&mut self, name: &str) -> &mut State {
        let index: usize = self.named(name).unwrap_or_else(|_| {
            let state: State =
                State { name: name.into(), scene: None, setups: Vec::new(), resting: None };
            self.all.push(state);
            self.all.len() - 1
        });
        &mut self.all[index]
    }

    pub fn named(&self, name: &str) -> Result<usize, Error> {
        let names = || self.all.iter().map(|state: &State| state.name.as_str());
        (names().position(|known: &str| same_name(known, name))).ok_or_else(|| {
            Error::new(ErrorKind::UnknownState, &[&name, &suggestion(name, names())])
        })
    }
}

impl State {
    fn read_scene(&self, world: &World) -> Result<Option<Subtree>, Error> {
        let Some(path) = &self.scene else { return Ok(None) };
        let (scene, most): (Subtree, usize) = (world.instantiate(path)?, world.options.max_nuts);
        if scene.nut_count() > most {
            let error: Error = Error::new(ErrorKind::SceneTooLarge, &[&scene.nut_count(), &most]);
            return Err(error.in_file(path, None));
        }
        Ok(Some(scene))
    }
}

impl Engine {
    /// Fills the world of every state, so that a switch has nothing to load, and enters the first.
    pub(crate) fn start_states(&mut self, scenes: Vec<Option<Subtree>>) {
        for (index, scene) in scenes.into_iter().enumerate() {
            if index > 0 {
                let world: World = self.world.sibling(&self.states.all[index].name);
                self.play_world(index, world);
            }
            self.fill(scene);
            self.world.switch = None;
            // The pipelines are built now, so that no frame waits for them.
            self.drawing.prepare(&mut self.world, &mut self.renderer);
        }
        let first: usize = self.states.named(&self.world.options.first_state).unwrap_or_default();
        if let Some(world) = self.states.all[first].resting.take() {
            self.play_world(first, world);
        }
        self.enter();
    }

    /// Makes the switch that the world has asked for, if any.
    #[inline]
    pub(super) fn follow_switch(&mut self) {
        if let Some(switch) = self.world.switch.take()
            && let Err(error) = self.make_switch(&switch)
        {
            self.world.reporter.report(error);
        }
    }

    /// Unloads every extension, the engine's own last. Nothing can be played after that.
    pub(crate) fn shut_down(&mut self) {
        for state in &mut self.states.all {
            if let Some(world) = state.resting.take() {
                retire(world, &mut self.world);
            }
        }
        self.world.unload_extensions(Scope::Engine);
        self.world.close_saves();
    }

    #[cold]
    fn make_switch(&mut self, Switch { state, restart }: &Switch) -> Result<(), Error> {
        let (index, before): (usize, usize) = (self.states.named(state)?, self.states.playing);
        if !restart && index == before {
            return Ok(());
        }
        // First, so that a file that has broken meanwhile leaves everything as it is.
        let scene: Option<Option<Subtree>> =
            restart.then(|| self.states.all[index].read_scene(&self.world)).transpose()?;
        self.world.tell_extensions(|extension, world| extension.leaving(world));
        self.world.sync();

        let mut former: Option<World> = self.states.all[index].resting.take();
        let next: World = (former.take_if(|_| !restart))
            .unwrap_or_else(|| self.world.sibling(&self.states.all[index].name));
        self.play_world(index, next);
        if let Some(former) = former.or(self.states.all[index].resting.take()) {
            retire(former, &mut self.world);
        }
        if let Some(scene) = scene {
            self.fill(scene);
        }
        self.enter();
        Ok(())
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
        let world: &mut World = &mut self.world;
        world.report_module_faults();
        world.start_extensions();
        if let Some(scene) = scene {
            world.attach(NutId::ROOT, scene);
        }
        world.report_file_flaws();
        let setups: &mut [Setup] = &mut self.states.all[self.states.playing].setups;
        setups.iter_mut().for_each(|setup: &mut Setup| setup(world));
        world.sync();
        world.take_up_game();
    }

    fn enter(&mut self) {
        if !self.world.types.extensions.all.is_empty() {
            self.world.tell_of_settings();
            self.world.tell_extensions(|extension, world| extension.entered(world));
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

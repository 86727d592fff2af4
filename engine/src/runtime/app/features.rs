//! Registers the built-in features, types and tasks, through the same API as any plugin.

use super::{App, Plugin};
use crate::features::physics::{CharacterNut, ContactWatchers, PhysicsNut, Simulation};
use crate::features::rendering::{
    Appearance, CameraNut, EmitterClock, EnvironmentNut, LightNut, MeshNut, ParticlesFinished,
    ParticlesNut, Rendering,
};
use crate::features::saves::{SaveResult, SavedGames};
use crate::features::scenes::Scenes;
use crate::features::scripting::Scripting;
use crate::features::streaming::{Airlock, AirlockNut, Streaming};
use crate::world::{BuiltinNut, Component, NutType, Stage, Task, World};

pub(super) struct BuiltinFeatures;

impl Plugin for BuiltinFeatures {
    fn build(self, mut app: App) -> App {
        app.types.of_features.insert(ContactWatchers::default());
        let added = app.types.add_optional_component::<Appearance>("$appearance");
        app.check(added)
            .feature::<Rendering>()
            .builtin::<MeshNut>()
            .builtin::<LightNut>()
            .builtin::<CameraNut>()
            .builtin::<EnvironmentNut>()
            .builtin::<ParticlesNut>()
            .component::<EmitterClock>("$emitterClock")
            .message::<ParticlesFinished>("$particlesFinished")
            .scripts_receive::<ParticlesFinished>()
            .feature::<Simulation>()
            .builtin::<PhysicsNut>()
            .builtin::<CharacterNut>()
            .task(Task::each("characters", Stage::Physics, CharacterNut::step))
            .task(Task::exclusive("physics", Stage::Physics, World::step_physics))
            .feature::<Scripting>()
            .feature::<Scenes>()
            .feature::<Streaming>()
            .register::<AirlockNut>("AirlockNut")
            .component::<Airlock>("Airlock")
            .task(Task::exclusive("streaming", Stage::First, World::advance_attachments))
            .feature::<SavedGames>()
            .message::<SaveResult>("$saveResult")
            // A nut need not care how its save went.
            .scripts_receive::<SaveResult>()
    }
}

impl App {
    /// Adds a built-in type both as a type of nut and as a component.
    fn builtin<T: BuiltinNut + NutType + Component>(self) -> Self {
        self.register::<T>(T::NAME).component::<T>(T::NAME)
    }
}

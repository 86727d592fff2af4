//! Registers the built-in features, types and tasks, through the same API as any plugin.

use super::{App, Plugin};
use crate::features::animation::{
    AnimatedModel, Animating, Animation, AnimationEvent, AnimationFinished, DeformedNode,
    MovedNode, PlacedSocket, Socket,
};
use crate::features::interpolation::Interpolation;
use crate::features::physics::{
    CharacterNut, ContactWatchers, JointAnchors, JointBroke, JointNut, PhysicsNut, Simulation,
};
use crate::features::rendering::{
    Appearance, CameraNut, EmitterClock, EnvironmentNut, LightNut, MeshNut, ParticlesFinished,
    ParticlesNut, Rendering,
};
use crate::features::saves::{SaveResult, SavedGames};
use crate::features::scenes::Scenes;
use crate::features::scripting::Scripting;
use crate::features::streaming::{Airlock, AirlockNut, AirlockOpened, Streaming};
use crate::features::timers::{Timers, Timing};
use crate::features::tweens::{TweenFinished, Tweener, Tweening, Tweens};
use crate::world::{BuiltinNut, Component, NutType, Stage, Task, World};

pub(super) struct BuiltinFeatures;

impl Plugin for BuiltinFeatures {
    fn build(self, mut app: App) -> App {
        app.types.of_features.insert(ContactWatchers::default());
        app.optional::<Appearance>("$appearance")
            .optional::<Animation>("$animation")
            .optional::<Socket>("$socket")
            .optional::<Tweening>("$tweening")
            .feature::<Rendering>()
            .builtin::<MeshNut>()
            .builtin::<LightNut>()
            .builtin::<CameraNut>()
            .builtin::<EnvironmentNut>()
            .register_yielding::<ParticlesNut>(ParticlesNut::NAME)
            .component::<ParticlesNut>(ParticlesNut::NAME)
            .component::<EmitterClock>("$emitterClock")
            .notice::<ParticlesFinished>("$particlesFinished")
            .feature::<Simulation>()
            .builtin::<PhysicsNut>()
            .builtin::<CharacterNut>()
            .register_yielding::<JointNut>(JointNut::NAME)
            .component::<JointNut>(JointNut::NAME)
            .component::<JointAnchors>("$jointAnchors")
            .notice::<JointBroke>("$jointBroke")
            .task(Task::each("characters", Stage::Physics, CharacterNut::step))
            .task(Task::exclusive("physics", Stage::Physics, World::step_physics))
            .feature::<Interpolation>()
            .feature::<Scripting>()
            // These follow the scripts, whose changes then count in the same frame as Rust's.
            .feature::<Timing>()
            .component::<Timers>(Timers::NAME)
            .feature::<Tweener>()
            .component::<Tweens>("$tweens")
            .notice::<TweenFinished>("$tweenFinished")
            .feature::<Animating>()
            .component::<AnimatedModel>("$animated")
            .component::<PlacedSocket>("$placedSocket")
            .component::<MovedNode>("$movedNode")
            .component::<DeformedNode>("$deformedNode")
            .notice::<AnimationEvent>("$animationEvent")
            .notice::<AnimationFinished>("$animationFinished")
            .feature::<Scenes>()
            .feature::<Streaming>()
            .register::<AirlockNut>("AirlockNut")
            .component::<Airlock>("Airlock")
            .notice::<AirlockOpened>("$airlockOpened")
            .task(Task::exclusive("streaming", Stage::First, World::advance_attachments))
            .feature::<SavedGames>()
            .notice::<SaveResult>("$saveResult")
    }
}

impl App {
    /// Adds a component whose fields are properties of every spatial type.
    fn optional<C: Component>(mut self, name: &str) -> Self {
        let added = self.types.add_optional_component::<C>(name);
        self.check(added)
    }

    /// Adds a built-in type both as a type of nut and as a component.
    fn builtin<T: BuiltinNut + NutType + Component>(self) -> Self {
        self.register::<T>(T::NAME).component::<T>(T::NAME)
    }
}

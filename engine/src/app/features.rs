//! The engine's own features, which every game has. They are added as any other plugin is.

use super::{App, Plugin};
use crate::airlock::{Airlock, AirlockNut};
use crate::drawing::EnvironmentNut;
use crate::scripts::Task;
use crate::types::{Builtin, CameraNut, CharacterNut, LightNut, MeshNut, PhysicsNut, Stage};
use crate::world::World;

pub(super) struct Rendering;
pub(super) struct Physics;
pub(super) struct Streaming;

impl Plugin for Rendering {
    fn build(self, app: App) -> App {
        app.register::<MeshNut>(MeshNut::NAME)
            .component::<MeshNut>(MeshNut::NAME)
            .register::<LightNut>(LightNut::NAME)
            .component::<LightNut>(LightNut::NAME)
            .register::<CameraNut>(CameraNut::NAME)
            .component::<CameraNut>(CameraNut::NAME)
            .register::<EnvironmentNut>(EnvironmentNut::NAME)
            .component::<EnvironmentNut>(EnvironmentNut::NAME)
    }
}

impl Plugin for Physics {
    fn build(self, app: App) -> App {
        app.register::<PhysicsNut>(PhysicsNut::NAME)
            .component::<PhysicsNut>(PhysicsNut::NAME)
            .register::<CharacterNut>(CharacterNut::NAME)
            .component::<CharacterNut>(CharacterNut::NAME)
            .task(Task::each("characters", Stage::Physics, CharacterNut::step))
            .task(Task::exclusive("physics", Stage::Physics, World::step_physics))
    }
}

impl Plugin for Streaming {
    fn build(self, app: App) -> App {
        app.register::<AirlockNut>("AirlockNut")
            .component::<Airlock>("Airlock")
            .task(Task::exclusive("streaming", Stage::First, World::advance_attachments))
    }
}

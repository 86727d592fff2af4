//! Rendering: describes a world's meshes, lights, cameras and passes to the render frontend once a
//! frame. `record` is the entry point. Culling and the GPU backend are in `scurry_render`.

mod batches;
mod cameras;
mod colliders;
mod components;
mod environment;
mod immediate;
mod lights;
mod materials;
mod outlines;
mod passes;
mod picking;
mod record;
mod settings;
mod targets;
mod transforms;

pub use components::{CameraNut, LightNut, LightType, MeshNut};
pub use environment::EnvironmentNut;
pub use passes::{PassPlace, RenderPasses, RenderPreset};
pub use picking::Ray;
pub(crate) use record::SceneRenderer;
pub use targets::PictureTarget;

use crate::base::StateHasher;
use crate::world::{ChangeTracker, ChangedResources, Feature, Snapshot, World};
use immediate::ImmediateDraw;
use passes::AddedPass;
use targets::RenderTargets;

/// One world's rendering feature. Drawing never affects the game, so there is nothing to hash.
pub(crate) struct Rendering {
    meshes: ChangeTracker<MeshNut>,
}

/// The rendering data that all of an engine's worlds share.
#[derive(Default)]
pub(crate) struct RenderService {
    /// The options that a scene's `EnvironmentNut` can override.
    pub environment: EnvironmentNut,
    pub immediate: ImmediateDraw,
    pub targets: RenderTargets,
    picture_target: Option<PictureTarget>,
    added_passes: Vec<AddedPass>,
    /// The identities of the resources that have changed since the last recorded frame.
    changed_resources: Vec<usize>,
}

impl Feature for Rendering {
    const NAME: &str = "Rendering";
    type Checkpoint = ();

    fn new(world: &mut World) -> Self {
        // Writes alone are tracked: the frontend reads which nuts are live from the tree's flags.
        Self { meshes: world.snapshot.components.of_mut().track_writes() }
    }

    fn resources_changed(world: &mut World, resources: &ChangedResources) {
        world.render_service_mut().changed_resources.extend(&resources.identities);
    }

    fn checkpoint(&self, _: &Snapshot) {}

    fn restore(_: &mut World, _: &()) {}

    fn hash(&self, _: &Snapshot, _: &mut StateHasher) {}
}

impl RenderService {
    pub fn new(environment: EnvironmentNut) -> Self {
        Self { environment, ..Self::default() }
    }
}

impl Snapshot {
    pub(crate) fn render_service(&self) -> &RenderService {
        self.services.of_features.of()
    }
}

impl World {
    pub(crate) fn render_service_mut(&mut self) -> &mut RenderService {
        self.snapshot.services.of_features.of_mut()
    }
}

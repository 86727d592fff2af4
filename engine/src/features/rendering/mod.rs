//! Meshes, lights, cameras and passes: from a world to the render frontend.

mod batches;
mod cameras;
mod colliders;
mod components;
mod environment;
mod immediate;
mod lights;
mod outlines;
mod passes;
mod picking;
mod placements;
mod record;
mod settings;
mod targets;

pub use components::{CameraNut, LightNut, LightType, MeshNut};
pub use environment::EnvironmentNut;
pub use passes::{PassPlace, RenderPasses, RenderPreset};
pub use picking::Ray;
pub(crate) use record::SceneRenderer;
pub use targets::PictureTarget;

use crate::base::serialize::StateHasher;
use crate::world::{ChangeTracker, ChangedResources, Feature, Snapshot, World};
use immediate::ImmediateDraw;
use passes::AddedPass;
use targets::RenderTargets;

/// One world's part in rendering. Nothing that is drawn affects the game, so it has no state.
pub(crate) struct Rendering {
    meshes: ChangeTracker<MeshNut>,
}

/// What is drawn in every state, and belongs to no nut.
#[derive(Default)]
pub(crate) struct RenderService {
    /// The options that a scene's `EnvironmentNut` can override.
    pub environment: EnvironmentNut,
    pub immediate: ImmediateDraw,
    pub targets: RenderTargets,
    picture_target: Option<PictureTarget>,
    added_passes: Vec<AddedPass>,
    /// The identities of the resources that have got new values since the last picture.
    changed_resources: Vec<usize>,
}

impl Feature for Rendering {
    fn new(world: &mut World) -> Self {
        // The frontend reads from the tree's flags which nuts are live.
        Self { meshes: world.snapshot.components.of_mut().track_writes() }
    }

    fn resources_changed(world: &mut World, resources: &ChangedResources) {
        world.render_service_mut().changed_resources.extend(&resources.identities);
    }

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

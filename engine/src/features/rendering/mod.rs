//! Rendering: describes a world's meshes, lights, cameras and passes to the render frontend once a
//! frame. `record` is the entry point. Culling and the GPU backend are in `scurry_render`.

mod appearance;
mod batches;
mod cameras;
mod colliders;
mod components;
mod emission;
mod environment;
mod immediate;
mod lights;
mod materials;
mod outlines;
mod particles;
mod passes;
mod picking;
mod record;
mod settings;
mod styles;
mod targets;
mod transforms;

pub use appearance::Appearance;
pub use components::{CameraNut, LightNut, LightType, MeshNut};
pub(crate) use emission::EmitterClock;
pub use emission::ParticlesFinished;
pub use environment::EnvironmentNut;
pub use particles::ParticlesNut;
pub use passes::{PassPlace, RenderPasses, RenderPreset};
pub use picking::Ray;
pub(crate) use record::SceneRenderer;
pub use targets::PictureTarget;

use crate::base::{NutId, StateHasher, Transform};
use crate::world::{
    ChangeTracker, ChangedResources, Feature, HookPass, Snapshot, Stage, TreeChanges, World,
};
use immediate::ImmediateDraw;
use passes::AddedPass;
use scurry_assets::{Handle, Texture};
use scurry_render::DebugView;
use styles::Styles;
use targets::RenderTargets;

/// One world's rendering feature. Drawing never affects the game, so there is nothing to hash.
pub(crate) struct Rendering {
    meshes: ChangeTracker<MeshNut>,
    appearances: ChangeTracker<Appearance>,
    styles: Styles,
    /// A saved game has replaced the nuts since the last picture, and may have the same ids.
    is_replaced: bool,
}

/// The rendering data that all of an engine's worlds share.
#[derive(Default)]
pub(crate) struct RenderService {
    /// The options that a scene's `EnvironmentNut` can override.
    pub environment: EnvironmentNut,
    pub immediate: ImmediateDraw,
    pub targets: RenderTargets,
    picture_target: Option<PictureTarget>,
    /// A tool's camera, which takes the place of the window's.
    picture_eye: Option<(Transform, CameraNut)>,
    /// A texture into which the window's camera also draws a channel of its G-buffer.
    channel_target: Option<(Handle<Texture>, DebugView)>,
    /// Whether a tool has found that this frame would look like the last.
    is_unchanged: bool,
    added_passes: Vec<AddedPass>,
    /// The identities of the resources that have changed since the last recorded frame.
    changed_resources: Vec<usize>,
}

impl Feature for Rendering {
    const NAME: &str = "Rendering";
    type Checkpoint = ();

    fn new(world: &mut World) -> Self {
        // Writes alone are tracked: the frontend reads which nuts are live from the tree's flags.
        let components = &mut world.snapshot.components;
        let appearances = components.builtin_mut().track_writes();
        Self {
            meshes: components.of_mut().track_writes(),
            appearances,
            styles: Styles::default(),
            is_replaced: false,
        }
    }

    fn sync(world: &mut World, changes: &TreeChanges) {
        world.styles_mut().follow(changes);
    }

    fn after_hooks(world: &mut World, pass: HookPass<'_>) {
        if let HookPass::Stage(Stage::Update) = pass {
            world.each_running::<ParticlesNut>(World::advance_emitter);
        }
    }

    fn nuts_freed(world: &mut World, nuts: &[NutId]) {
        let rendering: &mut Self = world.snapshot.features.of_mut();
        rendering.styles.forget(nuts);
        rendering.is_replaced |= nuts == [NutId::ROOT];
    }

    fn resources_changed(world: &mut World, resources: &ChangedResources) {
        world.render_service_mut().changed_resources.extend(&resources.identities);
    }

    fn checkpoint(&self, _: &Snapshot) {}

    fn restore(world: &mut World, _: &()) {
        let mut styles = std::mem::take(world.styles_mut());
        styles.invalidate(world);
        *world.styles_mut() = styles;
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

    /// The styles, as of the latest picture.
    fn styles(&self) -> &Styles {
        &self.features.of::<Rendering>().styles
    }
}

impl World {
    pub(crate) fn render_service_mut(&mut self) -> &mut RenderService {
        self.snapshot.services.of_features.of_mut()
    }

    fn styles_mut(&mut self) -> &mut Styles {
        &mut self.snapshot.features.of_mut::<Rendering>().styles
    }
}

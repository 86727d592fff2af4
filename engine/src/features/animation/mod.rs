//! Animation: moves the clocks of a world's models, and places what follows their bones.
//!
//! ```text
//! fixed_update > clocks of models that walk a CharacterNut > characters > physics
//! update       > all other clocks > sockets > late_update > .. > late changes > record: poses
//! ```
//!
//! All state is in components. A pose is no state: it is worked out for a socket, for a hook that
//! asks, and for a mesh that a view sees, and then thrown away.

mod animator;
mod clocks;
mod components;
mod drawn;
mod libraries;
mod limbs;
mod ragdoll;
mod reading;
mod sockets;

pub use animator::Animator;
pub use clocks::{AnimationEvent, AnimationFinished};
pub(crate) use components::{AnimatedModel, DeformedNode, MovedNode, PlacedSocket};
pub use components::{Animation, Socket};
pub(crate) use drawn::DrawnPoses;
pub(crate) use libraries::{library_of, unknown_name};
pub use reading::Animated;

use crate::base::StateHasher;
use crate::world::{ChangedResources, Feature, HookPass, Snapshot, Stage, TreeChanges, World};
use clocks::{Clock, Outcome};
use libraries::Libraries;
use scurry_profiling::Phase;
use sockets::Follower;

/// One world's animation feature. It holds only caches and buffers.
#[derive(Default)]
pub(crate) struct Animating {
    libraries: Libraries,
    /// One list for each page of models.
    outcomes: Vec<Vec<Outcome>>,
    followers: Vec<Follower>,
    /// Nuts have come or changed parents since sockets were last placed.
    has_new_nuts: bool,
}

impl Feature for Animating {
    const NAME: &str = "Animation";
    type Checkpoint = ();

    fn new(_: &mut World) -> Self {
        Self::default()
    }

    fn sync(world: &mut World, TreeChanges { woke, reparented, .. }: &TreeChanges) {
        if !woke.is_empty() || !reparented.is_empty() {
            world.animating_mut().has_new_nuts = true;
            world.place_new_sockets();
        }
    }

    fn after_hooks(world: &mut World, pass: HookPass<'_>) {
        match pass {
            _ if world.animated_models().len() == 0 => {}
            HookPass::Stage(Stage::FixedUpdate) => {
                world.timed(Phase::Animation, |world| world.advance_models(Clock::FixedStep));
            }
            HookPass::Stage(Stage::Update) => world.timed(Phase::Animation, |world| {
                world.advance_models(Clock::Frame);
                world.place_followers();
            }),
            _ => {}
        }
    }

    /// Lets what has changed since `update` show in this frame's picture.
    fn frame_ended(world: &mut World) {
        let has_models = world.animated_models().len() > 0;
        if has_models && world.advance_models(Clock::Still) | world.animating().has_new_nuts {
            world.place_followers();
        }
        world.animating_mut().libraries.sweep();
    }

    fn resources_changed(world: &mut World, _: &ChangedResources) {
        world.animating_mut().libraries.forget_changed();
    }

    fn checkpoint(&self, _: &Snapshot) {}

    fn restore(_: &mut World, _: &()) {}

    fn hash(&self, _: &Snapshot, _: &mut StateHasher) {}

    fn drop_scratch(&mut self) {
        *self = Self { has_new_nuts: self.has_new_nuts, ..Self::default() };
    }
}

impl Snapshot {
    fn animating(&self) -> &Animating {
        self.features.of()
    }
}

impl World {
    fn animating_mut(&mut self) -> &mut Animating {
        self.snapshot.features.of_mut()
    }
}

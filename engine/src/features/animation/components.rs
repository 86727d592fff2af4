//! The components of animation. A model's file gives its nuts those whose names start with `$`.

use crate::base::{Flag, NutId, Sparse};
use crate::world::{Component, Snapshot, properties};
use scurry_animation::{Playback, StateMachine};
use scurry_assets::{Handle, Model};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

properties! {
    /// What a placed model plays. Its fields are properties of every type that is based on
    /// [`WorldNut`](crate::WorldNut), and a nut has this component once one of them is set.
    Animation {
        /// The clip or the state that it starts with. Setting another cross-fades to that.
        animation: String = String::new();
        /// Multiplies the speed of all that it plays. At 0 it holds its pose.
        animation_speed: f32 = 1.0;
        /// Other model files, whose clips it plays on its own bones of the same names.
        animation_files: Vec<Handle<Model>> = Vec::new();
        /// An .animator file, which chooses what it plays by parameters.
        state_machine: Option<Handle<StateMachine>> = None;
        /// The bone whose travel over the ground moves the character, in place of moving the pose.
        root_motion: String = String::new();
        /// Whether that bone's turn about the vertical turns the character too.
        root_turning: bool = false;
    }
}

properties! {
    /// Carries a nut on a bone of its parent, which is a placed model. Like [`Animation`], it comes
    /// with its property.
    Socket {
        /// The bone of its parent that it follows. That replaces its own transform.
        bone: String = String::new();
    }
}

/// On the root of a placed model that has a rig.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct AnimatedModel {
    pub model: Option<Handle<Model>>,
    pub playback: Playback,
    /// While it is a ragdoll: each bone that has a body, with that body's nut. Parents come first.
    pub limbs: Vec<(SmolStr, NutId)>,
}

/// On a socket that has been put on a bone of this model. Until then it goes there by teleport.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct PlacedSocket {
    pub model: NutId,
}

/// On a model's nut that moves as a whole.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct MovedNode {
    pub joint: SmolStr,
    /// How many nuts up the model's root is.
    pub depth: u32,
    /// Whether its transform is in the model's space, and not in that of its joint's parent.
    pub is_carried: bool,
    /// Whether animation has its transform now. Otherwise that is the game's to set.
    pub is_driven: bool,
}

/// On a model's nut whose mesh has a skin or morph targets.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct DeformedNode {
    pub mesh: SmolStr,
    /// How many nuts up the model's root is.
    pub depth: u32,
}

impl Component for AnimatedModel {}
impl Component for PlacedSocket {}
impl Component for MovedNode {}
impl Component for DeformedNode {}

/// The [`Animation`] of a model that has none.
pub(super) static NO_ANIMATION: Animation = Animation {
    animation: String::new(),
    animation_speed: 1.0,
    animation_files: Vec::new(),
    state_machine: None,
    root_motion: String::new(),
    root_turning: false,
};

impl Snapshot {
    #[inline]
    pub(super) fn animated_models(&self) -> &Sparse<AnimatedModel> {
        self.components.builtin::<AnimatedModel>()
    }

    /// Each slot with a `C` whose model is live, after that model's slot. `depth` says how far up it is.
    pub(super) fn parts_of_models<C: Component>(
        &self,
        depth: impl Fn(&C) -> u32,
    ) -> impl Iterator<Item = (u32, u32, &C)> {
        let models = self.animated_models();
        self.components.builtin::<C>().iter().filter_map(move |(slot, part)| {
            let is_live = self.tree.has(slot, Flag::Live);
            let model = is_live.then(|| self.tree.lineage(slot).nth(depth(part) as usize))??;
            models.contains(model).then_some((model, slot, part))
        })
    }

    /// The slot of a nut's model: its own, or else that of its first child that is one.
    pub(super) fn model_of(&self, slot: u32) -> Option<u32> {
        let models = self.animated_models();
        std::iter::once(slot).chain(self.tree.children(slot)).find(|&it| models.contains(it))
    }
}

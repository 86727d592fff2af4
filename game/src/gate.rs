//! Hinges with motors, and hearing that a level has streamed in.

use scurry::prelude::*;
use scurry::{AirlockOpened, JointNut};
use scurry_audio::{Sound, Sounds};

/// The parent of an `AirlockNut`. Keeps its doors locked until the airlock's level is live, and
/// then swings them open. The doors are dynamic bodies, so the hero can still push them about.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Gate {
    /// The doors' joints, each locked by `"limits": [0, 0]`.
    hinges: Vec<NutId>,
    /// The radians by which a door opens.
    swing: f32,
    sound: Sound,
}

impl Nut for Gate {
    type Base = WorldNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<AirlockOpened>();
    }
}

impl Receive<AirlockOpened> for Gate {
    fn receive(&mut self, cx: &mut Context, _: &AirlockOpened) {
        let swing = self.swing;
        for &hinge in &self.hinges {
            cx.edit(hinge).modify_component(move |hinge: &mut JointNut| {
                (hinge.limits, hinge.motor_target) = (None, Some(swing));
            });
        }
        cx.play_sound(self.sound.at(cx.global_position()));
    }
}

//! Reading another nut's component, and a body that a script moves.

use scurry::prelude::*;
use scurry::{Airlock, AirlockState};
use scurry_audio::{Sound, Sounds};

/// Metres a second.
const SPEED: f32 = 5.0;

/// A kinematic body that slides open once the level behind it has loaded.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Door {
    /// The path of the `AirlockNut` that the door waits for.
    airlock: String,
    /// The door's position when fully open.
    open_position: Vec3,
    sound: Sound,
    opening: bool,
}

impl Nut for Door {
    type Base = PhysicsNut;

    fn fixed_update(&mut self, cx: &mut Context) {
        let Some(airlock) = cx.find(&self.airlock).and_then(NutRef::get::<Airlock>) else { return };
        if airlock.state == AirlockState::Open && cx.position() != self.open_position {
            if !std::mem::replace(&mut self.opening, true) {
                cx.play_sound(self.sound.at(cx.global_position()));
            }
            cx.set_position(cx.position().move_towards(self.open_position, SPEED * cx.dt()));
        }
    }
}

//! Changing an extension.

use crate::hero::PLAYER_PATH;
use crate::round::Round;
use scurry::prelude::*;
use scurry_audio::{Sound, Sounds};

/// Radians a second.
const SPIN: f32 = 0.8;

/// A mesh that turns, and wins the round for a player that comes near.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Prize {
    /// The pickup distance, in metres.
    reach: f32,
    sound: Sound,
}

impl Nut for Prize {
    type Base = MeshNut;

    fn update(&mut self, cx: &mut Context) {
        cx.rotate(Space::Global, Vec3::Y, SPIN * cx.dt());
        let Some(player) = cx.find(PLAYER_PATH) else { return };
        if player.global_position().distance(cx.global_position()) < self.reach {
            cx.play_sound(&self.sound);
            cx.modify_extension(|round: &mut Round| round.won = true);
            cx.destroy();
        }
    }
}

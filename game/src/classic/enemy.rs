//! Reading another nut, and changing one.

use super::bullet::Bullet;
use super::player::Player;
use super::shard::Shard;
use crate::hero::{KILL_HEIGHT, PLAYER_PATH};
use crate::round::Round;
use scurry::prelude::*;
use scurry_audio::{Sound, Sounds};

/// The seconds between two stings.
const STING_INTERVAL: f32 = 1.0;

/// Chases the player until a bullet hits it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Enemy {
    /// Metres a second.
    speed: f32,
    /// The distance within which the enemy gives chase, in metres. `None` is unlimited.
    sight: Option<f32>,
    /// The knockback impulse of a sting.
    shove: f32,
    /// How many shards the enemy bursts into.
    shards: u8,
    sting_sound: Sound,
    burst_sound: Sound,
    /// The seconds until the next sting. `None` unless the enemy touches the player.
    next_sting: Option<f32>,
}

impl Nut for Enemy {
    type Base = PhysicsNut;

    fn ready(&mut self, cx: &mut Context) {
        if let Some(body) = cx.get_mut::<PhysicsNut>() {
            body.lock_rotation = [true; 3];
        }
    }

    fn fixed_update(&mut self, cx: &mut Context) {
        let here = cx.global_position();
        if here.y < KILL_HEIGHT {
            return cx.destroy();
        }
        let Some(player) = cx.find(PLAYER_PATH) else { return };
        if let Some(wait) = &mut self.next_sting {
            *wait -= cx.dt();
        }
        if self.next_sting.is_some_and(|wait| wait <= 0.0) {
            self.sting(cx, player.id());
        }
        let toward = (player.global_position() - here).with_y(0.0);
        if self.sight.is_none_or(|sight| toward.length() < sight) {
            let velocity = toward.normalize_or_zero() * self.speed;
            cx.set_linear_velocity(velocity.with_y(cx.linear_velocity().y));
            cx.look_at(here + toward);
        }
    }

    fn collision_start(&mut self, cx: &mut Context, hit: &Collision) {
        if hit.other_is::<Player>() {
            self.sting(cx, hit.other);
        } else if hit.other_is::<Bullet>() {
            Shard::scatter(cx, self.shards);
            cx.modify_extension(|round: &mut Round| round.popped += 1);
            cx.play_sound(self.burst_sound.at(hit.point));
            cx.destroy();
        }
    }

    fn collision_end(&mut self, _: &mut Context, hit: &Collision) {
        if hit.other_is::<Player>() {
            self.next_sting = None;
        }
    }
}

impl Enemy {
    fn sting(&mut self, cx: &mut Context, player: NutId) {
        self.next_sting = Some(STING_INTERVAL);
        let impulse = (cx.forward() + Vec3::Y) * self.shove;
        cx.edit(player).add_impulse(impulse);
        cx.modify_extension(|round: &mut Round| round.health = round.health.saturating_sub(1));
        cx.play_sound(&self.sting_sound);
    }
}

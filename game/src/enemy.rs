//! Reading another nut, and changing one.

use crate::bullet::Bullet;
use crate::player::{ABYSS, PLAYER_PATH, Player};
use crate::shard::Shard;
use scurry::prelude::*;

/// Chases the player until a bullet hits it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Enemy {
    /// Metres a second.
    speed: f32,
    /// How far it sees, in metres. With none, it sees everything.
    sight: Option<f32>,
    /// The impulse with which it throws the player back.
    shove: f32,
    /// How many pieces it bursts into.
    shards: u8,
}

impl Nut for Enemy {
    type Base = PhysicsNut;

    fn ready(&mut self, cx: &mut Context) {
        if let Some(body) = cx.get_mut::<PhysicsNut>() {
            body.lock_rotation = [true; 3];
        }
    }

    fn fixed_update(&mut self, cx: &mut Context) {
        let here: Vec3 = cx.global_position();
        if here.y < ABYSS {
            return cx.destroy();
        }
        let Some(player) = cx.find(PLAYER_PATH) else { return };
        let toward: Vec3 = (player.global_position() - here).with_y(0.0);
        if self.sight.is_none_or(|sight: f32| toward.length() < sight) {
            let velocity: Vec3 = toward.normalize_or_zero() * self.speed;
            cx.set_linear_velocity(velocity.with_y(cx.linear_velocity().y));
            cx.look_at(here + toward);
        }
    }

    fn collision_start(&mut self, cx: &mut Context, hit: &Collision) {
        if hit.other_is::<Player>() {
            let impulse: Vec3 = (cx.forward() + Vec3::Y) * self.shove;
            cx.edit(hit.other).add_impulse(impulse);
        } else if hit.other_is::<Bullet>() {
            Shard::scatter(cx, self.shards);
            cx.destroy();
        }
    }
}

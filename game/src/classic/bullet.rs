//! A fast body, and a collision hook.

use super::player::PLAYER_LAYER;
use scurry::prelude::*;

/// Metres a second.
const SPEED: f32 = 100.0;

/// The seconds until a bullet that has hit nothing is destroyed.
const LIFETIME: f32 = 3.0;

/// Flies straight ahead until it hits something.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Bullet {
    age: f32,
}

impl Nut for Bullet {
    type Base = PhysicsNut;

    fn ready(&mut self, cx: &mut Context) {
        if let Some(body) = cx.get_mut::<PhysicsNut>() {
            body.mask &= !PLAYER_LAYER;
            // A bullet covers 1.7 m in a step, and would otherwise tunnel through an enemy.
            body.continuous = true;
        }
        cx.set_linear_velocity(cx.forward() * SPEED);
    }

    fn update(&mut self, cx: &mut Context) {
        self.age += cx.dt();
        if self.age > LIFETIME {
            cx.destroy();
        }
    }

    fn collision_start(&mut self, cx: &mut Context, hit: &Collision) {
        if !hit.trigger {
            cx.destroy();
        }
    }
}

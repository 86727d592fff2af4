//! The types of a first-person shooter, which `--project` needs to play Squirrel Engine's example
//! and the levels of Scurry 0.1. This game's own levels use none of them, so a copy can drop them.
//!
//! Q locks the mouse and E frees it, and K turns the player's collider into a ball.

mod airlock_scene_loading;
mod bullet;
mod door;
mod enemy;
mod fpv_camera;
pub mod music_button;
mod player;
mod shard;

use scurry::prelude::*;

/// Registers each of the types under the name that those projects use.
pub struct ClassicPlugin;

impl Plugin for ClassicPlugin {
    fn build(self, app: App) -> App {
        app.register::<player::Player>("Player")
            .register::<bullet::Bullet>("Bullet")
            .register::<enemy::Enemy>("Enemy")
            .register::<shard::Shard>("Shard")
            .register::<door::Door>("Door")
            .register::<fpv_camera::FpvCamera>("FPVCamera")
            .register::<airlock_scene_loading::AirlockSceneLoading>("AirlockSceneLoading")
    }
}

//! A small shooter, to play and to copy. Each file here is one type of nut, and the levels in
//! `Resources/` name them.
//!
//! Q locks the mouse and E frees it. WASD walks, Space jumps, a left click shoots and Escape quits.
//! K turns the player's collider into a ball, and G logs how full the pools are.

mod airlock_scene_loading;
mod bullet;
mod door;
mod enemy;
mod fpv_camera;
mod nest;
mod player;
mod shard;

use scurry::prelude::*;

fn main() -> ExitCode {
    App::from_args()
        .project(env!("CARGO_MANIFEST_DIR"))
        .register::<player::Player>("Player")
        .register::<bullet::Bullet>("Bullet")
        .register::<enemy::Enemy>("Enemy")
        .register::<shard::Shard>("Shard")
        .register::<nest::Nest>("Nest")
        .register::<door::Door>("Door")
        .register::<fpv_camera::FpvCamera>("FPVCamera")
        .register::<airlock_scene_loading::AirlockSceneLoading>("AirlockSceneLoading")
        .run()
}

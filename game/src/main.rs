//! A small shooter, to play and to copy. Each file here is one type of nut, which the levels in
//! `Resources/` use. Get through the airlock, and reach the golden acorn in the forest.
//!
//! Besides the actions below, Q locks the mouse and E frees it, and K turns the player's collider
//! into a ball.

mod airlock_scene_loading;
mod bullet;
mod door;
mod enemy;
mod fpv_camera;
mod hud;
mod main_menu;
mod nest;
mod pause_menu;
mod player;
mod prize;
mod round;
mod shard;

use scurry::prelude::*;
use scurry_audio::AudioPlugin;
use scurry_gui::GuiPlugin;

fn main() -> ExitCode {
    let app = App::from_args().project(env!("CARGO_MANIFEST_DIR"));
    #[cfg(feature = "editor")]
    let app = app.plugin(scurry_editor::EditorPlugin);
    app.plugin(AudioPlugin::default())
        .plugin(GuiPlugin)
        .action("walk", &["W", "-S", "PadLeftY"])
        .action("strafe", &["D", "-A", "PadLeftX"])
        .action("turn", &["Right", "-Left", "PadRightX"])
        .action("look", &["Up", "-Down", "PadRightY"])
        .action("jump", &["Space", "PadSouth"])
        .action("shoot", &["MouseLeft", "PadRightTrigger"])
        .action("pause", &["Escape", "PadStart"])
        .action("stats", &["G", "PadSelect"])
        .extension::<round::Round>("Round")
        .register::<player::Player>("Player")
        .register::<bullet::Bullet>("Bullet")
        .register::<enemy::Enemy>("Enemy")
        .register::<shard::Shard>("Shard")
        .register::<nest::Nest>("Nest")
        .register::<door::Door>("Door")
        .register::<prize::Prize>("Prize")
        .register::<hud::Hud>("Hud")
        .register::<main_menu::MainMenu>("MainMenu")
        .register::<pause_menu::PauseMenu>("PauseMenu")
        .register::<fpv_camera::FpvCamera>("FPVCamera")
        .register::<airlock_scene_loading::AirlockSceneLoading>("AirlockSceneLoading")
        .run()
}

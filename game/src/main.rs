//! A small game, to play and to copy. A squirrel runs through a gate, and throws bursting acorns at
//! hundreds of burrs on its way to the golden acorn under the great oak.
//!
//! Most files here are one type of nut. The scenes in `Resources/` place the
//! types, and `tools/` made the models, the landscape and the sounds.

mod acorn;
mod aim;
mod burr;
mod chase_camera;
mod classic;
mod gate;
mod hero;
mod hud;
mod main_menu;
mod nest;
mod pause_menu;
mod prize;
mod rewind;
mod round;
mod settings_menu;

use scurry::prelude::*;
use scurry_audio::AudioPlugin;
use scurry_gui::GuiPlugin;
use scurry_navigation::NavigationPlugin;

fn main() -> ExitCode {
    let app = App::from_args().project(env!("CARGO_MANIFEST_DIR"));
    #[cfg(feature = "editor")]
    let app = app.plugin(scurry_editor::EditorPlugin);
    app.plugin(AudioPlugin::default())
        .plugin(GuiPlugin)
        .plugin(NavigationPlugin)
        .plugin(classic::ClassicPlugin)
        .action("walk", &["W", "-S", "PadLeftY"])
        .action("strafe", &["D", "-A", "PadLeftX"])
        .action("turn", &["Right", "-Left", "PadRightX"])
        .action("look", &["Up", "-Down", "PadRightY"])
        .action("jump", &["Space", "PadSouth"])
        .action("shoot", &["MouseLeft", "PadRightTrigger"])
        .action("rewind", &["R", "PadLeftTrigger"])
        .action("pause", &["Escape", "PadStart"])
        .action("stats", &["G", "PadSelect"])
        .extension::<round::Round>("Round")
        .register::<hero::Hero>("Hero")
        .register::<chase_camera::ChaseCamera>("ChaseCamera")
        .register::<acorn::Acorn>("Acorn")
        .register::<burr::Burr>("Burr")
        .message::<burr::Vanish>("vanish")
        .register::<nest::Nest>("Nest")
        .register::<gate::Gate>("Gate")
        .register::<prize::Prize>("Prize")
        .register::<rewind::Rewind>("Rewind")
        .register::<hud::Hud>("Hud")
        .register::<main_menu::MainMenu>("MainMenu")
        .register::<pause_menu::PauseMenu>("PauseMenu")
        .register::<settings_menu::SettingsMenu>("SettingsMenu")
        .run()
}

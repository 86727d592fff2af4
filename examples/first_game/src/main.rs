//! `cargo run` plays the game, `cargo test` tests it, and `cargo run -- --help` lists its flags.
//! After changing a type's fields, `cargo run -- --schema schemas` tells your text editor.

mod coin;
mod hero;
mod spinner;

use scurry::prelude::*;
use scurry_audio::AudioPlugin;
use scurry_gui::GuiPlugin;

/// Adds the game's plugins and types to the engine. Scenes refer to the types by these names.
fn game(app: App) -> App {
    #[cfg(feature = "editor")]
    let app = app.plugin(scurry_editor::EditorPlugin);
    app.plugin(AudioPlugin::default())
        .plugin(GuiPlugin)
        .register::<spinner::Spinner>("Spinner")
        .register::<hero::Hero>("Hero")
        .register::<coin::Coin>("Coin")
        .action("right", &["D", "-A", "PadLeftX"])
        .action("forward", &["W", "-S", "PadLeftY"])
        .action("jump", &["Space", "PadSouth"])
}

fn main() -> ExitCode {
    game(App::from_args()).run()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn walking_forward_takes_one_coin() -> Result<(), scurry::Error> {
        let app = App::new().project(env!("CARGO_MANIFEST_DIR")).strict();
        let mut engine = game(app.args(["--verify-rollback", "3"])).build()?;
        engine.input(scurry::InputEvent::Press(Key::W));
        for _ in 0..90 {
            engine.step()?;
        }
        let hero = engine.world().find("/Level/Hero").unwrap().id();
        assert_eq!(engine.world().property(hero, "coins")?, 1);
        Ok(())
    }

    /// A test needs no window and no GPU. With `--verify-rollback` it plays each frame again, and
    /// fails if the game has state that a checkpoint misses.
    #[test]
    fn the_cube_turns() -> Result<(), scurry::Error> {
        let app = App::new().project(env!("CARGO_MANIFEST_DIR")).strict();
        let app = app.args(["--verify-rollback", "3"]);
        let mut engine = game(app).option("On Load Nut", "Resources/main.nut").build()?;
        for _ in 0..60 {
            engine.step()?;
        }
        let cube = engine.world().find("/Scene/Cube").unwrap();
        let turned = cube.rotation().angle_between(Quat::IDENTITY);
        assert!((turned - 1.5).abs() < 0.01, "it turned by {turned} radians in a second");
        Ok(())
    }
}

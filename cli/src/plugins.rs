//! What a project with no Rust of its own can use. The tool and the player share this file.

use scurry::App;
use scurry_audio::AudioPlugin;
use scurry_gui::GuiPlugin;

pub fn add(app: App) -> App {
    let app = app.plugin(AudioPlugin::default()).plugin(GuiPlugin);
    #[cfg(feature = "lua")]
    let app = app.plugin(scurry_lua::LuaPlugin::default());
    app
}

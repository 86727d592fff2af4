//! The code that the `scurry` tool and `scurry-player` share.

#[cfg(doctest)]
mod manual;

use scurry::App;
use scurry_audio::AudioPlugin;
use scurry_gui::GuiPlugin;
use scurry_navigation::NavigationPlugin;

/// Adds the plugins that a project with no Rust of its own can use.
pub fn add_plugins(app: App) -> App {
    let app = app.plugin(AudioPlugin::default()).plugin(GuiPlugin).plugin(NavigationPlugin);
    #[cfg(feature = "lua")]
    let app = app.plugin(scurry_lua::LuaPlugin::default());
    app
}

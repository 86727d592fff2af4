//! Lua scripts for Scurry, on every core. `docs/lua.md` is the manual.
//!
//! ```no_run
//! use scurry::prelude::*;
//! use scurry_lua::LuaPlugin;
//!
//! fn main() -> ExitCode {
//!     App::from_args().plugin(LuaPlugin::default()).run()
//! }
//! ```
//!
//! Any nut can then name a script, as in `"script": "./Resources/rise.lua", "speed": 2`:
//!
//! ```lua
//! local Rise = { speed = 1 }
//! function Rise:update(cx)
//!   cx:translate(vec3(0, self.speed * cx.dt, 0))
//! end
//! return Rise
//! ```
//!
//! # Features
//! - `audio` (default): `cx:play_sound` and music, for a game with the `AudioPlugin`.
//! - `gui` (default): `cx.gui`, `on_pressed` and `on_changed`, for a game with the `GuiPlugin`.
//! - `navigation` (default): `cx:find_path` and agents, for a game with the `NavigationPlugin`.

#![warn(unnameable_types)]

mod api;
mod call;
mod catalog;
mod codec;
mod compile;
mod definitions;
mod image;
mod json;
mod lint;
mod machine;
mod message;
mod module;
mod path;
mod rank;
mod runtime;
mod saved;
mod script;
mod tokens;
mod value;
mod vm;

pub use message::{Message, Shared};
pub use value::Value;

use call::MachineContext;
use catalog::SharedCatalog;
use codec::Codec;
use machine::LuaMachine;
use script::LuaScript;
use scurry::language::Machine;
use scurry::prelude::*;
use scurry::{
    AirlockOpened, AnimationEvent, AnimationFinished, JointBroke, ParticlesFinished, SaveResult,
    TweenFinished,
};
use serde::de::DeserializeOwned;
use std::sync::Arc;

/// The plugin. Its settings are under `"Lua"` in options.json.
#[derive(Default)]
#[must_use]
pub struct LuaPlugin {
    codecs: Vec<Codec>,
}

/// The extension `"Lua"`. A world reads its settings when it gets its first script.
struct Limits;

#[derive(Clone, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Settings {
    machines: u32,
    steps: u64,
    memory: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { machines: 16, steps: 10_000_000, memory: 128 }
    }
}

impl Extension for Limits {
    type Settings = Settings;
    const SCOPE: Scope = Scope::Plugin;

    fn describe(ty: &mut Describe<Settings>) {
        ty.range("machines", 1.0..=256.0)
            .help("machines", "How many Luau states share the nuts. No more workers run scripts.")
            .range("steps", 1e3..=1e12)
            .help("steps", "The calls, returns and turns of loops that one hook may take.")
            .range("memory", 4.0..=65_536.0)
            .help(
                "memory",
                "The MiB that a hook may allocate, and a script's nuts hold in a machine.",
            );
    }

    fn new(_: &Settings, _: &mut World) -> Self {
        Self
    }
}

impl LuaPlugin {
    /// Lets scripts send and receive a Rust type of message under a name, as a table of its fields.
    ///
    /// ```
    /// # use scurry::prelude::*;
    /// #[derive(Serialize, Deserialize)]
    /// struct Damage {
    ///     amount: u32,
    /// }
    ///
    /// // In Lua: `cx:send(nut, "damage", { amount = 3 })` calls `Enemy:on_damage(cx, damage)`.
    /// ```
    pub fn message<M: Serialize + DeserializeOwned + Send + Sync + 'static>(
        mut self,
        name: &str,
    ) -> Self {
        self.codecs.push(Codec::new::<M>(name));
        self
    }
}

impl Plugin for LuaPlugin {
    fn build(self, app: App) -> App {
        let mut plugin = self.message::<SaveResult>("save_result");
        plugin.codecs.extend([
            Codec::of_engine::<ParticlesFinished>("particles_finished"),
            Codec::of_engine::<AnimationEvent>("animation_event"),
            Codec::of_engine::<AnimationFinished>("animation_finished"),
            Codec::of_engine::<AirlockOpened>("airlock_opened"),
            Codec::of_engine::<JointBroke>("joint_broke"),
            Codec::of_engine::<TweenFinished>("tween_finished"),
        ]);
        #[cfg(feature = "navigation")]
        plugin.codecs.extend([
            Codec::of_engine::<scurry_navigation::Arrived>("arrived"),
            Codec::of_engine::<scurry_navigation::LinkEntered>("link_entered"),
        ]);
        #[cfg(feature = "gui")]
        plugin.codecs.push(Codec::of_engine::<scurry_gui::Changed>("changed"));
        #[cfg(feature = "gui")]
        let plugin = plugin.message::<scurry_gui::Pressed>("pressed");
        let codecs: Arc<[Codec]> = plugin.codecs.into();
        let app = codecs.iter().enumerate().fold(app, |app, (at, codec)| {
            // Two types may share a name in Lua, but not in a saved game.
            let twins = codecs[..at].iter().filter(|it| it.name == codec.name).count();
            (codec.register)(app, &format!("Lua.{}{}", codec.name, "'".repeat(twins)))
        });
        let known = Arc::clone(&codecs);
        let machines = move |world: &World| {
            let settings = world.settings::<Limits>().cloned().unwrap_or_default();
            let catalog = SharedCatalog::default();
            let (budget, memory) = (settings.steps as i64, (settings.memory as usize) << 20);
            let machine = |_| -> Box<dyn Machine> {
                let (codecs, current) = (Arc::clone(&codecs), catalog.current());
                let context = MachineContext { budget, codecs, catalog: current, ..<_>::default() };
                Box::new(LuaMachine::new(context, catalog.clone(), memory))
            };
            (0..settings.machines).map(machine).collect()
        };
        app.scripts_receive::<Message>()
            .message::<Message>("Lua")
            .extension::<Limits>("Lua")
            .component::<Shared>("Shared")
            .language::<LuaScript>(machines)
            .check_scripts(move |files| lint::lint(files, &known))
    }
}

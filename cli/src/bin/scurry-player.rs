//! Plays the pack that lies beside it. `scurry export` ships it, under the game's name.

#[path = "../plugins.rs"]
mod plugins;

use scurry::App;
use std::process::ExitCode;

fn main() -> ExitCode {
    plugins::add(App::from_args()).run()
}

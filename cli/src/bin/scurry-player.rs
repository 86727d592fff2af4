//! Plays the pack that lies beside it. `scurry export` ships it, under the game's name.

use scurry::App;
use std::process::ExitCode;

fn main() -> ExitCode {
    scurry_cli::add_plugins(App::from_args()).run()
}

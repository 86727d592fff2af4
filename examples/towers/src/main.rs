//! A tower defence. Mites march on your store of acorns, ten thousand of them in the last wave.
//!
//! Click on the grass to build a tower and on a tower to upgrade it, and right-click to sell one.
//! The other controls are the actions below.
//!
//! The battle's logic runs only in `fixed_update` and in message handlers, and its state is all in
//! serialised fields. A loaded game therefore continues exactly as the saved one would have.

mod builder;
mod camera;
mod creep;
mod hud;
mod map;
mod menu;
mod road;
mod shot;
mod spark;
#[cfg(test)]
mod tests;
mod tower;
mod treasury;

use scurry::prelude::*;
use scurry_gui::GuiPlugin;

fn main() -> ExitCode {
    towers(App::from_args()).run()
}

fn towers(app: App) -> App {
    app.project(env!("CARGO_MANIFEST_DIR"))
        .plugin(GuiPlugin)
        .action("build", &["MouseLeft"])
        .action("sell", &["MouseRight"])
        .action("Bolt", &["1"])
        .action("Mortar", &["2"])
        .action("Frost", &["3"])
        .action("Upgrade", &["U"])
        .action("Wave", &["N"])
        .action("Speed", &["F"])
        .action("pause", &["Escape"])
        .action("save", &["F5"])
        .action("load", &["F9"])
        .action("east", &["D", "-A"])
        .action("north", &["W", "-S"])
        .component::<treasury::Coffers>("Coffers")
        .component::<road::Road>("Road")
        .component::<map::Siege>("Siege")
        .component::<creep::Health>("Health")
        .component::<tower::Works>("Works")
        .component::<builder::Plan>("Plan")
        .register::<treasury::Treasury>("Treasury")
        .register::<map::Map>("Map")
        .register::<creep::Creep>("Creep")
        .register::<tower::Tower>("Tower")
        .register::<shot::Shot>("Shot")
        .register::<spark::Spark>("Spark")
        .register::<builder::Builder>("Builder")
        .register::<camera::Camera>("Camera")
        .register::<hud::Hud>("Hud")
        .register::<menu::Menu>("Menu")
}

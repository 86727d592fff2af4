//! HUDs and menus for Scurry games, on [egui].
//!
//! A nut draws with [`ContextGui::gui`], and a task that has the world with [`WorldGui::gui`]:
//!
//! ```no_run
//! use scurry::prelude::*;
//! use scurry_gui::prelude::*;
//!
//! #[derive(Default, Serialize, Deserialize)]
//! struct Shop {
//!     acorns: u32,
//! }
//!
//! impl Nut for Shop {
//!     type Base = PlainNut;
//!
//!     fn update(&mut self, cx: &mut Context) {
//!         cx.gui(|me: &mut Self, ui, cx| {
//!             ui.hud(Anchor::TopLeft, |ui| ui.label(format!("Acorns: {}", me.acorns)));
//!             ui.menu(|ui| {
//!                 me.acorns += u32::from(ui.button("Buy").clicked());
//!                 if ui.button("Quit").clicked() {
//!                     cx.quit();
//!                 }
//!             });
//!         });
//!     }
//! }
//!
//! fn main() -> ExitCode {
//!     App::from_args().plugin(GuiPlugin).register::<Shop>("Shop").run()
//! }
//! ```
//!
//! A .nut file can also declare a [`PanelNut`] of widgets, whose buttons send [`Pressed`].
//!
//! egui sees only the engine's input events and frame times. So clicks replay, `--input` scripts
//! them, and a headless game behaves like one in a window.

#![warn(unnameable_types)]

mod checkpoint;
mod events;
mod font;
mod jumps;
mod layout;
mod painter;
mod panels;
mod plugin;
mod queue;
mod screen;
mod sealed;
mod stats;
mod ui;
mod widgets;

pub use egui;
pub use font::Font;
pub use plugin::{Gui, GuiPlugin, GuiSettings};
pub use screen::{ContextGui, WorldGui};
pub use stats::{Stats, StatsSettings};
pub use ui::{Anchor, GameUi};
pub use widgets::{Align, BarNut, ButtonNut, Direction, ImageNut, LabelNut, PanelNut, Pressed};

/// The imports for a file that draws a GUI.
pub mod prelude {
    pub use crate::{
        Anchor, BarNut, ButtonNut, ContextGui, GameUi, GuiPlugin, ImageNut, LabelNut, PanelNut,
        Pressed, WorldGui, egui,
    };
}

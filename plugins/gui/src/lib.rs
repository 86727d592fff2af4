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
//! A .nut file can also declare a [`PanelNut`] of widgets, whose buttons send [`Pressed`], and
//! whose controls send [`Changed`].
//!
//! egui sees only the engine's input events and frame times. So clicks replay, `--input` scripts
//! them, and a headless game behaves like one in a window.

#![warn(unnameable_types)]

mod bindings;
mod bounds;
mod calls;
mod checkpoint;
mod drawing;
mod events;
mod font;
mod gestures;
mod jumps;
mod layout;
mod painter;
mod panels;
mod plugin;
mod queue;
mod screen;
mod sealed;
mod selection;
mod stats;
mod text;
mod theme;
mod ties;
mod translations;
mod typing;
mod ui;
mod widgets;

pub use bounds::widget_rects;
pub use calls::{GuiAnswer, GuiCall, GuiCalls};
pub use egui;
pub use font::Font;
pub use plugin::{Gui, GuiPlugin, GuiSettings};
pub use screen::{ContextGui, WorldGui};
pub use stats::{Stats, StatsSettings};
pub use theme::Theme;
pub use translations::{Translations, translate};
pub use ui::{Anchor, GameUi};
pub use widgets::{
    Align, BarNut, BindingNut, ButtonNut, Changed, CheckboxNut, ChoiceNut, Direction, GridNut,
    ImageNut, LabelNut, PanelNut, Pressed, ScrollNut, SliderNut, TextFieldNut, WorldPanelNut,
};

/// The imports for a file that draws a GUI.
pub mod prelude {
    pub use crate::{
        Anchor, BarNut, BindingNut, ButtonNut, Changed, CheckboxNut, ChoiceNut, ContextGui, GameUi,
        GridNut, GuiPlugin, ImageNut, LabelNut, PanelNut, Pressed, ScrollNut, SliderNut,
        TextFieldNut, WorldGui, WorldPanelNut, egui,
    };
}

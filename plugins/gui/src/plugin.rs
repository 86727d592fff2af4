//! The plugin and its settings.

use crate::font::Font;
use crate::jumps::Jumps;
use crate::screen::{self, Screen};
use crate::stats::{self, Stats};
use crate::widgets::{BarNut, ButtonNut, ImageNut, LabelNut, PanelNut};
use scurry::{App, Describe, Extension, Handle, Plugin, Scope, Snapshot, Stage, Task, World};
use serde::{Deserialize, Serialize};

/// Adds a GUI to a game: the widget nuts, the settings of [`Gui`] and [`Stats`], and the flag
/// `--stats`.
///
/// egui can be drawn between its tasks `"gui input"`, in [`Stage::First`], and `"gui"`, in
/// [`Stage::Last`].
pub struct GuiPlugin;

/// The extension `"Gui"`, whose settings are [`GuiSettings`].
pub struct Gui;

/// The settings of [`Gui`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct GuiSettings {
    /// Multiplies the size of everything.
    pub scale: f32,
    /// The window's height in points, so that the GUI scales with it. 0 uses the display's scale.
    pub height: f32,
    /// The font of all text that is not monospaced.
    pub font: Option<Handle<Font>>,
}

impl Plugin for GuiPlugin {
    fn build(self, app: App) -> App {
        let draw = |world: &mut World| {
            screen::end_frame(world);
            stats::draw(world);
        };
        app.extension::<Gui>("Gui")
            .extension::<Screen>("GuiScreen")
            .extension::<Stats>("Stats")
            .feature::<Jumps>()
            .register::<PanelNut>("PanelNut")
            .register::<LabelNut>("LabelNut")
            .register::<ImageNut>("ImageNut")
            .register::<ButtonNut>("ButtonNut")
            .register::<BarNut>("BarNut")
            .task(Task::exclusive("gui input", Stage::First, screen::begin_frame).also_in_host())
            .task(Task::exclusive("gui", Stage::Last, draw).also_in_host())
            .flag("--stats", "Stats.shown", "show frame times, the workers' load and the pools")
    }
}

impl Default for GuiSettings {
    fn default() -> Self {
        Self { scale: 1.0, height: 0.0, font: None }
    }
}

impl Extension for Gui {
    type Settings = GuiSettings;
    // The settings decide what a click hits, and recordings store the settings of this scope.
    const SCOPE: Scope = Scope::Plugin;

    fn describe(ty: &mut Describe<GuiSettings>) {
        ty.range("scale", 0.25..=8.0)
            .help("scale", "Multiplies the size of everything.")
            .range("height", 0.0..=16384.0)
            .help("height", "The window's height in points. With 0, a point is the display's.")
            .help("font", "The font of all text that is not monospaced.");
    }

    fn new(_: &GuiSettings, _: &mut World) -> Self {
        Self
    }
}

/// The game's GUI settings, or `None` if egui is shared with a host, which they must not restyle.
pub(crate) fn settings(world: &Snapshot) -> Option<&GuiSettings> {
    world.settings::<Gui>().filter(|_| world.host().is_none())
}

pub(crate) fn pixels_per_point(world: &Snapshot) -> f32 {
    let (scale, height) = settings(world).map_or((1.0, 0.0), |it| (it.scale, it.height));
    let natural = match height > 0.0 {
        true => world.raw_input().window_size().y as f32 / height,
        false => world.raw_input().scale_factor(),
    };
    // At a larger scale, glyphs would not fit in egui's atlas.
    (natural * scale).clamp(0.1, 8.0)
}

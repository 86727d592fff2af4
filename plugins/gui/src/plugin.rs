//! The plugin and its settings.

use crate::calls::GuiCalls;
use crate::font::{Font, Fonts};
use crate::jumps::Jumps;
use crate::screen::{self, Screen};
use crate::stats::{self, Stats};
use crate::theme::Theme;
use crate::translations::Translations;
use crate::widgets::{
    BarNut, BindingNut, ButtonNut, Changed, CheckboxNut, ChoiceNut, GridNut, ImageNut, LabelNut,
    PanelNut, ScrollNut, SliderNut, TextFieldNut, WorldPanelNut,
};
use scurry::{App, Describe, Extension, Handle, Plugin, Scope, Snapshot, Stage, Task, World};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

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
    /// The fonts for the glyphs that all others lack, in the order in which they are tried.
    pub fallback_fonts: Vec<Handle<Font>>,
    /// The look of the widget nuts.
    pub theme: Option<Handle<Theme>>,
    /// The table in which widgets look their words up.
    pub translations: Option<Handle<Translations>>,
    /// Which of that table's languages is shown.
    pub language: String,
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
            .register_yielding::<SliderNut>("SliderNut")
            .register_yielding::<CheckboxNut>("CheckboxNut")
            .register_yielding::<TextFieldNut>("TextFieldNut")
            .register_yielding::<ChoiceNut>("ChoiceNut")
            .register_yielding::<BindingNut>("BindingNut")
            .register_yielding::<GridNut>("GridNut")
            .register_yielding::<ScrollNut>("ScrollNut")
            .register_yielding::<WorldPanelNut>("WorldPanelNut")
            .component::<GuiCalls>("$guiCalls")
            .notice::<Changed>("$changed")
            .task(Task::exclusive("gui input", Stage::First, screen::begin_frame).also_in_host())
            .task(Task::exclusive("gui", Stage::Last, draw).also_in_host())
            .flag("--stats", "Stats.shown", "show frame times, the workers' load and the pools")
    }
}

impl Default for GuiSettings {
    fn default() -> Self {
        Self {
            scale: 1.0,
            height: 0.0,
            font: None,
            fallback_fonts: Vec::new(),
            theme: None,
            translations: None,
            language: String::new(),
        }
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
            .help("font", "The font of all text that is not monospaced.")
            .help("fallbackFonts", "The fonts for glyphs that the others lack, in order.")
            .help("theme", "A file with the fonts, colours and pictures of the widget nuts.")
            .help("translations", "A file with the widgets' words in each language.")
            .help("language", "Which of those languages is shown, such as \"de\" or \"pt-BR\".");
    }

    fn new(_: &GuiSettings, _: &mut World) -> Self {
        Self
    }
}

/// The game's GUI settings, or `None` if egui is shared with a host, which they must not restyle.
fn settings(world: &Snapshot) -> Option<&GuiSettings> {
    world.settings::<Gui>().filter(|_| world.host().is_none())
}

pub(crate) fn theme(world: &Snapshot) -> Arc<Theme> {
    world.settings::<Gui>().and_then(|it| it.theme.as_ref()).map(Handle::get).unwrap_or_default()
}

pub(crate) fn fonts(world: &Snapshot) -> Fonts {
    let Some(settings) = world.settings::<Gui>() else { return Fonts::default() };
    let theme = settings.theme.as_ref().map(Handle::get);
    let own = settings.font.iter().chain(theme.iter().flat_map(|theme| &theme.fonts));
    Fonts {
        own: own.map(Handle::get).collect(),
        fallbacks: settings.fallback_fonts.iter().map(Handle::get).collect(),
    }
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

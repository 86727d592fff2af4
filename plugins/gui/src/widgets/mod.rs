//! The widget nuts, for HUDs and menus in .nut files. They are data, which the task `"gui"` draws.

mod controls;
mod declare;
mod panels;

pub(crate) use controls::Row;
pub use controls::{BindingNut, Changed, CheckboxNut, ChoiceNut, SliderNut, TextFieldNut};
pub use panels::{GridNut, ScrollNut, WorldPanelNut};

use crate::ui::Anchor;
use declare::widget;
use scurry::glam::{Vec2, Vec3, vec2, vec3};
use scurry::{Context, Error, Handle, NutId, NutRef, Receive, Texture};
use serde::{Deserialize, Serialize};

/// The maximum text size, in points.
pub(crate) const MAX_TEXT_SIZE: f32 = 256.0;

/// The direction in which a panel lays out its widgets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Direction {
    /// From the top down.
    Column,
    /// From left to right.
    Row,
}

/// The alignment of a panel's widgets across its direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Align {
    /// At the left of a column, or the top of a row.
    Start,
    /// In the middle.
    Center,
    /// At the right of a column, or the bottom of a row.
    End,
}

/// A [`ButtonNut`] was pressed. The button and every nut above it get this message, so one script
/// on a menu can serve all its buttons.
///
/// ```
/// # use scurry::prelude::*;
/// # use scurry_gui::prelude::*;
/// #[derive(Default, Serialize, Deserialize)]
/// struct MainMenu;
///
/// impl Nut for MainMenu {
///     type Base = PanelNut;
///
///     fn describe(ty: &mut Describe<Self>) {
///         ty.receives::<Pressed>();
///     }
/// }
///
/// impl Receive<Pressed> for MainMenu {
///     fn receive(&mut self, cx: &mut Context, pressed: &Pressed) {
///         match pressed.name.as_str() {
///             "Play" => cx.switch_state("play"),
///             "Quit" => cx.quit(),
///             _ => {}
///         }
///     }
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pressed {
    /// The button.
    pub button: NutId,
    /// The button's name.
    pub name: String,
}

widget! {
    /// Lays its children out in a column or a row. A top-level panel is anchored in the window.
    /// Sizes are in points.
    PanelNut {
        /// The panel's place in the window.
        anchor: Anchor = Anchor::TopLeft;
        /// The offset from the anchor: inward from an edge, and otherwise right and down.
        offset: Vec2 = Vec2::ZERO;
        /// The direction in which the children are laid out.
        direction: Direction = Direction::Column;
        /// The children's alignment across that direction.
        align: Align = Align::Center;
        /// The gap between two children.
        spacing: f32 = 8.0, in 0.0..=1e4;
        /// The gap around the children.
        padding: f32 = 0.0, in 0.0..=1e4;
        /// The background colour.
        color: Vec3 = vec3(0.06, 0.07, 0.09) => Color;
        /// The background's opacity.
        opacity: f32 = 0.0, in 0.0..=1.0;
        /// How much the window is darkened behind the panel. Above 0, this blocks all clicks.
        backdrop: f32 = 0.0, in 0.0..=1.0;
        /// A panel on a higher layer is drawn on top.
        layer: i32 = 0;
        /// Whether keys and gamepads work its widgets. Only the topmost menu gets them.
        menu: bool = false;
        /// The index of a menu's selected widget, among those that the player can work.
        selected: usize = 0;
    }
}

widget! {
    /// Text in a [`PanelNut`].
    LabelNut {
        /// The text, in any number of lines.
        text: String = String::new();
        /// The font size, in points.
        text_size: f32 = 20.0, in 1.0..=f64::from(MAX_TEXT_SIZE);
        /// The width at which lines wrap. 0 turns wrapping off.
        width: f32 = 0.0, in 0.0..=1e4;
        /// The text colour.
        color: Vec3 = Vec3::ONE => Color;
        /// The opacity.
        opacity: f32 = 1.0, in 0.0..=1.0;
    }
}

widget! {
    /// A picture in a [`PanelNut`].
    ImageNut {
        /// The picture.
        image: Option<Handle<Texture>> = None;
        /// The width and height. A 0 keeps the aspect ratio, and two make a pixel a point.
        size: Vec2 = Vec2::ZERO;
        /// Multiplies the picture's colours.
        color: Vec3 = Vec3::ONE => Color;
        /// The opacity.
        opacity: f32 = 1.0, in 0.0..=1.0;
    }
}

widget! {
    /// A button in a [`PanelNut`]. It sends [`Pressed`].
    ButtonNut receives Pressed {
        /// The label. If it is empty, the nut's name is shown.
        text: String = String::new();
        /// The font size, in points.
        text_size: f32 = 20.0, in 1.0..=f64::from(MAX_TEXT_SIZE);
        /// The minimum width and height.
        size: Vec2 = vec2(220.0, 44.0);
        /// The colour, which lightens while the button is hovered or selected.
        color: Vec3 = vec3(0.2, 0.23, 0.28) => Color;
        /// Whether the button can be pressed.
        enabled: bool = true;
        /// How often the button has been pressed.
        presses: u32 = 0;
    }
}

widget! {
    /// A bar in a [`PanelNut`] that fills from the left, as for health.
    BarNut {
        /// How full the bar is, from 0 to `max`.
        value: f32 = 1.0;
        /// The value at which the bar is full.
        max: f32 = 1.0;
        /// The width and height.
        size: Vec2 = vec2(220.0, 16.0);
        /// The colour of the filled part.
        color: Vec3 = vec3(0.35, 0.75, 0.35) => Color;
    }
}

impl LabelNut {
    /// A label with this text.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl Receive<Pressed> for ButtonNut {
    fn receive(&mut self, _: &mut Context<'_>, _: &Pressed) {
        self.presses = self.presses.wrapping_add(1);
    }
}

fn warn_if_outside_panel(cx: &mut Context<'_>) {
    if !cx.me().is::<PanelNut>() && !cx.me().parent().is_some_and(NutRef::is::<PanelNut>) {
        cx.report(Error::warning("it is not shown, since its parent is not a PanelNut"));
    }
}

//! The nuts that a file makes a HUD or a menu of. They are data, which the task `"gui"` draws.

use crate::ui::Anchor;
use scurry::glam::{Vec2, Vec3, vec2, vec3};
use scurry::{
    Context, Describe, Error, Handle, Nut, NutId, NutRef, PlainNut, PropertyKind, Receive, Texture,
};
use serde::{Deserialize, Serialize};

/// The greatest size of text, in points.
pub(crate) const LARGEST_TEXT: f32 = 256.0;

/// Which way a panel's widgets follow each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Direction {
    /// From the top down.
    Column,
    /// From left to right.
    Row,
}

/// Where a panel's widgets lie across its direction.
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
    /// Its name.
    pub name: String,
}

/// Declares a widget. Each field's description is also its property's line of help.
macro_rules! widget {
    (
        $(#[$meta:meta])*
        $name:ident $(receives $message:ty)? {
            $(#[doc = $help:literal] $field:ident: $type:ty = $default:expr $(, in $range:expr)? $(=> $kind:ident)?;)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        #[non_exhaustive]
        pub struct $name {
            /// Whether it is shown. One that is not takes no room.
            pub visible: bool,
            $(#[doc = $help] pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { visible: true, $($field: $default,)* }
            }
        }

        impl Nut for $name {
            type Base = PlainNut;

            fn describe(ty: &mut Describe<Self>) {
                ty.help("visible", "Whether it is shown. One that is not takes no room.");
                $(ty.help(stringify!($field), $help.trim())
                    $(.range(stringify!($field), $range))?
                    $(.kind(stringify!($field), PropertyKind::$kind))?;)*
                $(ty.receives::<$message>();)?
            }

            fn ready(&mut self, cx: &mut Context<'_>) {
                warn_if_stray(cx);
            }
        }
    };
}

widget! {
    /// Lays its children out in a column or a row. One that is not in another panel is anchored
    /// in the window. Sizes are in points.
    PanelNut {
        /// Where it lies in the window.
        anchor: Anchor = Anchor::TopLeft;
        /// How far it lies from its anchor: inward from an edge, and otherwise right and down.
        offset: Vec2 = Vec2::ZERO;
        /// Which way its children follow each other.
        direction: Direction = Direction::Column;
        /// Where they lie across that.
        align: Align = Align::Center;
        /// The gap between two of them.
        spacing: f32 = 8.0, in 0.0..=1e4;
        /// The gap around them.
        padding: f32 = 0.0, in 0.0..=1e4;
        /// The colour behind them.
        color: Vec3 = vec3(0.06, 0.07, 0.09) => Color;
        /// How much of that colour shows.
        opacity: f32 = 0.0, in 0.0..=1.0;
        /// How much the window behind it is darkened. Above 0, no click gets past it.
        backdrop: f32 = 0.0, in 0.0..=1.0;
        /// A panel on a higher layer is drawn over it.
        layer: i32 = 0;
        /// Whether keys and pads work its buttons. Of several menus, the topmost has them.
        menu: bool = false;
        /// Which of a menu's buttons is selected, counting those that can be pressed from 0.
        selected: usize = 0;
    }
}

widget! {
    /// Text in a [`PanelNut`].
    LabelNut {
        /// What it says, in any number of lines.
        text: String = String::new();
        /// The height of its letters, in points.
        text_size: f32 = 20.0, in 1.0..=f64::from(LARGEST_TEXT);
        /// The width at which its lines wrap. With 0, they do not.
        width: f32 = 0.0, in 0.0..=1e4;
        /// The colour of its letters.
        color: Vec3 = Vec3::ONE => Color;
        /// How much of it shows.
        opacity: f32 = 1.0, in 0.0..=1.0;
    }
}

widget! {
    /// A picture in a [`PanelNut`].
    ImageNut {
        /// The picture.
        image: Option<Handle<Texture>> = None;
        /// Its width and height. One that is 0 follows the other, and with both a pixel is a point.
        size: Vec2 = Vec2::ZERO;
        /// Multiplies its colours.
        color: Vec3 = Vec3::ONE => Color;
        /// How much of it shows.
        opacity: f32 = 1.0, in 0.0..=1.0;
    }
}

widget! {
    /// A button in a [`PanelNut`]. It sends [`Pressed`].
    ButtonNut receives Pressed {
        /// What it says. With no text, it says its name.
        text: String = String::new();
        /// The height of its letters, in points.
        text_size: f32 = 20.0, in 1.0..=f64::from(LARGEST_TEXT);
        /// Its least width and height.
        size: Vec2 = vec2(220.0, 44.0);
        /// Its colour, which lightens when it is pointed at or selected.
        color: Vec3 = vec3(0.2, 0.23, 0.28) => Color;
        /// Whether it can be pressed.
        enabled: bool = true;
        /// How often it has been pressed.
        presses: u32 = 0;
    }
}

widget! {
    /// A bar in a [`PanelNut`] that fills from the left, as for health.
    BarNut {
        /// How full it is, from 0 to `max`.
        value: f32 = 1.0;
        /// The value at which it is full.
        max: f32 = 1.0;
        /// Its width and height.
        size: Vec2 = vec2(220.0, 16.0);
        /// The colour of what is filled.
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

fn warn_if_stray(cx: &mut Context<'_>) {
    if !cx.me().is::<PanelNut>() && !cx.me().parent().is_some_and(NutRef::is::<PanelNut>) {
        cx.report(Error::warning("it is not shown, since its parent is not a PanelNut"));
    }
}

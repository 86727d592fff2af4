//! [`Theme`]: the fonts, colours and pictures of all widgets, as a file.

use crate::font::Font;
use scurry::glam::{Vec3, vec3};
use scurry::{AssetError, Handle, Resource, Source, Texture};
use serde::Deserialize;

const VERSION: u32 = 1;

/// The look of the widget nuts. A colour that a widget sets for itself takes precedence.
#[derive(Debug, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Theme {
    /// Each glyph comes from the first that has it.
    pub(crate) fonts: Vec<Handle<Font>>,
    pub(crate) text_color: Vec3,
    /// Of a slider's filled part, a tick and selected text.
    pub(crate) accent_color: Vec3,
    /// Of the line around a menu's selected widget.
    pub(crate) selection_color: Vec3,
    /// The radius of corners that have no picture, in points.
    pub(crate) rounding: f32,
    pub(crate) panel: Skin,
    /// Also the background of each control.
    pub(crate) button: Skin,
    /// The sunken parts: a slider's track, a checkbox's box, a text field and an empty bar.
    pub(crate) field: Skin,
    pub(crate) bar: Skin,
}

/// How one sort of rectangle is filled.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Skin {
    /// With a picture, this multiplies it.
    pub color: Option<Vec3>,
    pub image: Option<Handle<Texture>>,
    /// The pixels at the picture's edges that keep their size, while the rest is stretched.
    pub border: Border,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(untagged, expecting = "a number of pixels, or four: left, top, right and bottom")]
pub(crate) enum Border {
    All(f32),
    Each([f32; 4]),
}

impl Default for Theme {
    fn default() -> Self {
        let [panel, button, field, bar] = Default::default();
        Self {
            fonts: Vec::new(),
            text_color: Vec3::ONE,
            accent_color: vec3(0.35, 0.65, 1.0),
            selection_color: Vec3::ONE,
            rounding: 6.0,
            panel,
            button,
            field,
            bar,
        }
    }
}

impl Default for Border {
    fn default() -> Self {
        Self::All(0.0)
    }
}

impl Border {
    /// Left, top, right and bottom.
    pub fn sides(self) -> [f32; 4] {
        match self {
            Self::All(pixels) => [pixels; 4],
            Self::Each(sides) => sides,
        }
    }
}

impl Skin {
    /// The colour for a widget whose own is `own`, and would be `default` if it had not set one.
    pub fn color_for(&self, own: Vec3, default: Vec3) -> Vec3 {
        let of_theme = self.color.or(self.image.as_ref().map(|_| Vec3::ONE));
        of_theme.filter(|_| own == default).unwrap_or(own)
    }

    fn check(&self) -> Result<(), String> {
        let [left, top, right, bottom] = self.border.sides();
        let Some([width, height]) =
            self.image.as_ref().filter(|it| !it.is_placeholder()).map(|it| it.get().size())
        else {
            return Ok(());
        };
        if left.min(top).min(right).min(bottom) < 0.0
            || left + right > width as f32
            || top + bottom > height as f32
        {
            return Err(format!(
                "its \"border\" does not fit in its picture of {width} by {height} pixels"
            ));
        }
        Ok(())
    }
}

impl Resource for Theme {
    const NAME: &str = "Theme";

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        let theme: Self = source.versioned_json(VERSION)?;
        let Self { panel, button, field, bar, rounding, .. } = &theme;
        for (name, skin) in [("panel", panel), ("button", button), ("field", field), ("bar", bar)] {
            skin.check().map_err(|cause| source.error(format!("\"{name}\": {cause}")))?;
        }
        if !(0.0..=255.0).contains(rounding) {
            return Err(source.error(format!("\"rounding\" is from 0 to 255, and not {rounding}")));
        }
        Ok(theme)
    }
}

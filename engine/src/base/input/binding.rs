//! Controls and bindings, and their spelling in files.

use super::{Key, Pad, PadAxis, PadButton};
use crate::base::suggestion;
use scurry_assets::json::same_name;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// One thing that a player can press or move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
#[non_exhaustive]
pub enum Control {
    /// A key or a mouse button: 0 or 1.
    Key(Key),
    /// A pad's button: 0 or 1.
    PadButton(PadButton),
    /// A pad's axis.
    PadAxis(PadAxis),
    /// How far the mouse has just moved to the right.
    MouseX,
    /// How far the mouse has just moved down.
    MouseY,
    /// How many lines the wheel has just turned, away from the player.
    Wheel,
}

/// A control, as an action reads it.
///
/// As text it is the control's name, with up to three additions: a leading `-` inverts the value,
/// `@1` after the name reads only pad 1, and `* 0.5` at the end scales the value.
///
/// ```
/// use scurry::{Binding, PadAxis};
///
/// let binding: Binding = "-PadLeftY@1 * 0.5".parse()?;
/// assert_eq!(binding, Binding::from(PadAxis::LeftY).of_pad(1).times(-0.5));
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[non_exhaustive]
pub struct Binding {
    /// The control that is read.
    pub control: Control,
    /// The factor by which the control's value is multiplied.
    pub scale: f32,
    /// The one pad that is read, if not all.
    pub pad: Option<u8>,
}

impl Control {
    /// Every control under each of its names, with the usual name first.
    fn all() -> impl Iterator<Item = (&'static str, Self)> + Clone {
        let keys = Key::NAMES.iter().map(|&(name, key)| (name, Self::Key(key)));
        let buttons = PadButton::NAMES.iter().map(|&(name, it)| (name, Self::PadButton(it)));
        let axes = PadAxis::NAMES.iter().map(|&(name, axis)| (name, Self::PadAxis(axis)));
        let motions = [("MouseX", Self::MouseX), ("MouseY", Self::MouseY), ("Wheel", Self::Wheel)];
        keys.chain(buttons).chain(axes).chain(motions)
    }

    /// Whether the control reports relative motion, and not an absolute position.
    pub(super) fn is_motion(self) -> bool {
        matches!(self, Self::MouseX | Self::MouseY | Self::Wheel)
    }
}

impl Binding {
    /// This binding, scaled. A negative factor inverts it.
    #[must_use]
    pub fn times(self, factor: f32) -> Self {
        Self { scale: self.scale * factor, ..self }
    }

    /// This binding, for one pad alone.
    #[must_use]
    pub fn of_pad(self, pad: u8) -> Self {
        Self { pad: Some(pad), ..self }
    }

    /// Returns the binding, or an error if its scale or its pad number is invalid.
    pub(crate) fn checked(self) -> Result<Self, String> {
        let is_of_pad = matches!(self.control, Control::PadButton(_) | Control::PadAxis(_));
        match self.pad {
            _ if !self.scale.is_finite() => Err(format!("the scale of \"{self}\" is not finite")),
            Some(_) if !is_of_pad => Err(format!("\"{}\" is not on a pad", self.control)),
            Some(pad) => check_pad(pad).map(|_| self),
            None => Ok(self),
        }
    }
}

pub(super) fn check_pad(pad: u8) -> Result<u8, String> {
    let last = Pad::MOST - 1;
    if pad <= last { Ok(pad) } else { Err(format!("there is no pad {pad}, only 0 to {last}")) }
}

impl FromStr for Control {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        // A name is matched without its spaces, so the space bar's " " would match nothing at all.
        let named = Self::all()
            .find(|&(name, _)| if name == " " { word == name } else { same_name(name, word) });
        named.map(|(_, control)| control).ok_or_else(|| {
            let hint = suggestion(word, Self::all().map(|(name, _)| name));
            format!("there is no key, button or axis \"{word}\"{hint}")
        })
    }
}

impl FromStr for Binding {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        fn split_number<T: FromStr>(text: &str, mark: char) -> Result<(&str, Option<T>), String> {
            let Some((rest, digits)) = text.split_once(mark) else { return Ok((text, None)) };
            let number: Result<T, _> = digits.trim().parse();
            let error = |_| format!("expected a number after the {mark} in \"{text}\"");
            Ok((rest, Some(number.map_err(error)?)))
        }
        let (rest, scale) = split_number(text, '*')?;
        let (rest, pad) = split_number(rest, '@')?;
        let (sign, name) =
            rest.trim_start().strip_prefix('-').map_or((1.0, rest), |name| (-1.0, name));
        Self { control: name.trim().parse()?, scale: sign * scale.unwrap_or(1.0), pad }.checked()
    }
}

impl fmt::Display for Control {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(Self::all().find(|(_, it)| it == self).map_or("", |(name, _)| name))
    }
}

impl fmt::Display for Binding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", if self.scale < 0.0 { "-" } else { "" }, self.control)?;
        if let Some(pad) = self.pad {
            write!(out, "@{pad}")?;
        }
        if self.scale.abs() == 1.0 { Ok(()) } else { write!(out, " * {}", self.scale.abs()) }
    }
}

impl TryFrom<String> for Control {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl TryFrom<String> for Binding {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Binding> for String {
    fn from(binding: Binding) -> Self {
        binding.to_string()
    }
}

impl From<Control> for Binding {
    fn from(control: Control) -> Self {
        Self { control, scale: 1.0, pad: None }
    }
}

impl From<Key> for Binding {
    fn from(key: Key) -> Self {
        Control::Key(key).into()
    }
}

impl From<PadButton> for Binding {
    fn from(button: PadButton) -> Self {
        Control::PadButton(button).into()
    }
}

impl From<PadAxis> for Binding {
    fn from(axis: PadAxis) -> Self {
        Control::PadAxis(axis).into()
    }
}

//! The window settings that a game requests.

use glam::UVec2;

/// The window as the game has asked for it, in its options or since. A desktop may refuse, and a
/// player can resize it: [`Input::window_size`](crate::Input::window_size) is the actual size.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Window {
    /// Its title.
    pub name: String,
    /// Its size while it is not fullscreen: in pixels, or with `high_dpi` in points.
    pub size: UVec2,
    /// Whether it covers its display, with no border and at the display's own resolution.
    pub fullscreen: bool,
    /// Whether frames are presented in step with the display's refresh.
    pub vsync: bool,
    /// Whether `size` is in points, so that a dense display gives the window more pixels.
    pub high_dpi: bool,
}

/// A new value for one field of the [`Window`], or a request to the desktop around it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WindowChange {
    /// For [`Window::name`].
    Name(String),
    /// For [`Window::size`]. Each side is 1 to 16,384.
    Size(UVec2),
    /// For [`Window::fullscreen`].
    Fullscreen(bool),
    /// For [`Window::vsync`].
    VSync(bool),
    /// For [`Window::high_dpi`].
    HighDpi(bool),
    /// Puts a text on the system's clipboard.
    Clipboard(String),
    /// The pixel below a text field's caret, which turns the input method on. `None` turns it off.
    Caret(Option<UVec2>),
}

impl Window {
    pub(crate) fn allows(size: &[u32; 2]) -> bool {
        size.iter().all(|side| (1..=16384).contains(side))
    }

    pub(crate) fn apply(&mut self, change: WindowChange) {
        match change {
            WindowChange::Name(name) => self.name = name,
            WindowChange::Size(size) => self.size = size,
            WindowChange::Fullscreen(on) => self.fullscreen = on,
            WindowChange::VSync(on) => self.vsync = on,
            WindowChange::HighDpi(on) => self.high_dpi = on,
            WindowChange::Clipboard(_) | WindowChange::Caret(_) => {}
        }
    }
}

//! The errors of rendering.

use std::fmt;

/// A failure of the backend, or of a capture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RenderError {
    /// None of the graphics APIs that were asked has an adapter.
    NoDriver(String),
    /// The backend could not start, as when no graphics device suits the window.
    Start(String),
    /// The device or the window's surface stopped working. A restart may recover.
    DeviceLost(String),
    /// The render thread panicked, with this message. A restart may recover.
    Panicked(String),
    /// There is no picture to capture. The backend goes on working.
    Capture(String),
}

impl fmt::Display for RenderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoDriver(cause) => {
                write!(f, "is a Vulkan, Metal, Direct3D 12 or OpenGL driver installed? {cause}")
            }
            Self::Start(cause) => write!(f, "cannot start graphics: {cause}"),
            Self::DeviceLost(cause) => write!(f, "the graphics device was lost: {cause}"),
            Self::Panicked(message) => write!(f, "the render thread panicked: {message}"),
            Self::Capture(cause) => write!(f, "cannot capture a picture: {cause}"),
        }
    }
}

impl std::error::Error for RenderError {}

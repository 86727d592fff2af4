//! The choice of a graphics API.

use serde::{Deserialize, Serialize};

/// The API through which the built-in backend draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GraphicsApi {
    /// Vulkan, Metal or Direct3D 12 on a GPU; failing that OpenGL on a GPU; failing that software.
    #[default]
    Auto,
    /// Vulkan, on Linux and Windows.
    Vulkan,
    /// Metal, on macOS.
    Metal,
    /// Direct3D 12, on Windows.
    Dx12,
    /// OpenGL 4.3 or OpenGL ES 3.1.
    OpenGl,
}

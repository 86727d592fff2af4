//! The trait that backends implement. A backend is created, used and dropped on the render thread.

#[cfg(feature = "wgpu")]
pub(crate) mod gpu;
mod module;
mod null;

use std::sync::Arc;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use scurry_assets::Texture;

pub(crate) use self::module::ModuleBackend;
pub use self::module::plain_vertices;
pub(crate) use self::null::NullBackend;
use crate::resource::TextureId;
use crate::{Image, Packet, RenderError, Settings};

/// A window that can be drawn to.
pub trait WindowHandle: HasWindowHandle + HasDisplayHandle + Send + Sync {}

impl<T: HasWindowHandle + HasDisplayHandle + Send + Sync> WindowHandle for T {}

/// Counts of a backend's resources.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BackendResources {
    /// The meshes, uploaded or not.
    pub meshes: usize,
    /// The materials.
    pub materials: usize,
    /// The textures and canvases, uploaded or not.
    pub textures: usize,
    /// The size of all textures.
    pub texture_bytes: u64,
    /// The size of all buffers. The null backend counts only what its meshes would take.
    pub buffer_bytes: u64,
    /// The pipelines built since the backend started.
    pub pipelines_built: usize,
    /// Each pass's name, and its mean GPU time in milliseconds since the list was set. Empty if the
    /// device has no timestamp queries.
    pub pass_ms: Vec<(String, f64)>,
}

/// Creates a backend, on the render thread.
pub(crate) type BackendFactory = Box<dyn FnOnce() -> Result<Box<dyn Backend>, RenderError> + Send>;

/// A consumer of packets.
pub(crate) trait Backend {
    /// The backend's name, for logs and reports.
    fn description(&self) -> String;

    /// Whether the backend draws on a GPU.
    fn is_accelerated(&self) -> bool {
        false
    }

    /// Whether the backend heeds [`Packet::stretched_size`].
    fn stretches(&self) -> bool {
        false
    }

    /// Whether its frames go to a window, where their rate matters more than their detail.
    fn has_window(&self) -> bool {
        false
    }

    /// Whether a frame may never end, for as long as its window is hidden.
    fn may_stall(&self) -> bool {
        false
    }

    /// Whether the backend reads [`Packet::colliders`].
    fn wants_colliders(&self) -> bool {
        false
    }

    /// Gets ready to draw with these settings, so that the first frame is no slower than others.
    fn prepare(&mut self, _settings: Arc<Settings>) {}

    /// Applies and draws a packet. Faults are reported by [`check`](Self::check).
    fn draw(&mut self, packet: &Packet);

    /// The picture of the latest packet, with every mesh and texture in it.
    fn capture(&mut self) -> Result<Image, RenderError>;

    /// Reads back a texture that the latest packet drew into.
    fn read_target(&mut self, _target: TextureId) -> Option<Texture> {
        None
    }

    fn resources(&self) -> BackendResources;

    /// Destroys the device, as a driver's reset would, and returns the resulting fault.
    #[cfg(any(test, feature = "fault-injection"))]
    fn lose_device(&mut self) -> Result<(), RenderError> {
        Err(RenderError::DeviceLost("it was destroyed".into()))
    }

    /// Fails once the backend is unusable.
    fn check(&self) -> Result<(), RenderError> {
        Ok(())
    }
}

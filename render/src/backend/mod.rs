//! What the render thread asks of a backend. A backend is made, used and dropped on that thread.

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

/// What a backend holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BackendResources {
    /// The meshes, uploaded or not.
    pub meshes: usize,
    /// The materials.
    pub materials: usize,
    /// The textures and canvases, uploaded or not.
    pub textures: usize,
    /// Their size.
    pub texture_bytes: u64,
    /// The size of all buffers. The null backend counts only what its meshes would take.
    pub buffer_bytes: u64,
    /// The pipelines that it has built since it started.
    pub pipelines_built: usize,
    /// Each pass's name, and the device's milliseconds in it in the average frame since the list was
    /// set. Empty if the device has no clock.
    pub pass_ms: Vec<(String, f64)>,
}

/// Runs on the render thread, and makes its backend.
pub(crate) type Opener = Box<dyn FnOnce() -> Result<Box<dyn Backend>, RenderError> + Send>;

/// A consumer of packets.
pub(crate) trait Backend {
    /// What it draws with, for logs and reports.
    fn description(&self) -> String;

    /// Whether it draws on a graphics processor.
    fn is_accelerated(&self) -> bool {
        false
    }

    /// Whether it reads [`Packet::colliders`].
    fn wants_colliders(&self) -> bool {
        false
    }

    /// Gets ready to draw with these settings, so that the first frame is no slower than others.
    fn prepare(&mut self, _settings: Arc<Settings>) {}

    /// Takes in a packet and draws it. Trouble shows in [`check`](Self::check).
    fn draw(&mut self, packet: &Packet);

    /// The picture of the latest packet, with every mesh and texture in it.
    fn capture(&mut self) -> Result<Image, RenderError>;

    /// What the latest packet has drawn into a texture, if anything.
    fn read_target(&mut self, _target: TextureId) -> Option<Texture> {
        None
    }

    fn resources(&self) -> BackendResources;

    /// Destroys the device, as a driver's reset would.
    fn lose_device(&mut self);

    /// An error once the backend is past use.
    fn check(&self) -> Result<(), RenderError>;
}

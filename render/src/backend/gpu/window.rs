//! A window's surface, and its swap chain, which follows the size of each frame.

use wgpu::PresentMode;

use super::device::Gpu;
use crate::RenderError;

/// Shaders output sRGB values, so the format must store them without conversion.
const FORMATS: [wgpu::TextureFormat; 2] =
    [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];

/// A swap chain can fail to build during a resize. More consecutive failures than this are a fault.
const TOLERATED_FAILURES: u32 = 100;

pub(super) struct Window {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// Whether the swap chain matches `config`.
    configured: bool,
    failures: u32,
    /// Whether the driver called the latest image a poor match for the window.
    is_suboptimal: bool,
    vsync_mode: PresentMode,
    is_wayland: bool,
}

/// The way to present without tearing.
///
/// On Wayland, `Fifo` waits with no limit for the compositor to ask for a frame, which it never does
/// of a hidden window. The game would freeze, and could not be closed. `Mailbox` does not wait.
fn vsync_mode(is_wayland: bool, offered: &[PresentMode]) -> PresentMode {
    match is_wayland && offered.contains(&PresentMode::Mailbox) {
        true => PresentMode::Mailbox,
        false => PresentMode::AutoVsync,
    }
}

impl Window {
    pub fn new(
        gpu: &Gpu,
        surface: wgpu::Surface<'static>,
        is_wayland: bool,
    ) -> Result<Self, RenderError> {
        let wgpu::SurfaceCapabilities { formats: offered, present_modes, .. } =
            surface.get_capabilities(&gpu.adapter);
        let with_srgb = FORMATS.map(|format| format.add_srgb_suffix());
        let Some(format) = FORMATS.into_iter().chain(with_srgb).find(|it| offered.contains(it))
        else {
            let cause = format!("the window offers no 8-bit colour format, only {offered:?}");
            return Err(RenderError::Start(cause));
        };
        let config = wgpu::SurfaceConfiguration {
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            format,
            color_space: wgpu::SurfaceColorSpace::Auto,
            width: 0,
            height: 0,
            present_mode: PresentMode::AutoNoVsync,
            desired_maximum_frame_latency: 2,
            alpha_mode: wgpu::CompositeAlphaMode::Auto,
            view_formats: Vec::from_iter(format.is_srgb().then(|| format.remove_srgb_suffix())),
        };
        let vsync_mode = vsync_mode(is_wayland, &present_modes);
        Ok(Self {
            surface,
            config,
            configured: false,
            failures: 0,
            is_suboptimal: false,
            vsync_mode,
            is_wayland,
        })
    }

    /// Whether presenting may wait for as long as the window is hidden. See [`vsync_mode`].
    pub fn may_stall(&self) -> bool {
        self.is_wayland && self.vsync_mode != PresentMode::Mailbox
    }

    /// The format to draw in.
    pub fn format(&self) -> wgpu::TextureFormat {
        self.config.format.remove_srgb_suffix()
    }

    /// Calls `draw` with the next swap chain image, if there is one, and presents it.
    pub fn show<T>(
        &mut self,
        gpu: &Gpu,
        size: [u32; 2],
        vsync: bool,
        draw: impl FnOnce(&wgpu::TextureView) -> T,
    ) -> Option<T> {
        let mode = if vsync { self.vsync_mode } else { PresentMode::AutoNoVsync };
        self.configured &= std::mem::replace(&mut self.config.present_mode, mode) == mode;
        let next = self.next(gpu, size)?;
        let drawn = draw(&next.texture.create_view(&wgpu::TextureViewDescriptor {
            format: Some(self.format()),
            ..Default::default()
        }));
        gpu.queue.present(next);
        Some(drawn)
    }

    fn next(&mut self, gpu: &Gpu, size: [u32; 2]) -> Option<wgpu::SurfaceTexture> {
        use wgpu::CurrentSurfaceTexture as Next;
        self.configured &= size == [self.config.width, self.config.height];
        // A swap chain that turns out to be outdated gets one more try in the same frame.
        for _ in 0..2 {
            if !self.configured && !self.configure(gpu, size) {
                break;
            }
            match self.surface.get_current_texture() {
                Next::Success(next) => {
                    self.is_suboptimal = false;
                    return Some(next);
                }
                // Built anew only once, since a driver may find every swap chain a poor match.
                Next::Suboptimal(next) => {
                    self.configured = std::mem::replace(&mut self.is_suboptimal, true);
                    return Some(next);
                }
                Next::Outdated => self.configured = false,
                Next::Timeout | Next::Occluded => break,
                Next::Lost | Next::Validation => {
                    gpu.fail("the window's surface no longer works");
                    break;
                }
            }
        }
        None
    }

    fn configure(&mut self, gpu: &Gpu, size: [u32; 2]) -> bool {
        [self.config.width, self.config.height] = size;
        let scope = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
        self.surface.configure(&gpu.device, &self.config);
        let error = pollster::block_on(scope.pop());
        self.configured = error.is_none();
        self.failures = if self.configured { 0 } else { self.failures + 1 };
        if let Some(error) = error
            && self.failures > TOLERATED_FAILURES
        {
            gpu.fail(error);
        }
        self.configured
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use PresentMode::{AutoVsync, Fifo, Immediate, Mailbox};

    #[test]
    fn vsync_on_wayland_neither_waits_for_the_compositor_nor_tears() {
        assert_eq!(vsync_mode(true, &[Immediate, Fifo, Mailbox]), Mailbox);
        assert_eq!(vsync_mode(true, &[Immediate, Fifo]), AutoVsync);
        assert_eq!(vsync_mode(false, &[Immediate, Fifo, Mailbox]), AutoVsync);
    }
}

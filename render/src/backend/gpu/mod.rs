//! The backend that draws, through wgpu. No other part of the engine names a wgpu type.
//!
//! A packet first updates the [`Scene`], which is all the GPU's state, and a [`PassChain`] then
//! draws the scene. So a capture can draw a frame again after its packet has been returned.

mod arena;
mod bind_groups;
mod buffer;
mod chain;
mod clusters;
mod color_texture;
mod debug_draw;
mod deformations;
mod depth_loads;
mod device;
mod draw_list;
mod frame;
mod instance;
mod lights;
mod materials;
mod mesh_pages;
mod mesh_pipelines;
mod meshes;
mod passes;
mod pipeline;
mod pipeline_compiler;
mod reflect;
mod scene;
mod setup;
mod shared;
mod slot_buffer;
mod target;
mod textures;
mod timer;
mod uniforms;
mod varying_loops;
mod views;
mod warm_up;
mod window;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use raw_window_handle::RawDisplayHandle;
use scurry_assets::Texture;

use self::chain::{PassChain, Refusal};
use self::device::Gpu;
pub(crate) use self::reflect::reflect;
use self::scene::Scene;
use self::shared::Shared;
use self::target::{Target, read_back};
use self::window::Window;
use super::{Backend, BackendFactory, BackendResources, WindowHandle};
use crate::packet::Command;
use crate::resource::TextureId;
use crate::{GraphicsApi, Image, Packet, Pass, RenderError, Settings};

/// Prepares a backend that draws to a texture.
pub(crate) fn offscreen(api: GraphicsApi) -> BackendFactory {
    Box::new(move || {
        let gpu = Gpu::open(&instance::of(api, None), None)?;
        Ok(Box::new(GpuBackend::new(gpu, None)?))
    })
}

/// Prepares a backend on wgpu's no-op device.
pub(crate) fn no_op() -> BackendFactory {
    Box::new(|| {
        let gpu = Gpu::open(&instance::no_op(wgpu::Limits::unlimited()), None)?;
        Ok(Box::new(GpuBackend::new(gpu, None)?))
    })
}

/// Prepares a backend that draws to a window. Some systems demand the main thread for this.
pub(crate) fn window(
    api: GraphicsApi,
    handle: Arc<dyn WindowHandle>,
) -> Result<BackendFactory, RenderError> {
    let display = handle.display_handle().map(|it| it.as_raw());
    let is_wayland = matches!(display, Ok(RawDisplayHandle::Wayland(_)));
    let instance = instance::of(api, Some(&handle));
    let surface = instance.create_surface(handle).map_err(|error| {
        instance::refusal(&instance, format!("no surface for the window: {error}"))
    })?;
    Ok(Box::new(move || {
        let gpu = Gpu::open(&instance, Some(&surface))?;
        let window = Window::new(&gpu, surface, is_wayland)?;
        Ok(Box::new(GpuBackend::new(gpu, Some(window))?))
    }))
}

struct GpuBackend {
    scene: Scene,
    shared: Shared,
    /// Built for the first settings, and again whenever they need other pipelines.
    chain: Option<PassChain>,
    /// The passes that the device cannot run, which every list goes without.
    refused: Vec<Pass>,
    /// Whether frames go to a window, so that none may wait for a pipeline.
    is_live: bool,
    format: wgpu::TextureFormat,
    /// The target of captures, and of every frame if there is no window.
    picture: Target,
    window: Option<Window>,
    /// The latest frame's submission.
    in_flight: Option<wgpu::SubmissionIndex>,
    gpu: Gpu,
}

impl GpuBackend {
    fn new(gpu: Gpu, window: Option<Window>) -> Result<Self, RenderError> {
        let format = window.as_ref().map_or(wgpu::TextureFormat::Rgba8Unorm, Window::format);
        let shared = Shared::new(&gpu);
        let backend = Self {
            scene: Scene::new(&gpu, &shared, format),
            shared,
            chain: None,
            refused: Vec::new(),
            is_live: window.is_some(),
            format,
            picture: Target::new(format),
            window,
            in_flight: None,
            gpu,
        };
        match backend.gpu.fault() {
            Some(cause) => Err(RenderError::Start(cause)),
            None => Ok(backend),
        }
    }

    /// Draws with these settings from now on, as far as the device can run their passes.
    /// `warm` also runs each new pipeline once.
    fn configure(&mut self, wanted: &Arc<Settings>, warm: bool) {
        self.scene.settings = Arc::clone(wanted);
        loop {
            if !self.refused.is_empty() {
                let Some(passes) = wanted.passes.without(&self.refused) else {
                    return self.gpu.fail("it can run no pass that draws a picture");
                };
                self.scene.settings = Arc::new(Settings { passes, ..Settings::clone(wanted) });
            }
            let Err(Refusal { mut pass, cause }) = self.update_chain(warm) else { return };
            // Forward shading is the last resort. It may be HDR that the device refuses.
            if pass == Pass::Forward && self.scene.settings.passes.is_linear() {
                pass = Pass::ToneMapping;
            }
            log::warn!(
                "the graphics device cannot run \"{}\", so it is left out: {cause}",
                pass.name()
            );
            self.refused.push(pass);
        }
    }

    /// Rebuilds the chain if the scene's settings need it.
    fn update_chain(&mut self, warm: bool) -> Result<(), Refusal> {
        let (gpu, shared, scene, format) = (&self.gpu, &self.shared, &self.scene, self.format);
        if !self.chain.as_ref().is_some_and(|chain| chain.matches(gpu, &scene.settings)) {
            scurry_profiling::zone!("build passes");
            let mut chain =
                PassChain::new(gpu, shared, &scene.settings, format, self.chain.take())?;
            if warm {
                warm_up::run(gpu, shared, &mut chain, &scene.settings, format);
            }
            chain.is_live = self.is_live;
            self.chain = Some(chain);
        }
        Ok(())
    }
}

impl Backend for GpuBackend {
    fn description(&self) -> String {
        let info = self.gpu.adapter.get_info();
        format!("{} on {:?}", info.name, info.backend)
    }

    fn is_accelerated(&self) -> bool {
        self.gpu.is_accelerated()
    }

    fn stretches(&self) -> bool {
        true
    }

    fn has_window(&self) -> bool {
        self.window.is_some()
    }

    fn may_stall(&self) -> bool {
        self.window.as_ref().is_some_and(Window::may_stall)
    }

    fn prepare(&mut self, settings: Arc<Settings>) {
        self.configure(&settings, true);
    }

    fn draw(&mut self, packet: &Packet) {
        let latest = packet.commands.iter().rev().find_map(|command| match command {
            Command::Configure(settings) => Some(Arc::clone(settings)),
            _ => None,
        });
        if let Some(settings) = latest.or_else(|| self.chain.is_none().then(Arc::default)) {
            self.configure(&settings, self.is_live);
        }
        self.scene.apply(&self.gpu, &self.shared, packet);
        let Self { gpu, shared, scene, chain, picture, window, in_flight, .. } = self;
        let mut drawn = None;
        if let (Some(size), Some(chain)) = (gpu.drawable(scene.size), chain) {
            let mut draw = |picture: &wgpu::TextureView| {
                chain.draw(gpu, shared, scene, picture, Some(packet.dt))
            };
            drawn = match window {
                Some(window) => window.show(gpu, size, packet.vsync, draw),
                None => Some(draw(picture.sized(gpu, size))),
            };
        }
        // A frame with no picture is submitted too, or its writes would pile up in the queue.
        let frame = drawn.unwrap_or_else(|| gpu.queue.submit([]));
        // The device is never more than one frame behind.
        if let Some(former) = in_flight.replace(frame) {
            gpu.wait(Some(former));
        }
    }

    fn capture(&mut self) -> Result<Image, RenderError> {
        let Self { gpu, shared, scene, chain, picture, window, in_flight, .. } = self;
        let size @ [width, height] = scene.size;
        let refuse =
            |cause| Err(RenderError::Capture(format!("a size of {width} x {height} {cause}")));
        let (Some(chain), Some(_)) = (chain, in_flight) else {
            return Err(RenderError::Capture("no frame has been submitted".to_owned()));
        };
        match gpu.drawable(size) {
            None => return refuse("has no pixels"),
            Some(drawable) if drawable != size => {
                return refuse("is more than the device can draw");
            }
            Some(_) => {}
        }
        let picture = picture.sized(gpu, size);
        if scene.finish_uploads(gpu, shared) || window.is_some() {
            chain.draw(gpu, shared, scene, picture, None);
        }
        read_back(gpu, picture.texture())
    }

    fn read_target(&mut self, id: TextureId) -> Option<Texture> {
        self.scene.cameras.iter().find(|(target, _)| *target == id)?;
        target::read_target(&self.gpu, self.scene.textures.get(id)?.raw.texture())
    }

    fn resources(&self) -> BackendResources {
        BackendResources {
            pipelines_built: self.gpu.pipelines_built.get(),
            pass_ms: self.chain.as_ref().map(PassChain::times).unwrap_or_default(),
            ..self.scene.resources()
        }
    }

    #[cfg(any(test, feature = "fault-injection"))]
    fn lose_device(&mut self) -> Result<(), RenderError> {
        self.gpu.device.destroy();
        self.gpu.wait(None);
        self.check()
    }

    fn check(&self) -> Result<(), RenderError> {
        self.gpu.fault().map_or(Ok(()), |cause| Err(RenderError::DeviceLost(cause)))
    }
}

//! The backend that draws, through wgpu. No other module of Scurry names a wgpu type.
//!
//! A packet first updates the [`Scene`], which is all that the device holds, and a pass then draws
//! the scene. So a frame can be drawn a second time, for a capture, after its packet has gone back.

mod buffer;
mod device;
mod forward;
mod materials;
mod meshes;
mod scene;
mod target;
mod transforms;
mod uniforms;
mod window;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use self::device::Gpu;
use self::forward::ForwardPass;
use self::scene::Scene;
use self::target::{Target, drawable, read_back};
use self::window::Window;
use super::{Backend, BackendResources, Opener, WindowHandle};
use crate::packet::{Command, Draw, Instance};
use crate::{Image, MaterialDesc, MaterialId, MeshId, MeshSource, Packet, RenderError};

/// Prepares a backend that draws to a texture.
pub(crate) fn offscreen() -> Opener {
    Box::new(|| {
        let gpu: Gpu = Gpu::open(&device::instance(), None)?;
        let samples: u32 = samples(&gpu);
        Ok(Box::new(GpuBackend::new(gpu, None, samples)?))
    })
}

/// Prepares a backend that draws to a window. Some systems demand the main thread for this.
pub(crate) fn window(handle: Arc<dyn WindowHandle>, vsync: bool) -> Result<Opener, RenderError> {
    let instance: wgpu::Instance = device::instance();
    let surface: wgpu::Surface<'static> =
        instance.create_surface(handle).map_err(|error: wgpu::CreateSurfaceError| {
            RenderError::Start(format!("no surface for the window: {error}"))
        })?;
    Ok(Box::new(move || {
        let gpu: Gpu = Gpu::open(&instance, Some(&surface))?;
        let window: Window = Window::new(&gpu, surface, vsync)?;
        let samples: u32 = samples(&gpu);
        Ok(Box::new(GpuBackend::new(gpu, Some(window), samples)?))
    }))
}

/// The samples to a pixel. A software driver is too slow for more than one.
fn samples(gpu: &Gpu) -> u32 {
    match gpu.adapter.get_info().device_type {
        wgpu::DeviceType::Cpu => 1,
        _ => 4,
    }
}

struct GpuBackend {
    scene: Scene,
    forward: ForwardPass,
    /// What captures are drawn to, and every frame if there is no window.
    picture: Target,
    window: Option<Window>,
    /// The latest frame's work.
    in_flight: Option<wgpu::SubmissionIndex>,
    gpu: Gpu,
}

impl GpuBackend {
    fn new(gpu: Gpu, window: Option<Window>, samples: u32) -> Result<Self, RenderError> {
        let format: wgpu::TextureFormat =
            window.as_ref().map_or(wgpu::TextureFormat::Rgba8Unorm, Window::format);
        let mut backend: Self = Self {
            scene: Scene::new(&gpu),
            forward: ForwardPass::new(&gpu, format, samples),
            picture: Target::new(format, 1),
            window,
            in_flight: None,
            gpu,
        };
        backend.warm_up();
        match backend.gpu.fault() {
            Some(cause) => Err(RenderError::Start(cause)),
            None => Ok(backend),
        }
    }

    /// Uses every pipeline once, as some drivers put off compiling until then.
    fn warm_up(&mut self) {
        let (mesh, material): (MeshId, MaterialId) = (MeshId(0), MaterialId(0));
        let mut packet: Packet = Packet {
            commands: vec![
                Command::SetMesh(mesh, Arc::new(TwoSidedTriangle)),
                Command::FillMesh(mesh, 0..usize::MAX),
                Command::SetMaterial(material, MaterialDesc::default()),
            ],
            draws: Vec::from([false, true].map(|mirrored: bool| Draw {
                mirrored,
                material,
                mesh,
                objects: 0..1,
            })),
            ..Packet::default()
        };
        packet.view.size = [8, 8];
        packet.order.rewrite(1)[0] = 0;
        packet.instances.rewrite(1)[0] = Instance {
            slot: 0,
            world_from_local: Affine3A::from_translation(Vec3::Z).to_cols_array(),
        };
        self.scene.apply(&self.gpu, &packet);
        self.forward.draw(&self.gpu, &self.scene, self.picture.sized(&self.gpu, packet.view.size));
        self.gpu.wait(None);
        let reset: Packet = Packet { commands: vec![Command::Reset], ..Packet::default() };
        self.scene.apply(&self.gpu, &reset);
    }

    fn drawable_size(&self) -> Option<[u32; 2]> {
        drawable(self.scene.view.size, self.gpu.limits.max_texture_dimension_2d)
    }
}

impl Backend for GpuBackend {
    fn description(&self) -> String {
        let info: wgpu::AdapterInfo = self.gpu.adapter.get_info();
        format!("{} on {:?}", info.name, info.backend)
    }

    fn draw(&mut self, packet: &Packet) {
        self.scene.apply(&self.gpu, packet);
        let size: Option<[u32; 2]> = self.drawable_size();
        let gpu: &Gpu = &self.gpu;
        let mut draw = |picture: &wgpu::TextureView| -> wgpu::SubmissionIndex {
            self.forward.draw(gpu, &self.scene, picture)
        };
        let drawn: Option<wgpu::SubmissionIndex> = match (size, &mut self.window) {
            (Some(size), Some(window)) => window.show(gpu, size, draw),
            (Some(size), None) => Some(draw(self.picture.sized(gpu, size))),
            (None, _) => None,
        };
        // A frame with no picture is submitted too, or its writes would pile up in the queue.
        let frame: wgpu::SubmissionIndex = drawn.unwrap_or_else(|| gpu.queue.submit([]));
        // The device is never more than one frame behind.
        if let Some(former) = self.in_flight.replace(frame) {
            gpu.wait(Some(former));
        }
    }

    fn capture(&mut self) -> Result<Image, RenderError> {
        let size @ [width, height]: [u32; 2] = self.scene.view.size;
        let refusal: Option<String> = match self.drawable_size() {
            _ if self.in_flight.is_none() => Some("no frame has been submitted".to_owned()),
            None => Some(format!("a size of {width} x {height} has no pixels")),
            Some(drawable) if drawable != size => {
                Some(format!("a size of {width} x {height} is more than the device can draw"))
            }
            Some(_) => None,
        };
        if let Some(refusal) = refusal {
            return Err(RenderError::Capture(refusal));
        }
        self.scene.meshes.fill_all(&self.gpu);
        let picture: &wgpu::TextureView = self.picture.sized(&self.gpu, size);
        self.forward.draw(&self.gpu, &self.scene, picture);
        read_back(&self.gpu, picture.texture())
    }

    fn resources(&self) -> BackendResources {
        self.scene.resources()
    }

    fn lose_device(&mut self) {
        self.gpu.device.destroy();
        self.gpu.wait(None);
    }

    fn check(&self) -> Result<(), RenderError> {
        self.gpu.fault().map_or(Ok(()), |cause: String| Err(RenderError::DeviceLost(cause)))
    }
}

/// What the warm-up draws.
struct TwoSidedTriangle;

impl MeshSource for TwoSidedTriangle {
    fn vertices(&self) -> &[[f32; 8]] {
        &[
            [0.0, 0.0, 0.0, 0.0, 0.0, -1.0, 0.0, 0.0],
            [0.0, 1.0, 0.0, 0.0, 0.0, -1.0, 0.0, 0.0],
            [1.0, 0.0, 0.0, 0.0, 0.0, -1.0, 0.0, 0.0],
        ]
    }

    fn indices(&self) -> &[u32] {
        &[0, 1, 2, 2, 1, 0]
    }

    fn reach(&self) -> f32 {
        1.0
    }
}

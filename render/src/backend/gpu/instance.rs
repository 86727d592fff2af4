//! Creates the wgpu instance, which decides the graphics APIs that adapters come from.

use std::sync::Arc;

use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle};
use wgpu::{Backends, Instance, InstanceDescriptor};

use crate::{GraphicsApi, RenderError, WindowHandle};

/// A window's connection to its display, which OpenGL needs from the start.
struct Display(Arc<dyn WindowHandle>);

impl HasDisplayHandle for Display {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.0.display_handle()
    }
}

impl std::fmt::Debug for Display {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Display")
    }
}

fn descriptor(backends: Backends) -> InstanceDescriptor {
    let mut descriptor =
        InstanceDescriptor { backends, ..InstanceDescriptor::new_without_display_handle() };
    // `DrawList` writes the only indirect arguments, and keeps them in range.
    descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    descriptor.with_env()
}

/// An instance for an API. wgpu's environment variables, such as `WGPU_BACKEND`, override it.
pub(super) fn of(api: GraphicsApi, window: Option<&Arc<dyn WindowHandle>>) -> Instance {
    let with = |backends| {
        let display = window.map(|window| Box::new(Display(Arc::clone(window))) as _);
        Instance::new(InstanceDescriptor { display, ..descriptor(backends) })
    };
    match api {
        // OpenGL's driver is slow to load, so it is asked only if the others have no GPU.
        GraphicsApi::Auto => Some(with(Backends::PRIMARY))
            .filter(has_gpu)
            .unwrap_or_else(|| with(Backends::PRIMARY | Backends::GL)),
        GraphicsApi::Vulkan => with(Backends::VULKAN),
        GraphicsApi::Metal => with(Backends::METAL),
        GraphicsApi::Dx12 => with(Backends::DX12),
        GraphicsApi::OpenGl => with(Backends::GL),
    }
}

pub(super) fn adapters(instance: &Instance) -> Vec<wgpu::Adapter> {
    pollster::block_on(instance.enumerate_adapters(Backends::all()))
}

fn has_gpu(instance: &Instance) -> bool {
    adapters(instance).iter().any(|it| it.get_info().device_type != wgpu::DeviceType::Cpu)
}

/// The error for an instance that has refused to give a surface or an adapter.
pub(super) fn refusal(instance: &Instance, cause: String) -> RenderError {
    match adapters(instance).is_empty() {
        true => RenderError::NoDriver(cause),
        false => RenderError::Start(cause),
    }
}

/// An instance whose only adapter is the no-op one, with these limits.
pub(super) fn no_op(limits: wgpu::Limits) -> Instance {
    let mut descriptor = descriptor(Backends::NOOP);
    descriptor.backends = Backends::NOOP;
    // wgpu's validation of indirect draws, if turned on, panics at the no-op alignment of 1.
    let limits = Some(wgpu::Limits { min_storage_buffer_offset_alignment: 256, ..limits });
    descriptor.backend_options.noop =
        wgpu::NoopBackendOptions { limits, ..wgpu::NoopBackendOptions::enabled() };
    Instance::new(descriptor)
}

//! The graphics device, and the first thing that went wrong with it.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::RenderError;

/// A device that takes longer over a frame is taken for lost.
const PATIENCE: Duration = Duration::from_secs(60);
/// Shaders index buffers with 32 bits.
const GREATEST_BUFFER: u64 = 1 << 31;

pub(super) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
    fault: Arc<OnceLock<String>>,
}

/// The entry to the graphics APIs. It heeds wgpu's environment variables, such as `WGPU_BACKEND`.
pub(super) fn instance() -> wgpu::Instance {
    wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env())
}

impl Gpu {
    /// Opens the strongest adapter that can draw to `surface`.
    pub fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface>,
    ) -> Result<Self, RenderError> {
        let options: wgpu::RequestAdapterOptions = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter: wgpu::Adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|error: wgpu::RequestAdapterError| {
                RenderError::Start(format!(
                    "is a Vulkan, Metal or Direct3D 12 driver installed? {error}"
                ))
            })?;

        // The least that wgpu promises is enough. Only sizes grow with what the adapter offers.
        let offered: wgpu::Limits = adapter.limits();
        let max_buffer_size: u64 = offered.max_buffer_size.min(GREATEST_BUFFER);
        let limits: wgpu::Limits = wgpu::Limits {
            max_buffer_size,
            max_storage_buffer_binding_size: offered
                .max_storage_buffer_binding_size
                .min(max_buffer_size),
            ..wgpu::Limits::downlevel_defaults().using_resolution(offered)
        };
        let descriptor: wgpu::DeviceDescriptor =
            wgpu::DeviceDescriptor { required_limits: limits.clone(), ..Default::default() };
        let (device, queue): (wgpu::Device, wgpu::Queue) = pollster::block_on(
            adapter.request_device(&descriptor),
        )
        .map_err(|error: wgpu::RequestDeviceError| {
            RenderError::Start(format!("{}: {error}", adapter.get_info().name))
        })?;

        let fault: Arc<OnceLock<String>> = Arc::default();
        let (on_loss, on_error): (Arc<OnceLock<String>>, Arc<OnceLock<String>>) =
            (fault.clone(), fault.clone());
        device.set_device_lost_callback(move |reason: wgpu::DeviceLostReason, message: String| {
            on_loss.get_or_init(|| match reason {
                wgpu::DeviceLostReason::Destroyed => "it was destroyed".to_owned(),
                wgpu::DeviceLostReason::Unknown => message,
            });
        });
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| error.to_string());
        }));
        Ok(Self { adapter, device, queue, limits, fault })
    }

    /// Marks the device as past use, unless it already is.
    pub fn fail(&self, cause: impl ToString) {
        self.fault.get_or_init(|| cause.to_string());
    }

    /// Why the device is past use, if it is.
    pub fn fault(&self) -> Option<String> {
        self.fault.get().cloned()
    }

    /// Records some commands, and submits them after the writes that wait in the queue.
    pub fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> wgpu::SubmissionIndex {
        let mut encoder: wgpu::CommandEncoder =
            self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()])
    }

    /// Waits for a submission, or for all of them.
    pub fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) {
        let until: wgpu::PollType =
            wgpu::PollType::Wait { submission_index, timeout: Some(PATIENCE) };
        if self.fault.get().is_none()
            && let Err(error) = self.device.poll(until)
        {
            self.fail(error);
        }
    }

    pub fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    /// Binds resources to the numbers 0, 1 and so on.
    pub fn bind<const N: usize>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: [wgpu::BindingResource; N],
    ) -> wgpu::BindGroup {
        let entries: [wgpu::BindGroupEntry; N] = std::array::from_fn(|at: usize| {
            wgpu::BindGroupEntry { binding: at as u32, resource: resources[at].clone() }
        });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }
}

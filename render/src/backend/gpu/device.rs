//! The GPU device, helpers that create its resources, and its first fault.

use std::cell::Cell;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use wgpu::{Texture, TextureFormat, TextureUsages};

use super::instance::{adapters, refusal};
use crate::RenderError;

/// A device that takes longer over a frame counts as lost.
const TIMEOUT: Duration = Duration::from_secs(60);
/// Shaders index buffers with 32 bits.
const MAX_BUFFER_SIZE: u64 = 1 << 31;
/// The storage buffers in object.wgsl and deformation.wgsl. No mesh can be drawn with fewer.
const VERTEX_STORAGE_BUFFERS: u32 = 6;

pub(super) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
    /// Whether the device supports BC-compressed textures.
    pub has_bc: bool,
    /// Whether the device can take many draws from a buffer, each with its own first instance.
    pub has_multi_draw: bool,
    /// Whether a draw can start at any vertex. If not, meshes cannot share a buffer.
    pub has_base_vertex: bool,
    /// Whether one texture can be sampled both raw and as sRGB.
    pub has_view_formats: bool,
    /// On OpenGL, shaders can neither load from a depth or multisampled texture, nor store to a 3D one.
    pub is_opengl: bool,
    /// The number of frames drawn.
    pub frames: Cell<u64>,
    pub pipelines_built: Cell<usize>,
    fault: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens an adapter that can draw to `surface`, preferring high performance. A broken driver may
    /// stand beside a good one, so the others are tried next, software last.
    pub fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface>,
    ) -> Result<Self, RenderError> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let best = pollster::block_on(instance.request_adapter(&options))
            .map_err(|error| refusal(instance, error.to_string()))?;
        Self::open_either(&best, || {
            let mut others = adapters(instance);
            others.retain(|other| {
                other.get_info() != best.get_info()
                    && surface.is_none_or(|surface| other.is_surface_supported(surface))
            });
            others.sort_by_key(|other| other.get_info().device_type == wgpu::DeviceType::Cpu);
            others
        })
    }

    /// Opens `best`, or else the first of the others that opens. The error is that of `best`.
    fn open_either(
        best: &wgpu::Adapter,
        others: impl FnOnce() -> Vec<wgpu::Adapter>,
    ) -> Result<Self, RenderError> {
        Self::open_adapter(best.clone()).or_else(|error| {
            let other = others().into_iter().find_map(|other| Self::open_adapter(other).ok());
            if let Some(other) = &other {
                log::warn!("{error}; drawing with {} instead", other.adapter.get_info().name);
            }
            other.ok_or(error)
        })
    }

    fn open_adapter(adapter: wgpu::Adapter) -> Result<Self, RenderError> {
        let wgpu::AdapterInfo { name, backend, .. } = adapter.get_info();
        let (offered, downlevel) = (adapter.limits(), adapter.get_downlevel_capabilities().flags);
        if offered.max_storage_buffers_per_shader_stage < VERTEX_STORAGE_BUFFERS
            || !downlevel.contains(wgpu::DownlevelFlags::VERTEX_STORAGE)
        {
            return Err(RenderError::Start(format!(
                "{name}: its vertex shaders cannot read {VERTEX_STORAGE_BUFFERS} storage buffers"
            )));
        }
        // Only buffer and texture sizes grow with the adapter, so that what draws on one device
        // draws on the others. A device that offers less loses the passes that need more.
        let limits = wgpu::Limits {
            max_buffer_size: MAX_BUFFER_SIZE,
            max_storage_buffer_binding_size: offered.max_buffer_size.min(MAX_BUFFER_SIZE),
            max_storage_buffers_per_shader_stage: VERTEX_STORAGE_BUFFERS,
            ..wgpu::Limits::downlevel_defaults().using_resolution(offered.clone())
        }
        .or_worse_values_from(&offered);
        let wanted = wgpu::Features::TIMESTAMP_QUERY
            | wgpu::Features::TEXTURE_COMPRESSION_BC
            | wgpu::Features::INDIRECT_FIRST_INSTANCE;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wanted,
            required_limits: limits.clone(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| RenderError::Start(format!("{name}: {error}")))?;

        let fault: Arc<OnceLock<String>> = Arc::default();
        let (on_loss, on_error) = (fault.clone(), fault.clone());
        device.set_device_lost_callback(move |reason, message| {
            on_loss.get_or_init(|| match reason {
                wgpu::DeviceLostReason::Destroyed => "it was destroyed".to_owned(),
                wgpu::DeviceLostReason::Unknown => message,
            });
        });
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| error.to_string());
        }));
        let has_bc = device.features().contains(wgpu::Features::TEXTURE_COMPRESSION_BC);
        let has_multi_draw = downlevel.contains(wgpu::DownlevelFlags::INDIRECT_EXECUTION)
            && device.features().contains(wgpu::Features::INDIRECT_FIRST_INSTANCE);
        Ok(Self {
            adapter,
            device,
            queue,
            limits,
            has_bc,
            has_multi_draw,
            has_base_vertex: downlevel.contains(wgpu::DownlevelFlags::BASE_VERTEX),
            has_view_formats: downlevel.contains(wgpu::DownlevelFlags::VIEW_FORMATS),
            is_opengl: backend == wgpu::Backend::Gl,
            frames: Cell::new(0),
            pipelines_built: Cell::new(0),
            fault,
        })
    }

    /// The no-op device counts as accelerated, so that it is given the same work as a GPU.
    pub fn is_accelerated(&self) -> bool {
        let info = self.adapter.get_info();
        info.device_type != wgpu::DeviceType::Cpu || info.backend == wgpu::Backend::Noop
    }

    /// Marks the device as lost. The first cause is kept.
    pub fn fail(&self, cause: impl ToString) {
        self.fault.get_or_init(|| cause.to_string());
    }

    /// Why the device is lost, if it is.
    pub fn fault(&self) -> Option<String> {
        self.fault.get().cloned()
    }

    /// Records some commands, and submits them after the writes that wait in the queue.
    pub fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> wgpu::SubmissionIndex {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()])
    }

    /// Waits for a submission, or for all of them.
    pub fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) {
        let until = wgpu::PollType::Wait { submission_index, timeout: Some(TIMEOUT) };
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

    /// `size` shrunk to the device's limits, or `None` if it has no pixels.
    pub fn drawable(&self, size: [u32; 2]) -> Option<[u32; 2]> {
        super::target::drawable(size, self.limits.max_texture_dimension_2d)
    }

    /// Creates a sampled texture, which is 3D if its depth exceeds 1.
    pub fn texture(&self, format: TextureFormat, size: [u32; 3], usage: TextureUsages) -> Texture {
        let mut desc = texture_desc(format, size, usage | TextureUsages::TEXTURE_BINDING);
        if size[2] > 1 {
            desc.dimension = wgpu::TextureDimension::D3;
        }
        self.device.create_texture(&desc)
    }

    /// Binds resources to the numbers 0, 1 and so on.
    pub fn bind<const N: usize>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: [wgpu::BindingResource; N],
    ) -> wgpu::BindGroup {
        self.bind_at(layout, (0..).zip(resources))
    }

    /// Binds each resource to its number.
    pub fn bind_at<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = (u32, wgpu::BindingResource<'a>)>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries = &Vec::from_iter(resources.into_iter().map(entry));
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    }

    pub fn group_layout(&self, entries: &[wgpu::BindGroupLayoutEntry]) -> wgpu::BindGroupLayout {
        self.device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
    }

    pub fn pipeline_layout(
        &self,
        groups: &[Option<&wgpu::BindGroupLayout>],
    ) -> wgpu::PipelineLayout {
        self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: groups,
            immediate_size: 0,
        })
    }

    /// Builds a pipeline and counts it.
    pub fn render_pipeline(&self, desc: &wgpu::RenderPipelineDescriptor) -> wgpu::RenderPipeline {
        self.pipelines_built.update(|count| count + 1);
        self.device.create_render_pipeline(desc)
    }

    /// Builds a pipeline and counts it.
    pub fn compute_pipeline(
        &self,
        module: &wgpu::ShaderModule,
        entry: &str,
        layout: Option<&wgpu::PipelineLayout>,
    ) -> wgpu::ComputePipeline {
        self.pipelines_built.update(|count| count + 1);
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry),
            layout,
            module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            cache: None,
        })
    }
}

/// Describes a 2D texture or array with one mip level and one sample.
pub(super) fn texture_desc(
    format: TextureFormat,
    [width, height, depth_or_array_layers]: [u32; 3],
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

/// Runs `build` in an error scope, so that the device survives what it refuses to build.
pub(super) fn try_build<T>(
    device: &wgpu::Device,
    build: impl FnOnce() -> T,
) -> Result<T, wgpu::Error> {
    let [outer, inner] = [wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::Validation]
        .map(|filter| device.push_error_scope(filter));
    let built = build();
    let errors = [inner, outer].map(|it| pollster::block_on(it.pop()));
    errors.into_iter().flatten().next().map_or(Ok(built), Err)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A no-op adapter, which has too few storage buffers below 6.
    fn adapter(storage_buffers: u32, texture_side: u32) -> wgpu::Adapter {
        let instance = super::super::instance::no_op(wgpu::Limits {
            max_storage_buffers_per_shader_stage: storage_buffers,
            max_texture_dimension_2d: texture_side,
            ..wgpu::Limits::defaults()
        });
        pollster::block_on(instance.request_adapter(&Default::default())).unwrap()
    }

    #[test]
    fn an_adapter_that_does_not_open_gives_way_to_the_next_that_does() {
        let side = |gpu: Result<Gpu, RenderError>| gpu.map(|it| it.limits.max_texture_dimension_2d);
        let others = || vec![adapter(4, 3000), adapter(8, 4000), adapter(8, 5000)];
        assert_eq!(side(Gpu::open_either(&adapter(8, 6000), others)), Ok(6000));
        assert_eq!(side(Gpu::open_either(&adapter(4, 6000), others)), Ok(4000));

        let alone = side(Gpu::open_adapter(adapter(2, 6000)));
        assert!(alone.is_err());
        assert_eq!(side(Gpu::open_either(&adapter(2, 6000), || vec![adapter(4, 3000)])), alone);
    }
}

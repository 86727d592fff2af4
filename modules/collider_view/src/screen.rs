//! Draws lines with the module's own GPU device, to a window or for a capture.

use crate::lines::LineVertex;
use scurry_module::glam::{Mat4, Vec2, Vec3};
use scurry_module::{Camera, Failure, NativeWindow, Outcome, Size};
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

/// Every desktop's windows support this format, and it stores colours without conversion.
const FORMAT: TextureFormat = TextureFormat::Bgra8Unorm;

const BACKGROUND: wgpu::Color = wgpu::Color { r: 0.05, g: 0.05, b: 0.08, a: 1.0 };

pub struct Screen {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::RenderPipeline,
    /// The surface, and the size of its swap chain if that is up to date.
    window: Option<(wgpu::Surface<'static>, Option<Size>)>,
    latest: Option<Frame>,
}

struct Frame {
    size: Size,
    camera: wgpu::BindGroup,
    vertices: wgpu::Buffer,
}

impl Screen {
    pub fn open(window: NativeWindow) -> Outcome<Self> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let surface = window.is_open().then(|| instance.create_surface(window)).transpose()?;
        let wanted = wgpu::RequestAdapterOptions {
            compatible_surface: surface.as_ref(),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&wanted))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let pipeline = pipeline(&device);
        Ok(Self { device, queue, pipeline, window: surface.map(|it| (it, None)), latest: None })
    }

    pub fn draw(&mut self, camera: Camera, vertices: &[LineVertex]) -> Outcome {
        let buffer = |contents: &[u8], usage| {
            self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents,
                usage,
            })
        };
        let matrix = buffer(bytemuck::bytes_of(&clip_from_world(camera)), BufferUsages::UNIFORM);
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: matrix.as_entire_binding() }],
        });
        let vertices = buffer(bytemuck::cast_slice(vertices), BufferUsages::VERTEX);
        let frame = Frame { size: camera.size, camera: group, vertices };
        if let Some(picture) = self.next_picture(camera.size) {
            self.queue.submit([self.record(&frame, &picture.texture).finish()]);
            self.queue.present(picture);
        }
        self.device.poll(wgpu::PollType::Poll)?;
        self.latest = Some(frame);
        Ok(())
    }

    pub fn capture(&self) -> Outcome<Vec<u8>> {
        let frame = self.latest.as_ref().ok_or_else(|| Failure::new("nothing has been drawn"))?;
        let Size { width, height } = frame.size;
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        let row = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(row) * u64::from(height),
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
        let mut commands = self.record(frame, &texture);
        let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        commands.copy_texture_to_buffer(texture.as_image_copy(), to, texture.size());
        commands.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
        self.queue.submit([commands.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        let rows = buffer.get_mapped_range(..)?;
        let pixels = rows.chunks(row as usize).flat_map(|row| &row.as_chunks().0[..width as usize]);
        Ok(pixels.flat_map(|&[blue, green, red, alpha]| [red, green, blue, alpha]).collect())
    }

    /// The next swap chain image, or `None` if there is no window or no image is available.
    fn next_picture(&mut self, size: Size) -> Option<wgpu::SurfaceTexture> {
        let (surface, configured) = self.window.as_mut()?;
        if configured.replace(size) != Some(size) {
            let config = wgpu::SurfaceConfiguration {
                usage: TextureUsages::RENDER_ATTACHMENT,
                format: FORMAT,
                color_space: wgpu::SurfaceColorSpace::Auto,
                width: size.width,
                height: size.height,
                present_mode: wgpu::PresentMode::AutoNoVsync,
                desired_maximum_frame_latency: 2,
                alpha_mode: wgpu::CompositeAlphaMode::Auto,
                view_formats: Vec::new(),
            };
            surface.configure(&self.device, &config);
        }
        use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};
        let (Success(picture) | Suboptimal(picture)) = surface.get_current_texture() else {
            *configured = None;
            return None;
        };
        Some(picture)
    }

    fn record(&self, frame: &Frame, target: &wgpu::Texture) -> wgpu::CommandEncoder {
        let mut commands = self.device.create_command_encoder(&Default::default());
        let mut pass = commands.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(BACKGROUND),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        });
        if let count @ 1.. = (frame.vertices.size() / size_of::<LineVertex>() as u64) as u32 {
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &frame.camera, &[]);
            pass.set_vertex_buffer(0, frame.vertices.slice(..));
            pass.draw(0..count, 0..1);
        }
        drop(pass);
        commands
    }
}

fn pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = device.create_shader_module(wgpu::include_wgsl!("lines.wgsl"));
    let vertices = wgpu::VertexBufferLayout {
        array_stride: size_of::<LineVertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3],
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(vertices)],
        },
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::LineList,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(FORMAT.into())],
        }),
        multiview_mask: None,
        cache: None,
    })
}

fn clip_from_world(camera: Camera) -> Mat4 {
    use scurry_module::glam::camera::lh::proj::directx::{orthographic, perspective};
    let Camera { pose, fov_y, near_plane, far_plane, size, .. } = camera;
    let aspect = size.width as f32 / size.height as f32;
    let half = Vec2::new(aspect, 1.0) * camera.orthographic_height / 2.0;
    let lens = match half {
        Vec2::ZERO => perspective(fov_y, aspect, near_plane, far_plane),
        _ => orthographic(-half.x, half.x, -half.y, half.y, near_plane, far_plane),
    };
    lens * Mat4::from_scale_rotation_translation(Vec3::ONE, pose.quat(), pose.position).inverse()
}

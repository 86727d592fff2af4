//! The forward pass: its pipelines, its depth buffer, and the playing of a scene's draws.

use super::device::Gpu;
use super::scene::Scene;
use super::target::Target;
use super::uniforms::clear_colour;

const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

pub(super) struct ForwardPass {
    frame_layout: wgpu::BindGroupLayout,
    material_layout: wgpu::BindGroupLayout,
    /// For plain objects, and for mirrored ones.
    pipelines: [wgpu::RenderPipeline; 2],
    depth: Target,
    /// What is drawn to and then resolved, if there are several samples to a pixel.
    multisampled: Option<Target>,
}

impl ForwardPass {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, samples: u32) -> Self {
        use wgpu::{BufferBindingType as Type, ShaderStages as Stages};
        let storage: Type = Type::Storage { read_only: true };
        let frame_layout: wgpu::BindGroupLayout = layout(
            gpu,
            &[
                entry(0, Stages::VERTEX_FRAGMENT, Type::Uniform, false),
                entry(1, Stages::FRAGMENT, storage, false),
                entry(2, Stages::VERTEX, storage, false),
            ],
        );
        let material_layout: wgpu::BindGroupLayout =
            layout(gpu, &[entry(0, Stages::FRAGMENT, Type::Uniform, true)]);
        let layout: wgpu::PipelineLayout =
            gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: Some("forward"),
                bind_group_layouts: &[Some(&frame_layout), Some(&material_layout)],
                immediate_size: 0,
            });
        let module: wgpu::ShaderModule =
            gpu.device.create_shader_module(wgpu::include_wgsl!("forward.wgsl"));
        Self {
            frame_layout,
            material_layout,
            pipelines: [false, true]
                .map(|mirrored: bool| pipeline(gpu, &layout, &module, format, samples, mirrored)),
            depth: Target::new(DEPTH_FORMAT, samples),
            multisampled: (samples > 1).then(|| Target::new(format, samples)),
        }
    }

    /// Draws a scene into `picture`.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        scene: &Scene,
        picture: &wgpu::TextureView,
    ) -> wgpu::SubmissionIndex {
        let size: [u32; 2] = [picture.texture().width(), picture.texture().height()];
        let clear: wgpu::LoadOp<wgpu::Color> =
            wgpu::LoadOp::Clear(clear_colour(scene.view.background));
        let (view, resolve_target, store): (
            &wgpu::TextureView,
            Option<&wgpu::TextureView>,
            wgpu::StoreOp,
        ) = match &mut self.multisampled {
            Some(target) => (target.sized(gpu, size), Some(picture), wgpu::StoreOp::Discard),
            None => (picture, None, wgpu::StoreOp::Store),
        };
        let descriptor: wgpu::RenderPassDescriptor = wgpu::RenderPassDescriptor {
            label: Some("forward"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target,
                ops: wgpu::Operations { load: clear, store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: self.depth.sized(gpu, size),
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(0.0),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        };
        let frame: wgpu::BindGroup = gpu.bind(
            &self.frame_layout,
            [
                scene.frame.as_entire_binding(),
                scene.lights.as_entire_binding(),
                scene.transforms.binding(),
            ],
        );
        let material: wgpu::BindGroup =
            gpu.bind(&self.material_layout, [scene.materials.binding()]);

        gpu.submit(|encoder: &mut wgpu::CommandEncoder| {
            let mut pass: wgpu::RenderPass = encoder.begin_render_pass(&descriptor);
            pass.set_bind_group(0, &frame, &[]);
            pass.set_vertex_buffer(1, scene.order.slice(..));
            let mut bound_offset: Option<u32> = None;
            for draw in &scene.draws {
                let (Some(mesh), Some(offset)) =
                    (scene.meshes.get(draw.mesh), scene.materials.offset(draw.material))
                else {
                    continue;
                };
                // wgpu skips a pipeline that is already set, but not a group with an offset.
                pass.set_pipeline(&self.pipelines[usize::from(draw.mirrored)]);
                if bound_offset.replace(offset) != Some(offset) {
                    pass.set_bind_group(1, &material, &[offset]);
                }
                mesh.bind(&mut pass);
                pass.draw_indexed(0..mesh.indices, 0, draw.objects.clone());
            }
        })
    }
}

fn entry(
    binding: u32,
    visibility: wgpu::ShaderStages,
    ty: wgpu::BufferBindingType,
    has_dynamic_offset: bool,
) -> wgpu::BindGroupLayoutEntry {
    wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None },
        count: None,
    }
}

fn layout(gpu: &Gpu, entries: &[wgpu::BindGroupLayoutEntry]) -> wgpu::BindGroupLayout {
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some("forward"),
        entries,
    })
}

fn pipeline(
    gpu: &Gpu,
    layout: &wgpu::PipelineLayout,
    module: &wgpu::ShaderModule,
    format: wgpu::TextureFormat,
    samples: u32,
    mirrored: bool,
) -> wgpu::RenderPipeline {
    // In left-handed space, a triangle whose cross product points at the eye runs clockwise.
    let (front_face, handedness): (wgpu::FrontFace, f64) =
        if mirrored { (wgpu::FrontFace::Ccw, -1.0) } else { (wgpu::FrontFace::Cw, 1.0) };
    let compilation_options: wgpu::PipelineCompilationOptions = wgpu::PipelineCompilationOptions {
        constants: &[("handedness", handedness)],
        ..Default::default()
    };
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("forward"),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("vertex"),
            compilation_options: compilation_options.clone(),
            buffers: &[
                Some(wgpu::VertexBufferLayout {
                    array_stride: size_of::<[f32; 8]>() as u64,
                    step_mode: wgpu::VertexStepMode::Vertex,
                    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3],
                }),
                Some(wgpu::VertexBufferLayout {
                    array_stride: size_of::<u32>() as u64,
                    step_mode: wgpu::VertexStepMode::Instance,
                    attributes: &wgpu::vertex_attr_array![2 => Uint32],
                }),
            ],
        },
        primitive: wgpu::PrimitiveState {
            front_face,
            cull_mode: Some(wgpu::Face::Back),
            ..Default::default()
        },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some("fragment"),
            compilation_options,
            targets: &[Some(format.into())],
        }),
        multiview_mask: None,
        cache: None,
    })
}

//! The pipelines with which one pass draws objects, and the playing of a view's draws.

use super::frame::Frame;
use super::setup::{SHADING, SURFACE, Setup};
use super::target::DEPTH;
use super::views::ViewData;

pub(super) struct SurfacesDesc {
    /// Has the entry point `fragment`.
    pub source: &'static str,
    pub formats: Vec<wgpu::TextureFormat>,
    pub samples: u32,
    /// Whether it calls `shade`.
    pub lit: bool,
}

pub(super) struct Surfaces {
    desc: SurfacesDesc,
    /// For plain objects, and for mirrored ones.
    pipelines: [wgpu::RenderPipeline; 2],
}

impl Surfaces {
    pub fn new(setup: &Setup, desc: SurfacesDesc) -> Self {
        let shading: &str = if desc.lit { SHADING } else { "" };
        let module: wgpu::ShaderModule = setup.module(&setup.source(&[
            desc.source,
            include_str!("wgsl/mesh.wgsl"),
            SURFACE,
            shading,
        ]));
        let shared = setup.shared;
        let layout: wgpu::PipelineLayout = setup.gpu.pipeline_layout(&[
            Some(&shared.view_layout),
            desc.lit.then_some(&shared.shading_layout),
            Some(&shared.material_layout),
        ]);
        let targets: Vec<Option<wgpu::ColorTargetState>> =
            desc.formats.iter().map(|&format| Some(format.into())).collect();
        let pipeline = |front_face: wgpu::FrontFace| -> wgpu::RenderPipeline {
            setup.gpu.render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(setup.name),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some("vertex"),
                    compilation_options: Default::default(),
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
                    format: DEPTH,
                    depth_write_enabled: Some(true),
                    depth_compare: Some(wgpu::CompareFunction::Greater),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState { count: desc.samples, ..Default::default() },
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: Some("fragment"),
                    compilation_options: Default::default(),
                    targets: &targets,
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        Self { pipelines: [wgpu::FrontFace::Cw, wgpu::FrontFace::Ccw].map(pipeline), desc }
    }

    pub fn draw(&self, frame: &Frame, pass: &mut wgpu::RenderPass, view: &ViewData) {
        let scene = frame.scene;
        pass.set_bind_group(0, &frame.view_group(view), &[]);
        if self.desc.lit {
            pass.set_bind_group(1, &frame.shading_group(view), &[]);
        }
        let material: wgpu::BindGroup =
            frame.gpu.bind(&frame.shared.material_layout, [scene.materials.binding()]);
        pass.set_vertex_buffer(1, view.order.slice(..));
        for draw in &view.draws {
            if let (Some(mesh), Some(offset)) =
                (scene.meshes.get(draw.mesh), scene.materials.offset(draw.material))
            {
                pass.set_pipeline(&self.pipelines[usize::from(draw.mirrored)]);
                pass.set_bind_group(2, &material, &[offset]);
                mesh.bind(pass);
                pass.draw_indexed(0..mesh.indices, 0, draw.objects.clone());
            }
        }
    }
}

//! The pipelines with which one pass draws meshes, and the recording of a view's draws.

use std::sync::Arc;

use wgpu::CompareFunction::{Greater, GreaterEqual};
use wgpu::{Face, TextureFormat};

use super::device::try_build;
use super::draw_list::{DrawList, DrawState};
use super::frame::Frame;
use super::materials::Material;
use super::mesh_pages::EXTRAS_BYTES;
use super::pipeline_compiler::{PipelineCompiler, Pipelines};
use super::setup::{SHADING, SURFACE, Setup, compose, module};
use super::target::DEPTH;
use super::views::GpuViewDraws;
use crate::material::MaterialClass;
use crate::program::HOOKS;

/// The WGSL that draws meshes, with a material's custom source first. Every mode uses the same
/// sources, so validating a game's shader once covers all modes.
pub(super) fn sources(custom: &str) -> [&str; 10] {
    [
        custom,
        include_str!("wgsl/object.wgsl"),
        include_str!("wgsl/deformation.wgsl"),
        include_str!("wgsl/mesh.wgsl"),
        include_str!("wgsl/material.wgsl"),
        include_str!("passes/forward.wgsl"),
        include_str!("passes/geometry.wgsl"),
        include_str!("passes/shadows.wgsl"),
        SURFACE,
        SHADING,
    ]
}

/// How a pass draws meshes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DrawMode {
    /// Shaded, with depth writes.
    Forward,
    /// Shaded and alpha-blended, without depth writes.
    Blend,
    /// Into the G-buffer.
    GBuffer,
    /// Depth only, with no face culling.
    Shadow,
}

/// The pipeline variants within one mode.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Variant {
    /// Culls this face, and samples no textures.
    Untextured(Face),
    Textured(Option<Face>),
    /// Discards transparent fragments, and culls faces in the shader.
    AlphaTested,
    /// Culls this face, and multiplies the picture by the colour of glass.
    Tint(Face),
}

/// Multiplies the picture's colour, and keeps its alpha.
const MULTIPLY: wgpu::BlendState = {
    use wgpu::BlendFactor::{One, Src, Zero};
    let keep = wgpu::BlendComponent {
        src_factor: Zero,
        dst_factor: One,
        operation: wgpu::BlendOperation::Add,
    };
    wgpu::BlendState { color: wgpu::BlendComponent { dst_factor: Src, ..keep }, alpha: keep }
};

impl DrawMode {
    fn variants(self) -> &'static [Variant] {
        use Variant::*;
        const ALL: [Variant; 6] = [
            Textured(Some(Face::Back)),
            Textured(Some(Face::Front)),
            Textured(None),
            AlphaTested,
            Untextured(Face::Back),
            Untextured(Face::Front),
        ];
        match self {
            Self::Forward | Self::GBuffer => &ALL,
            Self::Blend => &[
                Textured(Some(Face::Back)),
                Textured(Some(Face::Front)),
                Tint(Face::Back),
                Tint(Face::Front),
            ],
            Self::Shadow => &ALL[2..4],
        }
    }

    fn shades(self) -> bool {
        matches!(self, Self::Forward | Self::Blend)
    }

    /// The variants that draw a material, in order. Among transparent draws, an opaque material is
    /// that of a faded object.
    fn choose(
        self,
        material: &Material,
        mirrored: bool,
        is_transparent: bool,
    ) -> [Option<Variant>; 4] {
        let [outer, inner] =
            if mirrored { [Face::Back, Face::Front] } else { [Face::Front, Face::Back] };
        if self == Self::Blend {
            // The back faces are drawn first, and on each side, glass tints before it is lit.
            let is_glass = material.desc.class == MaterialClass::Glass;
            let side = |cull| {
                [is_glass.then_some(Variant::Tint(cull)), Some(Variant::Textured(Some(cull)))]
            };
            let [far_tint, far] = if material.desc.two_sided { side(outer) } else { [None; 2] };
            let [near_tint, near] = side(inner);
            return [far_tint, far, near_tint, near];
        }
        let variant = match material.desc.class {
            _ if is_transparent => Variant::AlphaTested,
            MaterialClass::Untextured | MaterialClass::Textured if self == Self::Shadow => {
                Variant::Textured(None)
            }
            MaterialClass::Untextured => Variant::Untextured(inner),
            MaterialClass::Textured => Variant::Textured(Some(inner)),
            MaterialClass::TwoSided => Variant::Textured(None),
            MaterialClass::Masked | MaterialClass::Glass | MaterialClass::Blended => {
                Variant::AlphaTested
            }
        };
        [Some(variant), None, None, None]
    }
}

struct Desc {
    mode: DrawMode,
    formats: Vec<TextureFormat>,
    samples: u32,
    /// Whether transparent things are dithered, because no pass blends them.
    dithers: bool,
}

pub(super) struct MeshPipelines {
    mode: DrawMode,
    /// One for each of the mode's variants.
    pipelines: Pipelines,
    compiler: PipelineCompiler,
}

impl Desc {
    fn pipeline(
        &self,
        device: &wgpu::Device,
        module: &wgpu::ShaderModule,
        layout: &wgpu::PipelineLayout,
        variant: Variant,
        is_custom: bool,
    ) -> wgpu::RenderPipeline {
        let blends = self.mode == DrawMode::Blend;
        let tints = matches!(variant, Variant::Tint(_));
        let over = wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING;
        let blend = blends.then_some(if tints { MULTIPLY } else { over });
        let target =
            |&format: &TextureFormat| Some(wgpu::ColorTargetState { blend, ..format.into() });
        let constants = [
            ("MAPPED", !matches!(variant, Variant::Untextured(_))),
            ("HAS_OWN_SHADER", is_custom),
            ("CUT", variant == Variant::AlphaTested),
            ("BLENDS", blends),
            ("DITHERS_GLASS", self.dithers),
        ]
        .map(|(name, value)| (name, u8::from(value).into()));
        let options =
            wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let entry = match self.mode {
            _ if tints => "glass_tint_fragment",
            DrawMode::Forward | DrawMode::Blend => "light_fragment",
            DrawMode::GBuffer => "store_fragment",
            DrawMode::Shadow => "cast_fragment",
        };
        let casts = self.mode == DrawMode::Shadow;
        let slope_scale = if casts { -1.0 } else { 0.0 };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(entry),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("place_vertex"),
                compilation_options: options.clone(),
                buffers: &[
                    Some(wgpu::VertexBufferLayout {
                        array_stride: size_of::<scurry_assets::Vertex>() as u64,
                        step_mode: wgpu::VertexStepMode::Vertex,
                        attributes: &wgpu::vertex_attr_array![
                            0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Snorm8x4, 4 => Unorm8x4,
                        ],
                    }),
                    Some(wgpu::VertexBufferLayout {
                        array_stride: size_of::<u32>() as u64,
                        step_mode: wgpu::VertexStepMode::Instance,
                        attributes: &wgpu::vertex_attr_array![5 => Uint32],
                    }),
                    Some(wgpu::VertexBufferLayout {
                        array_stride: EXTRAS_BYTES,
                        step_mode: wgpu::VertexStepMode::Vertex,
                        attributes: &wgpu::vertex_attr_array![6 => Float32x2, 8 => Uint32],
                    }),
                    // One word for a whole page of meshes.
                    Some(wgpu::VertexBufferLayout {
                        array_stride: 0,
                        step_mode: wgpu::VertexStepMode::Instance,
                        attributes: &wgpu::vertex_attr_array![7 => Uint32],
                    }),
                ],
            },
            primitive: wgpu::PrimitiveState {
                front_face: wgpu::FrontFace::Cw,
                cull_mode: match variant {
                    Variant::Untextured(face) | Variant::Tint(face) => Some(face),
                    Variant::Textured(face) => face,
                    Variant::AlphaTested => None,
                },
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(!blends),
                // Equal depth passes when blending, so that a decal can lie on a wall.
                depth_compare: Some(if blends { GreaterEqual } else { Greater }),
                stencil: Default::default(),
                bias: wgpu::DepthBiasState {
                    slope_scale,
                    ..Default::default()
                },
            }),
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            fragment: (!casts || variant == Variant::AlphaTested).then_some(wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: options,
                targets: &Vec::from_iter(self.formats.iter().map(target)),
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

impl MeshPipelines {
    pub fn new(setup: &Setup, mode: DrawMode, formats: &[TextureFormat], samples: u32) -> Self {
        let dithers = mode == DrawMode::GBuffer && !setup.list.has_transparent;
        let desc = Desc { mode, formats: formats.to_vec(), samples, dithers };
        let shared = setup.shared;
        let layout = setup.gpu.pipeline_layout(&[
            Some(&shared.view_layout),
            mode.shades().then_some(&shared.shading_layout),
            Some(&shared.maps_layout),
            Some(&shared.material_layout),
        ]);
        let (device, list) = (setup.gpu.device.clone(), setup.list);
        let build = move |device: &wgpu::Device, custom: Option<&str>| {
            let usual = HOOKS.map(|(_, default)| default).concat();
            let source = compose(&sources(custom.unwrap_or(&usual)), list);
            let module = module(device, "objects", &source);
            let pipeline = |&it| desc.pipeline(device, &module, &layout, it, custom.is_some());
            mode.variants().iter().map(pipeline).collect()
        };
        let pipelines: Pipelines = build(&device, None);
        setup.gpu.pipelines_built.update(|count| count + pipelines.len());
        let factory = move |custom: &str| {
            let refuse =
                |cause| log::error!("the graphics device refuses a material's shader: {cause}");
            try_build(&device, || build(&device, Some(custom))).map_err(refuse).ok()
        };
        Self { mode, pipelines, compiler: PipelineCompiler::new(Arc::new(factory)) }
    }

    /// Updates the pipelines of materials' custom shaders. Call it in each frame, before any draw.
    pub fn update(&mut self, frame: &Frame) {
        self.compiler.update(frame);
    }

    /// Records some of a view's draws.
    pub fn draw(
        &self,
        frame: &Frame,
        pass: &mut wgpu::RenderPass,
        culled: &GpuViewDraws,
        draws: &DrawList,
    ) {
        if draws.is_empty() {
            return;
        }
        let Frame { scene, gpu, shared, .. } = frame;
        pass.set_bind_group(0, &frame.view_group(culled), &[]);
        let shading = self.mode.shades().then(|| frame.shading_group());
        pass.set_bind_group(1, shading.as_ref(), &[]);
        let rows = frame.groups.get(gpu, &shared.material_layout, [(0, scene.materials.binding())]);
        pass.set_vertex_buffer(1, culled.order.slice(..));
        let mut bound_page = None;
        for runs in draws.runs.chunk_by(|a, b| a.state == b.state) {
            let DrawState { material, mirrored } = runs[0].state;
            let Some((material, maps)) = scene.materials.get(material) else { continue };
            pass.set_bind_group(2, maps, &[]);
            pass.set_bind_group(3, &rows, &[material.offset]);
            let custom = material.desc.program.as_ref().and_then(|it| self.compiler.get(it));
            let pipelines = custom.unwrap_or(&self.pipelines);
            for run in runs {
                if bound_page.replace(run.page) != Some(run.page) {
                    scene.meshes.pages.bind(pass, run.page);
                }
                for variant in
                    self.mode.choose(material, mirrored, draws.is_blended()).into_iter().flatten()
                {
                    let place = self.mode.variants().iter().position(|it| *it == variant);
                    pass.set_pipeline(&pipelines[place.expect("a mode has what it chooses")]);
                    draws.record(pass, run);
                }
            }
        }
    }
}

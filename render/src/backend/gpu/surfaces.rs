//! The pipelines with which one pass draws meshes, and the recording of a view's draws.

use std::sync::Arc;

use wgpu::Face;

use super::device::attempt;
use super::frame::Frame;
use super::materials::Material;
use super::setup::{SHADING, SURFACE, Setup, compose, module};
use super::target::DEPTH;
use super::views::SightData;
use super::workshop::{Pipelines, Workshop};
use crate::material::Style;
use crate::packet::Draw;
use crate::program::HOOKS;

/// The WGSL that draws meshes, with a material's custom source first. Every mode uses the same
/// sources, so validating a game's shader once covers all modes.
pub(super) fn sources(own: &str) -> [&str; 8] {
    [
        own,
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
pub(super) enum Job {
    /// Shaded, with depth writes.
    Light,
    /// Shaded and alpha-blended, without depth writes.
    Blend,
    /// Into the G-buffer.
    Store,
    /// Depth only, with no face culling.
    Cast,
}

/// The pipeline variants within one mode.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Variant {
    /// Culls this face, and samples no textures.
    Plain(Face),
    Mapped(Option<Face>),
    /// Discards transparent fragments, and culls faces in the shader.
    Cut,
}

impl Job {
    fn variants(self) -> &'static [Variant] {
        use Variant::*;
        const ALL: [Variant; 6] = [
            Mapped(Some(Face::Back)),
            Mapped(Some(Face::Front)),
            Mapped(None),
            Cut,
            Plain(Face::Back),
            Plain(Face::Front),
        ];
        match self {
            Self::Light | Self::Store => &ALL,
            Self::Blend => &ALL[..2],
            Self::Cast => &ALL[2..4],
        }
    }

    fn shades(self) -> bool {
        matches!(self, Self::Light | Self::Blend)
    }

    /// The variants that draw a material, in order.
    fn choose(self, material: &Material, mirrored: bool) -> [Option<Variant>; 2] {
        let [outer, inner] =
            if mirrored { [Face::Back, Face::Front] } else { [Face::Front, Face::Back] };
        let variant = match material.desc.style {
            Style::Plain | Style::Mapped if self == Self::Cast => Variant::Mapped(None),
            Style::Plain => Variant::Plain(inner),
            Style::Mapped => Variant::Mapped(Some(inner)),
            Style::TwoSided => Variant::Mapped(None),
            Style::Blended if self == Self::Blend => Variant::Mapped(Some(inner)),
            Style::Masked | Style::Blended => Variant::Cut,
        };
        // A transparent object's back faces are drawn first.
        let has_far_side = self == Self::Blend && material.desc.two_sided;
        [has_far_side.then_some(Variant::Mapped(Some(outer))), Some(variant)]
    }
}

pub(super) struct SurfacesDesc {
    pub job: Job,
    pub formats: Vec<wgpu::TextureFormat>,
    pub samples: u32,
}

pub(super) struct Surfaces {
    job: Job,
    /// One for each of the mode's variants.
    pipelines: Pipelines,
    workshop: Workshop,
}

impl SurfacesDesc {
    fn pipeline(
        &self,
        device: &wgpu::Device,
        module: &wgpu::ShaderModule,
        layout: &wgpu::PipelineLayout,
        variant: Variant,
    ) -> wgpu::RenderPipeline {
        let blends = self.job == Job::Blend;
        let blend = blends.then_some(wgpu::BlendState::ALPHA_BLENDING);
        let target =
            |&format: &wgpu::TextureFormat| Some(wgpu::ColorTargetState { blend, ..format.into() });
        let constants = [
            ("MAPPED", !matches!(variant, Variant::Plain(_))),
            ("CUT", variant == Variant::Cut),
            ("BLENDS", blends),
        ]
        .map(|(name, value)| (name, u8::from(value).into()));
        let options =
            wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let entry = match self.job {
            Job::Light | Job::Blend => "light_fragment",
            Job::Store => "store_fragment",
            Job::Cast => "cast_fragment",
        };
        let casts = self.job == Job::Cast;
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
                ],
            },
            primitive: wgpu::PrimitiveState {
                front_face: wgpu::FrontFace::Cw,
                cull_mode: match variant {
                    Variant::Plain(face) => Some(face),
                    Variant::Mapped(face) => face,
                    Variant::Cut => None,
                },
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(!blends),
                // Equal depth passes when blending, so that a decal can lie on a wall.
                depth_compare: Some(if blends {
                    wgpu::CompareFunction::GreaterEqual
                } else {
                    wgpu::CompareFunction::Greater
                }),
                stencil: Default::default(),
                bias: wgpu::DepthBiasState {
                    slope_scale: if casts { -1.0 } else { 0.0 },
                    ..Default::default()
                },
            }),
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            fragment: (!casts || variant == Variant::Cut).then_some(wgpu::FragmentState {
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

impl Surfaces {
    pub fn new(setup: &Setup, desc: SurfacesDesc) -> Self {
        let shared = setup.shared;
        let layout = setup.gpu.pipeline_layout(&[
            Some(&shared.view_layout),
            desc.job.shades().then_some(&shared.shading_layout),
            Some(&shared.maps_layout),
            Some(&shared.material_layout),
        ]);
        let (job, device, list) = (desc.job, setup.gpu.device.clone(), setup.list);
        let build = move |device: &wgpu::Device, own: &str, variants: &[Variant]| {
            let module = module(device, "objects", &compose(&sources(own), list));
            variants.iter().map(|&it| desc.pipeline(device, &module, &layout, it)).collect()
        };
        let usual = HOOKS.map(|(_, stand_in)| stand_in).concat();
        let pipelines: Pipelines = build(&device, &usual, job.variants());
        setup.gpu.pipelines_built.update(|count| count + pipelines.len());
        // A material with a custom shader never uses the untextured variants.
        let mapped: &[Variant] = &job.variants()[..job.variants().len().min(4)];
        let recipe = move |own: &str| attempt(&device, || build(&device, own, mapped));
        Self { job, pipelines, workshop: Workshop::new(Arc::new(recipe)) }
    }

    /// Updates the pipelines of materials' custom shaders. Call it in each frame, before any draw.
    pub fn follow(&mut self, frame: &Frame) {
        self.workshop.follow(frame);
    }

    /// Records some of a view's draws.
    pub fn draw(
        &self,
        frame: &Frame,
        pass: &mut wgpu::RenderPass,
        sight: &SightData,
        draws: &[Draw],
    ) {
        if draws.is_empty() {
            return;
        }
        let Frame { scene, gpu, shared, .. } = frame;
        pass.set_bind_group(0, &frame.view_group(sight), &[]);
        let shading = self.job.shades().then(|| frame.shading_group());
        pass.set_bind_group(1, shading.as_ref(), &[]);
        let rows = gpu.bind(&shared.material_layout, [scene.materials.binding()]);
        pass.set_vertex_buffer(1, sight.order.slice(..));
        for draw in draws {
            let (Some(mesh), Some((material, maps))) =
                (scene.meshes.get(draw.mesh), scene.materials.get(draw.material))
            else {
                continue;
            };
            pass.set_bind_group(2, maps, &[]);
            pass.set_bind_group(3, &rows, &[material.offset]);
            mesh.bind(pass);
            let own = material.desc.program.as_ref().and_then(|it| self.workshop.get(it));
            let pipelines = own.unwrap_or(&self.pipelines);
            for variant in self.job.choose(material, draw.mirrored).into_iter().flatten() {
                let place = self.job.variants().iter().position(|it| *it == variant);
                pass.set_pipeline(&pipelines[place.expect("a job has what it chooses")]);
                pass.draw_indexed(mesh.indices(draw.part), 0, draw.objects.clone());
            }
        }
    }
}

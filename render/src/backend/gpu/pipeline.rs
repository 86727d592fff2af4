//! Fullscreen and compute pipelines, whose inputs are found by reflection and bound by name.
//!
//! Group 0 is the view's and group 1 is shading's. A pipeline's inputs are the bindings of group 2
//! that its entry points use.

use std::borrow::Cow;

use wgpu::naga::{self, AddressSpace, ImageClass, TypeInner};

use super::depth_loads::as_float_loads;
use super::setup::{Setup, module};
use super::target::HDR;
use crate::program::ShaderError;

/// A resource to bind to a named input.
#[derive(Clone, Copy)]
pub(super) enum Input<'a> {
    /// A texture to sample, to load from or to store to.
    Texture(&'a wgpu::TextureView),
    Buffer(&'a wgpu::Buffer),
    Sampler(&'a wgpu::Sampler),
    /// The bytes of a uniform, for this call alone.
    Data(&'a [u8]),
}

impl<'a> Input<'a> {
    pub fn data<T: bytemuck::Pod>(value: &'a T) -> Self {
        Self::Data(bytemuck::bytes_of(value))
    }
}

/// A pipeline, with the reflected layout of its inputs.
pub(super) struct Pipeline<P> {
    pub raw: P,
    pub layout: wgpu::BindGroupLayout,
    /// Each input's name and binding.
    pub inputs: Vec<(String, u32)>,
    /// Whether the pipeline uses group 1.
    pub shades: bool,
}

pub(super) type Fullscreen = Pipeline<wgpu::RenderPipeline>;
pub(super) type Compute = Pipeline<wgpu::ComputePipeline>;

/// A `@vertex` entry point, and the one buffer that it reads, if it has attributes.
pub(super) struct Vertices<'a> {
    pub entry: &'a str,
    pub topology: wgpu::PrimitiveTopology,
    pub stride: usize,
    pub step_mode: wgpu::VertexStepMode,
    pub attributes: &'a [wgpu::VertexAttribute],
}

/// Compiled WGSL, from whose entry points pipelines are built.
pub(super) struct Shader<'a> {
    setup: Setup<'a>,
    module: wgpu::ShaderModule,
    parsed: naga::Module,
    info: naga::valid::ModuleInfo,
}

/// Parses and validates WGSL with no optional capabilities. An error has its line, if known.
pub(super) fn parse(source: &str) -> Result<(naga::Module, naga::valid::ModuleInfo), ShaderError> {
    let line = |span: naga::Span| span.is_defined().then(|| span.location(source).line_number);
    let parsed = naga::front::wgsl::parse_str(source).map_err(|error| {
        let first = error.labels().filter_map(|(span, _)| line(span)).min();
        (first, error.message().to_owned())
    })?;
    let mut validator =
        naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::empty());
    let info = validator.validate(&parsed).map_err(|error| {
        let first: &dyn std::error::Error = error.as_inner();
        let causes = std::iter::successors(Some(first), |cause| cause.source());
        let innermost = error.spans().filter_map(|(span, _)| line(*span)).last();
        (innermost, Vec::from_iter(causes.map(ToString::to_string)).join(": "))
    })?;
    Ok((parsed, info))
}

impl<'a> Shader<'a> {
    pub fn new(setup: Setup<'a>, source: &str) -> Result<Self, ShaderError> {
        let (mut parsed, mut info) = parse(source)?;
        let mut source = Cow::Borrowed(source);
        if setup.gpu.is_opengl {
            source = as_float_loads(&source, &parsed, &info).into();
            (parsed, info) = parse(&source)?;
        }
        Ok(Self { setup, module: module(&setup.gpu.device, setup.name, &source), parsed, info })
    }

    /// A pipeline that runs a `@fragment fn entry(pixel: Pixel)` for each pixel of a target.
    pub fn fullscreen(&self, entry: &str, format: wgpu::TextureFormat) -> Fullscreen {
        let topology = wgpu::PrimitiveTopology::TriangleList;
        let step_mode = wgpu::VertexStepMode::Vertex;
        let vertices =
            Vertices { entry: "fullscreen", topology, stride: 0, step_mode, attributes: &[] };
        self.render(&vertices, entry, format, None)
    }

    /// A pipeline with its own vertex stage.
    pub fn render(
        &self,
        vertices: &Vertices,
        entry: &str,
        format: wgpu::TextureFormat,
        blend: Option<wgpu::BlendState>,
    ) -> Fullscreen {
        let &Vertices { topology, stride, step_mode, attributes, .. } = vertices;
        let buffer =
            [Some(wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes })];
        let vertex = wgpu::VertexState {
            module: &self.module,
            entry_point: Some(vertices.entry),
            compilation_options: Default::default(),
            buffers: if attributes.is_empty() { &[] } else { &buffer },
        };
        self.build(&[vertices.entry, entry], |layout| {
            self.setup.gpu.render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(entry),
                layout: Some(layout),
                vertex,
                primitive: wgpu::PrimitiveState { topology, ..Default::default() },
                depth_stencil: None,
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module: &self.module,
                    entry_point: Some(entry),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState { blend, ..format.into() })],
                }),
                multiview_mask: None,
                cache: None,
            })
        })
    }

    /// A pipeline that runs a `@compute` entry point.
    pub fn compute(&self, entry: &str) -> Compute {
        self.build(&[entry], |layout| {
            self.setup.gpu.compute_pipeline(&self.module, entry, Some(layout))
        })
    }

    fn build<P>(
        &self,
        entries: &[&str],
        build: impl FnOnce(&wgpu::PipelineLayout) -> P,
    ) -> Pipeline<P> {
        let find = |name: &&str| {
            let index = (self.parsed.entry_points.iter().position(|found| found.name == *name))
                .unwrap_or_else(|| panic!("{} has no entry point {name}", self.setup.name));
            let stage = match self.parsed.entry_points[index].stage {
                naga::ShaderStage::Compute => wgpu::ShaderStages::COMPUTE,
                naga::ShaderStage::Vertex => wgpu::ShaderStages::VERTEX,
                _ => wgpu::ShaderStages::FRAGMENT,
            };
            (stage, self.info.get_entry_point(index))
        };
        let stages = Vec::from_iter(entries.iter().map(find));
        let mut bindings = Vec::new();
        let (mut inputs, mut shades) = (Vec::new(), false);
        for (handle, global) in self.parsed.global_variables.iter() {
            let users = stages.iter().filter(|(_, uses)| !uses[handle].is_empty());
            let visibility: wgpu::ShaderStages = users.map(|&(stage, _)| stage).collect();
            match global.binding.filter(|_| !visibility.is_empty()) {
                Some(naga::ResourceBinding { group: 1, .. }) => shades = true,
                Some(naga::ResourceBinding { group: 2, binding }) => {
                    let mut sampled = stages.iter().flat_map(|(_, uses)| &uses.sampling_set);
                    let filterable = sampled.any(|key| key.image == handle);
                    let inner = &self.parsed.types[global.ty].inner;
                    let ty = binding_type(global.space, inner, filterable);
                    let entry = wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
                    bindings.push(entry);
                    inputs.push((global.name.clone().unwrap_or_default(), binding));
                }
                _ => {}
            }
        }
        let Setup { gpu, shared, .. } = self.setup;
        let layout = gpu.group_layout(&bindings);
        let raw = build(&gpu.pipeline_layout(&[
            Some(&shared.view_layout),
            shades.then_some(&shared.shading_layout),
            Some(&layout),
        ]));
        Pipeline { raw, layout, inputs, shades }
    }
}

fn binding_type(space: AddressSpace, inner: &TypeInner, filterable: bool) -> wgpu::BindingType {
    use wgpu::{BindingType as Type, TextureSampleType as Sample, TextureViewDimension as Shape};
    let buffer = |ty| Type::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    let (class, view_dimension) = match (space, inner) {
        (AddressSpace::Storage { access }, _) => {
            let read_only = !access.contains(naga::StorageAccess::STORE);
            return buffer(wgpu::BufferBindingType::Storage { read_only });
        }
        (_, TypeInner::Sampler { .. }) => {
            return Type::Sampler(wgpu::SamplerBindingType::Filtering);
        }
        (_, &TypeInner::Image { dim: naga::ImageDimension::D3, class, .. }) => (class, Shape::D3),
        (_, &TypeInner::Image { arrayed: true, class, .. }) => (class, Shape::D2Array),
        (_, &TypeInner::Image { class, .. }) => (class, Shape::D2),
        _ => return buffer(wgpu::BufferBindingType::Uniform),
    };
    let sample_type = match class {
        ImageClass::Storage { format, .. } => {
            assert_eq!(format, naga::StorageFormat::Rgba16Float, "passes store only HDR");
            let access = wgpu::StorageTextureAccess::WriteOnly;
            return Type::StorageTexture { access, format: HDR, view_dimension };
        }
        ImageClass::Depth { .. } => Sample::Depth,
        ImageClass::Sampled { kind: naga::ScalarKind::Uint, .. } => Sample::Uint,
        _ => Sample::Float { filterable },
    };
    Type::Texture { sample_type, view_dimension, multisampled: class.is_multisampled() }
}

//! What all passes have in common: the layouts of their groups, samplers, and empty channels.

use wgpu::{BindingType as Type, ShaderStages as Stages, TextureViewDimension as Shape};

use super::device::Gpu;
use super::frame::Channels;
use super::target::{DEPTH, HDR};

/// The size of `Sky` in sky.wgsl.
pub(super) const SKY_BYTES: u64 = 32;

pub(super) struct Shared {
    /// Group 0, as in common.wgsl and mesh.wgsl.
    pub view_layout: wgpu::BindGroupLayout,
    /// Group 1, as in shading.wgsl and sky.wgsl.
    pub shading_layout: wgpu::BindGroupLayout,
    /// Group 2 of a pass that draws objects, as in mesh.wgsl.
    pub material_layout: wgpu::BindGroupLayout,
    pub linear_sampler: wgpu::Sampler,
    pub nearest_sampler: wgpu::Sampler,
    /// What a frame starts with.
    pub empty: Channels,
}

impl Shared {
    pub fn new(gpu: &Gpu) -> Self {
        let buffer = |ty: wgpu::BufferBindingType, has_dynamic_offset: bool| -> Type {
            Type::Buffer { ty, has_dynamic_offset, min_binding_size: None }
        };
        let uniform: Type = buffer(wgpu::BufferBindingType::Uniform, false);
        let storage: Type = buffer(wgpu::BufferBindingType::Storage { read_only: true }, false);
        let sampler: Type = Type::Sampler(wgpu::SamplerBindingType::Filtering);
        let texture = |view_dimension: Shape| -> Type {
            let sample_type = wgpu::TextureSampleType::Float { filterable: true };
            Type::Texture { sample_type, view_dimension, multisampled: false }
        };
        let layout = |entries: &[(u32, Stages, Type)]| -> wgpu::BindGroupLayout {
            gpu.group_layout(&Vec::from_iter(entries.iter().map(|&(binding, visibility, ty)| {
                wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
            })))
        };
        let (all, pixels): (Stages, Stages) =
            (Stages::VERTEX_FRAGMENT | Stages::COMPUTE, Stages::FRAGMENT);
        let clamping = |filter: wgpu::FilterMode| -> wgpu::Sampler {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: filter,
                min_filter: filter,
                ..Default::default()
            })
        };
        Self {
            view_layout: layout(&[
                (0, all, uniform),
                (1, all, sampler),
                (2, all, sampler),
                (3, Stages::VERTEX, storage),
            ]),
            shading_layout: layout(&[
                (0, pixels, storage),
                (1, pixels, storage),
                (8, pixels, uniform),
                (9, pixels, texture(Shape::D2)),
                (10, pixels, texture(Shape::D3)),
                (11, pixels, texture(Shape::D3)),
            ]),
            material_layout: layout(&[(0, pixels, buffer(wgpu::BufferBindingType::Uniform, true))]),
            linear_sampler: clamping(wgpu::FilterMode::Linear),
            nearest_sampler: clamping(wgpu::FilterMode::Nearest),
            empty: empty_channels(gpu),
        }
    }
}

fn empty_channels(gpu: &Gpu) -> Channels {
    let texture = |format: wgpu::TextureFormat, size: [u32; 3]| -> wgpu::TextureView {
        gpu.texture(format, size, 1, wgpu::TextureUsages::empty()).create_view(&Default::default())
    };
    let black: wgpu::TextureView = texture(HDR, [1; 3]);
    let exposure: wgpu::Buffer = gpu.buffer("exposure", 4, wgpu::BufferUsages::STORAGE);
    gpu.queue.write_buffer(&exposure, 0, &1_f32.to_ne_bytes());
    Channels {
        picture: black.clone(),
        depth: texture(DEPTH, [1; 3]),
        albedo: black.clone(),
        normal: black.clone(),
        specular: black.clone(),
        emissive: black.clone(),
        occlusion: black.clone(),
        exposure,
        sky: gpu.buffer("sky", SKY_BYTES, wgpu::BufferUsages::UNIFORM),
        sky_view: black,
        sky_blurred: texture(HDR, [1, 1, 2]),
        sky_aerial: texture(HDR, [1, 1, 2]),
    }
}

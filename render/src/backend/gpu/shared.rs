//! The GPU objects that all passes share: bind group layouts, samplers and placeholder textures.

use scurry_assets::{TextureFilter, TextureWrap};
use wgpu::FilterMode::{Linear, Nearest};
use wgpu::{BindingType as Type, ShaderStages as Stages, TextureViewDimension as Shape};

use super::color_texture::TextureViews;
use super::device::Gpu;
use super::frame::PassResources;
use super::target::{DEPTH, HDR, depth_layers};
use crate::material::Sampling;

/// The size of `Sky` in sky.wgsl.
pub(super) const SKY_BYTES: u64 = 48;

pub(super) struct Shared {
    /// Group 0, as in common.wgsl, object.wgsl and deformation.wgsl.
    pub view_layout: wgpu::BindGroupLayout,
    /// Group 1, as in shading.wgsl, shadows.wgsl and sky.wgsl.
    pub shading_layout: wgpu::BindGroupLayout,
    /// Groups 2 and 3 of a pass that draws objects, as in material.wgsl.
    pub maps_layout: wgpu::BindGroupLayout,
    pub material_layout: wgpu::BindGroupLayout,
    pub linear_sampler: wgpu::Sampler,
    pub nearest_sampler: wgpu::Sampler,
    pub shadow_sampler: wgpu::Sampler,
    /// A sampler for each combination of filter and wrap modes.
    samplers: Vec<(Sampling, wgpu::Sampler)>,
    /// Placeholders for a material's missing textures. `flat` is a normal map.
    pub white: TextureViews,
    pub black: TextureViews,
    pub flat: TextureViews,
    /// The placeholder resources that each view starts with.
    pub empty: PassResources,
}

impl Shared {
    pub fn new(gpu: &Gpu) -> Self {
        let buffer = |ty, has_dynamic_offset| Type::Buffer {
            ty,
            has_dynamic_offset,
            min_binding_size: None,
        };
        let uniform = buffer(wgpu::BufferBindingType::Uniform, false);
        let storage = buffer(wgpu::BufferBindingType::Storage { read_only: true }, false);
        let sampler = Type::Sampler(wgpu::SamplerBindingType::Filtering);
        let texture = |view_dimension| {
            let sample_type = wgpu::TextureSampleType::Float { filterable: true };
            Type::Texture { sample_type, view_dimension, multisampled: false }
        };
        let depth_array = Type::Texture {
            sample_type: wgpu::TextureSampleType::Depth,
            view_dimension: Shape::D2Array,
            multisampled: false,
        };
        let layout = |entries: &[(u32, Stages, Type)]| {
            gpu.group_layout(&Vec::from_iter(entries.iter().map(|&(binding, visibility, ty)| {
                wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
            })))
        };
        let (all, pixels) = (Stages::VERTEX_FRAGMENT | Stages::COMPUTE, Stages::FRAGMENT);
        let clamping = |filter, compare| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: filter,
                min_filter: filter,
                mipmap_filter: if filter == Linear {
                    wgpu::MipmapFilterMode::Linear
                } else {
                    Default::default()
                },
                compare,
                ..Default::default()
            })
        };
        Self {
            view_layout: layout(&[
                (0, all, uniform),
                (1, all, sampler),
                (2, all, sampler),
                (3, Stages::VERTEX, storage),
                (4, Stages::VERTEX, storage),
                (5, Stages::VERTEX, storage),
                (6, Stages::VERTEX, storage),
                (7, Stages::VERTEX, storage),
                (8, Stages::VERTEX, storage),
            ]),
            shading_layout: layout(&[
                (0, pixels, storage),
                (1, pixels, storage),
                (2, pixels, uniform),
                (3, pixels, depth_array),
                (4, pixels, Type::Sampler(wgpu::SamplerBindingType::Comparison)),
                (8, pixels, uniform),
                (9, pixels, texture(Shape::D2)),
                (10, pixels, texture(Shape::D3)),
                (11, pixels, texture(Shape::D3)),
            ]),
            maps_layout: layout(&Vec::from_iter((0..20).map(|binding| match binding {
                0 => (binding, all, uniform),
                1 => (binding, all, sampler),
                2..6 => (binding, all, texture(Shape::D2)),
                6..13 => (binding, pixels, texture(Shape::D2)),
                _ => (binding, pixels, sampler),
            }))),
            material_layout: layout(&[(0, all, buffer(wgpu::BufferBindingType::Uniform, true))]),
            linear_sampler: clamping(Linear, None),
            nearest_sampler: clamping(Nearest, None),
            shadow_sampler: clamping(Linear, Some(wgpu::CompareFunction::GreaterEqual)),
            samplers: samplers(gpu),
            white: TextureViews::solid(gpu, [255; 4]),
            black: TextureViews::solid(gpu, [0, 0, 0, 255]),
            flat: TextureViews::solid(gpu, [128, 128, 255, 255]),
            empty: placeholder_resources(gpu),
        }
    }

    pub fn sampler(&self, sampling: Sampling) -> &wgpu::Sampler {
        let found = self.samplers.iter().find(|(known, _)| *known == sampling);
        &found.expect("there is a sampler for every sampling").1
    }
}

fn samplers(gpu: &Gpu) -> Vec<(Sampling, wgpu::Sampler)> {
    let mut all = Vec::new();
    for (filter, mode, anisotropy_clamp) in [
        // Anisotropic filtering is too slow on a software adapter.
        (TextureFilter::Linear, Linear, if gpu.is_accelerated() { 8 } else { 1 }),
        (TextureFilter::Nearest, Nearest, 1),
    ] {
        let wraps = [
            (TextureWrap::Repeat, wgpu::AddressMode::Repeat),
            (TextureWrap::Clamp, wgpu::AddressMode::ClampToEdge),
            (TextureWrap::Mirror, wgpu::AddressMode::MirrorRepeat),
        ];
        let pairs = wraps.into_iter().flat_map(|u| wraps.map(|v| (u, v)));
        for ((wrap_u, address_mode_u), (wrap_v, address_mode_v)) in pairs {
            let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u,
                address_mode_v,
                mag_filter: mode,
                min_filter: mode,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                anisotropy_clamp,
                ..Default::default()
            });
            all.push((Sampling { filter, wrap: [wrap_u, wrap_v] }, sampler));
        }
    }
    all
}

fn placeholder_resources(gpu: &Gpu) -> PassResources {
    let texture = |format, size| {
        gpu.texture(format, size, wgpu::TextureUsages::empty()).create_view(&Default::default())
    };
    let black = texture(HDR, [1; 3]);
    let exposure = gpu.buffer("exposure", 4, wgpu::BufferUsages::STORAGE);
    gpu.queue.write_buffer(&exposure, 0, &1_f32.to_ne_bytes());
    PassResources {
        picture: black.clone(),
        depth: texture(DEPTH, [1; 3]),
        albedo: black.clone(),
        normal: black.clone(),
        specular: black.clone(),
        emissive: black.clone(),
        occlusion: black.clone(),
        shadow_depths: depth_layers(gpu, 1, 1),
        exposure,
        sky: gpu.buffer("sky", SKY_BYTES, wgpu::BufferUsages::UNIFORM),
        sky_view: black,
        sky_blurred: texture(HDR, [1, 1, 2]),
        sky_aerial: texture(HDR, [1, 1, 2]),
    }
}

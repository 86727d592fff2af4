//! Estimates from the depth buffer how much ambient light reaches each pixel.

use bytemuck::{Pod, Zeroable};
use wgpu::TextureFormat;

use super::{GpuPass, Setup};
use crate::backend::gpu::pipeline::Input;
use crate::backend::gpu::target::Target;
use crate::{OcclusionMethod, Quality};

/// The format of a noisy estimate and its view depth. OpenGL ES cannot draw to 32-bit floats.
const ESTIMATES: TextureFormat = TextureFormat::Rg32Uint;
const OCCLUSION: TextureFormat = TextureFormat::R8Unorm;

/// `Params` in ambient_occlusion.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Params {
    radius: f32,
    intensity: f32,
    bias_sine: f32,
    samples: u32,
    stride: u32,
}

pub(super) fn build(setup: &Setup) -> GpuPass {
    let shader = setup.shader(&[include_str!("ambient_occlusion.wgsl")]);
    let ssao = shader.fullscreen("ssao", ESTIMATES);
    let hbao = shader.fullscreen("hbao", ESTIMATES);
    let resolve = shader.fullscreen("resolve", OCCLUSION);
    let mut estimates = Target::new(ESTIMATES);
    let mut occlusion = Target::new(OCCLUSION);

    Box::new(move |frame| {
        let (settings, quality) = (&frame.settings.ambient_occlusion, frame.settings.quality);
        let params = Params {
            radius: settings.radius,
            intensity: settings.intensity,
            bias_sine: settings.bias.sin(),
            samples: settings.samples.unwrap_or(quality.pick([8, 16, 32])),
            stride: if settings.half_size.unwrap_or(quality < Quality::High) { 2 } else { 1 },
        };
        let size = frame.size.map(|side| side.div_ceil(params.stride));
        let estimates = estimates.sized(frame.gpu, size);
        let occlusion = occlusion.sized(frame.gpu, frame.size);
        let inputs = [("params", Input::data(&params)), ("estimates", Input::Texture(estimates))];
        let (chosen, other) = match settings.method {
            OcclusionMethod::Ssao => (&ssao, &hbao),
            OcclusionMethod::Hbao => (&hbao, &ssao),
        };
        if frame.fresh {
            // Some drivers compile a pipeline on first use, which would stall a later frame.
            frame.fullscreen(other, estimates, &inputs);
        }
        frame.fullscreen(chosen, estimates, &inputs);
        frame.fullscreen(&resolve, occlusion, &inputs);
        frame.resources.occlusion = occlusion.clone();
    })
}

//! Estimates from the depth buffer how much ambient light reaches each pixel.

use bytemuck::{Pod, Zeroable};
use wgpu::TextureFormat;

use super::{Frame, GpuPass, Setup};
use crate::backend::gpu::step::{Fullscreen, Input};
use crate::backend::gpu::target::Target;
use crate::{OcclusionMethod, Quality};

/// The format of a noisy estimate and its view depth.
const ESTIMATES: TextureFormat = TextureFormat::Rg32Float;
const OCCLUSION: TextureFormat = TextureFormat::R8Unorm;

/// `Search` in ambient_occlusion.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Search {
    radius: f32,
    intensity: f32,
    least_sine: f32,
    samples: u32,
    stride: u32,
}

pub(super) struct AmbientOcclusion {
    ssao: Fullscreen,
    hbao: Fullscreen,
    resolve: Fullscreen,
    estimates: Target,
    occlusion: Target,
}

impl AmbientOcclusion {
    pub fn new(setup: &Setup) -> Self {
        let shader = setup.shader(&[include_str!("ambient_occlusion.wgsl")]);
        Self {
            ssao: shader.fullscreen("ssao", ESTIMATES, None),
            hbao: shader.fullscreen("hbao", ESTIMATES, None),
            resolve: shader.fullscreen("resolve", OCCLUSION, None),
            estimates: Target::new(ESTIMATES),
            occlusion: Target::new(OCCLUSION),
        }
    }
}

impl GpuPass for AmbientOcclusion {
    fn draw(&mut self, frame: &mut Frame) {
        let (settings, quality) = (&frame.settings.ambient_occlusion, frame.settings.quality);
        let search = Search {
            radius: settings.radius,
            intensity: settings.intensity,
            least_sine: settings.bias.sin(),
            samples: settings.samples.unwrap_or(quality.pick([8, 16, 32])),
            stride: if settings.half_size.unwrap_or(quality < Quality::High) { 2 } else { 1 },
        };
        let size = frame.size.map(|side| side.div_ceil(search.stride));
        let estimates = self.estimates.sized(frame.gpu, size);
        let occlusion = self.occlusion.sized(frame.gpu, frame.size);
        let inputs = [("search", Input::data(&search)), ("estimates", Input::Texture(estimates))];
        let (chosen, other) = match settings.method {
            OcclusionMethod::Ssao => (&self.ssao, &self.hbao),
            OcclusionMethod::Hbao => (&self.hbao, &self.ssao),
        };
        if frame.fresh {
            // Some drivers compile a pipeline on first use, which would stall a later frame.
            frame.fullscreen(other, estimates, &inputs);
        }
        frame.fullscreen(chosen, estimates, &inputs);
        frame.fullscreen(&self.resolve, occlusion, &inputs);
        frame.channels.occlusion = occlusion.clone();
    }
}

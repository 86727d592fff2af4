//! Bloom: downsamples the picture through a mip pyramid, and upsamples it again.
//!
//! Each level contributes equally, so the glow falls off with the square of distance, like glare in
//! an eye. There is no threshold, and every filter's weights sum to 1, so energy is conserved.

use super::{GpuPass, Setup};
use crate::backend::gpu::pipeline::Input;
use crate::backend::gpu::target::{HDR, Pyramid};

/// Enough levels for a glow as wide as the largest picture.
const LEVELS: usize = 12;

pub(super) fn build(setup: &Setup) -> GpuPass {
    let shader = setup.shader(&[include_str!("bloom.wgsl")]);
    let downsample = shader.compute("downsample");
    let upsample = shader.compute("upsample");
    let combine = shader.fullscreen("combine", setup.format);
    // The downsampled pictures, and the accumulated glow at each size.
    let mut pyramids =
        [(); 2].map(|()| Pyramid::new(HDR, wgpu::TextureUsages::STORAGE_BINDING, LEVELS));

    Box::new(move |frame| {
        let crate::Bloom { strength, radius } = frame.settings.bloom;
        let [pictures, glows] = pyramids.each_mut().map(|it| it.sized(frame.gpu, frame.size));
        // Not a whole number, so that the glow grows smoothly with the radius.
        let depth = (radius * frame.size[1] as f32).log2().clamp(1.0, pictures.len() as f32);
        let pictures = &pictures[..depth.ceil() as usize];

        let whole = frame.resources.picture.clone();
        let mut source = &whole;
        for picture in pictures {
            frame.fill(&downsample, picture, &[("source", Input::Texture(source))]);
            source = picture;
        }
        for (level, (picture, glow)) in pictures.iter().zip(glows).enumerate().rev().skip(1) {
            let share = 1.0 - (depth - level as f32).recip();
            let inputs = [
                ("picture", Input::Texture(picture)),
                ("source", Input::Texture(source)),
                ("share", Input::data(&share)),
            ];
            frame.fill(&upsample, glow, &inputs);
            source = glow;
        }
        let inputs = [("source", Input::Texture(source)), ("share", Input::data(&strength))];
        frame.filter(&combine, &inputs);
    })
}

//! Ghosts and a halo, made from the picture's brightest parts at a quarter of its size.

use bytemuck::{Pod, Zeroable};

use super::blur::Blur;
use super::{GpuPass, Setup};
use crate::backend::gpu::pipeline::Input;
use crate::backend::gpu::target::{HDR, Target};

/// `Lens` in lens_flare.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Lens {
    threshold: f32,
    ghosts: u32,
    ghost_spacing: f32,
    ghost_strength: f32,
    halo_radius: f32,
    halo_strength: f32,
    aberration: f32,
}

pub(super) fn build(setup: &Setup) -> GpuPass {
    let shader = setup.shader(&[include_str!("lens_flare.wgsl")]);
    let bright_pass = shader.fullscreen("bright_pass", HDR);
    let mut blur = Blur::new(setup);
    let reflect = shader.fullscreen("reflections", HDR);
    let combine = shader.fullscreen("combine", setup.format);
    // The light above the threshold, and its flare.
    let mut targets = [HDR; 2].map(Target::new);

    Box::new(move |frame| {
        let settings = &frame.settings.lens_flare;
        let lens = Lens {
            threshold: settings.threshold / frame.settings.gain(),
            ghosts: settings.ghosts,
            ghost_spacing: settings.ghost_spacing,
            ghost_strength: settings.ghost_strength,
            halo_radius: settings.halo_radius,
            halo_strength: settings.halo_strength,
            aberration: settings.chromatic_aberration,
        };
        let lens = ("lens", Input::data(&lens));
        let size = frame.size.map(|side| side.div_ceil(4));
        let [bright, flare] = targets.each_mut().map(|target| target.sized(frame.gpu, size));
        frame.fullscreen(&bright_pass, bright, &[lens]);
        // Blurred first, or a ghost that is smaller than its light would flicker.
        blur.apply(frame, bright, bright, settings.softness * frame.size[1] as f32 / 4.0);
        frame.fullscreen(&reflect, flare, &[lens, ("source", Input::Texture(bright))]);
        frame.filter(&combine, &[("source", Input::Texture(flare))]);
    })
}

//! Ghosts and a halo, made from the picture's brightest parts at a quarter of its size.

use bytemuck::{Pod, Zeroable};

use super::blur::Blur;
use super::{Frame, GpuPass, Setup};
use crate::backend::gpu::pipeline::{Fullscreen, Input};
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

pub(super) struct LensFlare {
    bright_pass: Fullscreen,
    blur: Blur,
    reflect: Fullscreen,
    combine: Fullscreen,
    /// The light above the threshold, and its flare.
    targets: [Target; 2],
}

impl LensFlare {
    pub fn new(setup: &Setup) -> Self {
        let shader = setup.shader(&[include_str!("lens_flare.wgsl")]);
        Self {
            bright_pass: shader.fullscreen("bright_pass", HDR),
            blur: Blur::new(setup),
            reflect: shader.fullscreen("reflections", HDR),
            combine: shader.fullscreen("combine", setup.format),
            targets: [HDR; 2].map(Target::new),
        }
    }
}

impl GpuPass for LensFlare {
    fn draw(&mut self, frame: &mut Frame) {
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
        let [bright, flare] = self.targets.each_mut().map(|target| target.sized(frame.gpu, size));
        frame.fullscreen(&self.bright_pass, bright, &[lens]);
        // Blurred first, or a ghost that is smaller than its light would flicker.
        self.blur.apply(frame, bright, bright, settings.softness * frame.size[1] as f32 / 4.0);
        frame.fullscreen(&self.reflect, flare, &[lens, ("source", Input::Texture(bright))]);
        frame.filter(&self.combine, &[("source", Input::Texture(flare))]);
    }
}

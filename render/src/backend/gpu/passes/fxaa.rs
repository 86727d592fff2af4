//! Smooths jagged edges in the finished picture (Lottes 2009).

use super::{Frame, GpuPass, Setup};
use crate::backend::gpu::step::{Fullscreen, Input};

pub(super) struct Fxaa(Fullscreen);

impl Fxaa {
    pub fn new(setup: &Setup) -> Self {
        Self(setup.shader(&[include_str!("fxaa.wgsl")]).fullscreen("soften", setup.format, None))
    }
}

impl GpuPass for Fxaa {
    fn draw(&mut self, frame: &mut Frame) {
        let crate::Fxaa { threshold, subpixel } = frame.settings.fxaa;
        let steps = frame.settings.quality.pick([4, 8, 12]);
        let smoothing = [threshold.to_bits(), subpixel.to_bits(), steps];
        frame.filter(&self.0, &[("smoothing", Input::data(&smoothing))]);
    }
}

//! Smooths jagged edges in the finished picture (Lottes 2009).

use super::{Frame, GpuPass, Setup};
use crate::backend::gpu::pipeline::{Fullscreen, Input};

pub(super) struct Fxaa(Fullscreen);

impl Fxaa {
    pub fn new(setup: &Setup) -> Self {
        Self(setup.shader(&[include_str!("fxaa.wgsl")]).fullscreen("fxaa", setup.format))
    }
}

impl GpuPass for Fxaa {
    fn draw(&mut self, frame: &mut Frame) {
        let crate::Fxaa { threshold, subpixel } = frame.settings.fxaa;
        let steps = frame.settings.quality.pick([4, 8, 12]);
        let params = [threshold.to_bits(), subpixel.to_bits(), steps];
        frame.filter(&self.0, &[("params", Input::data(&params))]);
    }
}

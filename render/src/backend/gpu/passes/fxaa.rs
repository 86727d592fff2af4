//! Smooths jagged edges in the finished picture (Lottes 2009).

use super::{GpuPass, Setup};
use crate::backend::gpu::pipeline::Input;

pub(super) fn build(setup: &Setup) -> GpuPass {
    let pipeline = setup.shader(&[include_str!("fxaa.wgsl")]).fullscreen("fxaa", setup.format);

    Box::new(move |frame| {
        let crate::Fxaa { threshold, subpixel } = frame.settings.fxaa;
        let steps = frame.settings.quality.pick([4, 8, 12]);
        let params = [threshold.to_bits(), subpixel.to_bits(), steps];
        frame.filter(&pipeline, &[("params", Input::data(&params))]);
    })
}

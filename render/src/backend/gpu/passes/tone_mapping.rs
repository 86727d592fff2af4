//! Maps HDR colour to the display's range: exposure, a tone curve, and gamma.

use super::{GpuPass, Setup};
use crate::backend::gpu::pipeline::Input;

pub(super) fn build(setup: &Setup) -> GpuPass {
    let shader = setup.shader(&[include_str!("tone_mapping.wgsl")]);
    let pipeline = shader.fullscreen("tone_map", setup.format);

    Box::new(move |frame| {
        let params = [frame.settings.tone_mapping as u32, frame.settings.gain().to_bits()];
        frame.filter(&pipeline, &[("params", Input::data(&params))]);
    })
}

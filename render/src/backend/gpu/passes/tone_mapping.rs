//! Maps HDR colour to the display's range: exposure, a tone curve, and gamma.

use super::{Frame, GpuPass, Setup};
use crate::backend::gpu::pipeline::{Fullscreen, Input};

pub(super) struct ToneMapping(Fullscreen);

impl ToneMapping {
    pub fn new(setup: &Setup) -> Self {
        let source = include_str!("tone_mapping.wgsl");
        Self(setup.shader(&[source]).fullscreen("tone_map", setup.format))
    }
}

impl GpuPass for ToneMapping {
    fn draw(&mut self, frame: &mut Frame) {
        let params = [frame.settings.tone_mapping as u32, frame.settings.gain().to_bits()];
        frame.filter(&self.0, &[("params", Input::data(&params))]);
    }
}

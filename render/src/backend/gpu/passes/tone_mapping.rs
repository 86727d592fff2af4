//! Maps HDR colour to the display's range: exposure, a tone curve, and gamma.

use super::{Frame, GpuPass, Setup};
use crate::backend::gpu::step::{Fullscreen, Input};

pub(super) struct ToneMapping(Fullscreen);

impl ToneMapping {
    pub fn new(setup: &Setup) -> Self {
        let source = include_str!("tone_mapping.wgsl");
        Self(setup.shader(&[source]).fullscreen("tone", setup.format, None))
    }
}

impl GpuPass for ToneMapping {
    fn draw(&mut self, frame: &mut Frame) {
        let toning = [frame.settings.tone_mapping as u32, frame.settings.gain().to_bits()];
        frame.filter(&self.0, &[("toning", Input::data(&toning))]);
    }
}

//! Lights each pixel of the G-buffer, and fills in the background.

use super::{Frame, GpuPass, Setup};
use crate::backend::gpu::setup::{SHADING, SURFACE};
use crate::backend::gpu::step::Fullscreen;

pub(super) struct Lighting(Fullscreen);

impl Lighting {
    pub fn new(setup: &Setup) -> Self {
        let sources = [include_str!("lighting.wgsl"), SHADING, SURFACE];
        Self(setup.shader(&sources).fullscreen("light_pixel", setup.format, None))
    }
}

impl GpuPass for Lighting {
    fn draw(&mut self, frame: &mut Frame) {
        frame.filter(&self.0, &[]);
    }
}

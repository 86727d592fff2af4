//! Lights each pixel of the G-buffer, and fills in the background.

use super::{Frame, GpuPass, Setup};
use crate::backend::gpu::pipeline::Fullscreen;
use crate::backend::gpu::setup::{SHADING, SURFACE};

pub(super) struct Lighting(Fullscreen);

impl Lighting {
    pub fn new(setup: &Setup) -> Self {
        let sources = [include_str!("lighting.wgsl"), SHADING, SURFACE];
        Self(setup.shader(&sources).fullscreen("light_pixel", setup.format))
    }
}

impl GpuPass for Lighting {
    fn draw(&mut self, frame: &mut Frame) {
        frame.filter(&self.0, &[]);
    }
}

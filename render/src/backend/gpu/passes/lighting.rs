//! Lights each pixel of the G-buffer, and fills in the background.

use super::{GpuPass, Setup};
use crate::backend::gpu::setup::{SHADING, SURFACE};

pub(super) fn build(setup: &Setup) -> GpuPass {
    let sources = [include_str!("lighting.wgsl"), SHADING, SURFACE];
    let pipeline = setup.shader(&sources).fullscreen("light_pixel", setup.format);

    Box::new(move |frame| frame.filter(&pipeline, &[]))
}

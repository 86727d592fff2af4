//! Stretches a picture that was drawn at a lower resolution over the output.

use super::{GpuPass, Setup};

const STRETCH: &str = "
@fragment
fn stretch(pixel: Pixel) -> @location(0) vec4f {
    return textureSampleLevel(picture, linear_sampler, pixel.uv, 0.0);
}";

pub(in crate::backend::gpu) fn build(setup: &Setup) -> GpuPass {
    let pipeline = setup.shader(&[STRETCH]).fullscreen("stretch", setup.format);
    Box::new(move |frame| frame.filter(&pipeline, &[]))
}

//! Copies an inset's finished picture to its rectangle of the output.

use super::{GpuPass, Setup};
use crate::Placement;
use crate::backend::gpu::frame::attach;

const COPY: &str = "
@fragment
fn copy(pixel: Pixel) -> @location(0) vec4f {
    return textureSampleLevel(picture, nearest_sampler, pixel.uv, 0.0);
}";

pub(in crate::backend::gpu) fn build(setup: &Setup) -> GpuPass {
    let pipeline = setup.shader(&[COPY]).fullscreen("copy", setup.format);

    Box::new(move |frame| {
        let Some(Placement::Inset(corner)) = frame.view.placement else { return };
        let ([x, y], [width, height]) = (corner, frame.view.view.size);
        if x + width <= frame.size[0] && y + height <= frame.size[1] {
            let output = frame.next_picture();
            let mut pass = frame.begin(&[attach(&output, None)], None);
            frame.set_pipeline(&mut pass, &pipeline, &[]);
            pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
            pass.draw(0..3, 0..1);
        }
    })
}

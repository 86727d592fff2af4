//! Draws debug lines over the finished picture. Appended to every list.

use super::{Frame, GpuPass, Setup};
use crate::backend::gpu::frame::attach;
use crate::backend::gpu::step::{Fullscreen, Input, Vertices};
use crate::overlay::LineEnd;

pub(super) struct Lines(Fullscreen);

impl Lines {
    pub fn new(setup: &Setup) -> Self {
        let depths = match setup.list.samples {
            1 => "alias Depths = texture_depth_2d;",
            _ => "alias Depths = texture_depth_multisampled_2d;",
        };
        let vertices = Vertices {
            entry: "place_end",
            topology: wgpu::PrimitiveTopology::LineList,
            stride: size_of::<LineEnd>(),
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3],
        };
        let blend = Some(wgpu::BlendState::ALPHA_BLENDING);
        let shader = setup.shader(&[include_str!("lines.wgsl"), depths]);
        Self(shader.render(&vertices, "fill_line", setup.format, blend))
    }
}

impl GpuPass for Lines {
    fn draw(&mut self, frame: &mut Frame) {
        let sketch = &frame.scene.sketch;
        if sketch.line_ends > 0 {
            let [picture, depths] = [frame.next_picture(), frame.channels.depth.clone()];
            let mut pass = frame.begin(&[attach(&picture, None)], None);
            frame.set_step(&mut pass, &self.0, &[("depths", Input::Texture(&depths))]);
            pass.set_vertex_buffer(0, sketch.lines.slice(..));
            pass.draw(0..sketch.line_ends, 0..1);
        }
    }
}

//! Draws debug lines over the finished picture. Appended to every list.

use super::{GpuPass, Setup};
use crate::backend::gpu::frame::attach;
use crate::backend::gpu::pipeline::{Input, Vertices};
use crate::overlay::LineVertex;

pub(super) fn build(setup: &Setup) -> GpuPass {
    let vertices = Vertices {
        entry: "vertex_main",
        topology: wgpu::PrimitiveTopology::LineList,
        stride: size_of::<LineVertex>(),
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3],
    };
    let blend = Some(wgpu::BlendState::ALPHA_BLENDING);
    let shader = setup.shader(&[include_str!("lines.wgsl"), setup.depths()]);
    let pipeline = shader.render(&vertices, "fragment_main", setup.format, blend);

    Box::new(move |frame| {
        let debug_draw = &frame.scene.debug_draw;
        if debug_draw.line_vertices > 0 {
            let [picture, depths] = [frame.next_picture(), frame.resources.depth.clone()];
            let mut pass = frame.begin(&[attach(&picture, None)], None);
            frame.set_pipeline(&mut pass, &pipeline, &[("depths", Input::Texture(&depths))]);
            pass.set_vertex_buffer(0, debug_draw.lines.slice(..));
            pass.draw(0..debug_draw.line_vertices, 0..1);
        }
    })
}

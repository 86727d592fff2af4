//! Draws the overlays over the finished picture. Appended to every list.

use glam::{UVec2, Vec2};

use super::{Frame, GpuPass, Setup};
use crate::OverlayVertex;
use crate::backend::gpu::frame::attach;
use crate::backend::gpu::pipeline::{Input, Vertices};

pub(super) fn build(setup: &Setup) -> GpuPass {
    let shader = setup.shader(&[include_str!("overlay.wgsl")]);
    let vertices = Vertices {
        entry: "vertex_main",
        topology: wgpu::PrimitiveTopology::TriangleList,
        stride: size_of::<OverlayVertex>(),
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4],
    };
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let pipeline = shader.render(&vertices, "fragment_main", setup.format, blend);

    Box::new(move |frame| {
        let Frame { scene, shared, .. } = *frame;
        let debug_draw = &scene.debug_draw;
        if debug_draw.overlays.is_empty() {
            return;
        }
        let picture = frame.next_picture();
        let mut pass = frame.begin(&[attach(&picture, None)], None);
        pass.set_vertex_buffer(0, debug_draw.vertices.slice(..));
        pass.set_index_buffer(debug_draw.indices.slice(..), wgpu::IndexFormat::Uint32);
        let size: UVec2 = frame.size.into();
        for (style, indices) in &debug_draw.overlays {
            let pixel = |share: Vec2| (share * size.as_vec2()).round().as_uvec2().min(size);
            let [start, end] = style.clip.map(pixel);
            let image = style.image.map_or(Some(&shared.white), |image| scene.textures.get(image));
            let Some(image) = image.filter(|_| start.cmplt(end).all()) else { continue };
            let is_hdr = image.raw.texture().format() == wgpu::TextureFormat::Rgba16Float;
            let encoding: [u32; 2] = [is_hdr.into(), image.premultiplied.into()];
            let inputs = [
                ("image", Input::Texture(&image.raw)),
                ("image_sampler", Input::Sampler(shared.sampler(style.sampling))),
                ("encoding", Input::data(&encoding)),
            ];
            frame.set_pipeline(&mut pass, &pipeline, &inputs);
            pass.set_scissor_rect(start.x, start.y, end.x - start.x, end.y - start.y);
            pass.draw_indexed(indices.clone(), 0, 0..1);
        }
    })
}

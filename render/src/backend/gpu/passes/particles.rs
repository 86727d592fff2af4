//! Blends the particles that are quads into the picture, after the last pass that lights objects.

use super::{Frame, GpuPass, Setup};
use crate::backend::gpu::frame::attach;
use crate::backend::gpu::pipeline::{Input, Vertices};
use crate::backend::gpu::setup::{SHADING, SURFACE};
use crate::particles::{ParticleDraw, ParticleRow};

pub(in crate::backend::gpu) fn build(setup: &Setup) -> GpuPass {
    let vertices = Vertices {
        entry: "place_corner",
        topology: wgpu::PrimitiveTopology::TriangleStrip,
        stride: size_of::<ParticleRow>(),
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x3, 2 => Unorm8x4],
    };
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let shader = setup.shader(&[include_str!("particles.wgsl"), setup.depths(), SHADING, SURFACE]);
    let pipeline = shader.render(&vertices, "blend_particle", setup.format, blend);

    Box::new(move |frame| {
        let Frame { scene, shared, view, .. } = *frame;
        if view.particle_draws.is_empty() {
            return;
        }
        let [picture, depths] =
            [&frame.resources.picture, &frame.resources.depth].map(Clone::clone);
        let mut pass = frame.begin(&[attach(&picture, None)], None);
        pass.set_vertex_buffer(0, view.particles.slice(..));
        for ParticleDraw { style, texture, rows } in &view.particle_draws {
            let Some(sprite) = texture.map_or(Some(&shared.white), |id| scene.textures.get(id))
            else {
                continue;
            };
            let has_sprite = u32::from(texture.is_some());
            let inputs = [
                ("style", Input::data(style)),
                ("depths", Input::Texture(&depths)),
                ("sprite", Input::Texture(&sprite.decoded)),
                ("sprite_sampler", Input::Sampler(&shared.linear_sampler)),
                ("has_sprite", Input::data(&has_sprite)),
            ];
            frame.set_pipeline(&mut pass, &pipeline, &inputs);
            pass.draw(0..4, rows.clone());
        }
    })
}

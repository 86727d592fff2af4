//! Forward shading: draws and lights every object in one pass.

use super::{GpuPass, Setup};
use crate::backend::gpu::frame::{attach, attach_depth};
use crate::backend::gpu::mesh_pipelines::{DrawMode, MeshPipelines};
use crate::backend::gpu::setup::{SHADING, SURFACE};
use crate::backend::gpu::target::{DEPTH, Target};
use crate::backend::gpu::views::GpuView;

const BACKDROP: &str = "@fragment fn fill(pixel: Pixel) -> @location(0) vec4f { return vec4f(backdrop(pixel.uv), 1.0); }";

pub(super) fn build(setup: &Setup) -> GpuPass {
    let samples = setup.list.samples;
    let meshes = |mode| MeshPipelines::new(setup, mode, &[setup.format], samples);
    let mut opaque = meshes(DrawMode::Forward);
    // `None` if the `transparent` pass draws the transparent objects.
    let mut blended = (!setup.list.has_transparent).then(|| meshes(DrawMode::Blend));
    // Draws the sky, if there is one.
    let sky = || setup.shader(&[BACKDROP, SHADING, SURFACE]).fullscreen("fill", setup.format);
    let backdrop = setup.list.has_sky.then(sky);
    let mut depth = Target::multisampled(DEPTH, samples).also(wgpu::TextureUsages::TEXTURE_BINDING);
    // The MSAA target, if multisampling is on.
    let mut multisampled = (samples > 1).then(|| Target::multisampled(setup.format, samples));

    Box::new(move |frame| {
        opaque.update(frame);
        blended.iter_mut().for_each(|blended| blended.update(frame));
        let culled = &frame.view.culled;
        let (picture, clear) = match frame.view.is_front() {
            true => (frame.resources.picture.clone(), None),
            false => (frame.next_picture(), Some(frame.view.background)),
        };
        if let (Some(backdrop), Some(_)) = (&backdrop, clear) {
            frame.fullscreen(backdrop, &picture, &[]);
        }
        let clear = clear.filter(|_| backdrop.is_none());
        let has_fronts = frame.scene.extras.iter().any(GpuView::is_front);
        let color = match &mut multisampled {
            Some(target) => Some(wgpu::RenderPassColorAttachment {
                view: target.sized(frame.gpu, frame.size),
                depth_slice: None,
                resolve_target: Some(&picture),
                ops: wgpu::Operations {
                    load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
                    store: if has_fronts { wgpu::StoreOp::Store } else { wgpu::StoreOp::Discard },
                },
            }),
            None => attach(&picture, clear),
        };
        let depth = depth.sized(frame.gpu, frame.size);
        let mut depths = attach_depth(depth, true);
        // Only debug lines and particles read multisampled depth.
        if let Some(ops) = depths.as_mut().and_then(|it| it.depth_ops.as_mut())
            && depth.texture().sample_count() > 1
            && frame.scene.debug_draw.line_vertices == 0
            && frame.view.particle_draws.is_empty()
        {
            ops.store = wgpu::StoreOp::Discard;
        }
        let mut pass = frame.begin(&[color], depths);
        opaque.draw(frame, &mut pass, culled, &culled.draws);
        if let Some(blended) = &blended {
            blended.draw(frame, &mut pass, culled, &culled.blended);
        }
        (frame.resources.picture, frame.resources.depth) = (picture, depth.clone());
    })
}

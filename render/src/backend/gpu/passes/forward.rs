//! Forward shading: draws and lights every object in one pass.

use super::{Frame, GpuPass, Setup};
use crate::backend::gpu::frame::{attach, attach_depth};
use crate::backend::gpu::mesh_pipelines::{DrawMode, MeshPipelines};
use crate::backend::gpu::pipeline::Fullscreen;
use crate::backend::gpu::setup::{SHADING, SURFACE};
use crate::backend::gpu::target::{DEPTH, Target};

const BACKDROP: &str = "@fragment fn fill(pixel: Pixel) -> @location(0) vec4f { return vec4f(backdrop(pixel.uv), 1.0); }";

pub(super) struct Forward {
    opaque: MeshPipelines,
    /// `None` if the `transparent` pass draws the transparent objects.
    blended: Option<MeshPipelines>,
    /// Draws the sky, if there is one.
    backdrop: Option<Fullscreen>,
    depth: Target,
    /// The MSAA target, if multisampling is on.
    multisampled: Option<Target>,
}

impl Forward {
    pub fn new(setup: &Setup) -> Self {
        let samples = setup.list.samples;
        let meshes = |mode| MeshPipelines::new(setup, mode, &[setup.format], samples);
        Self {
            opaque: meshes(DrawMode::Forward),
            blended: (!setup.list.has_transparent).then(|| meshes(DrawMode::Blend)),
            backdrop: setup.list.has_sky.then(|| {
                setup.shader(&[BACKDROP, SHADING, SURFACE]).fullscreen("fill", setup.format)
            }),
            depth: Target::multisampled(DEPTH, samples).also(wgpu::TextureUsages::TEXTURE_BINDING),
            multisampled: (samples > 1).then(|| Target::multisampled(setup.format, samples)),
        }
    }
}

impl GpuPass for Forward {
    fn draw(&mut self, frame: &mut Frame) {
        self.opaque.update(frame);
        self.blended.iter_mut().for_each(|blended| blended.update(frame));
        let culled = &frame.view.culled;
        let picture = frame.next_picture();
        if let Some(backdrop) = &self.backdrop {
            frame.fullscreen(backdrop, &picture, &[]);
        }
        let clear = self.backdrop.is_none().then_some(frame.view.background);
        let color = match &mut self.multisampled {
            Some(target) => Some(wgpu::RenderPassColorAttachment {
                view: target.sized(frame.gpu, frame.size),
                depth_slice: None,
                resolve_target: Some(&picture),
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(frame.view.background),
                    store: wgpu::StoreOp::Discard,
                },
            }),
            None => attach(&picture, clear),
        };
        let depth = self.depth.sized(frame.gpu, frame.size);
        let mut depths = attach_depth(depth, true);
        // Only debug lines read multisampled depth.
        if let Some(ops) = depths.as_mut().and_then(|it| it.depth_ops.as_mut())
            && depth.texture().sample_count() > 1
            && frame.scene.debug_draw.line_vertices == 0
        {
            ops.store = wgpu::StoreOp::Discard;
        }
        let mut pass = frame.begin(&[color], depths);
        self.opaque.draw(frame, &mut pass, culled, &culled.draws);
        if let Some(blended) = &self.blended {
            blended.draw(frame, &mut pass, culled, &culled.blended);
        }
        (frame.resources.picture, frame.resources.depth) = (picture, depth.clone());
    }
}

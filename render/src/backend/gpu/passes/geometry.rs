//! Draws opaque objects into the G-buffer, whose layout screen.wgsl describes.

use wgpu::TextureFormat;

use super::{Frame, GpuPass, Setup};
use crate::backend::gpu::frame::{attach, attach_depth};
use crate::backend::gpu::mesh_pipelines::{DrawMode, MeshPipelines};
use crate::backend::gpu::target::{DEPTH, HDR, Target};

/// By wgpu's count these formats take 32 bytes a pixel, which is its default limit.
const FORMATS: [TextureFormat; 4] =
    [TextureFormat::Rgba8UnormSrgb, HDR, TextureFormat::Rgba8UnormSrgb, HDR];

pub(super) struct Geometry {
    meshes: MeshPipelines,
    /// True if the list has no `transparent` pass, so transparent objects are dithered here.
    draws_blended: bool,
    maps: [Target; 4],
    depth: Target,
}

impl Geometry {
    pub fn new(setup: &Setup) -> Self {
        Self {
            meshes: MeshPipelines::new(setup, DrawMode::GBuffer, &FORMATS, 1),
            draws_blended: !setup.list.has_transparent,
            maps: FORMATS.map(Target::new),
            depth: Target::new(DEPTH),
        }
    }
}

impl GpuPass for Geometry {
    fn draw(&mut self, frame: &mut Frame) {
        self.meshes.update(frame);
        let maps = self.maps.each_mut().map(|map| map.sized(frame.gpu, frame.size).clone());
        let depth = self.depth.sized(frame.gpu, frame.size);
        let clear = |map| attach(map, Some(wgpu::Color::TRANSPARENT));
        let mut pass = frame.begin(&maps.each_ref().map(clear), attach_depth(depth, true));
        let culled = &frame.view.culled;
        self.meshes.draw(frame, &mut pass, culled, &culled.draws);
        if self.draws_blended {
            self.meshes.draw(frame, &mut pass, culled, &culled.blended);
        }
        let resources = &mut frame.resources;
        [resources.albedo, resources.normal, resources.specular, resources.emissive] = maps;
        resources.depth = depth.clone();
    }
}

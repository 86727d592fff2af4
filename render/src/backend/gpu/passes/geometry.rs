//! Draws opaque objects into the G-buffer, whose layout screen.wgsl describes.

use wgpu::TextureFormat;

use super::{GpuPass, Setup};
use crate::backend::gpu::frame::{attach, attach_depth};
use crate::backend::gpu::mesh_pipelines::{DrawMode, MeshPipelines};
use crate::backend::gpu::target::{DEPTH, HDR, Target};

/// By wgpu's count these formats take 32 bytes a pixel, which is its default limit.
const FORMATS: [TextureFormat; 4] =
    [TextureFormat::Rgba8UnormSrgb, HDR, TextureFormat::Rgba8UnormSrgb, HDR];

pub(super) fn build(setup: &Setup) -> GpuPass {
    let mut meshes = MeshPipelines::new(setup, DrawMode::GBuffer, &FORMATS, 1);
    // True if the list has no `transparent` pass, so transparent objects are dithered here.
    let draws_blended = !setup.list.has_transparent;
    let mut maps = FORMATS.map(Target::new);
    let mut depth = Target::new(DEPTH);

    Box::new(move |frame| {
        meshes.update(frame);
        let maps = maps.each_mut().map(|map| map.sized(frame.gpu, frame.size).clone());
        let depth = depth.sized(frame.gpu, frame.size);
        let clear = |map| attach(map, Some(wgpu::Color::TRANSPARENT));
        let mut pass = frame.begin(&maps.each_ref().map(clear), attach_depth(depth, true));
        let culled = &frame.view.culled;
        meshes.draw(frame, &mut pass, culled, &culled.draws);
        if draws_blended {
            meshes.draw(frame, &mut pass, culled, &culled.blended);
        }
        let resources = &mut frame.resources;
        [resources.albedo, resources.normal, resources.specular, resources.emissive] = maps;
        resources.depth = depth.clone();
    })
}

//! Blends transparent objects into the picture, from back to front, with forward.wgsl's shading.

use super::{GpuPass, Setup};
use crate::backend::gpu::frame::{PassResources, attach, attach_depth};
use crate::backend::gpu::mesh_pipelines::{DrawMode, MeshPipelines};

pub(super) fn build(setup: &Setup) -> GpuPass {
    let mut meshes = MeshPipelines::new(setup, DrawMode::Blend, &[setup.format], 1);

    Box::new(move |frame| {
        meshes.update(frame);
        let culled = &frame.view.culled;
        if !culled.blended.is_empty() {
            let PassResources { picture, depth, .. } = frame.resources.clone();
            let mut pass = frame.begin(&[attach(&picture, None)], attach_depth(&depth, false));
            meshes.draw(frame, &mut pass, culled, &culled.blended);
        }
    })
}

//! Blends transparent objects into the picture, from back to front, with forward.wgsl's shading.

use super::{Frame, GpuPass, Setup};
use crate::backend::gpu::frame::{PassResources, attach, attach_depth};
use crate::backend::gpu::mesh_pipelines::{DrawMode, MeshPipelines};

pub(super) struct Transparent(MeshPipelines);

impl Transparent {
    pub fn new(setup: &Setup) -> Self {
        Self(MeshPipelines::new(setup, DrawMode::Blend, &[setup.format], 1))
    }
}

impl GpuPass for Transparent {
    fn draw(&mut self, frame: &mut Frame) {
        self.0.update(frame);
        let culled = &frame.view.culled;
        if !culled.blended.is_empty() {
            let PassResources { picture, depth, .. } = frame.resources.clone();
            let mut pass = frame.begin(&[attach(&picture, None)], attach_depth(&depth, false));
            self.0.draw(frame, &mut pass, culled, &culled.blended);
        }
    }
}

//! Blends transparent objects into the picture, from back to front, with forward.wgsl's shading.

use super::{Frame, GpuPass, Setup};
use crate::backend::gpu::frame::{Channels, attach, attach_depth};
use crate::backend::gpu::surfaces::{Job, Surfaces, SurfacesDesc};

pub(super) struct Transparent(Surfaces);

impl Transparent {
    pub fn new(setup: &Setup) -> Self {
        let desc = SurfacesDesc { job: Job::Blend, formats: vec![setup.format], samples: 1 };
        Self(Surfaces::new(setup, desc))
    }
}

impl GpuPass for Transparent {
    fn draw(&mut self, frame: &mut Frame) {
        self.0.follow(frame);
        let sight = &frame.view.sight;
        if !sight.blended.is_empty() {
            let Channels { picture, depth, .. } = frame.channels.clone();
            let mut pass = frame.begin(&[attach(&picture, None)], attach_depth(&depth, false));
            self.0.draw(frame, &mut pass, sight, &sight.blended);
        }
    }
}

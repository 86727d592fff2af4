//! A game's own pass: its `effect`, run for each pixel.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Frame, GpuPass, Setup};
use crate::backend::gpu::device::attempt;
use crate::backend::gpu::step::{Fullscreen, Input};
use crate::backend::gpu::uniforms;
use crate::program::{Program, UNIFORM_BYTES};

pub(in crate::backend::gpu) const ENTRY: &str = "
@fragment
fn run_effect(pixel: Pixel) -> @location(0) vec4f {
    return vec4f(storable(effect(pixel)), 1.0);
}";

/// Stands in for one that the device refuses.
const UNCHANGED: &str = "fn effect(pixel: Pixel) -> vec3f { return textureLoad(picture, vec2u(pixel.position.xy), 0).rgb; }";

pub(super) struct Own {
    step: Fullscreen,
    program: Arc<Program>,
}

impl Own {
    pub fn new(setup: &Setup, program: &Arc<Program>) -> Self {
        let build =
            |own: &str| setup.shader(&[own, ENTRY]).fullscreen("run_effect", setup.format, None);
        let step: Option<Fullscreen> = attempt(&setup.gpu.device, || build(&program.source));
        Self { step: step.unwrap_or_else(|| build(UNCHANGED)), program: program.clone() }
    }
}

impl GpuPass for Own {
    fn draw(&mut self, frame: &mut Frame) {
        let bytes: [u8; UNIFORM_BYTES] =
            uniforms::fill(&self.program, &BTreeMap::new(), frame.settings, frame.view);
        frame.filter(&self.step, &[(&self.program.uniforms, Input::Data(&bytes))]);
    }
}

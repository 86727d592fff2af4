//! A game's custom pass, which runs the shader's `effect` for each pixel.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Frame, GpuPass, Setup};
use crate::backend::gpu::device::attempt;
use crate::backend::gpu::step::{Fullscreen, Input, Shader};
use crate::backend::gpu::uniforms;
use crate::program::Program;

pub(in crate::backend::gpu) const ENTRY: &str = "
@fragment
fn run_effect(pixel: Pixel) -> @location(0) vec4f {
    return vec4f(storable(effect(pixel)), 1.0);
}";

/// Replaces a shader that the device rejects.
const UNCHANGED: &str = "fn effect(pixel: Pixel) -> vec3f { return textureLoad(picture, vec2u(pixel.position.xy), 0).rgb; }";

pub(super) struct Own {
    step: Fullscreen,
    program: Arc<Program>,
}

impl Own {
    pub fn new(setup: &Setup, program: &Arc<Program>) -> Self {
        let build = |shader: Shader| shader.fullscreen("run_effect", setup.format, None);
        // This can still fail: the shader was validated with other constants than this list's.
        let own = || setup.try_shader(&[&program.source, ENTRY]).map(build);
        let step = attempt(&setup.gpu.device, own).and_then(|built| {
            built.inspect_err(|(_, cause)| log::error!("{} is left out: {cause}", setup.name)).ok()
        });
        let step = step.unwrap_or_else(|| build(setup.shader(&[UNCHANGED, ENTRY])));
        Self { step, program: program.clone() }
    }
}

impl GpuPass for Own {
    fn draw(&mut self, frame: &mut Frame) {
        let bytes = uniforms::fill(&self.program, &BTreeMap::new(), frame.settings, frame.view);
        frame.filter(&self.step, &[(&self.program.uniforms, Input::Data(&bytes))]);
    }
}

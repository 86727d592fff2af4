//! A game's custom pass, which runs the shader's `effect` for each pixel.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Frame, GpuPass, Setup};
use crate::backend::gpu::device::try_build;
use crate::backend::gpu::pipeline::{Fullscreen, Input, Shader};
use crate::backend::gpu::uniforms;
use crate::program::Program;

pub(in crate::backend::gpu) const ENTRY: &str = "
@fragment
fn run_effect(pixel: Pixel) -> @location(0) vec4f {
    return vec4f(storable(effect(pixel)), 1.0);
}";

/// Replaces a shader that the device rejects.
const UNCHANGED: &str = "fn effect(pixel: Pixel) -> vec3f { return textureLoad(picture, vec2u(pixel.position.xy), 0).rgb; }";

pub(super) struct Custom {
    pipeline: Fullscreen,
    program: Arc<Program>,
}

impl Custom {
    pub fn new(setup: &Setup, program: &Arc<Program>) -> Self {
        let build = |shader: Shader| shader.fullscreen("run_effect", setup.format);
        // This can still fail: the shader was validated with other constants than this list's.
        let custom = || setup.try_shader(&[&program.source, ENTRY]).map(build);
        let pipeline = try_build(&setup.gpu.device, custom).and_then(|built| {
            built.inspect_err(|(_, cause)| log::error!("{} is left out: {cause}", setup.name)).ok()
        });
        let pipeline = pipeline.unwrap_or_else(|| build(setup.shader(&[UNCHANGED, ENTRY])));
        Self { pipeline, program: program.clone() }
    }
}

impl GpuPass for Custom {
    fn draw(&mut self, frame: &mut Frame) {
        let bytes = uniforms::fill(&self.program, &BTreeMap::new(), frame.settings, frame.view);
        frame.filter(&self.pipeline, &[(&self.program.uniforms, Input::Data(&bytes))]);
    }
}

//! A game's custom pass, which runs the shader's `effect` for each pixel.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{GpuPass, Setup};
use crate::backend::gpu::device::try_build;
use crate::backend::gpu::pipeline::{Input, Shader};
use crate::backend::gpu::uniforms;
use crate::program::Program;

pub(in crate::backend::gpu) const ENTRY: &str = "
@fragment
fn run_effect(pixel: Pixel) -> @location(0) vec4f {
    return vec4f(storable(effect(pixel)), 1.0);
}";

/// Replaces a shader that the device rejects.
const UNCHANGED: &str = "fn effect(pixel: Pixel) -> vec3f { return textureLoad(picture, vec2u(pixel.position.xy), 0).rgb; }";

pub(super) fn build(setup: &Setup, program: &Arc<Program>) -> GpuPass {
    let build = |shader: Shader| shader.fullscreen("run_effect", setup.format);
    // This can still fail: the shader was validated with other constants than this list's.
    let custom = || setup.try_shader(&[&program.source, ENTRY]).map(build);
    let pipeline = try_build(&setup.gpu.device, custom).and_then(|built| {
        built.inspect_err(|(_, cause)| log::error!("{} is left out: {cause}", setup.name)).ok()
    });
    let pipeline = pipeline.unwrap_or_else(|| build(setup.shader(&[UNCHANGED, ENTRY])));
    let program = program.clone();

    Box::new(move |frame| {
        let bytes = uniforms::fill(&program, &BTreeMap::new(), frame.settings, frame.view);
        frame.filter(&pipeline, &[(&program.uniforms, Input::Data(&bytes))]);
    })
}

//! A game's custom pass, which runs the shader's `effect` for each pixel.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{GpuPass, Setup};
use crate::backend::gpu::pipeline::Input;
use crate::backend::gpu::uniforms;
use crate::program::Program;

pub(in crate::backend::gpu) const ENTRY: &str = "
@fragment
fn run_effect(pixel: Pixel) -> @location(0) vec4f {
    return vec4f(storable(effect(pixel)), 1.0);
}";

/// Replaces a shader that is invalid in this list.
const UNCHANGED: &str = "fn effect(pixel: Pixel) -> vec3f { return textureLoad(picture, vec2u(pixel.position.xy), 0).rgb; }";

pub(super) fn build(setup: &Setup, program: &Arc<Program>) -> GpuPass {
    // This can still fail: the shader was validated with other constants than this list's.
    let shader = setup.try_shader(&[&program.source, ENTRY]).unwrap_or_else(|(_, cause)| {
        log::error!("{} is left out: {cause}", setup.name);
        setup.shader(&[UNCHANGED, ENTRY])
    });
    let pipeline = shader.fullscreen("run_effect", setup.format);
    let program = program.clone();

    Box::new(move |frame| {
        let bytes = uniforms::fill(&program, &BTreeMap::new(), frame.settings, frame.view);
        frame.filter(&pipeline, &[(&program.uniforms, Input::Data(&bytes))]);
    })
}

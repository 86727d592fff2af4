//! The render passes, each a module and a WGSL file. [`Pass`] declares their inputs and outputs.

mod ambient_occlusion;
mod atmosphere;
mod bloom;
mod blur;
mod custom;
mod debug_view;
mod exposure;
mod forward;
mod fxaa;
mod geometry;
pub(super) mod inset;
mod lens_flare;
mod lighting;
mod lines;
mod overlay;
pub(super) mod particles;
mod shadows;
mod skybox;
pub(super) mod stretch;
mod tone_mapping;
mod transparent;

pub(super) use self::custom::ENTRY as CUSTOM_ENTRY;
use super::frame::Frame;
use super::setup::Setup;
use crate::Pass;

/// What the passes that fill the sky's tables share.
const SKY_TABLES: &str = concat!(include_str!("sampling.wgsl"), include_str!("../wgsl/sky.wgsl"));

/// The GPU side of a [`Pass`]: a closure that owns the pass's pipelines and textures, and records
/// its commands. Each module's `build` makes the pipelines: the closure must not build one.
pub(super) type GpuPass = Box<dyn FnMut(&mut Frame)>;

/// Builds a pass with all its pipelines.
pub(super) fn build(pass: &Pass, setup: &Setup) -> GpuPass {
    match pass {
        Pass::Custom(it) => custom::build(setup, &it.program),
        Pass::Shadows => shadows::build(setup),
        Pass::Transparent => transparent::build(setup),
        Pass::Forward => forward::build(setup),
        Pass::Geometry => geometry::build(setup),
        Pass::AmbientOcclusion => ambient_occlusion::build(setup),
        Pass::Atmosphere => atmosphere::build(setup),
        Pass::Sky => skybox::build(setup),
        Pass::Lighting => lighting::build(setup),
        Pass::Exposure => exposure::build(setup),
        Pass::Bloom => bloom::build(setup),
        Pass::Blur => blur::build(setup),
        Pass::LensFlare => lens_flare::build(setup),
        Pass::Fxaa => fxaa::build(setup),
        Pass::ToneMapping => tone_mapping::build(setup),
    }
}

/// Builds the passes appended to every list. The overlay pass is last.
pub(super) fn build_final_passes(setup: &Setup) -> Vec<GpuPass> {
    let mut passes = vec![lines::build(setup), overlay::build(setup)];
    if setup.list.has_geometry {
        passes.insert(0, debug_view::build(setup));
    }
    passes
}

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
mod lens_flare;
mod lighting;
mod lines;
mod overlay;
mod shadows;
mod tone_mapping;
mod transparent;

pub(super) use self::custom::ENTRY as CUSTOM_ENTRY;
use super::frame::Frame;
use super::setup::Setup;
use crate::Pass;

/// The GPU side of a [`Pass`].
pub(super) trait GpuPass {
    /// Records the pass's commands. Must not build a pipeline.
    fn draw(&mut self, frame: &mut Frame);
}

/// Builds a pass with all its pipelines.
pub(super) fn build(pass: &Pass, setup: &Setup) -> Box<dyn GpuPass> {
    match pass {
        Pass::Custom(it) => Box::new(custom::Custom::new(setup, &it.program)),
        Pass::Shadows => Box::new(shadows::Shadows::new(setup)),
        Pass::Transparent => Box::new(transparent::Transparent::new(setup)),
        Pass::Forward => Box::new(forward::Forward::new(setup)),
        Pass::Geometry => Box::new(geometry::Geometry::new(setup)),
        Pass::AmbientOcclusion => Box::new(ambient_occlusion::AmbientOcclusion::new(setup)),
        Pass::Atmosphere => Box::new(atmosphere::Atmosphere::new(setup)),
        Pass::Lighting => Box::new(lighting::Lighting::new(setup)),
        Pass::Exposure => Box::new(exposure::Exposure::new(setup)),
        Pass::Bloom => Box::new(bloom::Bloom::new(setup)),
        Pass::Blur => Box::new(blur::Blur::new(setup)),
        Pass::LensFlare => Box::new(lens_flare::LensFlare::new(setup)),
        Pass::Fxaa => Box::new(fxaa::Fxaa::new(setup)),
        Pass::ToneMapping => Box::new(tone_mapping::ToneMapping::new(setup)),
    }
}

/// Builds the passes appended to every list. The overlay pass is last.
pub(super) fn build_final_passes(setup: &Setup) -> Vec<Box<dyn GpuPass>> {
    let mut passes: Vec<Box<dyn GpuPass>> =
        vec![Box::new(lines::Lines::new(setup)), Box::new(overlay::Overlay::new(setup))];
    if setup.list.has_geometry {
        passes.insert(0, Box::new(debug_view::DebugView::new(setup)));
    }
    passes
}

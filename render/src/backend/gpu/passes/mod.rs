//! The passes: a module and a WGSL file each. What each reads and writes is in [`Pass`].

mod exposure;
mod bloom;
mod forward;
mod geometry;
mod lighting;
mod tone_mapping;

use super::frame::Frame;
use super::setup::Setup;
use super::surfaces::Surfaces;
use crate::Pass;

/// A pass on the device.
pub(super) trait GpuPass {
    /// Records its work. It builds no pipeline.
    fn draw(&mut self, frame: &mut Frame);

    /// Its pipelines for objects, if it draws any.
    fn surfaces(&mut self) -> Option<&mut Surfaces> {
        None
    }
}

/// Builds a pass with all its pipelines.
pub(super) fn build(pass: &Pass, setup: &Setup) -> Box<dyn GpuPass> {
    match pass {
        Pass::Forward => Box::new(forward::Forward::new(setup)),
        Pass::Geometry => Box::new(geometry::Geometry::new(setup)),
        Pass::Lighting => Box::new(lighting::Lighting::new(setup)),
        Pass::Exposure => Box::new(exposure::Exposure::new(setup)),
        Pass::Bloom => Box::new(bloom::Bloom::new(setup)),
        Pass::ToneMapping => Box::new(tone_mapping::ToneMapping::new(setup)),
    }
}

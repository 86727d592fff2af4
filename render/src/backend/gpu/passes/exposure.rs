//! Auto exposure: measures luminance with a histogram, and adapts the exposure toward it.
//!
//! The exposure stays on the GPU, so no frame waits for a readback.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};

use super::{Frame, GpuPass, Setup};
use crate::backend::gpu::pipeline::{Compute, Input};
use crate::resource::TextureId;

/// The most samples across and down, so that the cost does not grow with the picture.
const GRID: u32 = 256;
/// The side of a workgroup of `count`.
const TILE: u32 = 16;
/// As in exposure.wgsl.
const BINS: u64 = 128;

/// `Metering` in exposure.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Metering {
    grid: [u32; 2],
    stops: [f32; 2],
    shares: [f32; 2],
    steps: [f32; 2],
    key: f32,
    fresh: u32,
}

pub(super) struct Exposure {
    count: Compute,
    adapt: Compute,
    histogram: wgpu::Buffer,
    /// `Adaptation` in exposure.wgsl, for the main view and for each camera's target.
    adaptations: BTreeMap<Option<TextureId>, wgpu::Buffer>,
}

impl Exposure {
    pub fn new(setup: &Setup) -> Self {
        let shader = setup.shader(&[include_str!("exposure.wgsl")]);
        Self {
            count: shader.compute("count"),
            adapt: shader.compute("adapt"),
            histogram: setup.gpu.buffer("histogram", 4 * BINS, wgpu::BufferUsages::STORAGE),
            adaptations: BTreeMap::new(),
        }
    }
}

impl GpuPass for Exposure {
    fn draw(&mut self, frame: &mut Frame) {
        let settings = &frame.settings.exposure;
        let step = |time: f32| {
            if time > 0.0 { 1.0 - (-frame.dt.max(0.0) / time).exp() } else { 1.0 }
        };
        let metering = Metering {
            grid: frame.size.map(|side| side.min(GRID)),
            stops: [-settings.most_darkening, settings.most_brightening],
            shares: [settings.ignore_darkest, 1.0 - settings.ignore_brightest],
            steps: [settings.darkening_time, settings.brightening_time].map(step),
            key: settings.key,
            fresh: frame.fresh.into(),
        };
        let is_drawn = |id| frame.scene.cameras.iter().any(|(target, _)| *target == id);
        self.adaptations.retain(|target, _| target.is_none_or(is_drawn));
        let new_buffer = || frame.gpu.buffer("exposure", 12, wgpu::BufferUsages::STORAGE);
        let adaptation = self.adaptations.entry(frame.target).or_insert_with(new_buffer);
        let inputs = [
            ("metering", Input::data(&metering)),
            ("histogram", Input::Buffer(&self.histogram)),
            ("adaptation", Input::Buffer(adaptation)),
        ];
        let [across, down] = metering.grid.map(|side| side.div_ceil(TILE));
        frame.compute(&self.count, [across, down, 1], &inputs);
        frame.compute(&self.adapt, [1; 3], &inputs);
        frame.resources.exposure = adaptation.clone();
    }
}

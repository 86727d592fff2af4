//! Auto exposure: measures luminance with a histogram, and adapts the exposure toward it.
//!
//! The exposure stays on the GPU, so no frame waits for a readback.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};

use super::{GpuPass, Setup};
use crate::backend::gpu::pipeline::Input;
use crate::backend::gpu::views::ViewId;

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

pub(super) fn build(setup: &Setup) -> GpuPass {
    let shader = setup.shader(&[include_str!("exposure.wgsl")]);
    let count = shader.compute("count");
    let adapt = shader.compute("adapt");
    let histogram = setup.gpu.buffer("histogram", 4 * BINS, wgpu::BufferUsages::STORAGE);
    // `Adaptation` in exposure.wgsl, for each view.
    let mut adaptations: BTreeMap<ViewId, wgpu::Buffer> = BTreeMap::new();

    Box::new(move |frame| {
        let settings = &frame.settings.exposure;
        if !settings.automatic {
            return adaptations.clear();
        }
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
        adaptations.retain(|&id, _| frame.scene.has_view(id));
        let new_buffer = || frame.gpu.buffer("exposure", 12, wgpu::BufferUsages::STORAGE);
        let adaptation = adaptations.entry(frame.view_id).or_insert_with(new_buffer);
        let inputs = [
            ("metering", Input::data(&metering)),
            ("histogram", Input::Buffer(&histogram)),
            ("adaptation", Input::Buffer(adaptation)),
        ];
        let [across, down] = metering.grid.map(|side| side.div_ceil(TILE));
        frame.compute(&count, [across, down, 1], &inputs);
        frame.compute(&adapt, [1; 3], &inputs);
        frame.resources.exposure = adaptation.clone();
    })
}

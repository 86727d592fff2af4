//! Computes the lookup tables for the sky, its ambient light and its fog (Hillaire 2020).
//!
//! ```text
//! the air                          transmittance > multiple scattering
//! the sun's and the eye's height   sky > sky blurred for each roughness;  fog;  sunlight
//! ```
//!
//! A row is recomputed only when its inputs change. No table depends on the camera's direction or
//! on the sun's azimuth and colour, so most frames do no work here.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use wgpu::{BufferUsages, TextureView};

use super::{Frame, GpuPass, SKY_TABLES, Setup};
use crate::backend::gpu::pipeline::{Compute, Input};
use crate::backend::gpu::shared::SKY_BYTES;
use crate::backend::gpu::target::{HDR, Target};
use crate::color::linear_from_srgb;

/// The eye is kept within the air, in metres above the sea.
const HEIGHTS: std::ops::RangeInclusive<f32> = 1.0..=9e4;
/// The eye's height is quantised to this many steps per doubling, too fine to notice.
const HEIGHT_STEPS: f32 = 32.0;

/// `Air` in atmosphere.wgsl.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Air {
    rayleigh: Vec3,
    mie: f32,
    ground: Vec3,
    ozone: f32,
    anisotropy: f32,
    multiple: f32,
}

/// `SkyParams` in atmosphere.wgsl.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct SkyParams {
    height: f32,
    sun_sine: f32,
    sun_radius: f32,
    fog: f32,
    brightness: f32,
    ambient: f32,
    steps: u32,
}

/// A lookup table, and the pipeline that fills it.
struct Table {
    pipeline: Compute,
    view: TextureView,
}

pub(super) fn build(setup: &Setup) -> GpuPass {
    let shader = setup.shader(&[include_str!("atmosphere.wgsl"), SKY_TABLES, setup.volume()]);
    let stored = wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_DST;
    let table = |entry, size| Table {
        pipeline: shader.compute(entry),
        view: setup.gpu.texture(HDR, size, stored).create_view(&Default::default()),
    };
    let transmittance = table("render_transmittance", [128, 48, 1]);
    let multiple = table("multiple_scattering", [32, 16, 1]);
    let blurred = table("blur_sky", [16, 32, 4]);
    let aerial = table("render_aerial", [32, 32, 32]);
    let render_sky = shader.compute("render_sky");
    let mut sky_view = Target::new(HDR).also(stored);
    let summarise = shader.compute("summarise");
    let sky = setup.gpu.buffer("sky", SKY_BYTES, BufferUsages::UNIFORM | BufferUsages::STORAGE);
    // The inputs from which the tables were last computed.
    let mut computed_for = None;

    Box::new(move |frame| {
        let (air, params) = table_inputs(frame);
        let size = frame.settings.quality.pick([[64, 64], [128, 96], [192, 128]]);
        let sky_view = sky_view.sized(frame.gpu, size);
        let inputs = [
            ("air", Input::data(&air)),
            ("params", Input::data(&params)),
            ("transmittance", Input::Texture(&transmittance.view)),
            ("multiple", Input::Texture(&multiple.view)),
            ("sharp", Input::Texture(sky_view)),
            ("summary", Input::Buffer(&sky)),
        ];
        let previous = computed_for.replace((air, params));
        if previous.is_none_or(|(former, _)| former != air) {
            for Table { pipeline, view } in [&transmittance, &multiple] {
                frame.fill(pipeline, view, &inputs);
            }
        }
        if previous != computed_for {
            frame.fill(&render_sky, sky_view, &inputs);
            frame.fill(&blurred.pipeline, &blurred.view, &inputs);
            frame.fill(&aerial.pipeline, &aerial.view, &inputs);
            frame.compute(&summarise, [1; 3], &inputs);
        }
        frame.resources.sky = sky.clone();
        frame.resources.sky_view = sky_view.clone();
        frame.resources.sky_blurred = blurred.view.clone();
        frame.resources.sky_aerial = aerial.view.clone();
    })
}

/// The inputs of this frame's tables, in kilometres.
fn table_inputs(frame: &Frame) -> (Air, SkyParams) {
    let settings = &frame.settings.atmosphere;
    let air = Air {
        rayleigh: settings.rayleigh / 1e3,
        mie: settings.mie / 1e3,
        ground: linear_from_srgb(settings.ground_color),
        ozone: settings.ozone,
        anisotropy: settings.mie_anisotropy,
        multiple: settings.multiple_scattering,
    };
    let height = settings.altitude + frame.view.view.position.y;
    let height = height.max(*HEIGHTS.start()).min(*HEIGHTS.end());
    let params = SkyParams {
        height: ((height.log2() * HEIGHT_STEPS).round() / HEIGHT_STEPS).exp2() / 1e3,
        sun_sine: frame.view.lights.to_sun.y,
        sun_radius: settings.sun_radius,
        fog: settings.fog,
        brightness: settings.brightness,
        ambient: settings.ambient,
        steps: frame.settings.quality.pick([16, 24, 32]),
    };
    (air, params)
}

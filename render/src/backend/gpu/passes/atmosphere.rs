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

use super::{Frame, GpuPass, Setup};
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

pub(super) struct Atmosphere {
    transmittance: Table,
    multiple: Table,
    blurred: Table,
    aerial: Table,
    render_sky: Compute,
    sky_view: Target,
    summarise: Compute,
    sky: wgpu::Buffer,
    /// The inputs from which the tables were last computed.
    computed_for: Option<(Air, SkyParams)>,
}

impl Atmosphere {
    pub fn new(setup: &Setup) -> Self {
        let shader =
            setup.shader(&[include_str!("atmosphere.wgsl"), include_str!("../wgsl/sky.wgsl")]);
        let stored = wgpu::TextureUsages::STORAGE_BINDING;
        let table = |entry, size| Table {
            pipeline: shader.compute(entry),
            view: setup.gpu.texture(HDR, size, stored).create_view(&Default::default()),
        };
        Self {
            transmittance: table("render_transmittance", [128, 48, 1]),
            multiple: table("multiple_scattering", [32, 16, 1]),
            blurred: table("blur_sky", [16, 32, 4]),
            aerial: table("render_aerial", [32, 32, 32]),
            render_sky: shader.compute("render_sky"),
            sky_view: Target::new(HDR).also(stored),
            summarise: shader.compute("summarise"),
            sky: setup.gpu.buffer("sky", SKY_BYTES, BufferUsages::UNIFORM | BufferUsages::STORAGE),
            computed_for: None,
        }
    }
}

impl GpuPass for Atmosphere {
    fn draw(&mut self, frame: &mut Frame) {
        let (air, params) = table_inputs(frame);
        let size = frame.settings.quality.pick([[64, 64], [128, 96], [192, 128]]);
        let sky_view = self.sky_view.sized(frame.gpu, size);
        let inputs = [
            ("air", Input::data(&air)),
            ("params", Input::data(&params)),
            ("transmittance", Input::Texture(&self.transmittance.view)),
            ("multiple", Input::Texture(&self.multiple.view)),
            ("sharp", Input::Texture(sky_view)),
            ("summary", Input::Buffer(&self.sky)),
        ];
        let computed_for = self.computed_for.replace((air, params));
        if computed_for.is_none_or(|(former, _)| former != air) {
            for Table { pipeline, view } in [&self.transmittance, &self.multiple] {
                frame.fill(pipeline, view, &inputs);
            }
        }
        if computed_for != self.computed_for {
            frame.fill(&self.render_sky, sky_view, &inputs);
            frame.fill(&self.blurred.pipeline, &self.blurred.view, &inputs);
            frame.fill(&self.aerial.pipeline, &self.aerial.view, &inputs);
            frame.compute(&self.summarise, [1; 3], &inputs);
        }
        frame.resources.sky = self.sky.clone();
        frame.resources.sky_view = sky_view.clone();
        frame.resources.sky_blurred = self.blurred.view.clone();
        frame.resources.sky_aerial = self.aerial.view.clone();
    }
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

//! The lights of one view, laid out as shading.wgsl reads them.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

use super::buffer::GrowingBuffer;
use super::clusters::{Clusters, Grid};
use super::device::Gpu;
use crate::packet::{Shadow, ViewDraws};
use crate::{Light, LightKind, Settings};

/// The least cosine difference between a spot's angles. Equal angles would divide by zero.
const MIN_CONE_FALLOFF: f32 = 1e-5;

/// `Lighting` in shading.wgsl, without its array of lights.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    global_count: u32,
    grid: Grid,
    shadow_taps: u32,
    shadow_softness: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct LightRow {
    source: Vec4,
    axis: Vec3,
    cone_slope: f32,
    diffuse: Vec3,
    cone_bias: f32,
    ambient: Vec3,
    per_range: f32,
    attenuation: Vec2,
    shadow: [u32; 2],
}

pub(super) struct Lights {
    pub rows: GrowingBuffer,
    pub clusters: GrowingBuffer,
    /// Toward the first directional light. Zero without one.
    pub to_sun: Vec3,
    /// The first directional light's colour times its intensity.
    pub sun_color: Vec3,
    /// Directional lights, other unbounded lights, and lights with a range.
    sorted: [Vec<LightRow>; 3],
    spheres: Vec<Vec4>,
    sorter: Clusters,
}

impl Lights {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            rows: GrowingBuffer::new(gpu, "lights", wgpu::BufferUsages::STORAGE),
            clusters: GrowingBuffer::new(gpu, "clusters of lights", wgpu::BufferUsages::STORAGE),
            to_sun: Vec3::ZERO,
            sun_color: Vec3::ZERO,
            sorted: Default::default(),
            spheres: Vec::new(),
            sorter: Clusters::default(),
        }
    }

    pub fn update(&mut self, gpu: &Gpu, culled: &ViewDraws, lights: &[Light], settings: &Settings) {
        let view = &culled.view;
        let linear = settings.passes.is_linear();
        let [directional, unbounded, bounded] = &mut self.sorted;
        [&mut *directional, unbounded, bounded].into_iter().for_each(Vec::clear);
        self.spheres.clear();
        for (number, light) in lights.iter().enumerate() {
            let Some(mut row) = LightRow::new(light, view.position, linear) else { continue };
            if light.cast_shadows {
                let is_own = |map: &&Shadow| map.light == number;
                let first = culled.shadows.iter().take_while(|map| !is_own(map)).count();
                row.shadow =
                    [first, culled.shadows.iter().filter(is_own).count()].map(|it| it as u32);
            }
            if light.kind == LightKind::Directional {
                directional.push(row);
            } else if row.per_range == 0.0 {
                unbounded.push(row);
            } else {
                let (centre, radius) = light.bounds(row.per_range.recip());
                let centre = view.rotation.inverse() * (centre - view.position);
                self.spheres.push(centre.extend(radius));
                bounded.push(row);
            }
        }
        (self.to_sun, self.sun_color) = directional
            .first()
            .map_or_else(Default::default, |sun| (sun.source.truncate(), sun.diffuse));

        let global_count = (directional.len() + unbounded.len()) as u32;
        let (grid, cells) = self.sorter.sort(view, &self.spheres, global_count);
        self.clusters.write(gpu, 0, cells);
        let header = Header {
            global_count,
            grid,
            shadow_taps: settings.shadows.taps.unwrap_or(settings.quality.pick([4, 8, 16])),
            shadow_softness: settings.shadows.softness,
        };
        self.rows.write(gpu, 0, &[header]);
        let mut offset = size_of::<Header>();
        for rows in &self.sorted {
            offset += self.rows.write(gpu, offset as u64, rows) * size_of::<LightRow>();
        }
    }
}

impl LightRow {
    /// A light's row, or `None` if a value is not finite and would spoil every pixel.
    fn new(light: &Light, eye: Vec3, linear: bool) -> Option<Self> {
        let axis = light.direction.normalize_or_zero();
        let attenuation = Vec2::new(light.linear_attenuation, light.quadratic_attenuation);
        let [diffuse, ambient] = light.colors(linear);
        let mut row = Self {
            source: (light.position - eye).extend(1.0),
            axis,
            cone_slope: 0.0,
            diffuse,
            cone_bias: 1.0,
            ambient,
            per_range: light.effective_range().recip(),
            attenuation: Vec2::ZERO.max(attenuation),
            shadow: [0; 2],
        };
        match light.kind {
            LightKind::Directional => {
                (row.source, row.attenuation) = ((-axis).extend(0.0), Vec2::ZERO);
            }
            LightKind::Point => {}
            LightKind::Spot => {
                let [inner, outer] = [light.inner_angle, light.outer_angle]
                    .map(|angle| angle.clamp(0.0, std::f32::consts::PI).cos());
                row.cone_slope = 1.0 / (inner - outer).max(MIN_CONE_FALLOFF);
                row.cone_bias = -outer * row.cone_slope;
            }
        }
        let values: &[f32] = bytemuck::cast_slice(std::slice::from_ref(&row));
        values.iter().all(|value| value.is_finite()).then_some(row)
    }
}

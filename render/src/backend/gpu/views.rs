//! The GPU data of one view: its camera, lights, draws and shadow maps.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3};

use super::buffer::GrowingBuffer;
use super::device::Gpu;
use super::draw_list::{DrawList, DrawResources, ListKind};
use super::lights::Lights;
use crate::color::linear_from_srgb;
use crate::packet::{Shadow, Tile, ViewDraws};
use crate::particles::ParticleDraw;
use crate::resource::TextureId;
use crate::scratch::RecycledVec;
use crate::settings::MAX_MAPS;
use crate::{Packet, Placement, Settings, View};

/// `Frame` in common.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct FrameRow {
    clip_from_offset: Mat4,
    view_from_offset: Mat4,
    eye: Vec3,
    time: f32,
    background: Vec3,
    orthographic: u32,
    to_sun: Vec3,
    near: f32,
    sun_color: Vec3,
    far: f32,
    size: Vec2,
    slopes: Vec2,
    camera_right: Vec3,
    is_front: u32,
    camera_up: Vec3,
    fog_slope: f32,
    fog_color: Vec3,
    fog_bias: f32,
}

/// `ShadowMap` in shadows.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ShadowRow {
    clip_from_offset: Mat4,
    origin: Vec2,
    side: f32,
    layer: u32,
    fade: [f32; 2],
    gap: f32,
    padding: f32,
}

const SHADOW_ROWS: usize = (MAX_MAPS[0] + MAX_MAPS[1]) as usize;

/// The GPU side of a [`ViewDraws`].
pub(super) struct GpuViewDraws {
    pub frame: wgpu::Buffer,
    /// The objects' slots in draw order, as an instance vertex buffer.
    pub order: GrowingBuffer,
    pub draws: DrawList,
    pub blended: DrawList,
}

impl GpuViewDraws {
    fn new(gpu: &Gpu, kind: ListKind) -> Self {
        Self {
            frame: gpu.buffer("frame", size_of::<FrameRow>() as u64, wgpu::BufferUsages::UNIFORM),
            order: GrowingBuffer::new(gpu, "visible objects", wgpu::BufferUsages::VERTEX),
            draws: DrawList::new(gpu, kind),
            blended: DrawList::new(gpu, ListKind::Blended),
        }
    }

    /// `shared` supplies the fields that do not depend on the view.
    fn update(&mut self, resources: DrawResources, culled: &ViewDraws, shared: FrameRow) {
        let (gpu, view) = (resources.gpu, &culled.view);
        let objects = self.order.write(gpu, 0, &culled.order) as u32;
        self.draws.update(resources, &culled.draws, objects);
        self.blended.update(resources, &culled.blended, objects);
        let size = gpu.drawable(view.size);
        let row = FrameRow {
            clip_from_offset: view.clip_from_offset(),
            view_from_offset: Mat4::from_quat(view.rotation.inverse()),
            eye: view.position,
            orthographic: view.orthographic_height.is_some().into(),
            near: view.near,
            far: view.far,
            size: size.unwrap_or([1; 2]).map(|side| side as f32).into(),
            slopes: view.slopes().into(),
            ..shared
        };
        gpu.queue.write_buffer(&self.frame, 0, bytemuck::bytes_of(&row));
    }

    fn bytes(&self) -> u64 {
        self.frame.size() + self.order.size() + self.draws.bytes() + self.blended.bytes()
    }
}

/// Tells views apart from frame to frame.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ViewId {
    Main,
    Camera(TextureId),
    /// By its index among the scene's extra views.
    Inset(usize),
}

pub(super) struct GpuView {
    pub view: View,
    /// Only an extra view has one.
    pub placement: Option<Placement>,
    /// The clear colour.
    pub background: wgpu::Color,
    /// The packet's game time and real frame time, in seconds.
    pub time: f32,
    pub dt: f32,
    pub lights: Lights,
    pub culled: GpuViewDraws,
    pub particles: GrowingBuffer,
    pub particle_draws: Vec<ParticleDraw>,
    pub shadows: RecycledVec<(Tile, GpuViewDraws)>,
    /// `shadow_maps` in shadows.wgsl.
    pub shadow_rows: wgpu::Buffer,
}

impl GpuView {
    pub fn new(gpu: &Gpu) -> Self {
        let shadow_bytes = size_of::<[ShadowRow; SHADOW_ROWS]>() as u64;
        Self {
            view: View::default(),
            placement: None,
            particles: GrowingBuffer::new(gpu, "particles", wgpu::BufferUsages::VERTEX),
            particle_draws: Vec::new(),
            background: wgpu::Color::BLACK,
            time: 0.0,
            dt: 0.0,
            lights: Lights::new(gpu),
            culled: GpuViewDraws::new(gpu, ListKind::Opaque),
            shadows: RecycledVec::default(),
            shadow_rows: gpu.buffer("shadow maps", shadow_bytes, wgpu::BufferUsages::UNIFORM),
        }
    }

    pub fn update(
        &mut self,
        resources: DrawResources,
        culled: &ViewDraws,
        packet: &Packet,
        settings: &Settings,
    ) {
        let (gpu, view) = (resources.gpu, &culled.view);
        (self.view, self.time, self.dt) = (*view, packet.time, packet.dt);
        self.lights.update(gpu, culled, &packet.lights, settings);

        // Rounded to a pixel value here, because devices round halves differently.
        let mut background =
            view.background.map(|it| f32::from((it * 255.0).round() as u8) / 255.0);
        if settings.passes.is_linear() {
            background = linear_from_srgb(background);
        }
        let [r, g, b]: [f64; 3] = background.as_dvec3().into();
        self.background = wgpu::Color { r, g, b, a: 1.0 };
        let mut shared = FrameRow {
            time: packet.time,
            background,
            to_sun: self.lights.to_sun,
            sun_color: self.lights.sun_color,
            camera_right: view.rotation * Vec3::X,
            camera_up: view.rotation * Vec3::Y,
            is_front: self.is_front().into(),
            ..FrameRow::zeroed()
        };
        if let Some(fog) = &settings.fog {
            let working = |color: Vec3| match settings.passes.is_linear() {
                true => linear_from_srgb(color.max(Vec3::ZERO)),
                false => color.max(Vec3::ZERO),
            };
            shared.fog_color = fog.color.map_or(Vec3::NEG_ONE, working);
            shared.fog_slope = (fog.end - fog.start).recip();
            shared.fog_bias = -fog.start * shared.fog_slope;
        }
        self.culled.update(resources, culled, shared);
        let written = self.particles.write(gpu, 0, &culled.particles) as u32;
        self.particle_draws.clear();
        let fits = |draw: &&ParticleDraw| draw.rows.end <= written;
        self.particle_draws.extend(culled.particle_draws.iter().filter(fits).cloned());

        self.shadows.clear();
        if !culled.shadows.is_empty() {
            let mut rows = [ShadowRow::zeroed(); SHADOW_ROWS];
            for (shadow, row) in culled.shadows.iter().zip(&mut rows) {
                *row = ShadowRow::new(shadow, view.position, settings.shadows.bias);
                let new = || (shadow.tile, GpuViewDraws::new(gpu, ListKind::Shadow));
                let (tile, data) = self.shadows.push_with(new);
                *tile = shadow.tile;
                data.update(resources, &shadow.culled, shared);
            }
            gpu.queue.write_buffer(&self.shadow_rows, 0, bytemuck::cast_slice(&rows));
        }
    }

    pub fn is_front(&self) -> bool {
        self.placement == Some(Placement::Front)
    }

    /// See [`DrawList::rebuild`].
    pub fn rebuild_draws(&mut self, resources: DrawResources) {
        let shadows = self.shadows.iter_mut().map(|(_, culled)| culled);
        for culled in shadows.chain([&mut self.culled]) {
            culled.draws.rebuild(resources);
            culled.blended.rebuild(resources);
        }
    }

    pub fn bytes(&self) -> u64 {
        self.culled.bytes()
            + self.shadows.iter().map(|(_, culled)| culled.bytes()).sum::<u64>()
            + self.particles.size()
            + self.lights.rows.size()
            + self.lights.clusters.size()
    }
}

impl ShadowRow {
    fn new(shadow: &Shadow, eye: Vec3, bias: f32) -> Self {
        let (view, Tile { layer, origin, side }) = (&shadow.culled.view, shadow.tile);
        Self {
            clip_from_offset: view.clip_from_offset() * Mat4::from_translation(eye - view.position),
            origin,
            side,
            layer,
            fade: shadow.fade,
            gap: bias * 2.0 * view.slopes()[1] / view.size[1] as f32,
            padding: 0.0,
        }
    }
}

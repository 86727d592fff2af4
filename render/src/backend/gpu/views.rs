//! One view on the device: its camera, its lights and its draws.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3};

use super::buffer::GrowingBuffer;
use super::device::Gpu;
use super::lights::Lights;
use crate::color::linear_from_srgb;
use crate::packet::Draw;
use crate::{Packet, Settings, View};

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
}

pub(super) struct ViewData {
    pub view: View,
    /// What the picture is cleared to.
    pub background: wgpu::Color,
    pub frame: wgpu::Buffer,
    pub lights: Lights,
    /// The slots that the draws are runs of.
    pub order: GrowingBuffer,
    pub draws: Vec<Draw>,
    pub blended: Vec<Draw>,
}

impl ViewData {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            view: View::default(),
            background: wgpu::Color::BLACK,
            frame: gpu.buffer("frame", size_of::<FrameRow>() as u64, wgpu::BufferUsages::UNIFORM),
            lights: Lights::new(gpu),
            order: GrowingBuffer::new(gpu, "visible objects", wgpu::BufferUsages::VERTEX),
            draws: Vec::new(),
            blended: Vec::new(),
        }
    }

    pub fn update(&mut self, gpu: &Gpu, packet: &Packet, settings: &Settings) {
        let view: &View = &packet.main.view;
        self.view = *view;
        self.order.write(gpu, 0, &packet.main.order);
        self.draws.clone_from(&packet.main.draws);
        self.blended.clone_from(&packet.main.blended);
        self.lights.update(gpu, view, &packet.lights, settings);

        // Rounded to a pixel value here, because devices round halves differently.
        let mut background: Vec3 =
            view.background.map(|it: f32| f32::from((it * 255.0).round() as u8) / 255.0);
        if settings.passes.is_linear() {
            background = linear_from_srgb(background);
        }
        let [r, g, b]: [f64; 3] = background.as_dvec3().into();
        self.background = wgpu::Color { r, g, b, a: 1.0 };
        let size: Option<[u32; 2]> = gpu.drawable(view.size);
        let row: FrameRow = FrameRow {
            clip_from_offset: view.clip_from_offset(),
            view_from_offset: Mat4::from_quat(view.rotation.inverse()),
            eye: view.position,
            time: packet.time,
            background,
            orthographic: view.orthographic_height.is_some().into(),
            to_sun: self.lights.to_sun,
            near: view.near,
            sun_color: self.lights.sun_color,
            far: view.far,
            size: size.unwrap_or([1; 2]).map(|side: u32| side as f32).into(),
            slopes: view.slopes().into(),
        };
        gpu.queue.write_buffer(&self.frame, 0, bytemuck::bytes_of(&row));
    }

    pub fn bytes(&self) -> u64 {
        self.frame.size()
            + self.lights.rows.size()
            + self.lights.clusters.size()
            + self.order.size()
    }
}

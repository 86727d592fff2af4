//! The GPU state that packets have built up: enough to draw the latest frame again.

use std::sync::Arc;

use super::buffer::GrowingBuffer;
use super::debug_draw::GpuDebugDraw;
use super::deformations::Poses;
use super::device::Gpu;
use super::draw_list::DrawResources;
use super::materials::Materials;
use super::meshes::Meshes;
use super::shared::Shared;
use super::slot_buffer::SlotBuffer;
use super::target::HDR;
use super::textures::Textures;
use super::uniforms;
use super::views::{GpuView, ViewId};
use crate::packet::{Command, UploadId};
use crate::resource::TextureId;
use crate::scratch::RecycledVec;
use crate::{BackendResources, Packet, Settings};

pub(super) struct Scene {
    pub meshes: Meshes,
    pub textures: Textures,
    pub materials: Materials,
    pub transforms: SlotBuffer,
    pub looks: SlotBuffer,
    pub poses: Poses,
    pub transients: GrowingBuffer,
    pub settings: Arc<Settings>,
    /// The textures of the settings' sky, if it has any.
    pub sky: Vec<TextureId>,
    pub main: GpuView,
    /// The size of the output. The main view is stretched to it.
    pub size: [u32; 2],
    /// Whether the main view draws only overlays.
    pub overlays_only: bool,
    pub cameras: RecycledVec<(TextureId, GpuView)>,
    /// See [`Packet::extras`] and [`Packet::insets_only`].
    pub extras: RecycledVec<GpuView>,
    pub insets_only: bool,
    /// The format of the output, and so of camera targets that are not HDR.
    format: wgpu::TextureFormat,
    pub debug_draw: GpuDebugDraw,
}

impl Scene {
    pub fn new(gpu: &Gpu, shared: &Shared, format: wgpu::TextureFormat) -> Self {
        Self {
            meshes: Meshes::new(gpu),
            poses: Poses::new(gpu),
            size: [0; 2],
            textures: Textures::default(),
            materials: Materials::new(gpu, shared),
            transforms: SlotBuffer::new(gpu, "objects"),
            looks: SlotBuffer::new(gpu, "objects' looks"),
            transients: GrowingBuffer::new(gpu, "particles", wgpu::BufferUsages::STORAGE),
            sky: Vec::new(),
            extras: RecycledVec::default(),
            insets_only: false,
            settings: Arc::default(),
            main: GpuView::new(gpu),
            overlays_only: false,
            cameras: RecycledVec::default(),
            format,
            debug_draw: GpuDebugDraw::new(gpu),
        }
    }

    pub fn apply(&mut self, gpu: &Gpu, shared: &Shared, packet: &Packet) {
        for command in &packet.commands {
            match command {
                Command::Reset => {
                    self.meshes = Meshes::new(gpu);
                    self.textures.clear();
                    self.materials.clear();
                }
                // The backend sets them, since it may have to leave passes out.
                Command::Configure(_) => {}
                Command::SetSky(textures) => self.sky.clone_from(textures),
                Command::SetMesh(id, source) => self.meshes.begin_upload(gpu, *id, source),
                Command::SetTexture(id, source) => {
                    let limit = match self.settings.max_texture_size {
                        0 => gpu.limits.max_texture_dimension_2d,
                        wanted => gpu.limits.max_texture_dimension_2d.min(wanted),
                    };
                    self.textures.begin_upload(*id, source, limit);
                }
                Command::Upload(UploadId::Mesh(id), bytes) => self.meshes.fill(gpu, *id, bytes.end),
                Command::Upload(UploadId::Texture(id), bytes) => {
                    self.textures.fill(gpu, *id, bytes.end)
                }
                Command::Paint(id, patch) => self.textures.paint(gpu, *id, patch),
                Command::RemoveTexture(id) => self.textures.remove(*id),
                Command::RemoveMesh(id) => self.meshes.remove(*id),
                Command::SetMaterial(id, desc) => self.materials.set(gpu, *id, desc),
                Command::RemoveMaterial(id) => self.materials.remove(*id),
            }
        }
        let resources = DrawResources { gpu, meshes: &self.meshes, materials: &self.materials };
        self.main.update(resources, &packet.main, packet, &self.settings);
        self.cameras.clear();
        for (target, culled) in packet.cameras.iter() {
            let Some(size) = gpu.drawable(culled.view.size) else { continue };
            let is_hdr = self.settings.passes.is_linear() && self.textures.is_hdr(*target);
            let format = if is_hdr { HDR } else { self.format };
            self.textures.ensure_render_target(gpu, *target, size, format);
            let (id, view) = self.cameras.push_with(|| (*target, GpuView::new(gpu)));
            *id = *target;
            view.update(resources, culled, packet, &self.settings);
        }
        self.extras.clear();
        for (placement, culled) in packet.extras.iter() {
            let view = self.extras.push_with(|| GpuView::new(gpu));
            view.placement = Some(*placement);
            view.update(resources, culled, packet, &self.settings);
        }
        self.materials.bind_maps(gpu, shared, &mut self.textures);
        self.transforms.update(gpu, &packet.main.instances);
        self.looks.update(gpu, &packet.looks);
        self.poses.update(gpu, packet);
        self.size = packet.stretched_size.unwrap_or(packet.main.view.size);
        self.transients.write(gpu, 0, &packet.transients);
        self.debug_draw.update(gpu, packet);
        (self.overlays_only, self.insets_only) = (packet.overlays_only, packet.insets_only);
        self.materials.fill_uniforms(gpu, |program, values| {
            uniforms::fill(program, values, &self.settings, &self.main)
        });
    }

    pub fn has_view(&self, id: ViewId) -> bool {
        match id {
            ViewId::Main => true,
            ViewId::Camera(id) => self.cameras.iter().any(|(target, _)| *target == id),
            ViewId::Inset(index) => index < self.extras.len(),
        }
    }

    /// Finishes every pending upload. Returns whether there was any.
    pub fn finish_uploads(&mut self, gpu: &Gpu, shared: &Shared) -> bool {
        let any_mesh = self.meshes.fill_all(gpu);
        if any_mesh {
            let resources = DrawResources { gpu, meshes: &self.meshes, materials: &self.materials };
            self.main.rebuild_draws(resources);
            self.cameras.iter_mut().for_each(|(_, view)| view.rebuild_draws(resources));
            self.extras.iter_mut().for_each(|view| view.rebuild_draws(resources));
        }
        let any = any_mesh | self.textures.fill_all(gpu);
        self.materials.bind_maps(gpu, shared, &mut self.textures);
        any
    }

    pub fn resources(&self) -> BackendResources {
        BackendResources {
            meshes: self.meshes.len(),
            materials: self.materials.len(),
            textures: self.textures.len(),
            texture_bytes: self.textures.bytes(),
            buffer_bytes: self.meshes.pages.bytes()
                + self.materials.bytes()
                + self.transforms.bytes()
                + self.looks.bytes()
                + self.poses.bytes()
                + self.meshes.deformations.records.size()
                + self.transients.size()
                + self.extras.iter().map(GpuView::bytes).sum::<u64>()
                + self.debug_draw.bytes()
                + self.cameras.iter().map(|(_, view)| view.bytes()).sum::<u64>()
                + self.main.bytes(),
            ..BackendResources::default()
        }
    }
}

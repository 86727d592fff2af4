//! The live meshes, materials and batches, and the commands that mirror them to a backend.

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use scurry_assets::{Handle, Maps, Material, Shader, Texture, identity};
use slab::Slab;

use super::centers::Centers;
use super::command_queue::CommandQueue;
use super::images::Images;
use super::programs::Programs;
use crate::material::{MaterialClass, MaterialDesc};
use crate::packet::{Command, UploadId};
use crate::program::{ShaderRole, error_in};
use crate::resource::{TextureId, byte_len};
use crate::{BatchId, MaterialId, MeshId, MeshSource, Settings};

pub(super) struct Batch {
    pub mesh: MeshId,
    /// The material of the mesh's first part, or of all parts if `others` is empty.
    pub material: MaterialId,
    /// The materials of the remaining parts.
    pub others: Box<[MaterialId]>,
}

impl Batch {
    /// Each part with its material. The only part is `None`, the whole mesh, if all share one.
    #[inline]
    pub fn parts(&self) -> impl Iterator<Item = (Option<u32>, MaterialId)> {
        let first = ((!self.others.is_empty()).then_some(0), self.material);
        std::iter::once(first).chain((1..).map(Some).zip(self.others.iter().copied()))
    }
}

struct MeshEntry {
    source: Arc<dyn MeshSource>,
    /// Measured when the mesh is first drawn transparent.
    centers: OnceLock<Centers>,
}

impl MeshEntry {
    fn new(source: Arc<dyn MeshSource>) -> Self {
        Self { source, centers: OnceLock::new() }
    }
}

/// A material, with handles that keep its textures and shader from being swept.
struct MaterialEntry {
    desc: MaterialDesc,
    _maps: [Option<Handle<Texture>>; 6],
    /// The base colour and emissive maps as the material names them. `_maps` may have copies.
    colors: [Option<Handle<Texture>>; 2],
    shader: Option<Handle<Shader>>,
}

impl MaterialEntry {
    /// Shows each colour map that is a camera's target, and not a copy with other mipmaps. Returns
    /// whether that changed any.
    fn follow_render_targets(&mut self, images: &Images) -> bool {
        let before = self.desc.maps;
        for (id, color) in self.desc.maps.iter_mut().zip(&self.colors) {
            let target = color.as_ref().filter(|it| images.render_targets.contains(&identity(it)));
            *id = target.and_then(|target| images.find(target)).or(*id);
        }
        self.desc.maps != before
    }

    /// Queues the material for the backend, with the current version of its shader.
    fn send(&mut self, id: MaterialId, programs: &mut Programs, queue: &mut CommandQueue) {
        if let Some(shader) = &self.shader {
            self.desc.program = programs.get(shader, ShaderRole::Material);
            let mismatches =
                self.desc.program.iter().flat_map(|it| it.mismatches(&self.desc.uniforms));
            programs.errors.extend(mismatches.map(|cause| error_in(shader, (None, cause))));
        }
        queue.push(Command::SetMaterial(id, Box::new(self.desc.clone())));
    }
}

#[derive(Default)]
pub(super) struct Catalog {
    /// `None` until the first `configure`.
    pub settings: Option<Arc<Settings>>,
    meshes: Slab<MeshEntry>,
    materials: Slab<MaterialEntry>,
    /// Indexed by material. A dense column of its own, because the sort reads it.
    classes: Vec<MaterialClass>,
    live_batches: Slab<()>,
    /// Indexed by batch. A removed batch's row stays until its id is reused.
    batches: Vec<Batch>,
    /// The bounding radius of each batch's mesh.
    radii: Vec<f32>,
    /// The batches whose bounding radius has changed since the latest packet, sorted.
    resized: Vec<BatchId>,
    pub images: Images,
    pub programs: Programs,
    pub queue: CommandQueue,
}

impl Catalog {
    pub fn batches(&self) -> &[Batch] {
        &self.batches
    }

    pub fn class(&self, material: MaterialId) -> MaterialClass {
        self.classes.get(material.index()).copied().unwrap_or_default()
    }

    /// The centre of a mesh's part, or of all of it, in the mesh's own space.
    pub fn center(&self, mesh: MeshId, part: Option<u32>) -> Vec3 {
        let Some(MeshEntry { source, centers }) = self.meshes.get(mesh.index()) else {
            return Vec3::ZERO;
        };
        centers.get_or_init(|| Centers::of(&**source)).get(part)
    }

    pub fn radii(&self) -> &[f32] {
        &self.radii
    }

    pub fn resized(&self) -> &[BatchId] {
        &self.resized
    }

    /// Sets a batch's bounding radius, which is never below its mesh's own.
    pub fn set_radius(&mut self, batch: BatchId, radius: f32) {
        let mesh = self.meshes.get(self.batches[batch.index()].mesh.index());
        let radius = radius.max(mesh.map_or(0.0, |it| it.source.bounding_radius()));
        if std::mem::replace(&mut self.radii[batch.index()], radius) != radius {
            self.resized.insert(self.resized.partition_point(|&it| it < batch), batch);
        }
    }

    pub fn configure(&mut self, settings: Arc<Settings>) {
        self.queue.push(Command::Configure(settings.clone()));
        if let Some(sky) = &settings.sky {
            let ids = sky.textures().map(|it| self.images.texture(it, &mut self.queue)).collect();
            self.queue.push(Command::SetSky(ids));
        }
        let limit = settings.max_texture_size;
        if self.settings.replace(settings).map_or(0, |former| former.max_texture_size) != limit {
            self.images.resend_all(&mut self.queue);
        }
    }

    pub fn add_mesh(&mut self, source: Arc<dyn MeshSource>) -> MeshId {
        let id = MeshId(self.meshes.insert(MeshEntry::new(source.clone())) as u32);
        begin_upload(id, source, &mut self.queue);
        id
    }

    pub fn replace_mesh(&mut self, id: MeshId, source: Arc<dyn MeshSource>) {
        let Some(mesh) = self.meshes.get_mut(id.index()) else { return };
        let radius = source.bounding_radius();
        *mesh = MeshEntry::new(source.clone());
        begin_upload(id, source, &mut self.queue);
        for (index, ()) in &self.live_batches {
            if self.batches[index].mesh == id && self.radii[index] != radius {
                self.radii[index] = radius;
                self.resized.push(BatchId(index as u32));
            }
        }
        self.resized.sort_unstable();
    }

    pub fn remove_mesh(&mut self, id: MeshId) {
        if self.meshes.try_remove(id.index()).is_some() {
            self.queue.cancel(UploadId::Mesh(id));
            self.queue.push(Command::RemoveMesh(id));
        }
    }

    pub fn add_material(&mut self, material: &Material) -> MaterialId {
        let id = MaterialId(self.materials.vacant_key() as u32);
        let entry = self.queue_material(id, material);
        self.materials.insert(entry);
        id
    }

    pub fn replace_material(&mut self, id: MaterialId, material: &Material) {
        if self.materials.contains(id.index()) {
            self.materials[id.index()] = self.queue_material(id, material);
        }
    }

    /// Queues a material for the backend, along with any of its textures that are new.
    fn queue_material(&mut self, id: MaterialId, material: &Material) -> MaterialEntry {
        let Maps { base_color, emissive, normal, surface, specular, transmission } =
            material.maps();
        let maps = [base_color, emissive, normal, surface, specular, transmission];
        let number = |map: &Option<Handle<Texture>>| {
            map.as_ref().map(|map| self.images.texture(map, &mut self.queue))
        };
        let desc = MaterialDesc::new(material, maps.each_ref().map(number));
        self.classes.resize(self.classes.len().max(id.index() + 1), MaterialClass::Untextured);
        self.classes[id.index()] = desc.class;
        let colors = [material.texture.clone(), material.emissive_map.clone()];
        let mut entry =
            MaterialEntry { desc, _maps: maps, colors, shader: material.shader.clone() };
        entry.follow_render_targets(&self.images);
        entry.send(id, &mut self.programs, &mut self.queue);
        entry
    }

    /// The id of a texture that a camera draws into.
    pub fn render_target(&mut self, texture: &Handle<Texture>) -> TextureId {
        let id = self.images.texture(texture, &mut self.queue);
        if self.images.render_targets.insert(identity(texture)) {
            for (index, entry) in &mut self.materials {
                if entry.follow_render_targets(&self.images) {
                    entry.send(MaterialId(index as u32), &mut self.programs, &mut self.queue);
                }
            }
        }
        id
    }

    /// Reloads the texture or shader with this identity.
    pub fn refresh(&mut self, resource: usize) {
        self.images.refresh(resource, &mut self.queue);
        self.programs.refresh(resource, ShaderRole::Pass);
        if self.programs.refresh(resource, ShaderRole::Material) {
            for (index, entry) in &mut self.materials {
                if entry.shader.as_ref().map(identity) == Some(resource) {
                    entry.send(MaterialId(index as u32), &mut self.programs, &mut self.queue);
                }
            }
        }
    }

    pub fn remove_material(&mut self, id: MaterialId) {
        if self.materials.try_remove(id.index()).is_some() {
            self.queue.push(Command::RemoveMaterial(id));
        }
    }

    pub fn add_batch(&mut self, mesh: MeshId, material: MaterialId) -> BatchId {
        let batch = Batch { mesh, material, others: Box::default() };
        let radius = self.meshes.get(mesh.index()).map_or(0.0, |it| it.source.bounding_radius());
        let index = self.live_batches.insert(());
        if index == self.batches.len() {
            self.batches.push(batch);
            self.radii.push(radius);
        } else {
            (self.batches[index], self.radii[index]) = (batch, radius);
        }
        BatchId(index as u32)
    }

    pub fn set_batch_materials(&mut self, id: BatchId, materials: &[MaterialId]) {
        if let ([first, others @ ..], true) = (materials, self.live_batches.contains(id.index())) {
            let batch = &mut self.batches[id.index()];
            (batch.material, batch.others) = (*first, others.into());
        }
    }

    pub fn remove_batch(&mut self, id: BatchId) {
        self.live_batches.try_remove(id.index());
    }

    /// Replaces the pending commands by ones that rebuild an empty backend, ignoring the budget.
    pub fn resend_all(&mut self) {
        self.queue.reset();
        if let Some(settings) = self.settings.clone() {
            self.configure(settings);
        }
        for (index, MeshEntry { source, .. }) in &self.meshes {
            begin_upload(MeshId(index as u32), source.clone(), &mut self.queue);
        }
        self.images.resend_all(&mut self.queue);
        for (index, MaterialEntry { desc, .. }) in &self.materials {
            let id = MaterialId(index as u32);
            self.queue.push(Command::SetMaterial(id, Box::new(desc.clone())));
        }
        self.queue.queue_all_uploads();
    }

    /// Ends a frame: fills `commands` with the pending commands and this frame's uploads.
    pub fn flush(&mut self, commands: &mut Vec<Command>) {
        self.resized.clear();
        self.queue.flush(commands);
    }
}

fn begin_upload(id: MeshId, source: Arc<dyn MeshSource>, queue: &mut CommandQueue) {
    queue.start(UploadId::Mesh(id), byte_len(&*source));
    queue.push(Command::SetMesh(id, source));
}

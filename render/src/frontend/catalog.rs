//! The live meshes, materials and batches, and the commands that mirror them to a backend.

use std::sync::Arc;

use scurry_assets::{Handle, Maps, Material, Shader, Texture, identity};
use slab::Slab;

use super::images::Images;
use super::outbox::Outbox;
use super::programs::{Programs, error_in};
use crate::material::{MaterialDesc, Style};
use crate::packet::{Command, Load};
use crate::program::Role;
use crate::resource::byte_len;
use crate::{BatchId, MaterialId, MeshId, MeshSource, Settings};

pub(super) struct Batch {
    pub mesh: MeshId,
    /// The material of the mesh's first part, or of all parts if `others` is empty.
    pub material: MaterialId,
    /// The materials of the remaining parts.
    pub others: Box<[MaterialId]>,
}

/// A material, with handles that keep its textures and shader from being swept.
struct Skin {
    desc: MaterialDesc,
    _maps: [Option<Handle<Texture>>; 4],
    shader: Option<Handle<Shader>>,
}

impl Skin {
    /// Queues the material for the backend, with the current version of its shader.
    fn send(&mut self, id: MaterialId, programs: &mut Programs, outbox: &mut Outbox) {
        if let Some(shader) = &self.shader {
            self.desc.program = programs.get(shader, Role::Material);
            let misfits = self.desc.program.iter().flat_map(|it| it.misfits(&self.desc.uniforms));
            programs.errors.extend(misfits.map(|cause| error_in(shader, (None, cause))));
        }
        outbox.push(Command::SetMaterial(id, Box::new(self.desc.clone())));
    }
}

#[derive(Default)]
pub(super) struct Catalog {
    /// `None` until the first `configure`.
    pub settings: Option<Arc<Settings>>,
    meshes: Slab<Arc<dyn MeshSource>>,
    materials: Slab<Skin>,
    /// Indexed by material. A dense column of its own, because the sort reads it.
    styles: Vec<Style>,
    live_batches: Slab<()>,
    /// Indexed by batch. A removed batch's row stays until its id is reused.
    batches: Vec<Batch>,
    /// The bounding radius of each batch's mesh.
    reaches: Vec<f32>,
    /// The batches whose bounding radius has changed since the latest packet, sorted.
    resized: Vec<BatchId>,
    pub images: Images,
    pub programs: Programs,
    pub outbox: Outbox,
}

impl Catalog {
    pub fn batches(&self) -> &[Batch] {
        &self.batches
    }

    pub fn style(&self, material: MaterialId) -> Style {
        self.styles.get(material.index()).copied().unwrap_or_default()
    }

    pub fn reaches(&self) -> &[f32] {
        &self.reaches
    }

    pub fn resized(&self) -> &[BatchId] {
        &self.resized
    }

    pub fn configure(&mut self, settings: Arc<Settings>) {
        self.outbox.push(Command::Configure(settings.clone()));
        let limit = settings.max_texture_size;
        if self.settings.replace(settings).map_or(0, |former| former.max_texture_size) != limit {
            self.images.resend_all(&mut self.outbox);
        }
    }

    pub fn add_mesh(&mut self, source: Arc<dyn MeshSource>) -> MeshId {
        let id = MeshId(self.meshes.insert(source.clone()) as u32);
        announce(id, source, &mut self.outbox);
        id
    }

    pub fn replace_mesh(&mut self, id: MeshId, source: Arc<dyn MeshSource>) {
        let Some(mesh) = self.meshes.get_mut(id.index()) else {
            return;
        };
        let reach = source.reach();
        *mesh = source.clone();
        announce(id, source, &mut self.outbox);
        for (index, ()) in &self.live_batches {
            if self.batches[index].mesh == id && self.reaches[index] != reach {
                self.reaches[index] = reach;
                self.resized.push(BatchId(index as u32));
            }
        }
        self.resized.sort_unstable();
    }

    pub fn remove_mesh(&mut self, id: MeshId) {
        if self.meshes.try_remove(id.index()).is_some() {
            self.outbox.cancel(Load::Mesh(id));
            self.outbox.push(Command::RemoveMesh(id));
        }
    }

    pub fn add_material(&mut self, material: &Material) -> MaterialId {
        let id = MaterialId(self.materials.vacant_key() as u32);
        let skin = self.dress(id, material);
        self.materials.insert(skin);
        id
    }

    pub fn replace_material(&mut self, id: MaterialId, material: &Material) {
        if self.materials.contains(id.index()) {
            self.materials[id.index()] = self.dress(id, material);
        }
    }

    /// Queues a material for the backend, along with any of its textures that are new.
    fn dress(&mut self, id: MaterialId, material: &Material) -> Skin {
        let Maps { base_color, emissive, normal, surface } = material.maps();
        let maps = [base_color, emissive, normal, surface];
        let number = |map: &Option<Handle<Texture>>| {
            map.as_ref().map(|map| self.images.texture(map, &mut self.outbox))
        };
        let desc = MaterialDesc::new(material, maps.each_ref().map(number));
        self.styles.resize(self.styles.len().max(id.index() + 1), Style::Plain);
        self.styles[id.index()] = desc.style;
        let mut skin = Skin { desc, _maps: maps, shader: material.shader.clone() };
        skin.send(id, &mut self.programs, &mut self.outbox);
        skin
    }

    /// Reloads the texture or shader with this identity.
    pub fn refresh(&mut self, resource: usize) {
        self.images.refresh(resource, &mut self.outbox);
        self.programs.refresh(resource, Role::Pass);
        if self.programs.refresh(resource, Role::Material) {
            for (index, skin) in &mut self.materials {
                if skin.shader.as_ref().map(identity) == Some(resource) {
                    skin.send(MaterialId(index as u32), &mut self.programs, &mut self.outbox);
                }
            }
        }
    }

    pub fn remove_material(&mut self, id: MaterialId) {
        if self.materials.try_remove(id.index()).is_some() {
            self.outbox.push(Command::RemoveMaterial(id));
        }
    }

    pub fn add_batch(&mut self, mesh: MeshId, material: MaterialId) -> BatchId {
        let batch = Batch { mesh, material, others: Box::default() };
        let reach = self.meshes.get(mesh.index()).map_or(0.0, |mesh| mesh.reach());
        let index = self.live_batches.insert(());
        if index == self.batches.len() {
            self.batches.push(batch);
            self.reaches.push(reach);
        } else {
            (self.batches[index], self.reaches[index]) = (batch, reach);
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
        self.outbox.reset();
        if let Some(settings) = self.settings.clone() {
            self.configure(settings);
        }
        for (index, source) in &self.meshes {
            announce(MeshId(index as u32), source.clone(), &mut self.outbox);
        }
        self.images.resend_all(&mut self.outbox);
        for (index, Skin { desc, .. }) in &self.materials {
            let id = MaterialId(index as u32);
            self.outbox.push(Command::SetMaterial(id, Box::new(desc.clone())));
        }
        self.outbox.rush();
    }

    /// Ends a frame: fills `commands` with the pending commands and this frame's uploads.
    pub fn flush(&mut self, commands: &mut Vec<Command>) {
        self.resized.clear();
        self.outbox.flush(commands);
    }
}

fn announce(id: MeshId, source: Arc<dyn MeshSource>, outbox: &mut Outbox) {
    outbox.start(Load::Mesh(id), byte_len(&*source));
    outbox.push(Command::SetMesh(id, source));
}

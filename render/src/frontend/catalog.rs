//! The meshes, materials and batches that exist, and the commands that tell a backend of them.
//!
//! A mesh is announced at once, which costs a pointer, and its bytes follow under a budget. So a
//! backend can always finish every upload by itself, as it does for a capture.

use std::collections::VecDeque;
use std::sync::Arc;

use slab::Slab;

use crate::packet::Command;
use crate::resource::byte_len;
use crate::{BatchId, MaterialDesc, MaterialId, MeshId, MeshSource, Settings};

const DEFAULT_BUDGET: usize = 8 << 20;
/// Devices copy whole words.
const UPLOAD_ALIGNMENT: usize = 4;
/// Making a buffer takes time however small it is, so a frame's meshes are limited too.
const MESHES_PER_FRAME: usize = 256;

struct Mesh {
    source: Arc<dyn MeshSource>,
    /// The bytes, at its end, that are yet to be uploaded.
    unsent: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Batch {
    pub mesh: MeshId,
    pub material: MaterialId,
}

pub(super) struct Catalog {
    /// None until some are set.
    settings: Option<Arc<Settings>>,
    meshes: Slab<Mesh>,
    materials: Slab<MaterialDesc>,
    live_batches: Slab<()>,
    /// By batch. A removed batch's row stays until its number is given out again.
    batches: Vec<Batch>,
    /// By batch: its mesh's reach.
    reaches: Vec<f32>,
    /// The batches whose reach has changed since the latest packet, in order.
    resized: Vec<BatchId>,
    commands: Vec<Command>,
    /// Meshes with bytes unsent, oldest first, and some that no longer have any.
    uploads: VecDeque<MeshId>,
    unsent: usize,
    budget: usize,
}

impl Default for Catalog {
    fn default() -> Self {
        Self {
            settings: None,
            meshes: Slab::new(),
            materials: Slab::new(),
            live_batches: Slab::new(),
            batches: Vec::new(),
            reaches: Vec::new(),
            resized: Vec::new(),
            commands: Vec::new(),
            uploads: VecDeque::new(),
            unsent: 0,
            budget: DEFAULT_BUDGET,
        }
    }
}

impl Catalog {
    pub fn batches(&self) -> &[Batch] {
        &self.batches
    }

    pub fn reaches(&self) -> &[f32] {
        &self.reaches
    }

    pub fn resized(&self) -> &[BatchId] {
        &self.resized
    }

    pub fn unsent(&self) -> usize {
        self.unsent
    }

    pub fn set_budget(&mut self, bytes: usize) {
        self.budget = (bytes - bytes % UPLOAD_ALIGNMENT).max(UPLOAD_ALIGNMENT);
    }

    pub fn configure(&mut self, settings: Arc<Settings>) {
        self.commands.push(Command::Configure(settings.clone()));
        self.settings = Some(settings);
    }

    pub fn add_mesh(&mut self, source: Arc<dyn MeshSource>) -> MeshId {
        let id: MeshId = MeshId(self.meshes.insert(Mesh { source, unsent: 0 }) as u32);
        self.announce(id);
        id
    }

    pub fn replace_mesh(&mut self, id: MeshId, source: Arc<dyn MeshSource>) {
        let Some(mesh) = self.meshes.get_mut(id.index()) else {
            return;
        };
        let reach: f32 = source.reach();
        mesh.source = source;
        self.announce(id);
        for (index, ()) in &self.live_batches {
            if self.batches[index].mesh == id && self.reaches[index] != reach {
                self.reaches[index] = reach;
                self.resized.push(BatchId(index as u32));
            }
        }
        self.resized.sort_unstable();
    }

    fn announce(&mut self, id: MeshId) {
        let mesh: &mut Mesh = &mut self.meshes[id.index()];
        let len: usize = byte_len(&*mesh.source);
        self.unsent = self.unsent - mesh.unsent + len;
        mesh.unsent = len;
        self.uploads.push_back(id);
        self.commands.push(Command::SetMesh(id, mesh.source.clone()));
    }

    pub fn remove_mesh(&mut self, id: MeshId) {
        if let Some(mesh) = self.meshes.try_remove(id.index()) {
            self.unsent -= mesh.unsent;
            self.commands.push(Command::RemoveMesh(id));
        }
    }

    pub fn add_material(&mut self, desc: MaterialDesc) -> MaterialId {
        let id: MaterialId = MaterialId(self.materials.insert(desc) as u32);
        self.commands.push(Command::SetMaterial(id, desc));
        id
    }

    pub fn replace_material(&mut self, id: MaterialId, desc: MaterialDesc) {
        if let Some(material) = self.materials.get_mut(id.index()) {
            *material = desc;
            self.commands.push(Command::SetMaterial(id, desc));
        }
    }

    pub fn remove_material(&mut self, id: MaterialId) {
        if self.materials.try_remove(id.index()).is_some() {
            self.commands.push(Command::RemoveMaterial(id));
        }
    }

    pub fn add_batch(&mut self, mesh: MeshId, material: MaterialId) -> BatchId {
        let batch: Batch = Batch { mesh, material };
        let found: Option<&Mesh> = self.meshes.get(mesh.index());
        let reach: f32 = found.map_or(0.0, |mesh: &Mesh| mesh.source.reach());
        let index: usize = self.live_batches.insert(());
        if index == self.batches.len() {
            self.batches.push(batch);
            self.reaches.push(reach);
        } else {
            (self.batches[index], self.reaches[index]) = (batch, reach);
        }
        BatchId(index as u32)
    }

    pub fn remove_batch(&mut self, id: BatchId) {
        self.live_batches.try_remove(id.index());
    }

    /// Replaces the waiting commands by those that build everything from nothing, over any budget.
    pub fn resend_all(&mut self) {
        self.commands.clear();
        self.commands.push(Command::Reset);
        self.commands.extend(self.settings.clone().map(Command::Configure));
        for (index, mesh) in &mut self.meshes {
            let id: MeshId = MeshId(index as u32);
            self.commands.push(Command::SetMesh(id, mesh.source.clone()));
            self.commands.push(Command::FillMesh(id, 0..byte_len(&*mesh.source)));
            mesh.unsent = 0;
        }
        for (index, &desc) in &self.materials {
            self.commands.push(Command::SetMaterial(MaterialId(index as u32), desc));
        }
        self.uploads.clear();
        self.unsent = 0;
    }

    /// Ends a frame: `commands` becomes the waiting ones and the frame's share of the uploads.
    pub fn flush(&mut self, commands: &mut Vec<Command>) {
        self.resized.clear();
        commands.clear();
        commands.append(&mut self.commands);
        let (mut bytes_left, mut meshes_left): (usize, usize) = (self.budget, MESHES_PER_FRAME);
        while bytes_left > 0
            && meshes_left > 0
            && let Some(id) = self.uploads.pop_front()
        {
            let Some(mesh @ Mesh { unsent: 1.., .. }) = self.meshes.get_mut(id.index()) else {
                continue;
            };
            let start: usize = byte_len(&*mesh.source) - mesh.unsent;
            let len: usize = mesh.unsent.min(bytes_left);
            commands.push(Command::FillMesh(id, start..start + len));
            mesh.unsent -= len;
            self.unsent -= len;
            bytes_left -= len;
            meshes_left -= 1;
            if mesh.unsent > 0 {
                self.uploads.push_front(id);
            }
        }
    }
}

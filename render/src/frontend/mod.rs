//! The frontend: what there is to draw, and the recording of a frame into a packet.
//!
//! It owns no transforms and no device. The engine's frame calls it, and `record` shares its work
//! among the frame workers. Nothing here depends on how many there are.

mod bits;
mod catalog;
mod frustum;
mod leaf;
mod objects;
mod page;
mod sieve;
mod sort;
mod tree;

#[cfg(test)]
mod model_tests;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use scurry_jobs::JobPool;
use scurry_profiling::zone;

use self::catalog::Catalog;
use self::frustum::Frustum;
use self::objects::Objects;
use self::page::Cull;
use self::sort::{Seen, Sorter};
use crate::packet::Scratch;
use crate::{
    BatchId, Light, MaterialDesc, MaterialId, MeshId, MeshSource, Packet, Placements, Settings,
    View,
};

/// The frames in a period. An object that lies still for a whole period may settle into the index.
const PERIOD: u64 = 4;

/// The objects, meshes and materials of a world. Changes to a handle that was removed are ignored.
#[derive(Default)]
pub struct Frontend {
    catalog: Catalog,
    objects: Objects,
    seen: Scratch<Seen>,
    sorter: Sorter,
    frames: u64,
}

/// What a recorded frame holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RecordStats {
    /// The objects that passed culling.
    pub visible: usize,
    /// The instanced draws: one for each batch that is seen, and one more if some of its objects
    /// are mirrored and some are not.
    pub draw_calls: usize,
    /// The objects whose transforms were sent.
    pub uploads: usize,
    /// All bytes sent, those of meshes included.
    pub bytes: usize,
}

impl Frontend {
    /// Sets how frames are drawn from the next one on.
    pub fn configure(&mut self, settings: Arc<Settings>) {
        self.catalog.configure(settings);
    }

    /// Adds a mesh. It is drawn once all its bytes are uploaded.
    pub fn add_mesh(&mut self, source: Arc<dyn MeshSource>) -> MeshId {
        self.catalog.add_mesh(source)
    }

    /// Gives a mesh other triangles. The former ones are drawn until these are uploaded.
    pub fn replace_mesh(&mut self, mesh: MeshId, source: Arc<dyn MeshSource>) {
        self.catalog.replace_mesh(mesh, source);
    }

    /// Removes a mesh that no batch uses.
    pub fn remove_mesh(&mut self, mesh: MeshId) {
        self.catalog.remove_mesh(mesh);
    }

    /// Adds a material.
    pub fn add_material(&mut self, desc: MaterialDesc) -> MaterialId {
        self.catalog.add_material(desc)
    }

    /// Changes a material.
    pub fn replace_material(&mut self, material: MaterialId, desc: MaterialDesc) {
        self.catalog.replace_material(material, desc);
    }

    /// Removes a material that no batch uses.
    pub fn remove_material(&mut self, material: MaterialId) {
        self.catalog.remove_material(material);
    }

    /// Adds a batch.
    pub fn add_batch(&mut self, mesh: MeshId, material: MaterialId) -> BatchId {
        self.catalog.add_batch(mesh, material)
    }

    /// Removes a batch that no object uses.
    pub fn remove_batch(&mut self, batch: BatchId) {
        self.catalog.remove_batch(batch);
    }

    /// Makes a slot an object of `batch`, or no object, and returns its former batch. The object
    /// counts as moved.
    #[inline]
    pub fn set_object(&mut self, slot: u32, batch: Option<BatchId>) -> Option<BatchId> {
        self.objects.set(slot, batch)
    }

    /// Limits the mesh bytes that a frame uploads: 8 MiB at first, and at least 4 bytes. Whatever
    /// the budget, a frame uploads to at most 256 meshes.
    pub fn set_upload_budget(&mut self, bytes: usize) {
        self.catalog.set_budget(bytes);
    }

    /// The mesh bytes that are waiting for their turn.
    pub fn pending_upload_bytes(&self) -> usize {
        self.catalog.unsent()
    }

    /// Makes the next packet hold all that a backend needs, whatever it has had before and
    /// whatever the upload budget. Call it whenever packets start going to another backend.
    pub fn resend_all(&mut self) {
        self.catalog.resend_all();
        self.objects.make_stale();
    }

    /// Describes a frame in `packet`, which the backend must then get.
    ///
    /// An object is seen if a sphere about its origin, of its stretch times its mesh's reach,
    /// reaches inside all six planes of the view.
    pub fn record(
        &mut self,
        pool: &JobPool,
        placements: &impl Placements,
        view: &View,
        lights: &[Light],
        packet: &mut Packet,
    ) -> RecordStats {
        zone!("record");
        self.frames += 1;
        packet.view = view.clamped();
        packet.lights.clear();
        packet.lights.extend_from_slice(lights);

        let frustum: Option<Frustum> = Frustum::new(&packet.view);
        let cull: Cull = Cull {
            frustum: frustum.as_ref(),
            reaches: self.catalog.reaches(),
            resized: self.catalog.resized(),
            ends_period: self.frames.is_multiple_of(PERIOD),
        };
        self.objects.cull(pool, placements, &cull);
        self.objects.gather(pool, placements, &mut self.seen, &mut packet.instances);
        self.sorter.sort(&self.seen, self.catalog.batches(), packet);
        self.catalog.flush(&mut packet.commands);

        RecordStats {
            visible: packet.order.len(),
            draw_calls: packet.draws.len(),
            uploads: packet.instances.len(),
            bytes: packet.bytes(),
        }
    }
}

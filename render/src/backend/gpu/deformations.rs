//! The influences and the morph deltas of all meshes, in one storage buffer, and each frame's poses.
//!
//! A vertex finds its *record* through an attribute, so deformed meshes need no pipeline and no
//! bind group of their own. `deformation.wgsl` describes a record.

use offset_allocator::{Allocation, Allocator};
use scurry_animation::Deformation;

use super::buffer::GrowingBuffer;
use super::device::Gpu;
use super::slot_buffer::SlotBuffer;
use crate::Packet;
use crate::packet::{Instance, PosedObject};

const WORD: u64 = size_of::<u32>() as u64;
/// The most meshes with a deformation, and gaps between them.
const MAX_RANGES: u32 = 1 << 15;

pub(super) struct Deformations {
    /// Its first word is the record of every vertex that nothing moves.
    pub records: GrowingBuffer,
    /// Counts words from the second on. Made for the first mesh that needs it.
    allocator: Option<Allocator>,
}

pub(super) struct Poses {
    /// By slot: `ObjectPose` in deformation.wgsl.
    pub by_slot: SlotBuffer,
    pub rows: GrowingBuffer,
    /// The objects that `by_slot` has a pose for.
    objects: Vec<PosedObject>,
    changes: Vec<Instance>,
}

impl Deformations {
    pub fn new(gpu: &Gpu) -> Self {
        let records =
            GrowingBuffer::new(gpu, "skins and morph targets", wgpu::BufferUsages::STORAGE);
        Self { records, allocator: None }
    }

    /// Uploads a mesh's records, and returns the place of each vertex's. If they do not fit, the
    /// mesh is drawn rigid.
    pub fn add(
        &mut self,
        gpu: &Gpu,
        deformation: &Deformation,
        vertices: usize,
    ) -> Option<(Allocation, Vec<u32>)> {
        let (mut words, mut places): (Vec<u32>, Vec<u32>) = Default::default();
        for vertex in 0..vertices {
            let (influences, deltas) =
                (deformation.influences.get(vertex), deformation.deltas.get(vertex));
            places.push(words.len() as u32);
            words.push((deltas.len() << 8 | influences.len()) as u32);
            words.extend(
                influences.iter().map(|it| u32::from(it.share) << 16 | u32::from(it.joint)),
            );
            words.extend_from_slice(bytemuck::cast_slice(deltas));
        }
        let room =
            (gpu.limits.max_storage_buffer_binding_size / WORD).min(u32::MAX.into()) as u32 - 1;
        let allocator =
            self.allocator.get_or_insert_with(|| Allocator::with_max_allocs(room, MAX_RANGES));
        let Some(allocation) = allocator.allocate(words.len() as u32) else {
            log::error!(
                "a mesh is drawn rigid: the graphics device has no room for its skin and morph targets"
            );
            return None;
        };
        let first = allocation.offset + 1;
        self.records.write(gpu, u64::from(first) * WORD, &words);
        places.iter_mut().for_each(|place| *place += first);
        Some((allocation, places))
    }

    pub fn free(&mut self, allocation: Allocation) {
        self.allocator.iter_mut().for_each(|allocator| allocator.free(allocation));
    }
}

impl Poses {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            by_slot: SlotBuffer::new(gpu, "posed objects"),
            rows: GrowingBuffer::new(gpu, "poses", wgpu::BufferUsages::STORAGE),
            objects: Vec::new(),
            changes: Vec::new(),
        }
    }

    pub fn bytes(&self) -> u64 {
        self.by_slot.bytes() + self.rows.size()
    }

    pub fn update(&mut self, gpu: &Gpu, Packet { posed, poses, .. }: &Packet) {
        self.rows.write(gpu, 0, poses);
        if self.objects == *posed {
            return;
        }
        let is_gone =
            |it: &&PosedObject| posed.binary_search_by_key(&it.slot, |it| it.slot).is_err();
        let gone = self
            .objects
            .iter()
            .filter(is_gone)
            .map(|it| PosedObject { slot: it.slot, ..<_>::default() });
        self.changes.clear();
        self.changes.extend(gone.chain(posed.iter().copied()).map(|object| {
            let PosedObject { slot, first_matrix_row, matrices, first_weight_row, weights } =
                object;
            let mut row = [0.0; 12];
            row[..4].copy_from_slice(
                &[first_matrix_row, matrices, first_weight_row, weights].map(|it| it as f32),
            );
            Instance { slot, row }
        }));
        self.by_slot.update(gpu, &self.changes);
        self.objects.clone_from(posed);
    }
}

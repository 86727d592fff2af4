//! A persistent buffer with a row for each slot: its latest transform, or its look.
//!
//! A frame's changes are scattered over the buffer, so they are uploaded as one list, and a compute
//! pass copies each to its slot.

use super::buffer::GrowingBuffer;
use super::device::Gpu;
use super::setup::module;
use crate::packet::Instance;

/// `Row` in scatter.wgsl.
const ROW_BYTES: u64 = 48;
/// As in scatter.wgsl.
const WORKGROUP: usize = 64;
/// The most changes in one pass, well within the limits on bindings and on dispatches.
const CHANGES_PER_PASS: usize = 1 << 17;

pub(super) struct SlotBuffer {
    by_slot: GrowingBuffer,
    changes: GrowingBuffer,
    scatter: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
}

impl SlotBuffer {
    pub fn new(gpu: &Gpu, label: &'static str) -> Self {
        let module = module(&gpu.device, "scatter", include_str!("scatter.wgsl"));
        let scatter = gpu.compute_pipeline(&module, "scatter", None);
        Self {
            by_slot: GrowingBuffer::new(gpu, label, wgpu::BufferUsages::STORAGE),
            changes: GrowingBuffer::new(gpu, "changed objects", wgpu::BufferUsages::STORAGE),
            layout: scatter.get_bind_group_layout(0),
            scatter,
        }
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        self.by_slot.as_entire_binding()
    }

    pub fn bytes(&self) -> u64 {
        self.by_slot.size() + self.changes.size()
    }

    /// Stores instances, of which no two have the same slot.
    pub fn update(&mut self, gpu: &Gpu, instances: &[Instance]) {
        if let Some(last) = instances.iter().map(|instance| instance.slot).max() {
            self.by_slot.reserve(gpu, (u64::from(last) + 1) * ROW_BYTES);
        }
        for changes in instances.chunks(CHANGES_PER_PASS) {
            self.changes.write(gpu, 0, changes);
            let written = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer: &self.changes,
                offset: 0,
                size: wgpu::BufferSize::new(size_of_val(changes) as u64),
            });
            let group = gpu.bind(&self.layout, [written, self.binding()]);
            gpu.submit(|encoder| {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                pass.set_pipeline(&self.scatter);
                pass.set_bind_group(0, &group, &[]);
                pass.dispatch_workgroups(changes.len().div_ceil(WORKGROUP) as u32, 1, 1);
            });
        }
    }
}

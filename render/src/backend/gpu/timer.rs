//! Measures each pass's GPU time, from timestamps that are read a frame later.

use super::device::Gpu;
use crate::Pass;

/// The most render and compute passes that are timed in a frame.
const SPANS: u32 = 256;
const BYTES: u64 = 2 * SPANS as u64 * wgpu::QUERY_SIZE as u64;

/// One frame's timestamps, awaiting readback.
struct Readback {
    buffer: wgpu::Buffer,
    /// The index of the pass that each span belongs to.
    owners: Vec<usize>,
}

pub(super) struct Timer {
    /// The query set and its resolve buffer. `None` if the device has no timestamp queries.
    queries: Option<(wgpu::QuerySet, wgpu::Buffer)>,
    /// The current frame's readback, and the previous frame's.
    readbacks: [Readback; 2],
    /// The index of the running pass.
    pub owner: Option<usize>,
    /// Each pass's total milliseconds over all frames.
    sums: Vec<f64>,
    frames: u32,
}

impl Timer {
    pub fn new(gpu: &Gpu, passes: usize) -> Self {
        let has_timestamps = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        let queries = || {
            let descriptor = wgpu::QuerySetDescriptor {
                label: None,
                ty: wgpu::QueryType::Timestamp,
                count: 2 * SPANS,
            };
            let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
            (gpu.device.create_query_set(&descriptor), gpu.buffer("timestamps", BYTES, usage))
        };
        Self {
            queries: has_timestamps.then(queries),
            readbacks: [(); 2].map(|()| Readback {
                buffer: gpu.buffer("timestamps", BYTES, wgpu::BufferUsages::MAP_READ),
                owners: Vec::new(),
            }),
            owner: None,
            sums: vec![0.0; passes],
            frames: 0,
        }
    }

    /// Allocates a start and an end query for the running pass, and returns the index of the first.
    pub fn span(&mut self) -> Option<(&wgpu::QuerySet, u32)> {
        let owners = &mut self.readbacks[0].owners;
        let (queries, _) = self.queries.as_ref().filter(|_| owners.len() < SPANS as usize)?;
        owners.push(self.owner?);
        Some((queries, 2 * (owners.len() as u32 - 1)))
    }

    /// Ends a frame's commands by resolving its timestamps for readback.
    pub fn end_frame(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let Readback { buffer, owners } = &self.readbacks[0];
        if let Some((queries, resolved)) = self.queries.as_ref().filter(|_| !owners.is_empty()) {
            encoder.resolve_query_set(queries, 0..2 * owners.len() as u32, resolved, 0);
            encoder.copy_buffer_to_buffer(resolved, 0, buffer, 0, BYTES);
            // A mapping that fails shows later, as a buffer that is not mapped.
            encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., |_| {});
        }
        self.readbacks.swap(0, 1);
    }

    /// Reads the timestamps of the frame before the latest, which the device must have finished.
    pub fn collect(&mut self, gpu: &Gpu, passes: &[Pass]) {
        let Readback { buffer, owners } = &mut self.readbacks[0];
        if owners.is_empty() {
            return;
        }
        if let Ok(bytes) = buffer.get_mapped_range(..) {
            let tick_ms = f64::from(gpu.queue.get_timestamp_period()) / 1e6;
            let spans = bytes.chunks_exact(16).map(bytemuck::pod_read_unaligned::<[u64; 2]>);
            for (at, pass) in passes.iter().enumerate() {
                let own = spans.clone().zip(&*owners).filter(|(_, owner)| **owner == at);
                let ticks: f64 =
                    own.map(|([start, end], _)| end.saturating_sub(start) as f64).sum();
                self.sums[at] += ticks * tick_ms;
                pass.plot(ticks * tick_ms);
            }
            self.frames += 1;
        }
        buffer.unmap();
        owners.clear();
    }

    /// Each pass's milliseconds in the average frame. Empty until a frame has been timed.
    pub fn means(&self) -> impl Iterator<Item = f64> {
        let timed = self.sums.iter().filter(|_| self.frames > 0);
        timed.map(|sum| sum / f64::from(self.frames))
    }
}

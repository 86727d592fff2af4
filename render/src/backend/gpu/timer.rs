//! Measures each pass's GPU time, from timestamps that are read a few frames later.
//!
//! ```text
//! frame n       writes timestamps
//! frame n + 2   resolves them, since the device has finished frame n
//! frame n + 4   reads them
//! ```
//!
//! Resolving any sooner gives zeros or old times on Apple's GPUs.

use super::device::Gpu;
use crate::Pass;

/// The most render and compute passes that are timed in a frame.
const SPANS: u32 = 256;
const BYTES: u64 = 2 * SPANS as u64 * wgpu::QUERY_SIZE as u64;

/// The queries of every other frame.
struct Queries {
    set: wgpu::QuerySet,
    /// For each span that has been written, the index of its pass.
    written: Vec<usize>,
    resolved: wgpu::Buffer,
    readback: wgpu::Buffer,
    /// For each span on its way to `readback`, the index of its pass.
    awaited: Vec<usize>,
}

pub(super) struct Timer {
    /// The current frame's queries, and the previous frame's. `None` if the device has none.
    queries: Option<[Queries; 2]>,
    /// The index of the running pass.
    pub owner: Option<usize>,
    /// Each pass's total milliseconds over all frames.
    sums: Vec<f64>,
    frames: u32,
}

impl Queries {
    fn new(gpu: &Gpu) -> Self {
        use wgpu::BufferUsages as Usages;
        let descriptor = wgpu::QuerySetDescriptor {
            label: None,
            ty: wgpu::QueryType::Timestamp,
            count: 2 * SPANS,
        };
        Self {
            set: gpu.device.create_query_set(&descriptor),
            written: Vec::new(),
            resolved: gpu.buffer("timestamps", BYTES, Usages::QUERY_RESOLVE | Usages::COPY_SRC),
            readback: gpu.buffer("timestamps", BYTES, Usages::MAP_READ),
            awaited: Vec::new(),
        }
    }
}

impl Timer {
    pub fn new(gpu: &Gpu, passes: usize) -> Self {
        let has_timestamps = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        Self {
            queries: has_timestamps.then(|| [(); 2].map(|()| Queries::new(gpu))),
            owner: None,
            sums: vec![0.0; passes],
            frames: 0,
        }
    }

    /// Starts a frame's commands. The device must have finished the frame before the latest.
    pub fn begin_frame(&mut self, gpu: &Gpu, passes: &[Pass], encoder: &mut wgpu::CommandEncoder) {
        let Some(both) = &mut self.queries else { return };
        both.swap(0, 1);
        let Queries { set, written, resolved, readback, awaited } = &mut both[0];
        if !awaited.is_empty() {
            // A mapping that has failed shows as a buffer that is not mapped.
            if let Ok(bytes) = readback.get_mapped_range(..) {
                let tick_ms = f64::from(gpu.queue.get_timestamp_period()) / 1e6;
                let spans = bytes.chunks_exact(16).map(bytemuck::pod_read_unaligned::<[u64; 2]>);
                for (at, pass) in passes.iter().enumerate() {
                    let own = spans.clone().zip(&*awaited).filter(|(_, owner)| **owner == at);
                    let ticks: f64 =
                        own.map(|([start, end], _)| end.saturating_sub(start) as f64).sum();
                    self.sums[at] += ticks * tick_ms;
                    pass.plot(ticks * tick_ms);
                }
                self.frames += 1;
            }
            readback.unmap();
            awaited.clear();
        }
        std::mem::swap(written, awaited);
        if !awaited.is_empty() {
            encoder.resolve_query_set(set, 0..2 * awaited.len() as u32, resolved, 0);
            encoder.copy_buffer_to_buffer(resolved, 0, readback, 0, BYTES);
            encoder.map_buffer_on_submit(readback, wgpu::MapMode::Read, .., |_| {});
        }
    }

    /// Allocates a start and an end query for the running pass, and returns the index of the first.
    pub fn span(&mut self) -> Option<(&wgpu::QuerySet, u32)> {
        let [Queries { set, written, .. }, _] = self.queries.as_mut()?;
        written.push(self.owner.filter(|_| written.len() < SPANS as usize)?);
        Some((set, 2 * (written.len() as u32 - 1)))
    }

    /// Each pass's milliseconds in the average frame. Empty until a frame has been timed.
    pub fn means(&self) -> impl Iterator<Item = f64> {
        let timed = self.sums.iter().filter(|_| self.frames > 0);
        timed.map(|sum| sum / f64::from(self.frames))
    }
}

//! The figures of a run, as `--report` writes them.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The figures of a run. Times count only what a frame was busy for, and not the limiter's wait.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The frames that the times cover.
    pub frames: u64,
    /// The threads that do frame work.
    pub workers: usize,
    /// The nuts besides the root.
    pub nuts: usize,
    /// The objects that passed culling in the last frame.
    pub visible: usize,
    /// The particles that were alive in the last frame.
    pub particles: usize,
    /// The instanced draws of the last frame.
    pub draw_calls: usize,
    /// The bytes that the last frame sent to the render thread.
    pub packet_bytes: usize,
    /// [`World::hash`](crate::World::hash), as 16 hexadecimal digits.
    pub world_hash: String,
    /// The median of the latest 65,536 frames.
    pub median_ms: f64,
    /// The 99th percentile of the same frames, by nearest rank.
    pub p99_ms: f64,
    /// The longest frame.
    pub max_ms: f64,
    /// The mean time of each phase per frame.
    pub phase_ms: BTreeMap<String, f64>,
    /// Each worker's processor time, as a share of the frames' time. Looking for work counts too.
    pub worker_busy: Vec<f64>,
    /// The render thread's mean processor time per frame. Waiting for the device does not count.
    pub render_thread_ms: f64,
    /// The share of the frames' work that was not cut into jobs.
    pub serial_share: f64,
    /// For 2, 4, 8 and 16 workers: how many times as fast as one they can be, by the time of each job
    /// and the order between them. This is an upper bound, which knows nothing of memory bandwidth.
    pub projected_speedup: BTreeMap<u32, f64>,
    /// The phase that would take longest on 16 workers.
    pub limiting_phase: String,
    /// The queued changes that were made, and the messages that were sent on.
    pub changes: u64,
    /// The changes and messages that were dropped, since their nut was gone or did not take them.
    pub dropped_changes: u64,
    /// The meshes, materials, shapes and scenes with a path that are in memory.
    pub resources: usize,
    /// How many times a resource's file was read.
    pub files_read: u64,
    /// The renderer: `null`, or the graphics adapter and its API.
    pub renderer: String,
    /// The meshes on the graphics device.
    pub gpu_meshes: usize,
    /// The textures and canvases on the graphics device.
    pub gpu_textures: usize,
    /// The bytes of the device's textures and buffers.
    pub gpu_bytes: u64,
    /// The device's time in each pass, in the average frame since the list of passes was set.
    pub gpu_pass_ms: BTreeMap<String, f64>,
    /// The pipelines that the device has built.
    pub gpu_pipelines: usize,
}

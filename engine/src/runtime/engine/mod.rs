//! [`Engine`]: a running game, with its worlds, its renderer and its device, stepped by frames.

mod rollback;
mod saving;
mod states;
mod verify;

pub use rollback::Checkpoint;
pub(crate) use states::{GameStates, Setup};
pub(crate) use verify::Verifier;

use crate::base::{Error, ErrorKind, InputEvent, NutId, graphics_error};
use crate::features::rendering::SceneRenderer;
use crate::features::saves::Outcome;
use crate::runtime::device::{Device, input_event};
use crate::runtime::report::Report;
use crate::world::{JobEvent, Services, World};
use glam::UVec2;
use scurry_assets::CacheStats;
use scurry_profiling::{Cost, FrameStats, PROJECTED_WORKERS, Phase, Summary, plot};
use scurry_render::{Image, RecordStats, RenderError, Renderer};
use std::sync::Arc;
use std::time::Duration;

/// The run fails after this many renderer restarts in a row have each failed on probation.
const MAX_RESTARTS: u32 = 3;

/// The frames that a restarted renderer must survive. A failure shows two frames late.
const PROBATION_FRAMES: u64 = 10;

/// A game that a test or a tool steps by hand. [`App::build`](crate::App::build) makes one.
///
/// ```
/// use scurry::prelude::*;
///
/// let mut engine = App::new().workers(2).build()?;
/// let shape = Shape::Sphere { radius: 0.5 };
/// let ball = engine.edit(|world| world.spawn(PhysicsNut::dynamic(shape)).id());
/// for _ in 0..60 {
///     engine.step()?;
/// }
/// assert!(engine.world().nut(ball).unwrap().position().y < -4.0);
/// # Ok::<(), scurry::Error>(())
/// ```
pub struct Engine {
    pub(crate) world: World,
    pub(crate) renderer: Renderer,
    /// Declared after the renderer, whose surface must be dropped before its window.
    pub(crate) device: Box<dyn Device>,
    pub(crate) next: FrameInput,
    pub(crate) verifier: Option<Verifier>,
    /// The size to draw at, if it differs from the size that the game sees, as in a replay.
    pub(crate) picture_size: Option<UVec2>,
    /// The frames played so far, in all states together.
    pub(crate) frames: u64,
    states: GameStates,
    scene_renderer: SceneRenderer,
    last_record: RecordStats,
    /// The restarts in a row, and the frame of the latest.
    restarts: (u32, u64),
    /// The job pool's timers when the report was last reset.
    worker_times_before: Vec<Duration>,
}

/// All that a frame takes from outside, but its length.
#[derive(Clone, Default)]
pub(crate) struct FrameInput {
    pub input: Vec<InputEvent>,
    pub loads: Vec<JobEvent>,
    pub results: Vec<Outcome>,
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Engine").field("world", &self.world).finish_non_exhaustive()
    }
}

impl Engine {
    pub(crate) fn new(
        world: World,
        states: GameStates,
        renderer: Renderer,
        device: Box<dyn Device>,
    ) -> Self {
        let mut scene_renderer = SceneRenderer::default();
        scene_renderer.frontend.set_upload_budget(world.services.options.upload_budget);
        Self {
            world,
            renderer,
            device,
            next: FrameInput::default(),
            verifier: None,
            picture_size: None,
            frames: 0,
            states,
            scene_renderer,
            last_record: RecordStats::default(),
            restarts: (0, 0),
            worker_times_before: Vec::new(),
        }
    }

    /// The world of the state that is being played, as the last frame left it.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Changes the world between two frames, and then runs a sync point.
    pub fn edit<R: Send>(&mut self, change: impl FnOnce(&mut World) -> R + Send) -> R {
        self.on_pool(|engine| {
            let result = change(&mut engine.world);
            engine.world.sync();
            engine.world.settle();
            engine
                .apply_loaded_game(NutId::NONE)
                .unwrap_or_else(|error| engine.world.report(error));
            engine.apply_pending_switch();
            engine.world.write_profile();
            engine.verifier.iter_mut().for_each(Verifier::forget);
            result
        })
    }

    /// Queues an input event for the next frame.
    pub fn input(&mut self, event: InputEvent) {
        self.next.input.push(event);
    }

    /// Plays and records one frame of 1 / `"Target FPS"` seconds. An error ends the run: it is
    /// fatal, the game is [`strict`](crate::App::strict), or the error handler stopped at it.
    pub fn step(&mut self) -> Result<(), Error> {
        self.step_by(self.world.services.options.frame_time())
    }

    /// Plays and records one frame of this length, or of `"Max Frame Time"` if that is less.
    pub fn step_by(&mut self, dt: Duration) -> Result<(), Error> {
        self.poll_device();
        self.on_pool(|engine| {
            engine.poll_background(engine.world.services.options.headless_load_frames);
            engine.frame(dt)
        })
    }

    /// Whether the game has asked to quit.
    pub fn is_quitting(&self) -> bool {
        self.world.services.quitting
    }

    /// Runs a closure on one of the engine's workers, as [`App::run`](crate::App::run) runs its
    /// loop. Steps within it are spared a change of thread, which takes up to 80 µs.
    pub fn on_pool<R: Send>(&mut self, work: impl FnOnce(&mut Self) -> R + Send) -> R {
        let jobs = Arc::clone(&self.world.services.jobs);
        jobs.enter(|| work(self))
    }

    /// Draws the world as it stands, at `"Window Size"`. This needs a graphics device, and
    /// opens one each time unless `"Headless Drawing"` is on.
    pub fn screenshot(&mut self) -> Result<Image, Error> {
        let size = self.world.services.window.size;
        self.on_pool(|Self { world, scene_renderer, renderer, .. }| {
            let options = &world.services.options;
            let has_device = options.headless_drawing && !options.no_op_device;
            let modules = Arc::clone(world.modules());
            let mut picture = |renderer: &mut Renderer, scene_renderer: &mut SceneRenderer| {
                let mut packet = renderer.acquire()?;
                scene_renderer.record(world, renderer, size, &mut packet);
                renderer.submit(packet);
                renderer.capture()
            };
            if has_device && let Ok(image) = picture(renderer, scene_renderer) {
                return Ok(image);
            }
            let mut spare = modules.renderer(None)?;
            scene_renderer.frontend.resend_all();
            let image = picture(&mut spare, scene_renderer);
            scene_renderer.frontend.resend_all();
            world.report_module_errors();
            image
        })
        .map_err(graphics_error)
    }

    /// The figures since the start. The times cover only the frames since they were last reset.
    pub fn report(&mut self) -> Report {
        let Services { stats, jobs, change_counts, .. } = &self.world.services;
        let Summary { median_ms, p99_ms, max_ms } = stats.summary();
        let total = stats.total().wall();
        let share = |time: Duration| {
            if total.is_zero() { 0.0 } else { time.div_duration_f64(total).min(1.0) }
        };
        let worker_times = jobs.worker_times().into_iter().zip(&self.worker_times_before);
        let worker_busy =
            worker_times.map(|(now, &before)| share(now.saturating_sub(before))).collect();
        let CacheStats { live, reads } = self.world.services.assets.stats();
        let render_thread_ms = 1e3 * self.renderer.cpu_time().as_secs_f64();
        let gpu = self.renderer.resources().unwrap_or_default();
        Report {
            frames: stats.frames(),
            workers: jobs.workers(),
            nuts: self.world.nut_count(),
            visible: self.last_record.visible,
            particles: self.last_record.particles,
            draw_calls: self.last_record.draw_calls,
            packet_bytes: self.last_record.bytes,
            median_ms,
            p99_ms,
            max_ms,
            phase_ms: Phase::ALL.map(|phase| (phase.name().into(), stats.mean_ms(phase))).into(),
            worker_busy,
            render_thread_ms: render_thread_ms / stats.frames().max(1) as f64,
            serial_share: stats.total().serial_share(),
            projected_speedup: PROJECTED_WORKERS
                .into_iter()
                .zip(stats.total().speedups())
                .collect(),
            limiting_phase: stats.limiting_phase().name().into(),
            changes: change_counts.made,
            dropped_changes: change_counts.dropped,
            resources: live,
            files_read: reads,
            renderer: self.renderer.description().into(),
            gpu_meshes: gpu.meshes,
            gpu_textures: gpu.textures,
            gpu_bytes: gpu.buffer_bytes + gpu.texture_bytes,
            gpu_pass_ms: gpu.pass_ms.into_iter().collect(),
            gpu_pipelines: gpu.pipelines_built,
            world_hash: self.world.hash_text(),
        }
    }

    /// Forgets the times of the frames so far, such as those of a warm-up.
    pub fn reset_report(&mut self) {
        self.world.snapshot.services.stats = FrameStats::default();
        self.worker_times_before = self.world.services.jobs.worker_times();
        self.renderer.reset_cpu_time();
    }

    /// Queues the device's events for the next frame, and returns whether the window is still open.
    pub(crate) fn poll_device(&mut self) -> bool {
        let mut warnings = Vec::new();
        let open = self.device.poll(&mut self.next.input, &mut warnings);
        for event in self.world.modules().take_input() {
            let refuse = |cause| warnings.push(Error::new(ErrorKind::ModuleFailed, &[&cause]));
            self.next.input.extend(input_event(&event).map_err(refuse));
        }
        self.world.report_all(warnings);
        open
    }

    /// Queues the progress of loads and the results of saves. If `load_frames` is above 0, they
    /// come in frames that follow from the game alone.
    pub(crate) fn poll_background(&mut self, load_frames: u32) {
        self.world.poll_jobs(load_frames, &mut self.next.loads);
        self.world.poll_saves(load_frames > 0, &mut self.next.results);
    }

    /// Plays and records a frame with what has been queued for it. Call it on a worker.
    pub(crate) fn frame(&mut self, dt: Duration) -> Result<(), Error> {
        let changes_before = self.world.services.change_counts.made;
        let ((), cost) = Cost::of(|| self.play_and_draw(dt));
        self.world.snapshot.services.stats.end_frame(cost);

        plot!("nuts", self.world.nut_count());
        plot!("changes", self.world.services.change_counts.made - changes_before);
        plot!("visible objects", self.last_record.visible);
        plot!("draws", self.last_record.draw_calls);
        scurry_profiling::frame_mark();
        self.world.services.reporter.failure().cloned().map_or(Ok(()), Err)
    }

    fn play_and_draw(&mut self, dt: Duration) {
        let played = self.verifier.is_some().then(|| self.before_verifying(dt));
        self.simulate(dt);
        self.world.serve_modules();
        self.draw();
        self.apply_pending_switch();
        self.world.write_profile();
        self.device.set_mouse_locked(self.world.is_mouse_locked());
        let changes = self.world.snapshot.services.window_changes.drain(..);
        changes.for_each(|change| self.device.change_window(change));
        self.frames += 1;
        if let Some(Err(error)) = played.map(|played| self.verify(played?)) {
            self.world.fail(error);
        }
    }

    /// Plays a frame with what has been queued for it, and does what its hooks have asked for.
    fn simulate(&mut self, dt: Duration) {
        let FrameInput { input, loads, results } = &mut self.next;
        self.world.deliver_results(results);
        self.world.play_frame(dt.as_secs_f64(), input, loads);
        input.clear();
        loads.clear();
        results.clear();
        self.serve_requests();
    }

    fn draw(&mut self) {
        self.world.render_service_mut().immediate.end_frame();
        if self.world.take_skip_drawing() {
            return;
        }
        let mut packet =
            match self.world.timed(Phase::RenderWait, |_| self.renderer.acquire_unless_stalled()) {
                Ok(Some(packet)) => packet,
                Ok(None) => return,
                Err(error) => return self.restart_renderer(&error),
            };
        self.last_record = self.world.timed(Phase::Record, |world| {
            let size = self.picture_size.unwrap_or(world.input().window_size());
            let stats = self.scene_renderer.record(world, &self.renderer, size, &mut packet);
            packet.vsync = world.services.window.vsync;
            self.renderer.submit(packet);
            let targets = &mut world.render_service_mut().targets;
            targets.read(&self.scene_renderer.frontend, &mut self.renderer);
            stats
        });
    }

    #[cold]
    fn restart_renderer(&mut self, error: &RenderError) {
        if self.world.services.reporter.failure().is_some() {
            return;
        }
        let (frame, (count, latest)) = (self.frames + 1, self.restarts);
        self.restarts = (if frame - latest < PROBATION_FRAMES { count + 1 } else { 1 }, frame);
        let outcome = match self.restarts.0 {
            ..=MAX_RESTARTS => self.device.restart(&mut self.renderer),
            _ => Err(error.clone()),
        };
        match outcome {
            Ok(()) => {
                self.scene_renderer.frontend.resend_all();
                self.world.report(Error::new(ErrorKind::GraphicsRestarted, &[error]));
            }
            Err(cause) => self.world.fail(graphics_error(cause)),
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.on_pool(Self::shut_down);
    }
}

#[cfg(all(test, feature = "graphics"))]
mod tests;

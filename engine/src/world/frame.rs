//! One frame of the game, up to where it can be drawn.
//!
//! ```text
//! input > first tasks > sync > [ fixed_update > sync > physics > sync ]*
//!       > update > sync > late_update > sync > last tasks > free
//! ```

use super::hooks::{Pass, TaskSlot};
use super::state::SyncClock;
use super::{Component, HookPass, JobEvent, Stage, World};
use crate::base::{InputEvent, NutId};
use scurry_jobs::TaskGraph;
use scurry_profiling::{Cost, Phase, Zone};

impl World {
    /// The first frame whose time counts for a timer that starts now. A frame's own time has passed
    /// by the time that its hooks run.
    pub(crate) fn next_whole_frame(&self) -> u64 {
        self.time.frame().wrapping_add(self.sync_clock.is_within_frame().into())
    }

    /// Plays a frame. These arguments are the only input that it takes from outside.
    pub(crate) fn play_frame(&mut self, real_dt: f64, input: &[InputEvent], jobs: &[JobEvent]) {
        self.snapshot.time.begin_frame(real_dt);
        self.snapshot.sync_clock = SyncClock::default();
        self.snapshot.services.inputs.begin_frame(input);
        self.timed(Phase::Sync, |world| {
            world.apply_job_events(jobs);
            world.apply_hot_reload();
            world.each_feature(|feature, world| (feature.frame_started)(world));
        });
        self.run_stage(Stage::First);
        self.snapshot.services.inputs.route();

        // Every fixed step starts alike, whether or not a frame has just ended: sync points count
        // from 0, and destroyed nuts have been freed. So steps do not depend on the frame rate.
        let (sync_clock, mut follows_a_step) = (self.sync_clock, false);
        while self.snapshot.time.next_fixed_step() {
            if std::mem::replace(&mut follows_a_step, true) {
                self.timed(Phase::Sync, Self::free_dead);
            }
            self.snapshot.sync_clock = SyncClock::default();
            self.snapshot.tree.note_steps(true);
            self.run_stage(Stage::FixedUpdate);
            self.run_stage(Stage::Physics);
            self.snapshot.tree.note_steps(false);
            self.timed(Phase::Sync, |world| {
                world.each_feature(|feature, world| (feature.step_ended)(world));
            });
            self.snapshot.services.inputs.end_fixed_step();
        }
        self.snapshot.sync_clock = sync_clock;
        // Presses during a pause must not reach the first fixed step after it.
        if self.time.is_paused() || self.time.scale() == 0.0 {
            self.snapshot.services.inputs.end_fixed_step();
        }
        self.run_stage(Stage::Update);
        self.run_stage(Stage::LateUpdate);
        self.run_stage(Stage::Last);

        self.timed(Phase::Sync, |world| {
            world.free_dead();
            world.end_input();
            world.snapshot.time.end_frame();
            world.snapshot.sync_clock = SyncClock::BETWEEN_FRAMES;
            world.each_feature(|feature, world| (feature.frame_ended)(world));
            world.settle();
        });
        // Report file errors only while no load runs: their timing varies, and one may end the run.
        if !self.private.jobs.is_reading_files() {
            self.report_asset_warnings();
        }
    }

    /// Calls `step` for each nut with a `C` whose time runs, in slot order.
    pub(crate) fn each_running<C: Component>(&mut self, mut step: impl FnMut(&mut Self, NutId)) {
        let mut nuts = std::mem::take(&mut self.scratch.ids);
        let slots = self.components.builtin::<C>().iter().map(|(slot, _)| slot);
        nuts.extend(slots.filter(|&slot| self.is_running(slot)).map(|slot| self.tree.id(slot)));
        nuts.drain(..).for_each(|nut| step(self, nut));
        self.scratch.ids = nuts;
    }

    /// Counts the time that `work` takes toward a phase.
    pub(crate) fn timed<R>(&mut self, phase: Phase, work: impl FnOnce(&mut Self) -> R) -> R {
        let _zone = Zone::named(phase.name());
        let (result, cost) = Cost::of(|| work(self));
        self.snapshot.services.stats.add(phase, cost);
        result
    }

    fn run_stage(&mut self, stage: Stage) {
        // Take the tasks out of the world, since a task mutates itself while it reads the world.
        let mut tasks = std::mem::take(&mut self.snapshot.services.tasks);
        let (graph, phase) = (tasks.of(stage), stage.phase());
        for wave in 0..graph.waves().max(1) {
            let has_hooks = wave == 0 && stage.hook().is_some();
            if has_hooks || graph.wave(wave).iter().any(|task| task.is_shared(self)) {
                self.timed(phase, |world| world.run_wave(stage, graph, wave));
                self.sync_after(graph.wave(wave));
            }
            if has_hooks {
                self.after_hooks(HookPass::Stage(stage));
            }
            for task in graph.wave(wave) {
                if task.runs_alone(self) {
                    self.timed(phase, |world| task.run_alone(world));
                    self.sync_after(std::slice::from_mut(task));
                }
            }
        }
        self.snapshot.services.tasks = tasks;
    }

    /// The sync point after a pass in which these tasks have run.
    fn sync_after(&mut self, tasks: &mut [TaskSlot]) {
        self.timed(Phase::Sync, |world| {
            world.gather(|_, admit| tasks.iter_mut().for_each(|task| task.collect(&mut *admit)));
            world.sync();
        });
    }

    /// Runs a wave of tasks. The stage's hooks run in parallel with the first wave.
    fn run_wave(&mut self, stage: Stage, graph: &mut TaskGraph<TaskSlot>, wave: usize) {
        let (pass, pools) = (Pass::new(&self.snapshot), &mut self.private.pools);
        if wave > 0 {
            return graph.run(wave, pass.jobs, |task| task.run_shared(pass));
        }
        pass.world.prepare_grids(stage);
        pass.jobs.join(
            graph.cost(wave).min(pools.stage_work(stage, pass)),
            || pools.tick(stage, pass),
            || graph.run(wave, pass.jobs, |task| task.run_shared(pass)),
        );
        self.snapshot.grids.note_usual(stage);
    }
}

//! One frame of the game, up to where it can be drawn.
//!
//! ```text
//! input > first tasks > sync > [ fixed_update > sync > physics > sync ]*
//!                            > update > sync > late_update > sync > last tasks > free > save and load
//! ```

use super::{LoadEvent, World};
use crate::input::InputEvent;
use crate::scripts::Pass;
use crate::snapshot::BETWEEN_FRAMES;
use crate::types::Stage;
use scurry_profiling::{Phase, Zone};
use std::ops::Range;
use std::time::Instant;

impl World {
    /// Plays a frame. These arguments are all that it takes from outside.
    pub(crate) fn play_frame(&mut self, real_dt: f64, input: &[InputEvent], loads: &[LoadEvent]) {
        self.snapshot.time.begin_frame(real_dt);
        self.snapshot.moment = [0; 2];
        self.snapshot.inputs.begin_frame(input);
        self.timed(Phase::Sync, |world| {
            world.apply_loads(loads);
            world.follow_files();
            world.refresh_scripts();
        });
        self.run_stage(Stage::First, Phase::Sync);
        self.snapshot.inputs.route();

        // Each step starts alike, whether or not a frame has ended since the last: its sync points are
        // counted from 0, and the rows of the dead are free. So steps do not depend on the frame rate.
        let (moment, mut follows_a_step) = (self.moment, false);
        while self.snapshot.time.next_fixed_step() {
            if std::mem::replace(&mut follows_a_step, true) {
                self.timed(Phase::Sync, Self::free_dead);
            }
            self.snapshot.moment = [0; 2];
            self.run_stage(Stage::FixedUpdate, Phase::FixedUpdate);
            self.run_stage(Stage::Physics, Phase::Physics);
            self.snapshot.inputs.end_fixed_step();
        }
        self.snapshot.moment = moment;
        // What is pressed in a pause is not for the first step after it.
        if self.time.is_paused() || self.time.scale() == 0.0 {
            self.snapshot.inputs.end_fixed_step();
        }
        self.run_stage(Stage::Update, Phase::Update);
        self.run_stage(Stage::LateUpdate, Phase::LateUpdate);
        self.run_stage(Stage::Last, Phase::LateUpdate);

        self.timed(Phase::Sync, |world| {
            world.free_dead();
            world.end_input();
            world.snapshot.time.end_frame();
            world.snapshot.moment = BETWEEN_FRAMES;
            // Last, so that a saved game is just what the next frame starts from.
            world.run_errands();
        });
        // A load that is running leaves its flaws when it happens to, and one may end the run.
        if self.loads.is_idle() {
            self.report_file_flaws();
        }
    }

    /// Counts the time that `work` takes toward a phase.
    pub(crate) fn timed<R>(&mut self, phase: Phase, work: impl FnOnce(&mut Self) -> R) -> R {
        let _zone = Zone::named(phase.name());
        let start = Instant::now();
        let result = work(self);
        self.stats.add(phase, start.elapsed());
        result
    }

    fn run_stage(&mut self, stage: Stage, phase: Phase) {
        for wave in 0..self.tasks.of(stage).waves().max(1) {
            let slots = self.tasks.of(stage).wave(wave);
            let count = slots.len();
            let has_hooks = wave == 0 && stage.hook().is_some();
            if has_hooks || slots.iter().any(|task| task.is_shared(&self.snapshot)) {
                self.timed(phase, |world| world.run_wave(stage, wave));
                self.sync_after(stage, wave, 0..count);
            }
            if has_hooks {
                self.tick_scripts(stage, phase);
            }
            for at in 0..count {
                let slot = &mut self.tasks.of(stage).wave(wave)[at];
                if slot.takes_a_turn(&self.snapshot) {
                    let mut task = std::mem::take(slot);
                    self.timed(phase, |world| task.take_turn(world));
                    self.tasks.of(stage).wave(wave)[at] = task;
                    self.sync_after(stage, wave, at..at + 1);
                }
            }
        }
    }

    /// The sync point after a pass in which these tasks of a wave have run.
    fn sync_after(&mut self, stage: Stage, wave: usize, ran: Range<usize>) {
        self.timed(Phase::Sync, |world| {
            world.gather(|Self { tasks, queues, .. }| {
                for task in &mut tasks.of(stage).wave(wave)[ran] {
                    task.collect(|queue| queues.admit(queue));
                }
            });
            world.sync();
        });
    }

    /// Runs a wave of tasks, and beside the first one the stage's hooks.
    fn run_wave(&mut self, stage: Stage, wave: usize) {
        let pass = Pass { world: &self.snapshot, jobs: &self.jobs };
        let graph = self.tasks.of(stage);
        if wave > 0 {
            return graph.run(wave, pass.jobs, |task| task.run_shared(pass));
        }
        pass.jobs.join(
            graph.cost(wave).min(self.scripts.stage_work(stage, pass)),
            || self.scripts.tick(stage, pass),
            || graph.run(wave, pass.jobs, |task| task.run_shared(pass)),
        );
    }
}

//! Work of each frame that belongs to no nut.

use super::runner::{Pass, Runner};
use crate::context::{Context, Turn};
use crate::error::{Error, ErrorKind};
use crate::id::NutId;
use crate::queue::Queue;
use crate::types::Stage;
use scurry_jobs::{GraphError, TaskGraph, TaskSpec, panic_message};
use scurry_profiling::Zone;
use std::time::Duration;

type Work = Box<dyn FnMut(&mut Context<'_>) + Send + Sync>;

/// A closure that runs in a stage of every frame, beside the hooks and under the same rules. Its
/// context is the root's, and it also runs while the game is paused.
///
/// Tasks that do not wait for each other run side by side. Their changes commit after those of the
/// stage's hooks, in the order that the tasks were added.
pub struct Task {
    stage: Stage,
    spec: TaskSpec<Work>,
}

pub(crate) struct TaskSlot {
    name: String,
    number: u32,
    /// None once it has panicked.
    work: Option<Work>,
    pub queue: Queue,
}

/// A graph for each stage.
pub(crate) struct Tasks(Vec<TaskGraph<TaskSlot>>);

impl Task {
    /// A task that other tasks and Tracy know by `name`.
    pub fn new(
        name: &str,
        stage: Stage,
        work: impl FnMut(&mut Context) + Send + Sync + 'static,
    ) -> Self {
        Self {
            stage,
            spec: TaskSpec {
                name: name.into(),
                after: Vec::new(),
                cost: Duration::ZERO,
                task: Box::new(work),
            },
        }
    }

    /// Has it run after another task of its stage, with a sync point between, so that it sees what
    /// that task and the stage's hooks did.
    pub fn after(mut self, task: &str) -> Self {
        self.spec.after.push(task.into());
        self
    }

    /// Says about how long it takes. Without that it counts as too small to wake a worker for.
    pub fn cost(mut self, cost: Duration) -> Self {
        self.spec.cost = cost;
        self
    }
}

impl Tasks {
    pub fn new(tasks: Vec<Task>) -> Result<Self, Error> {
        let mut by_stage: [Vec<TaskSpec<TaskSlot>>; Stage::ALL.len()] = Default::default();
        for (Task { stage, spec: TaskSpec { name, after, cost, task } }, number) in
            tasks.into_iter().zip(0..)
        {
            let task: TaskSlot =
                TaskSlot { name: name.clone(), number, work: Some(task), queue: Queue::default() };
            by_stage[stage as usize].push(TaskSpec { name, after, cost, task });
        }
        let graphs: Result<Vec<TaskGraph<TaskSlot>>, GraphError> =
            by_stage.into_iter().map(TaskGraph::new).collect();
        graphs.map(Self).map_err(|error: GraphError| {
            let names: String = match error {
                GraphError::Unknown(task, missing) => format!("{task} (after {missing})"),
                GraphError::Circle(tasks) => tasks.join(", "),
            };
            Error::new(ErrorKind::BadTaskOrder, &[&names])
        })
    }

    pub fn of(&mut self, stage: Stage) -> &mut TaskGraph<TaskSlot> {
        &mut self.0[stage as usize]
    }
}

impl TaskSlot {
    pub fn run(&mut self, pass: Pass<'_>) {
        let Some(work) = &mut self.work else { return };
        let _zone: Zone = Zone::named(&self.name);
        let mut turn: Turn = Turn::new(NutId::ROOT, &self.queue, self.number);
        let mut runner: Runner<'_> = Runner::new(pass.world, &mut self.queue, false);
        if let Err(panic) = runner.try_call(pass.world.root().page, &mut turn, work) {
            runner.queue.report(
                NutId::ROOT,
                Error::new(ErrorKind::TaskPanicked, &[&self.name, &panic_message(&*panic)]),
            );
            self.work = None;
        }
        runner.finish(&turn);
    }
}

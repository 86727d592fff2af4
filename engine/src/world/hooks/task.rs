//! Tasks: work in each frame that belongs to no type of nut.

use super::sweep::{AnySweep, Sweep};
use super::{Pass, Runner};
use crate::base::{Error, ErrorKind, NutId};
use crate::world::{Component, Context, HookState, Queue, RandomStream, Snapshot, Stage, World};
use scurry_assets::json::same_name;
use scurry_jobs::{GraphError, TaskGraph, TaskSpec, panic_message};
use scurry_profiling::Zone;
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

/// Work that runs in a stage of every frame, also while the game is paused.
///
/// | made by | runs | can change |
/// |---|---|---|
/// | [`new`](Self::new) | beside the hooks and other such tasks | what the root's hook could |
/// | [`each`](Self::each) | in parallel, per nut with a component | what that nut's hook could |
/// | [`exclusive`](Self::exclusive) | alone | the whole world, at once |
///
/// The changes of `new` tasks commit after the stage's hooks', in the order the tasks were added.
/// `each` and `exclusive` tasks then run one by one in that order, each followed by a sync point.
#[must_use = "a task runs only once it is given to `App::task`"]
pub struct Task {
    stage: Stage,
    spec: TaskSpec<TaskSlot>,
}

impl std::fmt::Debug for Task {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Task")
            .field("name", &self.spec.name)
            .field("stage", &self.stage)
            .finish_non_exhaustive()
    }
}

enum Work {
    Shared(Box<dyn FnMut(&mut Context<'_>) + Send + Sync>),
    Each(Box<dyn AnySweep>),
    Exclusive(Box<dyn FnMut(&mut World) + Send + Sync>),
}

#[derive(Default)]
pub(crate) struct TaskSlot {
    name: String,
    number: u32,
    /// The only game state in which the task runs, or `None` for all.
    state: Option<String>,
    also_in_host: bool,
    /// `None` once the task has panicked.
    work: Option<Work>,
    queue: Queue,
}

/// A graph for each stage.
#[derive(Default)]
pub(crate) struct Tasks(Vec<TaskGraph<TaskSlot>>);

impl Task {
    /// A task with the root's context. Other tasks and Tracy know it by `name`.
    pub fn new(
        name: &str,
        stage: Stage,
        work: impl FnMut(&mut Context) + Send + Sync + 'static,
    ) -> Self {
        Self::of(name, stage, Work::Shared(Box::new(work)))
    }

    /// A task that runs for each nut with the component `C`, with that nut's context and under the
    /// rules of its hooks. So in a pause it skips nuts that do not keep running.
    ///
    /// ```
    /// # use scurry::prelude::*;
    /// #[derive(Clone, Default, Serialize, Deserialize)]
    /// struct Drift {
    ///     velocity: Vec3,
    /// }
    /// impl Component for Drift {}
    ///
    /// let drift = Task::each("drift", Stage::Update, |cx: &mut Context, drift: &Drift| {
    ///     cx.translate(drift.velocity * cx.dt());
    /// });
    /// let app = App::new().component::<Drift>("Drift").task(drift);
    /// ```
    pub fn each<C: Component>(
        name: &str,
        stage: Stage,
        work: impl Fn(&mut Context, &C) + Send + Sync + 'static,
    ) -> Self {
        Self::of(name, stage, Work::Each(Box::new(Sweep::new(work))))
    }

    /// A task that has the whole world to itself.
    pub fn exclusive(
        name: &str,
        stage: Stage,
        work: impl FnMut(&mut World) + Send + Sync + 'static,
    ) -> Self {
        Self::of(name, stage, Work::Exclusive(Box::new(work)))
    }

    /// Runs this task after another of its stage, with a sync point between, so that it sees what
    /// that task and the stage's hooks did.
    pub fn after(mut self, task: &str) -> Self {
        self.spec.after.push(task.into());
        self
    }

    /// Runs this task only in the given game state.
    pub fn in_state(mut self, state: &str) -> Self {
        self.spec.task.state = Some(state.into());
        self
    }

    /// Runs this task in a [host](crate::App::host)'s world too, as a device's task should.
    pub fn also_in_host(mut self) -> Self {
        self.spec.task.also_in_host = true;
        self
    }

    /// Gives the task's estimated time. By default it counts as too small to wake a worker for.
    pub fn cost(mut self, cost: Duration) -> Self {
        self.spec.cost = cost;
        self
    }

    pub(crate) fn state(&self) -> Option<&str> {
        self.spec.task.state.as_deref()
    }

    fn of(name: &str, stage: Stage, work: Work) -> Self {
        let task = TaskSlot { name: name.into(), work: Some(work), ..TaskSlot::default() };
        Self {
            stage,
            spec: TaskSpec { name: name.into(), after: Vec::new(), cost: Duration::ZERO, task },
        }
    }
}

impl Tasks {
    pub fn new(tasks: Vec<Task>) -> Result<Self, Error> {
        let mut by_stage: [Vec<TaskSpec<TaskSlot>>; Stage::COUNT] = Default::default();
        for (Task { stage, mut spec }, number) in tasks.into_iter().zip(0..) {
            spec.task.number = number;
            by_stage[stage as usize].push(spec);
        }
        let graphs: Result<_, _> = by_stage.into_iter().map(TaskGraph::new).collect();
        graphs.map(Self).map_err(|error| {
            let names = match error {
                GraphError::Unknown(task, missing) => format!("{task} (after {missing})"),
                GraphError::Cycle(tasks) => tasks.join(", "),
            };
            Error::new(ErrorKind::BadTaskOrder, &[&names])
        })
    }

    pub fn of(&mut self, stage: Stage) -> &mut TaskGraph<TaskSlot> {
        &mut self.0[stage as usize]
    }
}

impl TaskSlot {
    /// Whether the task runs in this world, in parallel with the hooks.
    pub fn is_shared(&self, world: &Snapshot) -> bool {
        matches!(self.work, Some(Work::Shared(_))) && self.runs_in(world)
    }

    /// Whether the task runs in this world, in a pass of its own.
    pub fn runs_alone(&self, world: &Snapshot) -> bool {
        matches!(self.work, Some(Work::Each(_) | Work::Exclusive(_))) && self.runs_in(world)
    }

    /// Runs the task, if it [is shared](Self::is_shared).
    pub fn run_shared(&mut self, pass: Pass<'_>) {
        let is_due = self.runs_in(pass.world);
        let (Some(Work::Shared(work)), true) = (&mut self.work, is_due) else { return };
        let _zone = Zone::named(&self.name);
        let mut state = HookState::new(NutId::ROOT, &self.queue, RandomStream::task(self.number));
        let mut runner = Runner::new(pass.world, &mut self.queue, false);
        if let Err(panic) = runner.try_call(pass.world.root().page, &mut state, work) {
            runner.queue.report(NutId::ROOT, panicked(&self.name, &*panic));
            self.work = None;
        }
        runner.finish(&state);
    }

    /// Runs the task, if it [runs alone](Self::runs_alone).
    pub fn run_alone(&mut self, world: &mut World) {
        let _zone = Zone::named(&self.name);
        match &mut self.work {
            Some(Work::Each(sweep)) => sweep.run(Pass::new(world), RandomStream::task(self.number)),
            Some(Work::Exclusive(work)) => {
                if let Err(panic) = catch_unwind(AssertUnwindSafe(|| work(world))) {
                    world.report(panicked(&self.name, &*panic));
                    self.work = None;
                }
            }
            _ => {}
        }
    }

    /// Passes the task's queues to `take`, in order.
    pub fn collect(&mut self, mut take: impl FnMut(&mut Queue)) {
        take(&mut self.queue);
        if let Some(Work::Each(sweep)) = &mut self.work {
            sweep.collect(&mut take);
        }
    }

    fn runs_in(&self, world: &Snapshot) -> bool {
        (self.also_in_host || !world.is_host())
            && self.state.as_ref().is_none_or(|own| same_name(own, world.state()))
    }
}

fn panicked(task: &str, panic: &(dyn Any + Send)) -> Error {
    Error::new(ErrorKind::TaskPanicked, &[&task, &panic_message(panic)])
}

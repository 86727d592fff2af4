//! Runs a language's machines (its interpreters) in parallel, with a deterministic result.
//!
//! The tree's slots are dealt out to the machines in runs of 32. Each run writes to a queue of its
//! own, so the queues in the order of their runs are the nuts in the order of their slots:
//!
//! ```text
//! slots     0..32   32..64   64..96   96..128 ...
//! machine     0        1        2        0          of three
//! ```

use super::{Machine, MachineCheckpoint, ScriptContext};
use crate::base::{Error, Flag, Page, ones};
use crate::world::{
    Call, HookState, MessageQuota, Queue, RandomStream, Runner, ScriptHook, Stage, World, disable,
};
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use scurry_jobs::JobPool;
use serde_json::{Map, Value};
use std::any::Any;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Slots per run: few enough to spread a small scene, and enough to avoid most false sharing.
pub(super) const RUN: usize = 32;

/// Estimates for the scheduler: a hook at the sync point, and a stage that has not been timed yet.
const CALL_COST: Duration = Duration::from_micros(2);
const INITIAL_STAGE_COST: Duration = Duration::from_micros(100);

/// One world's machines. Empty until a nut has a script, and while a pass has taken them out.
#[derive(Default)]
pub(crate) struct Machines {
    shards: Vec<Shard>,
    posted: usize,
    /// Scratch for `collect`: each written queue's run, shard, and index in that shard's outbox.
    order: Vec<[usize; 3]>,
}

/// A checkpoint holds on to its machines, which may outlive their world. A pass locks each once.
type SharedMachine = Arc<Mutex<Box<dyn Machine>>>;

/// For each shard: its machine, that machine's state, and its runs.
pub(crate) struct MachinesCheckpoint(Vec<(SharedMachine, Arc<dyn MachineCheckpoint>, Vec<Run>)>);

#[repr(align(128))]
struct Shard {
    machine: SharedMachine,
    runs: Vec<Run>,
    /// The posted calls. The sort key is the slot in the high half, then the posting order.
    inbox: Vec<(u64, Call)>,
    outbox: RunQueues,
    /// Scratch for [`ScriptContext::writes`].
    writes: Vec<usize>,
    stage_times: [Duration; Stage::HOOKED.len()],
}

#[derive(Clone, Default)]
struct Run {
    /// A bit for each script that has had its `ready`.
    ready: u32,
    /// The instance id that the machine gave each script.
    ids: [u32; RUN],
}

/// Queues, each with the run that wrote it. Those from `used` on are empty.
#[derive(Default)]
struct RunQueues {
    queues: Vec<(usize, Queue)>,
    used: usize,
}

impl Shard {
    fn new(machine: SharedMachine) -> Self {
        let (runs, inbox, outbox, writes) = Default::default();
        Self { machine, runs, inbox, outbox, writes, stage_times: [INITIAL_STAGE_COST; _] }
    }
}

impl MachinesCheckpoint {
    /// The state of the script in a slot.
    pub fn properties(&self, slot: u32) -> Result<Map<String, Value>, String> {
        let (run, count) = (slot as usize / RUN, self.0.len());
        let (_, state, runs) = &self.0[run % count];
        state.properties(runs[run / count].ids[slot as usize % RUN])
    }
}

impl Machines {
    pub fn new(machines: Vec<Box<dyn Machine>>) -> Self {
        let shards = machines.into_iter().map(|machine| Shard::new(Arc::new(machine.into())));
        Self { shards: shards.collect(), ..Self::default() }
    }

    pub fn checkpoint(&self, jobs: &JobPool) -> MachinesCheckpoint {
        let mut copies = Vec::from_iter(self.shards.iter().map(|_| None));
        jobs.for_each(&mut copies, self.copy_cost(), |index, copy| {
            let Shard { machine, runs, .. } = &self.shards[index];
            *copy = Some((Arc::clone(machine), machine.lock().checkpoint(), runs.clone()));
        });
        MachinesCheckpoint(copies.into_iter().flatten().collect())
    }

    pub fn restore(&mut self, MachinesCheckpoint(saved): &MachinesCheckpoint, jobs: &JobPool) {
        self.shards.truncate(saved.len());
        let missing = saved[self.shards.len()..].iter();
        self.shards.extend(missing.map(|(machine, ..)| Shard::new(Arc::clone(machine))));
        let work = self.copy_cost();
        jobs.for_each(&mut self.shards, work, |index, shard| {
            let (machine, state, runs) = &saved[index];
            machine.lock().restore(&**state);
            shard.machine = Arc::clone(machine);
            shard.runs.clone_from(runs);
        });
    }

    fn copy_cost(&self) -> Duration {
        CALL_COST * self.shards.iter().map(|shard| shard.runs.len() as u32).sum()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.shards.is_empty()
    }

    /// Calls `add` on this slot's machine, and stores the instance id that it returns.
    pub fn insert(&mut self, slot: u32, add: impl FnOnce(&mut dyn Machine) -> u32) {
        let (shard, run, at) = self.locate(slot);
        if shard.runs.len() <= run {
            shard.runs.resize(run + 1, Run::default());
        }
        shard.runs[run].ids[at] = add(&mut **shard.machine.lock());
    }

    pub fn remove(&mut self, slot: u32) {
        let (shard, run, at) = self.locate(slot);
        shard.runs[run].ready &= !(1 << at);
        shard.machine.lock().remove(shard.runs[run].ids[at]);
    }

    /// Runs a closure with a slot's machine and instance id, unless the machines are running.
    pub fn with<R>(&self, slot: u32, work: impl FnOnce(&mut dyn Machine, u32) -> R) -> Option<R> {
        let (run, count) = (slot as usize / RUN, self.shards.len());
        let shard = &self.shards[run.checked_rem(count)?];
        Some(work(&mut **shard.machine.lock(), shard.runs[run / count].ids[slot as usize % RUN]))
    }

    /// Posts a call for the next [`deliver`](Self::deliver). A script gets `ready` once, and
    /// nothing before it.
    pub fn post(&mut self, slot: u32, call: Call) {
        let key = u64::from(slot) << 32 | self.posted as u64;
        let (shard, run, at) = self.locate(slot);
        let ready = &mut shard.runs[run].ready;
        if (*ready >> at & 1 == 0) == matches!(call, Call::Ready) {
            *ready |= 1 << at;
            shard.inbox.push((key, call));
            self.posted += 1;
        }
    }

    #[inline]
    pub fn has_posted(&self) -> bool {
        self.posted > 0
    }

    pub fn runs_in(&mut self, stage: Stage) -> bool {
        self.shards.iter().any(|shard| shard.machine.lock().runs_in(stage))
    }

    pub fn refresh(&mut self, jobs: &JobPool) -> bool {
        self.shards.iter().fold(false, |any, shard| {
            let mut machine = shard.machine.lock();
            let has_reloaded = machine.refresh();
            machine.take_garbage().into_iter().for_each(|it| jobs.background().discard(it));
            any | has_reloaded
        })
    }

    /// Takes each distinct warning, with the first slot that it concerns, in the order of the slots.
    pub fn take_warnings(&mut self, has_script: impl Fn(u32) -> bool) -> Vec<(u32, Error)> {
        let mut found = Vec::new();
        for (index, Shard { machine, runs, .. }) in self.shards.iter().enumerate() {
            let warnings = machine.lock().take_warnings();
            if warnings.is_empty() {
                continue;
            }
            let numbered = runs.iter().zip((index..).step_by(self.shards.len()));
            let slots = numbered.flat_map(|(it, run)| it.ids.into_iter().zip((run * RUN) as u32..));
            let slots: FxHashMap<u32, u32> = slots.filter(|&(_, slot)| has_script(slot)).collect();
            found.extend(warnings.into_iter().filter_map(|(id, it)| Some((*slots.get(&id)?, it))));
        }
        found.sort_by_key(|&(slot, _)| slot);
        let mut seen = FxHashSet::default();
        found.retain(|(_, warning)| seen.insert(warning.clone()));
        found
    }

    /// Calls a stage's hook on every script.
    pub fn tick(&mut self, stage: Stage, world: &World) {
        let (count, paused) = (self.shards.len(), world.time.is_paused());
        let times = self.shards.iter().map(|shard| shard.stage_times[stage as usize]);
        let work: Duration = times.sum();
        world.services.jobs.for_each(&mut self.shards, work, |index, shard| {
            let Shard { machine, runs, outbox, writes, stage_times, .. } = shard;
            let machine = &mut *machine.lock();
            let start = Instant::now();
            let runs: &[Run] = if machine.runs_in(stage) { runs } else { &[] };
            let numbered = runs.iter().zip((index..).step_by(count));
            for (Run { ready, ids }, run) in numbered.filter(|(run, _)| run.ready != 0) {
                outbox.fill(run, world, |runner| {
                    let page = world.tree.page((run * RUN) as u32);
                    for at in ones(u64::from(*ready)) {
                        let slot = (run * RUN + at) as u32;
                        if page.has(slot, Flag::Ticking)
                            && (!paused || page.has(slot, Flag::RunsPaused))
                        {
                            let mut script_call = ScriptCall::new(
                                runner,
                                world,
                                writes,
                                slot,
                                RandomStream::SCRIPT_STAGE,
                            );
                            script_call.call(&mut **machine, ids[at], ScriptHook::Stage(stage));
                            script_call.finish();
                        }
                    }
                });
            }
            stage_times[stage as usize] = start.elapsed();
        });
    }

    /// Makes the posted calls: by slot, and for each slot in the order they were posted.
    pub fn deliver(&mut self, world: &World, messages: &[Queue]) {
        let count = self.shards.len();
        let work = CALL_COST * std::mem::take(&mut self.posted) as u32;
        let slot_of = |&(key, _): &(u64, Call)| (key >> 32) as usize;
        world.services.jobs.for_each(&mut self.shards, work, |_, shard| {
            let Shard { machine, runs, inbox, outbox, writes, .. } = shard;
            let machine = &mut *machine.lock();
            inbox.sort_unstable_by_key(|&(key, _)| key);
            for of_run in inbox.chunk_by(|a, b| slot_of(a) / RUN == slot_of(b) / RUN) {
                let run = slot_of(&of_run[0]) / RUN;
                outbox.fill(run, world, |runner| {
                    for calls in of_run.chunk_by(|a, b| slot_of(a) == slot_of(b)) {
                        let slot = slot_of(&calls[0]);
                        let id = runs[run / count].ids[slot % RUN];
                        let stream = if matches!(calls[0].1, Call::Message { .. }) {
                            RandomStream::SCRIPT_MESSAGES
                        } else {
                            RandomStream::SCRIPT_LIFECYCLE
                        };
                        let mut script_call =
                            ScriptCall::new(runner, world, writes, slot as u32, stream);
                        let quota = MessageQuota::new(script_call.runner, calls.len());
                        for (handled, &(_, call)) in calls.iter().enumerate() {
                            if quota.cuts_off(script_call.runner, script_call.state.id, handled) {
                                break;
                            }
                            script_call.dispatch(call, messages, &mut **machine, id);
                        }
                        script_call.finish();
                    }
                });
            }
            inbox.clear();
        });
    }

    /// Hands over the queues that the last pass wrote to, in the order of their runs.
    pub fn collect(&mut self, mut take: impl FnMut(&mut Queue)) {
        for (index, shard) in self.shards.iter_mut().enumerate() {
            let RunQueues { queues, used } = &mut shard.outbox;
            self.order.extend((0..std::mem::take(used)).map(|at| [queues[at].0, index, at]));
        }
        self.order.sort_unstable();
        for [_, index, at] in self.order.drain(..) {
            take(&mut self.shards[index].outbox.queues[at].1);
        }
    }

    pub fn drop_scratch(&mut self) {
        for Shard { inbox, outbox, .. } in &mut self.shards {
            (*inbox, *outbox) = Default::default();
        }
    }

    /// A slot's shard, the index of its run in that shard, and its index in that run.
    fn locate(&mut self, slot: u32) -> (&mut Shard, usize, usize) {
        let (run, count) = (slot as usize / RUN, self.shards.len());
        (&mut self.shards[run % count], run / count, slot as usize % RUN)
    }
}

impl RunQueues {
    #[inline]
    fn fill(&mut self, run: usize, world: &World, calls: impl FnOnce(&mut Runner<'_>)) {
        if self.used == self.queues.len() {
            self.queues.push(Default::default());
        }
        let (owner, queue) = &mut self.queues[self.used];
        *owner = run;
        calls(&mut Runner::new(world, queue, false));
        self.used += usize::from(!queue.is_empty());
    }
}

/// The state of one script's consecutive hooks within a pass.
struct ScriptCall<'a, 'w> {
    runner: &'a mut Runner<'w>,
    world: &'a World,
    page: &'a Page,
    state: HookState,
    writes: &'a mut Vec<usize>,
}

impl<'a, 'w> ScriptCall<'a, 'w> {
    #[inline(always)]
    fn new(
        runner: &'a mut Runner<'w>,
        world: &'a World,
        writes: &'a mut Vec<usize>,
        slot: u32,
        stream: RandomStream,
    ) -> Self {
        writes.clear();
        let state = HookState::new(world.tree.id(slot), runner.queue, stream);
        Self { runner, world, page: world.tree.page(slot), state, writes }
    }

    fn dispatch(&mut self, call: Call, messages: &[Queue], machine: &mut dyn Machine, id: u32) {
        let (world, slot) = (self.world, self.state.id.slot);
        // The nut's previous hook may have destroyed or disabled it.
        if !matches!(call, Call::Destroyed) && !self.page.has(slot, Flag::Active) {
            return;
        }
        let mut run = |hook: ScriptHook<'_>| self.call(machine, id, hook);
        match call {
            Call::Ready if world.tree.has(slot, Flag::Restored) => run(ScriptHook::Restored),
            Call::Ready => run(ScriptHook::Ready),
            Call::Destroyed => run(ScriptHook::Destroyed),
            Call::Message { queue, payload } => {
                messages[queue as usize].message_lanes.lane(payload).show(
                    payload.index,
                    world,
                    &mut run,
                );
            }
        }
    }

    #[inline(always)]
    fn call(&mut self, machine: &mut dyn Machine, id: u32, hook: ScriptHook<'_>) {
        let Self { runner, world, page, state, writes } = self;
        if state.stopped {
            return;
        }
        let mut base = ();
        let outcome = runner.try_call(page, state, |cx| {
            let cx = &mut ScriptContext { cx: cx.above(&mut base), world, writes };
            if let Err(error) = machine.call(id, hook, cx) {
                // Unwinding rolls the hook back. `resume_unwind` skips the panic handler.
                resume_unwind(Box::new(error));
            }
        });
        match outcome.map_err(<Box<dyn Any + Send>>::downcast::<Error>) {
            Ok(()) => {}
            Err(Ok(error)) => runner.queue.report(state.id, *error),
            Err(Err(panic)) => disable(runner.queue, state.id, &*panic),
        }
    }

    #[inline(always)]
    fn finish(self) {
        self.runner.spatial = self.page.has(self.state.id.slot, Flag::Spatial);
        self.runner.finish(&self.state);
    }
}

//! The machines of a scripting language, and the passes in which they run side by side.
//!
//! The tree's slots are dealt out to the machines in runs of 32. Each run writes to a queue of its
//! own, so the queues in the order of their runs are the nuts in the order of their slots:
//!
//! ```text
//! slots     0..32   32..64   64..96   96..128 ...
//! machine     0        1        2        0          of three
//! ```

use super::{Machine, ScriptContext};
use crate::base::error::Error;
use crate::base::store::ones;
use crate::base::tree::{Flag, Page};
use crate::world::{
    Call, HookState, MessageQuota, Queue, RandomStream, Runner, ScriptHook, Stage, World, disable,
};
use parking_lot::Mutex;
use std::any::Any;
use std::panic::resume_unwind;
use std::time::{Duration, Instant};

/// Few enough that a small scene spreads out, and enough that machines seldom share a cache line.
const RUN: usize = 32;

/// What a hook is taken to cost at the sync point, and a machine's stage before it has been timed.
const CALL_COST: Duration = Duration::from_micros(2);
const FIRST_GUESS: Duration = Duration::from_micros(100);

/// Empty until a nut has a script, and while they run.
#[derive(Default)]
pub(crate) struct Machines {
    /// The locks are for reading a script's state through a shared world. A pass takes none.
    shards: Vec<Mutex<Shard>>,
    posted: usize,
    /// For each queue to hand over: its run, its shard and its place there. Empty between uses.
    order: Vec<[usize; 3]>,
}

#[repr(align(128))]
struct Shard {
    machine: Box<dyn Machine>,
    runs: Vec<Run>,
    /// Each call, with its slot and then its place in the post as a key.
    inbox: Vec<(u64, Call)>,
    outbox: RunQueues,
    spent: [Duration; Stage::HOOKED.len()],
}

#[derive(Clone, Default)]
struct Run {
    /// A bit for each script that has had its `ready`.
    ready: u32,
    seats: [u32; RUN],
}

/// Queues, each with the run that wrote it. Those from `used` on are empty.
#[derive(Default)]
struct RunQueues {
    queues: Vec<(usize, Queue)>,
    used: usize,
}

impl Machines {
    pub fn new(machines: Vec<Box<dyn Machine>>) -> Self {
        let shard = |machine| {
            let (runs, inbox, outbox) = Default::default();
            Mutex::new(Shard { machine, runs, inbox, outbox, spent: [FIRST_GUESS; _] })
        };
        Self { shards: machines.into_iter().map(shard).collect(), ..Self::default() }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.shards.is_empty()
    }

    /// Notes the seat that `add` gets from this slot's machine.
    pub fn seat(&mut self, slot: u32, add: impl FnOnce(&mut dyn Machine) -> u32) {
        let (shard, run, at) = self.place(slot);
        if shard.runs.len() <= run {
            shard.runs.resize(run + 1, Run::default());
        }
        shard.runs[run].seats[at] = add(&mut *shard.machine);
    }

    pub fn unseat(&mut self, slot: u32) {
        let (shard, run, at) = self.place(slot);
        shard.runs[run].ready &= !(1 << at);
        shard.machine.remove(shard.runs[run].seats[at]);
    }

    /// Runs a closure with a slot's machine and seat, unless the machines are running.
    pub fn with<R>(&self, slot: u32, work: impl FnOnce(&mut dyn Machine, u32) -> R) -> Option<R> {
        let (run, count) = (slot as usize / RUN, self.shards.len());
        let shard: &mut Shard = &mut self.shards[run.checked_rem(count)?].lock();
        Some(work(&mut *shard.machine, shard.runs[run / count].seats[slot as usize % RUN]))
    }

    /// Posts a call for the next [`deliver`](Self::deliver). A script gets `ready` once, and
    /// nothing before it.
    pub fn post(&mut self, slot: u32, call: Call) {
        let key = u64::from(slot) << 32 | self.posted as u64;
        let (shard, run, at) = self.place(slot);
        let ready = &mut shard.runs[run].ready;
        if (*ready >> at & 1 == 0) == matches!(call, Call::Ready) {
            *ready |= 1 << at;
            shard.inbox.push((key, call));
            self.posted += 1;
        }
    }

    #[inline]
    pub fn has_post(&self) -> bool {
        self.posted > 0
    }

    pub fn runs_in(&mut self, stage: Stage) -> bool {
        self.shards.iter_mut().any(|shard| shard.get_mut().machine.runs_in(stage))
    }

    pub fn refresh(&mut self) -> bool {
        self.shards.iter_mut().fold(false, |any, shard| shard.get_mut().machine.refresh() | any)
    }

    /// Calls a stage's hook on every script.
    pub fn tick(&mut self, stage: Stage, world: &World) {
        let (count, paused) = (self.shards.len(), world.time.is_paused());
        let spent = self.shards.iter_mut().map(|shard| shard.get_mut().spent[stage as usize]);
        let work: Duration = spent.sum();
        world.services.jobs.for_each(&mut self.shards, work, |index, shard| {
            let Shard { machine, runs, outbox, spent, .. } = shard.get_mut();
            let start = Instant::now();
            let runs: &[Run] = if machine.runs_in(stage) { runs } else { &[] };
            let numbered = runs.iter().zip((index..).step_by(count));
            for (Run { ready, seats }, run) in numbered.filter(|(run, _)| run.ready != 0) {
                outbox.fill(run, world, |runner| {
                    let page = world.tree.page((run * RUN) as u32);
                    for at in ones(u64::from(*ready)) {
                        let slot = (run * RUN + at) as u32;
                        if page.has(slot, Flag::Active)
                            && (!paused || page.has(slot, Flag::RunsPaused))
                        {
                            let mut script_call =
                                ScriptCall::new(runner, world, slot, RandomStream::SCRIPT_STAGE);
                            script_call.call(&mut **machine, seats[at], ScriptHook::Stage(stage));
                            script_call.finish();
                        }
                    }
                });
            }
            spent[stage as usize] = start.elapsed();
        });
    }

    /// Makes the posted calls: by slot, and for each slot in the order they were posted.
    pub fn deliver(&mut self, world: &World, messages: &[Queue]) {
        let count = self.shards.len();
        let work = CALL_COST * std::mem::take(&mut self.posted) as u32;
        let slot_of = |&(key, _): &(u64, Call)| (key >> 32) as usize;
        world.services.jobs.for_each(&mut self.shards, work, |_, shard| {
            let Shard { machine, runs, inbox, outbox, .. } = shard.get_mut();
            inbox.sort_unstable_by_key(|&(key, _)| key);
            for of_run in inbox.chunk_by(|a, b| slot_of(a) / RUN == slot_of(b) / RUN) {
                let run = slot_of(&of_run[0]) / RUN;
                outbox.fill(run, world, |runner| {
                    for calls in of_run.chunk_by(|a, b| slot_of(a) == slot_of(b)) {
                        let slot = slot_of(&calls[0]);
                        let seat = runs[run / count].seats[slot % RUN];
                        let stream = if matches!(calls[0].1, Call::Message { .. }) {
                            RandomStream::SCRIPT_MESSAGES
                        } else {
                            RandomStream::SCRIPT_LIFECYCLE
                        };
                        let mut script_call = ScriptCall::new(runner, world, slot as u32, stream);
                        let share = MessageQuota::new(script_call.runner, calls.len());
                        for (handled, &(_, call)) in calls.iter().enumerate() {
                            if share.cuts_off(script_call.runner, script_call.state.id, handled) {
                                break;
                            }
                            script_call.make(call, messages, &mut **machine, seat);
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
            let RunQueues { queues, used } = &mut shard.get_mut().outbox;
            self.order.extend((0..std::mem::take(used)).map(|at| [queues[at].0, index, at]));
        }
        self.order.sort_unstable();
        for [_, index, at] in self.order.drain(..) {
            take(&mut self.shards[index].get_mut().outbox.queues[at].1);
        }
    }

    pub fn drop_scratch(&mut self) {
        for Shard { inbox, outbox, .. } in self.shards.iter_mut().map(Mutex::get_mut) {
            (*inbox, *outbox) = Default::default();
        }
    }

    /// A slot's shard, the index of its run there, and its place in that run.
    fn place(&mut self, slot: u32) -> (&mut Shard, usize, usize) {
        let (run, count) = (slot as usize / RUN, self.shards.len());
        (self.shards[run % count].get_mut(), run / count, slot as usize % RUN)
    }
}

impl RunQueues {
    #[inline]
    fn fill(&mut self, run: usize, world: &World, turns: impl FnOnce(&mut Runner<'_>)) {
        if self.used == self.queues.len() {
            self.queues.push(Default::default());
        }
        let (owner, queue) = &mut self.queues[self.used];
        *owner = run;
        turns(&mut Runner::new(world, queue, false));
        self.used += usize::from(!queue.is_empty());
    }
}

/// One script's turn in a pass.
struct ScriptCall<'a, 'w> {
    runner: &'a mut Runner<'w>,
    world: &'a World,
    page: &'a Page,
    state: HookState,
}

impl<'a, 'w> ScriptCall<'a, 'w> {
    #[inline(always)]
    fn new(runner: &'a mut Runner<'w>, world: &'a World, slot: u32, stream: RandomStream) -> Self {
        let state = HookState::new(world.tree.id(slot), runner.queue, stream);
        Self { runner, world, page: world.tree.page(slot), state }
    }

    fn make(&mut self, call: Call, messages: &[Queue], machine: &mut dyn Machine, seat: u32) {
        let (world, slot) = (self.world, self.state.id.slot);
        // The nut's own hook, just before, may have ended it.
        if !matches!(call, Call::Destroyed) && !self.page.has(slot, Flag::Active) {
            return;
        }
        let mut run = |hook: ScriptHook<'_>| self.call(machine, seat, hook);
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
    fn call(&mut self, machine: &mut dyn Machine, seat: u32, hook: ScriptHook<'_>) {
        let Self { runner, world, page, state } = self;
        if state.stopped {
            return;
        }
        let mut base = ();
        let outcome = runner.try_call(page, state, |cx| {
            let cx = &mut ScriptContext { cx: cx.above(&mut base), world };
            if let Err(error) = machine.call(seat, hook, cx) {
                // Unwinding is how a hook is taken back. This way calls no panic handler.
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

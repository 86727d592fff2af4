//! Enforces the memory limit per script, counting the data that its nuts in this machine keep.
//!
//! Data made while files load is constant, and counts against no nut. Measuring is slow, so it
//! waits until the machine has grown enough for some script to have passed the limit. What only
//! checkpoints keep alive is left out of every count.

use super::LuaMachine;
use super::scripts::category;
use crate::runtime::Runtime;
use crate::vm::{CHECKPOINT_CATEGORY, LuaError, LuaResult};

/// Between two audits, a machine grows by at least the limit divided by this.
const GROWTH_DIVISOR: usize = 8;

/// The memory that the nuts of one script keep alive.
struct MemoryUse {
    script: u32,
    bytes: usize,
    /// The part of `bytes` that a walk from the nuts finds.
    measured: usize,
    /// The slot of the nut that keeps the most.
    heaviest: usize,
}

impl LuaMachine {
    /// Whether the machine has grown enough for an audit.
    #[inline(always)]
    pub(super) fn is_audit_due(&self) -> bool {
        self.runtime.as_ref().is_some_and(|Runtime { vm, .. }| {
            vm.memory() > self.next_audit
                && vm.memory() - vm.memory_in(CHECKPOINT_CATEGORY) > self.next_audit + self.pinned
        })
    }

    /// Lets go of what dropped checkpoints kept alive.
    pub(super) fn release_pins(&mut self) {
        if self.runtime.as_mut().is_some_and(|it| it.vm.release_pins().unwrap_or(true)) {
            self.pinned = 0;
        }
    }

    /// Evicts a script's largest nut until its nuts fit the limit. Garbage is collected first, so
    /// the outcome does not depend on when the collector last ran.
    #[cold]
    pub(super) fn audit_memory(&mut self) -> LuaResult {
        let (mut has_evicted, mut has_unpinned) = (false, false);
        self.pinned = 0;
        while let Some(runtime) = &mut self.runtime {
            let alive = runtime.collect()?;
            if alive <= self.next_audit && !has_evicted {
                break;
            }
            runtime.vm.make_headroom()?;
            let (usages, pinned) = self.usages()?;
            self.pinned = pinned.unwrap_or_default();
            let alive = alive.saturating_sub(self.pinned);
            if alive <= self.next_audit && !has_evicted {
                break;
            }
            match usages.into_iter().max_by_key(|usage| usage.bytes) {
                // The excess may be what checkpoints keep and no walk finds. They give way first.
                Some(MemoryUse { bytes, measured, .. })
                    if (measured..bytes).contains(&self.memory)
                        && pinned.is_some()
                        && !has_unpinned =>
                {
                    has_unpinned = true;
                    self.unpin()?;
                }
                Some(largest) if largest.bytes > self.memory => {
                    self.evict(&largest);
                    has_evicted = true;
                }
                largest => {
                    let room = self.memory - largest.map_or(0, |it| it.bytes);
                    self.next_audit = alive + room.max(self.memory / GROWTH_DIVISOR);
                    break;
                }
            }
        }
        Ok(())
    }

    fn unpin(&mut self) -> LuaResult {
        self.instances.iter_mut().for_each(|it| it.captured = None);
        self.pinned = 0;
        self.runtime.as_mut().map_or(Ok(()), |runtime| runtime.vm.unpin_own())
    }

    /// Each script's use, and the bytes that only checkpoints keep.
    fn usages(&mut self) -> LuaResult<(Vec<MemoryUse>, Option<usize>)> {
        let Some(runtime) = &mut self.runtime else { return Ok((Vec::new(), None)) };
        let allocated: Vec<_> = (0..=u8::MAX).map(|it| runtime.vm.memory_in(it)).collect();
        let instances = self.instances.iter().enumerate();
        let mut nuts = Vec::from_iter(
            instances.filter_map(|(at, it)| Some((it.script, at, it.this.as_ref()?))),
        );
        nuts.sort_by_key(|&(script, ..)| script);
        let (sizes, pinned) = runtime.measure(nuts.iter().map(|&(.., this)| this))?;
        let (mut usages, mut sizes) = (Vec::new(), sizes.into_iter());
        for nuts in nuts.chunk_by(|a, b| a.0 == b.0) {
            let sizes = Vec::from_iter(sizes.by_ref().take(nuts.len()));
            let most = sizes.iter().zip(nuts).max_by_key(|(size, _)| **size);
            let &(script, heaviest, _) = most.map_or(&nuts[0], |(_, nut)| nut);
            let measured = sizes.iter().sum();
            usages.push(MemoryUse { script, bytes: measured, measured, heaviest });
        }
        // Measuring misses coroutine stacks and spare table capacity. Luau's own count has those,
        // but also the strings that this script made and only another script keeps.
        let total: usize = usages.iter().map(|usage| usage.bytes).chain(pinned).sum();
        for usage in usages.iter_mut().filter(|it| category(it.script) != 0) {
            let allocated = allocated[usize::from(category(usage.script))];
            usage.bytes = usage.bytes.max(allocated.saturating_sub(total - usage.bytes));
        }
        Ok((usages, pinned))
    }

    fn evict(&mut self, &MemoryUse { script, heaviest, .. }: &MemoryUse) {
        let Some(runtime) = &mut self.runtime else { return };
        let message = format!(
            "the nuts of this script hold more than {} MiB, and it held most. Its state is dropped",
            self.memory >> 20
        );
        let loaded = &mut self.scripts[script];
        let failure = LuaError { message, location: None, is_runaway: true };
        self.instances[heaviest].suspend(loaded.record_error(&failure));
        self.instances[heaviest].evict(runtime);
        self.full_updates = 2;
        // Evict all at once: with very many oversized nuts, one by one would take too long.
        if loaded.runaways.halt.is_some() {
            let others = self.instances.iter_mut().filter(|it| it.script == script);
            others.for_each(|it| it.evict(runtime));
        }
    }
}

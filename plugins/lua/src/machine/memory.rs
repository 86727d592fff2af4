//! Enforces the memory limit per script, counting the data that its nuts in this machine keep.
//!
//! Data made while files load is constant, and counts against no nut. Measuring is slow, so it
//! waits until the machine has grown enough for some script to have passed the limit.

use super::LuaMachine;
use super::scripts::category;
use crate::vm::{LuaError, LuaResult};

/// Between two audits, a machine grows by at least the limit divided by this.
const GROWTH_DIVISOR: usize = 8;

/// The memory that the nuts of one script keep alive.
struct MemoryUse {
    script: u32,
    bytes: usize,
    /// The slot of the nut that keeps the most.
    heaviest: usize,
}

impl LuaMachine {
    /// Evicts a script's largest nut until its nuts fit the limit. Garbage is collected first, so
    /// the outcome does not depend on when the collector last ran.
    #[cold]
    pub(super) fn audit_memory(&mut self) -> LuaResult {
        let mut has_evicted = false;
        while let Some(runtime) = &mut self.runtime {
            let alive = runtime.collect()?;
            if alive <= self.next_audit && !has_evicted {
                break;
            }
            runtime.vm.make_headroom()?;
            match self.usages()?.into_iter().max_by_key(|usage| usage.bytes) {
                Some(largest) if largest.bytes > self.memory => self.evict(&largest),
                largest => {
                    let room = self.memory - largest.map_or(0, |it| it.bytes);
                    self.next_audit = alive + room.max(self.memory / GROWTH_DIVISOR);
                    break;
                }
            }
            has_evicted = true;
        }
        Ok(())
    }

    fn usages(&mut self) -> LuaResult<Vec<MemoryUse>> {
        let Some(runtime) = &mut self.runtime else { return Ok(Vec::new()) };
        let allocated: Vec<_> = (0..=u8::MAX).map(|it| runtime.vm.memory_in(it)).collect();
        let instances = self.instances.iter().enumerate();
        let mut nuts = Vec::from_iter(
            instances.filter_map(|(at, it)| Some((it.script, at, it.this.as_ref()?))),
        );
        nuts.sort_by_key(|&(script, ..)| script);
        let mut usages = Vec::new();
        for nuts in nuts.chunk_by(|a, b| a.0 == b.0) {
            let sizes = runtime.measure(nuts.iter().map(|&(.., this)| this))?;
            let most = sizes.iter().zip(nuts).max_by_key(|(size, _)| **size);
            let &(script, heaviest, _) = most.map_or(&nuts[0], |(_, nut)| nut);
            usages.push(MemoryUse { script, bytes: sizes.iter().sum(), heaviest });
        }
        // Measuring misses coroutine stacks and spare table capacity. Luau's own count has those,
        // but also the strings that this script made and only another script keeps.
        let total: usize = usages.iter().map(|usage| usage.bytes).sum();
        for usage in usages.iter_mut().filter(|it| category(it.script) != 0) {
            let allocated = allocated[usize::from(category(usage.script))];
            usage.bytes = usage.bytes.max(allocated.saturating_sub(total - usage.bytes));
        }
        Ok(usages)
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

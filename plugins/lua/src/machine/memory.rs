//! Holds each script to the memory limit, by what its own nuts in this machine keep.
//!
//! What files make as they load is constant, and counts against no nut. Weighing is slow, so it waits
//! until the machine has grown by enough that some script could have passed the limit.

use super::LuaMachine;
use super::scripts::category;
use crate::vm::Fault;

/// A machine grows by at least this part of the limit between two audits.
const LEAST_GROWTH: usize = 8;

/// What the nuts of one script hold.
struct Holding {
    script: u32,
    bytes: usize,
    /// The seat of the nut that holds most.
    heaviest: usize,
}

impl LuaMachine {
    /// While a script's nuts hold more than the limit, takes the state from the one that holds most.
    /// The garbage goes first, so the outcome does not depend on when the collector last ran.
    #[cold]
    pub(super) fn audit_memory(&mut self) -> Result<(), Box<Fault>> {
        let mut has_evicted = false;
        while let Some(runtime) = &mut self.runtime {
            let alive = runtime.collect()?;
            if alive <= self.next_audit && !has_evicted {
                break;
            }
            runtime.vm.make_headroom()?;
            match self.holdings()?.into_iter().max_by_key(|holding| holding.bytes) {
                Some(largest) if largest.bytes > self.memory => self.evict(&largest),
                largest => {
                    let room = self.memory - largest.map_or(0, |it| it.bytes);
                    self.next_audit = alive + room.max(self.memory / LEAST_GROWTH);
                    break;
                }
            }
            has_evicted = true;
        }
        Ok(())
    }

    fn holdings(&mut self) -> Result<Vec<Holding>, Box<Fault>> {
        let Some(runtime) = &mut self.runtime else { return Ok(Vec::new()) };
        let allocated: Vec<_> = (0..=u8::MAX).map(|it| runtime.vm.memory_in(it)).collect();
        let seats = self.seats.iter().enumerate();
        let mut nuts =
            Vec::from_iter(seats.filter_map(|(at, it)| Some((it.script, at, it.this.as_ref()?))));
        nuts.sort_by_key(|&(script, ..)| script);
        let mut holdings = Vec::new();
        for nuts in nuts.chunk_by(|a, b| a.0 == b.0) {
            let weights = runtime.weigh(nuts.iter().map(|&(.., this)| this))?;
            let most = weights.iter().zip(nuts).max_by_key(|(weight, _)| **weight);
            let &(script, heaviest, _) = most.map_or(&nuts[0], |(_, nut)| nut);
            holdings.push(Holding { script, bytes: weights.iter().sum(), heaviest });
        }
        // Weighing misses the stacks of coroutines and the spare room in tables. Luau's own count
        // has those, but also the strings that this script made and only another one keeps.
        let total: usize = holdings.iter().map(|holding| holding.bytes).sum();
        for holding in holdings.iter_mut().filter(|it| category(it.script) != 0) {
            let allocated = allocated[usize::from(category(holding.script))];
            holding.bytes = holding.bytes.max(allocated.saturating_sub(total - holding.bytes));
        }
        Ok(holdings)
    }

    fn evict(&mut self, &Holding { script, heaviest, .. }: &Holding) {
        let Some(runtime) = &mut self.runtime else { return };
        let message = format!(
            "the nuts of this script hold more than {} MiB, and it held most. Its state is dropped",
            self.memory >> 20
        );
        let loaded = &mut self.scripts[script];
        self.seats[heaviest].hold(loaded.blame(&Fault { message, place: None, ran_away: true }));
        self.seats[heaviest].evict(runtime);
        self.rounds_owed = 2;
        // Where very many are a little too large, taking them one by one would never end.
        if loaded.runaways.halt.is_some() {
            let others = self.seats.iter_mut().filter(|seat| seat.script == script);
            others.for_each(|seat| seat.evict(runtime));
        }
    }
}

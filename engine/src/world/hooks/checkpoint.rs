//! Checkpoints of the nuts' own fields. A block is copied only if something may have written to it
//! since its last copy, so a type that has no hook in each frame costs nothing.

use super::NutPools;
use super::block::Block;
use crate::base::{BLOCK, Error, ErrorKind, Playback, Tape};
use crate::world::Snapshot;
use crate::world::types::Layers;
use scurry_assets::Loans;
use scurry_jobs::panic_message;
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// The estimated time to copy a block.
const BLOCK_COST: Duration = Duration::from_micros(10);

/// For each type, the copy of each block.
pub(crate) struct PoolsCheckpoint(Vec<Vec<Arc<dyn BlockCheckpoint>>>);

/// A block, with its copy for as long as the two are equal.
pub(super) struct TrackedBlock {
    rows: Box<dyn Block>,
    copy: OnceLock<Arc<dyn BlockCheckpoint>>,
}

pub(super) trait BlockCheckpoint: Send + Sync {
    fn empty_block(&self) -> Box<dyn Block>;
    /// Overwrites a block of this type. After an error, the rows from there on are the default.
    fn restore(&self, block: &mut dyn Block) -> Result<(), String>;
}

pub(super) struct StoredRows<L: Layers> {
    is_filled: Vec<bool>,
    tape: Tape,
    clones: L::Clones,
    /// The handles that the tape refers to.
    loans: Loans,
}

impl<L: Layers> StoredRows<L> {
    pub fn of(rows: &[Option<L>]) -> serde_json::Result<Self> {
        let is_filled = rows.iter().map(Option::is_some).collect();
        // A tape takes about twice the room of plain numbers.
        let mut tape = Tape::with_capacity(2 * size_of::<L>() * rows.len());
        let (mut clones, loans) = (L::Clones::default(), Loans::default());
        loans
            .scope(|| rows.iter().flatten().try_for_each(|it| it.store(&mut tape, &mut clones)))?;
        Ok(Self { is_filled, tape, clones, loans })
    }

    fn fill(&self, rows: &mut Vec<Option<L>>, tape: &mut Playback<'_>) -> serde_json::Result<()> {
        for &is_filled in &self.is_filled {
            rows.push(if is_filled { Some(L::recall(tape, &self.clones)?) } else { None });
        }
        Ok(())
    }
}

impl<L: Layers> BlockCheckpoint for StoredRows<L> {
    fn empty_block(&self) -> Box<dyn Block> {
        Box::new(Vec::<Option<L>>::with_capacity(BLOCK))
    }

    fn restore(&self, block: &mut dyn Block) -> Result<(), String> {
        block.drop_all();
        let rows: &mut Vec<Option<L>> =
            (block as &mut dyn Any).downcast_mut().expect("a pool holds one type");
        rows.clear();
        let outcome = contained(|| self.loans.scope(|| self.fill(rows, &mut self.tape.playback())));
        let rest = &self.is_filled[rows.len()..];
        rows.extend(rest.iter().map(|is_filled| is_filled.then(L::default)));
        outcome
    }
}

/// Runs the game's serde or cloning code, which may panic.
fn contained<T>(work: impl FnOnce() -> serde_json::Result<T>) -> Result<T, String> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(outcome) => outcome.map_err(|cause| cause.to_string()),
        Err(panic) => Err(panic_message(&*panic).into()),
    }
}

impl TrackedBlock {
    pub fn new(rows: Box<dyn Block>) -> Self {
        Self { rows, copy: OnceLock::new() }
    }

    #[inline]
    pub fn rows(&self) -> &dyn Block {
        &*self.rows
    }

    #[inline]
    pub fn rows_mut(&mut self) -> &mut dyn Block {
        self.copy.take();
        &mut *self.rows
    }
}

impl Drop for TrackedBlock {
    fn drop(&mut self) {
        self.rows.drop_all();
    }
}

impl NutPools {
    pub fn checkpoint(&self, world: &Snapshot) -> Result<PoolsCheckpoint, Error> {
        let stale = self.pools.iter().enumerate().flat_map(|(kind, pool)| {
            let stale = pool.blocks.iter().filter(|block| block.copy.get().is_none());
            stale.map(move |block| (kind, block, Ok(())))
        });
        let mut stale = Vec::from_iter(stale);
        let work = BLOCK_COST * stale.len() as u32;
        world.services.jobs.for_each(&mut stale, work, |_, (_, block, outcome)| {
            *outcome = contained(|| block.rows.checkpoint()).map(|copy| _ = block.copy.set(copy));
        });
        first_failure(world, stale.into_iter().map(|(kind, _, outcome)| (kind, outcome)))?;
        let copies = self
            .pools
            .iter()
            .map(|pool| pool.blocks.iter().filter_map(|block| block.copy.get().cloned()).collect());
        Ok(PoolsCheckpoint(copies.collect()))
    }

    /// Goes back to a checkpoint. An error is a type that cannot read what it wrote.
    pub fn restore(&mut self, checkpoint: &PoolsCheckpoint, world: &Snapshot) -> Result<(), Error> {
        let mut stale = Vec::new();
        for (kind, (pool, copies)) in self.pools.iter_mut().zip(&checkpoint.0).enumerate() {
            pool.blocks.truncate(copies.len());
            let missing = &copies[pool.blocks.len()..];
            pool.blocks.extend(missing.iter().map(|copy| TrackedBlock::new(copy.empty_block())));
            for (block, copy) in pool.blocks.iter_mut().zip(copies) {
                if !block.copy.get().is_some_and(|own| Arc::ptr_eq(own, copy)) {
                    stale.push((kind, block, copy, Ok(())));
                }
            }
        }
        let (services, work) = (&world.services, BLOCK_COST * stale.len() as u32);
        services.jobs.for_each(&mut stale, work, |_, (_, block, copy, outcome)| {
            *outcome = services.assets.scope(|| copy.restore(block.rows_mut()));
            block.copy = Arc::clone(copy).into();
        });
        first_failure(world, stale.into_iter().map(|(kind, _, _, outcome)| (kind, outcome)))
    }
}

fn first_failure(
    world: &Snapshot,
    mut outcomes: impl Iterator<Item = (usize, Result<(), String>)>,
) -> Result<(), Error> {
    outcomes.try_for_each(|(kind, outcome)| {
        let name = world.types.kinds[kind].info.name();
        outcome.map_err(|cause| Error::new(ErrorKind::NoCheckpoint, &[&name, &cause]))
    })
}

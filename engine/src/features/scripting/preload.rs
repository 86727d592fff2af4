//! Has the machines load the scripts of a dormant level, a few in each frame.
//!
//! The budget is charged by the level's slots and scripts alone, and not by what a machine happens
//! to have loaded already. So a level goes live in the same frame after a rollback or a load, and
//! with any number of machines.

use super::machines::RUN;
use crate::base::{Flag, NutId};
use crate::world::{Snapshot, World};
use rustc_hash::FxHashMap;

/// A bit for each of the 16 machines that the budget assumes. A game that has more loads the rest
/// of its scripts in the frames of their `ready` hooks.
type MachineSet = u16;

/// What the nuts of one level have been charged for so far.
#[derive(Default)]
pub(crate) struct Preloaded {
    /// By a script's path.
    scripts: FxHashMap<String, MachineSet>,
    /// By a key of [`Script::load_costs`](super::Script::load_costs).
    parts: FxHashMap<u64, MachineSet>,
    /// The number of nuts that the above cover. After a rollback or a load it starts at 0.
    nuts: usize,
}

impl Preloaded {
    /// The cost of loading a nut's script into its machine, unless an earlier nut has paid it.
    fn charge(&mut self, world: &Snapshot, nut: NutId) -> Option<usize> {
        self.nuts += 1;
        if !world.tree.exists(nut) || !world.tree.has(nut.slot, Flag::Scripted) {
            return None;
        }
        let script = world.scripting().scripts.get(nut.slot)?;
        let machine: MachineSet = 1 << (nut.slot as usize / RUN % MachineSet::BITS as usize);
        let add = |set: &mut MachineSet| std::mem::replace(set, *set | machine) & machine == 0;
        match self.scripts.get_mut(script.path()) {
            Some(set) => add(set).then_some(())?,
            None => _ = self.scripts.insert(script.path().into(), machine),
        }
        let parts = script.load_costs().into_iter();
        Some(parts.filter(|(key, _)| add(self.parts.entry(*key).or_default())).map(|it| it.1).sum())
    }
}

impl World {
    /// Loads the scripts of a level's nuts while the budget lasts, after those of the first `done`.
    /// Returns how many nuts are then done, or `None` if no script was left.
    pub(crate) fn preload_scripts(
        &self,
        nuts: &[NutId],
        done: usize,
        preloaded: &mut Preloaded,
        mut budget: usize,
    ) -> Option<usize> {
        let machines = Some(&self.scripting().machines).filter(|it| !it.is_empty())?;
        let mut has_loaded = false;
        // The root is last, since the game may change its script meanwhile.
        for &nut in nuts.iter().rev().skip(preloaded.nuts) {
            let cost = preloaded.charge(self, nut);
            if let Some(cost) = cost.filter(|_| preloaded.nuts > done) {
                machines.with(nut.slot, |machine, id| machine.preload(id));
                (has_loaded, budget) = (true, budget.saturating_sub(cost));
                if budget == 0 {
                    break;
                }
            }
        }
        has_loaded.then_some(preloaded.nuts)
    }
}

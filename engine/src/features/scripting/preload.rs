//! Has the machines load the scripts of a dormant level, a few in each frame.
//!
//! The budget is charged by the level's slots and scripts alone, and not by what a machine happens
//! to have loaded already. So a level goes live in the same frame after a rollback or a load, and
//! with any number of machines.

use super::machines::RUN;
use super::{ScriptHandle, Scripting};
use crate::base::NutId;
use crate::world::World;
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
    /// The cost of loading a script into a machine, unless an earlier nut has paid it.
    fn cost(&self, script: &ScriptHandle, machine: MachineSet) -> Option<usize> {
        let lacks = |set: Option<&MachineSet>| set.is_none_or(|set| set & machine == 0);
        lacks(self.scripts.get(script.path())).then(|| {
            let parts = script.load_costs().into_iter();
            parts.filter(|(key, _)| lacks(self.parts.get(key))).map(|(_, cost)| cost).sum()
        })
    }

    fn add(&mut self, script: &ScriptHandle, machine: MachineSet) {
        *self.scripts.entry(script.path().into()).or_default() |= machine;
        for (key, _) in script.load_costs() {
            *self.parts.entry(key).or_default() |= machine;
        }
    }
}

impl World {
    /// Loads the scripts of a level's nuts after the first `done`: one, and then as many as fit the
    /// budget. Returns how many nuts are then done, or `None` if no script was left.
    pub(crate) fn preload_scripts(
        &self,
        nuts: &[NutId],
        done: usize,
        preloaded: &mut Preloaded,
        mut budget: usize,
    ) -> Option<usize> {
        let Scripting { scripts, machines, .. } = self.scripting();
        if machines.is_empty() {
            return None;
        }
        let mut has_loaded = false;
        // The root is last, since the game may change its script meanwhile.
        for &nut in nuts.iter().rev().skip(preloaded.nuts) {
            let machine = 1 << (nut.slot as usize / RUN % MachineSet::BITS as usize);
            if self.tree.exists(nut)
                && let Some(script) = scripts.get(nut.slot)
                && let Some(cost) = preloaded.cost(script, machine)
            {
                if preloaded.nuts >= done {
                    if has_loaded && cost > budget {
                        break;
                    }
                    machines.with(nut.slot, |machine, id| machine.preload(id));
                    (has_loaded, budget) = (true, budget.saturating_sub(cost));
                }
                preloaded.add(script, machine);
            }
            preloaded.nuts += 1;
        }
        has_loaded.then_some(preloaded.nuts)
    }
}

//! The context of one running hook, as the API's functions see it.

use crate::catalog::Catalog;
use crate::codec::Codec;
use rustc_hash::{FxHashMap, FxHashSet};
use scurry::language::ScriptContext;
use scurry::prelude::*;
use scurry::{Scene, Spawned};
use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// The step cost of queueing a change, and of heavy work such as reading a file or making a nut.
const CHANGE_STEPS: i64 = 20;
pub(crate) const HEAVY_STEPS: i64 = 500;

/// A nut as a script holds it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    Nut(NutId),
    /// A nut with no id yet, identified by this machine's spawn counter.
    Spawned(u64),
}

/// Each nut's background loads, by instance slot and then by path.
pub(crate) type Loads = FxHashMap<u32, BTreeMap<String, Promise>>;

/// The state that all hooks of one machine share.
#[derive(Default)]
pub(crate) struct MachineContext {
    /// The steps that one hook may take.
    pub budget: i64,
    pub codecs: Arc<[Codec]>,
    pub catalog: Arc<Catalog>,
    /// By a script's path: the scenes that its nuts have spawned, kept so that each is parsed once.
    pub scenes: FxHashMap<String, FxHashSet<Handle<Scene>>>,
    pub loads: Loads,
    /// The number of nuts that this machine's hooks have spawned.
    pub spawns: u64,
}

pub(crate) struct Call<'a, 'w> {
    cx: &'a mut ScriptContext<'w>,
    pub machine: &'a mut MachineContext,
    pub slot: u32,
    /// The nuts that this hook has spawned, which are the machine's latest.
    spawned: Vec<Spawned<'w>>,
    changes: i64,
    charge: i64,
}

/// Calls a method of `Edit` on a [`Target`], or returns an error if the target has expired.
macro_rules! edit {
    ($cx:expr, $nut:expr, $($change:tt)*) => {
        $crate::call::with_target!($cx, $nut, |nut| { $cx.for_write().edit(nut).$($change)*; })
    };
}

/// Evaluates an expression with a [`Target`] resolved to a `ToNut` value.
macro_rules! with_target {
    ($cx:expr, $target:expr, |$nut:ident| $then:expr) => {
        match $target {
            $crate::call::Target::Nut($nut) => $then,
            $crate::call::Target::Spawned(number) => {
                let $nut = $cx.spawned(number)?;
                $then
            }
        }
    };
}
pub(crate) use {edit, with_target};

impl<'a, 'w> Call<'a, 'w> {
    #[inline(always)]
    pub fn new(cx: &'a mut ScriptContext<'w>, machine: &'a mut MachineContext, slot: u32) -> Self {
        Self { cx, machine, slot, spawned: Vec::new(), changes: 0, charge: 0 }
    }

    #[inline(always)]
    pub fn budget(&self) -> i64 {
        self.machine.budget
    }

    /// Counts the engine's work against the hook's budget.
    #[inline(always)]
    pub fn charge(&mut self, steps: i64) {
        self.charge += steps;
    }

    /// The context, charged for queueing one change.
    pub fn for_write(&mut self) -> &mut ScriptContext<'w> {
        self.charge(CHANGE_STEPS);
        self.changes += 1;
        self.cx
    }

    /// The context, charged for a read that scans the changes which this hook has queued.
    pub fn for_read(&mut self) -> &mut ScriptContext<'w> {
        self.charge(self.changes);
        self.cx
    }

    #[inline(always)]
    pub fn take_charge(&mut self) -> i64 {
        std::mem::take(&mut self.charge)
    }

    pub fn record_spawn(&mut self, nut: Spawned<'w>) -> Target {
        self.spawned.push(nut);
        self.machine.spawns += 1;
        Target::Spawned(self.machine.spawns - 1)
    }

    pub fn spawned(&self, number: u64) -> Result<Spawned<'w>, String> {
        let first = self.machine.spawns - self.spawned.len() as u64;
        let at = number.checked_sub(first);
        (at.and_then(|at| self.spawned.get(at as usize)).copied()).ok_or_else(|| {
            "what `spawn` returns is good only within its hook. `and_then` gives the nut".into()
        })
    }

    /// A nut to read. In its `destroyed` hook, a nut can still read itself.
    #[inline(always)]
    pub fn view(&self, id: NutId) -> Result<NutRef<'w>, String> {
        let itself = || (id == self.id()).then(|| self.me());
        self.nut(id).or_else(itself).ok_or_else(|| "the nut is gone. Ask `exists` first".into())
    }
}

impl<'w> Deref for Call<'_, 'w> {
    type Target = ScriptContext<'w>;

    #[inline(always)]
    fn deref(&self) -> &ScriptContext<'w> {
        self.cx
    }
}

impl DerefMut for Call<'_, '_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.cx
    }
}

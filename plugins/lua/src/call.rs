//! One running hook, as the functions that it calls see it.

use crate::catalog::Catalog;
use crate::codec::Codec;
use rustc_hash::{FxHashMap, FxHashSet};
use scurry::language::ScriptContext;
use scurry::prelude::*;
use scurry::{Scene, Spawned};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// The steps that a queued change counts as, and those of reading a file or making a nut.
const CHANGE_STEPS: i64 = 20;
pub(crate) const HEAVY_STEPS: i64 = 500;

/// A nut as a script holds it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    Nut(NutId),
    /// One that has no id yet, by the number of its spawning in this machine.
    Spawned(u64),
}

/// What the hooks of one machine share.
#[derive(Default)]
pub(crate) struct Desk {
    /// The steps that one hook may take.
    pub budget: i64,
    pub codecs: Arc<[Codec]>,
    pub catalog: Arc<Catalog>,
    /// By a script's path: the scenes that its nuts have spawned, kept so that each is parsed once.
    pub scenes: FxHashMap<String, FxHashSet<Handle<Scene>>>,
    /// Each nut's background loads, by its seat and their path.
    pub loads: FxHashMap<u32, FxHashMap<String, Promise>>,
    /// How many nuts its hooks have spawned.
    pub spawns: u64,
}

pub(crate) struct Call<'a, 'w> {
    cx: &'a mut ScriptContext<'w>,
    pub desk: &'a mut Desk,
    pub seat: u32,
    /// The latest of the desk's spawns.
    spawned: Vec<Spawned<'w>>,
    changes: i64,
    charge: i64,
}

/// Calls a method of `Edit` for a [`Target`], or returns why that cannot be.
macro_rules! edit {
    ($cx:expr, $nut:expr, $($change:tt)*) => {
        $crate::call::either!($cx, $nut, |nut| { $cx.changing().edit(nut).$($change)*; })
    };
}

/// Evaluates an expression with a [`Target`] as something that is `ToNut`.
macro_rules! either {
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
pub(crate) use {edit, either};

impl<'a, 'w> Call<'a, 'w> {
    #[inline(always)]
    pub fn new(cx: &'a mut ScriptContext<'w>, desk: &'a mut Desk, seat: u32) -> Self {
        Self { cx, desk, seat, spawned: Vec::new(), changes: 0, charge: 0 }
    }

    #[inline(always)]
    pub fn budget(&self) -> i64 {
        self.desk.budget
    }

    /// Counts the engine's work against the hook's budget.
    #[inline(always)]
    pub fn charge(&mut self, steps: i64) {
        self.charge += steps;
    }

    /// The context, for queueing one change.
    pub fn changing(&mut self) -> &mut ScriptContext<'w> {
        self.charge(CHANGE_STEPS);
        self.changes += 1;
        self.cx
    }

    /// The context, for a read that goes through the changes which the hook has queued.
    pub fn looking_back(&mut self) -> &mut ScriptContext<'w> {
        self.charge(self.changes);
        self.cx
    }

    #[inline(always)]
    pub fn take_charge(&mut self) -> i64 {
        std::mem::take(&mut self.charge)
    }

    pub fn note_spawn(&mut self, nut: Spawned<'w>) -> Target {
        self.spawned.push(nut);
        self.desk.spawns += 1;
        Target::Spawned(self.desk.spawns - 1)
    }

    pub fn spawned(&self, number: u64) -> Result<Spawned<'w>, String> {
        let first = self.desk.spawns - self.spawned.len() as u64;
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

//! [`Meter`]: what a state's callbacks know of the call that is running.

use super::codegen::Bindings;
use super::keys::SortHints;
use super::layout::thread_data;
use super::serial::Serials;
use super::watch::Watches;
use crate::call::Call;
use mlua::ffi::{self, lua_State};
use std::cell::{Cell, RefCell};

/// The budgets and the context that the state's callbacks share with the running call.
#[derive(Default)]
pub(super) struct Meter {
    pub steps: Cell<i64>,
    pub allocated: Cell<usize>,
    /// The bytes that one call may allocate.
    pub memory: Cell<usize>,
    pub serials: Serials,
    pub bindings: Bindings,
    pub watches: Watches,
    pub sort_hints: RefCell<SortHints>,
    /// The engine is allocating for itself, which neither counts nor gets a serial.
    pub is_uncounted: Cell<bool>,
    /// The cursors of `next` are those of the running call.
    pub has_cursors: Cell<bool>,
    pub hook: Cell<*mut Call<'static, 'static>>,
    pub location: RefCell<Option<(String, u32)>>,
}

impl Meter {
    /// Takes steps from the budget. Returns false if the budget is overdrawn.
    #[inline(always)]
    pub fn spend(&self, steps: i64) -> bool {
        self.steps.set(self.steps.get().saturating_sub(steps));
        self.steps.get() >= 0
    }

    #[inline(always)]
    pub fn start(&self, steps: i64) {
        self.steps.set(steps);
        self.allocated.set(0);
        self.has_cursors.set(false);
    }

    /// Runs `work`, whose allocations no script can notice. It may raise an error.
    #[inline(always)]
    pub fn uncounted<R>(&self, work: impl FnOnce() -> R) -> R {
        struct Reset<'a>(&'a Cell<bool>, bool);
        impl Drop for Reset<'_> {
            fn drop(&mut self) {
                self.0.set(self.1);
            }
        }
        let _reset = Reset(&self.is_uncounted, self.is_uncounted.replace(true));
        work()
    }

    /// # Safety
    /// `state` must be a thread of a living [`Vm`](super::Vm).
    #[inline(always)]
    pub unsafe fn of<'a>(state: *mut lua_State) -> &'a Self {
        // SAFETY: `Vm::new` gives both of its threads the meter before any callback, and the meter
        // outlives the state. A coroutine has no data.
        unsafe {
            let own = thread_data(state).cast::<Self>().as_ref();
            own.unwrap_or_else(|| &*thread_data(ffi::lua_mainthread(state)).cast())
        }
    }
}

//! Calls into a state, each protected and on a budget.

use super::{Args, CONTEXT, HANDLER, Meter, Out, Push, Ref, Vm, WORKER};
use crate::call::Call;
use crate::value::Value;
use mlua::ffi::{self, lua_State};
use std::ptr::null_mut;

/// Why a call into Lua failed.
#[derive(Clone, Debug)]
pub(crate) struct LuaError {
    pub message: String,
    /// The innermost script that was running, and its line.
    pub location: Option<(String, u32)>,
    /// The call exceeded its step or memory limit.
    pub is_runaway: bool,
}

pub(crate) type LuaResult<T = ()> = Result<T, Box<LuaError>>;

impl Vm {
    /// Calls `function(this, cx)`. This is the per-frame hot path, and allocates nothing.
    #[inline]
    pub fn call_stage(&mut self, function: &Ref, this: &Ref, hook: &mut Call) -> LuaResult {
        self.set_dt(hook.dt())?;
        let out = &mut Out(self.thread);
        out.reference(function);
        out.reference(this);
        // SAFETY: the idle thread holds three values and has room for 20, and no push allocates.
        unsafe { ffi::lua_pushvalue(self.thread, CONTEXT) };
        self.enter(hook.budget(), Some(hook))
    }

    /// Calls `function(this, cx, ...)`.
    pub fn call_event(
        &mut self,
        [function, this]: [&Ref; 2],
        rest: impl Push,
        hook: &mut Call,
    ) -> LuaResult {
        self.set_dt(hook.dt())?;
        self.protect(hook.budget(), Some(hook), &mut |state| {
            let out = &mut Out(state);
            out.reference(function);
            out.reference(this);
            // SAFETY: `protect` has passed `cx` on, and each count is that of the values pushed.
            unsafe {
                ffi::lua_pushvalue(state, CONTEXT);
                ffi::lua_call(state, 2 + rest.push(out), 0);
            }
        })
    }

    /// Calls a function outside any hook, and copies its result.
    pub fn call_copy(&mut self, function: &Ref, args: impl Push, steps: i64) -> LuaResult<Value> {
        self.call(function, args, steps, |result| result.value())
    }

    /// As [`call_copy`](Self::call_copy), with no limits, for a function that is known to end.
    pub fn call_unmetered(&mut self, function: &Ref, args: impl Push) -> LuaResult<Value> {
        self.unmetered(|vm| vm.call_copy(function, args, i64::MAX))
    }

    /// Calls a function outside any hook, and returns a reference to its result unless that is nil.
    pub fn call_ref(
        &mut self,
        function: &Ref,
        args: impl Push,
        steps: i64,
    ) -> LuaResult<Option<Ref>> {
        // SAFETY: this runs protected, and the index is that of the result.
        let keep = |result: Args<'_>| Ref(unsafe { ffi::lua_ref(result.state, result.at) });
        Ok(Some(self.call(function, args, steps, keep)?).filter(|it| it.0 != ffi::LUA_REFNIL))
    }

    fn call<R>(
        &mut self,
        function: &Ref,
        args: impl Push,
        steps: i64,
        take: impl Fn(Args<'_>) -> R,
    ) -> LuaResult<R> {
        let mut result = None;
        self.protect(steps, None, &mut |state| {
            let out = &mut Out(state);
            out.reference(function);
            // SAFETY: the count is that of the values pushed, and the one result is on top.
            unsafe {
                ffi::lua_call(state, args.push(out), 1);
                result =
                    Some(take(Args { state, meter: Meter::of(state), at: ffi::lua_gettop(state) }));
            }
        })?;
        Ok(result.expect("a call that did not fail has a result"))
    }

    #[inline(always)]
    fn set_dt(&mut self, dt: f32) -> LuaResult {
        if dt.to_bits() != self.dt.to_bits() {
            self.dt = dt;
            // SAFETY: `protect` has passed `cx` on, which is a table.
            self.protect(i64::MAX, None, &mut |state| unsafe {
                ffi::lua_pushnumber(state, dt.into());
                ffi::lua_setreadonly(state, CONTEXT, 0);
                ffi::lua_rawsetfield(state, CONTEXT, c"dt".as_ptr());
                ffi::lua_setreadonly(state, CONTEXT, 1);
            })?;
        }
        Ok(())
    }

    /// Runs `work` as a C function that may raise errors, with `cx` at its usual index.
    pub(super) fn protect(
        &mut self,
        steps: i64,
        hook: Option<&mut Call>,
        mut work: &mut dyn FnMut(*mut lua_State),
    ) -> LuaResult {
        // SAFETY: the idle thread has room. Only `enter` calls `run_work`, while `work` lives.
        unsafe {
            ffi::lua_pushvalue(self.thread, WORKER);
            ffi::lua_pushlightuserdata(self.thread, (&raw mut work).cast());
            ffi::lua_pushvalue(self.thread, CONTEXT);
        }
        self.enter(steps, hook)
    }

    /// Calls the function that lies below two values on the thread's stack.
    #[inline(always)]
    fn enter(&mut self, steps: i64, hook: Option<&mut Call>) -> LuaResult {
        self.meter.start(steps);
        self.meter.hook.set(hook.map_or(null_mut(), |hook| std::ptr::from_mut(hook).cast()));
        // SAFETY: the callers have pushed those three. No error and no panic passes `lua_pcall`.
        let status = unsafe { ffi::lua_pcall(self.thread, 2, 0, HANDLER) };
        self.meter.hook.set(null_mut());
        // SAFETY: the thread is this `Vm`'s.
        unsafe { self.meter.watches.clear(self.thread) };
        if status == ffi::LUA_OK && self.meter.spend(0) {
            Ok(())
        } else {
            Err(self.take_error(steps))
        }
    }

    #[cold]
    fn take_error(&mut self, steps: i64) -> Box<LuaError> {
        let meter = &self.meter;
        let error = Args { state: self.thread, meter, at: WORKER + 1 };
        let is_over_memory =
            meter.allocated.get() > meter.memory.get() || error.text() == Some("not enough memory");
        let message = match error.text() {
            _ if is_over_memory => {
                format!("it asked for more than {} MiB", meter.memory.get() >> 20)
            }
            _ if !meter.spend(0) => {
                format!("it ran for more than {steps} steps. Does a loop not end?")
            }
            Some(text) => text.into(),
            None => format!("it raised {} as an error", error.describe()),
        };
        // SAFETY: this drops the error, if there is one.
        unsafe { ffi::lua_settop(self.thread, WORKER) };
        Box::new(LuaError {
            message,
            location: meter.location.take(),
            is_runaway: is_over_memory || !meter.spend(0),
        })
    }
}

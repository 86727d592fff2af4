//! One Luau state, and the calls into it and out of it. All of the crate's `unsafe` is in here.
//!
//! mlua makes the state, and compiles to bytecode. The calls are hand-written on Luau's C API, because
//! mlua's safe API takes a lock and opens a userdata scope for each call, which costs more than a
//! whole hook may. It also lacks the allocation callbacks that meter memory and number objects.
//!
//! # Why it is sound
//! - **One thread.** A [`Vm`] is not `Sync`, and nothing that a script can call reaches it, so its
//!   state never runs on two threads or within itself. What [`Vm::lua`] gives is used only within
//!   the `Runtime`'s own methods, and is never cloned or kept.
//! - **The context.** [`Meter::hook`] points to a [`Call`] only while [`Vm::enter`] holds that
//!   `&mut`. A [`Native`] gets it for any lifetime, so it cannot keep it, and runs no Lua, so no
//!   second borrow can arise. A `cx` that a script keeps is a table of functions, with no pointer.
//! - **Errors.** Luau raises C++ exceptions, which run Rust's destructors. Every call that may
//!   raise one is within `lua_pcall`, and not within `catch_unwind`.
//! - **Panics.** A native's is caught before it meets Luau's frames, and becomes a Lua error.
//!   Nothing else that runs under those frames panics: it only copies values in and out.
//! - **The stack.** A [`Push`] returns the number of values that it pushed, which is at most four.
//!   Calls and returns take its word for that.
//! - **References.** A [`Ref`] goes back only to the `Vm` that made it: a `Runtime` has one `Vm`,
//!   and a machine one `Runtime`.
//! - **Images.** An image names objects by ids that are never reused, and goes back only to the
//!   `Vm` that made it. One from a file has no functions, and no ids but those of living constants.
//! - **Layouts.** Values are read where they lie, through [`layout`]'s copies of Luau's structures.
//!   Cargo.toml pins Luau's version, and a test compares them with the C API.
//! - **Bytecode** comes only from Luau's compiler in this process.

#![expect(unsafe_code, reason = "the safe API is several times slower")]

mod callbacks;
mod capture;
mod codegen;
mod keys;
mod layout;
mod order;
mod pins;
mod restore;
mod serial;
mod stack;
mod watch;

pub(crate) use capture::Scope;
pub(crate) use codegen::Chunk;
pub(crate) use pins::{CHECKPOINT_CATEGORY, Pins};
pub(crate) use restore::Loss;
pub(crate) use serial::Serial;
pub(crate) use stack::{Args, Out, Ref};

use crate::call::Call;
use crate::value::Value;
use callbacks::{
    count_bytes, count_resume, count_step, native, record_location, run_work, track_free,
};
use codegen::Bindings;
use keys::SortHints;
use layout::thread_data;
use mlua::ffi::{self, lua_State};
use mlua::{Function, Lua, LuaOptions, StdLib, Table};
use pins::PinTables;
use serial::Serials;
use std::cell::{Cell, RefCell};
use std::ffi::c_int;
use std::ptr::null_mut;
use std::rc::Rc;
use watch::Watches;

/// The stack indices of `record_location`, `cx` and `run_work` while a [`Vm`]'s thread is idle.
const HANDLER: c_int = 1;
const CONTEXT: c_int = 2;
const WORKER: c_int = 3;

/// The allocator refuses at this multiple of the limit above the state's known size. Garbage and
/// one greedy hook fit below that, so only a single huge request fails, whenever the collector ran.
const HEADROOM: usize = 4;

/// The hash slots that a library table reserves for each function.
const SLOTS_PER_FUNCTION: usize = 6;

/// A function of the engine that Lua can call.
pub(crate) trait Native {
    const NAME: &str;
    type Output: Push;

    /// `hook` is `None` while a file is being loaded.
    fn run(args: &mut Args<'_>, hook: Option<&mut Call<'_, '_>>) -> Result<Self::Output, String>;
}

/// A Rust value that can be pushed as zero or more Lua values.
pub(crate) trait Push {
    /// Returns the exact number of values pushed. See "The stack" in the module's comment.
    fn push(&self, out: &mut Out) -> c_int;
}

/// A [`Native`] as Luau calls it.
#[derive(Clone, Copy)]
pub(crate) struct Entry(ffi::lua_CFunction);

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

pub(crate) struct Vm {
    /// Owns the state. Declared before `meter`, which the callbacks use until the state is dropped.
    lua: Lua,
    thread: *mut lua_State,
    /// Not a `Box`, which the state's pointer to it would alias.
    meter: Rc<Meter>,
    dt: f32,
    /// Luau's memory category for the thread's allocations.
    category: u8,
    /// The bytes at which the allocator refuses.
    ceiling: usize,
    pins: PinTables,
}

// SAFETY: a Luau state may move between threads, and only the `Vm` refers to it or its meter.
unsafe impl Send for Vm {}

/// The budgets and the context that the state's callbacks share with the running call.
#[derive(Default)]
struct Meter {
    steps: Cell<i64>,
    allocated: Cell<usize>,
    /// The bytes that one call may allocate.
    memory: Cell<usize>,
    serials: Serials,
    bindings: Bindings,
    watches: Watches,
    sort_hints: RefCell<SortHints>,
    /// The engine is allocating for itself, which neither counts nor gets a serial.
    is_uncounted: Cell<bool>,
    /// The cursors of `next` are those of the running call.
    has_cursors: Cell<bool>,
    hook: Cell<*mut Call<'static, 'static>>,
    location: RefCell<Option<(String, u32)>>,
}

impl Meter {
    /// Takes steps from the budget. Returns false if the budget is overdrawn.
    #[inline(always)]
    fn spend(&self, steps: i64) -> bool {
        self.steps.set(self.steps.get().saturating_sub(steps));
        self.steps.get() >= 0
    }

    #[inline(always)]
    fn start(&self, steps: i64) {
        self.steps.set(steps);
        self.allocated.set(0);
        self.has_cursors.set(false);
    }

    /// Runs `work`, whose allocations no script can notice. It may raise an error.
    #[inline(always)]
    fn uncounted<R>(&self, work: impl FnOnce() -> R) -> R {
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
    /// `state` must be a thread of a living [`Vm`].
    #[inline(always)]
    unsafe fn of<'a>(state: *mut lua_State) -> &'a Self {
        // SAFETY: `Vm::new` gives both of its threads the meter before any callback, and the meter
        // outlives the state. A coroutine has no data.
        unsafe {
            let own = thread_data(state).cast::<Self>().as_ref();
            own.unwrap_or_else(|| &*thread_data(ffi::lua_mainthread(state)).cast())
        }
    }
}

impl Entry {
    pub const fn of<N: Native>() -> Self {
        Self(native::<N>)
    }
}

impl Vm {
    /// A state with the harmless libraries, in which one call may allocate `memory` bytes.
    pub fn new(memory: usize) -> mlua::Result<Self> {
        let libraries = (StdLib::COROUTINE | StdLib::TABLE | StdLib::STRING | StdLib::UTF8)
            | (StdLib::BIT | StdLib::MATH | StdLib::BUFFER | StdLib::VECTOR);
        // Made before the state, so that it is dropped after the state if anything here fails.
        let meter =
            Rc::new(Meter { steps: i64::MAX.into(), memory: memory.into(), ..Meter::default() });
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        lua.set_memory_limit(memory * HEADROOM)?;
        let (mut thread, mut pins) = (null_mut(), None);
        // SAFETY: this runs protected. The registry keeps the thread, and mlua uses neither
        // a thread's data nor, unless it is asked to, these callbacks.
        unsafe {
            lua.exec_raw::<()>((), |state| {
                let data = Rc::as_ptr(&meter).cast_mut().cast();
                ffi::lua_setthreaddata(ffi::lua_mainthread(state), data);
                (*ffi::lua_callbacks(state)).interrupt = Some(count_step);
                (*ffi::lua_callbacks(state)).onallocate = Some(count_bytes);
                (*ffi::lua_callbacks(state)).onfree = Some(track_free);
                (*ffi::lua_callbacks(state)).preresume = Some(count_resume);
                pins = Some(PinTables::new(state));
                thread = ffi::lua_newthread(state);
                ffi::lua_setthreaddata(thread, data);
                ffi::lua_ref(state, -1);
                ffi::lua_pop(state, 1);
                ffi::lua_pushcfunction(thread, record_location);
                ffi::lua_newtable(thread);
                ffi::lua_pushcfunction(thread, run_work);
            })?;
        }
        let (pins, ceiling) = (pins.expect("the setup has run"), memory * HEADROOM);
        Ok(Self { lua, thread, meter, dt: f32::NAN, category: 0, ceiling, pins })
    }

    /// mlua's safe API, for setup. It has no step limit.
    pub fn lua(&mut self) -> &Lua {
        self.meter.start(i64::MAX);
        &self.lua
    }

    /// A table of functions, by name.
    pub fn library<'a>(
        &self,
        entries: impl Iterator<Item = (&'a str, Entry)>,
    ) -> mlua::Result<Table> {
        // Luau's method calls are fastest when the key has no hash collision, so over-allocate.
        let entries: Vec<(&str, Entry)> = entries.collect();
        let table = self.lua.create_table_with_capacity(0, entries.len() * SLOTS_PER_FUNCTION)?;
        for (name, Entry(function)) in entries {
            // SAFETY: every `Entry` is a function of this module.
            let function = unsafe { self.lua.create_c_function(function) }?;
            table.raw_set(name, function)?;
        }
        Ok(table)
    }

    /// The functions that runtime.luau needs and that Lua itself cannot express.
    pub fn primitives(&self) -> mlua::Result<Table> {
        self.library(
            callbacks::PRIMITIVES.into_iter().chain(order::PRIMITIVES).chain(pins::PRIMITIVES),
        )
    }

    /// Makes the globals read-only, so that the compiler's fast calls are valid, and takes `cx`.
    pub fn seal(&mut self, context: Table) -> mlua::Result<()> {
        let thread = self.thread;
        // SAFETY: this runs protected, with the table on top. The thread is idle, and has room.
        unsafe {
            self.lua.exec_raw(context, |state| {
                ffi::luaL_sandbox_(state);
                ffi::lua_xmove(state, thread, 1);
                ffi::lua_replace(thread, CONTEXT);
            })
        }
    }

    pub fn create_ref(&mut self, function: Function) -> mlua::Result<Ref> {
        let mut reference = Ref(ffi::LUA_REFNIL);
        // SAFETY: this runs protected, with the function on top.
        unsafe {
            self.lua.exec_raw::<()>(function, |state| reference = Ref(ffi::lua_ref(state, -1)))
        }?;
        Ok(reference)
    }

    pub fn release(&mut self, reference: Ref) {
        // SAFETY: a `Ref` cannot be copied, so it is released once. This raises no error.
        unsafe { ffi::lua_unref(self.thread, reference.0) };
    }

    /// The steps that the last call has left of its budget.
    pub fn steps_left(&self) -> i64 {
        self.meter.steps.get()
    }

    /// The bytes in use, garbage included.
    #[inline]
    pub fn memory(&self) -> usize {
        // SAFETY: this only reads a counter.
        unsafe { ffi::lua_totalbytes(self.thread, -1) }
    }

    /// The bytes in use under one memory category, garbage included.
    pub fn memory_in(&self, category: u8) -> usize {
        // SAFETY: this only reads a counter, and Luau has 256 of those.
        unsafe { ffi::lua_totalbytes(self.thread, category.into()) }
    }

    /// Sets the memory category that new objects count under, until they are freed.
    #[inline(always)]
    pub fn set_category(&mut self, category: u8) {
        if std::mem::replace(&mut self.category, category) != category {
            // SAFETY: this only sets a field, to one of Luau's 256 categories.
            unsafe { ffi::lua_setmemcat(self.thread, category.into()) };
        }
    }

    /// Swaps the serial counter that numbers new objects.
    #[inline(always)]
    pub fn swap_serial(&mut self, serial: &mut Serial) {
        *serial = self.meter.serials.next.replace(*serial);
    }

    /// Raises the allocator's ceiling to leave [`HEADROOM`] above the state's current size.
    pub fn make_headroom(&mut self) -> mlua::Result<()> {
        self.ceiling = self.ceiling.max(self.memory() + self.meter.memory.get() * HEADROOM);
        self.lua.set_memory_limit(self.ceiling).map(drop)
    }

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

    /// Runs `work` with no limit on memory.
    pub fn unmetered<R>(&mut self, work: impl FnOnce(&mut Self) -> LuaResult<R>) -> LuaResult<R> {
        self.lua.set_memory_limit(0)?;
        let memory = self.meter.memory.replace(usize::MAX);
        let outcome = work(self);
        self.meter.memory.set(memory);
        self.lua.set_memory_limit(self.ceiling)?;
        outcome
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
    fn protect(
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

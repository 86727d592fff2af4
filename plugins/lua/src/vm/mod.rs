//! One Luau state, and the calls into it and out of it. All of the crate's `unsafe` is in here.
//!
//! mlua makes the state, compiles and loads. Calls go through its raw API, since its safe one takes
//! a lock and a scope of userdata for each, which is more than a whole hook may cost.
//!
//! # Why it is sound
//! - **One thread.** A [`Vm`] is not `Sync`, and nothing that a script can call reaches it, so its
//!   state never runs on two threads or within itself. What [`Vm::lua`] gives is used only within
//!   the `Runtime`'s own methods, and is never cloned or kept.
//! - **The context.** [`Meter::hook`] points to a [`Call`] only while [`Vm::enter`] holds that
//!   `&mut`. A [`Native`] gets it for any lifetime, so it cannot keep it, and runs no Lua, so no
//!   second borrow can arise. A `cx` that a script keeps is a table of functions, with no pointer.
//! - **Errors.** Luau raises C++ exceptions, which run Rust's destructors on their way. Whatever may
//!   raise one is within `lua_pcall`, and not within `catch_unwind`.
//! - **Panics.** A native's is caught before it meets Luau's frames, and becomes a Lua error.
//!   Nothing else that runs under those frames panics: it only copies values in and out.
//! - **The stack.** A [`Push`] returns the number of values that it pushed, which is at most four.
//!   Calls and returns take its word for that.
//! - **References.** A [`Ref`] goes back only to the `Vm` that made it: a `Runtime` has one `Vm`, and
//!   a machine one `Runtime`.
//! - **Bytecode** comes only from Luau's compiler in this process.

#![expect(unsafe_code, reason = "the safe API is several times slower")]

mod callbacks;
mod order;
mod serial;
mod stack;

pub(crate) use serial::Serial;
pub(crate) use stack::{Args, Out, Ref};

use crate::call::Call;
use crate::value::Value;
use callbacks::{count_bytes, count_step, native, note_free, note_place, run_work};
use mlua::ffi::{self, lua_State};
use mlua::{Function, Lua, LuaOptions, StdLib, Table};
use serial::Serials;
use std::cell::{Cell, RefCell};
use std::ffi::c_int;
use std::ptr::null_mut;
use std::rc::Rc;

/// What lies on the stack of a [`Vm`]'s thread while it is idle: `note_place`, `cx` and `run_work`.
const HANDLER: c_int = 1;
const CONTEXT: c_int = 2;
const WORKER: c_int = 3;

/// The allocator refuses at this many times the limit above what the state is known to hold. Garbage
/// and one greedy hook fit below that, so only a single vast request meets it, whenever the collector
/// last ran.
const HEADROOM: usize = 4;

/// The places that a table of functions has for each of them.
const SPARSENESS: usize = 6;

/// A function of the engine that Lua can call.
pub(crate) trait Native {
    const NAME: &str;
    type Output: Push;

    /// There is no hook while a file is being loaded.
    fn run(args: &mut Args<'_>, hook: Option<&mut Call<'_, '_>>) -> Result<Self::Output, String>;
}

/// What can be handed to Lua, as a few values or none.
pub(crate) trait Push {
    /// Returns exactly how many it pushed. See "The stack" in the module's comment.
    fn push(&self, out: &mut Out) -> c_int;
}

/// A [`Native`] as Luau calls it.
#[derive(Clone, Copy)]
pub(crate) struct Entry(ffi::lua_CFunction);

/// Why a call into Lua failed.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub message: String,
    /// The innermost script that was running, and its line.
    pub place: Option<(String, u32)>,
    /// It ran out of steps or of memory.
    pub ran_away: bool,
}

pub(crate) struct Vm {
    /// Owns the state. It comes before the meter, which the state's callbacks use to the last.
    lua: Lua,
    thread: *mut lua_State,
    /// Not a `Box`, which the state's pointer to it would alias.
    meter: Rc<Meter>,
    dt: f32,
    /// Luau's memory category for what the thread allocates.
    category: u8,
    /// The bytes at which the allocator refuses.
    ceiling: usize,
}

// SAFETY: a Luau state may move between threads, and nothing but the `Vm` refers to it or its meter.
unsafe impl Send for Vm {}

/// What the state's callbacks share with the call that is running.
#[derive(Default)]
struct Meter {
    steps: Cell<i64>,
    allocated: Cell<usize>,
    /// The bytes that one call may allocate.
    memory: Cell<usize>,
    serials: Serials,
    hook: Cell<*mut Call<'static, 'static>>,
    place: RefCell<Option<(String, u32)>>,
}

impl Meter {
    /// Takes steps from the budget, and says whether it could pay.
    #[inline(always)]
    fn spend(&self, steps: i64) -> bool {
        self.steps.set(self.steps.get().saturating_sub(steps));
        self.steps.get() >= 0
    }

    #[inline(always)]
    fn start(&self, steps: i64) {
        self.steps.set(steps);
        self.allocated.set(0);
    }

    /// # Safety
    /// `state` must be a thread of a living [`Vm`].
    #[inline(always)]
    unsafe fn of<'a>(state: *mut lua_State) -> &'a Self {
        // SAFETY: `Vm::new` gives both of its threads the meter before any callback, and that outlives
        // the state. A coroutine has no data.
        unsafe {
            let own = ffi::lua_getthreaddata(state).cast::<Self>().as_ref();
            own.unwrap_or_else(|| &*ffi::lua_getthreaddata(ffi::lua_mainthread(state)).cast())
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
        // Before the state, so that it is dropped after it if anything here fails.
        let meter =
            Rc::new(Meter { steps: i64::MAX.into(), memory: memory.into(), ..Meter::default() });
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        lua.set_memory_limit(memory * HEADROOM)?;
        let mut thread = null_mut();
        // SAFETY: this runs protected. The registry keeps the thread, and mlua uses neither
        // a thread's data nor, unless it is asked to, these callbacks.
        unsafe {
            lua.exec_raw::<()>((), |state| {
                let data = Rc::as_ptr(&meter).cast_mut().cast();
                ffi::lua_setthreaddata(ffi::lua_mainthread(state), data);
                (*ffi::lua_callbacks(state)).interrupt = Some(count_step);
                (*ffi::lua_callbacks(state)).onallocate = Some(count_bytes);
                (*ffi::lua_callbacks(state)).onfree = Some(note_free);
                thread = ffi::lua_newthread(state);
                ffi::lua_setthreaddata(thread, data);
                ffi::lua_ref(state, -1);
                ffi::lua_pop(state, 1);
                ffi::lua_pushcfunction(thread, note_place);
                ffi::lua_newtable(thread);
                ffi::lua_pushcfunction(thread, run_work);
            })?;
        }
        Ok(Self { lua, thread, meter, dt: f32::NAN, category: 0, ceiling: memory * HEADROOM })
    }

    /// The safe API, for setting up. It is on no budget.
    pub fn lua(&mut self) -> &Lua {
        self.meter.start(i64::MAX);
        &self.lua
    }

    /// A table of functions, by name.
    pub fn library<'a>(
        &self,
        entries: impl Iterator<Item = (&'a str, Entry)>,
    ) -> mlua::Result<Table> {
        // Luau calls a method fastest if no other key has taken its first place in the table.
        let entries: Vec<(&str, Entry)> = entries.collect();
        let table = self.lua.create_table_with_capacity(0, entries.len() * SPARSENESS)?;
        for (name, Entry(function)) in entries {
            // SAFETY: every `Entry` is a function of this module.
            let function = unsafe { self.lua.create_c_function(function) }?;
            table.raw_set(name, function)?;
        }
        Ok(table)
    }

    /// What the runtime needs and Lua cannot do.
    pub fn primitives(&self) -> mlua::Result<Table> {
        self.library(callbacks::PRIMITIVES.into_iter().chain(order::PRIMITIVES))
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

    pub fn keep(&mut self, function: Function) -> mlua::Result<Ref> {
        let mut kept = Ref(ffi::LUA_REFNIL);
        // SAFETY: this runs protected, with the function on top.
        unsafe { self.lua.exec_raw::<()>(function, |state| kept = Ref(ffi::lua_ref(state, -1))) }?;
        Ok(kept)
    }

    pub fn release(&mut self, kept: Ref) {
        // SAFETY: a `Ref` cannot be copied, so it is released once. This raises no error.
        unsafe { ffi::lua_unref(self.thread, kept.0) };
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

    /// Chooses the category under which the objects of the next calls count, until they are freed.
    #[inline(always)]
    pub fn set_category(&mut self, category: u8) {
        if std::mem::replace(&mut self.category, category) != category {
            // SAFETY: this only sets a field, to one of Luau's 256 categories.
            unsafe { ffi::lua_setmemcat(self.thread, category.into()) };
        }
    }

    /// Exchanges the number that the next new object gets.
    #[inline(always)]
    pub fn swap_serial(&mut self, serial: &mut Serial) {
        *serial = self.meter.serials.next.replace(*serial);
    }

    /// Takes all that the state holds now as its due, and has the allocator leave room above that.
    pub fn make_headroom(&mut self) -> mlua::Result<()> {
        self.ceiling = self.ceiling.max(self.memory() + self.meter.memory.get() * HEADROOM);
        self.lua.set_memory_limit(self.ceiling).map(drop)
    }

    /// Calls `function(this, cx)`. It is the path of every frame, and allocates nothing.
    #[inline]
    pub fn tick(&mut self, function: &Ref, this: &Ref, hook: &mut Call) -> Result<(), Box<Fault>> {
        self.set_dt(hook.dt())?;
        let out = &mut Out(self.thread);
        out.kept(function);
        out.kept(this);
        // SAFETY: the idle thread holds three values and has room for 20, and none of these pushes
        // allocates.
        unsafe { ffi::lua_pushvalue(self.thread, CONTEXT) };
        self.enter(hook.budget(), Some(hook))
    }

    /// Calls `function(this, cx, ...)`.
    pub fn event(
        &mut self,
        [function, this]: [&Ref; 2],
        rest: impl Push,
        hook: &mut Call,
    ) -> Result<(), Box<Fault>> {
        self.set_dt(hook.dt())?;
        self.protect(hook.budget(), Some(hook), &mut |state| {
            let out = &mut Out(state);
            out.kept(function);
            out.kept(this);
            // SAFETY: `protect` has passed `cx` on, and each count is that of the values pushed.
            unsafe {
                ffi::lua_pushvalue(state, CONTEXT);
                ffi::lua_call(state, 2 + rest.push(out), 0);
            }
        })
    }

    /// Calls a function outside any hook, and copies its result.
    pub fn copy(
        &mut self,
        function: &Ref,
        args: impl Push,
        steps: i64,
    ) -> Result<Value, Box<Fault>> {
        self.call(function, args, steps, |result| result.value())
    }

    /// As [`copy`](Self::copy), with no limits, for a function that is known to end.
    pub fn copy_unmetered(&mut self, function: &Ref, args: impl Push) -> Result<Value, Box<Fault>> {
        self.lua.set_memory_limit(0)?;
        let memory = self.meter.memory.replace(usize::MAX);
        let outcome = self.copy(function, args, i64::MAX);
        self.meter.memory.set(memory);
        self.lua.set_memory_limit(self.ceiling)?;
        outcome
    }

    /// Calls a function outside any hook, and keeps its result unless that is nil.
    pub fn make(
        &mut self,
        function: &Ref,
        args: impl Push,
        steps: i64,
    ) -> Result<Option<Ref>, Box<Fault>> {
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
    ) -> Result<R, Box<Fault>> {
        let mut result = None;
        self.protect(steps, None, &mut |state| {
            let out = &mut Out(state);
            out.kept(function);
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
    fn set_dt(&mut self, dt: f32) -> Result<(), Box<Fault>> {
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
    ) -> Result<(), Box<Fault>> {
        // SAFETY: the idle thread has room. `run_work` is called by `enter` alone, while `work` lives.
        unsafe {
            ffi::lua_pushvalue(self.thread, WORKER);
            ffi::lua_pushlightuserdata(self.thread, (&raw mut work).cast());
            ffi::lua_pushvalue(self.thread, CONTEXT);
        }
        self.enter(steps, hook)
    }

    /// Calls the function that lies below two values on the thread's stack.
    #[inline(always)]
    fn enter(&mut self, steps: i64, hook: Option<&mut Call>) -> Result<(), Box<Fault>> {
        self.meter.start(steps);
        self.meter.hook.set(hook.map_or(null_mut(), |hook| std::ptr::from_mut(hook).cast()));
        // SAFETY: the callers have pushed just that. No error and no panic passes `lua_pcall`.
        let status = unsafe { ffi::lua_pcall(self.thread, 2, 0, HANDLER) };
        self.meter.hook.set(null_mut());
        if status == ffi::LUA_OK && self.meter.spend(0) { Ok(()) } else { Err(self.fault(steps)) }
    }

    #[cold]
    fn fault(&mut self, steps: i64) -> Box<Fault> {
        let meter = &self.meter;
        let error = Args { state: self.thread, meter, at: WORKER + 1 };
        let is_greedy =
            meter.allocated.get() > meter.memory.get() || error.text() == Some("not enough memory");
        let message = match error.text() {
            _ if is_greedy => format!("it asked for more than {} MiB", meter.memory.get() >> 20),
            _ if !meter.spend(0) => {
                format!("it ran for more than {steps} steps. Does a loop not end?")
            }
            Some(text) => text.into(),
            None => format!("it raised {} as an error", error.describe()),
        };
        // SAFETY: this drops the error, if there is one.
        unsafe { ffi::lua_settop(self.thread, WORKER) };
        Box::new(Fault {
            message,
            place: meter.place.take(),
            ran_away: is_greedy || !meter.spend(0),
        })
    }
}

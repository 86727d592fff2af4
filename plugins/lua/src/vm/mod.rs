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
//! - **The context.** [`Meter::hook`] points to a [`Call`] only while `Vm::enter` holds that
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
mod enter;
mod keys;
mod layout;
mod meter;
mod order;
mod pins;
mod restore;
mod serial;
mod stack;
mod watch;

pub(crate) use capture::Scope;
pub(crate) use codegen::Chunk;
pub(crate) use enter::{LuaError, LuaResult};
pub(crate) use pins::{CHECKPOINT_CATEGORY, Pins};
pub(crate) use restore::Loss;
pub(crate) use serial::Serial;
pub(crate) use stack::{Args, Out, Ref};

use crate::call::Call;
use callbacks::{
    count_bytes, count_resume, count_step, native, record_location, run_work, track_free,
};
use meter::Meter;
use mlua::ffi::{self, lua_State};
use mlua::{Function, Lua, LuaOptions, StdLib, Table};
use pins::PinTables;
use std::ffi::c_int;
use std::ptr::null_mut;
use std::rc::Rc;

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

    /// Runs `work` with no limit on memory.
    pub fn unmetered<R>(&mut self, work: impl FnOnce(&mut Self) -> LuaResult<R>) -> LuaResult<R> {
        self.lua.set_memory_limit(0)?;
        let memory = self.meter.memory.replace(usize::MAX);
        let outcome = work(self);
        self.meter.memory.set(memory);
        self.lua.set_memory_limit(self.ceiling)?;
        outcome
    }
}

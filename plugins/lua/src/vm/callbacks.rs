//! The C functions that Luau calls. See the [module above](super) for why they are sound.

use super::layout::PROTOTYPE;
use super::order::is_object;
use super::stack::{NUT_TAG, QUAT_TAG, SPAWNED_TAG};
use super::{Args, Entry, Meter, Native, Out, Push};
use crate::call::{Call, Target};
use mlua::ffi::{self, lua_State};
use scurry::prelude::{NutId, Vec3};
use std::ffi::{CStr, c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The primitives that only runtime.luau gets.
pub(super) const PRIMITIVES: [(&str, Entry); 4] = [
    ("spend", Entry(spend)),
    ("upvalue", Entry(upvalue)),
    ("set_upvalue", Entry(set_upvalue)),
    ("set_metatables", Entry(set_metatables)),
];

pub(super) unsafe extern "C-unwind" fn native<N: Native>(state: *mut lua_State) -> c_int {
    // SAFETY: only a `Vm` has this function.
    let meter = unsafe { Meter::of(state) };
    // SAFETY: see "The context" in the module's comment.
    let mut hook = unsafe { meter.hook.get().as_mut() };
    let run = || N::run(&mut Args { state, meter, at: 0 }, hook.as_deref_mut());
    let outcome =
        catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| Err("the engine panicked".into()));
    meter.spend(hook.map_or(0, Call::take_charge));
    match outcome {
        Ok(output) => output.push(&mut Out(state)),
        // SAFETY: a C function may raise an error.
        Err(cause) => unsafe { raise(state, &format!("{}: {cause}", N::NAME)) },
    }
}

/// # Safety
/// `state` must be running, in a place where Luau expects errors.
#[cold]
pub(super) unsafe fn raise(state: *mut lua_State, message: &str) -> ! {
    // SAFETY: see above.
    unsafe {
        ffi::lua_rawcheckstack(state, 1);
        Out(state).text(message);
        ffi::lua_error(state)
    }
}

pub(super) unsafe extern "C-unwind" fn run_work(state: *mut lua_State) -> c_int {
    // SAFETY: no script can reach this function, and `protect` passes it just such a pointer.
    unsafe {
        (*ffi::lua_tolightuserdata(state, 1).cast::<&mut dyn FnMut(*mut lua_State)>())(state)
    };
    0
}

/// The interrupt callback, run at each call, return and loop iteration. Once the budget is spent it
/// raises an error every time, so `pcall` cannot keep a script running.
pub(super) unsafe extern "C-unwind" fn count_step(state: *mut lua_State, collector: c_int) {
    // SAFETY: only a `Vm` has this callback, and it may raise an error outside the collector.
    unsafe {
        if collector < 0 && !Meter::of(state).spend(1) {
            raise(state, "the budget is spent");
        }
    }
}

pub(super) unsafe extern "C-unwind" fn count_bytes(
    state: *mut lua_State,
    block: *mut c_void,
    old_size: usize,
    new_size: usize,
    _category: u8,
    kind: c_int,
    _tag: c_int,
) {
    // SAFETY: only a `Vm` has this callback.
    let meter = unsafe { Meter::of(state) };
    if kind == PROTOTYPE {
        meter.bindings.add(block.addr());
    }
    if meter.is_uncounted.get() {
        return;
    }
    meter.allocated.set(meter.allocated.get() + new_size.saturating_sub(old_size));
    if meter.allocated.get() > meter.memory.get() {
        meter.steps.set(-1);
    }
    if is_object(kind) {
        meter.serials.add(block.addr());
    }
}

pub(super) unsafe extern "C-unwind" fn track_free(state: *mut lua_State, block: *mut c_void) {
    // SAFETY: only a `Vm` has this callback.
    let meter = unsafe { Meter::of(state) };
    if !meter.serials.remove(block.addr()) {
        meter.bindings.remove(block.addr());
        meter.watches.note_free(block.addr());
    }
}

pub(super) unsafe extern "C-unwind" fn count_resume(coroutine: *mut lua_State) {
    // SAFETY: only a `Vm` has this callback.
    unsafe { Meter::of(coroutine) }.serials.resumed(coroutine.addr());
}

/// The error handler, which records the source location. It runs no Lua, so it needs no budget.
pub(super) unsafe extern "C-unwind" fn record_location(state: *mut lua_State) -> c_int {
    // SAFETY: only a `Vm` has this function, and it is running.
    unsafe { Meter::of(state).location.replace(innermost_script(state)) };
    1
}

/// The file and the line of the innermost script among the callers of the running function.
///
/// # Safety
/// `state` must be running.
pub(super) unsafe fn innermost_script(state: *mut lua_State) -> Option<(String, u32)> {
    // SAFETY: all zeros is a valid `lua_Debug`, and "sl" fills in the two fields that are read.
    unsafe {
        let mut frame = std::mem::zeroed();
        let mut location = |level| {
            (ffi::lua_getinfo(state, level, c"sl".as_ptr(), &mut frame) != 0).then(|| {
                let file = CStr::from_ptr(frame.source).to_str().ok()?.strip_prefix('@')?;
                Some((file.into(), frame.currentline.try_into().ok()?))
            })
        };
        (1..).map_while(&mut location).flatten().next()
    }
}

/// `spend(steps)`. If that overdraws the budget, the next call fails before it has done anything.
unsafe extern "C-unwind" fn spend(state: *mut lua_State) -> c_int {
    // SAFETY: only a `Vm` has this function, and any positive index may be read.
    unsafe { Meter::of(state).spend(ffi::lua_tonumber(state, 1).clamp(0.0, 1e15) as i64) };
    0
}

/// `upvalue(f, n)`: an upvalue's name and value, and whether any code assigns to it. Only then does
/// a clone of the function share the upvalue. For a C function the third result is nil.
unsafe extern "C-unwind" fn upvalue(state: *mut lua_State) -> c_int {
    // SAFETY: the function is checked to have that upvalue, and to be Lua's before it is cloned.
    // The comments give the stack.
    unsafe {
        let number = ffi::luaL_checkinteger_(state, 2);
        ffi::lua_settop(state, 2);
        let name = ffi::lua_getupvalue(state, 1, number);
        if name.is_null() {
            return 0;
        } else if ffi::lua_isLfunction(state, 1) == 0 {
            ffi::lua_pushstring_(state, name);
            ffi::lua_pushvalue(state, 3);
            return 2;
        }
        ffi::lua_clonefunction(state, 1); // f, n, value, clone
        ffi::lua_pushvalue(state, 4);
        ffi::lua_setupvalue(state, 4, number);
        ffi::lua_getupvalue(state, 1, number); // f, n, value, clone, what f now sees
        let is_shared = ffi::lua_rawequal(state, 4, 5) != 0;
        ffi::lua_pushvalue(state, 3);
        ffi::lua_setupvalue(state, 4, number);
        ffi::lua_pushstring_(state, name);
        ffi::lua_pushvalue(state, 3);
        Out(state).boolean(is_shared);
    }
    3
}

/// `set_upvalue(f, n, value)`, for an upvalue that `upvalue` found shared, or a C function's.
unsafe extern "C-unwind" fn set_upvalue(state: *mut lua_State) -> c_int {
    // SAFETY: Luau checks the function and the number, and the value is on top.
    unsafe {
        ffi::lua_settop(state, 3);
        ffi::lua_setupvalue(state, 1, ffi::luaL_checkinteger_(state, 2));
    }
    0
}

/// `set_metatables(of_vectors, of_nuts, of_rotations)`, called once. Returns `NutId::NONE`.
unsafe extern "C-unwind" fn set_metatables(state: *mut lua_State) -> c_int {
    let out = &mut Out(state);
    // SAFETY: the three are checked to be tables. Each call takes its table from the top.
    unsafe {
        (1..=3).for_each(|at| ffi::luaL_checktype(state, at, ffi::LUA_TTABLE));
        ffi::lua_settop(state, 3);
        ffi::lua_setuserdatametatable(state, QUAT_TAG);
        ffi::lua_setlightuserdataname(state, NUT_TAG, c"Nut".as_ptr());
        ffi::lua_setlightuserdataname(state, SPAWNED_TAG, c"Nut".as_ptr());
        out.vector(Vec3::ZERO);
        ffi::lua_pushvalue(state, 1);
        ffi::lua_setmetatable(state, -2);
        out.target(Target::Nut(NutId::NONE));
        ffi::lua_pushvalue(state, 2);
        ffi::lua_setmetatable(state, -2);
    }
    1
}

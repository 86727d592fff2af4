//! Direct access to Luau's structures, where its C API has no function or costs too much.
//!
//! The layouts are those of the Luau version that Cargo.toml pins, on a 64-bit target. The tests
//! compare what is read here with what the C API gives.

use mlua::ffi::{self, lua_State};
use std::ffi::{c_int, c_void};

/// The type of a function's prototype, as the allocation callback gets it.
pub(super) const PROTOTYPE: c_int = 15;

/// Where a state keeps its code generation context: just after its callbacks.
///
/// # Safety
/// `state` must be alive.
pub(super) unsafe fn codegen_context(state: *mut lua_State) -> *mut *mut c_void {
    // SAFETY: both are fields of the state's `global_State`.
    unsafe { ffi::lua_callbacks(state).add(1).cast() }
}

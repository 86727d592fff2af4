//! Direct access to Luau's structures, where its C API has no function or costs too much.
//!
//! The layouts are those of the Luau version that Cargo.toml pins, on a 64-bit little-endian
//! target. The test compares what is read here with what the C API gives.

use mlua::ffi::{self, lua_State};
use scurry::prelude::Vec3;
use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;
use std::ptr::with_exposed_provenance_mut;

const _: () = assert!(usize::BITS == 64 && cfg!(target_endian = "little"));

/// The type of a function's prototype, as the allocation callback gets it.
pub(super) const PROTOTYPE: c_int = 15;

/// Luau's `TValue`. Luau initialises only the fields that a value's type uses.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Slot {
    bits: MaybeUninit<u64>,
    /// A vector's z, or the tag of light userdata.
    extra: MaybeUninit<u32>,
    pub kind: c_int,
}

/// An entry of a table's hash part. The upper bits of the key's `kind` link it to another entry.
#[repr(C)]
struct Node {
    value: Slot,
    key: Slot,
}

/// The start of Luau's `LuaTable`. The two parts are replaced when the table is rehashed.
#[repr(C)]
pub(super) struct RawTable {
    _flags: [u8; 6],
    log_nodes: u8,
    _node_mask: u8,
    array_size: c_int,
    _last_free: c_int,
    pub metatable: *mut Self,
    array: *mut Slot,
    nodes: *mut Node,
}

/// Luau's `TString`, whose bytes follow it.
#[repr(C)]
struct RawString {
    _header: [u32; 5],
    len: u32,
}

/// Luau's `lua_State`.
#[repr(C)]
struct Thread {
    _header: usize,
    top: *mut Slot,
    base: *mut Slot,
    _global: usize,
    frame: *const Frame,
    _rest: [usize; 11],
    data: *mut c_void,
}

/// The start of Luau's `CallInfo`.
#[repr(C)]
struct Frame {
    _base_and_function: [usize; 2],
    limit: *mut Slot,
}

/// Where a state keeps its code generation context: just after its callbacks.
///
/// # Safety
/// `state` must be alive.
pub(super) unsafe fn codegen_context(state: *mut lua_State) -> *mut *mut c_void {
    // SAFETY: both are fields of the state's `global_State`.
    unsafe { ffi::lua_callbacks(state).add(1).cast() }
}

/// As `lua_getthreaddata`.
///
/// # Safety
/// `state` must be alive.
#[inline(always)]
pub(super) unsafe fn thread_data(state: *mut lua_State) -> *mut c_void {
    // SAFETY: see above.
    unsafe { (*state.cast::<Thread>()).data }
}

impl Slot {
    pub const NIL: Self = Self::new(ffi::LUA_TNIL, 0, 0);
    const NONE: Self = Self::new(ffi::LUA_TNONE, 0, 0);

    #[inline(always)]
    const fn new(kind: c_int, bits: u64, extra: u32) -> Self {
        Self { bits: MaybeUninit::new(bits), extra: MaybeUninit::new(extra), kind }
    }

    #[inline(always)]
    pub fn of_boolean(boolean: bool) -> Self {
        Self::new(ffi::LUA_TBOOLEAN, boolean.into(), 0)
    }

    #[inline(always)]
    pub fn of_number(number: f64) -> Self {
        Self::new(ffi::LUA_TNUMBER, number.to_bits(), 0)
    }

    #[inline(always)]
    pub fn of_vector(vector: Vec3) -> Self {
        let [x, y, z] = vector.to_array().map(f32::to_bits);
        Self::new(ffi::LUA_TVECTOR, u64::from(y) << 32 | u64::from(x), z)
    }

    #[inline(always)]
    pub fn of_light(bits: u64, tag: c_int) -> Self {
        Self::new(ffi::LUA_TLIGHTUSERDATA, bits, tag as u32)
    }

    /// The value at an index of the running function's stack. Past the top, its type is `LUA_TNONE`.
    ///
    /// # Safety
    /// `state` must be alive, and `at` positive.
    #[inline(always)]
    pub unsafe fn at<'a>(state: *mut lua_State, at: c_int) -> &'a Self {
        debug_assert!(at > 0);
        // SAFETY: the values from the base to the top are initialised.
        unsafe {
            let thread = state.cast::<Thread>();
            let slot = (*thread).base.wrapping_add(at as usize - 1);
            if slot < (*thread).top { &*slot } else { &Self::NONE }
        }
    }

    /// Pushes the value. It may raise an error, if the stack cannot grow.
    ///
    /// # Safety
    /// `state` must be alive. For a collectable value it must be running, since only then does the
    /// collector look at its stack again, and the value must be alive.
    #[inline(always)]
    pub unsafe fn push(self, state: *mut lua_State) {
        // SAFETY: there is room below the frame's limit.
        unsafe {
            let thread = state.cast::<Thread>();
            if (*thread).top >= (*(*thread).frame).limit {
                std::hint::cold_path();
                ffi::lua_rawcheckstack(state, 1);
            }
            (*thread).top.write(self);
            (*thread).top = (*thread).top.add(1);
        }
    }

    #[inline(always)]
    pub fn is_nil(&self) -> bool {
        self.kind <= ffi::LUA_TNIL
    }

    #[inline(always)]
    fn bits_of(&self, kind: c_int) -> Option<u64> {
        // SAFETY: the callers name only types that fill `bits`.
        (self.kind == kind).then(|| unsafe { self.bits.assume_init() })
    }

    #[inline(always)]
    pub fn boolean(&self) -> Option<bool> {
        // SAFETY: a boolean is an `int` at the start of `bits`.
        (self.kind == ffi::LUA_TBOOLEAN).then(|| unsafe { *self.bits.as_ptr().cast::<u32>() } != 0)
    }

    #[inline(always)]
    pub fn number(&self) -> Option<f64> {
        self.bits_of(ffi::LUA_TNUMBER).map(f64::from_bits)
    }

    #[inline(always)]
    pub fn integer(&self) -> Option<i64> {
        self.bits_of(ffi::LUA_TINTEGER).map(u64::cast_signed)
    }

    #[inline(always)]
    pub fn vector(&self) -> Option<Vec3> {
        // SAFETY: a vector's three floats are `bits` and `extra`.
        (self.kind == ffi::LUA_TVECTOR)
            .then(|| Vec3::from(unsafe { std::ptr::from_ref(self).cast::<[f32; 3]>().read() }))
    }

    /// The bits and the tag of light userdata.
    #[inline(always)]
    pub fn light(&self) -> Option<(u64, c_int)> {
        // SAFETY: light userdata has a tag.
        Some((self.bits_of(ffi::LUA_TLIGHTUSERDATA)?, unsafe { self.extra.assume_init() } as c_int))
    }

    /// The address of a collectable value.
    #[inline(always)]
    pub fn address(&self) -> Option<usize> {
        self.bits_of(self.kind.max(ffi::LUA_TSTRING)).map(|bits| bits as usize)
    }

    #[inline(always)]
    pub fn table(&self) -> Option<*mut RawTable> {
        self.bits_of(ffi::LUA_TTABLE).map(|bits| with_exposed_provenance_mut(bits as usize))
    }

    /// # Safety
    /// If the value is a string, that must stay alive for `'a`.
    #[inline(always)]
    pub unsafe fn bytes<'a>(&self) -> Option<&'a [u8]> {
        let address = self.bits_of(ffi::LUA_TSTRING)? as usize;
        let string = with_exposed_provenance_mut::<RawString>(address);
        // SAFETY: see above. Strings never move or change.
        Some(unsafe { std::slice::from_raw_parts(string.add(1).cast(), (*string).len as usize) })
    }
}

/// A reference to a table must end before the next call into Luau that may change or collect it.
impl RawTable {
    /// The values of the keys from 1 on. Any may be nil.
    #[inline(always)]
    pub fn array(&self) -> &[Slot] {
        if self.array_size == 0 {
            return &[];
        }
        // SAFETY: the part has that size.
        unsafe { std::slice::from_raw_parts(self.array, self.array_size as usize) }
    }

    /// # Safety
    /// A collectable value may be stored only if the collector has not run since the table was made.
    #[inline(always)]
    pub unsafe fn array_mut(&mut self) -> &mut [Slot] {
        if self.array_size == 0 {
            return &mut [];
        }
        // SAFETY: the part has that size.
        unsafe { std::slice::from_raw_parts_mut(self.array, self.array_size as usize) }
    }

    #[inline(always)]
    fn nodes(&self) -> &[Node] {
        // SAFETY: the part has that size. A table with none points to one empty node.
        unsafe { std::slice::from_raw_parts(self.nodes, 1 << self.log_nodes) }
    }

    /// The entries that the hash part has room for.
    #[inline(always)]
    pub fn hash_size(&self) -> usize {
        self.nodes().len()
    }

    /// The addresses of the array part and the hash part.
    pub fn parts(&self) -> [usize; 2] {
        [self.array.addr(), self.nodes.addr()]
    }

    /// The keys of the array part, in ascending order.
    #[inline(always)]
    pub fn array_keys(&self) -> impl Iterator<Item = Slot> {
        let entries = self.array().iter().zip(1_u32..);
        entries.filter(|(value, _)| !value.is_nil()).map(|(_, key)| Slot::of_number(key.into()))
    }

    /// The keys of the hash part, in an order that depends on addresses.
    #[inline(always)]
    pub fn hash_keys(&self) -> impl Iterator<Item = Slot> {
        let entries = self.nodes().iter().filter(|node| !node.value.is_nil());
        entries.map(|Node { key, .. }| Slot { kind: key.kind & 0xf, ..*key })
    }

    #[inline(always)]
    pub fn keys(&self) -> impl Iterator<Item = Slot> {
        self.array_keys().chain(self.hash_keys())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use mlua::{Lua, Table};

    #[test]
    fn direct_access_agrees_with_the_c_api() {
        let lua = Lua::new();
        let source =
            "local it = { 1, nil, 3, [true] = 1, [false] = 1, [-0.5] = 1, [''] = 1, gone = 1,
            ['a longer key'] = 1, [vector.create(1, 2, 3)] = 1, [print] = 1, [{}] = 1 }
            it.gone = nil return setmetatable(it, {})";
        let table: Table = lua.load(source).eval().unwrap();
        let mut agreements = Vec::new();
        // SAFETY: this runs protected, with the table at index 1.
        let compare = |state| unsafe {
            let raw = &*Slot::at(state, 1).table().unwrap();
            let (keys, mut place) = (Vec::from_iter(raw.keys()), 0);
            agreements.push(keys.len() == 10);
            agreements.push(raw.metatable.addr() == ffi::lua_getmetatablepointer(state, 1).addr());
            for key in keys {
                place = ffi::lua_rawiter(state, 1, place);
                key.push(state);
                let (mut len, vector) = (0, ffi::lua_tovector(state, 2).cast::<[f32; 3]>());
                agreements.push(match ffi::lua_type(state, 2) {
                    ffi::LUA_TNUMBER => key.number() == Some(ffi::lua_tonumber(state, 2)),
                    ffi::LUA_TBOOLEAN => key.boolean() == Some(ffi::lua_toboolean(state, 2) != 0),
                    ffi::LUA_TVECTOR => key.vector() == Some(Vec3::from(*vector)),
                    ffi::LUA_TSTRING => {
                        let start = ffi::lua_tolstring(state, 2, &mut len).cast();
                        key.bytes() == Some(std::slice::from_raw_parts(start, len))
                    }
                    _ => key.address() == Some(ffi::lua_topointer(state, 2).addr()),
                });
                agreements.push(ffi::lua_rawequal(state, 2, 4) != 0);
                ffi::lua_settop(state, 1);
            }
            agreements.push(Slot::at(state, 2).kind == ffi::LUA_TNONE);
            // More than a frame has room for.
            (0..1000).for_each(|_| Slot::of_light(7, 2).push(state));
            agreements.push(ffi::lua_lightuserdatatag(state, 1001) == 2);
            agreements.push(ffi::lua_tolightuserdata(state, 1001).addr() == 7);
            ffi::lua_settop(state, 0);
            ffi::lua_setthreaddata(state, state.cast());
            agreements.push(thread_data(state) == state.cast());
            ffi::lua_setthreaddata(state, std::ptr::null_mut());
        };
        // SAFETY: see above.
        unsafe { lua.exec_raw::<()>(table, compare) }.unwrap();
        assert_eq!(agreements, [true; 26]);
    }
}

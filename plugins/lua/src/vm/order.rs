//! Hides addresses from scripts, both in table iteration order and in the text of an object.
//!
//! A table whose keys Luau hashes by value uses Luau's own loop. Any other is iterated in sorted
//! order: numbers, strings and the like by value, and then objects by their [`Serial`].
//! See the [module above](super) for why this is sound.

use super::callbacks::raise;
use super::{Args, Entry, Meter, Out, Serial};
use crate::call::Target;
use mlua::ffi::{self, lua_State};
use std::ffi::{CStr, c_int};
use std::ops::ControlFlow;

/// The primitives that only runtime.luau gets.
pub(super) const PRIMITIVES: [(&str, Entry); 5] = [
    ("next", Entry(next)),
    ("make_ordered", Entry(make_ordered)),
    ("name_objects", Entry(name_objects)),
    ("number_object", Entry(number_object)),
    ("is_own", Entry(is_own)),
];

/// The step cost of sorting one key, and the number of keys that one step of a search covers.
const SORT_STEPS: i64 = 4;
const SEARCHED_PER_STEP: i64 = 8;

/// The sort key of a table key.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank<'a> {
    /// A float's bits, transformed to sort in numeric order.
    Number(i64),
    Integer(i64),
    Text(&'a [u8]),
    Bool(bool),
    Vector([u32; 3]),
    Nut(u64),
    Spawned(u64),
    Object(Serial),
}

/// Whether the values of a type get a [`Serial`].
#[inline(always)]
pub(super) fn is_object(kind: c_int) -> bool {
    matches!(kind, ffi::LUA_TTABLE | ffi::LUA_TFUNCTION | ffi::LUA_TTHREAD | ffi::LUA_TBUFFER)
}

impl<'a> Args<'a> {
    /// # Safety
    /// `state` must be a running thread of a `Vm`.
    #[inline(always)]
    unsafe fn at(state: *mut lua_State, at: c_int) -> Self {
        // SAFETY: see above.
        Self { state, meter: unsafe { Meter::of(state) }, at }
    }

    fn address(&self) -> usize {
        // SAFETY: the state is running, and any positive index may be read.
        unsafe { ffi::lua_topointer(self.state, self.at).addr() }
    }

    /// Whether Luau's hash of the value differs between runs or between machines.
    #[inline(always)]
    fn is_unordered(&self) -> bool {
        match self.kind() {
            ffi::LUA_TLIGHTUSERDATA => matches!(self.target(), Some(Target::Spawned(_))),
            kind => kind == ffi::LUA_TUSERDATA || is_object(kind),
        }
    }

    /// # Safety
    /// Raises an error for a rotation. Rotations are made too often to get serial numbers.
    unsafe fn rank(&self) -> Rank<'a> {
        match (self.kind(), self.target()) {
            (_, Some(Target::Nut(id))) => Rank::Nut(id.into()),
            (_, Some(Target::Spawned(number))) => Rank::Spawned(number),
            (ffi::LUA_TNUMBER, _) => {
                let bits = self.number().unwrap_or_default().to_bits() as i64;
                Rank::Number(if bits < 0 { bits ^ i64::MAX } else { bits })
            }
            // SAFETY: the value is an integer, and the flag may be null.
            (ffi::LUA_TINTEGER, _) => Rank::Integer(unsafe {
                ffi::lua_tointeger64(self.state, self.at, std::ptr::null_mut())
            }),
            (ffi::LUA_TSTRING, _) => Rank::Text(self.bytes().unwrap_or_default()),
            (ffi::LUA_TBOOLEAN, _) => Rank::Bool(self.boolean().unwrap_or_default()),
            (ffi::LUA_TVECTOR, _) => {
                Rank::Vector(self.vector().unwrap_or_default().to_array().map(f32::to_bits))
            }
            (kind, _) if is_object(kind) => Rank::Object(self.meter.serials.get(self.address())),
            // SAFETY: see above.
            _ => unsafe {
                raise(self.state, "a table with a rotation for a key has no order to be walked in")
            },
        }
    }

    /// Visits a table's keys from iterator position `place` on, each with its own position.
    ///
    /// # Safety
    /// The value must be a table, and `visit` must leave it and the stack as they are.
    #[inline(always)]
    unsafe fn each_key(
        &self,
        mut place: c_int,
        mut visit: impl FnMut(Self, c_int) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        // SAFETY: see above. Each turn pops the key and the value that it has pushed.
        unsafe {
            let top = ffi::lua_gettop(self.state);
            while let after @ 0.. = ffi::lua_rawiter(self.state, self.at, place) {
                let flow = visit(Self { at: top + 1, ..*self }, after - 1);
                ffi::lua_settop(self.state, top);
                flow?;
                place = after;
            }
        }
        ControlFlow::Continue(())
    }

    /// As [`each_key`](Self::each_key), for the [unordered](Self::is_unordered) keys. It skips the
    /// table's list, so an ordinary list costs nothing.
    #[inline(always)]
    unsafe fn each_unordered_key(
        &self,
        mut visit: impl FnMut(Self, c_int) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        // SAFETY: as for `each_key`. Luau keeps the keys from 1 to the length in the first places.
        unsafe {
            self.each_key(ffi::lua_objlen_(self.state, self.at), |key, place| {
                if key.is_unordered() { visit(key, place) } else { ControlFlow::Continue(()) }
            })
        }
    }

    /// Whether a `for` over the value iterates its keys directly, with no metamethod.
    fn is_iterated(&self) -> bool {
        // SAFETY: this runs protected. A field that is found is popped.
        let has = |name: &CStr| unsafe {
            let is_found = ffi::luaL_getmetafield_(self.state, self.at, name.as_ptr()) != 0;
            ffi::lua_pop(self.state, is_found.into());
            is_found
        };
        // SAFETY: any positive index may be read.
        let is_plain = || unsafe { ffi::lua_getmetatablepointer(self.state, self.at).is_null() };
        self.is_table() && (is_plain() || !(has(c"__iter") || has(c"__call")))
    }
}

/// `next(table, key)`: the value-hashed keys in Luau's order, and then the other keys sorted.
/// Sorting all keys would make an emptiness test as slow as a full iteration.
unsafe extern "C-unwind" fn next(state: *mut lua_State) -> c_int {
    // SAFETY: only a `Vm` has this function. The table is checked, and the key is on top whenever
    // `lua_next` is called.
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
        ffi::lua_settop(state, 2);
        let (table, key) = (Args::at(state, 1), Args::at(state, 2));
        let last = key.is_unordered().then(|| key.rank());
        while last.is_none() && ffi::lua_next(state, 1) != 0 {
            if !key.is_unordered() {
                return 2;
            }
            ffi::lua_pop(state, 1);
        }
        let (mut least, mut searched) = (None, 0);
        _ = table.each_unordered_key(|key, place| {
            let found = (key.rank(), place);
            if Some(found.0) > last && least.is_none_or(|least| found < least) {
                least = Some(found);
            }
            searched += 1;
            ControlFlow::Continue(())
        });
        table.meter.spend(searched / SEARCHED_PER_STEP);
        let Some((_, place)) = least else {
            Out(state).nil();
            return 1;
        };
        ffi::lua_rawiter(state, 1, place);
    }
    2
}

/// `make_ordered(next, walk)` gives [`ordered`]. `walk(table, keys)` must give a generator.
unsafe extern "C-unwind" fn make_ordered(state: *mut lua_State) -> c_int {
    // SAFETY: the two upvalues are on top.
    unsafe {
        ffi::lua_settop(state, 2);
        ffi::lua_pushcclosure(state, ordered, 2);
    }
    1
}

/// `__ordered`: maps a `for` loop's generator, state and control to deterministic ones.
unsafe extern "C-unwind" fn ordered(state: *mut lua_State) -> c_int {
    // SAFETY: only `make_ordered` makes this function, with two upvalues. `table` is checked to be
    // one. It keeps the strings in `keys` alive, and no Lua runs until those have been used.
    unsafe {
        ffi::lua_settop(state, 3);
        let is_next = ffi::lua_rawequal(state, 1, ffi::lua_upvalueindex(1)) != 0;
        let table = Args::at(state, if is_next { 2 } else { 1 });
        let is_iterated = table.is_iterated();
        if !(is_iterated || is_next && table.is_table())
            || is_next && !(Args { at: 3, ..table }).is_nil()
        {
            return 3;
        } else if table.each_unordered_key(|_, _| ControlFlow::Break(())).is_continue() {
            // The bare table gets Luau's fastest loop.
            ffi::lua_settop(state, if is_iterated { table.at } else { 3 });
            return if is_iterated { 1 } else { 3 };
        }
        let mut keys = Vec::new();
        _ = table.each_key(0, |key, place| {
            keys.push((key.rank(), place));
            ControlFlow::Continue(())
        });
        keys.sort_unstable();
        table.meter.spend(SORT_STEPS * keys.len() as i64);
        ffi::lua_pushvalue(state, ffi::lua_upvalueindex(2));
        ffi::lua_pushvalue(state, table.at);
        ffi::lua_createtable(state, keys.len() as c_int, 0);
        for ((_, place), at) in keys.into_iter().zip(1..) {
            if ffi::lua_rawiter(state, table.at, place) >= 0 {
                ffi::lua_pop(state, 1);
                ffi::lua_rawseti_(state, -2, at);
            }
        }
        ffi::lua_call(state, 2, 1);
    }
    1
}

/// `name_objects(...)` returns its arguments, with each object replaced by its type and serial.
unsafe extern "C-unwind" fn name_objects(state: *mut lua_State) -> c_int {
    // SAFETY: only a `Vm` has this function. Each turn leaves the stack as high as it found it.
    unsafe {
        let count = ffi::lua_gettop(state);
        for value in (1..=count).map(|at| Args::at(state, at)).filter(|it| is_object(it.kind())) {
            if ffi::luaL_getmetafield_(state, value.at, c"__tostring".as_ptr()) == 0 {
                let kind = CStr::from_ptr(ffi::lua_typename(state, value.kind())).to_string_lossy();
                let Serial(number) = value.meter.serials.get(value.address());
                Out(state).text(&format!("{kind}: {number:#018x}"));
                ffi::lua_replace(state, value.at);
            }
            ffi::lua_settop(state, count);
        }
        count
    }
}

/// `number_object(value)` gives a serial to an object that Luau made before numbering began.
unsafe extern "C-unwind" fn number_object(state: *mut lua_State) -> c_int {
    // SAFETY: only a `Vm` has this function.
    let value = unsafe { Args::at(state, 1) };
    if is_object(value.kind()) {
        value.meter.serials.add(value.address());
    }
    0
}

/// `is_own(value)`: whether the running file made the object, or with no file running, any nut.
unsafe extern "C-unwind" fn is_own(state: *mut lua_State) -> c_int {
    // SAFETY: only a `Vm` has this function.
    let value = unsafe { Args::at(state, 1) };
    Out(state).boolean(is_object(value.kind()) && value.meter.serials.is_own(value.address()));
    1
}

//! Hides addresses and a table's history from scripts, in iteration order and in an object's text.
//!
//! A list uses Luau's own loop. Any other table is iterated in the order of its keys' ranks.
//! See the [module above](super) for why this is sound.

use super::keys::{advance, rank};
use super::layout::Slot;
use super::watch::{add_key, unwatched};
use super::{Args, Entry, Meter, Out, Serial};
use mlua::ffi::{self, lua_State};
use std::ffi::{CStr, c_int};

/// The primitives that only runtime.luau gets.
pub(super) const PRIMITIVES: [(&str, Entry); 5] = [
    ("unwatched", Entry(unwatched)),
    ("make_ordered", Entry(make_ordered)),
    ("name_objects", Entry(name_objects)),
    ("number_object", Entry(number_object)),
    ("is_own", Entry(is_own)),
];

/// The number of keys that one step of a search covers.
const SEARCHED_PER_STEP: i64 = 8;

/// `next` searches a table of up to this many keys each time, and keeps a cursor for a larger one.
const MAX_SEARCHED: i64 = 16;

/// Whether the values of a type get a [`Serial`].
#[inline(always)]
pub(super) fn is_object(kind: c_int) -> bool {
    matches!(kind, ffi::LUA_TTABLE | ffi::LUA_TFUNCTION | ffi::LUA_TTHREAD | ffi::LUA_TBUFFER)
}

impl Args<'_> {
    /// # Safety
    /// `state` must be a running thread of a `Vm`.
    #[inline(always)]
    pub(super) unsafe fn at(state: *mut lua_State, at: c_int) -> Self {
        // SAFETY: see above.
        Self { state, meter: unsafe { Meter::of(state) }, at }
    }

    #[inline(always)]
    pub(super) fn address(&self) -> usize {
        self.slot().address().unwrap_or_default()
    }

    /// Whether a table has no keys but whole numbers up to its length, which Luau visits in order.
    ///
    /// # Safety
    /// The value must be a table.
    #[inline(always)]
    unsafe fn is_list(&self) -> bool {
        // SAFETY: see above. Luau keeps the keys from 1 to the length in the first places. An entry
        // that is found is popped.
        unsafe {
            let length = ffi::lua_objlen_(self.state, self.at);
            let has_more = ffi::lua_rawiter(self.state, self.at, length) >= 0;
            if has_more {
                ffi::lua_pop(self.state, 2);
            }
            !has_more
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
        self.is_table() && !(self.has_metatable() && (has(c"__iter") || has(c"__call")))
    }
}

/// `next(table, key)`: the entry with the least key after `key`.
///
/// Its first upvalue maps each large table that the running hook is walking to a cursor, or to `true`
/// after a single step. No cursor outlasts its hook, so none is missing after a load.
unsafe extern "C-unwind" fn next(state: *mut lua_State) -> c_int {
    let cursors = ffi::lua_upvalueindex(1);
    // SAFETY: only `make_ordered` makes this function, with a table that no script can reach. The
    // argument is checked to be a table. The comments give the stack.
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
        ffi::lua_settop(state, 2);
        let (table, key) = (Args::at(state, 1), Args::at(state, 2));
        let last = (!key.is_nil()).then(|| rank(state, key.slot()));
        if !table.meter.has_cursors.replace(true) {
            ffi::lua_cleartable(state, cursors);
        }
        ffi::lua_pushvalue(state, 1);
        let known = ffi::lua_rawget(state, cursors); // table, key, cursor
        let remember = || {
            ffi::lua_pushvalue(state, 1);
            ffi::lua_pushvalue(state, 3);
            table.meter.uncounted(|| ffi::lua_rawset(state, cursors));
        };
        if known != ffi::LUA_TNIL {
            if last.is_none() || known == ffi::LUA_TBOOLEAN {
                if last.is_some() {
                    table.push_cursor()
                } else {
                    Out(state).nil()
                }
                ffi::lua_replace(state, 3);
                remember();
            }
            if let Some(last) = last {
                return Args::at(state, 3).push_entry_after(last);
            }
        }
        let watched = if last.is_none() { table.least_watched() } else { None };
        let least = if let Some(least) = watched {
            least
        } else if last.is_none() && table.is_list() {
            table.raw_table().array_keys().next().unwrap_or(Slot::NIL)
        } else {
            let (mut least, mut searched) = (None, 0);
            table.raw_table().keys().for_each(|key| {
                let rank = rank(state, &key);
                if least.is_none_or(|(least, _)| rank < least) && Some(rank) > last {
                    least = Some((rank, key));
                }
                searched += 1;
            });
            table.meter.spend(searched / SEARCHED_PER_STEP);
            if searched > MAX_SEARCHED && last.is_some() {
                Out(state).boolean(true);
                ffi::lua_replace(state, 3);
                remember();
            } else if searched > MAX_SEARCHED {
                table.note_search();
            }
            least.map_or(Slot::NIL, |(_, key)| key)
        };
        least.push(state);
        least.push(state);
        // No key is nil, so at the end this leaves two nils, of which one is returned.
        if ffi::lua_rawget(state, 1) == ffi::LUA_TNIL { 1 } else { 2 }
    }
}

/// `next` for a caller that only asks whether there is a key: see `compile`. Its upvalue is `next`.
unsafe extern "C-unwind" fn any_key(state: *mut lua_State) -> c_int {
    // SAFETY: only `make_ordered` makes this function. The arguments are passed on as they are.
    unsafe {
        let count = ffi::lua_gettop(state);
        if let Some(table) = Slot::at(state, 1).table().filter(|_| Slot::at(state, 2).is_nil()) {
            // Like `next`, it ends the walk that a cursor belongs to.
            let has_cursor = Meter::of(state).has_cursors.get() && {
                ffi::lua_pushvalue(state, 1);
                ffi::lua_rawget(state, ffi::lua_upvalueindex(2)) != ffi::LUA_TNIL
            };
            // Only if `false` is a key does it matter which key is the least.
            Out(state).boolean(false);
            if ffi::lua_rawget(state, 1) == ffi::LUA_TNIL && !has_cursor {
                let is_empty = (*table).hash_keys().chain((*table).array_keys()).next().is_none();
                if is_empty { Slot::NIL } else { Slot::of_boolean(true) }.push(state);
                return 1;
            }
        }
        ffi::lua_settop(state, count);
        ffi::lua_pushvalue(state, ffi::lua_upvalueindex(1));
        ffi::lua_insert(state, 1);
        ffi::lua_call(state, count, 1);
    }
    1
}

/// `__any(f)`: `f`, unless that is the first upvalue, `next`. Then it is the second, [`any_key`].
unsafe extern "C-unwind" fn any(state: *mut lua_State) -> c_int {
    // SAFETY: only `make_ordered` makes this function, with two upvalues.
    unsafe {
        ffi::lua_settop(state, 1);
        if ffi::lua_rawequal(state, 1, ffi::lua_upvalueindex(1)) != 0 {
            ffi::lua_pushvalue(state, ffi::lua_upvalueindex(2));
        }
    }
    1
}

/// `make_ordered(cursors)` gives [`next`], [`ordered`] and [`any`]. `cursors` has weak keys.
unsafe extern "C-unwind" fn make_ordered(state: *mut lua_State) -> c_int {
    let copy = |at| {
        // SAFETY: the indices are those of the values below.
        unsafe { ffi::lua_pushvalue(state, at) }
    };
    // SAFETY: the table is checked, and each closure's upvalues are on top.
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
        ffi::lua_settop(state, 1);
        copy(1);
        ffi::lua_newtable(state); // cursors, cursors, watcher
        ffi::lua_pushcfunction(state, add_key);
        ffi::lua_rawsetfield(state, 3, c"__newindex".as_ptr());
        Meter::of(state).watches.watcher.set(Slot::at(state, 3).table().unwrap_unchecked());
        ffi::lua_pushcclosured(state, next, c"next".as_ptr(), 2); // cursors, next
        copy(2);
        ffi::lua_pushcfunction(state, advance);
        ffi::lua_pushcclosure(state, ordered, 2);
        [2, 2, 1].into_iter().for_each(copy);
        ffi::lua_pushcclosure(state, any_key, 2);
        ffi::lua_pushcclosure(state, any, 2);
    }
    3
}

/// `__ordered`: maps a `for` loop's generator, state and control to deterministic ones.
unsafe extern "C-unwind" fn ordered(state: *mut lua_State) -> c_int {
    // SAFETY: only `make_ordered` makes this function, with two upvalues. `table` is checked to be
    // one.
    unsafe {
        ffi::lua_settop(state, 3);
        let is_next = ffi::lua_rawequal(state, 1, ffi::lua_upvalueindex(1)) != 0;
        let table = Args::at(state, if is_next { 2 } else { 1 });
        let is_iterated = table.is_iterated();
        if !(is_iterated || is_next && table.is_table())
            || is_next && !(Args { at: 3, ..table }).is_nil()
        {
            return 3;
        } else if is_iterated && table.is_list() {
            // The bare table gets Luau's fastest loop.
            ffi::lua_settop(state, table.at);
            return 1;
        }
        ffi::lua_pushvalue(state, ffi::lua_upvalueindex(2));
        table.push_cursor();
    }
    2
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

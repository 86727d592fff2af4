//! Hides addresses and a table's history from scripts, in iteration order and in an object's text.
//!
//! A list uses Luau's own loop. Any other table is iterated in the order of its keys' [`Rank`].
//! See the [module above](super) for why this is sound.

use super::callbacks::raise;
use super::{Args, Entry, Meter, Out, Serial};
use crate::rank::Rank;
use mlua::ffi::{self, lua_State};
use std::ffi::{CStr, c_int};

/// The primitives that only runtime.luau gets.
pub(super) const PRIMITIVES: [(&str, Entry); 4] = [
    ("make_ordered", Entry(make_ordered)),
    ("name_objects", Entry(name_objects)),
    ("number_object", Entry(number_object)),
    ("is_own", Entry(is_own)),
];

/// The step cost of sorting one key, and the number of keys that one step of a search covers.
const SORT_STEPS: i64 = 1;
const SEARCHED_PER_STEP: i64 = 8;

/// `next` searches a table of up to this many keys each time, and keeps a cursor for a larger one.
const MAX_SEARCHED: i64 = 16;

/// A cursor is a list of a table, the index of the key that comes next, and the sorted keys.
const SUBJECT: c_int = 1;
const POSITION: c_int = 2;
const FIRST_KEY: c_int = 3;

/// Whether the values of a type get a [`Serial`].
#[inline(always)]
pub(super) fn is_object(kind: c_int) -> bool {
    matches!(kind, ffi::LUA_TTABLE | ffi::LUA_TFUNCTION | ffi::LUA_TTHREAD | ffi::LUA_TBUFFER)
}

impl<'a> Args<'a> {
    /// # Safety
    /// `state` must be a running thread of a `Vm`.
    #[inline(always)]
    pub(super) unsafe fn at(state: *mut lua_State, at: c_int) -> Self {
        // SAFETY: see above.
        Self { state, meter: unsafe { Meter::of(state) }, at }
    }

    #[inline(always)]
    pub(super) fn address(&self) -> usize {
        // SAFETY: the state is running, and any positive index may be read.
        unsafe { ffi::lua_topointer(self.state, self.at).addr() }
    }

    /// # Safety
    /// Raises an error for a rotation. Rotations are made too often to get serial numbers.
    #[inline(always)]
    unsafe fn rank(&self) -> Rank<'a> {
        if let Some(text) = self.bytes() {
            return Rank::text(text);
        }
        match self.kind() {
            ffi::LUA_TNUMBER => Rank::number(self.number().unwrap_or_default()),
            ffi::LUA_TINTEGER => Rank::integer(self.integer()),
            ffi::LUA_TBOOLEAN => Rank::boolean(self.boolean().unwrap_or_default()),
            ffi::LUA_TVECTOR => Rank::vector(self.vector().unwrap_or_default()),
            kind if is_object(kind) => Rank::object(self.meter.serials.get(self.address())),
            _ => match self.target() {
                Some(target) => Rank::target(target),
                // SAFETY: see above.
                None => unsafe {
                    let cause = "a table with a rotation for a key has no order to be walked in";
                    raise(self.state, cause)
                },
            },
        }
    }

    /// Visits the rank of each of a table's keys, with the key's iterator position.
    ///
    /// # Safety
    /// The value must be a table, and `visit` must leave it and the stack as they are. It may raise
    /// an error.
    #[inline(always)]
    unsafe fn each_key(&self, mut visit: impl FnMut(Rank<'a>, c_int)) {
        // SAFETY: see above. Each turn pops the key and the value that it has pushed.
        unsafe {
            let (top, mut place) = (ffi::lua_gettop(self.state), 0);
            while let after @ 0.. = ffi::lua_rawiter(self.state, self.at, place) {
                visit(Self { at: top + 1, ..*self }.rank(), after - 1);
                ffi::lua_settop(self.state, top);
                place = after;
            }
        }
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

    /// Pushes a cursor at a table's first key.
    ///
    /// # Safety
    /// The value must be a table. It may raise an error.
    unsafe fn push_cursor(&self) {
        let (state, mut keys) = (self.state, Vec::with_capacity(MAX_SEARCHED as usize));
        // SAFETY: see above. The table keeps the strings in `keys` alive, and no Lua runs here.
        unsafe {
            self.each_key(|rank, place| keys.push((rank, place)));
            keys.sort_unstable_by(|a, b| a.0.cmp(&b.0));
            self.meter.spend(SORT_STEPS * keys.len() as i64);
            self.meter.uncounted(|| ffi::lua_createtable(state, keys.len() as c_int + POSITION, 0));
            ffi::lua_pushvalue(state, self.at);
            ffi::lua_rawseti_(state, -2, SUBJECT);
            ffi::lua_pushinteger_(state, FIRST_KEY);
            ffi::lua_rawseti_(state, -2, POSITION);
            for ((_, place), at) in keys.into_iter().zip(FIRST_KEY..) {
                if ffi::lua_rawiter(state, self.at, place) >= 0 {
                    ffi::lua_pop(state, 1);
                    ffi::lua_rawseti_(state, -2, at);
                }
            }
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

/// `next(table, key)`: the entry with the least key after `key`.
///
/// Its upvalue maps each large table that the running hook is walking to a cursor, or to `true`
/// after a single step. No cursor outlasts its hook, so none is missing after a load.
unsafe extern "C-unwind" fn next(state: *mut lua_State) -> c_int {
    let cursors = ffi::lua_upvalueindex(1);
    // SAFETY: only `make_ordered` makes this function, with a table that no script can reach. The
    // argument is checked to be a table. The comments give the stack.
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
        ffi::lua_settop(state, 2);
        let (table, key) = (Args::at(state, 1), Args::at(state, 2));
        let last = (!key.is_nil()).then(|| key.rank());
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
                let (mut low, mut high) = (FIRST_KEY, ffi::lua_objlen_(state, 3) + 1);
                while low < high {
                    let middle = low.midpoint(high);
                    ffi::lua_rawgeti_(state, 3, middle);
                    if (Args { at: 4, ..key }).rank() > last {
                        high = middle
                    } else {
                        low = middle + 1
                    }
                    ffi::lua_settop(state, 3);
                }
                return if push_entry(state, 1, 3, low).is_some() { 2 } else { 1 };
            }
        }
        let (mut least, mut searched) = (None, 0);
        let place = if last.is_none() && table.is_list() {
            Some(0)
        } else {
            table.each_key(|rank, place| {
                if Some(rank) > last && least.is_none_or(|(least, _)| rank < least) {
                    least = Some((rank, place));
                }
                searched += 1;
            });
            least.map(|(_, place)| place)
        };
        table.meter.spend(searched / SEARCHED_PER_STEP);
        if last.is_some() && searched > MAX_SEARCHED {
            Out(state).boolean(true);
            ffi::lua_replace(state, 3);
            remember();
        }
        if place.is_some_and(|place| ffi::lua_rawiter(state, 1, place) >= 0) {
            return 2;
        }
        Out(state).nil();
    }
    1
}

/// Pushes the first of a cursor's keys from `position` on that the table still has, and its value.
/// Returns the position after that key. If there is none, it pushes one nil.
///
/// # Safety
/// `table` and `cursor` must be the positive indices of tables.
#[inline(always)]
unsafe fn push_entry(
    state: *mut lua_State,
    table: c_int,
    cursor: c_int,
    mut position: c_int,
) -> Option<c_int> {
    // SAFETY: see above. A key that is gone is popped with its nil.
    unsafe {
        while ffi::lua_rawgeti_(state, cursor, position) != ffi::LUA_TNIL {
            position = position.wrapping_add(1);
            ffi::lua_pushvalue(state, -1);
            if ffi::lua_rawget(state, table) != ffi::LUA_TNIL {
                return Some(position);
            }
            ffi::lua_pop(state, 2);
        }
    }
    None
}

/// `advance(cursor)`: the generator of a sorted loop.
unsafe extern "C-unwind" fn advance(state: *mut lua_State) -> c_int {
    // SAFETY: a script can pass anything, so both tables are checked. The comments give the stack.
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
        ffi::lua_settop(state, 1);
        if ffi::lua_rawgeti_(state, 1, SUBJECT) != ffi::LUA_TTABLE {
            return 0;
        }
        ffi::lua_rawgeti_(state, 1, POSITION); // cursor, table, position
        let position = ffi::lua_tonumber(state, 3) as c_int;
        let Some(position) = push_entry(state, 2, 1, position) else { return 1 };
        ffi::lua_pushinteger_(state, position);
        ffi::lua_rawseti_(state, 1, POSITION);
    }
    2
}

/// `make_ordered(cursors)` gives [`next`] and [`ordered`]. `cursors` is a table with weak keys.
unsafe extern "C-unwind" fn make_ordered(state: *mut lua_State) -> c_int {
    // SAFETY: the table is checked, and each closure's upvalues are on top.
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
        ffi::lua_settop(state, 1);
        ffi::lua_pushcclosured(state, next, c"next".as_ptr(), 1);
        ffi::lua_pushvalue(state, 1);
        ffi::lua_pushcfunction(state, advance);
        ffi::lua_pushcclosure(state, ordered, 2);
    }
    2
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

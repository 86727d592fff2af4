//! A table's keys in the order of their [`Rank`], and the cursors that walk them.
//!
//! A cursor is a list of a table, the index of the key that comes next, and the sorted keys. See
//! the [module above](super) for why this is sound.

use super::callbacks::raise;
use super::layout::{RawTable, Slot};
use super::order::is_object;
use super::{Args, Meter};
use crate::rank::Rank;
use mlua::ffi::{self, lua_State};
use std::ffi::c_int;

/// The step cost of sorting one key.
const SORT_STEPS: i64 = 1;

/// The indices in a cursor's array, from 0.
const SUBJECT: usize = 0;
const POSITION: usize = 1;
const FIRST_KEY: usize = 2;

/// The number of tables whose order is remembered, and the sizes for which that pays.
const HINTS: usize = 32;
const HINTED_SIZES: std::ops::Range<usize> = 12..1 << 16;

/// For recently sorted tables, by a hash of the address: the order that sorted their keys. A sort
/// starts from that order, and ends at once if it still holds. No result depends on a hint.
#[derive(Default)]
pub(super) struct SortHints([Vec<u32>; HINTS]);

/// A key's rank.
///
/// # Safety
/// `state` must be running, and the key alive for `'a`. It raises an error for a rotation, since
/// rotations are made too often to get serial numbers.
#[inline(always)]
pub(super) unsafe fn rank<'a>(state: *mut lua_State, key: &Slot) -> Rank<'a> {
    // SAFETY: see above.
    unsafe {
        try_rank(Meter::of(state), key).unwrap_or_else(|| {
            raise(state, "a table with a rotation for a key has no order to be walked in")
        })
    }
}

/// A key's rank, unless it is a rotation.
///
/// # Safety
/// The key must be alive for `'a`.
#[inline(always)]
pub(super) unsafe fn try_rank<'a>(meter: &Meter, key: &Slot) -> Option<Rank<'a>> {
    match key.kind {
        // SAFETY: see above.
        ffi::LUA_TSTRING => unsafe { key.bytes() }.map(Rank::text),
        ffi::LUA_TNUMBER => key.number().map(Rank::number),
        ffi::LUA_TINTEGER => key.integer().map(Rank::integer),
        ffi::LUA_TBOOLEAN => key.boolean().map(Rank::boolean),
        ffi::LUA_TVECTOR => key.vector().map(Rank::vector),
        kind if is_object(kind) => key.address().map(|it| Rank::object(meter.serials.get(it))),
        _ => key.target().map(Rank::target),
    }
}

impl SortHints {
    fn sort(&mut self, table: usize, keys: &[(Rank<'_>, Slot)]) -> &[u32] {
        let order = &mut self.0[(table.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) % HINTS];
        let is_sorted =
            order.len() == keys.len() && order.is_sorted_by_key(|&at| keys[at as usize].0);
        if !is_sorted {
            let mut ranks = Vec::from_iter(keys.iter().zip(0..).map(|(key, at)| (key.0, at)));
            ranks.sort_unstable_by(|a, b| a.0.cmp(&b.0));
            order.clear();
            order.extend(ranks.iter().map(|&(_, at)| at));
        }
        order
    }
}

impl Args<'_> {
    /// # Safety
    /// The value must be a table. See [`RawTable`] for how long the reference may be used.
    #[inline(always)]
    pub(super) unsafe fn raw_table<'t>(&self) -> &'t RawTable {
        // SAFETY: see above.
        unsafe { &*self.slot().table().unwrap_unchecked() }
    }

    /// Pushes a cursor at a table's first key.
    ///
    /// # Safety
    /// The value must be a table, and the state running. It may raise an error.
    pub(super) unsafe fn push_cursor(&self) {
        let Self { state, meter, .. } = *self;
        // SAFETY: see above. The table keeps its keys alive, no Lua runs here, and the collector
        // does not run once the cursor is made.
        unsafe {
            let table = self.raw_table();
            let mut keys = Vec::with_capacity(table.array().len() + table.hash_size());
            table.keys().for_each(|key| keys.push((rank(state, &key), key)));
            meter.spend(SORT_STEPS * keys.len() as i64);
            meter.uncounted(|| ffi::lua_createtable(state, (FIRST_KEY + keys.len()) as c_int, 0));
            let cursor = Self { at: ffi::lua_gettop(state), ..*self }.slot().table();
            let cursor = (*cursor.unwrap_unchecked()).array_mut();
            (cursor[SUBJECT], cursor[POSITION]) = (*self.slot(), Slot::of_number(FIRST_KEY as f64));
            let sorted = cursor[FIRST_KEY..].iter_mut();
            if HINTED_SIZES.contains(&keys.len()) {
                let mut hints = meter.sort_hints.borrow_mut();
                let order = hints.sort(self.address(), &keys);
                sorted.zip(order).for_each(|(slot, &at)| *slot = keys[at as usize].1);
            } else {
                keys.sort_unstable_by(|a, b| a.0.cmp(&b.0));
                sorted.zip(&keys).for_each(|(slot, (_, key))| *slot = *key);
            }
        }
    }

    /// Pushes the first entry of a cursor's table whose key comes after `last`, or else one nil.
    /// Returns the number of values pushed.
    ///
    /// # Safety
    /// The value must be a cursor that no script has had, and the state running.
    pub(super) unsafe fn push_entry_after(&self, last: Rank<'_>) -> c_int {
        // SAFETY: see above. The cursor keeps its keys alive.
        unsafe {
            let cursor = self.raw_table().array();
            let before = cursor[FIRST_KEY..].partition_point(|key| rank(self.state, key) <= last);
            if push_entry(self.state, cursor, FIRST_KEY + before).is_some() { 2 } else { 1 }
        }
    }
}

/// Pushes the first of a cursor's keys from `position` on that its table still has, and its value.
/// Returns the position after that key. If there is none, it pushes one nil.
///
/// # Safety
/// `state` must be running, and the cursor's subject a table.
#[inline(always)]
unsafe fn push_entry(state: *mut lua_State, cursor: &[Slot], position: usize) -> Option<usize> {
    // SAFETY: see above. Nothing here changes a table. A key that is gone is popped with its nil.
    unsafe {
        cursor[SUBJECT].push(state);
        for (key, at) in cursor.get(position..).unwrap_or_default().iter().zip(position..) {
            key.push(state);
            key.push(state);
            if ffi::lua_rawget(state, -3) != ffi::LUA_TNIL {
                return Some(at + 1);
            }
            ffi::lua_pop(state, 2);
        }
        Slot::NIL.push(state);
    }
    None
}

/// `advance(cursor)`: the generator of a sorted loop.
pub(super) unsafe extern "C-unwind" fn advance(state: *mut lua_State) -> c_int {
    // SAFETY: a script can pass anything, so the cursor's shape is checked. Storing a number needs
    // no barrier.
    unsafe {
        let Some(table) = Slot::at(state, 1).table() else { return 0 };
        let cursor = (*table).array();
        let [subject, position, ..] = cursor else { return 0 };
        let (Some(_), Some(position)) = (subject.table(), position.number()) else { return 0 };
        let Some(position) = push_entry(state, cursor, position as u32 as usize) else { return 1 };
        (*table).array_mut()[POSITION] = Slot::of_number(position as f64);
    }
    2
}

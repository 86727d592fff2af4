//! Finds a large table's least key again and again without a search, so that a hook can drain a set
//! or work through one that grows.
//!
//! Luau tells of no write to a table, except through `__newindex`. So a table that `next(table)`
//! has searched a few times gets the *watcher* for its metatable until the hook ends, and a heap of
//! the keys of its hash part. New keys join the heap, and removed ones leave it when they are on top.
//!
//! No script can tell. The functions that would show the watcher or bypass it end the watch first:
//! see [`unwatched`]. Only an inlined `table.insert` does not, and that adds to the array part,
//! which is searched, or else rehashes the table, after which the heap is built again.
//!
//! See the [module above](super) for why this is sound.

use super::keys::try_rank;
use super::layout::{RawTable, Slot};
use super::{Args, Meter, Serial};
use crate::rank::Rank;
use mlua::ffi::{self, lua_State};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ffi::c_int;
use std::ptr::null_mut;

/// A table is watched after this many searches in one hook.
const MAX_SEARCHES: u32 = 3;

/// The most tables that are watched at once. Every block that Luau frees is compared with theirs.
const MAX_WATCHES: usize = 16;

/// The watches of the running call.
#[derive(Default)]
pub(super) struct Watches {
    /// The metatable of watched tables. `next` keeps it alive.
    pub watcher: Cell<*mut RawTable>,
    /// Whether either collection has an entry.
    is_used: Cell<bool>,
    /// By serial, since an address may or may not be used again.
    searches: RefCell<FxHashMap<Serial, u32>>,
    /// Never borrowed during a call into Luau that may allocate or free.
    list: RefCell<Vec<Watch>>,
}

struct Watch {
    table: *mut RawTable,
    /// The registry's reference to a list that keeps the table alive, and then the heap's keys.
    anchors: c_int,
    /// The length of that list.
    anchored: c_int,
    /// Each key's rank, and its index in `anchors`.
    heap: BinaryHeap<Reverse<(Rank<'static>, c_int)>>,
    /// The table's parts as the heap was built, unless one has been freed since.
    parts: Option<[usize; 2]>,
}

impl Watches {
    /// Notes a block that Luau frees.
    #[inline(always)]
    pub fn note_free(&self, block: usize) {
        if self.is_used.get() {
            for watch in self.list.borrow_mut().iter_mut() {
                watch.parts.take_if(|parts| parts.contains(&block));
            }
        }
    }

    /// Ends all watches.
    ///
    /// # Safety
    /// `state` must be a thread of the watches' `Vm`.
    #[inline(always)]
    pub unsafe fn clear(&self, state: *mut lua_State) {
        if self.is_used.replace(false) {
            std::hint::cold_path();
            self.searches.take();
            // SAFETY: see above.
            self.list.take().into_iter().for_each(|watch| unsafe { self.release(state, watch) });
        }
    }

    /// Ends a table's watch, if it has one.
    ///
    /// # Safety
    /// As for `clear`.
    unsafe fn end(&self, state: *mut lua_State, table: *mut RawTable) {
        let watch = self.list.borrow_mut().extract_if(.., |it| it.table == table).next();
        // SAFETY: see above.
        watch.into_iter().for_each(|watch| unsafe { self.release(state, watch) });
    }

    /// # Safety
    /// As for `clear`.
    unsafe fn release(&self, state: *mut lua_State, Watch { table, anchors, .. }: Watch) {
        // SAFETY: the anchors keep the table alive. This neither allocates nor raises an error.
        unsafe {
            if (*table).metatable == self.watcher.get() {
                (*table).metatable = null_mut();
            }
            ffi::lua_unref(state, anchors);
        }
    }

    fn with<R>(&self, table: *mut RawTable, work: impl FnOnce(&mut Watch) -> R) -> Option<R> {
        self.list.borrow_mut().iter_mut().find(|it| it.table == table).map(work)
    }
}

impl Args<'_> {
    /// Whether the value is a table with a metatable other than the watcher.
    #[inline(always)]
    pub(super) fn has_metatable(&self) -> bool {
        // SAFETY: the stack keeps the table alive.
        let metatable = self.slot().table().map_or(null_mut(), |it| unsafe { (*it).metatable });
        !metatable.is_null() && metatable != self.meter.watches.watcher.get()
    }

    /// Counts a search of a large table for its least key, and starts a watch after a few.
    ///
    /// # Safety
    /// The value must be a table, and the state running. It may raise an error.
    pub(super) unsafe fn note_search(&self) {
        let Meter { watches, serials, .. } = self.meter;
        watches.is_used.set(true);
        let serial = serials.get(self.address());
        let searches =
            *watches.searches.borrow_mut().entry(serial).and_modify(|it| *it += 1).or_insert(1);
        if searches.is_multiple_of(MAX_SEARCHES) && !self.has_metatable() {
            // SAFETY: see above.
            unsafe { self.watch() };
        }
    }

    /// Starts a table's watch anew, unless there are too many or it has a rotation for a key.
    ///
    /// # Safety
    /// The value must be a table with no metatable of its own, and the state running. It may raise
    /// an error.
    unsafe fn watch(&self) {
        let Self { state, meter: meter @ Meter { watches, .. }, .. } = *self;
        // SAFETY: see above. The collector does not run between making the anchors and filling
        // them, and they keep the ranks' strings alive. The watcher needs no barrier, as it is
        // always reachable.
        unsafe {
            let table = self.slot().table().unwrap_unchecked();
            watches.end(state, table);
            if watches.list.borrow().len() == MAX_WATCHES {
                return;
            }
            let keys = Vec::from_iter((*table).hash_keys());
            let ranked = |(key, at)| Some(Reverse((try_rank(meter, key)?, at)));
            let Some(heap) = keys.iter().zip(2..).map(ranked).collect() else { return };
            let anchored = keys.len() as c_int + 1;
            meter.uncounted(|| ffi::lua_createtable(state, anchored, 0));
            let list = Slot::at(state, ffi::lua_gettop(state)).table().unwrap_unchecked();
            let values = [*self.slot()].into_iter().chain(keys);
            (*list).array_mut().iter_mut().zip(values).for_each(|(slot, value)| *slot = value);
            let anchors = meter.uncounted(|| ffi::lua_ref(state, -1));
            ffi::lua_pop(state, 1);
            let parts = Some((*table).parts());
            watches.list.borrow_mut().push(Watch { table, anchors, anchored, heap, parts });
            (*table).metatable = watches.watcher.get();
        }
    }

    /// The least key of a watched table, which is nil if the table is empty. `None` with no watch.
    ///
    /// # Safety
    /// The value must be a table, and the state running. It may raise an error.
    pub(super) unsafe fn least_watched(&self) -> Option<Slot> {
        let Self { state, meter: meter @ Meter { watches, .. }, .. } = *self;
        // SAFETY: see above. A key that is returned is in the table. The stack is left as it was.
        unsafe {
            let table = self.slot().table().unwrap_unchecked();
            if (*table).metatable != watches.watcher.get() {
                return None;
            } else if watches.with(table, |watch| watch.parts != Some((*table).parts()))? {
                self.watch();
            }
            let hashed = watches.with(table, |Watch { anchors, heap, .. }| {
                // A C function starts with room for these two values.
                let top = ffi::lua_gettop(state);
                ffi::lua_rawgeti_(state, ffi::LUA_REGISTRYINDEX, *anchors);
                let mut least = None;
                while let (None, Some(&Reverse((rank, at)))) = (least, heap.peek()) {
                    ffi::lua_rawgeti_(state, top + 1, at);
                    let key = *Slot::at(state, top + 2);
                    match ffi::lua_rawget(state, self.at) {
                        ffi::LUA_TNIL => _ = heap.pop(),
                        _ => least = Some((rank, key)),
                    }
                    ffi::lua_pop(state, 1);
                }
                ffi::lua_settop(state, top);
                least
            })?;
            let listed =
                (*table).array_keys().next().and_then(|it| Some((try_rank(meter, &it)?, it)));
            let least = hashed.into_iter().chain(listed).min_by_key(|(rank, _)| *rank);
            if least.is_none() {
                watches.end(state, table);
            }
            Some(least.map_or(Slot::NIL, |(_, key)| key))
        }
    }
}

/// The watcher's `__newindex(table, key, value)`.
pub(super) unsafe extern "C-unwind" fn add_key(state: *mut lua_State) -> c_int {
    // SAFETY: the table is checked. The key is anchored before its rank joins the heap.
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
        ffi::lua_settop(state, 3);
        let meter @ Meter { watches, .. } = Meter::of(state);
        let table = Slot::at(state, 1).table().unwrap_unchecked();
        ffi::lua_pushvalue(state, 2);
        ffi::lua_pushvalue(state, 3);
        ffi::lua_rawset(state, 1);
        let Some(rank) = try_rank(meter, Slot::at(state, 2)) else {
            watches.end(state, table);
            return 0;
        };
        let room = watches.with(table, |watch| {
            // Keys that come and go would make the heap outgrow the table.
            watch.parts.take_if(|_| watch.anchored as usize > 2 * (*table).hash_size() + 16);
            watch.parts.map(|_| (watch.anchors, watch.anchored + 1))
        });
        if let Some((anchors, at)) = room.flatten() {
            // If anchoring fails, the heap must not count as whole.
            let parts = watches.with(table, |watch| watch.parts.take()).flatten();
            ffi::lua_rawgeti_(state, ffi::LUA_REGISTRYINDEX, anchors);
            ffi::lua_pushvalue(state, 2);
            meter.uncounted(|| ffi::lua_rawseti_(state, -2, at));
            watches.with(table, |watch| {
                (watch.anchored, watch.parts) = (at, parts);
                watch.heap.push(Reverse((rank, at)));
            });
        }
    }
    0
}

/// `unwatched(f, name)` gives a function that ends its arguments' watches, and then is the built-in
/// function `f`, which must have no upvalues.
pub(super) unsafe extern "C-unwind" fn unwatched(state: *mut lua_State) -> c_int {
    unsafe extern "C-unwind" fn call(state: *mut lua_State) -> c_int {
        // SAFETY: the upvalue is a C function that needs only its arguments.
        unsafe {
            let Meter { watches, .. } = Meter::of(state);
            if watches.is_used.get() {
                let tables =
                    (1..=ffi::lua_gettop(state)).filter_map(|it| Slot::at(state, it).table());
                tables.for_each(|table| watches.end(state, table));
            }
            ffi::lua_tocfunction(state, ffi::lua_upvalueindex(1)).map_or(0, |plain| plain(state))
        }
    }
    // SAFETY: the name is checked to be a string, which Luau copies, and the upvalue is on top.
    unsafe {
        let name = ffi::luaL_checkstring(state, 2);
        ffi::lua_pushvalue(state, 1);
        ffi::lua_pushcclosured(state, call, name, 1);
    }
    1
}

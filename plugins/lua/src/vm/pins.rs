//! The tables by which images find their objects again, and keep some of them alive.
//!
//! An image holds its tables and buffers weakly, since a restore can make a collected one again.
//! So they count against no script's memory. See the [module above](super) for why this is sound.

use super::{Args, Entry, LuaResult, Meter, Out, Ref, Vm};
use mlua::ffi::{self, lua_State};
use std::ffi::{CStr, c_int, c_void};
use std::ptr::without_provenance;
use std::sync::{Arc, Mutex, PoisonError};

/// Luau's memory category for the tables of this module.
pub(crate) const CHECKPOINT_CATEGORY: u8 = u8::MAX;

/// The primitives that only runtime.luau gets.
pub(super) const PRIMITIVES: [(&str, Entry); 1] = [("list_constant", Entry(list_constant))];

/// The registry's key of a weak table, which has the files' constant tables by their serials.
pub(super) const CONSTANTS: &CStr = c"constants";

/// The key, among the weak objects, of a table that nothing else holds.
const SENTINEL: u64 = u64::MAX;

pub(super) struct PinTables {
    /// A weak table of each object that an image has, by its id.
    pub objects: Ref,
    /// For each image that has [`Pins`], by their key: a list of objects.
    pub lists: Ref,
    /// The values that restores have put in upvalues. See [`anchor`].
    pub anchors: Ref,
    pub has_anchors: bool,
    /// The last id, and the last visits of a nut's object and of a constant.
    pub counts: [u64; 3],
    /// The keys of the lists whose images have been dropped.
    dropped: Arc<Mutex<Vec<u64>>>,
}

/// Keeps a list of objects alive. It may be dropped on any thread.
pub(crate) struct Pins {
    key: u64,
    dropped: Arc<Mutex<Vec<u64>>>,
}

impl Drop for Pins {
    fn drop(&mut self) {
        self.dropped.lock().unwrap_or_else(PoisonError::into_inner).push(self.key);
    }
}

/// A number as a light userdata, which a table can have for a key.
pub(super) fn key(number: u64) -> *const c_void {
    without_provenance(number as usize)
}

impl PinTables {
    /// # Safety
    /// `state` must be running a protected call.
    pub unsafe fn new(state: *mut lua_State) -> Self {
        // SAFETY: see above. Each table is on top when it is used, and is then popped.
        unsafe {
            let push_table = |is_weak: bool| {
                ffi::lua_newtable(state);
                if is_weak {
                    ffi::lua_newtable(state);
                    Out(state).text("v");
                    ffi::lua_rawsetfield(state, -2, c"__mode".as_ptr());
                    ffi::lua_setmetatable(state, -2);
                }
            };
            push_table(true);
            ffi::lua_rawsetfield(state, ffi::LUA_REGISTRYINDEX, CONSTANTS.as_ptr());
            ffi::lua_setmemcat(state, CHECKPOINT_CATEGORY.into());
            let [objects, lists, anchors] = [true, false, false].map(|is_weak| {
                push_table(is_weak);
                let table = Ref(ffi::lua_ref(state, -1));
                ffi::lua_pop(state, 1);
                table
            });
            ffi::lua_setmemcat(state, 0);
            let (has_anchors, counts, dropped) = Default::default();
            Self { objects, lists, anchors, has_anchors, counts, dropped }
        }
    }

    pub fn pins(&self, key: u64) -> Pins {
        Pins { key, dropped: Arc::clone(&self.dropped) }
    }
}

/// Keeps the value on top alive until the collector has next finished marking.
///
/// `lua_setupvalue` tells the collector of the function, and not of the upvalue, which another
/// function may share. If that one is marked already, the new value would never be marked.
///
/// # Safety
/// `objects` and `anchors` must be the positive indices of those tables. It may raise an error.
pub(super) unsafe fn anchor(state: *mut lua_State, [objects, anchors]: [c_int; 2], place: u64) {
    // SAFETY: see above. Each value that is pushed is stored at once.
    unsafe {
        ffi::lua_pushvalue(state, -1);
        ffi::lua_rawsetptagged(state, anchors, key(place), 0);
        Meter::of(state).uncounted(|| ffi::lua_newtable(state));
        ffi::lua_rawsetptagged(state, objects, key(SENTINEL), 0);
    }
}

impl Vm {
    /// Whether an image keeps objects of this state alive.
    pub fn has_pins(&self) -> bool {
        Arc::strong_count(&self.pins.dropped) > 1
    }

    /// A table of the lists of objects that images keep alive.
    pub fn pin_lists(&self) -> Ref {
        Ref(self.pins.lists.0)
    }

    /// Lets go of what dropped images and past restores kept alive. Returns whether there was any.
    pub fn release_pins(&mut self) -> LuaResult<bool> {
        let lock = self.pins.dropped.lock();
        let dropped = std::mem::take(&mut *lock.unwrap_or_else(PoisonError::into_inner));
        let mut has_anchors = self.pins.has_anchors;
        if dropped.is_empty() && !has_anchors {
            return Ok(false);
        }
        // SAFETY: `with_pins` gives the indices of the tables.
        self.with_pins(|state, [objects, lists, anchors]| unsafe {
            for &list in &dropped {
                ffi::lua_pushnil(state);
                ffi::lua_rawsetptagged(state, lists, key(list), 0);
            }
            if ffi::lua_rawgetptagged(state, objects, key(SENTINEL), 0) == ffi::LUA_TNIL {
                ffi::lua_cleartable(state, anchors);
                has_anchors = false;
            }
        })?;
        let had_anchors = std::mem::replace(&mut self.pins.has_anchors, has_anchors);
        Ok(!dropped.is_empty() || had_anchors != has_anchors)
    }

    /// Stops keeping the nuts' own objects alive. A restore reports those that it then misses.
    pub fn unpin_own(&mut self) -> LuaResult {
        // SAFETY: `lists` holds only lists. Each turn pops what it has pushed.
        self.with_pins(|state, [_, lists, _]| unsafe {
            let (top, mut place) = (ffi::lua_gettop(state), 0);
            while let after @ 0.. = ffi::lua_rawiter(state, lists, place) {
                let (list, mut at) = (top + 2, 0);
                while let after @ 0.. = ffi::lua_rawiter(state, list, at) {
                    let object = Args::at(state, list + 2);
                    if object.meter.serials.get(object.address()).is_of_nut() {
                        ffi::lua_pushvalue(state, list + 1);
                        ffi::lua_pushnil(state);
                        ffi::lua_rawset(state, list);
                    }
                    ffi::lua_settop(state, list);
                    at = after;
                }
                ffi::lua_settop(state, top);
                place = after;
            }
        })
    }

    /// Runs `work` as a C function, with the stack indices of `objects`, `lists` and `anchors`.
    pub(super) fn with_pins(
        &mut self,
        mut work: impl FnMut(*mut lua_State, [c_int; 3]),
    ) -> LuaResult {
        let PinTables { objects, lists, anchors, .. } = &self.pins;
        let tables = [objects, lists, anchors].map(|table| Ref(table.0));
        self.protect(i64::MAX, None, &mut |state| {
            let indices = tables.each_ref().map(|table| {
                Out(state).reference(table);
                // SAFETY: the state is running.
                unsafe { ffi::lua_gettop(state) }
            });
            work(state, indices);
        })
    }
}

/// `list_constant(table)` lets a saved game find a table that a file made.
unsafe extern "C-unwind" fn list_constant(state: *mut lua_State) -> c_int {
    // SAFETY: only a `Vm` has this function, and its registry has that table.
    unsafe {
        let table = Args::at(state, 1);
        ffi::lua_settop(state, 1);
        ffi::lua_rawgetfield(state, ffi::LUA_REGISTRYINDEX, CONSTANTS.as_ptr());
        ffi::lua_pushvalue(state, 1);
        ffi::lua_rawsetptagged(state, 2, key(table.meter.serials.get(table.address()).0), 0);
    }
    0
}

//! Copies what nuts hold into an [`Image`], in a way that no script can notice.
//! See the [module above](super) for why this is sound.

use super::order::is_object;
use super::pins::{CHECKPOINT_CATEGORY, CONSTANTS, key};
use super::serial::Record;
use super::{Args, LuaResult, Meter, Out, Ref, Serial, Vm};
use crate::image::{Body, Cell, Constant, Extent, Image, Object, Span, Table};
use crate::value::Value;
use mlua::ffi::{self, lua_State};
use rustc_hash::FxHashMap;
use std::ffi::c_int;
use std::sync::Arc;

/// A longer string is copied once for an image, however often it is held.
const MAX_REPEATED: usize = 64;

/// The steps that copying one constant table may take.
const CONSTANT_STEPS: i64 = 100_000_000;

/// How much of a nut an image is to have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// All that a restore needs.
    Whole,
    /// All that a hash needs: no `_` fields, no upvalues and no pins.
    Saved,
}

struct Capture<'a> {
    scope: Scope,
    state: *mut lua_State,
    meter: &'a Meter,
    image: &'a mut Image,
    /// The stack indices of the weak objects, and of the image's list of pins.
    objects: c_int,
    pins: c_int,
    pinned: c_int,
    last_id: u64,
    /// The visit of the current nut's `self`, and that object's index in the image.
    first_visit: u64,
    first_object: usize,
    /// The visit of the image's first constant.
    first_constant: u64,
    /// The long strings so far, by address.
    texts: FxHashMap<usize, Span>,
}

impl Vm {
    /// Adds each `self` to an empty image, and calls `done` with its extent.
    pub fn capture<'a>(
        &mut self,
        image: &mut Image,
        scope: Scope,
        mut nuts: impl Iterator<Item = &'a Ref>,
        mut done: impl FnMut(Extent),
    ) -> LuaResult {
        let mut pins_key = None;
        self.capturing(image, scope, |capture, lists| {
            for this in &mut nuts {
                Out(capture.state).reference(this);
                // SAFETY: a nut's `self` is on top.
                done(unsafe { capture.nut() });
            }
            if capture.pinned > 0 {
                capture.last_id += 1;
                // SAFETY: `lists` is the index of a table, and the value is on top.
                unsafe {
                    ffi::lua_pushvalue(capture.state, capture.pins);
                    ffi::lua_rawsetptagged(capture.state, lists, key(capture.last_id), 0);
                }
                pins_key = Some(capture.last_id);
            }
        })?;
        image.pins = pins_key.map(|key| self.pins.pins(key));
        Ok(())
    }

    /// The table with this serial from the top of a file, while a program needs that file.
    pub fn find_constant(&mut self, serial: Serial) -> LuaResult<Option<Constant>> {
        let mut image = Image::default();
        // SAFETY: the registry has that table, and the value that is found is on top.
        self.capturing(&mut image, Scope::Saved, |capture, _| unsafe {
            let state = capture.state;
            ffi::lua_rawgetfield(state, ffi::LUA_REGISTRYINDEX, CONSTANTS.as_ptr());
            ffi::lua_rawgetptagged(state, -1, key(serial.0), 0);
            capture.cell(ffi::lua_gettop(state), true);
        })?;
        Ok(image.constants.pop())
    }

    /// Runs `work` as a C function, with the stack index of the lists of pins.
    fn capturing(
        &mut self,
        image: &mut Image,
        scope: Scope,
        mut work: impl FnMut(&mut Capture, c_int),
    ) -> LuaResult {
        let (category, mut counts) = (self.category, self.pins.counts);
        self.set_category(CHECKPOINT_CATEGORY);
        let outcome = self.unmetered(|vm| {
            vm.with_pins(|state, [objects, lists, _]| {
                // SAFETY: this is a running thread of the `Vm`.
                let meter = unsafe { Meter::of(state) };
                meter.uncounted(|| {
                    // SAFETY: this runs protected.
                    let pins = unsafe {
                        if scope == Scope::Whole {
                            ffi::lua_newtable(state)
                        } else {
                            ffi::lua_pushnil(state)
                        }
                        ffi::lua_gettop(state)
                    };
                    let mut capture = Capture {
                        scope,
                        state,
                        meter,
                        image,
                        objects,
                        pins,
                        pinned: 0,
                        last_id: counts[0],
                        first_visit: counts[1] + 1,
                        first_object: 0,
                        first_constant: counts[2] + 1,
                        texts: FxHashMap::default(),
                    };
                    work(&mut capture, lists);
                    counts[0] = capture.last_id;
                });
            })
        });
        // A capture that failed has used up ids too: at most one for each object that it met.
        let [objects, constants] = [image.objects.len(), image.constants.len()].map(|it| it as u64);
        let unrecorded = if outcome.is_ok() { 0 } else { objects + constants + 1 };
        self.pins.counts = [counts[0] + unrecorded, counts[1] + objects, counts[2] + constants];
        self.set_category(category);
        outcome
    }
}

/// Each method may raise an error, and leaves the stack as it is unless it says otherwise.
impl Capture<'_> {
    /// Copies the table on top and all of its own that it reaches, breadth first, and pops it.
    ///
    /// # Safety
    /// The state must be running, with a value above `pins`.
    unsafe fn nut(&mut self) -> Extent {
        let (state, at, start) = (self.state, self.pins + 1, self.image.objects.len());
        self.first_visit += (start - self.first_object) as u64;
        self.first_object = start;
        // SAFETY: see above. The nut reaches each object, so the weak table still has it.
        unsafe {
            self.cell(at, true);
            let mut index = start;
            while let Some(object) = self.image.objects.get(index) {
                if index > start {
                    ffi::lua_rawgetptagged(state, self.objects, key(object.id), 0);
                }
                self.image.objects[index].body = match ffi::lua_type(state, at) {
                    ffi::LUA_TTABLE => Body::Table(self.table(at, index == start)),
                    ffi::LUA_TFUNCTION => self.function(at),
                    ffi::LUA_TTHREAD => {
                        self.pin(at);
                        Body::Coroutine(coroutine_stamp(state, at))
                    }
                    _ => Body::Buffer(self.image.add_bytes(&*buffer(state, at))),
                };
                ffi::lua_settop(state, self.pins);
                index += 1;
            }
            ffi::lua_settop(state, self.pins);
        }
        Extent { start: start as u32, len: (self.image.objects.len() - start) as u32 }
    }

    /// # Safety
    /// `at` must be the top of the stack, and a table.
    #[inline(always)]
    unsafe fn table(&mut self, at: c_int, is_self: bool) -> Table {
        let (state, start) = (self.state, self.image.cells.len());
        let (mut place, mut list, mut is_list) = (0, 0_u32, true);
        // The number of whole keys after the list, and the greatest of them.
        let (mut loose, mut greatest) = (0_u32, 0_u32);
        // SAFETY: see above. Each turn pops what it has pushed.
        unsafe {
            while let after @ 0.. = ffi::lua_rawiter(state, at, place) {
                let key = self.cell(at + 1, true);
                let mut is_saved = true;
                match key {
                    Cell::Number(number) if is_list && number == f64::from(list + 1) => list += 1,
                    _ => {
                        is_list = false;
                        self.image.cells.push(key);
                        match key {
                            Cell::Number(it) if it >= 1.0 && f64::from(it as u32) == it => {
                                (loose, greatest) = (loose + 1, greatest.max(it as u32));
                            }
                            Cell::Text(name) if is_self => {
                                is_saved = !name.of(&self.image.bytes).starts_with(b"_");
                            }
                            _ => {}
                        }
                    }
                }
                let is_copied = is_saved || self.scope == Scope::Whole;
                let value = if is_copied { self.cell(at + 2, is_saved) } else { Cell::Nil };
                self.image.cells.push(value);
                ffi::lua_settop(state, at);
                place = after;
            }
            // Asking for a length updates a cache that later answers depend on, so ask a clone.
            let border = (loose > 0 && greatest != list + loose).then(|| {
                ffi::lua_clonetable(state, at);
                ffi::lua_objlen_(state, -1) as u32
            });
            let metatable = match ffi::lua_getmetatable(state, at) {
                0 => Cell::Nil,
                _ => self.cell(at + 1 + c_int::from(border.is_some()), false),
            };
            let is_frozen = ffi::lua_getreadonly(state, at) != 0;
            Table {
                cells: Span::from(start, &self.image.cells),
                list,
                border,
                metatable,
                is_frozen,
            }
        }
    }

    /// # Safety
    /// `at` must be the top of the stack, and a function.
    unsafe fn function(&mut self, at: c_int) -> Body {
        let start = self.image.cells.len();
        // SAFETY: see above. Luau checks the number, and each upvalue is popped.
        unsafe {
            self.pin(at);
            for number in 1.. {
                if self.scope == Scope::Saved
                    || ffi::lua_getupvalue(self.state, at, number).is_null()
                {
                    break;
                }
                let value = self.cell(at + 1, false);
                self.image.cells.push(value);
                ffi::lua_settop(self.state, at);
            }
        }
        Body::Function(Span::from(start, &self.image.cells))
    }

    /// # Safety
    /// `at` must be a positive index of the running state.
    #[inline(always)]
    unsafe fn cell(&mut self, at: c_int, is_saved: bool) -> Cell {
        let value = Args { state: self.state, meter: self.meter, at };
        match value.kind() {
            ffi::LUA_TNUMBER => Cell::Number(value.number().unwrap_or_default()),
            ffi::LUA_TSTRING => {
                let text = value.bytes().unwrap_or_default();
                Cell::Text(if text.len() > MAX_REPEATED {
                    *self.texts.entry(value.address()).or_insert_with(|| self.image.add_bytes(text))
                } else {
                    self.image.add_bytes(text)
                })
            }
            ffi::LUA_TVECTOR => Cell::Vec3(value.vector().unwrap_or_default()),
            ffi::LUA_TBOOLEAN => Cell::Bool(value.boolean().unwrap_or_default()),
            ffi::LUA_TINTEGER => Cell::Integer(value.integer()),
            ffi::LUA_TLIGHTUSERDATA => value.target().map_or(Cell::Nil, Cell::Target),
            // SAFETY: see above.
            kind if is_object(kind) => unsafe { self.object(value, is_saved) },
            _ => value.quat().map_or(Cell::Nil, |rotation| self.image.add_quat(rotation)),
        }
    }

    /// Gives an object its place in the image. The contents of a nut's own are copied later.
    ///
    /// # Safety
    /// The value must be an object.
    unsafe fn object(&mut self, value: Args<'_>, is_saved: bool) -> Cell {
        let (address, serials) = (value.address(), &self.meter.serials);
        let mut records = serials.by_address.borrow_mut();
        let record = records.entry(address).or_insert(Record::new(Serial::OF_RUNTIME));
        let is_new = record.id == 0;
        if is_new {
            self.last_id += 1;
            record.id = self.last_id;
        }
        let (id, serial) = (record.id, record.serial);
        let (first, count) = match serial.is_of_nut() {
            true => (self.first_visit, self.image.objects.len() - self.first_object),
            false => (self.first_constant, self.image.constants.len()),
        };
        let is_first_visit = record.visit < first;
        if is_first_visit {
            record.visit = first + count as u64;
        }
        let index = (record.visit - first) as u32;
        // Luau's allocator calls back for the records.
        drop(records);
        if is_first_visit && serial.is_of_nut() {
            self.image.objects.push(Object { id, serial, body: Body::EMPTY });
        } else if is_first_visit {
            self.image.constants.push(Constant { id, serial, copy: None });
            // SAFETY: see above.
            unsafe { self.pin(value.at) };
        }
        if is_new {
            // SAFETY: `objects` is the index of a table, and the value is on top.
            unsafe {
                ffi::lua_pushvalue(self.state, value.at);
                ffi::lua_rawsetptagged(self.state, self.objects, key(id), 0);
            }
        }
        if serial.is_of_nut() {
            return Cell::Object(index);
        } else if is_saved {
            self.image.constants[index as usize].copy.get_or_insert_with(|| copy_constant(value));
        }
        Cell::Constant(index)
    }

    /// # Safety
    /// `at` must be a positive index of the running state.
    unsafe fn pin(&mut self, at: c_int) {
        if self.scope == Scope::Saved {
            return;
        }
        self.pinned += 1;
        // SAFETY: `pins` is the index of a table, and the value is on top.
        unsafe {
            ffi::lua_pushvalue(self.state, at);
            ffi::lua_rawseti_(self.state, self.pins, self.pinned);
        }
    }
}

/// A constant is copied once in its life.
fn copy_constant(constant: Args<'_>) -> Arc<Value> {
    let Meter { serials, steps, .. } = constant.meter;
    let known = serials.copies.borrow().get(&constant.address()).cloned();
    known.unwrap_or_else(|| {
        let budget = steps.replace(CONSTANT_STEPS);
        let copy = Arc::new(constant.value());
        steps.set(budget);
        serials.copies.borrow_mut().insert(constant.address(), Arc::clone(&copy));
        copy
    })
}

/// A number that changes whenever a coroutine runs or is closed, from the first call on.
///
/// # Safety
/// `state` must be a running thread of a `Vm`, with a coroutine at `at`.
pub(super) unsafe fn coroutine_stamp(state: *mut lua_State, at: c_int) -> u64 {
    // SAFETY: see above.
    unsafe {
        let coroutine = ffi::lua_tothread(state, at);
        let mut resumes = Meter::of(state).serials.resumes.borrow_mut();
        *resumes.entry(coroutine.addr()).or_default() << 8
            | ffi::lua_costatus(state, coroutine) as u64
    }
}

/// The bytes of a buffer, while it lives. Any other value has none.
///
/// # Safety
/// `state` must be running.
pub(super) unsafe fn buffer(state: *mut lua_State, at: c_int) -> *mut [u8] {
    let mut len = 0;
    // SAFETY: see above. Luau checks the type.
    let start: *mut u8 = unsafe { ffi::lua_tobuffer(state, at, &mut len) }.cast();
    std::ptr::slice_from_raw_parts_mut(
        if start.is_null() { std::ptr::dangling_mut() } else { start },
        len,
    )
}

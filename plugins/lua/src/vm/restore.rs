//! Puts a nut's objects back as an [`Image`](crate::image::Image) has them.
//!
//! An object that still lives is changed in place, so that a coroutine that holds it stays right.
//! See the [module above](super) for why this is sound.

use super::capture::{buffer, coroutine_stamp};
use super::order::is_object;
use super::pins::{anchor, key};
use super::serial::Record;
use super::{Args, LuaResult, Meter, Out, Ref, Vm};
use crate::image::{Body, Cell, NutImage, Object, Span, Table};
use mlua::ffi::{self, lua_State};
use std::ffi::c_int;

/// What a restore could not put back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Loss {
    /// A coroutine has run since, and stays where it is.
    Coroutine,
    /// A table has a rotation for a key, which is now another object of the same value.
    RotationKey,
    /// A function or a coroutine was let go for lack of memory, and is now nil.
    Unpinned,
}

struct Restore<'a> {
    state: *mut lua_State,
    nut: NutImage<'a>,
    /// The stack indices of the weak objects, of the anchors, and of `self`. Above `self` lies a
    /// list of the nut's other objects, if it has any.
    objects: c_int,
    anchors: c_int,
    held: c_int,
    has_anchored: bool,
    /// Each loss, with the index of its object.
    losses: &'a mut Vec<(u32, Loss)>,
}

impl Vm {
    /// Restores a nut, and returns its `self`. It adds each loss with the index of its object.
    pub fn restore(&mut self, nut: NutImage<'_>, losses: &mut Vec<(u32, Loss)>) -> LuaResult<Ref> {
        let (mut this, mut has_anchored) = (None, false);
        // SAFETY: `with_pins` gives the indices of the tables. Each step pushes or pops as it says.
        let outcome = self.with_pins(|state, [objects, _, anchors]| unsafe {
            let held = anchors + 1;
            let mut restore =
                Restore { state, nut, objects, anchors, held, has_anchored: false, losses };
            let has_coroutine = nut.objects.iter().any(|it| matches!(it.body, Body::Coroutine(_)));
            restore.push_object(&nut.objects[0], true);
            if let others @ 1.. = nut.objects.len() as c_int - 1 {
                Meter::of(state).uncounted(|| ffi::lua_createtable(state, others, 0));
                for (object, at) in nut.objects[1..].iter().zip(1..) {
                    restore.push_object(object, has_coroutine);
                    ffi::lua_rawseti_(state, held + 1, at);
                }
            }
            let top = ffi::lua_gettop(state);
            for (object, index) in nut.objects.iter().zip(0..) {
                restore.push(Cell::Object(index));
                restore.fill(index, object, top + 1);
                ffi::lua_settop(state, top);
            }
            has_anchored = restore.has_anchored;
            this = Some(Ref(ffi::lua_ref(state, held)));
        });
        self.pins.has_anchors |= has_anchored || outcome.is_err();
        outcome.inspect_err(|_| this.take().into_iter().for_each(|this| self.release(this)))?;
        Ok(this.expect("a restore that did not fail has made `self`"))
    }
}

/// Each method may raise an error.
impl Restore<'_> {
    /// Pushes the original of an object, or a new and empty one, or nil if it cannot be made.
    ///
    /// A table with holes is made anew unless it `must_stay`, since its length follows its layout.
    ///
    /// # Safety
    /// The state must be running.
    unsafe fn push_object(&mut self, object: &Object, must_stay: bool) {
        let state = self.state;
        // SAFETY: see above. An original that is not used is popped.
        unsafe {
            let found = ffi::lua_rawgetptagged(state, self.objects, key(object.id), 0);
            let meter = Meter::of(state);
            let next = meter.serials.next.get();
            match object.body {
                Body::Table(Table { border, .. })
                    if found == ffi::LUA_TTABLE && (must_stay || border.is_none()) =>
                {
                    return;
                }
                Body::Table(Table { cells, list, border, .. }) => {
                    ffi::lua_pop(state, 1);
                    let items = border.unwrap_or(list).min(c_int::MAX as u32);
                    let others = (cells.len - list) / 2 + list.saturating_sub(items);
                    ffi::lua_createtable(state, items as c_int, others as c_int);
                }
                Body::Buffer(_) if found == ffi::LUA_TBUFFER => return,
                Body::Buffer(bytes) => {
                    ffi::lua_pop(state, 1);
                    ffi::lua_newbuffer(state, bytes.len as usize);
                }
                Body::Function(_) | Body::Coroutine(_) => return,
            }
            meter.serials.next.set(next);
            let address = ffi::lua_topointer(state, -1).addr();
            meter.serials.by_address.borrow_mut().insert(address, Record::new(object.serial));
        }
    }

    /// # Safety
    /// `at` must be the top of the stack, and what [`push_object`](Self::push_object) gave.
    unsafe fn fill(&mut self, index: u32, object: &Object, at: c_int) {
        let (state, image) = (self.state, self.nut.image);
        // SAFETY: see above. Each arm checks the type, and a buffer's length.
        unsafe {
            match (&object.body, ffi::lua_type(state, at)) {
                (Body::Table(table), ffi::LUA_TTABLE) => self.fill_table(index, table, at),
                (Body::Function(upvalues), ffi::LUA_TFUNCTION) => {
                    self.fill_function(object.id, *upvalues, at);
                }
                (Body::Buffer(bytes), _) if buffer(state, at).len() == bytes.len as usize => {
                    (*buffer(state, at)).copy_from_slice(bytes.of(&image.bytes));
                }
                (Body::Coroutine(stamp), ffi::LUA_TTHREAD) => {
                    if coroutine_stamp(state, at) != *stamp {
                        self.losses.push((index, Loss::Coroutine));
                    }
                }
                _ => self.losses.push((index, Loss::Unpinned)),
            }
        }
    }

    /// # Safety
    /// `at` must be the top of the stack, and a table.
    unsafe fn fill_table(&mut self, index: u32, table: &Table, at: c_int) {
        let state = self.state;
        let (list, rest) = table.cells.of(&self.nut.image.cells).split_at(table.list as usize);
        // SAFETY: see above. Each value that is pushed is stored or popped at once, and a metatable
        // is checked to be a table or nil.
        unsafe {
            ffi::lua_setreadonly(state, at, 0);
            ffi::lua_cleartable(state, at);
            for (&item, number) in list.iter().zip(1..) {
                self.push(item);
                ffi::lua_rawseti_(state, at, number);
            }
            // Luau remembers the last length that it gave, and keeps to it while that is a border.
            if !list.is_empty() {
                ffi::lua_objlen_(state, at);
            }
            for &[key, value] in rest.as_chunks().0 {
                if matches!(key, Cell::Quat(_)) {
                    self.losses.push((index, Loss::RotationKey));
                }
                self.push(key);
                if ffi::lua_type(state, -1) != ffi::LUA_TNIL {
                    self.push(value);
                    ffi::lua_rawset(state, at);
                }
                ffi::lua_settop(state, at);
            }
            self.push(table.metatable);
            if matches!(ffi::lua_type(state, -1), ffi::LUA_TNIL | ffi::LUA_TTABLE) {
                ffi::lua_setmetatable(state, at);
            }
            ffi::lua_setreadonly(state, at, table.is_frozen.into());
        }
    }

    /// # Safety
    /// `at` must be the top of the stack, and the function that these upvalues were copied from.
    unsafe fn fill_function(&mut self, id: u64, upvalues: Span, at: c_int) {
        let state = self.state;
        for (&cell, number) in upvalues.of(&self.nut.image.cells).iter().zip(1..) {
            // SAFETY: see above. Luau checks the number. A C function's upvalue keeps its type,
            // since the function itself keeps an object there alive.
            unsafe {
                if ffi::lua_getupvalue(state, at, number).is_null() {
                    return;
                }
                self.push(cell);
                // 0 and -0 are equal, and yet differ.
                let is_inline = matches!(cell, Cell::Number(_) | Cell::Vec3(_));
                if is_inline || ffi::lua_rawequal(state, -1, -2) == 0 {
                    let kind = Args::at(state, at + 2).kind();
                    if is_object(kind) || matches!(kind, ffi::LUA_TSTRING | ffi::LUA_TUSERDATA) {
                        anchor(state, [self.objects, self.anchors], id << 8 | number as u64);
                        self.has_anchored = true;
                    }
                    ffi::lua_setupvalue(state, at, number);
                }
                ffi::lua_settop(state, at);
            }
        }
    }

    /// # Safety
    /// The state must be running, with all of the nut's objects held.
    #[inline(always)]
    unsafe fn push(&mut self, cell: Cell) {
        let (state, image, out) = (self.state, self.nut.image, &mut Out(self.state));
        // SAFETY: see above. Only a nut with more objects than `self` has an index above 0.
        unsafe {
            match cell {
                Cell::Nil => out.nil(),
                Cell::Bool(boolean) => out.boolean(boolean),
                Cell::Number(number) => out.number(number),
                Cell::Integer(integer) => ffi::lua_pushinteger64(state, integer),
                Cell::Vec3(vector) => out.vector(vector),
                Cell::Target(target) => out.target(target),
                Cell::Text(span) => out.bytes(span.of(&image.bytes)),
                Cell::Quat(span) => out.quat(image.quat(span)),
                Cell::Object(0) => ffi::lua_pushvalue(state, self.held),
                Cell::Object(index) => _ = ffi::lua_rawgeti_(state, self.held + 1, index as c_int),
                Cell::Constant(index) => {
                    let id = image.constants[index as usize].id;
                    ffi::lua_rawgetptagged(state, self.objects, key(id), 0);
                }
            }
        }
    }
}

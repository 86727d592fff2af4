//! Values on a Luau stack. See the [module above](super) for why this is sound.

use super::Meter;
use super::callbacks::innermost_script;
use super::layout::Slot;
use crate::call::Target;
use crate::value::Value;
use mlua::ffi::{self, lua_State};
use scurry::prelude::{NutId, Quat, Vec3};
use std::ffi::{c_int, c_void};

/// Nuts are light userdata that hold an id, so they cost no allocation and can be table keys.
pub(super) const NUT_TAG: c_int = 1;
pub(super) const SPAWNED_TAG: c_int = 2;
const _: () = assert!(usize::BITS == 64, "a nut's id must fit in a pointer");

/// Userdata of four floats.
pub(super) const QUAT_TAG: c_int = 1;

/// The JSON reader allows 128 levels, and one table may need three.
const MAX_DEPTH: usize = 32;

/// The steps that copying one value out of Lua counts as.
const VALUE_STEPS: i64 = 8;

/// A value in the registry, which keeps it alive.
#[derive(Debug)]
pub(crate) struct Ref(pub(super) c_int);

/// The values in the frame of a running C function. Reading them runs no Lua and raises no error.
#[derive(Clone, Copy)]
pub(crate) struct Args<'a> {
    pub(super) state: *mut lua_State,
    pub(super) meter: &'a Meter,
    /// The stack index of the current value.
    pub(super) at: c_int,
}

/// The top of the stack of a running C function. A push may raise an error, for lack of memory.
pub(crate) struct Out(pub(super) *mut lua_State);

impl Slot {
    #[inline(always)]
    pub fn target(&self) -> Option<Target> {
        match self.light()? {
            (bits, NUT_TAG) => Some(Target::Nut(NutId::from(bits))),
            (bits, SPAWNED_TAG) => Some(Target::Spawned(bits)),
            _ => None,
        }
    }
}

impl<'a> Args<'a> {
    /// Moves to the next value, which the other methods read. Past the last, they read nil.
    #[inline(always)]
    pub fn advance(&mut self) {
        self.at += 1;
    }

    #[inline(always)]
    pub fn is_nil(&self) -> bool {
        self.kind() <= ffi::LUA_TNIL
    }

    #[inline(always)]
    pub fn is_table(&self) -> bool {
        self.kind() == ffi::LUA_TTABLE
    }

    #[inline(always)]
    pub fn boolean(&self) -> Option<bool> {
        self.slot().boolean()
    }

    /// A number, or a string that spells one.
    #[inline(always)]
    pub fn number(&self) -> Option<f64> {
        self.slot().number().or_else(|| {
            let mut is_number = 0;
            // SAFETY: the state is running, and any positive index may be read.
            let number = unsafe { ffi::lua_tonumberx(self.state, self.at, &mut is_number) };
            (is_number != 0).then_some(number)
        })
    }

    /// The value of a 64-bit integer, and 0 for any other type.
    pub(super) fn integer(&self) -> i64 {
        self.slot().integer().unwrap_or_default()
    }

    #[inline(always)]
    pub fn text(&self) -> Option<&'a str> {
        let bytes = self.bytes()?;
        // Charge for the length, since the caller is likely to copy the string.
        self.meter.spend(bytes.len() as i64 / 8);
        str::from_utf8(bytes).ok()
    }

    #[inline(always)]
    pub fn bytes(&self) -> Option<&'a [u8]> {
        // SAFETY: a string stays on the stack or in a table for `'a`, or is copied before it is popped.
        unsafe { self.slot().bytes() }
    }

    #[inline(always)]
    pub fn vector(&self) -> Option<Vec3> {
        self.slot().vector()
    }

    #[inline(always)]
    pub fn quat(&self) -> Option<Quat> {
        // SAFETY: only `Out::quat` makes userdata of this tag, and it writes four floats there.
        unsafe {
            ffi::lua_touserdatatagged(self.state, self.at, QUAT_TAG).cast::<[f32; 4]>().as_ref()
        }
        .map(|parts| Quat::from_array(*parts))
    }

    #[inline(always)]
    pub fn target(&self) -> Option<Target> {
        self.slot().target()
    }

    /// A copy of the value, which counts against the budget.
    pub fn value(&self) -> Value {
        self.copy(&mut Vec::new())
    }

    /// The script that made the running call, and its line.
    pub fn location(&self) -> Option<(String, u32)> {
        // SAFETY: the state is running.
        unsafe { innermost_script(self.state) }
    }

    /// The value's type, in words.
    pub fn describe(&self) -> &'static str {
        match self.kind() {
            ffi::LUA_TNONE | ffi::LUA_TNIL => "nil",
            ffi::LUA_TBOOLEAN => "a boolean",
            ffi::LUA_TNUMBER => "a number",
            ffi::LUA_TVECTOR => "a vector",
            ffi::LUA_TSTRING if self.text().is_some() => "a string",
            ffi::LUA_TSTRING => "a string that is not UTF-8",
            ffi::LUA_TTABLE => "a table",
            ffi::LUA_TFUNCTION => "a function",
            ffi::LUA_TTHREAD => "a coroutine",
            ffi::LUA_TBUFFER => "a buffer",
            ffi::LUA_TINTEGER => Value::INTEGER,
            _ => match self.target() {
                Some(Target::Nut(_)) => "a nut",
                Some(Target::Spawned(_)) => Value::SPAWNED,
                None => "a rotation",
            },
        }
    }

    #[inline(always)]
    pub(super) fn kind(&self) -> c_int {
        self.slot().kind
    }

    /// The value where it lies. The reference must end before the stack may grow.
    #[inline(always)]
    pub(super) fn slot(&self) -> &Slot {
        // SAFETY: the state is running, and the index is positive once there is a current value.
        unsafe { Slot::at(self.state, self.at) }
    }

    /// `open` lists the enclosing tables, to detect cycles.
    fn copy(&self, open: &mut Vec<*const c_void>) -> Value {
        let text = self.text();
        if !self.meter.spend(VALUE_STEPS) {
            return Value::Opaque("more than the budget can copy");
        }
        let value = match self.kind() {
            ffi::LUA_TNONE | ffi::LUA_TNIL => Some(Value::Nil),
            ffi::LUA_TBOOLEAN => self.boolean().map(Value::Bool),
            ffi::LUA_TNUMBER => self.number().map(Value::Number),
            ffi::LUA_TSTRING => text.map(Value::from).or_else(|| self.bytes().map(Value::string)),
            ffi::LUA_TVECTOR => self.vector().map(Value::Vec3),
            ffi::LUA_TTABLE => Some(self.entries(open).map_or_else(Value::Opaque, Value::table)),
            _ => match self.target() {
                Some(Target::Nut(id)) => Some(Value::Nut(id)),
                _ => self.quat().map(Value::Quat),
            },
        };
        value.unwrap_or_else(|| Value::Opaque(self.describe()))
    }

    fn entries(&self, open: &mut Vec<*const c_void>) -> Result<Vec<(Value, Value)>, &'static str> {
        let (state, table) = (self.state, self.at);
        // SAFETY: `table` is the positive index of a table. There is room for what is pushed, each
        // step pops its own, and none of these calls raises an error or runs a metamethod.
        unsafe {
            let address = ffi::lua_topointer(state, table);
            if open.contains(&address) {
                return Err("a table that holds itself");
            } else if open.len() == MAX_DEPTH || ffi::lua_checkstack(state, 2) == 0 {
                return Err("a table that is nested too deeply");
            } else if self.has_metatable() {
                return Err("a table with a metatable");
            }
            open.push(address);
            let (top, mut next, mut entries) = (ffi::lua_gettop(state), 0, Vec::new());
            while self.meter.spend(0) {
                next = ffi::lua_rawiter(state, table, next);
                if next < 0 {
                    break;
                }
                let [key, value] = [1, 2].map(|up| Self { at: top + up, ..*self }.copy(open));
                entries.push((key, value));
                ffi::lua_settop(state, top);
            }
            open.pop();
            match entries.iter().all(|(key, _)| key.is_key()) {
                _ if next >= 0 => Err("more than the budget can copy"),
                true => Ok(entries),
                false => Err("a table with a table, a function or a rotation for a key"),
            }
        }
    }
}

/// Each method pushes one value. A C function has room for 20, and a table reserves its own.
impl Out {
    #[inline(always)]
    pub fn nil(&mut self) {
        // SAFETY: the state is running a protected call, and has room.
        unsafe { Slot::NIL.push(self.0) }
    }

    #[inline(always)]
    pub fn boolean(&mut self, boolean: bool) {
        // SAFETY: as in `nil`.
        unsafe { Slot::of_boolean(boolean).push(self.0) }
    }

    #[inline(always)]
    pub fn number(&mut self, number: f64) {
        // SAFETY: as in `nil`.
        unsafe { Slot::of_number(number).push(self.0) }
    }

    pub fn text(&mut self, text: &str) {
        self.bytes(text.as_bytes());
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        // SAFETY: as in `nil`. Luau copies the bytes.
        unsafe { ffi::lua_pushlstring_(self.0, bytes.as_ptr().cast(), bytes.len()) }
    }

    #[inline(always)]
    pub fn vector(&mut self, vector: Vec3) {
        // SAFETY: as in `nil`.
        unsafe { Slot::of_vector(vector).push(self.0) }
    }

    #[inline(always)]
    pub fn quat(&mut self, rotation: Quat) {
        // SAFETY: as in `nil`. The block has the size that was asked for, and is aligned to 8.
        unsafe {
            ffi::lua_newuserdatataggedwithmetatable(self.0, size_of::<[f32; 4]>(), QUAT_TAG)
                .cast::<[f32; 4]>()
                .write(rotation.to_array());
        }
    }

    #[inline(always)]
    pub fn target(&mut self, target: Target) {
        let (bits, tag) = match target {
            Target::Nut(id) => (id.into(), NUT_TAG),
            Target::Spawned(number) => (number, SPAWNED_TAG),
        };
        // SAFETY: as in `nil`. Luau never follows light userdata.
        unsafe { Slot::of_light(bits, tag).push(self.0) }
    }

    #[inline(always)]
    pub fn reference(&mut self, reference: &Ref) {
        // SAFETY: as in `nil`. Any index of the registry may be read.
        unsafe { ffi::lua_rawgeti_(self.0, ffi::LUA_REGISTRYINDEX, reference.0) };
    }

    /// A new table with a copy of each entry.
    fn table(&mut self, list: &[Value], entries: &[(Value, Value)]) {
        // SAFETY: as in `nil`. The table is at -2 below a value, and at -3 below a key and value.
        unsafe {
            ffi::luaL_checkstack_(self.0, 3, c"a table is nested too deeply".as_ptr());
            ffi::lua_createtable(self.0, list.len() as c_int, entries.len() as c_int);
            for (item, at) in list.iter().zip(1..) {
                self.value(item);
                ffi::lua_rawseti_(self.0, -2, at);
            }
            for (key, value) in entries {
                self.value(key);
                self.value(value);
                ffi::lua_rawset(self.0, -3);
            }
        }
    }

    pub fn value(&mut self, value: &Value) {
        match value {
            Value::Nil | Value::Opaque(_) => self.nil(),
            Value::Bool(boolean) => self.boolean(*boolean),
            Value::Number(number) => self.number(*number),
            Value::Text(text) => self.text(text),
            Value::Bytes(bytes) => self.bytes(bytes),
            Value::Vec3(vector) => self.vector(*vector),
            Value::Quat(rotation) => self.quat(*rotation),
            Value::Nut(id) => self.target(Target::Nut(*id)),
            Value::List(items) => self.table(items, &[]),
            Value::Table(entries) => self.table(&[], entries),
        }
    }
}

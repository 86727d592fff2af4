//! Machine code that is generated once for a file, on any thread, and that all states share.
//!
//! A state binds its copy of the bytecode to that code before it runs any of it. No script is ever
//! interpreted first, because the interpreter counts steps differently.
//!
//! # Why it is sound
//! - A [`NativeCode`] is bound only to functions of the bytecode that it was generated from.
//! - Luau locks a shared context, and generated code holds no address within a state.
//! - A state keeps the `NativeCode` of each function prototype until Luau frees that prototype.

use super::layout::codegen_context;
use super::{LuaResult, Ref, Vm};
use mlua::ffi::{self, lua_State};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ffi::{CString, c_void};
use std::ptr::NonNull;
use std::sync::{Arc, OnceLock};

/// The address space that is reserved for a file's code: first by a guess, and then Luau's limit.
const CODE_PER_BYTE: usize = 64;
const MIN_BLOCK: usize = 64 << 10;
const MAX_BLOCK: usize = 4 << 20;

#[repr(C)]
struct Generated {
    compiled: u32,
    bound: u32,
    is_out_of_room: bool,
}

unsafe extern "C" {
    fn scurry_codegen_new(block_size: usize) -> *mut c_void;
    fn scurry_codegen_free(context: *mut c_void);
    fn scurry_codegen_bind(state: *mut lua_State, context: *mut c_void) -> Generated;
}

/// A compiled file.
pub(crate) struct Chunk {
    pub path: String,
    bytecode: Vec<u8>,
    native: OnceLock<Option<Arc<NativeCode>>>,
}

struct NativeCode {
    context: NonNull<c_void>,
    /// A state that never runs. Luau frees the code once no state has a function that uses it.
    holder: NonNull<lua_State>,
}

// SAFETY: the context has its own lock, and only `drop` uses the holder.
unsafe impl Send for NativeCode {}
// SAFETY: as above.
unsafe impl Sync for NativeCode {}

/// The native code that one state uses.
#[derive(Default)]
pub(super) struct Bindings {
    /// By the address of a function's prototype.
    by_prototype: RefCell<FxHashMap<usize, Arc<NativeCode>>>,
    /// The code of the chunk that is being loaded.
    loading: RefCell<Option<Arc<NativeCode>>>,
}

impl Chunk {
    /// `bytecode` must be from Luau's compiler.
    pub fn new(path: String, bytecode: Vec<u8>) -> Self {
        Self { path, bytecode, native: OnceLock::new() }
    }

    pub fn bytecode(&self) -> &[u8] {
        &self.bytecode
    }

    /// Generates the machine code, unless that is done. It takes far longer than any other part of
    /// loading a script.
    pub fn generate(&self) {
        self.native();
    }

    fn native(&self) -> Option<&Arc<NativeCode>> {
        self.native.get_or_init(|| NativeCode::generate(&self.bytecode).map(Arc::new)).as_ref()
    }
}

impl NativeCode {
    /// `None` if the processor is not supported, or no function is worth compiling.
    fn generate(bytecode: &[u8]) -> Option<Self> {
        // SAFETY: this only asks the processor.
        if unsafe { ffi::luau_codegen_supported() } == 0 {
            return None;
        }
        let guess = (bytecode.len() * CODE_PER_BYTE).next_multiple_of(MIN_BLOCK).min(MAX_BLOCK);
        for block_size in [guess, MAX_BLOCK] {
            // SAFETY: the new state runs no Lua, and has the function on top when it is bound.
            let (code, generated) = unsafe {
                let context = NonNull::new(scurry_codegen_new(block_size))?;
                let holder = NonNull::new(ffi::luaL_newstate()).expect("out of memory");
                let (code, state) = (Self { context, holder }, holder.as_ptr());
                // The generator inlines `pcall` only for a state that has it.
                ffi::luaopen_base(state);
                let (name, data) = (c"".as_ptr(), bytecode.as_ptr().cast());
                if ffi::luau_load(state, name, data, bytecode.len(), 0) != ffi::LUA_OK {
                    return None;
                }
                (code, scurry_codegen_bind(state, context.as_ptr()))
            };
            if !generated.is_out_of_room {
                return (generated.bound > 0).then_some(code);
            }
        }
        None
    }

    /// Has the function on top of the stack, and those within it, run this code.
    ///
    /// # Safety
    /// The function must be newly loaded from this code's bytecode, in a state of a [`Vm`] whose
    /// [`Bindings`] keep the code.
    unsafe fn bind(&self, state: *mut lua_State) -> Generated {
        // SAFETY: see above. The state gets its own context back, through whose entry code it runs
        // all native functions. Freeing a function does not depend on the context.
        unsafe {
            let (slot, shared) = (codegen_context(state), self.context.as_ptr());
            let own = slot.read();
            if own.is_null() {
                return Generated { compiled: 0, bound: 0, is_out_of_room: true };
            }
            let generated = scurry_codegen_bind(state, shared);
            debug_assert_eq!(slot.read(), shared, "the layout is that of Luau's version");
            slot.write(own);
            generated
        }
    }
}

impl Drop for NativeCode {
    fn drop(&mut self) {
        // SAFETY: no other state has a function of this context any more.
        unsafe {
            ffi::lua_close(self.holder.as_ptr());
            scurry_codegen_free(self.context.as_ptr());
        }
    }
}

impl Bindings {
    /// Notes a prototype that Luau has allocated.
    #[cold]
    pub fn add(&self, prototype: usize) {
        if let Some(code) = &*self.loading.borrow() {
            self.by_prototype.borrow_mut().insert(prototype, Arc::clone(code));
        }
    }

    /// Notes a block that Luau frees. If it is a prototype, Luau has already unbound it.
    #[inline]
    pub fn remove(&self, block: usize) {
        self.by_prototype.borrow_mut().remove(&block);
    }
}

impl Vm {
    /// Loads a file's main function. Without `native`, it is interpreted.
    pub fn load(&mut self, chunk: &Chunk, native: bool) -> LuaResult<Ref> {
        self.load_and_bind(chunk, native).map(|(function, _)| function)
    }

    fn load_and_bind(
        &mut self,
        chunk: &Chunk,
        native: bool,
    ) -> LuaResult<(Ref, Option<Generated>)> {
        let name = CString::new(format!("@{}", chunk.path)).map_err(|it| it.to_string())?;
        let (code, bytecode) = (native.then(|| chunk.native()).flatten(), chunk.bytecode());
        let (mut function, mut generated) = (Ref(ffi::LUA_REFNIL), None);
        self.meter.bindings.loading.replace(code.cloned());
        // SAFETY: this runs protected. A load leaves the function on top, or else its error.
        let outcome = self.protect(i64::MAX, None, &mut |state| unsafe {
            let data = bytecode.as_ptr().cast();
            if ffi::luau_load(state, name.as_ptr(), data, bytecode.len(), 0) != ffi::LUA_OK {
                ffi::lua_error(state);
            }
            generated = code.map(|code| code.bind(state));
            function = Ref(ffi::lua_ref(state, -1));
        });
        self.meter.bindings.loading.take();
        outcome.map(|()| (function, generated))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::LuaFile;
    use crate::value::Value;

    const ADDER: &str = "return function(a) return function() return a + 1 end end";

    fn compile(text: &str) -> Arc<Chunk> {
        LuaFile::new("./it.lua".into(), text.into()).compile().unwrap()
    }

    fn is_supported() -> bool {
        // SAFETY: this only asks the processor.
        unsafe { ffi::luau_codegen_supported() != 0 }
    }

    #[test]
    fn a_state_binds_a_files_functions_and_compiles_none() {
        let chunk = compile(ADDER);
        for _ in 0..3 {
            let (_, generated) = Vm::new(1 << 20).unwrap().load_and_bind(&chunk, true).unwrap();
            let counts = generated.map(|it| (it.compiled, it.bound));
            assert_eq!(counts, is_supported().then_some((0, 2)));
        }
    }

    #[test]
    fn code_lives_until_the_last_of_its_functions_is_collected() {
        let (chunk, mut vm) = (compile(ADDER), Vm::new(1 << 20).unwrap());
        let main = vm.load(&chunk, true).unwrap();
        let code = chunk.native().map(Arc::downgrade).unwrap_or_default();
        drop(chunk);
        let outer = vm.call_ref(&main, (), 100).unwrap().unwrap();
        let inner = vm.call_ref(&outer, 2.0_f64, 100).unwrap().unwrap();
        [main, outer].into_iter().for_each(|function| vm.release(function));
        vm.lua().gc_collect().unwrap();
        assert_eq!(code.strong_count(), usize::from(is_supported()));
        assert_eq!(vm.call_copy(&inner, (), 100).unwrap(), Value::Number(3.0));
        vm.release(inner);
        vm.lua().gc_collect().unwrap();
        assert_eq!(code.strong_count(), 0);
    }
}

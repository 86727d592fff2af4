//! A sandboxed Luau state with the engine's API, and the Rust side of runtime.luau.

use crate::api::{LIBRARIES, LibraryKind};
use crate::image::Image;
use crate::module::Module;
use crate::value::Value;
use crate::vm::{CHECKPOINT_CATEGORY, LuaError, LuaResult, Push, Ref, Scope, Serial, Vm};
use mlua::Table;
use mlua::chunk::{ChunkMode, Compiler};
use scurry::Stage;
use scurry::language::ScriptHook;
use std::sync::LazyLock;

/// The methods that the engine calls, in the order of [`hook_index`].
pub(crate) const HOOKS: [&str; 9] = [
    "fixed_update",
    "update",
    "late_update",
    "ready",
    "restored",
    "collision_start",
    "collision_end",
    "observed",
    "destroyed",
];

/// The steps that a file may take to load. It is no setting, since any engine may load any file.
const LOAD_STEPS: i64 = 50_000_000;

/// The runtime's own functions always end, but the state that they copy may be huge.
const INTERNAL_STEPS: i64 = 100_000_000;

static BYTECODE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    Compiler::new().compile(include_str!("runtime.luau")).expect("runtime.luau compiles")
});

/// A script as loaded into one Luau state.
pub(crate) struct Program {
    table: Ref,
    pub hooks: [Option<Ref>; HOOKS.len()],
    /// The function that dispatches a message to its `on_` method.
    pub receiver: Option<Ref>,
}

macro_rules! runtime {
    ($($function:ident)*) => {
        pub(crate) struct Runtime {
            pub vm: Vm,
            is_native: bool,
            $($function: Ref,)*
        }

        impl Runtime {
            fn from_table(mut vm: Vm, is_native: bool, table: &Table) -> mlua::Result<Self> {
                let mut keep = |name| vm.create_ref(table.get(name)?);
                Ok(Self { $($function: keep(stringify!($function))?,)* vm, is_native })
            }
        }
    };
}
runtime! {
    pin run take_missing program end_load defaults method_names hook receiver instantiate migrate
    set state new_set measure measure_pins
}

/// A hook's index in [`HOOKS`]. A message has none.
#[inline(always)]
pub(crate) fn hook_index(hook: ScriptHook<'_>) -> Option<usize> {
    Some(match hook {
        ScriptHook::Stage(Stage::FixedUpdate) => 0,
        ScriptHook::Stage(Stage::Update) => 1,
        ScriptHook::Stage(Stage::LateUpdate) => 2,
        ScriptHook::Ready => 3,
        ScriptHook::Restored => 4,
        ScriptHook::CollisionStart(_) => 5,
        ScriptHook::CollisionEnd(_) => 6,
        ScriptHook::Observed(..) => 7,
        ScriptHook::Destroyed => 8,
        _ => return None,
    })
}

impl From<mlua::Error> for Box<LuaError> {
    fn from(error: mlua::Error) -> Self {
        error.to_string().into()
    }
}

impl From<String> for Box<LuaError> {
    fn from(message: String) -> Self {
        Box::new(LuaError { message, location: None, is_runaway: false })
    }
}

impl Runtime {
    /// With `native`, scripts run as machine code.
    pub fn new(memory: usize, native: bool) -> LuaResult<Self> {
        let mut vm = Vm::new(memory)?;
        let (natives, parts) = (vm.lua().create_table()?, vm.lua().create_table()?);
        for library in LIBRARIES {
            let table = vm.library(library.functions().map(|it| (it.name, it.entry)))?;
            match library.kind {
                LibraryKind::Field(field) => parts.set(field, table)?,
                _ => natives.set(library.name, table)?,
            }
        }
        natives.set("parts", parts)?;
        vm.lua().enable_jit(false);
        let primitives = vm.primitives()?;
        let chunk = vm.lua().load(&**BYTECODE).set_mode(ChunkMode::Binary).set_name("=runtime");
        let table: Table = chunk.call((natives, primitives))?;
        vm.seal(table.get("cx")?)?;
        vm.swap_serial(&mut Serial::default());
        Ok(Self::from_table(vm, native, &table)?)
    }

    /// Runs a file after its dependencies, skipping those that this state has run. All stay pinned
    /// until the next [`load`](Self::load) ends, and then live while a program needs them. Returns
    /// the steps that the file itself took.
    pub fn run(&mut self, module: &Module) -> LuaResult<usize> {
        let key = module.key.to_string();
        if self.vm.call_copy(&self.pin, &key, INTERNAL_STEPS)? == Value::Bool(true) {
            return Ok(0);
        }
        module.requires.iter().try_for_each(|(_, required)| self.run(required).map(drop))?;
        let requires = module.requires.iter();
        let keys = requires.map(|(path, it)| (path.as_str().into(), it.key.to_string().into()));
        let (keys, path) = (Value::Table(keys.collect()), module.chunk.path.as_str());
        self.vm.make_headroom()?;
        self.with_owner(0, &mut Serial::of_file(path), |Self { vm, run, is_native, .. }| {
            let chunk = vm.load(&module.chunk, *is_native)?;
            let outcome = vm.call_copy(run, (&key, path, &chunk, &keys), LOAD_STEPS);
            vm.release(chunk);
            outcome.map(|_| (LOAD_STEPS - vm.steps_left()) as usize)
        })
    }

    /// The first path that the last [`run`](Self::run) required and that its module lacked.
    pub fn take_missing(&mut self) -> LuaResult<Option<String>> {
        Ok(self.vm.call_copy(&self.take_missing, (), INTERNAL_STEPS)?.as_text().map(String::from))
    }

    /// Runs a script's files, and extracts its hooks.
    pub fn load(&mut self, module: &Module) -> LuaResult<Program> {
        let program = self.run(module).and_then(|_| {
            self.with_owner(0, &mut Serial::of_programs(), |runtime| runtime.make_program(module))
        });
        self.vm.call_copy(&self.end_load, (), INTERNAL_STEPS)?;
        program
    }

    fn make_program(&mut self, module: &Module) -> LuaResult<Program> {
        let table = self.vm.call_ref(&self.program, module.key.to_string(), INTERNAL_STEPS)?;
        let table = table.expect("`program` returns a table");
        let receiver = self.vm.call_ref(&self.receiver, &table, INTERNAL_STEPS)?;
        let mut hooks: [Option<Ref>; HOOKS.len()] = Default::default();
        for (hook, name) in hooks.iter_mut().zip(HOOKS) {
            *hook = self.vm.call_ref(&self.hook, (&table, name), INTERNAL_STEPS)?;
        }
        Ok(Program { table, hooks, receiver })
    }

    /// Runs `work` for one nut or one file. Its new objects are numbered from `serial` on,
    /// and their memory counts under `category`.
    #[inline(always)]
    pub fn with_owner<R>(
        &mut self,
        category: u8,
        serial: &mut Serial,
        work: impl FnOnce(&mut Self) -> R,
    ) -> R {
        self.vm.set_category(category);
        self.vm.swap_serial(serial);
        let result = work(self);
        self.vm.swap_serial(serial);
        result
    }

    pub fn unload(&mut self, Program { table, hooks, receiver }: Program) {
        let all = hooks.into_iter().chain([receiver, Some(table)]).flatten();
        all.for_each(|reference| self.vm.release(reference));
    }

    pub fn defaults(&mut self, program: &Program) -> LuaResult<Value> {
        self.vm.call_copy(&self.defaults, &program.table, INTERNAL_STEPS)
    }

    pub fn method_names(&mut self, program: &Program) -> LuaResult<Value> {
        self.vm.call_copy(&self.method_names, &program.table, INTERNAL_STEPS)
    }

    /// Makes a nut's `self` of a table, which may be a [`Value`] or a [`Ref`].
    pub fn instantiate(&mut self, program: &Program, fields: impl Push) -> LuaResult<Ref> {
        let this = self.vm.call_ref(&self.instantiate, (&program.table, fields), INTERNAL_STEPS)?;
        Ok(this.expect("`instantiate` returns its table"))
    }

    /// Moves a nut's `self` to a reloaded script, whose defaults have changed from `old` to `new`.
    pub fn migrate(&mut self, this: &Ref, program: &Program, [old, new]: [&Value; 2]) -> LuaResult {
        self.vm.call_copy(&self.migrate, (old, &program.table, this, new), INTERNAL_STEPS).map(drop)
    }

    /// An image of one nut.
    pub fn image(&mut self, this: &Ref, scope: Scope) -> LuaResult<Image> {
        let mut image = Image::default();
        self.vm.capture(&mut image, scope, [this].into_iter(), drop)?;
        Ok(image)
    }

    pub fn set(&mut self, this: &Ref, key: &Value, value: &Value) -> LuaResult {
        self.vm.call_copy(&self.set, (this, key, value), INTERNAL_STEPS).map(drop)
    }

    pub fn state(&mut self, this: &Ref) -> LuaResult<Value> {
        self.vm.call_copy(&self.state, this, INTERNAL_STEPS)
    }

    /// Estimates the bytes that each nut keeps alive. Shared objects count for the first nut. It
    /// also gives the bytes that only checkpoints keep, if they keep anything that a nut made.
    pub fn measure<'a>(
        &mut self,
        nuts: impl Iterator<Item = &'a Ref>,
    ) -> LuaResult<(Vec<usize>, Option<usize>)> {
        let seen =
            self.vm.call_ref(&self.new_set, (), INTERNAL_STEPS)?.expect("a tally is a table");
        let pins = self.vm.pin_lists();
        let mut measure = |function, root: &Ref| {
            let bytes = self.vm.call_unmetered(function, (&seen, root))?;
            Ok(bytes.as_number().map(|bytes| bytes as usize))
        };
        let sizes: LuaResult<_> =
            nuts.map(|this| Ok(measure(&self.measure, this)?.unwrap_or_default())).collect();
        let pinned: LuaResult<_> = measure(&self.measure_pins, &pins);
        self.vm.release(seen);
        Ok((sizes?, pinned?))
    }

    /// Collects all garbage, and returns the bytes that are left, without the checkpoints' tables.
    pub fn collect(&mut self) -> LuaResult<usize> {
        self.vm.release_pins()?;
        self.vm.lua().gc_collect()?;
        if self.vm.release_pins()? {
            self.vm.lua().gc_collect()?;
        }
        Ok(self.vm.memory() - self.vm.memory_in(CHECKPOINT_CATEGORY))
    }
}

impl LuaError {
    /// Splits the error into file, line and cause. `script` is the file if the error names none.
    pub fn explain(&self, script: &str) -> (String, Option<u32>, String) {
        let prefixed = || {
            let (location, cause) = self.message.split_once(": ")?;
            let (file, line) = location.rsplit_once(':')?;
            Some((file, line.parse().ok()?, cause))
        };
        let running =
            self.location.as_ref().map_or((script, None), |(file, line)| (file, Some(*line)));
        let ((file, line), cause): ((&str, Option<u32>), &str) = match prefixed() {
            Some(("runtime", _, cause)) => (running, cause),
            Some((file, line, cause)) if file.starts_with('.') || file == script => {
                ((file, Some(line)), cause)
            }
            _ => (running, &self.message),
        };
        let hint = match cause.contains("readonly table") {
            true => ". What the top of a file declares cannot change, so keep state in `self`",
            false => "",
        };
        (file.into(), line, format!("{cause}{hint}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::LuaFile;
    use std::sync::Arc;

    fn module(key: u64, text: &str, required: Option<&Arc<Module>>) -> Module {
        let chunk = LuaFile::new(format!("./{key}.lua"), text.into()).compile().unwrap();
        let requires = Vec::from_iter(required.map(|it| (it.chunk.path.clone(), Arc::clone(it))));
        Module { chunk, requires, key, steps: 0 }
    }

    #[test]
    fn a_state_has_one_copy_of_a_module_and_only_while_a_program_needs_it() {
        let mut runtime = Runtime::new(128 << 20, true).unwrap();
        let mebibytes = |runtime: &mut Runtime| runtime.collect().unwrap() >> 20;
        let map = Arc::new(module(0, "return table.create(2 ^ 18, 1)", None));
        let script = |key| module(key, "return { _map = require('0') }", Some(&map));
        let [first, second] = [1, 2].map(|key| runtime.load(&script(key)).unwrap());
        assert_eq!(mebibytes(&mut runtime), 4);
        runtime.unload(first);
        assert_eq!(mebibytes(&mut runtime), 4);
        runtime.unload(second);
        assert_eq!(mebibytes(&mut runtime), 0);
    }

    #[test]
    fn an_image_keeps_functions_alive_until_any_thread_drops_it_and_keeps_no_table() {
        let mut runtime = Runtime::new(128 << 20, true).unwrap();
        let mebibytes = |runtime: &mut Runtime| runtime.collect().unwrap() >> 20;
        let script = "return { ready = function(self) local held = table.create(2 ^ 18, 1)
            self._held, self.plain = function() return held end, table.create(2 ^ 19, 1) end }";
        let program = runtime.load(&module(0, script, None)).unwrap();
        let this = runtime.instantiate(&program, Value::List(Vec::new())).unwrap();
        let ready = program.hooks[hook_index(ScriptHook::Ready).unwrap()].as_ref().unwrap();
        runtime.vm.call_copy(ready, &this, INTERNAL_STEPS).unwrap();
        let image = runtime.image(&this, Scope::Whole).unwrap();
        assert_eq!(mebibytes(&mut runtime), 12);
        runtime.vm.release(this);
        assert_eq!(mebibytes(&mut runtime), 4);
        std::thread::spawn(|| drop(image)).join().unwrap();
        assert_eq!(mebibytes(&mut runtime), 0);
    }
}

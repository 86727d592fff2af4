//! A sandboxed state with the engine's API in it, and the Rust side of runtime.luau.

use crate::api::{LIBRARIES, Place};
use crate::module::Module;
use crate::value::Value;
use crate::vm::{Fault, Ref, Serial, Vm};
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

/// The runtime's own functions end, but the state that they copy may be a vast web of tables.
const CHORE_STEPS: i64 = 100_000_000;

static BYTECODE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    Compiler::new().compile(include_str!("runtime.luau")).expect("runtime.luau compiles")
});

/// A script within one state.
pub(crate) struct Program {
    table: Ref,
    pub hooks: [Option<Ref>; HOOKS.len()],
    /// What hands a message to the method of its name.
    pub receiver: Option<Ref>,
}

macro_rules! runtime {
    ($($function:ident)*) => {
        pub(crate) struct Runtime {
            pub vm: Vm,
            $($function: Ref,)*
        }

        impl Runtime {
            fn from_table(mut vm: Vm, table: &Table) -> mlua::Result<Self> {
                let mut keep = |name| vm.keep(table.get(name)?);
                Ok(Self { $($function: keep(stringify!($function))?,)* vm })
            }
        }
    };
}
runtime!(hold run take_wanted program let_go defaults method_names hook receiver adopt shift set state new_tally weigh);

/// The place among [`HOOKS`]. A message has none.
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

impl From<mlua::Error> for Box<Fault> {
    fn from(error: mlua::Error) -> Self {
        error.to_string().into()
    }
}

impl From<String> for Box<Fault> {
    fn from(message: String) -> Self {
        Box::new(Fault { message, place: None, ran_away: false })
    }
}

impl Runtime {
    /// With `native`, scripts are compiled to machine code as they load.
    pub fn new(memory: usize, native: bool) -> Result<Self, Box<Fault>> {
        let mut vm = Vm::new(memory)?;
        let (natives, parts) = (vm.lua().create_table()?, vm.lua().create_table()?);
        for library in LIBRARIES {
            let table = vm.library(library.functions().map(|it| (it.name, it.entry)))?;
            match library.place {
                Place::Field(field) => parts.set(field, table)?,
                _ => natives.set(library.name, table)?,
            }
        }
        natives.set("parts", parts)?;
        vm.lua().enable_jit(false);
        let primitives = vm.primitives()?;
        let chunk = vm.lua().load(&**BYTECODE).set_mode(ChunkMode::Binary).set_name("=runtime");
        let table: Table = chunk.call((natives, primitives))?;
        vm.seal(table.get("cx")?)?;
        vm.lua().enable_jit(native);
        vm.swap_serial(&mut Serial::default());
        Ok(Self::from_table(vm, &table)?)
    }

    /// Runs a file after those that it requires, leaving out each that this state has run. All stay
    /// in memory until the next [`load`](Self::load) ends, and from then on while a program needs them.
    pub fn run(&mut self, module: &Module) -> Result<(), Box<Fault>> {
        let key = module.key.to_string();
        if self.vm.copy(&self.hold, &key, CHORE_STEPS)? == Value::Bool(true) {
            return Ok(());
        }
        module.requires.iter().try_for_each(|(_, required)| self.run(required))?;
        let keys = module
            .requires
            .iter()
            .map(|(path, it)| (path.as_str().into(), it.key.to_string().into()));
        let (keys, path) = (Value::Table(keys.collect()), module.chunk.path.as_str());
        self.vm.make_headroom()?;
        self.on_behalf(0, &mut Serial::of_file(path), |Self { vm, run, .. }| {
            let chunk = vm.lua().load(&*module.chunk.bytecode).set_mode(ChunkMode::Binary);
            let chunk = chunk.set_name(format!("@{path}")).into_function()?;
            let chunk = vm.keep(chunk)?;
            let outcome = vm.copy(run, (&key, path, &chunk, &keys), LOAD_STEPS);
            vm.release(chunk);
            outcome.map(drop)
        })
    }

    /// The first path that the last [`run`](Self::run) required and that its module lacked.
    pub fn take_wanted(&mut self) -> Result<Option<String>, Box<Fault>> {
        Ok(self.vm.copy(&self.take_wanted, (), CHORE_STEPS)?.as_text().map(String::from))
    }

    /// Runs a script's files, and takes its table apart.
    pub fn load(&mut self, module: &Module) -> Result<Program, Box<Fault>> {
        let program = self.run(module).and_then(|()| {
            self.on_behalf(0, &mut Serial::of_programs(), |runtime| runtime.make_program(module))
        });
        self.vm.copy(&self.let_go, (), CHORE_STEPS)?;
        program
    }

    fn make_program(&mut self, module: &Module) -> Result<Program, Box<Fault>> {
        let table = self.vm.make(&self.program, module.key.to_string(), CHORE_STEPS)?;
        let table = table.expect("`program` returns a table");
        let receiver = self.vm.make(&self.receiver, &table, CHORE_STEPS)?;
        let mut hooks: [Option<Ref>; HOOKS.len()] = Default::default();
        for (hook, name) in hooks.iter_mut().zip(HOOKS) {
            *hook = self.vm.make(&self.hook, (&table, name), CHORE_STEPS)?;
        }
        Ok(Program { table, hooks, receiver })
    }

    /// Runs `work` for one nut or one file. The objects that it makes are numbered from `serial` on,
    /// and their memory counts under `category`.
    #[inline(always)]
    pub fn on_behalf<R>(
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
        all.for_each(|kept| self.vm.release(kept));
    }

    pub fn defaults(&mut self, program: &Program) -> Result<Value, Box<Fault>> {
        self.vm.copy(&self.defaults, &program.table, CHORE_STEPS)
    }

    pub fn method_names(&mut self, program: &Program) -> Result<Value, Box<Fault>> {
        self.vm.copy(&self.method_names, &program.table, CHORE_STEPS)
    }

    /// Makes a nut's `self`.
    pub fn adopt(&mut self, program: &Program, fields: &Value) -> Result<Ref, Box<Fault>> {
        let this = self.vm.make(&self.adopt, (&program.table, fields), CHORE_STEPS)?;
        Ok(this.expect("`adopt` returns its table"))
    }

    /// Moves a nut's `self` to a reloaded script, which has these defaults.
    pub fn shift(
        &mut self,
        this: &Ref,
        [old, new]: [&Program; 2],
        defaults: &Value,
    ) -> Result<(), Box<Fault>> {
        self.vm.copy(&self.shift, (&old.table, &new.table, this, defaults), CHORE_STEPS).map(drop)
    }

    pub fn set(&mut self, this: &Ref, key: &Value, value: &Value) -> Result<(), Box<Fault>> {
        self.vm.copy(&self.set, (this, key, value), CHORE_STEPS).map(drop)
    }

    pub fn state(&mut self, this: &Ref) -> Result<Value, Box<Fault>> {
        self.vm.copy(&self.state, this, CHORE_STEPS)
    }

    /// About how many bytes each of these nuts holds on to. Whatever several hold counts for the first.
    pub fn weigh<'a>(
        &mut self,
        nuts: impl Iterator<Item = &'a Ref>,
    ) -> Result<Vec<usize>, Box<Fault>> {
        let tally = self.vm.make(&self.new_tally, (), CHORE_STEPS)?.expect("a tally is a table");
        let weigh = |this| {
            let bytes = self.vm.copy_unmetered(&self.weigh, (&tally, this))?;
            Ok(bytes.as_number().unwrap_or_default() as usize)
        };
        let weights = nuts.map(weigh).collect();
        self.vm.release(tally);
        weights
    }

    /// Collects all garbage, and returns the bytes that are left.
    pub fn collect(&mut self) -> Result<usize, Box<Fault>> {
        self.vm.lua().gc_collect()?;
        Ok(self.vm.memory())
    }
}

impl Fault {
    /// The file, the line and the cause. `script` is the file of a fault that names none.
    pub fn explain(&self, script: &str) -> (String, Option<u32>, String) {
        let prefixed = || {
            let (place, cause) = self.message.split_once(": ")?;
            let (file, line) = place.rsplit_once(':')?;
            Some((file, line.parse().ok()?, cause))
        };
        let running =
            self.place.as_ref().map_or((script, None), |(file, line)| (file, Some(*line)));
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
        let chunk = LuaFile { path: format!("./{key}.lua"), text: text.into() }.compile().unwrap();
        let requires = Vec::from_iter(required.map(|it| (it.chunk.path.clone(), Arc::clone(it))));
        Module { chunk, requires, key }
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
}

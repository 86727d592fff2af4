//! A sandboxed state with the engine's API in it, and the Rust side of runtime.luau.

use crate::api::{LIBRARIES, Place};
use crate::value::Value;
use crate::vm::{Fault, Ref, Vm};
use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, Table};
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

/// A compiled file.
pub(crate) struct Module {
    pub path: String,
    bytecode: Vec<u8>,
}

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
                let mut keep = |name: &str| vm.keep(table.get(name)?);
                Ok(Self { $($function: keep(stringify!($function))?,)* vm })
            }
        }
    };
}
runtime!(offer run load finish defaults method_names hook receiver adopt shift set state weigh);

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

impl Module {
    pub fn compile(path: &str, source: &str) -> Result<Self, Box<Fault>> {
        let compiler: Compiler = Compiler::new()
            .set_optimization_level(2)
            .set_debug_level(2)
            .set_type_info_level(1)
            .set_vector_ctor("vec3")
            .set_vector_type("Vec3")
            .set_disabled_builtins(["setmetatable"]);
        match compiler.compile(source) {
            Ok(bytecode) => Ok(Self { path: path.into(), bytecode }),
            Err(mlua::Error::SyntaxError { message, .. }) => {
                Err(format!("{path}:{message}").into())
            }
            Err(error) => Err(error.into()),
        }
    }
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
        let mut vm: Vm = Vm::new(memory)?;
        let (natives, parts): (Table, Table) = (vm.lua().create_table()?, vm.lua().create_table()?);
        for library in LIBRARIES {
            let table: Table = vm.library(library.functions().map(|it| (it.name, it.entry)))?;
            match library.place {
                Place::Field(field) => parts.set(field, table)?,
                _ => natives.set(library.name, table)?,
            }
        }
        natives.set("parts", parts)?;
        vm.lua().enable_jit(false);
        let primitives: Table = vm.primitives()?;
        let chunk = vm.lua().load(&**BYTECODE).set_mode(ChunkMode::Binary).set_name("=runtime");
        let table: Table = chunk.call((natives, primitives))?;
        vm.seal(table.get("cx")?)?;
        vm.lua().enable_jit(native);
        Ok(Self::from_table(vm, &table)?)
    }

    /// Has a file ready for the next [`load`](Self::load), and for what that requires.
    pub fn offer(&mut self, Module { path, bytecode }: &Module) -> Result<(), Box<Fault>> {
        let chunk = self.vm.lua().load(&**bytecode).set_mode(ChunkMode::Binary);
        let chunk: Function = chunk.set_name(format!("@{path}")).into_function()?;
        let chunk: Ref = self.vm.keep(chunk)?;
        let outcome = self.vm.copy(&self.offer, (path.as_str(), &chunk), CHORE_STEPS);
        self.vm.release(chunk);
        outcome.map(drop)
    }

    /// Runs a file that is on offer, for nothing but its errors.
    pub fn run(&mut self, path: &str) -> Result<(), Box<Fault>> {
        self.vm.copy(&self.run, path, LOAD_STEPS).map(drop)
    }

    /// Runs a script that is on offer. Follow it with [`finish`](Self::finish).
    pub fn load(&mut self, path: &str) -> Result<Program, Box<Fault>> {
        let table: Ref =
            self.vm.make(&self.load, path, LOAD_STEPS)?.expect("`load` returns a table");
        let receiver: Option<Ref> = self.vm.make(&self.receiver, &table, CHORE_STEPS)?;
        let mut hooks: [Option<Ref>; HOOKS.len()] = Default::default();
        for (hook, name) in hooks.iter_mut().zip(HOOKS) {
            *hook = self.vm.make(&self.hook, (&table, name), CHORE_STEPS)?;
        }
        Ok(Program { table, hooks, receiver })
    }

    /// Returns the first file that the load required and that was not on offer.
    pub fn finish(&mut self, keep_offers: bool) -> Result<Option<String>, Box<Fault>> {
        Ok(self.vm.copy(&self.finish, keep_offers, CHORE_STEPS)?.as_text().map(String::from))
    }

    pub fn unload(&mut self, Program { table, hooks, receiver }: Program) {
        let all = hooks.into_iter().chain([receiver, Some(table)]).flatten();
        all.for_each(|kept: Ref| self.vm.release(kept));
    }

    pub fn defaults(&mut self, program: &Program) -> Result<Value, Box<Fault>> {
        self.vm.copy(&self.defaults, &program.table, CHORE_STEPS)
    }

    pub fn method_names(&mut self, program: &Program) -> Result<Value, Box<Fault>> {
        self.vm.copy(&self.method_names, &program.table, CHORE_STEPS)
    }

    /// Makes a nut's `self`.
    pub fn adopt(&mut self, program: &Program, fields: &Value) -> Result<Ref, Box<Fault>> {
        let this: Option<Ref> = self.vm.make(&self.adopt, (&program.table, fields), CHORE_STEPS)?;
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

    /// About how many bytes a nut's `self` holds on to. One too large to weigh is infinite.
    pub fn weigh(&mut self, program: &Program, this: &Ref) -> f64 {
        let bytes = self.vm.copy(&self.weigh, (&program.table, this), CHORE_STEPS);
        bytes.ok().and_then(|bytes: Value| bytes.as_number()).unwrap_or(f64::INFINITY)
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
        let prefixed = || -> Option<(&str, u32, &str)> {
            let (place, cause): (&str, &str) = self.message.split_once(": ")?;
            let (file, line): (&str, &str) = place.rsplit_once(':')?;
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
        let hint: &str = match cause.contains("readonly table") {
            true => ". What the top of a file declares cannot change, so keep state in `self`",
            false => "",
        };
        (file.into(), line, format!("{cause}{hint}"))
    }
}

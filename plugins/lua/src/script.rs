//! A .lua file as a resource: compiled, with all that it requires, and run once to learn its table.
//! Any thread may load one.

use crate::definitions::definitions;
use crate::json;
use crate::runtime::{HOOKS, Module, Program, Runtime};
use crate::value::Value;
use crate::vm::Fault;
use scurry::language::Script;
use scurry::{AssetError, PropertyKind, Resource, Source, TypeInfo};
use serde_json::{Map, Value as Json};
use std::sync::Arc;

/// The property that holds the fields which the script's table does not declare, and those whose
/// value is no longer of their default's type.
const REST: &str = "scriptState";

/// What one script may be made of, and the memory that it may take to load.
const MOST_MODULES: usize = 256;
const LOAD_MEMORY: usize = 128 << 20;

/// A Lua script. A nut's `"script"` is the path of one.
pub struct LuaScript {
    /// The script's own file comes first. A placeholder has none.
    pub(crate) modules: Vec<Module>,
    /// A table of its properties.
    pub(crate) defaults: Value,
    pub(crate) hooks: [bool; HOOKS.len()],
    info: Arc<TypeInfo>,
}

/// The text of a file that scripts may share.
struct LuaFile(String);

impl Resource for LuaFile {
    const NAME: &str = "Lua file";

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        source.text().map(Self)
    }
}

impl Script for LuaScript {
    const ENDINGS: &[&str] = &[".lua", ".luau"];

    fn type_info(&self) -> Arc<TypeInfo> {
        Arc::clone(&self.info)
    }

    fn check(source: &mut Source<'_>) -> Result<(), AssetError> {
        gather(source, Runtime::run).map(drop)
    }

    fn editor_files() -> Vec<(&'static str, String)> {
        vec![("scurry.d.luau", definitions())]
    }
}

impl Resource for LuaScript {
    const NAME: &str = "Script";

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        let (mut runtime, modules, program) = gather(source, Runtime::load)?;
        Self::examine(&mut runtime, &program, modules).map_err(|fault| in_words(source, &fault))
    }

    fn placeholder() -> Option<Self> {
        let info: Arc<TypeInfo> = TypeInfo::of_script("", []).into();
        Some(Self { modules: Vec::new(), defaults: Value::Nil, hooks: [false; _], info })
    }
}

impl LuaScript {
    fn examine(
        runtime: &mut Runtime,
        program: &Program,
        modules: Vec<Module>,
    ) -> Result<Self, Box<Fault>> {
        if let Value::List(names) = runtime.method_names(program)? {
            let mut slips: Vec<String> =
                names.iter().filter_map(Value::as_text).filter_map(slip).collect();
            slips.sort_unstable();
            slips.into_iter().next().map_or(Ok(()), Err)?;
        }
        let defaults: Value = runtime.defaults(program)?;
        if let Some(flaw) = defaults.flaw() {
            return Err(unsaveable(&flaw).into());
        }
        if let Some([first, second]) = json::twins(defaults.entries()) {
            return Err(format!("a file could not tell `{first}` from `{second}`").into());
        }
        let mut properties: Vec<(String, PropertyKind, Json)> = Vec::new();
        for (key, default) in entries(defaults.clone()) {
            let name: &str =
                key.as_text().ok_or("a script's table may have only named fields".to_owned())?;
            let shown: Json = json::write_like(&default, &default).unwrap_or_default();
            properties.push((name.into(), json::kind_of(&default), shown));
        }
        properties.push((REST.into(), PropertyKind::Other, Json::Object(Map::new())));
        let info: Arc<TypeInfo> = TypeInfo::of_script(&modules[0].path, properties).into();
        Ok(Self { modules, defaults, hooks: program.hooks.each_ref().map(Option::is_some), info })
    }

    /// The fields of `self` that one property of a file stands for.
    pub(crate) fn read_property(
        &self,
        name: &str,
        given: &Json,
    ) -> Result<Vec<(Value, Value)>, String> {
        // Keys that were read while the script was broken are spelled as in their file.
        let name: &str = self.info.property(name).map_or(name, |known| &known.name);
        match (name, self.defaults.get(name)) {
            (REST, _) => Ok(entries(json::read(given)?)),
            (_, Some(default)) if given.is_null() => Ok(vec![(name.into(), default.clone())]),
            (_, Some(default)) => Ok(vec![(name.into(), json::read_like(given, default)?)]),
            (_, None) => Ok(vec![(name.into(), json::read(given)?)]),
        }
    }

    /// The properties of a nut that has no `self` yet. What the script cannot take is kept as it is.
    pub(crate) fn with_defaults(&self, given: &Map<String, Json>) -> Map<String, Json> {
        let state: Option<Value> = self.read_state(given).ok().filter(|_| !self.modules.is_empty());
        state.and_then(|state| self.write_state(state).ok()).unwrap_or_else(|| given.clone())
    }

    /// A new nut's `self`.
    pub(crate) fn read_state(&self, given: &Map<String, Json>) -> Result<Value, String> {
        let mut fields: Vec<(Value, Value)> = self.defaults.entries().to_vec();
        let declared = given.iter().filter(|(name, _)| *name != REST);
        for (name, value) in declared.chain(given.get_key_value(REST)) {
            let named = |cause: String| format!("\"{name}\" cannot take that value: {cause}");
            for (key, value) in self.read_property(name, value).map_err(named)? {
                match fields.iter_mut().take(self.defaults.entries().len()).find(|it| it.0 == key) {
                    Some(field) => field.1 = value,
                    None => fields.push((key, value)),
                }
            }
        }
        Ok(Value::Table(fields))
    }

    /// A nut's `self`, as its properties.
    pub(crate) fn write_state(&self, state: Value) -> Result<Map<String, Json>, String> {
        state.flaw().map_or(Ok(()), |flaw: String| Err(unsaveable(&flaw)))?;
        let (mut properties, mut rest): (Map<String, Json>, Vec<(Value, Value)>) =
            (Map::new(), entries(state));
        for (key, default) in self.defaults.entries() {
            let at: usize = rest.iter().position(|it| it.0 == *key).unwrap_or_else(|| {
                rest.push((key.clone(), Value::Nil));
                rest.len() - 1
            });
            let written: Option<Json> = json::write_like(&rest[at].1, default);
            if written.is_some() {
                rest.remove(at);
            }
            properties
                .insert(key.as_text().unwrap_or_default().into(), written.unwrap_or_default());
        }
        if !rest.is_empty() {
            properties.insert(REST.into(), json::exact(&Value::Table(rest))?);
        }
        Ok(properties)
    }
}

/// Compiles a file and all that it requires, and has `run` run it in a state of its own.
fn gather<T>(
    source: &mut Source<'_>,
    run: fn(&mut Runtime, &str) -> Result<T, Box<Fault>>,
) -> Result<(Runtime, Vec<Module>, T), AssetError> {
    let (path, text): (&str, String) = (source.path(), source.text()?);
    let attempt = |source: &mut Source<'_>| -> Result<(Runtime, Vec<Module>, T), Box<Fault>> {
        let mut runtime: Runtime = Runtime::new(LOAD_MEMORY, false)?;
        let mut modules: Vec<Module> = vec![Module::compile(path, &text)?];
        // Each try runs until the script requires a file that has not been read.
        loop {
            runtime.offer(&modules[modules.len() - 1])?;
            let outcome: Result<T, Box<Fault>> = run(&mut runtime, path);
            let Some(wanted) = runtime.finish(true)? else {
                return Ok((runtime, modules, outcome?));
            };
            let file: Result<Arc<LuaFile>, String> = match modules.len() {
                MOST_MODULES => Err(format!("a script may be made of {MOST_MODULES} files")),
                _ => source.value(&wanted).map_err(|cause: AssetError| cause.message),
            };
            let file: Arc<LuaFile> = file.map_err(|cause: String| Fault {
                message: format!("cannot require {wanted}: {cause}"),
                place: outcome.err().and_then(|fault: Box<Fault>| fault.place),
                ran_away: false,
            })?;
            modules.push(Module::compile(&wanted, &file.0)?);
        }
    };
    attempt(source).map_err(|fault: Box<Fault>| in_words(source, &fault))
}

fn in_words(source: &Source<'_>, fault: &Fault) -> AssetError {
    let mut error: AssetError = source.error("");
    (error.file, error.line, error.message) = fault.explain(source.path());
    error
}

fn entries(table: Value) -> Vec<(Value, Value)> {
    match table {
        Value::Table(entries) => entries,
        Value::List(items) => (1_u32..).map(Value::from).zip(items).collect(),
        _ => Vec::new(),
    }
}

fn unsaveable(flaw: &str) -> String {
    format!("self{flaw}, which cannot be saved. A field whose name starts with _ is left out")
}

/// What is wrong with a method whose name is nearly a hook's.
fn slip(name: &str) -> Option<String> {
    let loose = |name: &str| -> String { name.to_lowercase().replace('_', "") };
    let meant: &str = HOOKS.into_iter().find(|hook: &&str| loose(hook) == loose(name))?;
    (meant != name && !name.starts_with('_'))
        .then(|| format!("`{name}` would never be called. The hook is spelled `{meant}`"))
}

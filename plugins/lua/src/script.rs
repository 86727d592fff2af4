//! A .lua file as a resource: compiled to machine code with its dependencies, and run once to find
//! its properties and hooks. Any thread may load it.

use crate::compile::LuaFile;
use crate::definitions::definitions;
use crate::json;
use crate::module::Module;
use crate::runtime::{HOOKS, Runtime};
use crate::value::Value;
use crate::vm::{LuaError, LuaResult};
use scurry::language::Script;
use scurry::{AssetError, PropertyKind, Resource, Source, TypeInfo};
use serde_json::{Map, Value as Json};
use std::sync::Arc;

/// The property that holds the fields which the script's table does not declare, and those whose
/// value is no longer of their default's type.
pub(crate) const STATE_PROPERTY: &str = "scriptState";

/// The prefix of a message handler's name.
pub(crate) const HANDLER: &str = "on_";

/// What a machine's work counts as, in nuts of the `"Attach Budget"`: starting its Luau state, and
/// loading a file, which costs more by the size of its bytecode and the steps that it runs.
const START_COST: usize = 3072;
const FILE_COST: usize = 64;
const BYTES_PER_NUT: usize = 48;
const STEPS_PER_NUT: usize = 8;

/// A Lua script. A nut's `"script"` is the path of one.
pub(crate) struct LuaScript {
    /// `None` for the placeholder of a script that failed to load.
    pub(crate) module: Option<Arc<Module>>,
    /// A table of the script's properties and their default values.
    pub(crate) defaults: Value,
    pub(crate) hooks: [bool; HOOKS.len()],
    /// The names of the messages that the script handles.
    pub(crate) messages: Vec<String>,
    info: Arc<TypeInfo>,
}

impl Script for LuaScript {
    const ENDINGS: &[&str] = &[".lua", ".luau"];

    fn type_info(&self) -> Arc<TypeInfo> {
        Arc::clone(&self.info)
    }

    fn load_costs(&self) -> Vec<(u64, usize)> {
        let cost = |file: &Module| {
            FILE_COST + file.chunk.bytecode().len() / BYTES_PER_NUT + file.steps / STEPS_PER_NUT
        };
        let files = self.module.iter().flat_map(|module| module.files());
        files.map(|file| (file.key, cost(file))).chain([(0, START_COST)]).collect()
    }

    fn check(source: &mut Source<'_>) -> Result<(), AssetError> {
        let file = LuaFile::load(source)?;
        Module::load(&file, source).map(drop).map_err(|failure| asset_error(source, &failure))
    }

    fn editor_files() -> Vec<(&'static str, String)> {
        vec![("scurry.d.luau", definitions())]
    }
}

impl Resource for LuaScript {
    const NAME: &str = "Script";

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        let file = LuaFile::load(source)?;
        let script =
            Module::load(&file, source).and_then(|(it, runtime)| Self::inspect(it, runtime));
        script.map_err(|failure| asset_error(source, &failure))
    }

    fn placeholder() -> Option<Self> {
        let info = Arc::new(TypeInfo::of_script("", []));
        Some(Self {
            module: None,
            defaults: Value::Nil,
            hooks: [false; _],
            messages: Vec::new(),
            info,
        })
    }
}

impl LuaScript {
    fn inspect(module: Arc<Module>, mut runtime: Runtime) -> LuaResult<Self> {
        let program = runtime.load(&module)?;
        let methods = entries(runtime.method_names(&program)?);
        let methods = || methods.iter().filter_map(|(_, name)| name.as_text());
        methods().filter_map(misspelt_hook).min().map_or(Ok(()), Err)?;
        let messages =
            methods().filter_map(|it| it.strip_prefix(HANDLER)).map(String::from).collect();
        let defaults = runtime.defaults(&program)?;
        if let Some(opaque) = defaults.find_opaque() {
            return Err(unsaveable(&opaque).into());
        }
        let names = defaults.entries().iter().filter_map(|(key, _)| key.as_text());
        if let Some([first, second]) = json::colliding_names(names) {
            return Err(format!("a file could not tell `{first}` from `{second}`").into());
        }
        let mut properties = Vec::new();
        for (key, default) in entries(defaults.clone()) {
            let name =
                key.as_text().ok_or("a script's table may have only named fields".to_owned())?;
            let shown = json::write_like(&default, &default).unwrap_or_default();
            properties.push((name.into(), json::kind_of(&default), shown));
        }
        properties.push((STATE_PROPERTY.into(), PropertyKind::Other, Json::Object(Map::new())));
        let info = Arc::new(TypeInfo::of_script(&module.chunk.path, properties));
        let hooks = program.hooks.each_ref().map(Option::is_some);
        module.files().iter().for_each(|file| file.chunk.generate());
        Ok(Self { module: Some(module), defaults, hooks, messages, info })
    }

    /// A property's name as the script has it. Keys read while it was broken keep their file's.
    pub(crate) fn spelling<'a>(&'a self, name: &'a str) -> &'a str {
        self.info.property(name).map_or(name, |known| &known.name)
    }

    /// Converts one property from a file to the fields of `self` that it sets.
    pub(crate) fn read_property(
        &self,
        name: &str,
        given: &Json,
    ) -> Result<Vec<(Value, Value)>, String> {
        let name = self.spelling(name);
        match (name, self.defaults.get(name)) {
            (STATE_PROPERTY, _) => Ok(entries(json::read(given)?)),
            (_, Some(default)) if given.is_null() => Ok(vec![(name.into(), default.clone())]),
            (_, Some(default)) => Ok(vec![(name.into(), json::read_like(given, default)?)]),
            (_, None) => Ok(vec![(name.into(), json::read(given)?)]),
        }
    }

    /// The properties of a nut with no `self` yet. If the script rejects `given`, it is returned.
    pub(crate) fn with_defaults(&self, given: &Map<String, Json>) -> Map<String, Json> {
        let state = self.read_state(given).ok().filter(|_| self.module.is_some());
        state.and_then(|state| self.write_state(state).ok()).unwrap_or_else(|| given.clone())
    }

    /// Builds a new nut's `self` from the defaults and the `given` properties.
    pub(crate) fn read_state(&self, given: &Map<String, Json>) -> Result<Value, String> {
        let mut fields = self.defaults.entries().to_vec();
        let declared = given.iter().filter(|(name, _)| *name != STATE_PROPERTY);
        for (name, value) in declared.chain(given.get_key_value(STATE_PROPERTY)) {
            let named = |cause| format!("\"{name}\" cannot take that value: {cause}");
            for (key, value) in self.read_property(name, value).map_err(named)? {
                match fields.iter_mut().take(self.defaults.entries().len()).find(|it| it.0 == key) {
                    Some(field) => field.1 = value,
                    None => fields.push((key, value)),
                }
            }
        }
        Ok(Value::Table(fields))
    }

    /// Converts a nut's `self` to its properties.
    pub(crate) fn write_state(&self, state: Value) -> Result<Map<String, Json>, String> {
        state.find_opaque().map_or(Ok(()), |opaque| Err(unsaveable(&opaque)))?;
        let (mut properties, mut rest) = (Map::new(), entries(state));
        for (key, default) in self.defaults.entries() {
            let at = rest.iter().position(|it| it.0 == *key).unwrap_or_else(|| {
                rest.push((key.clone(), Value::Nil));
                rest.len() - 1
            });
            let written = json::write_like(&rest[at].1, default);
            if written.is_some() {
                rest.remove(at);
            }
            properties
                .insert(key.as_text().unwrap_or_default().into(), written.unwrap_or_default());
        }
        if !rest.is_empty() {
            properties.insert(STATE_PROPERTY.into(), json::exact(&Value::Table(rest))?);
        }
        Ok(properties)
    }
}

fn asset_error(source: &Source<'_>, failure: &LuaError) -> AssetError {
    let mut error = source.error("");
    (error.file, error.line, error.message) = failure.explain(source.path());
    error
}

fn entries(table: Value) -> Vec<(Value, Value)> {
    match table {
        Value::Table(entries) => entries,
        Value::List(items) => (1_u32..).map(Value::from).zip(items).collect(),
        _ => Vec::new(),
    }
}

pub(crate) fn unsaveable(opaque: &str) -> String {
    format!("self{opaque}, which cannot be saved. A field whose name starts with _ is left out")
}

/// An error message, if a method's name differs from a hook's only in case or underscores.
fn misspelt_hook(name: &str) -> Option<String> {
    let loose = |name: &str| name.to_lowercase().replace('_', "");
    let meant = HOOKS.into_iter().find(|hook| loose(hook) == loose(name))?;
    (meant != name && !name.starts_with('_'))
        .then(|| format!("`{name}` would never be called. The hook is spelled `{meant}`"))
}

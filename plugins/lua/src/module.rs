//! Loads a Lua file together with the files that it requires.

use crate::compile::LuaFile;
use crate::runtime::Runtime;
use crate::vm::{Chunk, LuaError, LuaResult};
use rustc_hash::{FxHashMap, FxHashSet};
use scurry::Source;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

/// The limits on one script's number of files, and on the memory that loading each may take.
const MAX_MODULES: usize = 256;
const LOAD_MEMORY: usize = 128 << 20;

/// A compiled file that is known to run.
pub(crate) struct Module {
    pub chunk: Arc<Chunk>,
    /// The required modules, each with the path that `require` resolves to.
    pub requires: Vec<(String, Arc<Self>)>,
    /// A hash of the path, the bytecode and the required modules' keys. Running a file reads
    /// nothing else, so a machine runs each key once for all scripts.
    pub key: u64,
    /// The steps that running the file takes, without its required modules.
    pub steps: usize,
}

/// Discovers a file's dependencies by running it in a separate Luau state.
struct ModuleLoader<'s, 'a> {
    source: &'s mut Source<'a>,
    runtime: Runtime,
    /// The finished modules, by canonical path.
    done: FxHashMap<String, Arc<Module>>,
    /// The chain of files being loaded, outermost first.
    waiting: Vec<String>,
}

impl Module {
    /// Compiles a file and its dependencies. The returned runtime has run them all.
    pub fn load(file: &LuaFile, source: &mut Source<'_>) -> LuaResult<(Arc<Self>, Runtime)> {
        let runtime = Runtime::new(LOAD_MEMORY, false)?;
        let mut loader =
            ModuleLoader { source, runtime, done: FxHashMap::default(), waiting: Vec::new() };
        Ok((loader.module(file)?, loader.runtime))
    }

    /// This file and all that it requires, each once.
    pub fn files(&self) -> Vec<&Self> {
        let (mut files, mut next) = (vec![self], 0);
        let mut seen = FxHashSet::default();
        while let Some(file) = files.get(next) {
            let required = file.requires.iter().map(|(_, module)| &**module);
            files.extend(required.filter(|module| seen.insert(module.key)));
            next += 1;
        }
        files
    }
}

impl ModuleLoader<'_, '_> {
    fn module(&mut self, file: &LuaFile) -> LuaResult<Arc<Module>> {
        if let Some(module) = self.done.get(&file.path) {
            return Ok(Arc::clone(module));
        }
        let chunk = file.compile()?;
        let key = hash((&chunk.path, chunk.bytecode()));
        let mut module = Module { key, chunk, requires: Vec::new(), steps: 0 };
        self.waiting.push(file.path.clone());
        // Each attempt runs until the file requires a module that is not loaded yet.
        loop {
            let outcome = self.runtime.run(&module);
            let Some(missing) = self.runtime.take_missing()? else {
                module.steps = outcome?;
                break;
            };
            let location = outcome.err().and_then(|failure| failure.location);
            let located = |message| LuaError { message, location, is_runaway: false };
            let required = self.read(&missing).map_err(located)?;
            let required = self.module(&required)?;
            module.key = hash((module.key, required.key));
            module.requires.push((missing, required));
        }
        self.waiting.pop();
        Ok(Arc::clone(self.done.entry(file.path.clone()).or_insert(module.into())))
    }

    fn read(&mut self, path: &str) -> Result<Arc<LuaFile>, String> {
        let refuse = |cause: &str| format!("cannot require {path}: {cause}");
        let file = self.source.value::<LuaFile>(path).map_err(|cause| refuse(&cause.message))?;
        if self.waiting.contains(&file.path) {
            Err(format!("these files require each other: {}, {path}", self.waiting.join(", ")))
        } else if self.done.len() + self.waiting.len() == MAX_MODULES
            && !self.done.contains_key(&file.path)
        {
            Err(refuse(&format!("a script may be made of {MAX_MODULES} files")))
        } else {
            Ok(file)
        }
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

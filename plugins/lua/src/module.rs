//! A file together with the files that it requires, and how those are found.

use crate::compile::{Chunk, LuaFile};
use crate::runtime::Runtime;
use crate::vm::Fault;
use rustc_hash::FxHashMap;
use scurry::Source;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

/// The files that one script may be made of, and the memory that each may take to load.
const MOST_MODULES: usize = 256;
const LOAD_MEMORY: usize = 128 << 20;

/// A compiled file that is known to run.
pub(crate) struct Module {
    pub chunk: Chunk,
    /// What it requires, each by the path that `require` resolves to.
    pub requires: Vec<(String, Arc<Self>)>,
    /// A hash of its path, its code and the keys of what it requires. Running a file reads nothing
    /// else, so a machine runs it once for all the scripts that bring a module of this key.
    pub key: u64,
}

/// Finds what a file requires, by running it in a state of its own.
struct Gatherer<'s, 'a> {
    source: &'s mut Source<'a>,
    runtime: Runtime,
    /// By true path.
    done: FxHashMap<String, Arc<Module>>,
    /// The files that wait for one that they require, outermost first.
    waiting: Vec<String>,
}

impl Module {
    /// Compiles a file and all that it requires. The state that is returned has run them.
    pub fn gather(
        file: &LuaFile,
        source: &mut Source<'_>,
    ) -> Result<(Arc<Self>, Runtime), Box<Fault>> {
        let runtime = Runtime::new(LOAD_MEMORY, false)?;
        let mut gatherer =
            Gatherer { source, runtime, done: FxHashMap::default(), waiting: Vec::new() };
        Ok((gatherer.module(file)?, gatherer.runtime))
    }
}

impl Gatherer<'_, '_> {
    fn module(&mut self, file: &LuaFile) -> Result<Arc<Module>, Box<Fault>> {
        if let Some(module) = self.done.get(&file.path) {
            return Ok(Arc::clone(module));
        }
        let chunk = file.compile()?;
        let mut module =
            Module { key: hash((&chunk.path, &chunk.bytecode)), chunk, requires: Vec::new() };
        self.waiting.push(file.path.clone());
        // Each try runs until the file requires one that it has not been given.
        loop {
            let outcome = self.runtime.run(&module);
            let Some(wanted) = self.runtime.take_wanted()? else {
                outcome?;
                break;
            };
            let place = outcome.err().and_then(|fault| fault.place);
            let required =
                self.read(&wanted).map_err(|message| Fault { message, place, ran_away: false })?;
            let required = self.module(&required)?;
            module.key = hash((module.key, required.key));
            module.requires.push((wanted, required));
        }
        self.waiting.pop();
        Ok(Arc::clone(self.done.entry(file.path.clone()).or_insert(module.into())))
    }

    fn read(&mut self, path: &str) -> Result<Arc<LuaFile>, String> {
        let refuse = |cause: &str| format!("cannot require {path}: {cause}");
        let file = self.source.value::<LuaFile>(path).map_err(|cause| refuse(&cause.message))?;
        if self.waiting.contains(&file.path) {
            Err(format!("these files require each other: {}, {path}", self.waiting.join(", ")))
        } else if self.done.len() + self.waiting.len() == MOST_MODULES
            && !self.done.contains_key(&file.path)
        {
            Err(refuse(&format!("a script may be made of {MOST_MODULES} files")))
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

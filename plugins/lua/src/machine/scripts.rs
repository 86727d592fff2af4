//! The scripts in use in one machine.
//!
//! A script's handle is dropped with its last nut here. Its program stays while anything else holds
//! the script, so nuts that come and go do not have it loaded again.

use crate::runtime::{Program, Runtime};
use crate::script::LuaScript;
use crate::vm::{CHECKPOINT_CATEGORY, LuaError};
use rustc_hash::FxHashMap;
use scurry::Error;
use scurry::prelude::*;
use std::ops::{Index, IndexMut};
use std::sync::{Arc, Weak};

/// After this many of a script's nuts exceed a limit, its other nuts in the machine stop too.
/// Otherwise one endless loop in ten thousand nuts would hold a frame up for minutes.
const MAX_RUNAWAYS: u32 = 4;

#[derive(Default)]
pub(super) struct Scripts {
    loaded: Vec<Option<Loaded>>,
    /// The programs of scripts that have no nut here.
    idle: Vec<(Weak<LuaScript>, Program)>,
    /// The runaway counts of scripts with no nut, by module key, so that freeing resets no count.
    records: FxHashMap<u64, Runaways>,
}

pub(super) struct Loaded {
    pub handle: Handle<LuaScript>,
    /// The handle's value at the start of the frame.
    pub script: Arc<LuaScript>,
    pub program: Option<Program>,
    pub runaways: Runaways,
    nuts: u32,
}

/// The scripts as a checkpoint has them, with no programs.
pub(super) struct SavedScripts {
    loaded: Vec<Option<Loaded>>,
    records: FxHashMap<u64, Runaways>,
}

#[derive(Clone, Default)]
pub(super) struct Runaways {
    count: u32,
    /// The error that stopped all the script's nuts, after too many runaways.
    pub halt: Option<Error>,
}

/// Luau's memory category for the nuts of the script at `index`. Category 0 is for data made while
/// files load, and for scripts beyond the first 254.
#[inline(always)]
pub(super) fn category(index: u32) -> u8 {
    if index + 1 < CHECKPOINT_CATEGORY.into() { index as u8 + 1 } else { 0 }
}

impl Scripts {
    /// Counts one more nut of a script, and returns that script's index.
    pub fn acquire(&mut self, handle: &Handle<LuaScript>) -> u32 {
        let known = self.iter().find(|(_, it)| it.handle == *handle).map(|(index, _)| index);
        let index = known.unwrap_or_else(|| self.insert(handle));
        self[index].nuts += 1;
        index
    }

    /// Counts one nut less. After the last, it returns the script's handle.
    pub fn release(&mut self, index: u32) -> Option<Handle<LuaScript>> {
        self[index].nuts -= 1;
        let Loaded { handle, script, program, runaways, .. } =
            self.loaded[index as usize].take_if(|it| it.nuts == 0)?;
        self.idle.extend(program.map(|program| (Arc::downgrade(&script), program)));
        if let Some(module) = script.module.as_ref().filter(|_| runaways.count > 0) {
            self.records.insert(module.key, runaways);
        }
        Some(handle)
    }

    pub fn unload_freed(&mut self, runtime: &mut Runtime) {
        for (_, program) in self.idle.extract_if(.., |(script, _)| script.strong_count() == 0) {
            runtime.unload(program);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.idle.is_empty() && self.iter().next().is_none()
    }

    /// Each script that has a nut, with its index.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &Loaded)> {
        (0..).zip(&self.loaded).filter_map(|(index, loaded)| Some((index, loaded.as_ref()?)))
    }

    pub fn save(&self) -> SavedScripts {
        let loaded = self.loaded.iter().map(|it| it.as_ref().map(Loaded::without_program));
        SavedScripts { loaded: loaded.collect(), records: self.records.clone() }
    }

    /// Puts the scripts back, each in its latest version. Returns those that have been reloaded.
    pub fn restore(&mut self, saved: &SavedScripts) -> Vec<u32> {
        let mut before = std::mem::take(&mut self.loaded);
        for Loaded { script, program, .. } in before.iter_mut().flatten() {
            self.idle.extend(program.take().map(|program| (Arc::downgrade(script), program)));
        }
        self.records.clone_from(&saved.records);
        let mut reloaded = Vec::new();
        for (then, index) in saved.loaded.iter().zip(0..) {
            let loaded = then.as_ref().map(|then| {
                let now = before.iter().flatten().find(|it| it.handle == then.handle);
                let script = now.map_or_else(|| then.handle.get(), |it| Arc::clone(&it.script));
                reloaded.extend((!Arc::ptr_eq(&script, &then.script)).then_some(index));
                Loaded { program: self.take_idle(&script), script, ..then.without_program() }
            });
            self.loaded.push(loaded);
        }
        reloaded
    }

    fn take_idle(&mut self, script: &Arc<LuaScript>) -> Option<Program> {
        let at = self.idle.iter().position(|(it, _)| it.as_ptr() == Arc::as_ptr(script))?;
        Some(self.idle.swap_remove(at).1)
    }

    fn insert(&mut self, handle: &Handle<LuaScript>) -> u32 {
        let script = handle.get();
        let program = self.take_idle(&script);
        let record = script.module.as_ref().and_then(|module| self.records.remove(&module.key));
        let index = self.loaded.iter().position(Option::is_none).unwrap_or_else(|| {
            self.loaded.push(None);
            self.loaded.len() - 1
        });
        let (handle, runaways) = (handle.clone(), record.unwrap_or_default());
        self.loaded[index] = Some(Loaded { handle, script, program, runaways, nuts: 0 });
        index as u32
    }
}

impl Index<u32> for Scripts {
    type Output = Loaded;

    #[inline(always)]
    fn index(&self, index: u32) -> &Loaded {
        self.loaded[index as usize].as_ref().expect("a script stays while it has a nut")
    }
}

impl IndexMut<u32> for Scripts {
    fn index_mut(&mut self, index: u32) -> &mut Loaded {
        self.loaded[index as usize].as_mut().expect("a script stays while it has a nut")
    }
}

impl SavedScripts {
    pub fn script(&self, index: u32) -> &LuaScript {
        &self.loaded[index as usize].as_ref().expect("a script stays while it has a nut").script
    }
}

impl Loaded {
    fn without_program(&self) -> Self {
        let (handle, script) = (self.handle.clone(), Arc::clone(&self.script));
        Self { handle, script, program: None, runaways: self.runaways.clone(), nuts: self.nuts }
    }

    /// Converts a nut's failure to an error, counts runaways, and halts the script at too many.
    pub fn record_error(&mut self, failure: &LuaError) -> Error {
        let (file, line, mut cause) = failure.explain(self.handle.path().unwrap_or_default());
        self.runaways.count += u32::from(failure.is_runaway);
        let is_last = failure.is_runaway && self.runaways.count >= MAX_RUNAWAYS;
        if is_last {
            cause += " (This keeps happening, so other nuts with this script are stopped too.)";
        }
        let error = Error::script(cause).in_file(file, line);
        if is_last {
            self.runaways.halt = Some(error.clone());
        }
        error
    }
}

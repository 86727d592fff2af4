//! One Luau state with its share of the scripted nuts.
//!
//! The sync point only allocates an instance slot. The Luau state, a script's machine code and a
//! nut's `self` are each made when a hook first needs them, so that this work runs in parallel.

mod memory;
mod scripts;

use crate::api::HookValues;
use crate::call::{Call, MachineContext};
use crate::catalog::SharedCatalog;
use crate::message::Message;
use crate::runtime::{Runtime, hook_index};
use crate::script::LuaScript;
use crate::value::{Value, hash_bits};
use crate::vm::{LuaError, LuaResult, Ref, Serial};
use rustc_hash::FxHasher;
use scripts::{Loaded, Runaways, Scripts, category};
use scurry::Error;
use scurry::language::{Machine, MachineCheckpoint, ScriptContext, ScriptHandle, ScriptHook};
use scurry::prelude::*;
use serde_json::{Map, Value as Json};
use std::any::Any;
use std::hash::{Hash, Hasher};
use std::mem::take;
use std::sync::Arc;

pub(crate) struct LuaMachine {
    runtime: Option<Runtime>,
    scripts: Scripts,
    instances: Vec<Instance>,
    free_slots: Vec<u32>,
    context: MachineContext,
    catalog: SharedCatalog,
    /// The bytes that the nuts of one script may keep.
    memory: usize,
    /// The state's total size in bytes at which the next memory audit runs.
    next_audit: usize,
    /// For this many more frames `update` visits every instance, to deliver pending work.
    full_updates: u8,
}

struct Instance {
    script: u32,
    this: Option<Ref>,
    /// The serial number of the last object that this nut made.
    serial: Serial,
    /// The instance is new, stopped or failed, so its hooks take the slow path.
    is_suspended: bool,
    cold: Box<ColdState>,
}

/// The instance state that hooks on the fast path never read.
#[derive(Default)]
struct ColdState {
    /// The properties from the nut's file, until the nut has a `self`.
    properties: Map<String, Json>,
    /// The first hook, until it has run to its end.
    pending: Option<FirstHook>,
    failure: Option<Error>,
    /// `failure` arose outside the nut's hooks, so its next hook reports it.
    is_unreported: bool,
}

#[derive(Clone, Copy)]
enum FirstHook {
    Ready,
    Restored,
}

impl LuaMachine {
    pub fn new(context: MachineContext, catalog: SharedCatalog, memory: usize) -> Self {
        Self {
            runtime: None,
            scripts: Scripts::default(),
            instances: Vec::new(),
            free_slots: Vec::new(),
            context,
            catalog,
            memory,
            next_audit: memory,
            full_updates: 0,
        }
    }

    /// Lazily makes an instance's runtime, program and `self`. `None` for a placeholder script.
    fn prepare(&mut self, slot: u32) -> LuaResult<Option<(&mut Runtime, &Ref)>> {
        let Instance { script: index, this, serial, cold, .. } = &mut self.instances[slot as usize];
        let Loaded { script, program, .. } = &mut self.scripts[*index];
        let Some(module) = &script.module else { return Ok(None) };
        let runtime = match &mut self.runtime {
            Some(runtime) => runtime,
            none => none.insert(Runtime::new(self.memory, true)?),
        };
        let program = match program {
            Some(program) => program,
            none => none.insert(runtime.load(module)?),
        };
        if this.is_none() {
            let fields = script.read_state(&cold.properties)?;
            let instantiate = |it: &mut Runtime| it.instantiate(program, &fields);
            *this = Some(runtime.with_owner(category(*index), serial, instantiate)?);
            cold.properties = Map::new();
        }
        Ok(this.as_ref().map(|this| (runtime, this)))
    }

    /// The slow path: calls a hook of a suspended instance, after its pending first hook.
    #[cold]
    fn run_suspended(&mut self, slot: u32, hook: ScriptHook, cx: &mut ScriptContext) -> LuaResult {
        let Instance { script, cold, .. } = &mut self.instances[slot as usize];
        let is_first = matches!(hook, ScriptHook::Ready | ScriptHook::Restored);
        match hook {
            ScriptHook::Ready => cold.pending = Some(FirstHook::Ready),
            ScriptHook::Restored => cold.pending = Some(FirstHook::Restored),
            _ => {}
        }
        let is_halted = self.scripts[*script].runaways.halt.is_some();
        if cold.failure.is_some() || is_halted || self.prepare(slot)?.is_none() {
            return Ok(());
        }
        // If either hook fails, the engine rolls both back, so the first hook stays pending.
        let pending = self.instances[slot as usize].cold.pending.map(|start| match start {
            FirstHook::Ready => ScriptHook::Ready,
            FirstHook::Restored => ScriptHook::Restored,
        });
        for hook in pending.into_iter().chain((!is_first).then_some(hook)) {
            self.run(slot, hook, cx)?;
        }
        let Instance { is_suspended, cold, .. } = &mut self.instances[slot as usize];
        (*is_suspended, cold.pending) = (false, None);
        Ok(())
    }

    #[inline(always)]
    fn run(&mut self, slot: u32, hook: ScriptHook, cx: &mut ScriptContext) -> LuaResult {
        let Instance { script, this, serial, .. } = &mut self.instances[slot as usize];
        let (Some(runtime), Some(program), Some(this)) =
            (&mut self.runtime, &self.scripts[*script].program, &*this)
        else {
            return Ok(());
        };
        let function = hook_index(hook).map_or(&program.receiver, |at| &program.hooks[at]);
        let Some(function) = function else { return Ok(()) };
        let call = &mut Call::new(cx, &mut self.context, slot);
        runtime.with_owner(category(*script), serial, |Runtime { vm, .. }| match hook {
            ScriptHook::Stage(_) => vm.call_stage(function, this, call),
            ScriptHook::Message(any) => match any.downcast_ref() {
                Some(Message { name, value, sender }) => {
                    vm.call_event([function, this], (name.as_str(), value, *sender), call)
                }
                None => match decode(call.machine, any) {
                    Some((name, value)) => {
                        vm.call_event([function, this], (name, value?, NutId::NONE), call)
                    }
                    None => Ok(()),
                },
            },
            _ => vm.call_event([function, this], HookValues(hook), call),
        })
    }

    #[cold]
    fn fail(&mut self, slot: u32, failure: &LuaError) -> Error {
        self.context.loads.remove(&slot);
        let Instance { script, is_suspended, cold, .. } = &mut self.instances[slot as usize];
        let (index, loaded) = (*script, &mut self.scripts[*script]);
        let error = loaded.record_error(failure);
        (*is_suspended, cold.failure, cold.is_unreported) = (true, Some(error.clone()), false);
        if loaded.runaways.halt.is_some() {
            self.instances.iter_mut().for_each(|it| it.is_suspended |= it.script == index);
        }
        error
    }

    /// Moves the nuts of a script to its new version.
    fn reload(&mut self, index: u32, script: Arc<LuaScript>) {
        let loaded = &mut self.scripts[index];
        let mut instances =
            Vec::from_iter(self.instances.iter_mut().filter(|it| it.script == index));
        (loaded.script, loaded.runaways) = (script, Runaways::default());
        for instance in &mut instances {
            (instance.cold.failure, instance.cold.is_unreported) = (None, false);
        }
        let (Some(runtime), Some(module), Some(_)) =
            (&mut self.runtime, &loaded.script.module, &loaded.program)
        else {
            return;
        };
        let new = match runtime.load(module) {
            Ok(new) => new,
            Err(failure) => {
                let error = loaded.record_error(&failure);
                return instances.into_iter().for_each(|it| it.suspend(error.clone()));
            }
        };
        let Some(old) = loaded.program.take() else { return };
        for instance in instances {
            let Some(this) = &instance.this else { continue };
            let migrate =
                |it: &mut Runtime| it.migrate(this, [&old, &new], &loaded.script.defaults);
            if let Err(failure) = runtime.with_owner(category(index), &mut instance.serial, migrate)
            {
                instance.suspend(loaded.record_error(&failure));
            }
        }
        runtime.unload(old);
        loaded.program = Some(new);
    }

    /// Unloads the programs of freed scripts, and drops the Luau state with the last program.
    fn unload_freed(&mut self) {
        let Some(runtime) = &mut self.runtime else { return };
        self.scripts.unload_freed(runtime);
        if self.scripts.is_empty() {
            (self.runtime, self.next_audit) = (None, self.memory);
        }
    }

    fn script_of(&self, slot: u32) -> &LuaScript {
        &self.scripts[self.instances[slot as usize].script].script
    }

    /// A copy of a nut's `self`, or `None` if `self` cannot be made.
    fn state(&mut self, slot: u32) -> Option<Result<Value, String>> {
        let (runtime, this) = self.prepare(slot).ok()??;
        Some(runtime.state(this).map_err(|failure| failure.message))
    }
}

impl Instance {
    /// Stops the instance with an error, which its next hook reports.
    fn suspend(&mut self, error: Error) {
        (self.is_suspended, self.cold.failure, self.cold.is_unreported) = (true, Some(error), true);
    }

    /// Drops the instance's `self`, so that it starts anew once its script is fixed.
    fn evict(&mut self, runtime: &mut Runtime) {
        self.this.take().into_iter().for_each(|this| runtime.vm.release(this));
        (self.is_suspended, self.cold.pending) = (true, Some(FirstHook::Ready));
    }
}

impl Machine for LuaMachine {
    fn add(&mut self, script: &ScriptHandle, given: Map<String, Json>) -> u32 {
        let handle = script.typed().expect("the language's scripts are Lua");
        let (script, serial) = (self.scripts.acquire(handle), Serial::default());
        let cold = Box::new(ColdState { properties: given, ..ColdState::default() });
        let instance = Instance { script, this: None, serial, is_suspended: true, cold };
        let Some(at) = self.free_slots.pop() else {
            self.instances.push(instance);
            return self.instances.len() as u32 - 1;
        };
        self.instances[at as usize] = instance;
        at
    }

    fn remove(&mut self, slot: u32) {
        let Instance { script, this, .. } = &mut self.instances[slot as usize];
        if let Some((runtime, this)) = self.runtime.as_mut().zip(this.take()) {
            runtime.vm.release(this);
        }
        self.context.loads.remove(&slot);
        if let Some(script) = self.scripts.release(*script) {
            self.context.scenes.remove(script.path().unwrap_or_default());
        }
        self.free_slots.push(slot);
    }

    fn runs_in(&self, stage: Stage) -> bool {
        let has_hook = |at| self.scripts.iter().any(|(_, it)| it.script.hooks[at]);
        self.instances.len() > self.free_slots.len()
            && (hook_index(ScriptHook::Stage(stage)).is_some_and(has_hook)
                || (stage == Stage::Update && self.full_updates > 0))
    }

    fn call(&mut self, slot: u32, hook: ScriptHook, cx: &mut ScriptContext) -> Result<(), Error> {
        let Instance { is_suspended, cold, .. } = &mut self.instances[slot as usize];
        let outcome = match *is_suspended {
            false => self.run(slot, hook, cx),
            true if take(&mut cold.is_unreported) => {
                return cold.failure.clone().map_or(Ok(()), Err);
            }
            true => self.run_suspended(slot, hook, cx),
        };
        let outcome = outcome.map_err(|failure| self.fail(slot, &failure));
        if self.runtime.as_ref().is_some_and(|runtime| runtime.vm.memory() > self.next_audit) {
            return outcome.and(self.audit_memory().map_err(|failure| self.fail(slot, &failure)));
        }
        outcome
    }

    fn error(&self, slot: u32) -> Option<Error> {
        let Instance { script, cold, .. } = &self.instances[slot as usize];
        cold.failure.as_ref().or(self.scripts[*script].runaways.halt.as_ref()).cloned()
    }

    fn properties(&mut self, slot: u32) -> Result<Map<String, Json>, String> {
        let Instance { this, cold, .. } = &self.instances[slot as usize];
        if this.is_none() {
            return Ok(self.script_of(slot).with_defaults(&cold.properties));
        }
        let state = self.state(slot).transpose()?.unwrap_or_default();
        self.script_of(slot).write_state(state)
    }

    fn set_property(&mut self, slot: u32, name: &str, value: Json) -> Result<(), String> {
        let fields = self.script_of(slot).read_property(name, &value)?;
        let Instance { script, this, serial, cold, .. } = &mut self.instances[slot as usize];
        let Some((runtime, this)) = self.runtime.as_mut().zip(this.as_ref()) else {
            cold.properties.insert(name.into(), value);
            return Ok(());
        };
        let set =
            |it: &mut Runtime| fields.iter().try_for_each(|(key, new)| it.set(this, key, new));
        runtime.with_owner(category(*script), serial, set).map_err(|failure| failure.message)
    }

    fn checkpoint(&mut self) -> Arc<dyn MachineCheckpoint> {
        let used = (0..self.instances.len() as u32).filter(|slot| !self.free_slots.contains(slot));
        let used = Vec::from_iter(used);
        Arc::new(Properties(used.into_iter().map(|slot| (slot, self.properties(slot))).collect()))
    }

    fn restore(&mut self, _: &dyn MachineCheckpoint) {}

    fn hash(&mut self, slot: u32, fields: &mut scurry::FieldHasher<'_>) {
        let mut hasher = FxHasher::default();
        let is_stopped = self.error(slot).is_some();
        // Do not make a `self` for a stopped nut, which would undo an eviction.
        let has_state = !is_stopped || self.instances[slot as usize].this.is_some();
        if let Some(Ok(state)) = has_state.then(|| self.state(slot)).flatten() {
            hash_bits(&state, &mut hasher);
        }
        (&self.instances[slot as usize].cold.properties, is_stopped).hash(&mut hasher);
        fields.add("self", &hasher.finish());
    }

    fn refresh(&mut self) -> bool {
        self.full_updates = self.full_updates.saturating_sub(1);
        self.unload_freed();
        let latest = self.scripts.iter().map(|(index, it)| (index, it.handle.get()));
        let stale = |(index, latest): &(u32, _)| !Arc::ptr_eq(latest, &self.scripts[*index].script);
        let reloaded: Vec<(u32, Arc<LuaScript>)> = latest.filter(stale).collect();
        let any = !reloaded.is_empty();
        for (index, script) in reloaded {
            self.reload(index, script);
            self.catalog.invalidate();
            self.full_updates = 1;
        }
        self.context.catalog = self.catalog.current();
        any
    }
}

/// A message's name and its value, if scripts know its Rust type.
fn decode(context: &MachineContext, message: &dyn Any) -> Option<(String, Result<Value, String>)> {
    let mut codecs = context.codecs.iter();
    codecs.find_map(|codec| (codec.to_lua)(message).map(|it| (codec.name.clone(), it)))
}

struct Properties(rustc_hash::FxHashMap<u32, Result<Map<String, Json>, String>>);

impl MachineCheckpoint for Properties {
    fn properties(&self, slot: u32) -> Result<Map<String, Json>, String> {
        self.0[&slot].clone()
    }
}

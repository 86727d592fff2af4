//! One Luau state with its share of the scripted nuts.
//!
//! The sync point only allocates an instance slot. The Luau state, a script's program and a nut's
//! `self` are each made when a hook first needs them, so that this work runs in parallel. A streamed
//! level has the first two made while it is dormant.

mod checkpoint;
mod loading;
mod memory;
mod scripts;

use crate::api::HookValues;
use crate::call::{Call, MachineContext};
use crate::catalog::SharedCatalog;
use crate::message::Message;
use crate::runtime::{Runtime, hook_index};
use crate::saved;
use crate::script::LuaScript;
use crate::value::Value;
use crate::vm::{LuaError, LuaResult, Ref, Scope, Serial};
use checkpoint::{Captured, Checkpoint};
use loading::load_self;
use scripts::{Loaded, Runaways, Scripts, category};
use scurry::language::{Machine, MachineCheckpoint, ScriptContext, ScriptHandle, ScriptHook};
use scurry::prelude::*;
use scurry::{Error, FieldHasher};
use serde_json::{Map, Value as Json};
use std::any::Any;
use std::mem::take;
use std::sync::{Arc, LazyLock};

pub(crate) struct LuaMachine {
    runtime: Option<Runtime>,
    /// A runtime that nothing needs any more, until the engine takes it to free it.
    retired: Option<Runtime>,
    scripts: Scripts,
    instances: Vec<Instance>,
    free_slots: Vec<u32>,
    context: MachineContext,
    catalog: SharedCatalog,
    /// The bytes that the nuts of one script may keep.
    memory: usize,
    /// The state's total size in bytes at which the next memory audit runs.
    next_audit: usize,
    /// The bytes that only checkpoints kept alive at the last audit, while they still do.
    pinned: usize,
    /// For this many more frames `update` visits every instance, to deliver pending work.
    full_updates: u8,
    /// The number of checkpoints so far.
    checkpoints: u64,
    /// The size of the last checkpoint's shared image.
    image_size: [usize; 3],
    /// The warnings that the engine has not yet taken, each with its instance's slot.
    warnings: Vec<(u32, Error)>,
}

struct Instance {
    script: u32,
    this: Option<Ref>,
    /// The serial number of the last object that this nut made.
    serial: Serial,
    /// The instance is new, stopped or failed, so its hooks take the slow path.
    is_suspended: bool,
    /// `None` if `self` may have changed since the last checkpoint or restore.
    captured: Option<Captured>,
    cold: Box<ColdState>,
}

/// The instance state that hooks on the fast path never read.
#[derive(Clone, Default)]
struct ColdState {
    /// The properties from the nut's file, until the nut has a `self`.
    properties: Option<Arc<Map<String, Json>>>,
    /// The first hook, until it has run to its end.
    pending: Option<FirstHook>,
    /// The serial of the last object that `restored` made.
    restored_serial: Option<Serial>,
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
            retired: None,
            scripts: Scripts::default(),
            instances: Vec::new(),
            free_slots: Vec::new(),
            context,
            catalog,
            memory,
            next_audit: memory,
            pinned: 0,
            full_updates: 0,
            checkpoints: 0,
            image_size: [0; 3],
            warnings: Vec::new(),
        }
    }

    /// Lazily makes the runtime, and the program of an instance's script unless it is a placeholder.
    fn load_program(&mut self, slot: u32) -> LuaResult {
        let Loaded { script, program, .. } =
            &mut self.scripts[self.instances[slot as usize].script];
        let (Some(module), None) = (&script.module, &program) else { return Ok(()) };
        let runtime = match &mut self.runtime {
            Some(runtime) => runtime,
            none => none.insert(Runtime::new(self.memory, true)?),
        };
        *program = Some(runtime.load(module)?);
        Ok(())
    }

    /// Lazily makes an instance's runtime, program and `self`. `None` for a placeholder script.
    fn prepare(&mut self, slot: u32) -> LuaResult<Option<(&mut Runtime, &Ref)>> {
        self.load_program(slot)?;
        let Instance { script: index, this, serial, cold, .. } = &mut self.instances[slot as usize];
        let Loaded { handle, script, program, .. } = &self.scripts[*index];
        let (Some(runtime), Some(program)) = (&mut self.runtime, program) else { return Ok(None) };
        if this.is_none() {
            let (given, category) = (cold.properties(), category(*index));
            *this = Some(if saved::is_saved(given) {
                let warn = |cause| self.warnings.push((slot, warning(handle, cause)));
                let loaded =
                    load_self(runtime, (script, program), (category, serial), given, warn)?;
                cold.restored_serial = loaded.1;
                loaded.0
            } else {
                let fields = script.read_state(given)?;
                runtime.with_owner(category, serial, |it| it.instantiate(program, &fields))?
            });
            cold.properties = None;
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
            ScriptHook::Restored => cold.pending = cold.pending.or(Some(FirstHook::Restored)),
            _ => {}
        }
        let is_halted = self.scripts[*script].runaways.halt.is_some();
        if cold.failure.is_some() || is_halted || self.prepare(slot)?.is_none() {
            return Ok(());
        }
        // If either hook fails, the engine rolls both back, so the first hook stays pending.
        match self.instances[slot as usize].cold.pending {
            Some(FirstHook::Ready) => self.run(slot, ScriptHook::Ready, cx)?,
            Some(FirstHook::Restored) => {
                self.instances[slot as usize].swap_serials();
                let outcome = self.run(slot, ScriptHook::Restored, cx);
                self.instances[slot as usize].swap_serials();
                outcome?;
            }
            None => {}
        }
        if !is_first {
            self.run(slot, hook, cx)?;
        }
        let Instance { is_suspended, cold, .. } = &mut self.instances[slot as usize];
        (*is_suspended, cold.pending) = (false, None);
        Ok(())
    }

    #[inline(always)]
    fn run(&mut self, slot: u32, hook: ScriptHook, cx: &mut ScriptContext) -> LuaResult {
        let Instance { script, this, serial, captured, .. } = &mut self.instances[slot as usize];
        let (Some(runtime), Some(program), Some(this)) =
            (&mut self.runtime, &self.scripts[*script].program, &*this)
        else {
            return Ok(());
        };
        let function = hook_index(hook).map_or(&program.receiver, |at| &program.hooks[at]);
        let Some(function) = function else { return Ok(()) };
        *captured = None;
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

    /// Replaces a script by its new version.
    fn reload(&mut self, index: u32, script: Arc<LuaScript>) {
        let loaded = &mut self.scripts[index];
        let (old, program) = (std::mem::replace(&mut loaded.script, script), loaded.program.take());
        self.migrate(index, &old.defaults);
        if let Some((runtime, program)) = self.runtime.as_mut().zip(program) {
            runtime.unload(program);
        }
    }

    /// Moves the nuts of a script to its present version, from one with these defaults.
    fn migrate(&mut self, index: u32, old_defaults: &Value) {
        let loaded = &mut self.scripts[index];
        loaded.runaways = Runaways::default();
        self.full_updates = self.full_updates.max(1);
        let mut load_failure = None;
        for instance in self.instances.iter_mut().filter(|it| it.script == index) {
            (instance.cold.failure, instance.cold.is_unreported) = (None, false);
            let (Some(runtime), Some(module), Some(this)) =
                (&mut self.runtime, &loaded.script.module, &instance.this)
            else {
                continue;
            };
            if loaded.program.is_none() && load_failure.is_none() {
                match runtime.load(module) {
                    Ok(program) => loaded.program = Some(program),
                    Err(failure) => load_failure = Some(loaded.record_error(&failure)),
                }
            }
            instance.captured = None;
            let outcome = loaded.program.as_ref().map(|program| {
                let defaults = [old_defaults, &loaded.script.defaults];
                let migrate = |it: &mut Runtime| it.migrate(this, program, defaults);
                runtime.with_owner(category(index), &mut instance.serial, migrate)
            });
            let failure = outcome.and_then(Result::err).map(|it| loaded.record_error(&it));
            failure.or(load_failure.clone()).into_iter().for_each(|error| instance.suspend(error));
        }
    }

    /// Unloads the programs of freed scripts, and drops the Luau state once nothing needs it.
    fn unload_freed(&mut self) {
        let Some(runtime) = &mut self.runtime else { return };
        self.scripts.unload_freed(runtime);
        if self.scripts.is_empty() {
            self.next_audit = self.memory;
            self.retired = self.runtime.take_if(|runtime| !runtime.vm.has_pins());
        }
    }

    fn script_of(&self, slot: u32) -> &LuaScript {
        &self.scripts[self.instances[slot as usize].script].script
    }
}

impl ColdState {
    fn properties(&self) -> &Map<String, Json> {
        static NONE: LazyLock<Map<String, Json>> = LazyLock::new(Map::new);
        self.properties.as_deref().unwrap_or(&NONE)
    }
}

impl Instance {
    fn new(script: u32, cold: ColdState) -> Self {
        let (serial, captured) = Default::default();
        Self { script, this: None, serial, is_suspended: true, captured, cold: Box::new(cold) }
    }

    /// Changes between the nut's usual count of objects and that of `restored`.
    fn swap_serials(&mut self) {
        let other = self.cold.restored_serial.get_or_insert(Serial::OF_RESTORED);
        std::mem::swap(&mut self.serial, other);
    }

    fn drop_self(&mut self, runtime: &mut Runtime) {
        self.this.take().into_iter().for_each(|this| runtime.vm.release(this));
        self.captured = None;
    }

    /// Stops the instance with an error, which its next hook reports.
    fn suspend(&mut self, error: Error) {
        (self.is_suspended, self.cold.failure, self.cold.is_unreported) = (true, Some(error), true);
    }

    /// Drops the instance's `self`, so that it starts anew once its script is fixed.
    fn evict(&mut self, runtime: &mut Runtime) {
        self.drop_self(runtime);
        (self.is_suspended, self.cold.pending) = (true, Some(FirstHook::Ready));
    }
}

impl Machine for LuaMachine {
    fn add(&mut self, script: &ScriptHandle, mut given: Map<String, Json>) -> u32 {
        let handle = script.typed().expect("the language's scripts are Lua");
        let [loads, unready] = saved::take(&mut given, [saved::LOADS, saved::UNREADY]);
        let properties = (!given.is_empty()).then(|| Arc::new(given));
        let pending = unready.map(|_| FirstHook::Ready);
        let cold = ColdState { properties, pending, ..ColdState::default() };
        let instance = Instance::new(self.scripts.acquire(handle), cold);
        let slot = self.free_slots.pop().unwrap_or(self.instances.len() as u32);
        match self.instances.get_mut(slot as usize) {
            Some(free) => *free = instance,
            None => self.instances.push(instance),
        }
        // A promise can be read only while its saved game is being loaded.
        match loads.map(serde_json::from_value) {
            Some(Ok(loads)) => _ = self.context.loads.insert(slot, loads),
            Some(Err(cause)) => {
                let cause = format!("its background loads are lost: {cause}");
                self.warnings.push((slot, warning(handle, cause)));
            }
            None => {}
        }
        slot
    }

    fn preload(&mut self, slot: u32) {
        // The nut's first hook tries again, and reports the failure.
        let _ = self.load_program(slot);
    }

    fn remove(&mut self, slot: u32) {
        let instance = &mut self.instances[slot as usize];
        self.runtime.iter_mut().for_each(|runtime| instance.drop_self(runtime));
        if take(&mut instance.is_suspended) {
            *instance.cold = ColdState::default();
        }
        self.warnings.retain(|(of, _)| *of != slot);
        self.context.loads.remove(&slot);
        if let Some(script) = self.scripts.release(instance.script) {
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
        if self.is_audit_due() {
            return outcome.and(self.audit_memory().map_err(|failure| self.fail(slot, &failure)));
        }
        outcome
    }

    fn error(&self, slot: u32) -> Option<Error> {
        let Instance { script, cold, .. } = &self.instances[slot as usize];
        cold.failure.as_ref().or(self.scripts[*script].runaways.halt.as_ref()).cloned()
    }

    fn properties(&mut self, slot: u32) -> Result<Map<String, Json>, String> {
        let Instance { script, this, serial, cold, .. } = &self.instances[slot as usize];
        let script = &self.scripts[*script].script;
        let Some((runtime, this)) = self.runtime.as_mut().zip(this.as_ref()) else {
            return Ok(script.with_defaults(cold.properties()));
        };
        let state = runtime.state(this).map_err(|failure| failure.message)?;
        // What plain values cannot express, such as a cycle, is written as in a saved game.
        script.write_state(state).or_else(|_| {
            let image = runtime.image(this, Scope::Saved).map_err(|failure| failure.message)?;
            script.write_saved(image.only_nut(), *serial)
        })
    }

    fn set_property(&mut self, slot: u32, name: &str, value: Json) -> Result<(), String> {
        let fields = self.script_of(slot).read_property(name, &value);
        let Instance { script, this, serial, captured, cold, .. } =
            &mut self.instances[slot as usize];
        let Some((runtime, this)) = self.runtime.as_mut().zip(this.as_ref()) else {
            if !saved::is_saved(cold.properties()) {
                fields?;
            }
            Arc::make_mut(cold.properties.get_or_insert_default()).insert(name.into(), value);
            return Ok(());
        };
        let fields = fields?;
        *captured = None;
        let set =
            |it: &mut Runtime| fields.iter().try_for_each(|(key, new)| it.set(this, key, new));
        runtime.with_owner(category(*script), serial, set).map_err(|failure| failure.message)
    }

    fn hash(&mut self, slot: u32, fields: &mut FieldHasher<'_>) {
        let is_stopped = self.error(slot).is_some();
        // Do not make a `self` for a stopped nut, which would undo an eviction.
        let has_self = !is_stopped || self.instances[slot as usize].this.is_some();
        if let Some(Ok(Some((runtime, this)))) = has_self.then(|| self.prepare(slot))
            && let Ok(image) = runtime.image(this, Scope::Saved)
        {
            image.only_nut().hash_fields(|name, hash| fields.add(name, &hash));
        }
        for (name, value) in self.instances[slot as usize].cold.properties() {
            fields.add(name, value);
        }
        if let Some(loads) = self.context.loads.get(&slot).filter(|loads| !loads.is_empty()) {
            fields.add("(its loads)", &Vec::from_iter(loads.keys()));
        }
        if is_stopped {
            fields.add("(whether it is stopped)", &true);
        }
    }

    fn checkpoint(&mut self) -> Arc<dyn MachineCheckpoint> {
        Arc::new(self.take_checkpoint())
    }

    fn restore(&mut self, checkpoint: &dyn MachineCheckpoint) {
        let checkpoint: Option<&Checkpoint> = (checkpoint as &dyn Any).downcast_ref();
        self.restore_checkpoint(checkpoint.expect("a machine restores its own checkpoints"));
    }

    fn take_warnings(&mut self) -> Vec<(u32, Error)> {
        take(&mut self.warnings)
    }

    fn take_garbage(&mut self) -> Option<Box<dyn Send>> {
        Some(Box::new(self.retired.take()?))
    }

    fn refresh(&mut self) -> bool {
        self.full_updates = self.full_updates.saturating_sub(1);
        self.release_pins();
        self.unload_freed();
        let latest = self.scripts.iter().map(|(index, it)| (index, it.handle.get()));
        let stale = |(index, latest): &(u32, _)| !Arc::ptr_eq(latest, &self.scripts[*index].script);
        let reloaded: Vec<(u32, Arc<LuaScript>)> = latest.filter(stale).collect();
        let any = !reloaded.is_empty();
        for (index, script) in reloaded {
            self.reload(index, script);
            self.catalog.invalidate();
        }
        self.context.catalog = self.catalog.current();
        any
    }
}

fn warning(script: &Handle<LuaScript>, cause: String) -> Error {
    Error::warning(cause).in_file(script.path().unwrap_or_default(), None)
}

/// A message's name and its value, if scripts know its Rust type.
fn decode(context: &MachineContext, message: &dyn Any) -> Option<(String, Result<Value, String>)> {
    let mut codecs = context.codecs.iter();
    codecs.find_map(|codec| (codec.to_lua)(message).map(|it| (codec.name.clone(), it)))
}

//! One Luau state with its share of the scripted nuts.
//!
//! The sync point only books a seat. The state, a script's machine code and a nut's `self` are each
//! made when a hook first needs them, and so on every worker.

mod memory;
mod scripts;

use crate::api::HookValues;
use crate::call::{Call, Desk};
use crate::catalog::SharedCatalog;
use crate::message::Message;
use crate::runtime::{Runtime, hook_index};
use crate::script::LuaScript;
use crate::value::{Value, hash_bits};
use crate::vm::{Fault, Ref, Serial};
use rustc_hash::FxHasher;
use scripts::{Loaded, Runaways, Scripts, category};
use scurry::Error;
use scurry::language::{Machine, ScriptContext, ScriptHandle, ScriptHook};
use scurry::prelude::*;
use serde_json::{Map, Value as Json};
use std::any::Any;
use std::hash::{Hash, Hasher};
use std::mem::take;
use std::sync::Arc;

pub(crate) struct LuaMachine {
    runtime: Option<Runtime>,
    scripts: Scripts,
    seats: Vec<Seat>,
    vacant: Vec<u32>,
    desk: Desk,
    catalog: SharedCatalog,
    /// The bytes that the nuts of one script may keep.
    memory: usize,
    /// The bytes in the whole state at which the scripts are weighed again.
    next_audit: usize,
    /// For so many more frames, `update` visits every seat, since some may have news.
    rounds_owed: u8,
}

struct Seat {
    script: u32,
    this: Option<Ref>,
    /// The number of the last object that it made.
    serial: Serial,
    /// Whether it is anything but running as usual.
    is_held: bool,
    aside: Box<Aside>,
}

/// What the hooks of a steady frame do not look at.
#[derive(Default)]
struct Aside {
    /// What its file set, until it has a `self`.
    given: Map<String, Json>,
    /// The first hook, if that has yet to run to its end.
    owed: Option<Start>,
    failure: Option<Error>,
    /// The failure arose outside its hooks, and the next one reports it.
    is_untold: bool,
}

#[derive(Clone, Copy)]
enum Start {
    Ready,
    Restored,
}

impl LuaMachine {
    pub fn new(desk: Desk, catalog: SharedCatalog, memory: usize) -> Self {
        let (runtime, scripts, seats, vacant) = Default::default();
        Self {
            runtime,
            scripts,
            seats,
            vacant,
            desk,
            catalog,
            memory,
            next_audit: memory,
            rounds_owed: 0,
        }
    }

    /// Makes what a seat's hooks need, unless its script is a placeholder.
    fn prepare(&mut self, seat: u32) -> Result<Option<(&mut Runtime, &Ref)>, Box<Fault>> {
        let Seat { script: index, this, serial, aside, .. } = &mut self.seats[seat as usize];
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
            let fields = script.read_state(&aside.given)?;
            *this =
                Some(runtime.on_behalf(category(*index), serial, |it| it.adopt(program, &fields))?);
            aside.given = Map::new();
        }
        Ok(this.as_ref().map(|this| (runtime, this)))
    }

    /// Calls a hook of a seat that is not running as usual, after what it is owed.
    #[cold]
    fn catch_up(
        &mut self,
        seat: u32,
        hook: ScriptHook,
        cx: &mut ScriptContext,
    ) -> Result<(), Box<Fault>> {
        let Seat { script, aside, .. } = &mut self.seats[seat as usize];
        let is_first = matches!(hook, ScriptHook::Ready | ScriptHook::Restored);
        match hook {
            ScriptHook::Ready => aside.owed = Some(Start::Ready),
            ScriptHook::Restored => aside.owed = Some(Start::Restored),
            _ => {}
        }
        let is_halted = self.scripts[*script].runaways.halt.is_some();
        if aside.failure.is_some() || is_halted || self.prepare(seat)?.is_none() {
            return Ok(());
        }
        // If either fails, the engine takes both back, so the first is still owed.
        let owed = self.seats[seat as usize].aside.owed.map(|start| match start {
            Start::Ready => ScriptHook::Ready,
            Start::Restored => ScriptHook::Restored,
        });
        for hook in owed.into_iter().chain((!is_first).then_some(hook)) {
            self.run(seat, hook, cx)?;
        }
        let Seat { is_held, aside, .. } = &mut self.seats[seat as usize];
        (*is_held, aside.owed) = (false, None);
        Ok(())
    }

    #[inline(always)]
    fn run(
        &mut self,
        seat: u32,
        hook: ScriptHook,
        cx: &mut ScriptContext,
    ) -> Result<(), Box<Fault>> {
        let Seat { script, this, serial, .. } = &mut self.seats[seat as usize];
        let (Some(runtime), Some(program), Some(this)) =
            (&mut self.runtime, &self.scripts[*script].program, &*this)
        else {
            return Ok(());
        };
        let function = hook_index(hook).map_or(&program.receiver, |at| &program.hooks[at]);
        let Some(function) = function else { return Ok(()) };
        let call = &mut Call::new(cx, &mut self.desk, seat);
        runtime.on_behalf(category(*script), serial, |Runtime { vm, .. }| match hook {
            ScriptHook::Stage(_) => vm.tick(function, this, call),
            ScriptHook::Message(any) => match any.downcast_ref() {
                Some(Message { name, value, sender }) => {
                    vm.event([function, this], (name.as_str(), value, *sender), call)
                }
                None => match decode(call.desk, any) {
                    Some((name, value)) => {
                        vm.event([function, this], (name, value?, NutId::NONE), call)
                    }
                    None => Ok(()),
                },
            },
            _ => vm.event([function, this], HookValues(hook), call),
        })
    }

    #[cold]
    fn fail(&mut self, seat: u32, fault: &Fault) -> Error {
        self.desk.loads.remove(&seat);
        let Seat { script, is_held, aside, .. } = &mut self.seats[seat as usize];
        let (index, loaded) = (*script, &mut self.scripts[*script]);
        let error = loaded.blame(fault);
        (*is_held, aside.failure, aside.is_untold) = (true, Some(error.clone()), false);
        if loaded.runaways.halt.is_some() {
            self.seats.iter_mut().for_each(|seat| seat.is_held |= seat.script == index);
        }
        error
    }

    /// Moves the nuts of a script to its new version.
    fn reload(&mut self, index: u32, script: Arc<LuaScript>) {
        let loaded = &mut self.scripts[index];
        let mut seats = Vec::from_iter(self.seats.iter_mut().filter(|seat| seat.script == index));
        (loaded.script, loaded.runaways) = (script, Runaways::default());
        for seat in &mut seats {
            (seat.aside.failure, seat.aside.is_untold) = (None, false);
        }
        let (Some(runtime), Some(module), Some(_)) =
            (&mut self.runtime, &loaded.script.module, &loaded.program)
        else {
            return;
        };
        let new = match runtime.load(module) {
            Ok(new) => new,
            Err(fault) => {
                let error = loaded.blame(&fault);
                return seats.into_iter().for_each(|seat| seat.hold(error.clone()));
            }
        };
        let Some(old) = loaded.program.take() else { return };
        for seat in seats {
            let Some(this) = &seat.this else { continue };
            let shift = |it: &mut Runtime| it.shift(this, [&old, &new], &loaded.script.defaults);
            if let Err(fault) = runtime.on_behalf(category(index), &mut seat.serial, shift) {
                seat.hold(loaded.blame(&fault));
            }
        }
        runtime.unload(old);
        loaded.program = Some(new);
    }

    /// Gives up the programs of freed scripts, and with the last of those the whole Luau state.
    fn unload_freed(&mut self) {
        let Some(runtime) = &mut self.runtime else { return };
        self.scripts.unload_freed(runtime);
        if self.scripts.is_empty() {
            (self.runtime, self.next_audit) = (None, self.memory);
        }
    }

    fn script_of(&self, seat: u32) -> &LuaScript {
        &self.scripts[self.seats[seat as usize].script].script
    }

    /// A copy of a nut's `self`, unless it cannot have one.
    fn state(&mut self, seat: u32) -> Option<Result<Value, String>> {
        let (runtime, this) = self.prepare(seat).ok()??;
        Some(runtime.state(this).map_err(|fault| fault.message))
    }
}

impl Seat {
    /// Stops it for an error, which its next hook reports.
    fn hold(&mut self, error: Error) {
        (self.is_held, self.aside.failure, self.aside.is_untold) = (true, Some(error), true);
    }

    /// Drops its state, so that it starts anew once it is mended.
    fn evict(&mut self, runtime: &mut Runtime) {
        self.this.take().into_iter().for_each(|this| runtime.vm.release(this));
        (self.is_held, self.aside.owed) = (true, Some(Start::Ready));
    }
}

impl Machine for LuaMachine {
    fn add(&mut self, script: &ScriptHandle, given: Map<String, Json>) -> u32 {
        let handle = script.typed().expect("the language's scripts are Lua");
        let (script, serial) = (self.scripts.acquire(handle), Serial::default());
        let aside = Box::new(Aside { given, ..Aside::default() });
        let seat = Seat { script, this: None, serial, is_held: true, aside };
        let Some(at) = self.vacant.pop() else {
            self.seats.push(seat);
            return self.seats.len() as u32 - 1;
        };
        self.seats[at as usize] = seat;
        at
    }

    fn remove(&mut self, seat: u32) {
        if let Some((runtime, this)) =
            self.runtime.as_mut().zip(self.seats[seat as usize].this.take())
        {
            runtime.vm.release(this);
        }
        self.desk.loads.remove(&seat);
        if let Some(script) = self.scripts.release(self.seats[seat as usize].script) {
            self.desk.scenes.remove(script.path().unwrap_or_default());
        }
        self.vacant.push(seat);
    }

    fn runs_in(&self, stage: Stage) -> bool {
        let has_hook = |at| self.scripts.iter().any(|(_, it)| it.script.hooks[at]);
        self.seats.len() > self.vacant.len()
            && (hook_index(ScriptHook::Stage(stage)).is_some_and(has_hook)
                || (stage == Stage::Update && self.rounds_owed > 0))
    }

    fn call(&mut self, seat: u32, hook: ScriptHook, cx: &mut ScriptContext) -> Result<(), Error> {
        let Seat { is_held, aside, .. } = &mut self.seats[seat as usize];
        let outcome = match *is_held {
            false => self.run(seat, hook, cx),
            true if take(&mut aside.is_untold) => return aside.failure.clone().map_or(Ok(()), Err),
            true => self.catch_up(seat, hook, cx),
        };
        let outcome = outcome.map_err(|fault| self.fail(seat, &fault));
        if self.runtime.as_ref().is_some_and(|runtime| runtime.vm.memory() > self.next_audit) {
            return outcome.and(self.audit_memory().map_err(|fault| self.fail(seat, &fault)));
        }
        outcome
    }

    fn error(&self, seat: u32) -> Option<Error> {
        let Seat { script, aside, .. } = &self.seats[seat as usize];
        aside.failure.as_ref().or(self.scripts[*script].runaways.halt.as_ref()).cloned()
    }

    fn properties(&mut self, seat: u32) -> Result<Map<String, Json>, String> {
        let Seat { this, aside, .. } = &self.seats[seat as usize];
        if this.is_none() {
            return Ok(self.script_of(seat).with_defaults(&aside.given));
        }
        let state = self.state(seat).transpose()?.unwrap_or_default();
        self.script_of(seat).write_state(state)
    }

    fn set_property(&mut self, seat: u32, name: &str, value: Json) -> Result<(), String> {
        let fields = self.script_of(seat).read_property(name, &value)?;
        let Seat { script, this, serial, aside, .. } = &mut self.seats[seat as usize];
        let Some((runtime, this)) = self.runtime.as_mut().zip(this.as_ref()) else {
            aside.given.insert(name.into(), value);
            return Ok(());
        };
        let set =
            |it: &mut Runtime| fields.iter().try_for_each(|(key, new)| it.set(this, key, new));
        runtime.on_behalf(category(*script), serial, set).map_err(|fault| fault.message)
    }

    fn hash(&mut self, seat: u32) -> u64 {
        let mut hasher = FxHasher::default();
        let is_stopped = self.error(seat).is_some();
        // Making a `self` for one that has lost its own would undo that.
        let has_state = !is_stopped || self.seats[seat as usize].this.is_some();
        if let Some(Ok(state)) = has_state.then(|| self.state(seat)).flatten() {
            hash_bits(&state, &mut hasher);
        }
        (&self.seats[seat as usize].aside.given, is_stopped).hash(&mut hasher);
        hasher.finish()
    }

    fn refresh(&mut self) -> bool {
        self.rounds_owed = self.rounds_owed.saturating_sub(1);
        self.unload_freed();
        let latest = self.scripts.iter().map(|(index, it)| (index, it.handle.get()));
        let stale = |(index, latest): &(u32, _)| !Arc::ptr_eq(latest, &self.scripts[*index].script);
        let reloaded: Vec<(u32, Arc<LuaScript>)> = latest.filter(stale).collect();
        let any = !reloaded.is_empty();
        for (index, script) in reloaded {
            self.reload(index, script);
            self.catalog.forget();
            self.rounds_owed = 1;
        }
        self.desk.catalog = self.catalog.current();
        any
    }
}

/// A message's name and its value, if scripts know its Rust type.
fn decode(desk: &Desk, message: &dyn Any) -> Option<(String, Result<Value, String>)> {
    desk.codecs.iter().find_map(|codec| (codec.to_lua)(message).map(|it| (codec.name.clone(), it)))
}

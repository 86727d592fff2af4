//! One Luau state with its share of the scripted nuts.
//!
//! The sync point only books a seat. The state, a script's machine code and a nut's `self` are each
//! made when a hook first needs them, and so on every worker.

use crate::api::HookValues;
use crate::call::{Call, Desk};
use crate::message::Message;
use crate::runtime::{Program, Runtime, hook_index};
use crate::script::LuaScript;
use crate::value::{Value, hash_bits};
use crate::vm::{Fault, Ref};
use rustc_hash::FxHasher;
use scurry::Error;
use scurry::language::{Machine, ScriptContext, ScriptHandle, ScriptHook};
use scurry::prelude::*;
use serde_json::{Map, Value as Json};
use std::any::Any;
use std::hash::{Hash, Hasher};
use std::mem::take;
use std::sync::Arc;

/// When this many nuts of one script have run away, its others in the machine are stopped too.
/// Otherwise one endless loop in ten thousand nuts would hold a frame up for minutes.
const MOST_RUNAWAYS: u32 = 4;

pub(crate) struct LuaMachine {
    runtime: Option<Runtime>,
    scripts: Vec<Loaded>,
    seats: Vec<Seat>,
    vacant: Vec<u32>,
    desk: Desk,
    /// The bytes that it may keep.
    memory: usize,
    /// For so many more frames, `update` visits every seat, since some may have news.
    rounds_owed: u8,
}

struct Loaded {
    handle: Handle<LuaScript>,
    /// What the handle held when the frame began.
    script: Arc<LuaScript>,
    program: Option<Program>,
    runaways: u32,
    /// What has stopped all its nuts, after too many of those.
    halt: Option<Error>,
}

struct Seat {
    script: u32,
    this: Option<Ref>,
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
    pub fn new(desk: Desk, memory: usize) -> Self {
        let (scripts, seats, vacant) = Default::default();
        Self { runtime: None, scripts, seats, vacant, desk, memory, rounds_owed: 0 }
    }

    /// Makes what a seat's hooks need, unless its script is a placeholder.
    fn prepare(&mut self, seat: u32) -> Result<Option<(&mut Runtime, &Ref)>, Box<Fault>> {
        let Seat { script, this, aside, .. }: &mut Seat = &mut self.seats[seat as usize];
        let Loaded { script, program, .. }: &mut Loaded = &mut self.scripts[*script as usize];
        if script.modules.is_empty() {
            return Ok(None);
        }
        let runtime: &mut Runtime = match &mut self.runtime {
            Some(runtime) => runtime,
            none => none.insert(Runtime::new(self.memory, true)?),
        };
        let program: &Program = match program {
            Some(program) => program,
            none => none.insert(load(runtime, script)?),
        };
        if this.is_none() {
            *this = Some(runtime.adopt(program, &script.read_state(&aside.given)?)?);
            aside.given = Map::new();
        }
        Ok(this.as_ref().map(|this: &Ref| (runtime, this)))
    }

    /// Calls a hook of a seat that is not running as usual, after what it is owed.
    #[cold]
    fn catch_up(
        &mut self,
        seat: u32,
        hook: ScriptHook,
        cx: &mut ScriptContext,
    ) -> Result<(), Box<Fault>> {
        let Seat { script, aside, .. }: &mut Seat = &mut self.seats[seat as usize];
        let is_first: bool = matches!(hook, ScriptHook::Ready | ScriptHook::Restored);
        match hook {
            ScriptHook::Ready => aside.owed = Some(Start::Ready),
            ScriptHook::Restored => aside.owed = Some(Start::Restored),
            _ => {}
        }
        let is_halted: bool = self.scripts[*script as usize].halt.is_some();
        if aside.failure.is_some() || is_halted || self.prepare(seat)?.is_none() {
            return Ok(());
        }
        // If either fails, the engine takes both back, so the first is still owed.
        let owed = self.seats[seat as usize].aside.owed.map(|start: Start| match start {
            Start::Ready => ScriptHook::Ready,
            Start::Restored => ScriptHook::Restored,
        });
        for hook in owed.into_iter().chain((!is_first).then_some(hook)) {
            self.run(seat, hook, cx)?;
        }
        // A hook that ends well may yet have cost it its state.
        if let Seat { this: Some(_), is_held, aside, .. } = &mut self.seats[seat as usize] {
            (*is_held, aside.owed) = (false, None);
        }
        Ok(())
    }

    #[inline(always)]
    fn run(
        &mut self,
        seat: u32,
        hook: ScriptHook,
        cx: &mut ScriptContext,
    ) -> Result<(), Box<Fault>> {
        let Seat { script, this, .. }: &Seat = &self.seats[seat as usize];
        let (Some(Runtime { vm, .. }), Some(program), Some(this)) =
            (&mut self.runtime, &self.scripts[*script as usize].program, this)
        else {
            return Ok(());
        };
        let function: &Option<Ref> =
            hook_index(hook).map_or(&program.receiver, |at: usize| &program.hooks[at]);
        let Some(function) = function else { return Ok(()) };
        let call: &mut Call<'_, '_> = &mut Call::new(cx, &mut self.desk, seat);
        match hook {
            ScriptHook::Stage(_) => vm.tick(function, this, call)?,
            ScriptHook::Message(any) => match any.downcast_ref() {
                Some(Message { name, value, sender }) => {
                    vm.event([function, this], (name.as_str(), value, *sender), call)?;
                }
                None => match decode(call.desk, any) {
                    Some((name, value)) => {
                        vm.event([function, this], (name, value?, NutId::NONE), call)?
                    }
                    None => return Ok(()),
                },
            },
            _ => vm.event([function, this], HookValues(hook), call)?,
        }
        if vm.memory() > self.memory { self.make_room() } else { Ok(()) }
    }

    /// If more than the limit is alive, takes the state from the nut that holds most. The garbage
    /// goes first, so the outcome does not depend on when the collector last ran.
    #[cold]
    fn make_room(&mut self) -> Result<(), Box<Fault>> {
        let Some(runtime) = &mut self.runtime else { return Ok(()) };
        while runtime.collect()? > self.memory {
            let weighed = self.seats.iter_mut().filter_map(|seat: &mut Seat| {
                let program: &Program = self.scripts[seat.script as usize].program.as_ref()?;
                Some((runtime.weigh(program, seat.this.as_ref()?), seat))
            });
            let Some((_, heaviest)) = weighed.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            let (index, loaded) = (heaviest.script, &mut self.scripts[heaviest.script as usize]);
            let cause: String = format!(
                "its machine holds more than {} MiB, and it held most. Its state is dropped",
                self.memory >> 20
            );
            let error: Error = loaded.blame(&Fault { message: cause, place: None, ran_away: true });
            heaviest.hold(error);
            heaviest.evict(runtime);
            self.rounds_owed = 2;
            // Where very many are a little too large, taking them one by one would never end.
            if loaded.halt.is_some() {
                let others = self.seats.iter_mut().filter(|seat| seat.script == index);
                others.for_each(|seat: &mut Seat| seat.evict(runtime));
            }
        }
        Ok(())
    }

    #[cold]
    fn fail(&mut self, seat: u32, fault: &Fault) -> Error {
        self.desk.loads.remove(&seat);
        let Seat { script, is_held, aside, .. }: &mut Seat = &mut self.seats[seat as usize];
        let (index, loaded): (u32, &mut Loaded) = (*script, &mut self.scripts[*script as usize]);
        let error: Error = loaded.blame(fault);
        (*is_held, aside.failure, aside.is_untold) = (true, Some(error.clone()), false);
        if loaded.halt.is_some() {
            self.seats.iter_mut().for_each(|seat: &mut Seat| seat.is_held |= seat.script == index);
        }
        error
    }

    /// Moves the nuts of a script to its new version.
    fn reload(&mut self, index: usize, script: Arc<LuaScript>) {
        let loaded: &mut Loaded = &mut self.scripts[index];
        let seats = self.seats.iter_mut().filter(|seat| seat.script as usize == index);
        let mut seats: Vec<&mut Seat> = seats.collect();
        (loaded.script, loaded.runaways, loaded.halt) = (script, 0, None);
        for seat in &mut seats {
            (seat.aside.failure, seat.aside.is_untold) = (None, false);
        }
        let Some(runtime) = self.runtime.as_mut().filter(|_| loaded.program.is_some()) else {
            return;
        };
        let new: Program = match load(runtime, &loaded.script) {
            Ok(new) => new,
            Err(fault) => {
                let error: Error = loaded.blame(&fault);
                return seats.into_iter().for_each(|seat: &mut Seat| seat.hold(error.clone()));
            }
        };
        let Some(old) = loaded.program.take() else { return };
        for seat in seats {
            let shift = |this: &Ref| runtime.shift(this, [&old, &new], &loaded.script.defaults);
            if let Some(Err(fault)) = seat.this.as_ref().map(shift) {
                seat.hold(loaded.blame(&fault));
            }
        }
        runtime.unload(old);
        loaded.program = Some(new);
    }

    fn script_of(&self, seat: u32) -> &LuaScript {
        &self.scripts[self.seats[seat as usize].script as usize].script
    }

    /// A copy of a nut's `self`, unless it cannot have one.
    fn state(&mut self, seat: u32) -> Option<Result<Value, String>> {
        let (runtime, this): (&mut Runtime, &Ref) = self.prepare(seat).ok()??;
        Some(runtime.state(this).map_err(|fault: Box<Fault>| fault.message))
    }
}

impl Loaded {
    /// Puts the fault of one of its nuts into words, and halts it at one runaway too many.
    fn blame(&mut self, fault: &Fault) -> Error {
        let (file, line, mut cause) = fault.explain(self.handle.path().unwrap_or_default());
        self.runaways += u32::from(fault.ran_away);
        let is_last: bool = fault.ran_away && self.runaways >= MOST_RUNAWAYS;
        if is_last {
            cause += " (This keeps happening, so other nuts with this script are stopped too.)";
        }
        let error: Error = Error::script(cause).in_file(file, line);
        if is_last {
            self.halt = Some(error.clone());
        }
        error
    }
}

impl Seat {
    /// Stops it for an error, which its next hook reports.
    fn hold(&mut self, error: Error) {
        (self.is_held, self.aside.failure, self.aside.is_untold) = (true, Some(error), true);
    }

    /// Drops its state, so that it starts anew once it is mended.
    fn evict(&mut self, runtime: &mut Runtime) {
        self.this.take().into_iter().for_each(|this: Ref| runtime.vm.release(this));
        (self.is_held, self.aside.owed) = (true, Some(Start::Ready));
    }
}

impl Machine for LuaMachine {
    fn add(&mut self, script: &ScriptHandle, given: Map<String, Json>) -> u32 {
        let handle: &Handle<LuaScript> = script.typed().expect("the language's scripts are Lua");
        let known: Option<usize> = self.scripts.iter().position(|it| it.handle == *handle);
        let script: usize = known.unwrap_or_else(|| {
            let (handle, script) = (handle.clone(), handle.get());
            self.scripts.push(Loaded { handle, script, program: None, runaways: 0, halt: None });
            self.scripts.len() - 1
        });
        let aside: Box<Aside> = Box::new(Aside { given, ..Aside::default() });
        let seat: Seat = Seat { script: script as u32, this: None, is_held: true, aside };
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
        self.vacant.push(seat);
    }

    fn runs_in(&self, stage: Stage) -> bool {
        let has_hook = |at: usize| self.scripts.iter().any(|it: &Loaded| it.script.hooks[at]);
        self.seats.len() > self.vacant.len()
            && (hook_index(ScriptHook::Stage(stage)).is_some_and(has_hook)
                || (stage == Stage::Update && self.rounds_owed > 0))
    }

    fn call(&mut self, seat: u32, hook: ScriptHook, cx: &mut ScriptContext) -> Result<(), Error> {
        let Seat { is_held, aside, .. }: &mut Seat = &mut self.seats[seat as usize];
        match *is_held {
            false => self.run(seat, hook, cx),
            true if take(&mut aside.is_untold) => return aside.failure.clone().map_or(Ok(()), Err),
            true => self.catch_up(seat, hook, cx),
        }
        .map_err(|fault: Box<Fault>| self.fail(seat, &fault))
    }

    fn error(&self, seat: u32) -> Option<Error> {
        let Seat { script, aside, .. }: &Seat = &self.seats[seat as usize];
        aside.failure.as_ref().or(self.scripts[*script as usize].halt.as_ref()).cloned()
    }

    fn properties(&mut self, seat: u32) -> Result<Map<String, Json>, String> {
        let Seat { this, aside, .. }: &Seat = &self.seats[seat as usize];
        if this.is_none() {
            return Ok(self.script_of(seat).with_defaults(&aside.given));
        }
        let state: Value = self.state(seat).transpose()?.unwrap_or_default();
        self.script_of(seat).write_state(state)
    }

    fn set_property(&mut self, seat: u32, name: &str, value: Json) -> Result<(), String> {
        let fields: Vec<(Value, Value)> = self.script_of(seat).read_property(name, &value)?;
        let Seat { this, aside, .. }: &mut Seat = &mut self.seats[seat as usize];
        let Some((runtime, this)) = self.runtime.as_mut().zip(this.as_ref()) else {
            aside.given.insert(name.into(), value);
            return Ok(());
        };
        (fields.iter().try_for_each(|(key, value)| runtime.set(this, key, value)))
            .map_err(|fault: Box<Fault>| fault.message)
    }

    fn hash(&mut self, seat: u32) -> u64 {
        let mut hasher: FxHasher = FxHasher::default();
        let is_stopped: bool = self.error(seat).is_some();
        // Making a `self` for one that has lost its own would undo that.
        let has_state: bool = !is_stopped || self.seats[seat as usize].this.is_some();
        if let Some(Ok(state)) = has_state.then(|| self.state(seat)).flatten() {
            hash_bits(&state, &mut hasher);
        }
        (&self.seats[seat as usize].aside.given, is_stopped).hash(&mut hasher);
        hasher.finish()
    }

    fn refresh(&mut self) -> bool {
        self.rounds_owed = self.rounds_owed.saturating_sub(1);
        let mut any: bool = false;
        for index in 0..self.scripts.len() {
            let latest: Arc<LuaScript> = self.scripts[index].handle.get();
            if !Arc::ptr_eq(&latest, &self.scripts[index].script) {
                self.reload(index, latest);
                (any, self.rounds_owed) = (true, 1);
            }
        }
        any
    }
}

fn load(runtime: &mut Runtime, script: &LuaScript) -> Result<Program, Box<Fault>> {
    script.modules.iter().try_for_each(|module| runtime.offer(module))?;
    let program: Result<Program, Box<Fault>> = runtime.load(&script.modules[0].path);
    runtime.finish(false)?;
    program
}

/// A message's name and its value, if scripts know its Rust type.
fn decode(desk: &Desk, message: &dyn Any) -> Option<(String, Result<Value, String>)> {
    desk.codecs.iter().find_map(|codec| (codec.to_lua)(message).map(|it| (codec.name.clone(), it)))
}

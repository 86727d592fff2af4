//! Gives nuts their scripts, and fits the scripts' passes into the frame.
//!
//! Scripts have a pass of their own after each pass of the nuts' own hooks, and see what those did.

use super::World;
use crate::error::{Error, ErrorKind};
use crate::id::NutId;
use crate::queue::{Entry, Queue};
use crate::scripts::{
    Call, Machine, Machines, Owner, QUALIFIER, SCRIPT, ScriptHandle, each_nut, read_property,
    unqualified,
};
use crate::state::{Fields, read_json};
use crate::tree::Flag;
use crate::types::{Hook, Property, PropertyKind, Stage};
use scurry_assets::json::same_name;
use scurry_profiling::Phase;
use serde::ser::Error as _;
use serde_json::{Value, json};
use std::mem::take;
use std::sync::Arc;

/// Which part of its script a name of a nut's property stands for.
pub(super) enum Part {
    Path,
    Property(Box<Property>),
}

impl World {
    /// Why a nut's [script](crate::NutRef::script) does not run: its file could not be loaded, or a
    /// hook has failed. It is gone once the file is mended and reloaded.
    pub fn script_error(&self, nut: NutId) -> Option<Error> {
        let (view, script) = self.nut(nut).and_then(|it| Some((it, it.script()?)))?;
        let error = match script.failure() {
            Some(cause) => Error::caused_by(ErrorKind::Script, cause),
            None => self.machines.with(nut.slot, |machine, seat| machine.error(seat))??,
        };
        Some(error.of_nut(view.to_string()))
    }

    /// Gives a nut a script in place of any that it has, which gets no further hook.
    pub(crate) fn put_script(&mut self, nut: NutId, script: Option<ScriptHandle>, given: Fields) {
        self.drop_script(nut.slot);
        let types = Arc::clone(&self.types);
        let Some((script, language)) = script.zip(types.language.as_ref()) else { return };
        if self.machines.is_empty() {
            self.machines = Machines::new((language.machines)(self));
            assert!(!self.machines.is_empty(), "a language needs a machine");
        }
        self.machines.seat(nut.slot, |machine| machine.add(&script, given));
        self.snapshot.components.scripts.insert(nut.slot, script);
        self.snapshot.tree.set(nut.slot, Flag::Scripted, true);
        // A body reports its contacts only if there is code to hear of them.
        if self.tree.has(nut.slot, Flag::Body) {
            self.snapshot.components.bodies.touch(nut.slot);
        }
        if self.tree.has(nut.slot, Flag::Readied) {
            self.snapshot.tree.set(nut.slot, Flag::Restored, false);
            self.life.unready.push(nut);
        }
    }

    /// Whether a nut's type has a hook, or it has a script, which might.
    #[inline]
    pub(super) fn may_have(&self, slot: u32, hook: Hook) -> bool {
        !self.kind(slot).can_skip(hook) || self.tree.has(slot, Flag::Scripted)
    }

    #[inline]
    pub(super) fn drop_script(&mut self, slot: u32) {
        if self.tree.has(slot, Flag::Scripted) {
            self.snapshot.tree.set(slot, Flag::Scripted, false);
            self.snapshot.components.scripts.remove(slot);
            self.machines.unseat(slot);
        }
    }

    pub(super) fn refresh_scripts(&mut self) {
        // An error that outlives an attempt to mend it is news again.
        if self.machines.refresh() {
            self.reporter.forget(ErrorKind::Script);
        }
    }

    #[inline]
    pub(super) fn tick_scripts(&mut self, stage: Stage, phase: Phase) {
        if self.machines.runs_in(stage) {
            self.script_pass(|world, machines| {
                world.timed(phase, |world| machines.tick(stage, world));
            });
            self.timed(Phase::Sync, Self::sync);
        }
    }

    /// Posts a call to a nut's script, if it has one.
    #[inline]
    pub(super) fn post_to_script(&mut self, slot: u32, call: Call) {
        if self.tree.has(slot, Flag::Scripted) {
            self.machines.post(slot, call);
        }
    }

    /// Has scripts take their nuts' mail.
    pub(super) fn mail_scripts(&mut self, queues: &[Queue]) {
        if self.machines.is_empty() {
            return;
        }
        for (Queue { mail, changes, .. }, queue) in queues.iter().zip(0..) {
            for &Entry { target, stamp, .. } in mail {
                let id = target.resolve(changes);
                if self.tree.exists(id) {
                    self.post_to_script(id.slot, Call::Letter { queue, stamp });
                }
            }
        }
        self.call_scripts(queues);
    }

    /// Makes the posted calls, as a pass of their own.
    #[inline]
    pub(super) fn call_scripts(&mut self, letters: &[Queue]) {
        if self.machines.has_post() {
            self.script_pass(|world, machines| machines.deliver(world, letters));
            self.settle();
        }
    }

    fn script_pass(&mut self, pass: impl FnOnce(&mut Self, &mut Machines)) {
        let mut machines = take(&mut self.machines);
        pass(self, &mut machines);
        self.machines = machines;
        self.gather(|Self { machines, queues, .. }| {
            machines.collect(|queue| queues.admit(queue));
        });
    }
}

/// Properties.
impl World {
    /// What a name means to a nut's script, unless the nut's type owns that name.
    pub(super) fn script_part(&self, nut: NutId, name: &str) -> Option<Part> {
        self.types.language.as_ref().filter(|_| self.tree.exists(nut))?;
        let script = self.components.scripts.get(nut.slot).and_then(ScriptHandle::type_info);
        match Owner::of(name, &self.kind(nut.slot).info, script.as_deref()) {
            Some(Owner::Type | Owner::Both) => None,
            _ if same_name(name, SCRIPT) => Some(Part::Path),
            _ => Some(Part::Property(script?.property(unqualified(name))?.clone().into())),
        }
    }

    pub(super) fn script_property(&self, nut: NutId, part: Part) -> Result<Value, Error> {
        let Part::Property(property) = part else {
            return Ok(self.components.scripts.get(nut.slot).map(ScriptHandle::path).into());
        };
        let Property { name, default, .. } = *property;
        let mut fields = (self.machines.with(nut.slot, |it, seat| it.properties(seat)))
            .ok_or_else(|| self.fault(nut, ErrorKind::ScriptBusy, &[&name]))?
            .map_err(|cause| self.fault(nut, ErrorKind::Unwritable, &[&cause]))?;
        Ok(fields.remove(&name).unwrap_or(default))
    }

    pub(super) fn set_script_property(
        &mut self,
        nut: NutId,
        part: Part,
        value: Value,
    ) -> Result<(), Error> {
        let refuse =
            |world: &Self, name, cause| world.fault(nut, ErrorKind::BadProperty, &[&name, &cause]);
        let Part::Property(property) = part else {
            let language = self.types.language.as_ref().filter(|_| !value.is_null());
            let script = (self.loader.assets)
                .scope(|| language.map(|language| read_json(&value, language.read)).transpose())
                .map_err(|cause| refuse(self, SCRIPT, cause))?;
            self.put_script(nut, script, Fields::new());
            return Ok(());
        };
        let value = match value {
            Value::Null => Ok(property.default.clone()),
            Value::String(path) if property.kind == PropertyKind::Nut => {
                Ok(u64::from(self.follow_path(nut, &path)).into())
            }
            value => read_json(&value, |node| read_property(Some(&property), node)),
        };
        let set =
            |machine: &mut dyn Machine, seat| machine.set_property(seat, &property.name, value?);
        (self.machines.with(nut.slot, set).unwrap_or(Ok(())))
            .map_err(|cause| refuse(self, &property.name, cause))
    }

    /// Adds a nut's script and its state to what a file says of that nut.
    pub(super) fn save_script(&self, slot: u32, fields: &mut Fields) -> serde_json::Result<()> {
        let Some(script) = self.components.scripts.get(slot) else { return Ok(()) };
        fields.insert(SCRIPT.into(), script.path().into());
        let (kind, info) = (self.kind(slot), script.type_info());
        // What is left out loads as its default, just as a `null` would.
        for (name, value, _) in self.script_state(slot)?.into_iter().filter(|it| !it.1.is_null()) {
            let is_free = kind.leaves_to_script(&name, info.as_deref());
            fields.insert(if is_free { name } else { format!("{QUALIFIER}{name}") }, value);
        }
        Ok(())
    }

    /// Exchanges the tickets in a script's state for the ids that they stand for.
    pub(crate) fn relink_script(&self, slot: u32) -> serde_json::Result<()> {
        for (name, value, _) in self.script_state(slot)?.into_iter().filter(|it| it.2) {
            let set =
                self.machines.with(slot, |machine, seat| machine.set_property(seat, &name, value));
            set.transpose().map_err(serde_json::Error::custom)?;
        }
        Ok(())
    }

    /// Each property of a script, and whether it has an id. Those are as this thread serialises them.
    fn script_state(&self, slot: u32) -> serde_json::Result<Vec<(String, Value, bool)>> {
        let Some(script) = self.components.scripts.get(slot) else { return Ok(Vec::new()) };
        let info = script.type_info();
        let fields = self.machines.with(slot, |machine, seat| machine.properties(seat));
        let fields = fields.transpose().map_err(serde_json::Error::custom)?;
        let serialise = |(name, mut value): (String, Value)| {
            let kind = info.as_ref().and_then(|info| info.property(&name)).map(|it| it.kind);
            let mut has_id = false;
            each_nut(kind, &mut value, &mut |nut| {
                if let Some(bits) = nut.as_u64() {
                    (*nut, has_id) = (json!(NutId::from(bits)), true);
                }
            });
            (name, value, has_id)
        };
        Ok(fields.into_iter().flatten().map(serialise).collect())
    }

    pub(super) fn hash_script(&self, slot: u32) -> Option<(&str, u64)> {
        let script = self.components.scripts.get(slot)?;
        Some((script.path(), self.machines.with(slot, |machine, seat| machine.hash(seat))?))
    }
}

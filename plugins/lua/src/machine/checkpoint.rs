//! Copies a machine's state, and puts it back.
//!
//! The nuts that have changed since the last checkpoint share one image. A nut that then stays as
//! it is gets an image of its own, which later checkpoints share without looking at the nut again.

use super::scripts::{SavedScripts, category};
use super::{ColdState, FirstHook, Instance, LuaMachine, warning};
use crate::call::Loads;
use crate::image::{Extent, Image, NutImage};
use crate::saved;
use crate::vm::{Loss, LuaError, LuaResult, Scope, Serial};
use scurry::language::MachineCheckpoint;
use serde_json::{Map, Value as Json};
use std::sync::Arc;

pub(super) struct Checkpoint {
    /// The nuts that had changed.
    image: Image,
    instances: Vec<SavedInstance>,
    free_slots: Vec<u32>,
    scripts: SavedScripts,
    loads: Loads,
    spawns: u64,
    next_audit: usize,
    full_updates: u8,
}

struct SavedInstance {
    script: u32,
    serial: Serial,
    /// That of [`Captured`], or 0.
    version: u64,
    this: SavedSelf,
    /// `None` unless the instance is suspended.
    cold: Option<Box<ColdState>>,
}

enum SavedSelf {
    /// The nut has no `self`, or the slot is free.
    None,
    Shared(Extent),
    Own(Arc<Image>),
    /// Why it could not be copied.
    Failed(Box<LuaError>),
}

/// What checkpoints have of a nut's `self`, while that is unchanged.
pub(super) struct Captured {
    /// The number of the checkpoint that first had this state.
    version: u64,
    image: Option<Arc<Image>>,
}

impl Checkpoint {
    fn nut<'a>(&'a self, this: &'a SavedSelf) -> LuaResult<Option<NutImage<'a>>> {
        Ok(match this {
            SavedSelf::None => None,
            SavedSelf::Shared(extent) => Some(self.image.nut(*extent)),
            SavedSelf::Own(image) => Some(image.only_nut()),
            SavedSelf::Failed(failure) => return Err(failure.clone()),
        })
    }
}

impl MachineCheckpoint for Checkpoint {
    fn properties(&self, slot: u32) -> Result<Map<String, Json>, String> {
        let SavedInstance { script, serial, this, cold, .. } = &self.instances[slot as usize];
        let script = self.scripts.script(*script);
        let mut properties = match (self.nut(this).map_err(|failure| failure.message)?, cold) {
            (Some(nut), _) => script.write_saved(nut, *serial)?,
            (None, Some(cold)) => script.write_unstarted(cold.properties(), *serial),
            (None, None) => Map::new(),
        };
        if cold.as_ref().is_some_and(|cold| matches!(cold.pending, Some(FirstHook::Ready))) {
            saved::put(&mut properties, saved::UNREADY, true.into());
        }
        if let Some(loads) = self.loads.get(&slot).filter(|loads| !loads.is_empty()) {
            let loads = serde_json::to_value(loads).map_err(|cause| cause.to_string())?;
            saved::put(&mut properties, saved::LOADS, loads);
        }
        Ok(properties)
    }
}

impl LuaMachine {
    pub(super) fn take_checkpoint(&mut self) -> Checkpoint {
        self.release_pins();
        let mut image = Image::with_capacity(self.image_size);
        let mut extents = Vec::new();
        let outcome = self.runtime.as_mut().map_or(Ok(()), |runtime| {
            let stale = self.instances.iter().filter(|it| it.captured.is_none());
            extents.reserve(self.image_size[2].min(self.instances.len()));
            let nuts = stale.filter_map(|it| it.this.as_ref());
            runtime.vm.capture(&mut image, Scope::Whole, nuts, |extent| extents.push(extent))
        });
        self.image_size = image.size();
        self.checkpoints += 1;
        let mut extents = extents.into_iter();
        let save = |instance: &mut Instance| {
            let Instance { script, this, serial, is_suspended, captured, cold } = instance;
            let this = match (self.runtime.as_mut().zip(this.as_ref()), &mut *captured, &outcome) {
                (None, ..) => SavedSelf::None,
                (_, None, Err(failure)) => SavedSelf::Failed(failure.clone()),
                (_, None, Ok(())) => {
                    *captured = Some(Captured { version: self.checkpoints, image: None });
                    extents.next().map_or(SavedSelf::None, SavedSelf::Shared)
                }
                (_, Some(Captured { image: Some(image), .. }), _) => SavedSelf::Own(image.clone()),
                (Some((runtime, this)), Some(Captured { image, .. }), _) => {
                    match runtime.image(this, Scope::Whole) {
                        Ok(own) => SavedSelf::Own(Arc::clone(image.insert(Arc::new(own)))),
                        Err(failure) => SavedSelf::Failed(failure),
                    }
                }
            };
            let version = captured.as_ref().map_or(0, |it| it.version);
            let cold = is_suspended.then(|| cold.clone());
            SavedInstance { script: *script, serial: *serial, version, this, cold }
        };
        Checkpoint {
            instances: self.instances.iter_mut().map(save).collect(),
            image,
            free_slots: self.free_slots.clone(),
            scripts: self.scripts.save(),
            loads: self.context.loads.clone(),
            spawns: self.context.spawns,
            next_audit: self.next_audit,
            full_updates: self.full_updates,
        }
    }

    pub(super) fn restore_checkpoint(&mut self, checkpoint: &Checkpoint) {
        self.release_pins();
        self.pinned = 0;
        self.free_slots.clone_from(&checkpoint.free_slots);
        self.context.loads.clone_from(&checkpoint.loads);
        self.context.spawns = checkpoint.spawns;
        (self.next_audit, self.full_updates) = (checkpoint.next_audit, checkpoint.full_updates);
        let reloaded = self.scripts.restore(&checkpoint.scripts);
        let is_in_use =
            |path: &str| self.scripts.iter().any(|(_, it)| it.handle.path() == Some(path));
        self.context.scenes.retain(|path, _| is_in_use(path));

        let count = checkpoint.instances.len();
        if let Some(runtime) = &mut self.runtime {
            self.instances.iter_mut().skip(count).for_each(|it| it.drop_self(runtime));
        }
        self.instances.resize_with(count, || Instance::new(0, ColdState::default()));
        for (saved, slot) in checkpoint.instances.iter().zip(0..) {
            if let Err(failure) = self.restore_instance(slot, saved, checkpoint) {
                let error = self.scripts[saved.script].record_error(&failure);
                self.instances[slot as usize].suspend(error);
            }
        }
        for index in reloaded {
            self.migrate(index, &checkpoint.scripts.script(index).defaults);
        }
    }

    fn restore_instance(&mut self, slot: u32, saved: &SavedInstance, of: &Checkpoint) -> LuaResult {
        let instance = &mut self.instances[slot as usize];
        match &saved.cold {
            Some(cold) => instance.cold.clone_from(cold),
            None if instance.is_suspended => *instance.cold = ColdState::default(),
            None => {}
        }
        (instance.script, instance.serial) = (saved.script, saved.serial);
        instance.is_suspended = saved.cold.is_some();
        let is_same = instance.captured.as_ref().is_some_and(|it| it.version == saved.version);
        let Some(runtime) = self.runtime.as_mut().filter(|_| !is_same) else { return Ok(()) };
        instance.drop_self(runtime);
        let Some(nut) = of.nut(&saved.this)? else { return Ok(()) };
        let mut losses = Vec::new();
        runtime.vm.set_category(category(saved.script));
        instance.this = Some(runtime.vm.unmetered(|vm| vm.restore(nut, &mut losses))?);
        if losses.is_empty() {
            let image = if let SavedSelf::Own(image) = &saved.this { Some(image) } else { None };
            instance.captured = Some(Captured { version: saved.version, image: image.cloned() });
        }
        for (object, loss) in losses {
            let cause = match loss {
                Loss::Coroutine => {
                    "a coroutine that has run since the checkpoint, and cannot go back. \
                     Keep its progress in fields of `self`"
                }
                Loss::RotationKey => {
                    "a table with a rotation for a key, which a restore cannot keep"
                }
                Loss::Unpinned => {
                    "a function or a coroutine that checkpoints had no memory to keep. \
                     It is now nil"
                }
            };
            let cause = format!("{} holds {cause}", nut.field_of(object));
            self.warnings.push((slot, warning(&self.scripts[saved.script].handle, cause)));
        }
        Ok(())
    }
}

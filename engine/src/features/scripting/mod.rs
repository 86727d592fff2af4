//! Scripting: attaches scripts to nuts, and runs their hooks. A plugin supplies the language,
//! through the traits in `language`.
//!
//! Scripts have a pass of their own after each pass of Rust hooks, and see what those hooks did.

mod context;
mod files;
mod index;
mod language;
mod machines;
mod near;
mod owner;
mod preload;
mod properties;

pub use context::ScriptContext;
pub use files::ScriptFiles;
pub(crate) use language::{Language, SCRIPT};
pub use language::{Machine, MachineCheckpoint, Script, ScriptHandle};
pub use owner::Owner;
pub(crate) use owner::{QUALIFIER, unqualified};
pub(crate) use preload::Preloaded;
pub(crate) use properties::{each_nut, read_property};

use crate::base::{
    BLOCK, Error, ErrorKind, FieldHasher, Fields, Flag, NutId, Sparse, StateHasher, ensure, ones,
};
use crate::world::{
    Call, Entry, Feature, HookPass, Messages, NutRef, Queue, Registry, Snapshot, Stage, World,
};
use index::ScriptIndex;
use machines::{Machines, MachinesCheckpoint};
use near::ScriptGrids;
use scurry_profiling::Phase;
use std::mem::take;
use std::sync::Arc;

/// One world's scripts.
#[derive(Default)]
pub(crate) struct Scripting {
    /// Each nut's script, whose state is in a machine.
    scripts: Sparse<ScriptHandle>,
    index: ScriptIndex,
    machines: Machines,
    grids: ScriptGrids,
    /// In the world from which a game is saved: the scripts' state, in place of any machine.
    frozen: Option<Arc<MachinesCheckpoint>>,
}

pub(crate) struct ScriptingCheckpoint {
    scripts: Sparse<ScriptHandle>,
    index: ScriptIndex,
    machines: Arc<MachinesCheckpoint>,
}

impl ScriptingCheckpoint {
    /// Scripts that can only be read, on any thread.
    pub fn frozen(&self) -> Scripting {
        let (scripts, frozen) = (self.scripts.clone(), Some(Arc::clone(&self.machines)));
        Scripting { scripts, frozen, index: self.index.clone(), ..Scripting::default() }
    }
}

impl Feature for Scripting {
    const NAME: &str = "Scripts";
    type Checkpoint = ScriptingCheckpoint;

    fn checkpoint(&self, world: &Snapshot) -> ScriptingCheckpoint {
        let machines = Arc::new(self.machines.checkpoint(&world.services.jobs));
        ScriptingCheckpoint { scripts: self.scripts.clone(), index: self.index.clone(), machines }
    }

    fn restore(world: &mut World, checkpoint: &ScriptingCheckpoint) {
        let Snapshot { features, services, .. } = &mut world.snapshot;
        let Self { scripts, index, machines, .. } = features.of_mut();
        index.clone_from(&checkpoint.index);
        scripts.clone_from(&checkpoint.scripts);
        machines.restore(&checkpoint.machines, &services.jobs);
        world.report_script_warnings();
    }

    fn new(_: &mut World) -> Self {
        Self::default()
    }

    fn frame_started(world: &mut World) {
        world.report_script_warnings();
        // After a reload, an error that the edit did not fix is reported again.
        let Snapshot { features, services, .. } = &mut world.snapshot;
        if features.of_mut::<Self>().machines.refresh(&services.jobs) {
            services.reporter.forget(ErrorKind::Script);
        }
    }

    fn after_hooks(world: &mut World, pass: HookPass<'_>) {
        let Snapshot { tree, features, .. } = &mut world.snapshot;
        let machines = &mut features.of_mut::<Self>().machines;
        if machines.is_empty() {
            return;
        }
        let mut post = |nut: NutId, call| {
            if tree.has(nut.slot, Flag::Scripted) {
                machines.post(nut.slot, call);
            }
        };
        let mut queues: &[Queue] = &[];
        match pass {
            HookPass::Stage(stage) => return world.tick_scripts(stage),
            HookPass::Ready(nuts) => nuts.iter().for_each(|&nut| post(nut, Call::Ready)),
            HookPass::Destroyed(nuts) => nuts.iter().for_each(|&nut| post(nut, Call::Destroyed)),
            HookPass::Messages(Messages(all)) => queues = all,
        }
        for (Queue { messages, changes, .. }, queue) in queues.iter().zip(0..) {
            for &Entry { target, payload, .. } in messages {
                let nut = target.resolve(changes);
                if tree.exists(nut) {
                    post(nut, Call::Message { queue, payload });
                }
            }
        }
        if machines.has_posted() {
            world.script_pass(|world, machines| machines.deliver(world, queues));
            world.sync_features();
        }
    }

    fn nuts_freed(world: &mut World, nuts: &[NutId]) {
        if !world.scripting().machines.is_empty() {
            nuts.iter().for_each(|nut| world.contain(|world| world.drop_script(nut.slot)));
        }
    }

    fn hash(&self, _: &Snapshot, _: &mut StateHasher) {}

    fn hash_nut(&self, nut: NutId, fields: &mut FieldHasher<'_>) {
        if let Some(script) = self.scripts.get(nut.slot) {
            fields.add(SCRIPT, script.path());
            self.machines.with(nut.slot, |machine, id| machine.hash(id, fields));
        }
    }

    fn validate(&self, world: &Snapshot) -> Result<(), String> {
        self.scripts.validate()?;
        let mut indexed = 0;
        for (slot, path) in self.index.iter() {
            ensure(world.script_path(slot) == Some(path), slot, "a nut is indexed by its script")?;
            indexed += 1;
        }
        ensure(indexed == self.scripts.len(), 0, "every nut with a script is indexed")?;
        let linked = world.tree.subtree(NutId::ROOT.slot);
        linked.chain(self.scripts.iter().map(|(slot, _)| slot)).try_for_each(|slot| {
            let is_marked = world.tree.has(slot, Flag::Scripted);
            ensure(is_marked == self.scripts.contains(slot), slot, "a nut with a script is marked")
        })
    }

    fn drop_scratch(&mut self) {
        self.machines.drop_scratch();
        self.grids = ScriptGrids::default();
    }
}

impl<'w> NutRef<'w> {
    /// The nut's script, in the game's [language](crate::App::language).
    #[inline]
    pub fn script(self) -> Option<&'w ScriptHandle> {
        self.world.scripting().scripts.get(self.id.slot)
    }

    /// Whether a property of this name is a part of the nut's transform. `"yawPitchRoll"` is not,
    /// if the nut's type or script has a property of its own by that name.
    pub fn is_transform_property(self, name: &str) -> bool {
        let script = self.script().and_then(ScriptHandle::type_info);
        self.world.kind(self.id.slot).is_transform_key(name, script.as_deref())
    }
}

impl Snapshot {
    /// Every nut that has a [script](NutRef::script), in the order of their slots.
    pub fn all_scripted(&self) -> impl Iterator<Item = NutRef<'_>> {
        let pages = (0..self.tree.page_count()).map(|page| (page * BLOCK) as u32);
        let words = pages.flat_map(|first| (first..first + BLOCK as u32).step_by(64));
        let slots = words.flat_map(|first| {
            let word = self.tree.page(first).flag_word(Flag::Scripted, first as usize % BLOCK / 64);
            ones(word).map(move |bit| first + bit as u32)
        });
        slots.map(|slot| self.at(slot)).filter(|nut| nut.is_in_sight())
    }

    /// Every nut whose script's path [ends in](ScriptHandle::ends_in) this, in the order of their
    /// slots. It visits no nut of any other script.
    pub fn all_with_script(&self, end: &str) -> impl Iterator<Item = NutRef<'_>> + use<'_> {
        let mut slots = Vec::from_iter(self.scripting().index.ending_in(end).flatten().copied());
        slots.sort();
        slots.into_iter().map(|slot| self.at(slot)).filter(|nut| nut.is_in_sight())
    }

    /// The path of the script in a slot.
    pub(crate) fn script_path(&self, slot: u32) -> Option<&str> {
        self.scripting().scripts.get(slot).map(ScriptHandle::path)
    }

    #[inline]
    fn scripting(&self) -> &Scripting {
        self.features.of()
    }
}

impl World {
    /// Why a nut's [script](crate::NutRef::script) does not run: its file could not be loaded, or a
    /// hook has failed. The error is cleared once the file is fixed and reloaded.
    pub fn script_error(&self, nut: NutId) -> Option<Error> {
        let (view, script) = self.nut(nut).and_then(|it| Some((it, it.script()?)))?;
        let error = match script.failure() {
            Some(cause) => Error::caused_by(ErrorKind::Script, cause),
            None => self.scripting().machines.with(nut.slot, |machine, id| machine.error(id))??,
        };
        Some(error.of_nut(view.to_string()))
    }

    /// Sets or removes a nut's script. The former script gets no further hook.
    pub(crate) fn put_script(&mut self, nut: NutId, script: Option<ScriptHandle>, given: Fields) {
        self.drop_script(nut.slot);
        let Some((script, language)) = script.zip(self.types.language()) else { return };
        if self.scripting().machines.is_empty() {
            let machines = Machines::new((language.machines)(self));
            assert!(!machines.is_empty(), "a language needs a machine");
            self.scripting_mut().machines = machines;
        }
        let Scripting { scripts, index, machines, .. } = self.scripting_mut();
        index.insert(script.path(), nut.slot);
        machines.insert(nut.slot, |machine| machine.add(&script, given));
        scripts.insert(nut.slot, script);
        self.snapshot.tree.set(nut.slot, Flag::Scripted, true);
        // Has physics look at the body again: only a nut with code gets contacts reported.
        self.snapshot.components.touch_lifecycle(nut.slot);
        if self.tree.has(nut.slot, Flag::Readied) {
            self.snapshot.tree.set(nut.slot, Flag::Restored, false);
            self.private.lifecycle.unready.push(nut);
        }
    }

    fn drop_script(&mut self, slot: u32) {
        if self.tree.has(slot, Flag::Scripted) {
            self.snapshot.tree.set(slot, Flag::Scripted, false);
            let Scripting { scripts, index, machines, .. } = self.scripting_mut();
            scripts.get(slot).into_iter().for_each(|script| index.remove(script.path(), slot));
            scripts.remove(slot);
            machines.remove(slot);
        }
    }

    fn report_script_warnings(&mut self) {
        let Scripting { scripts, machines, .. } = self.scripting_mut();
        for (slot, warning) in machines.take_warnings(|slot| scripts.contains(slot)) {
            self.report_of(self.tree.id(slot), warning);
        }
    }

    fn tick_scripts(&mut self, stage: Stage) {
        if self.scripting_mut().machines.runs_in(stage) {
            self.script_pass(|world, machines| {
                world.timed(stage.phase(), |world| machines.tick(stage, world));
            });
            self.timed(Phase::Sync, Self::sync);
        }
    }

    /// Runs a pass with the machines taken out of the world, and gathers the queues that it wrote.
    fn script_pass(&mut self, pass: impl FnOnce(&mut Self, &mut Machines)) {
        let Scripting { machines, grids, index, .. } = self.scripting_mut();
        grids.invalidate(index);
        let mut machines = take(machines);
        pass(self, &mut machines);
        self.scripting_mut().machines = machines;
        self.gather(|features, admit| features.of_mut::<Scripting>().machines.collect(admit));
    }

    fn scripting_mut(&mut self) -> &mut Scripting {
        self.snapshot.features.of_mut()
    }
}

impl Registry {
    /// The game's scripting language, if it has one.
    pub fn language(&self) -> Option<&Language> {
        self.of_features.get()
    }
}

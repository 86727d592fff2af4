//! The cache of [`Library`]s: one for each set of files that some model plays from.

use super::components::{AnimatedModel, Animation, NO_ANIMATION};
use super::limbs::{self, Limb};
use crate::base::{Error, ErrorKind, Sparse, suggestion};
use crate::world::Snapshot;
use parking_lot::RwLock;
use rustc_hash::FxHashMap;
use scurry_animation::{Library, NameKind, StateMachine, Unknown};
use scurry_assets::{Handle, Model, identity};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// By the identity of a model. Any thread may add to it.
#[derive(Default)]
pub(super) struct Libraries(RwLock<FxHashMap<usize, Vec<Arc<Entry>>>>);

pub(super) struct Entry {
    model: Handle<Model>,
    files: Vec<Handle<Model>>,
    machine: Option<Handle<StateMachine>>,
    /// The addresses of the values that the library was made from, which it keeps alive.
    values: Vec<usize>,
    pub library: Library,
    limbs: OnceLock<Vec<Limb>>,
    /// Whether it has been asked for since the last sweep.
    is_used: AtomicBool,
}

/// One thread's way to the libraries. It remembers the last, so a crowd takes the lock once.
pub(super) struct Shelf<'w> {
    libraries: &'w Libraries,
    models: &'w Sparse<AnimatedModel>,
    animations: &'w Sparse<Animation>,
    pub last: Option<Arc<Entry>>,
}

/// What a model can play, unless it has no rig.
pub(crate) fn library_of(model: &Handle<Model>, animation: &Animation) -> Option<Library> {
    let lenders = animation.animation_files.iter().filter_map(|file| {
        let stem =
            Path::new(file.path().unwrap_or_default()).file_stem().and_then(|it| it.to_str());
        Some((stem.unwrap_or_default(), file.get().rig()?.clone()))
    });
    let machine = animation.state_machine.as_ref().map(Handle::get);
    Some(Library::new(model.get().rig()?.clone(), lenders, machine))
}

/// The error for a name that a library lacks.
pub(crate) fn unknown_name(library: &Library, unknown: &Unknown) -> Error {
    not_among(&library.names(unknown.kind), unknown)
}

/// The error for a name that is none of these.
pub(super) fn not_among(names: &[&str], unknown: &Unknown) -> Error {
    let hint = match suggestion(&unknown.name, names.iter().copied()) {
        hint if hint.is_empty() && unknown.kind == NameKind::Layer => {
            ". `set_layer` adds one".into()
        }
        hint if hint.is_empty() && (1..=8).contains(&names.len()) => format!(". It has {names:?}"),
        hint => hint,
    };
    Error::new(ErrorKind::NotInModel, &[unknown, &hint])
}

impl Entry {
    fn new(model: &Handle<Model>, animation: &Animation) -> Option<Self> {
        let (files, machine) = (animation.animation_files.clone(), animation.state_machine.clone());
        // Read first, so that a value which changes meanwhile makes the entry stale.
        let values = values_of(model, &files, machine.as_ref());
        let library = library_of(model, animation)?;
        Some(Self {
            model: model.clone(),
            files,
            machine,
            values,
            library,
            limbs: OnceLock::new(),
            is_used: true.into(),
        })
    }

    /// The bones that get bodies in a ragdoll.
    pub fn limbs(&self) -> &[Limb] {
        self.limbs.get_or_init(|| {
            let model = self.model.get();
            let rig = model.rig().filter(|&rig| std::ptr::eq(&**rig, self.library.rig()));
            rig.map_or_else(Vec::new, |rig| limbs::fit(&model, rig))
        })
    }

    #[inline]
    fn is_for(&self, model: &Handle<Model>, animation: &Animation) -> bool {
        self.model == *model
            && self.files == animation.animation_files
            && self.machine == animation.state_machine
    }
}

fn values_of(
    model: &Handle<Model>,
    files: &[Handle<Model>],
    machine: Option<&Handle<StateMachine>>,
) -> Vec<usize> {
    let rigs = [model]
        .into_iter()
        .chain(files)
        .map(|it| it.get().rig().map_or(0, |rig| Arc::as_ptr(rig).addr()));
    rigs.chain(machine.map(|it| Arc::as_ptr(&it.get()).addr())).collect()
}

impl Libraries {
    fn entry(&self, model: &Handle<Model>, animation: &Animation) -> Option<Arc<Entry>> {
        let find = |entries: &Vec<Arc<Entry>>| {
            entries.iter().find(|it| it.is_for(model, animation)).cloned()
        };
        if let Some(entry) = self.0.read().get(&identity(model)).and_then(find) {
            if !entry.is_used.load(Relaxed) {
                entry.is_used.store(true, Relaxed);
            }
            return Some(entry);
        }
        let entry = Arc::new(Entry::new(model, animation)?);
        self.0.write().entry(identity(model)).or_default().push(Arc::clone(&entry));
        Some(entry)
    }

    /// Drops those that nothing has asked for since the last call, and with them their files.
    pub fn sweep(&mut self) {
        self.retain(|entry| entry.is_used.swap(false, Relaxed));
    }

    pub fn forget_changed(&mut self) {
        self.retain(|it| it.values == values_of(&it.model, &it.files, it.machine.as_ref()));
    }

    fn retain(&mut self, test: impl Fn(&Entry) -> bool) {
        self.0.get_mut().retain(|_, entries| {
            entries.retain(|entry| test(entry));
            !entries.is_empty()
        });
    }
}

impl<'w> Shelf<'w> {
    pub fn new(world: &'w Snapshot) -> Self {
        Self {
            libraries: &world.animating().libraries,
            models: world.animated_models(),
            animations: world.components.builtin::<Animation>(),
            last: None,
        }
    }

    #[inline]
    pub fn model(&self, slot: u32) -> Option<&'w AnimatedModel> {
        self.models.get(slot)
    }

    #[inline]
    pub fn animation(&self, slot: u32) -> &'w Animation {
        self.animations.get(slot).unwrap_or(&NO_ANIMATION)
    }

    #[inline]
    pub fn library(&mut self, model: &AnimatedModel, animation: &Animation) -> Option<&Library> {
        let model = model.model.as_ref()?;
        if !self.last.as_ref().is_some_and(|last| last.is_for(model, animation)) {
            self.last = self.libraries.entry(model, animation);
        }
        self.last.as_ref().map(|entry| &entry.library)
    }
}

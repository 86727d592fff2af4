//! Creates, saves and unloads a world's extensions, and changes them and their settings.

use super::kind::ExtensionKind;
use super::{AnyExtension, Extension, Instance, Scope, Stored};
use crate::base::{Error, ErrorKind, Fields, NutId, StateHasher};
use crate::world::World;
use crate::world::paths::link_extension;
use scurry_jobs::panic_message;
use serde_json::Value;
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

/// An extension's data from a file, which waits until its scene is live.
#[derive(Clone)]
pub(crate) struct PendingExtension {
    pub owner: NutId,
    pub index: usize,
    pub stored: Stored,
}

impl World {
    /// The extension of the type `E`, to change. See [`extension`](crate::Snapshot::extension).
    pub fn extension_mut<E: Extension>(&mut self) -> Option<&mut E> {
        let index = self.types.extensions.index_of::<E>()?;
        let value: &mut dyn Any =
            self.snapshot.extensions[index].last_mut()?.value.as_deref_mut()?;
        value.downcast_mut()
    }

    /// Runs a closure with an extension and the world, which lacks that extension meanwhile.
    pub fn with_extension<E: Extension, R>(
        &mut self,
        work: impl FnOnce(&mut E, &mut Self) -> R,
    ) -> Option<R> {
        self.with_extension_at(self.types.extensions.index_of::<E>()?, work)
    }

    /// As [`with_extension`](Self::with_extension), for an extension defined at run time.
    pub(crate) fn with_defined_extension<E: Any>(
        &mut self,
        name: &str,
        work: impl FnOnce(&mut E, &mut Self),
    ) {
        if let Ok(index) = self.types.extensions.named(name) {
            self.with_extension_at(index, work);
        }
    }

    fn with_extension_at<E: Any, R>(
        &mut self,
        index: usize,
        work: impl FnOnce(&mut E, &mut Self) -> R,
    ) -> Option<R> {
        let owner = self.extensions[index].last()?.owner;
        let outcome = self.with_instance(index, owner, |value, world| {
            (value as &mut dyn Any).downcast_mut().map(|value| work(value, world))
        })?;
        outcome.unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// The value of an extension's setting, as options.json would give it.
    pub fn setting(&self, extension: &str, name: &str) -> Result<Value, Error> {
        let index = self.types.extensions.named(extension)?;
        let name = &self.types.extensions.all[index].setting(name)?.name;
        let mut fields = (self.services.settings.0[index].fields())
            .map_err(|cause| Error::new(ErrorKind::Unwritable, &[&cause]))?;
        Ok(fields.remove(name).unwrap_or_default())
    }

    /// Changes an extension's setting for every state, by the rules of options.json, and calls
    /// [`Extension::settings_changed`]. A value that is refused changes nothing.
    pub fn set_setting(&mut self, extension: &str, name: &str, value: Value) -> Result<(), Error> {
        let index = self.types.extensions.named(extension)?;
        let kind = &self.types.extensions.all[index];
        let before = &self.services.settings.0[index];
        let after = self.services.assets.round_trip(|| kind.set(before, name, value))?;
        kind.check(&*after)?;
        self.snapshot.services.settings.0[index] = after;
        self.notify_settings_changed();
        Ok(())
    }

    pub(crate) fn modify_extension<E: Extension>(&mut self, change: impl FnOnce(&mut E)) {
        if self.types.extensions.index_of::<E>().is_none() {
            self.report_unregistered::<E>(NutId::ROOT, "extension");
        } else if self.extension_mut().map(change).is_none() {
            self.snapshot.services.change_counts.dropped += 1;
        }
    }

    /// Creates every missing extension whose scope is not `Scene`.
    pub(crate) fn start_extensions(&mut self) {
        for index in 0..self.types.extensions.all.len() {
            let is_due = self.types.extensions.all[index].scope != Scope::Scene;
            if is_due && self.extensions[index].is_empty() {
                self.create_instance(index, NutId::ROOT);
            }
        }
    }

    /// Unloads the extensions of this scope and of all shorter scopes, newest first.
    pub(crate) fn unload_extensions(&mut self, scope: Scope) {
        for index in (0..self.extensions.len()).rev() {
            while self.types.extensions.all[index].scope >= scope
                && let Some(owner) = self.extensions[index].last().map(|it| it.owner)
            {
                self.unload_instance(index, owner);
            }
        }
    }

    /// Calls a hook on every extension.
    pub(crate) fn notify_extensions(&mut self, hook: fn(&mut dyn AnyExtension, &mut Self)) {
        for (index, owner) in self.instances_where(|_, _| true) {
            self.call(index, owner, hook);
        }
    }

    /// Calls `settings_changed` on each extension that has not seen the latest settings.
    pub(crate) fn notify_settings_changed(&mut self) {
        let latest = self.services.settings.0.clone();
        let is_behind = |index, it: &Instance| {
            it.value.is_some() && !Arc::ptr_eq(&it.last_seen, &latest[index])
        };
        for (index, owner) in self.instances_where(is_behind) {
            let settings = Arc::clone(&self.services.settings.0[index]);
            if let Some(instance) = self.instance(index, owner) {
                instance.last_seen = Arc::clone(&settings);
            }
            self.call(index, owner, |value, world| value.settings_changed(&*settings, world));
        }
    }

    /// Schedules an extension to be recreated from `stored`, once `owner` is live.
    pub(crate) fn expect_extension(&mut self, owner: NutId, index: usize, stored: Stored) {
        let place = self.private.pending_extensions.partition_point(|it| it.index <= index);
        self.private.pending_extensions.insert(place, PendingExtension { owner, index, stored });
    }

    /// Unloads the extensions of destroyed scenes, and creates those of scenes that went live.
    /// Returns whether there were any.
    #[inline]
    pub(crate) fn sync_scene_extensions(&mut self) -> bool {
        let mut any = false;
        for index in (0..self.extensions.len()).rev() {
            while let Some(owner) = (self.extensions[index].iter())
                .map(|instance| instance.owner)
                .rfind(|&owner| !self.tree.exists(owner))
            {
                self.unload_instance(index, owner);
                any = true;
            }
        }
        while let Some(at) =
            self.private.pending_extensions.iter().position(|it| !self.is_attaching(it.owner))
        {
            let PendingExtension { owner, index, mut stored } =
                self.private.pending_extensions.remove(at);
            if self.tree.exists(owner) {
                if let Stored::Text(value) = &mut stored {
                    link_extension(self, owner, value);
                }
                self.recreate_instance(owner, index, &stored);
                any = true;
            }
        }
        any
    }

    /// The saved data of the extensions that a nut owns, by name. The root owns the `Game` scope's.
    pub(crate) fn stored_extensions(&self, owner: NutId) -> Result<Fields, Error> {
        let mut fields = Fields::new();
        for (kind, instances) in self.types.extensions.all.iter().zip(&self.extensions) {
            let own = instances.iter().filter(|it| kind.scope >= Scope::Game && it.owner == owner);
            for instance in own {
                let name = kind.info.name();
                fields.insert(name.into(), stored(name, instance.value.as_deref())?.into_json());
            }
        }
        Ok(fields)
    }

    /// Hashes every instance of one type.
    pub(crate) fn hash_extension(&self, index: usize, hasher: &mut StateHasher) {
        for Instance { value, owner, .. } in &self.extensions[index] {
            hasher.add(&(owner, stored("", value.as_deref()).map(Stored::into_json).ok()));
        }
    }

    pub(crate) fn recreate_instance(&mut self, nut: NutId, index: usize, stored: &Stored) {
        let is_of_scene = self.types.extensions.all[index].scope == Scope::Scene;
        let owner = if is_of_scene { nut } else { NutId::ROOT };
        self.unload_instance(index, owner);
        self.create_instance(index, owner);
        if *stored != Stored::Nothing {
            let assets = self.services.assets.clone();
            self.call(index, owner, |value, world| {
                if let Err(error) = assets.round_trip(|| value.load(stored, world)) {
                    world.report_of(nut, error);
                }
            });
        }
    }

    fn create_instance(&mut self, index: usize, owner: NutId) {
        let types = Arc::clone(&self.types);
        let ExtensionKind { new, info, .. } = &types.extensions.all[index];
        let last_seen = Arc::clone(&self.services.settings.0[index]);
        match catch_unwind(AssertUnwindSafe(|| new(&*last_seen, self))) {
            Ok(value) => {
                let instance = Instance { value: Some(value), owner, last_seen };
                self.snapshot.extensions[index].push(instance);
            }
            Err(panic) => self.report(panicked(info.name(), &*panic)),
        }
    }

    fn unload_instance(&mut self, index: usize, owner: NutId) {
        self.call(index, owner, |value, world| value.unload(world));
        let instances = &mut self.snapshot.extensions[index];
        let ended = instances.extract_if(.., |it| it.owner == owner).next();
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| drop(ended))) {
            self.report(panicked(self.types.extensions.all[index].info.name(), &*panic));
        }
    }

    /// Runs a hook, and reports its panic.
    pub(super) fn call(
        &mut self,
        index: usize,
        owner: NutId,
        hook: impl FnOnce(&mut dyn AnyExtension, &mut Self),
    ) {
        if let Some(Err(panic)) = self.with_instance(index, owner, hook) {
            self.report(panicked(self.types.extensions.all[index].info.name(), &*panic));
        }
    }

    /// Takes an extension out of the world for a closure, and puts it back even after a panic.
    fn with_instance<R>(
        &mut self,
        index: usize,
        owner: NutId,
        work: impl FnOnce(&mut dyn AnyExtension, &mut Self) -> R,
    ) -> Option<std::thread::Result<R>> {
        let mut value = self.instance(index, owner)?.value.take()?;
        let outcome = catch_unwind(AssertUnwindSafe(|| work(&mut *value, self)));
        let latest = Arc::clone(&self.services.settings.0[index]);
        if let Some(instance) = self.instance(index, owner) {
            instance.value = Some(value);
            // The extension may have changed its own settings, and could not be notified meanwhile.
            if !Arc::ptr_eq(&instance.last_seen, &latest) {
                self.notify_settings_changed();
            }
        }
        Some(outcome)
    }

    fn instance(&mut self, index: usize, owner: NutId) -> Option<&mut Instance> {
        self.snapshot.extensions[index].iter_mut().find(|it| it.owner == owner)
    }

    /// The type's index and the owner of each instance that passes a test.
    fn instances_where(&self, test: impl Fn(usize, &Instance) -> bool) -> Vec<(usize, NutId)> {
        let kinds = self.extensions.iter().enumerate();
        let all = kinds.flat_map(|(index, instances)| instances.iter().map(move |it| (index, it)));
        all.filter(|(index, it)| test(*index, it)).map(|(index, it)| (index, it.owner)).collect()
    }
}

/// What a file keeps of an extension. There is no `value` while a hook of its own runs.
pub(super) fn stored(name: &str, value: Option<&dyn AnyExtension>) -> Result<Stored, Error> {
    let value = value.ok_or_else(|| Error::new(ErrorKind::ExtensionBusy, &[&name]))?;
    catch_unwind(AssertUnwindSafe(|| value.save())).map_err(|panic| panicked(name, &*panic))?
}

pub(super) fn panicked(name: &str, panic: &(dyn Any + Send)) -> Error {
    Error::new(ErrorKind::ExtensionPanicked, &[&name, &panic_message(panic)])
}

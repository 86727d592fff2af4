//! The registered extension types, with their Rust types erased, sorted by their dependencies.

use super::settings::{DefinedSettings, SettingsOf};
use super::{AnySettings, Extension, Need, Scope, Stored};
use crate::base::{Error, ErrorKind, suggestion};
use crate::world::{Description, Property, PropertyStorage, TypeInfo, World};
use rustc_hash::FxHashMap;
use scurry_assets::json::same_name;
use std::any::{Any, TypeId};
use std::sync::Arc;

/// An [`Extension`] with its type erased.
pub(crate) trait AnyExtension: Any + Send + Sync {
    fn settings_changed(&mut self, settings: &dyn AnySettings, world: &mut World);
    fn entered(&mut self, world: &mut World);
    fn leaving(&mut self, _world: &mut World) {}
    fn restore(&mut self, _checkpoint: &dyn AnyExtension) {}
    fn clone_for_checkpoint(&self) -> Option<Box<dyn AnyExtension>> {
        None
    }
    fn unload(&mut self, _world: &mut World) {}

    fn save(&self) -> Result<Stored, Error> {
        Ok(Stored::Nothing)
    }

    fn load(&mut self, _stored: &Stored, _world: &mut World) -> Result<(), Error> {
        Ok(())
    }
}

impl<E: Extension> AnyExtension for E {
    fn settings_changed(&mut self, settings: &dyn AnySettings, world: &mut World) {
        Extension::settings_changed(self, settings.of::<E>(), world);
    }

    fn save(&self) -> Result<Stored, Error> {
        Extension::save(self)
    }

    fn load(&mut self, stored: &Stored, world: &mut World) -> Result<(), Error> {
        Extension::load(self, stored, world)
    }

    fn clone_for_checkpoint(&self) -> Option<Box<dyn AnyExtension>> {
        Some(Box::new(Extension::clone_for_checkpoint(self)?))
    }

    fn restore(&mut self, checkpoint: &dyn AnyExtension) {
        if let Some(checkpoint) = (checkpoint as &dyn Any).downcast_ref() {
            Extension::restore(self, checkpoint);
        }
    }

    fn entered(&mut self, world: &mut World) {
        Extension::entered(self, world);
    }

    fn leaving(&mut self, world: &mut World) {
        Extension::leaving(self, world);
    }

    fn unload(&mut self, world: &mut World) {
        Extension::unload(self, world);
    }
}

type Constructor = Box<dyn Fn(&dyn AnySettings, &mut World) -> Box<dyn AnyExtension> + Send + Sync>;

pub(crate) struct ExtensionKind {
    /// The extension's name, and its settings as properties.
    pub info: TypeInfo,
    pub scope: Scope,
    pub new: Constructor,
    pub(super) defaults: Arc<dyn AnySettings>,
    rust_type: TypeId,
    needs: Vec<Need>,
}

#[derive(Default)]
pub(crate) struct ExtensionKinds {
    pub all: Vec<ExtensionKind>,
    by_type: FxHashMap<TypeId, usize>,
}

impl ExtensionKinds {
    pub fn add<E: Extension>(&mut self, name: &str) -> Result<(), Error> {
        let rust_type = TypeId::of::<E>();
        if self.all.iter().any(|known| known.rust_type == rust_type) {
            return Err(Error::new(ErrorKind::RegisteredTwice, &[&name]));
        }
        let Description { properties, error, .. } =
            Description::of::<E::Settings>(PropertyStorage::Extra, E::describe);
        error.map_or(Ok(()), Err)?;
        self.push(ExtensionKind {
            info: TypeInfo::without_base(name, properties),
            scope: E::SCOPE,
            new: Box::new(|settings, world| Box::new(E::new(settings.of::<E>(), world))),
            defaults: Arc::new(SettingsOf::<E>(E::Settings::default())),
            rust_type,
            needs: E::needs(),
        })
    }

    /// Adds an extension that is defined at run time. It has no Rust type, and is found by name.
    pub fn define(
        &mut self,
        name: &str,
        scope: Scope,
        properties: Vec<Property>,
        new: Constructor,
    ) -> Result<(), Error> {
        self.push(ExtensionKind {
            defaults: Arc::new(DefinedSettings(properties.clone())),
            info: TypeInfo::without_base(name, properties),
            scope,
            new,
            rust_type: TypeId::of::<DefinedSettings>(),
            needs: Vec::new(),
        })
    }

    fn push(&mut self, kind: ExtensionKind) -> Result<(), Error> {
        let name = kind.info.name();
        if self.named(name).is_ok() {
            return Err(Error::new(ErrorKind::RegisteredTwice, &[&name]));
        } else if name.contains('.') {
            return Err(bad_type(name, "a dot would run its name into those of its settings"));
        }
        self.all.push(kind);
        Ok(())
    }

    /// Sorts each extension after its dependencies, and otherwise in the order they were added.
    pub fn sort_by_needs(&mut self) -> Result<(), Error> {
        for ExtensionKind { info, scope, needs, .. } in &self.all {
            for Need { rust_type, rust_name } in needs {
                let cause = match self.all.iter().find(|it| it.rust_type == *rust_type) {
                    None => "is not added",
                    Some(needed) if needed.scope > *scope => "does not live as long",
                    Some(_) => continue,
                };
                return Err(bad_type(info.name(), &format!("it needs {rust_name}, which {cause}")));
            }
        }
        let mut waiting = std::mem::take(&mut self.all);
        while let Some(first) = waiting.first() {
            let is_met = |need: &Need| self.by_type.contains_key(&need.rust_type);
            let Some(next) = waiting.iter().position(|kind| kind.needs.iter().all(is_met)) else {
                return Err(bad_type(first.info.name(), "its needs lead round in a circle"));
            };
            self.by_type.insert(waiting[next].rust_type, self.all.len());
            self.all.push(waiting.remove(next));
        }
        Ok(())
    }

    #[inline]
    pub fn index_of<E: Extension>(&self) -> Option<usize> {
        self.by_type.get(&TypeId::of::<E>()).copied()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(|kind| kind.info.name())
    }

    pub fn named(&self, name: &str) -> Result<usize, Error> {
        self.names().position(|known| same_name(known, name)).ok_or_else(|| {
            Error::new(ErrorKind::UnknownExtension, &[&name, &suggestion(name, self.names())])
        })
    }
}

fn bad_type(name: &str, cause: &str) -> Error {
    Error::new(ErrorKind::BadType, &[&name, &cause])
}

//! The settings of every extension: from their defaults, then options.json, then the overrides.

use super::kind::ExtensionKind;
use super::{Extension, ExtensionKinds, Scope};
use crate::base::{Error, ErrorKind, Fields, fields_of, from_json, patch, read_json, suggestion};
use crate::world::Property;
use scurry_assets::json::{Document, Node};
use serde_json::Value;
use std::any::Any;
use std::sync::Arc;

/// One extension's settings, with their type erased.
pub(crate) trait AnySettings: Any + Send + Sync {
    fn fields(&self) -> Result<Fields, serde_json::Error>;
    fn with(&self, name: &str, value: Value) -> Result<Arc<dyn AnySettings>, String>;
    fn check(&self) -> Result<(), String>;
}

pub(super) struct SettingsOf<E: Extension>(pub E::Settings);

impl<E: Extension> AnySettings for SettingsOf<E> {
    fn fields(&self) -> Result<Fields, serde_json::Error> {
        fields_of(&self.0)
    }

    fn with(&self, name: &str, value: Value) -> Result<Arc<dyn AnySettings>, String> {
        let mut settings = self.0.clone();
        patch(&mut settings, name, value)?;
        Ok(Arc::new(Self(settings)))
    }

    fn check(&self) -> Result<(), String> {
        E::check(&self.0)
    }
}

/// Settings that were defined at run time. Each current value is stored in `Property::default`.
pub(super) struct DefinedSettings(pub Vec<Property>);

impl AnySettings for DefinedSettings {
    fn fields(&self) -> Result<Fields, serde_json::Error> {
        Ok(self.0.iter().map(|it| (it.name.clone(), it.default.clone())).collect())
    }

    fn with(&self, name: &str, value: Value) -> Result<Arc<dyn AnySettings>, String> {
        let mut settings = self.0.clone();
        for setting in settings.iter_mut().filter(|it| it.name == name) {
            setting.default = read_json(&value, |node| setting.read(node))?;
        }
        Ok(Arc::new(Self(settings)))
    }

    fn check(&self) -> Result<(), String> {
        Ok(())
    }
}

impl dyn AnySettings {
    pub fn of<E: Extension>(&self) -> &E::Settings {
        let any: &dyn Any = self;
        &any.downcast_ref::<SettingsOf<E>>().expect("settings are kept by their extension").0
    }
}

/// Each extension's settings, by index. A change makes a new `Arc`, so `Arc::ptr_eq` detects it.
#[derive(Clone, Default)]
pub(crate) struct Settings(pub Vec<Arc<dyn AnySettings>>);

impl Settings {
    /// Whether an override's key, `Name` or `Name.setting`, is an extension's.
    pub fn claims(kinds: &ExtensionKinds, key: &str) -> bool {
        kinds.named(key.split('.').next().unwrap_or(key)).is_ok()
    }

    /// Whether an override's key is of an extension whose settings a recording leaves out.
    pub fn is_local(kinds: &ExtensionKinds, key: &str) -> bool {
        let index = kinds.named(key.split('.').next().unwrap_or(key));
        index.is_ok_and(|index| kinds.all[index].scope == Scope::Engine)
    }

    /// Reads all settings. An override is a [claimed](Self::claims) key and a value in JSON.
    pub fn gather(
        kinds: &ExtensionKinds,
        file: Option<&Document>,
        overrides: &[(String, String)],
        warnings: &mut Vec<Error>,
    ) -> Result<Self, Error> {
        let defaults = kinds.all.iter().map(|kind| Arc::clone(&kind.defaults));
        let mut settings = Self(defaults.collect());
        let section = |kind: &ExtensionKind| file?.root().get(kind.info.name());
        for (kind, own) in kinds.all.iter().zip(&mut settings.0) {
            if let Some(section) = section(kind) {
                read_section(kind, own, section, warnings)?;
            }
        }
        for (key, json) in overrides {
            let (name, setting): (&str, Option<&str>) =
                key.split_once('.').map_or((key, None), |(name, setting)| (name, Some(setting)));
            let index = kinds.named(name)?;
            let (kind, own) = (&kinds.all[index], &mut settings.0[index]);
            let document = Document::parse(&format!("--set '{key}'"), json.as_bytes());
            match (setting, document) {
                (None, document) => read_section(kind, own, document?.root(), warnings)?,
                (Some(setting), Ok(json)) => *own = kind.set(own, setting, json.root().read()?)?,
                // Not JSON: treat it as a string, whose quotes the shell has removed.
                (Some(setting), Err(_)) => *own = kind.set(own, setting, json.as_str().into())?,
            }
        }
        for (kind, own) in kinds.all.iter().zip(&settings.0) {
            kind.check(&**own).map_err(|error| match section(kind) {
                Some(section) => error.at(section),
                None => error,
            })?;
        }
        Ok(settings)
    }

    /// The settings that a recording stores. `Scope::Engine` is left out: devices vary by machine.
    pub fn of_worlds(&self, kinds: &ExtensionKinds) -> Result<Fields, serde_json::Error> {
        (kinds.all.iter().zip(&self.0))
            .filter(|(kind, _)| kind.scope != Scope::Engine && !kind.info.properties().is_empty())
            .map(|(kind, own)| Ok((kind.info.name().into(), own.fields()?.into())))
            .collect()
    }
}

fn read_section(
    kind: &ExtensionKind,
    own: &mut Arc<dyn AnySettings>,
    section: Node<'_>,
    warnings: &mut Vec<Error>,
) -> Result<(), Error> {
    let no_object = || bad_setting(kind.info.name(), "expected an object, in braces").at(section);
    for (name, value) in section.entries().ok_or_else(no_object)? {
        match kind.set(own, name, value.read()?) {
            Ok(changed) => *own = changed,
            Err(error) if error.kind() == ErrorKind::UnknownOption => {
                warnings.push(error.at(value))
            }
            Err(error) => return Err(error.at(value)),
        }
    }
    Ok(())
}

impl ExtensionKind {
    pub fn setting(&self, name: &str) -> Result<&Property, Error> {
        self.info.property(name).ok_or_else(|| {
            let hint = suggestion(name, self.info.property_names());
            Error::new(ErrorKind::UnknownOption, &[&self.key(name), &hint])
        })
    }

    /// These settings with one changed. `null` stands for its default.
    pub fn set(
        &self,
        settings: &Arc<dyn AnySettings>,
        name: &str,
        value: Value,
    ) -> Result<Arc<dyn AnySettings>, Error> {
        let property = self.setting(name)?;
        let value = if value.is_null() { property.default.clone() } else { value };
        let outside = from_json(&value).ok().and_then(|number| property.check(number).err());
        match outside {
            Some(error) => Err(error.to_string()),
            None => settings.with(&property.name, value),
        }
        .map_err(|cause| bad_setting(&self.key(&property.name), &cause))
    }

    pub fn check(&self, settings: &dyn AnySettings) -> Result<(), Error> {
        settings.check().map_err(|cause| bad_setting(self.info.name(), &cause))
    }

    fn key(&self, setting: &str) -> String {
        format!("{}.{setting}", self.info.name())
    }
}

fn bad_setting(key: &str, cause: &str) -> Error {
    Error::new(ErrorKind::BadOption, &[&key, &cause])
}

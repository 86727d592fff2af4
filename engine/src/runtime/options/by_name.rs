//! Reads and sets options by name at run time, for tools such as the editor.

use super::{GameOptions, REQUIRED};
use crate::base::{Error, ErrorKind, field_of, fields_of, read_json};
use crate::features::rendering::EnvironmentNut;
use crate::world::{Property, PropertyKind, PropertyStorage, World};
use scurry_assets::json::same_name;
use serde_json::Value;

impl World {
    /// Every option of options.json but the extensions' settings.
    pub fn option_types(&self) -> Vec<Property> {
        let defaults = fields_of(&GameOptions::default()).unwrap_or_default();
        let environment = self.types().find(|it| it.is::<EnvironmentNut>());
        let describe = |key| {
            if let Some(property) = environment.and_then(|info| info.property(key)) {
                return Property { name: key.into(), ..property.clone() };
            }
            let default = defaults.get(key).cloned().unwrap_or_default();
            let plain = Property::new(key.into(), default, PropertyStorage::Extra);
            let kind = match key {
                "On Load Nut" => PropertyKind::Resource("Scene"),
                "Background Color" => PropertyKind::Color,
                "Error Texts" | "Former Save Folder" | "Game Id" | "Icon" => PropertyKind::Text,
                _ => plain.kind,
            };
            Property { kind, ..plain }
        };
        let is_free = |key: &&str| self.types.extensions.named(key).is_err();
        GameOptions::keys().filter(is_free).map(describe).collect()
    }

    /// The value of an option, as options.json would give it.
    pub fn option(&self, key: &str) -> Result<Value, Error> {
        value_of(&GameOptions::of(self), key)
    }

    /// As [`option`](Self::option), but a rendering option that is unset has its default, not `null`.
    pub fn option_or_default(&self, key: &str) -> Result<Value, Error> {
        let mut options = GameOptions::of(self);
        options.environment.fill_defaults();
        value_of(&options, key)
    }

    /// Whether the command line has set this option, this setting as `Name.setting`, or this action
    /// as `Actions.name`. A value that is stored for the player should then give way for this run.
    pub fn is_set_by_flag(&self, key: &str) -> bool {
        self.services.set_by_flags.iter().any(|it| same_name(it, key))
    }

    /// Changes an option by the rules of options.json, in which `null` is its default. A value that
    /// is refused changes nothing.
    ///
    /// How the game is drawn follows at once. Gravity, the solver, the clock's rates and the seed hold
    /// for the worlds that are made from now on, and hot reload for the files that are read next.
    /// The window, the input, the threads and the states are set up only as the game starts.
    pub fn set_option(&mut self, key: &str, value: Value) -> Result<(), Error> {
        let key = GameOptions::known(key, &[])?;
        let bad_option =
            |cause: &dyn std::fmt::Display| Error::new(ErrorKind::BadOption, &[&key, cause]);
        let value = match value {
            Value::Null if REQUIRED.iter().any(|(name, ..)| *name == key) => {
                return Err(bad_option(&"it is required"));
            }
            Value::Null => {
                field_of(&GameOptions::default(), key).map_err(|cause| bad_option(&cause))?
            }
            value => value,
        };
        let mut options = GameOptions::of(self);
        read_json(&value, |node| options.set(key, node)).map_err(|cause| bad_option(&cause))?;
        if self.services.host.is_some() {
            options.engine.suit_a_host();
        }
        self.snapshot.services.options = options.engine;
        self.snapshot.services.start_hot_reload();
        self.render_service_mut().environment = options.environment;
        Ok(())
    }
}

fn value_of(options: &GameOptions, key: &str) -> Result<Value, Error> {
    field_of(options, GameOptions::known(key, &[])?)
        .map_err(|cause| Error::new(ErrorKind::Unwritable, &[&cause]))
}

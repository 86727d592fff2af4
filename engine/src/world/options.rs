//! The options by name, for tools that do not know them.

use super::World;
use crate::drawing::EnvironmentNut;
use crate::error::{Error, ErrorKind};
use crate::options::{Options, REQUIRED};
use crate::state::{field_of, fields_of, read_json};
use crate::types::{Home, Property, PropertyKind};
use serde_json::Value;

impl World {
    /// Every option of options.json but the extensions' settings.
    pub fn option_types(&self) -> Vec<Property> {
        let defaults = fields_of(&Options::default()).unwrap_or_default();
        let environment = self.types().find(|it| it.is::<EnvironmentNut>());
        let describe = |key| {
            if let Some(property) = environment.and_then(|info| info.property(key)) {
                return Property { name: key.into(), ..property.clone() };
            }
            let default = defaults.get(key).cloned().unwrap_or_default();
            let plain = Property::new(key.into(), default, Home::Extra);
            let kind = match key {
                "On Load Nut" => PropertyKind::Resource("Scene"),
                "Background Color" => PropertyKind::Color,
                "Error Texts" | "Former Save Folder" | "Game Id" => PropertyKind::Text,
                _ => plain.kind,
            };
            Property { kind, ..plain }
        };
        Options::keys().map(describe).collect()
    }

    /// The value of an option, as options.json would give it.
    pub fn option(&self, key: &str) -> Result<Value, Error> {
        field_of(&self.options, Options::known(key, &[])?)
            .map_err(|cause| Error::new(ErrorKind::Unwritable, &[&cause]))
    }

    /// Changes an option by the rules of options.json, in which `null` is its default. A value that
    /// is refused changes nothing.
    ///
    /// How the game is drawn follows at once. Gravity, the clock's rates and the seed hold for the
    /// worlds that are made from now on. The window, the input, the threads and the states are set
    /// up only as the game starts.
    pub fn set_option(&mut self, key: &str, value: Value) -> Result<(), Error> {
        let key = Options::known(key, &[])?;
        let refuse =
            |cause: &dyn std::fmt::Display| Error::new(ErrorKind::BadOption, &[&key, cause]);
        let value = match value {
            Value::Null if REQUIRED.iter().any(|(name, ..)| *name == key) => {
                return Err(refuse(&"it is required"));
            }
            Value::Null => field_of(&Options::default(), key).map_err(|cause| refuse(&cause))?,
            value => value,
        };
        let mut options = self.options.clone();
        read_json(&value, |node| options.set(key, node)).map_err(|cause| refuse(&cause))?;
        if self.host.is_some() {
            options.suit_a_host();
        }
        self.options = options;
        Ok(())
    }
}

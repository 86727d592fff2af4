//! Decides whether a property's key belongs to a nut's type or to its script.

use super::SCRIPT;
use crate::base::{Error, ErrorKind};
use crate::world::{Kind, PropertyStorage, TypeInfo};
use scurry_assets::json::same_name;

/// The prefix of a key that always means a property of the nut's script.
pub(crate) const QUALIFIER: &str = "script.";

/// Whose property a key of a nut means, in a file and by name alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// The type has the property, and the script does not.
    Type,
    /// The script has the property, and the type lacks it or yields it.
    Script,
    /// Both have the property, and the type's is meant. Using the key gives a
    /// [warning](Self::ambiguity).
    Both,
}

impl Owner {
    /// The owner of a key, for a nut of this type and with this script. Nothing if neither has it.
    pub fn of(key: &str, nut: &TypeInfo, script: Option<&TypeInfo>) -> Option<Self> {
        let is_scripts = script.is_some_and(|it| it.property(unqualified(key)).is_some());
        match (nut.property(key), is_scripts) {
            (Some(property), true) if !property.yields => Some(Self::Both),
            (_, true) => Some(Self::Script),
            (Some(_), false) => Some(Self::Type),
            (None, false) => None,
        }
    }

    /// The warning about a key that [both](Self::Both) have.
    pub fn ambiguity(key: &str, nut: &TypeInfo, script: &TypeInfo) -> Error {
        Error::new(ErrorKind::AmbiguousProperty, &[&key, &nut.name(), &script.name()])
    }
}

impl Kind {
    /// Whether a key means a part of the transform, in a nut of this type that has this script.
    pub fn is_transform_key(&self, key: &str, script: Option<&TypeInfo>) -> bool {
        self.info.property(key).is_some_and(|it| matches!(it.storage, PropertyStorage::Transform))
            && Owner::of(key, &self.info, script) != Some(Owner::Script)
    }

    /// Whether a built-in property that may yield its name has done so, to this type or this script.
    pub fn has_yielded(&self, name: &str, script: Option<&TypeInfo>) -> bool {
        !self.info.exact_property(name).is_some_and(|it| it.yields)
            || Owner::of(name, &self.info, script) == Some(Owner::Script)
    }

    /// Whether a key in a file is free to mean a property of the nut's script: the type does not
    /// own it, and it is none of the keys that every nut has.
    pub fn leaves_to_script(&self, key: &str, script: Option<&TypeInfo>) -> bool {
        match Owner::of(key, &self.info, script) {
            Some(Owner::Type | Owner::Both) => false,
            _ if self.info.property(key).is_some_and(|it| it.yields) => true,
            _ => !self.other_keys.iter().chain(&[SCRIPT]).any(|other| same_name(other, key)),
        }
    }
}

/// The name of the script's property that a key could mean.
pub(crate) fn unqualified(key: &str) -> &str {
    key.strip_prefix(QUALIFIER).unwrap_or(key)
}

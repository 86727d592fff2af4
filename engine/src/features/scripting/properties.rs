//! A script's state as named properties: to read, to set and to save.

use super::{Machine, Owner, QUALIFIER, SCRIPT, ScriptHandle, unqualified};
use crate::base::{Error, ErrorKind, Fields, NutId, read_json};
use crate::world::{Property, PropertyKind, World};
use scurry_assets::AssetError;
use scurry_assets::json::{NUT_TAG, Node, Tagged, same_name};
use serde::ser::Error as _;
use serde_json::{Value, json};

/// What a property's name refers to: the script's path, or one of the script's own properties.
pub(crate) enum ScriptPart {
    Path,
    Property(Box<Property>),
}

impl ScriptPart {
    pub fn property(self) -> Option<Property> {
        match self {
            Self::Path => None,
            Self::Property(property) => Some(*property),
        }
    }
}

/// Visits each nut reference within the value of a script's property.
pub(crate) fn each_nut(
    kind: Option<PropertyKind>,
    value: &mut Value,
    visit: &mut impl FnMut(&mut Value),
) {
    match value {
        Value::Object(fields) => match (fields.len(), fields.get_mut(NUT_TAG)) {
            (1, Some(nut)) => visit(nut),
            _ => fields.values_mut().for_each(|field| each_nut(None, field, visit)),
        },
        Value::Array(items) => items.iter_mut().for_each(|item| each_nut(None, item, visit)),
        _ if kind == Some(PropertyKind::Nut) => visit(value),
        _ => {}
    }
}

/// Reads the value of a script's property. There is no `property` if the script is broken.
pub(crate) fn read_property(
    property: Option<&Property>,
    node: Node<'_>,
) -> Result<Value, AssetError> {
    match property {
        Some(property) if !matches!(property.kind, PropertyKind::Other | PropertyKind::Quat) => {
            property.read(node)
        }
        // The script's default decides whether an outermost list is a vector, so it stays untagged.
        _ if node.items().is_some() => {
            Ok(node.read::<Vec<Tagged>>()?.into_iter().map(|Tagged(item)| item).collect())
        }
        _ => Ok(node.read::<Tagged>()?.0),
    }
}

impl World {
    /// Resolves a property's name against a nut's script, unless the nut's type owns that name.
    pub(crate) fn script_part(&self, nut: NutId, name: &str) -> Option<ScriptPart> {
        self.types.language().filter(|_| self.tree.exists(nut))?;
        let script = self.scripting().scripts.get(nut.slot).and_then(ScriptHandle::type_info);
        match Owner::of(name, &self.kind(nut.slot).info, script.as_deref()) {
            Some(Owner::Type | Owner::Both) => None,
            _ if same_name(name, SCRIPT) => Some(ScriptPart::Path),
            _ => Some(ScriptPart::Property(script?.property(unqualified(name))?.clone().into())),
        }
    }

    pub(crate) fn script_property(&self, nut: NutId, part: ScriptPart) -> Result<Value, Error> {
        let ScriptPart::Property(property) = part else {
            return Ok(self.scripting().scripts.get(nut.slot).map(ScriptHandle::path).into());
        };
        let Property { name, default, .. } = *property;
        let mut fields = (self.scripting().machines.with(nut.slot, |it, id| it.properties(id)))
            .ok_or_else(|| self.error_at(nut, ErrorKind::ScriptBusy, &[&name]))?
            .map_err(|cause| self.error_at(nut, ErrorKind::Unwritable, &[&cause]))?;
        Ok(fields.remove(&name).unwrap_or(default))
    }

    pub(crate) fn set_script_property(
        &mut self,
        nut: NutId,
        part: ScriptPart,
        value: Value,
    ) -> Result<(), Error> {
        let bad_value = |world: &Self, name, cause| {
            world.error_at(nut, ErrorKind::BadProperty, &[&name, &cause])
        };
        let ScriptPart::Property(property) = part else {
            let language = self.types.language().filter(|_| !value.is_null());
            let script = (self.services.assets)
                .scope(|| language.map(|language| read_json(&value, language.read)).transpose())
                .map_err(|cause| bad_value(self, SCRIPT, cause))?;
            self.put_script(nut, script, Fields::new());
            return Ok(());
        };
        let value = match value {
            Value::Null => Ok(property.default.clone()),
            Value::String(path) if property.kind == PropertyKind::Nut => {
                Ok(u64::from(self.resolve_path(nut, &path)).into())
            }
            value => read_json(&value, |node| read_property(Some(&property), node)),
        };
        let set = |machine: &mut dyn Machine, id| machine.set_property(id, &property.name, value?);
        (self.scripting().machines.with(nut.slot, set).unwrap_or(Ok(())))
            .map_err(|cause| bad_value(self, &property.name, cause))
    }

    /// Adds a nut's script and that script's state to the nut's saved fields.
    pub(crate) fn save_script(&self, slot: u32, fields: &mut Fields) -> serde_json::Result<()> {
        let Some(script) = self.scripting().scripts.get(slot) else { return Ok(()) };
        fields.insert(SCRIPT.into(), script.path().into());
        let (kind, info) = (self.kind(slot), script.type_info());
        // What is left out loads as its default, just as a `null` would.
        for (name, value, _) in self.script_state(slot)?.into_iter().filter(|it| !it.1.is_null()) {
            let is_free = kind.leaves_to_script(&name, info.as_deref());
            fields.insert(if is_free { name } else { format!("{QUALIFIER}{name}") }, value);
        }
        Ok(())
    }

    /// Whether a built-in property has yielded its name to a nut's type or to its script.
    pub(crate) fn has_yielded(&self, slot: u32, name: &str) -> bool {
        let script = self.scripting().scripts.get(slot).and_then(ScriptHandle::type_info);
        self.kind(slot).has_yielded(name, script.as_deref())
    }

    /// Replaces the tickets (placeholder ids) in a script's state by real ids.
    pub(crate) fn relink_script(&self, slot: u32) -> serde_json::Result<()> {
        for (name, value, _) in self.script_state(slot)?.into_iter().filter(|it| it.2) {
            let set =
                self.scripting().machines.with(slot, |it, id| it.set_property(id, &name, value));
            set.transpose().map_err(serde_json::Error::custom)?;
        }
        Ok(())
    }

    /// Each property of a script, and whether it holds a nut id. Ids go through `NutId`'s serde.
    fn script_state(&self, slot: u32) -> serde_json::Result<Vec<(String, Value, bool)>> {
        let Some(script) = self.scripting().scripts.get(slot) else { return Ok(Vec::new()) };
        let info = script.type_info();
        let fields = match &self.scripting().frozen {
            Some(frozen) => Some(frozen.properties(slot)),
            None => self.scripting().machines.with(slot, |machine, id| machine.properties(id)),
        };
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
}

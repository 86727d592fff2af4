//! Reads a nut's `"script"`, and the properties that the script declares.

use super::Reader;
use crate::error::Error;
use crate::id::NutId;
use crate::queue::{Target, deed};
use crate::scene::header::in_key;
use crate::scripts::{QUALIFIER, SCRIPT, ScriptHandle, each_nut};
use crate::state::Fields;
use crate::types::{Kind, Property, PropertyKind, TypeInfo};
use crate::world::World;
use scurry_assets::json::{Node, same_name};
use scurry_assets::{AssetError, Expansion};
use serde::Deserialize;
use serde_json::Value;
use std::borrow::Cow;
use std::sync::Arc;

impl<'a> Reader<'a> {
    /// Returns the keys that the nut's script takes, if it has one.
    pub(super) fn read_script(
        &mut self,
        nut: &Expansion<'a>,
        kind: &Kind,
        target: Target,
    ) -> Result<Vec<Cow<'a, str>>, Error> {
        let Some(language) = self.types.language.as_ref().filter(|_| !kind.takes(SCRIPT)) else {
            return Ok(Vec::new());
        };
        let Some(path) = nut.overlay().get(SCRIPT) else { return Ok(Vec::new()) };
        let script: Option<ScriptHandle> =
            self.or_default(nut, (language.read)(path).map(Some).map_err(in_key(SCRIPT)))?;
        let info: Option<Arc<TypeInfo>> = script.as_ref().and_then(ScriptHandle::type_info);
        let declared = info.iter().flat_map(|info| info.property_names());
        let mut keys: Vec<Cow<'a, str>> = declared.map(|name| name.to_owned().into()).collect();
        let mut given: Fields = Fields::new();
        for (key, value) in nut.overlay().entries() {
            let name: &str = key.strip_prefix(QUALIFIER).unwrap_or(key);
            let property: Option<&Property> = info.as_ref().and_then(|info| info.property(name));
            // A script that could not be loaded may declare anything.
            if same_name(key, SCRIPT) || kind.takes(key) || (info.is_some() && property.is_none()) {
                continue;
            }
            keys.push(key.into());
            if !value.is_null() {
                let read: Result<Value, Error> = read_value(property, value).map_err(in_key(key));
                let name: &str = property.map_or(name, |property: &Property| &property.name);
                given.insert(name.into(), self.or_default(nut, read)?);
            }
        }
        let arrive = move |world: &mut World, id: NutId| world.put_script(id, script, given);
        self.subtree.queue.change(NutId::ROOT, target, deed(arrive));
        Ok(keys)
    }
}

/// Each path of a nut becomes a ticket.
fn read_value(property: Option<&Property>, node: Node<'_>) -> Result<Value, AssetError> {
    let mut value: Value = property.map_or_else(|| node.read(), |property| property.read(node))?;
    let kind: Option<PropertyKind> = property.map(|property: &Property| property.kind);
    each_nut(kind, &mut value, &mut |nut: &mut Value| {
        if let Some(Ok(ticket)) = nut.is_string().then(|| NutId::deserialize(&*nut)) {
            *nut = u64::from(ticket).into();
        }
    });
    Ok(value)
}

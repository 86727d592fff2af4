//! Reads a nut's `"script"`, and the properties that the script declares.

use super::Reader;
use crate::base::{Error, Fields, NutId};
use crate::features::scenes::header::in_key;
use crate::features::scripting::{
    Owner, QUALIFIER, SCRIPT, ScriptHandle, each_nut, read_property, unqualified,
};
use crate::world::{Kind, Property, Target, TypeInfo, World, command};
use scurry_assets::json::{Node, same_name};
use scurry_assets::{AssetError, Expansion};
use serde::Deserialize;
use serde_json::Value;
use std::borrow::Cow;

impl<'a> Reader<'a> {
    /// Reads the nut's script, if it has one, and returns the keys that belong to the script.
    pub(super) fn read_script(
        &mut self,
        nut: &Expansion<'a>,
        kind: &Kind,
        target: Target,
    ) -> Result<Vec<Cow<'a, str>>, Error> {
        let Some(language) = self.types.language().filter(|_| !kind.takes(SCRIPT)) else {
            return Ok(Vec::new());
        };
        let Some(path) = nut.overlay().get(SCRIPT) else { return Ok(Vec::new()) };
        let script =
            self.or_default(nut, (language.read)(path).map(Some).map_err(in_key(SCRIPT)))?;
        let info = script.as_ref().and_then(ScriptHandle::type_info);
        let declared = info.iter().flat_map(|info| info.property_names());
        let mut keys: Vec<Cow<'a, str>> = declared.map(|name| name.to_owned().into()).collect();
        let mut given = Fields::new();
        for (key, value) in nut.overlay().entries() {
            let name = unqualified(key);
            let property = info.as_ref().and_then(|info| info.property(name));
            if !kind.leaves_to_script(key, info.as_deref()) {
                self.check_ambiguity(nut, (key, value), &kind.info, info.as_deref());
                continue;
            } else if info.is_some() && property.is_none() {
                // A loaded script takes only its declared keys. A broken script takes any key.
                continue;
            }
            keys.push(key.into());
            if !value.is_null() {
                let read = read_value(property, value).map_err(in_key(key));
                let name = property.map_or(name, |property| &property.name);
                given.insert(name.into(), self.or_default(nut, read)?);
            }
        }
        let apply = move |world: &mut World, id| world.put_script(id, script, given);
        self.subtree.queue.change(NutId::ROOT, target, command(apply));
        Ok(keys)
    }

    /// Warns of a key that the type and the script both have. It is no mistake in a saved game, nor
    /// beside the script's qualified key.
    fn check_ambiguity(
        &mut self,
        nut: &Expansion<'a>,
        (key, value): (&str, Node<'a>),
        of_type: &TypeInfo,
        script: Option<&TypeInfo>,
    ) {
        let (Some(script), Some(Owner::Both)) = (script, Owner::of(key, of_type, script)) else {
            return;
        };
        let object = nut.overlay().objects().iter().find(|object| object.get(key).is_some());
        let mut keys = object.and_then(|it| it.entries()).into_iter().flatten().map(|(key, _)| key);
        let is_clear =
            keys.any(|it| it.strip_prefix(QUALIFIER).is_some_and(|it| same_name(it, key)));
        if !is_clear && !value.is_null() && !nut.is_saved(value) {
            self.diagnostics.add_once(nut, value, || Owner::ambiguity(key, of_type, script));
        }
    }
}

/// Reads a script's property. Each path to a nut becomes a ticket (a placeholder id).
fn read_value(property: Option<&Property>, node: Node<'_>) -> Result<Value, AssetError> {
    let mut value = read_property(property, node)?;
    let kind = property.map(|property| property.kind);
    each_nut(kind, &mut value, &mut |nut| {
        if let Some(Ok(ticket)) = nut.is_string().then(|| NutId::deserialize(&*nut)) {
            *nut = u64::from(ticket).into();
        }
    });
    Ok(value)
}

//! [`ScriptContext`]: what a script's hook can do beyond a Rust hook, which is to use names.

use super::{SCRIPT, ScriptFiles};
use crate::base::{
    Error, ErrorKind, NutId, field_of, marked, marking, patch, read_json, tag_vectors,
    tagging_vectors,
};
use crate::features::rendering::Appearance;
use crate::world::{Command, Component, Context, Entry, Property, Target, World, command};
use scurry_assets::json::{NUT_TAG, same_name};
use scurry_assets::reading_script_values;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::mem::take;
use std::ops::{Deref, DerefMut};

/// The [`Context`] of a script's hook, which also reaches properties by name.
pub struct ScriptContext<'w> {
    pub(crate) cx: Context<'w>,
    pub(crate) world: &'w World,
    /// For each property that the nut has set in this pass: the last write's index in `Queue::own`.
    pub(crate) writes: &'w mut Vec<usize>,
}

impl std::fmt::Debug for ScriptContext<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ScriptContext").field("nut", &self.me()).finish_non_exhaustive()
    }
}

/// The command by which a script sets one of its own nut's properties.
struct Write {
    name: String,
    value: Value,
}

impl<'w> ScriptContext<'w> {
    /// The whole world as of the last sync point. No Rust hook runs beside a script, so even the
    /// fields of a [`Nut`](crate::Nut) can be read. Those of other scripts cannot.
    pub fn whole_world(&self) -> &'w World {
        self.world
    }

    /// Runs a `read` of properties, options or settings by name. Each [`NutId`] that it serializes
    /// becomes `{"$nut": NUMBER}`, and each Rust vector `{"$vec3": [X, Y, Z]}`.
    pub fn tag_values<E>(read: impl FnOnce() -> Result<Value, E>) -> Result<Value, E> {
        fn tag(value: &mut Value) {
            match value {
                Value::Array(items) => items.iter_mut().for_each(tag),
                Value::Object(fields) => {
                    let number =
                        |key: String| marked(&key).map_or(key, |id| u64::from(id).to_string());
                    *fields = take(fields).into_iter().map(|(key, it)| (number(key), it)).collect();
                    fields.values_mut().for_each(tag);
                }
                _ => {
                    if let Some(id) = value.as_str().and_then(marked) {
                        *value = json!({ NUT_TAG: u64::from(id) });
                    }
                }
            }
        }
        let mut value = marking(|| tagging_vectors(read))?;
        tag(&mut value);
        Ok(value)
    }

    /// A Rust value as JSON, with its nuts and vectors [tagged](Self::tag_values).
    pub fn to_tagged(value: &impl Serialize) -> serde_json::Result<Value> {
        Self::tag_values(|| tag_vectors(value, serde_json::to_value(value)?))
    }

    /// The reverse of [`to_tagged`](Self::to_tagged). Fields that `T` lacks are ignored.
    pub fn from_tagged<T: DeserializeOwned>(value: &Value) -> Result<T, String> {
        reading_script_values(value, || read_json(value, |node| node.read_foreign()))
    }

    /// As [`from_tagged`](Self::from_tagged), but a field that `T` lacks is an error.
    pub fn from_tagged_exactly<T: DeserializeOwned>(value: &Value) -> Result<T, String> {
        reading_script_values(value, || read_json(value, |node| node.read()))
    }

    /// The project's scripts.
    pub fn script_files(&self) -> ScriptFiles<'w> {
        ScriptFiles { types: &self.world.types, assets: &self.world.services.assets }
    }

    /// One of this nut's properties, with what it has set since the last sync point. See
    /// [`World::property`].
    pub fn property(&self, name: &str) -> Result<Value, Error> {
        if let Some((Property { name, .. }, own)) =
            self.of_appearance(name).zip(self.cx.get::<Appearance>())
        {
            return field_of(own, name)
                .map_err(|cause| Error::new(ErrorKind::Unwritable, &[&cause]));
        }
        match self.last_write(name) {
            Some((_, write)) => Ok(write.value.clone()),
            None => self.world.property(self.id(), name),
        }
    }

    /// Sets one of this nut's properties, which others see after the sync point. See
    /// [`World::set_property`] and [`reading_script_values`].
    pub fn set_property(&mut self, name: &str, value: Value) {
        if let Some(property) = self.of_appearance(name) {
            return self.set_appearance(property, &value);
        }
        let (id, write) = (self.id(), Write { name: name.into(), value });
        if same_name(name, SCRIPT) {
            // Changing the script waits for a sync round, which runs the new script's `ready`.
            self.cx.queue.change(id, Target::Nut(id), write);
        } else {
            let at = self.cx.queue.own.len();
            match self.last_write(name) {
                Some((place, _)) => self.writes[place] = at,
                None => self.writes.push(at),
            }
            self.cx.queue.change_own(id, write);
        }
    }

    /// Changes this nut's component at the sync point, after giving it the default if it has none.
    /// Unlike [`get_mut`](Context::get_mut) it copies nothing, and `get` does not see the change.
    pub fn modify_component<C: Component + Default>(
        &mut self,
        change: impl FnOnce(&mut C) + Send + Sync + 'static,
    ) {
        let apply = |world: &mut World, nut: NutId| {
            if !world.components.has::<C>(nut.slot) {
                world.put_component(nut, Some(C::default()));
            }
            world.change_component(nut, change);
        };
        self.cx.queue.change_own(self.cx.id(), command(apply));
    }

    /// The property of the nut's [`Appearance`] that a name means. Hooks also write those directly,
    /// so they go through the hook's own copy.
    fn of_appearance(&self, name: &str) -> Option<&'w Property> {
        let property = self
            .world
            .kind(self.slot())
            .info
            .property(name)
            .filter(|it| it.group == Some("Appearance"))?;
        (!self.world.has_yielded(self.slot(), &property.name)).then_some(property)
    }

    fn set_appearance(&mut self, Property { name, default, .. }: &Property, value: &Value) {
        let given = if value.is_null() { default } else { value };
        let own = self.cx.appearance_mut();
        let set = || self.world.services.assets.round_trip(|| patch(own, name, given.clone()));
        if let Err(cause) = reading_script_values(value, set) {
            self.cx.report(Error::new(ErrorKind::BadProperty, &[name, &cause]));
        }
    }

    /// The nut's last write to a property in this pass, with its place in `writes`.
    fn last_write(&self, name: &str) -> Option<(usize, &Write)> {
        let write_at = |&at: &usize| Some(self.cx.queue.own_commands::<Write>(at).next()?.1);
        let mut writes = self.writes.iter().filter_map(write_at).enumerate();
        writes.find(|(_, write)| same_name(&write.name, name))
    }
}

impl Command for Write {
    fn run(self, world: &mut World, nut: NutId, _: &[Entry]) -> NutId {
        let set = || world.set_property(nut, &self.name, self.value.clone());
        if let Err(error) = reading_script_values(&self.value, set) {
            world.report_of(nut, error);
        }
        nut
    }
}

impl<'w> Deref for ScriptContext<'w> {
    type Target = Context<'w>;

    #[inline(always)]
    fn deref(&self) -> &Context<'w> {
        &self.cx
    }
}

impl DerefMut for ScriptContext<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.cx
    }
}

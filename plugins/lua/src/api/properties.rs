//! Properties by name, shared values, and messages.

use super::maths::finite;
use super::{in_hook, in_words, method};
use crate::call::{Call, HEAVY_STEPS, Target, edit, either};
use crate::json;
use crate::message::{Message, Shared};
use crate::path::{has_extension, keep_within};
use crate::value::Value;
use scurry::language::{ScriptContext, ScriptHandle};
use scurry::prelude::*;
use scurry::{Error, Property, PropertyKind, ToNut, TypeInfo};
use scurry::{from_euler_angles, to_euler_angles};
use serde_json::Value as Json;
use std::sync::Arc;

/// How a property takes its values.
#[derive(Clone, Copy)]
pub(super) enum Dialect {
    Rust(PropertyKind),
    Script,
}

functions! { OWN, cx = method;
    /// One of this nut's properties, named as in a file: "intensity", or "Health.points" for a
    /// component that is no part of its type.
    fn get(name: &str) -> Value {
        match name {
            "position" => cx.position().into(),
            "eulerAngles" => to_euler_angles(cx.rotation()).into(),
            "scale" => cx.scale().into(),
            _ => {
                let value = ScriptContext::tag_nuts(|| cx.looking_back().property(name));
                to_lua(cx, cx.id(), name, &value.map_err(in_words)?)?
            }
        }
    }
    /// Sets one of this nut's properties.
    fn set(name: &str, value: Value) {
        match (name, &value) {
            ("position", &Value::Vec3(position)) => cx.set_position(finite(position)?),
            ("eulerAngles", &Value::Vec3(it)) => cx.set_rotation(from_euler_angles(finite(it)?)),
            ("scale", &Value::Vec3(scale)) => cx.set_scale(finite(scale)?),
            _ => {
                cx.charge(HEAVY_STEPS);
                let value: Json = Dialect::of_nut(cx.whole_world(), cx.id(), name).write(&value)?;
                cx.changing().set_property(name, value);
            }
        }
    }
    /// Publishes a value under a name, for any nut to read with `shared`. Nil takes it back.
    fn share(name: &str, value: Value) {
        let (name, value): (String, Value) = (name.into(), portable(value)?);
        if cx.looking_back().get::<Shared>().is_none() {
            cx.changing().insert(Shared::default());
        }
        if let Some(Shared { values }) = cx.changing().get_mut() {
            if value == Value::Nil { values.remove(&name) } else { values.insert(name, value) };
        }
    }
    /// Sends a message, which a script gets in its method `on_NAME(cx, value, sender)`.
    fn send(nut: Target, name: &str, value: Value) { send(cx, nut, name, value)? }
}

functions! { OF_NUT, cx = in_hook;
    /// One of its properties. Those of its script are private: see `shared`.
    fn get(this: NutId, name: &str) -> Value {
        cx.view(this)?;
        let value = ScriptContext::tag_nuts(|| cx.whole_world().property(this, name));
        to_lua(cx, this, name, &value.map_err(in_words)?)?
    }
    /// Sets one of its properties, or one of its script's.
    fn set(this: Target, name: &str, value: Value) {
        cx.charge(HEAVY_STEPS);
        let value: Value = portable(value)?;
        either!(cx, this, |nut| set_later(cx, nut, name, value))
    }
    /// A copy of what its script has published under this name, or nil.
    fn shared(this: NutId, name: &str) -> Value {
        let shared: Option<&Shared> = cx.view(this)?.get();
        shared.and_then(|shared: &Shared| shared.values.get(name)).cloned().unwrap_or_default()
    }
    /// Sends it a message.
    fn send(this: Target, name: &str, value: Value) { send(cx, this, name, value)? }
    /// Sends the hook's own nut a message with this nut, once that has an id.
    fn and_then(this: Target, name: &str) {
        let (asker, name): (NutId, String) = (cx.id(), name.into());
        let tell = move |world: &mut World, nut: NutId| {
            world.edit(asker).send(Message { name, value: nut.into(), sender: nut });
        };
        edit!(cx, this, with_world(tell))
    }
}

impl Dialect {
    /// For a nut of this type and with this script. An unknown name is the engine's to refuse.
    pub fn of(nut: Option<&TypeInfo>, script: Option<&TypeInfo>, name: &str) -> Self {
        let bare: &str = name.strip_prefix("script.").unwrap_or(name);
        match nut.and_then(|nut: &TypeInfo| nut.property(name)) {
            Some(Property { kind, .. }) => Self::Rust(*kind),
            None if name == "name" => Self::Rust(PropertyKind::Text),
            None if script.is_some_and(|it: &TypeInfo| it.property(bare).is_some()) => Self::Script,
            None => Self::Rust(PropertyKind::Other),
        }
    }

    fn of_nut(world: &World, nut: NutId, name: &str) -> Self {
        let Some(nut) = world.nut(nut) else { return Self::of(None, None, name) };
        let of_component = |(component, field)| -> Option<(&TypeInfo, &str)> {
            Some((world.component_types().find(|it: &&TypeInfo| it.name() == component)?, field))
        };
        let (of, name): (&TypeInfo, &str) =
            name.split_once('.').and_then(of_component).unwrap_or((nut.type_info(), name));
        let script: Option<Arc<TypeInfo>> = nut.script().and_then(ScriptHandle::type_info);
        Self::of(Some(of), script.as_deref(), name)
    }

    /// Only a script's own properties never name a file.
    pub fn write(self, value: &Value) -> Result<Json, String> {
        use PropertyKind::{Nut, Text, Vec2};
        match (self, value) {
            (Self::Script, Value::Nut(_) | Value::List(_) | Value::Table(_)) => json::exact(value),
            (Self::Script | Self::Rust(Nut), _) => json::plain(value),
            (Self::Rust(Vec2), Value::Vec3(vector)) => Ok([vector.x, vector.y].into()),
            (Self::Rust(Text), Value::Text(text)) if !has_extension(text) => json::plain(value),
            _ => json::plain(value).and_then(|json: Json| keep_within(&json).map(|(): ()| json)),
        }
    }
}

fn to_lua(cx: &mut Call<'_, '_>, nut: NutId, name: &str, value: &Json) -> Result<Value, String> {
    cx.charge(HEAVY_STEPS);
    match Dialect::of_nut(cx.whole_world(), nut, name) {
        Dialect::Rust(kind) => json::read_kind(value, kind),
        Dialect::Script => json::read(value),
    }
}

/// Only at the sync point is it known, of any nut, what the property takes.
pub(super) fn set_later(cx: &mut Call<'_, '_>, nut: impl ToNut, name: &str, value: Value) {
    let (name, asker): (String, Option<ScriptHandle>) = (name.into(), cx.me().script().cloned());
    cx.changing().edit(nut).with_world(move |world: &mut World, nut: NutId| {
        let json: Result<Json, String> = Dialect::of_nut(world, nut, &name).write(&value);
        let json: Result<Json, Error> = json.map_err(|cause: String| {
            let path: String = world.nut(nut).map(NutRef::path).unwrap_or_default();
            Error::script(format!("cannot set \"{name}\" of {path}: {cause}"))
        });
        if let Err(error) = json.and_then(|json: Json| world.set_property(nut, &name, json)) {
            world.report(error.in_file(asker.as_ref().map_or("", ScriptHandle::path), None));
        }
    });
}

fn send(cx: &mut Call<'_, '_>, nut: Target, name: &str, value: Value) -> Result<(), String> {
    if let Some(codec) = cx.desk.codecs.iter().find(|codec| codec.name == name) {
        return (codec.send)(cx, nut, &value);
    }
    let message: Message = Message { name: name.into(), value: portable(value)?, sender: cx.id() };
    edit!(cx, nut, send(message));
    Ok(())
}

fn portable(value: Value) -> Result<Value, String> {
    value
        .flaw()
        .map_or(Ok(value), |flaw| Err(format!("value{flaw}, which cannot leave its script")))
}

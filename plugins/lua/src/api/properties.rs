//! The Lua API for properties, shared values and messages.

use super::maths::finite;
use super::types::Name;
use super::{in_hook, method, report_typo, to_message};
use crate::call::{Call, HEAVY_STEPS, Target, edit, with_target};
use crate::codec::Delivery;
use crate::json;
use crate::message::{Message, Shared};
use crate::path::check_paths;
use crate::value::Value;
use scurry::language::{Owner, ScriptContext, ScriptHandle, reading_script_values};
use scurry::prelude::*;
use scurry::{Error, PropertyKind, ToNut, TypeInfo};
use scurry::{from_euler_angles, to_euler_angles};
use serde_json::Value as Json;

/// How a Lua value is converted to JSON for a property.
#[derive(Clone, Copy)]
pub(super) enum ValueFormat {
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
            "yawPitchRoll" if cx.me().is_transform_property(name) => {
                Vec3::from(cx.rotation().to_yaw_pitch_roll()).into()
            }
            "scale" => cx.scale().into(),
            _ => {
                let value = ScriptContext::tag_values(|| cx.property(name));
                to_lua(cx, cx.id(), name, &value.map_err(to_message)?)?
            }
        }
    }
    /// Sets one of this nut's properties.
    fn set(name: &str, value: Value) {
        match (name, &value) {
            ("position", &Value::Vec3(position)) => cx.set_position(finite(position)?),
            ("eulerAngles", &Value::Vec3(it)) => cx.set_rotation(from_euler_angles(finite(it)?)),
            ("yawPitchRoll", &Value::Vec3(angles)) if cx.me().is_transform_property(name) => {
                let Vec3 { x, y, z } = finite(angles)?;
                cx.set_rotation(Quat::from_yaw_pitch_roll(x, y, z));
            }
            ("scale", &Value::Vec3(scale)) => cx.set_scale(finite(scale)?),
            _ => {
                cx.charge(HEAVY_STEPS);
                let value = ValueFormat::of_nut(cx.whole_world(), cx.id(), name).write(&value)?;
                cx.for_write().set_property(name, value);
            }
        }
    }
    /// Publishes a value under a name, for any nut to read with `shared`. Nil removes the value.
    fn share(name: &str, value: Value) {
        let (name, value) = (name.to_owned(), portable(value)?);
        cx.for_write().modify_component(move |Shared { values }| {
            if value == Value::Nil { values.remove(&name) } else { values.insert(name, value) };
        })
    }
    /// Sends a message, which a script gets in its method `on_NAME(cx, value, sender)`.
    fn send(nut: Target, name: Name<'_>, value: Value) { post(cx, nut, name, value, Delivery::Now)? }
}

functions! { OF_NUT, cx = in_hook;
    /// One of the nut's properties. Its script's properties are private: see `shared`.
    fn get(this: NutId, name: &str) -> Value {
        cx.view(this)?;
        let value = ScriptContext::tag_values(|| cx.whole_world().property(this, name));
        to_lua(cx, this, name, &value.map_err(to_message)?)?
    }
    /// Sets a property of the nut or of its script.
    fn set(this: Target, name: &str, value: Value) {
        cx.charge(HEAVY_STEPS);
        let value = portable(value)?;
        with_target!(cx, this, |nut| set_later(cx, nut, name, value))
    }
    /// A copy of the value that the nut's script has published under this name, or nil.
    fn shared(this: NutId, name: &str) -> Value {
        let shared = cx.view(this)?.get();
        shared.and_then(|shared: &Shared| shared.values.get(name)).cloned().unwrap_or_default()
    }
    /// Sends the nut a message.
    fn send(this: Target, name: Name<'_>, value: Value) { post(cx, this, name, value, Delivery::Now)? }
    /// Once the nut has an id, sends it as a message's value to the hook's own nut.
    fn and_then(this: Target, name: Name<'_>) {
        check_message(cx, name);
        let (caller, name) = (cx.id(), name.text.to_owned());
        let tell = move |world: &mut World, nut: NutId| {
            world.edit(caller).send(Message { name, value: nut.into(), sender: nut });
        };
        edit!(cx, this, with_world(tell))
    }
}

impl ValueFormat {
    /// The format for a nut with this type and script. The engine refuses unknown names later.
    fn of(nut: &TypeInfo, script: Option<&TypeInfo>, name: &str) -> Self {
        match (Owner::of(name, nut, script), nut.property(name)) {
            (Some(Owner::Script), _) => Self::Script,
            (_, Some(property)) => Self::Rust(property.kind),
            _ if name == "script" => Self::Rust(PropertyKind::Resource("Script")),
            _ => Self::Rust(PropertyKind::Other),
        }
    }

    fn of_nut(world: &World, nut: NutId, name: &str) -> Self {
        let Some(nut) = world.nut(nut) else { return Self::Rust(PropertyKind::Other) };
        let of_component = |(component, field)| {
            Some((world.component_types().find(|it| it.name() == component)?, field))
        };
        let (of, name) =
            name.split_once('.').and_then(of_component).unwrap_or((nut.type_info(), name));
        let script = nut.script().and_then(ScriptHandle::type_info);
        Self::of(of, script.as_deref(), name)
    }

    /// Converts a value. A resource path outside the project is refused here, so that the error has
    /// a line. Paths nested deeper in a value are refused when the engine reads them.
    pub fn write(self, value: &Value) -> Result<Json, String> {
        match (self, value) {
            (_, Value::Nil | Value::Number(_)) => json::plain(value),
            (Self::Script, _) => json::exact(value),
            (Self::Rust(PropertyKind::Vec2), Value::Vec3(vector)) => {
                Ok([vector.x, vector.y].into())
            }
            (Self::Rust(PropertyKind::Resource(_)), _) => {
                json::for_rust(value).and_then(|json| check_paths(&json).map(|()| json))
            }
            _ => json::for_rust(value),
        }
    }
}

fn to_lua(cx: &mut Call<'_, '_>, nut: NutId, name: &str, value: &Json) -> Result<Value, String> {
    cx.charge(HEAVY_STEPS);
    match ValueFormat::of_nut(cx.whole_world(), nut, name) {
        ValueFormat::Rust(kind) => json::read_kind(value, kind),
        ValueFormat::Script => json::read(value),
    }
}

/// Queues a property change. Another nut's property type is known only at the sync point.
pub(super) fn set_later(cx: &mut Call<'_, '_>, nut: impl ToNut, name: &str, value: Value) {
    let (name, caller) = (name.to_owned(), cx.me().script().cloned());
    cx.for_write().edit(nut).with_world(move |world, nut| {
        let json = ValueFormat::of_nut(world, nut, &name).write(&value);
        let json = json.map_err(|cause| {
            let path = world.nut(nut).map(|it| it.to_string()).unwrap_or_default();
            Error::script(format!("cannot set \"{name}\" of {path}: {cause}"))
        });
        let set =
            |json| reading_script_values(&json, || world.set_property(nut, &name, json.clone()));
        for error in json.and_then(set).err().into_iter().chain(ambiguity(world, nut, &name)) {
            world.report(error.in_file(caller.as_ref().map_or("", ScriptHandle::path), None));
        }
    });
}

/// The warning about a name that a nut's type and its script both have.
fn ambiguity(world: &World, nut: NutId, name: &str) -> Option<Error> {
    let nut = world.nut(nut)?;
    let (of_type, script) = (nut.type_info(), nut.script()?.type_info()?);
    (Owner::of(name, of_type, Some(&script))? == Owner::Both)
        .then(|| Owner::ambiguity(name, of_type, &script))
}

pub(super) fn post(
    cx: &mut Call<'_, '_>,
    nut: Target,
    name: Name<'_>,
    value: Value,
    delivery: Delivery,
) -> Result<(), String> {
    let mut namesakes = cx.machine.codecs.iter().filter(|codec| codec.name == name.text);
    if let Some(post) = namesakes.find_map(|codec| codec.post) {
        return post(cx, nut, &value, delivery);
    }
    let message = Message { name: name.text.into(), value: portable(value)?, sender: cx.id() };
    check_message(cx, name);
    let cancelled = (delivery == Delivery::Never).then(|| message.name.clone());
    delivery.post(cx, nut, || Ok(message), move |it| Some(&it.name) == cancelled.as_ref())
}

fn check_message(cx: &mut Call<'_, '_>, name: Name<'_>) {
    if let Some(cause) = cx.machine.catalog.check_message(cx.script_files(), name.text) {
        report_typo(cx, name, cause);
    }
}

pub(super) fn portable(value: Value) -> Result<Value, String> {
    value
        .find_opaque()
        .map_or(Ok(value), |opaque| Err(format!("value{opaque}, which cannot leave its script")))
}

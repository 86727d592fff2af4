//! What one serde struct contributes to a type: its properties, and the messages that it receives.

use super::info::SetResult;
use super::{Component, Layered, Nut, Property, PropertyKind, PropertyStorage, Receive, probe};
use crate::base::{Error, ErrorKind, field_of, fields_of, has_skipped_fields, patch, suggestion};
use crate::world::mutations::short_name;
use crate::world::{Components, Context};
use scurry_assets::json::{field_names, same_name};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::any::{Any, TypeId, type_name};
use std::marker::PhantomData;
use std::ops::RangeInclusive;

/// Refines what the engine has inferred about `T`. See [`Nut::describe`].
///
/// Naming a property that `T` does not have stops the game at its start.
pub struct Describe<T> {
    description: Description,
    of: PhantomData<T>,
}

impl<T> std::fmt::Debug for Describe<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Describe")
            .field("properties", &self.description.properties)
            .finish_non_exhaustive()
    }
}

pub(crate) struct Description {
    pub rust_type: TypeId,
    pub rust_name: &'static str,
    pub properties: Vec<Property>,
    /// Every key that the struct deserialises, including aliases and fields that it never writes.
    pub keys: &'static [&'static str],
    pub receivers: Vec<Receiver>,
    /// Whether it has fields that serde skips, and that no checkpoint therefore holds.
    pub escapes_checkpoints: bool,
    pub error: Option<Error>,
}

/// One layer's handler of one type of message.
#[derive(Clone, Copy)]
pub(crate) struct Receiver {
    pub message: TypeId,
    pub call: fn(&mut dyn Layered, &mut Context<'_>, &dyn Any),
}

impl<T> Describe<T> {
    /// Gives a property its line of help.
    pub fn help(&mut self, property: &str, help: &str) -> &mut Self {
        self.refine(property, |property| property.help = help.into())
    }

    /// Says which values of a number make sense.
    pub fn range(&mut self, property: &str, range: RangeInclusive<f64>) -> &mut Self {
        self.refine(property, |property| property.range = Some(range))
    }

    /// Corrects a property's kind.
    pub fn kind(&mut self, property: &str, kind: PropertyKind) -> &mut Self {
        self.refine(property, |property| property.kind = kind)
    }

    /// Has messages of the type `M` delivered to [`Receive::receive`].
    pub fn receives<M: Send + Sync + 'static>(&mut self) -> &mut Self
    where
        T: Receive<M>,
    {
        let call = |layers: &mut dyn Layered, cx: &mut Context<'_>, message: &dyn Any| {
            if let (Some(stack), Some(message)) =
                (layers.stack_mut::<T>(), message.downcast_ref::<M>())
            {
                stack.call(cx, |nut, cx| nut.receive(cx, message));
            }
        };
        let receivers = &mut self.description.receivers;
        receivers.retain(|known| known.message != TypeId::of::<M>());
        receivers.push(Receiver { message: TypeId::of::<M>(), call });
        self
    }

    pub(crate) fn yields(&mut self, property: &str) -> &mut Self {
        self.refine(property, |property| property.yields = true)
    }

    fn refine(&mut self, name: &str, change: impl FnOnce(&mut Property)) -> &mut Self {
        let Description { properties, error, rust_name, .. } = &mut self.description;
        match properties.iter_mut().find(|property| same_name(&property.name, name)) {
            Some(property) => change(property),
            None => {
                let hint = suggestion(name, properties.iter().map(|known| known.name.as_str()));
                *error = Some(Error::new(ErrorKind::UnknownProperty, &[rust_name, &name, &hint]));
            }
        }
        self
    }
}

impl Description {
    pub fn of_layer<T: Nut>() -> Self {
        let get =
            |layers: &dyn Layered, name: &str| Some(field_of(&layers.stack::<T>()?.own, name));
        let set = |layers: &mut dyn Layered, name: &str, value: Value| -> SetResult {
            Some(patch(&mut layers.stack_mut::<T>()?.own, name, value))
        };
        let sample = T::default();
        Self {
            escapes_checkpoints: has_skipped_fields(&sample)
                && sample.clone_for_checkpoint().is_none(),
            ..Self::of::<T>(PropertyStorage::Layer { get, set }, T::describe)
        }
    }

    pub fn of_component<C: Component>() -> Self {
        let get = |components: &Components, slot, name: &str| {
            Some(field_of(components.store::<C>()?.get(slot)?, name))
        };
        let set = |components: &mut Components, slot, name: &str, value: Value| -> SetResult {
            Some(patch(components.store_mut::<C>()?.get_mut(slot)?, name, value))
        };
        Self::of::<C>(PropertyStorage::Component { get, set }, C::describe)
    }

    /// The properties of a component that a nut lacks until one of them is set.
    pub fn of_optional<C: Component>() -> Self {
        let get = |components: &Components, slot, name: &str| {
            Some(field_of(components.store::<C>()?.get(slot).unwrap_or(&C::default()), name))
        };
        let set = |components: &mut Components, slot, name: &str, value: Value| -> SetResult {
            let store = components.store_mut::<C>()?;
            let mut component = store.get(slot).cloned().unwrap_or_default();
            Some(patch(&mut component, name, value).map(|()| store.insert(slot, component)))
        };
        let mut description = Self::of::<C>(PropertyStorage::Component { get, set }, C::describe);
        for property in &mut description.properties {
            (property.yields, property.group) = (true, Some(short_name::<C>()));
        }
        description
    }

    pub fn of<T: Default + Serialize + DeserializeOwned + 'static>(
        storage: PropertyStorage,
        refine: fn(&mut Describe<T>),
    ) -> Self {
        let mut description = Self {
            rust_type: TypeId::of::<T>(),
            rust_name: type_name::<T>(),
            properties: Vec::new(),
            keys: field_names::<T>().unwrap_or_default(),
            receivers: Vec::new(),
            escapes_checkpoints: false,
            error: None,
        };
        let resets_skipped = has_skipped_fields(&T::default());
        let property = |(name, default)| {
            let mut property = Property { resets_skipped, ..Property::new(name, default, storage) };
            property.kind = probe::kind_of::<T>(&property.name).unwrap_or(property.kind);
            if property.kind == PropertyKind::Other {
                property.fields = inner_fields::<T>(&property).unwrap_or_default();
            }
            property
        };
        match fields_of(&T::default()) {
            Ok(defaults) => description.properties.extend(defaults.into_iter().map(property)),
            Err(cause) => {
                description.error =
                    Some(Error::new(ErrorKind::BadType, &[&type_name::<T>(), &cause]))
            }
        }
        let mut describe = Describe { description, of: PhantomData };
        refine(&mut describe);
        describe.description
    }
}

/// The fields of a property of `T`, if it is a struct.
fn inner_fields<T: Default + Serialize + DeserializeOwned>(
    outer: &Property,
) -> Option<Vec<Property>> {
    let mut sample = T::default();
    if outer.default.is_null() {
        patch(&mut sample, &outer.name, Value::Object(Default::default())).ok()?;
    }
    let Value::Object(defaults) = field_of(&sample, &outer.name).ok()? else { return None };
    let describe = |(name, default)| {
        let plain = Property::new(name, default, PropertyStorage::Extra);
        Some(match probe::inner_kind_of::<T>(&outer.name, &plain.name)? {
            PropertyKind::Other => plain,
            kind => Property { kind, ..plain },
        })
    };
    defaults.into_iter().map(describe).collect()
}

//! A nut's properties by name, for tools that do not know its type.

use super::{Changes, World};
use crate::components::AnyStore;
use crate::error::{Error, ErrorKind, suggestion};
use crate::id::NutId;
use crate::state::{Fields, from_json, to_json};
use crate::transform::{Transform, from_euler_angles, to_euler_angles};
use crate::types::{ComponentKind, Home, Kind, Property, Registry, TypeInfo};
use glam::Vec3;
use scurry_assets::Assets;
use serde_json::Value;
use std::sync::Arc;

impl World {
    /// The value of a property, as a file would give it. A property of a component that is no part
    /// of the nut's type is named with that component: `"Health.points"`.
    pub fn property(&self, nut: NutId, name: &str) -> Result<Value, Error> {
        let (component, property): (Option<usize>, &Property) =
            self.find_property(&self.types, nut, name)?;
        let fields: Result<Fields, serde_json::Error> = match component {
            Some(at) => self
                .components
                .all()
                .nth(at)
                .and_then(|store| store.save(nut.slot))
                .unwrap_or(Ok(Fields::new())),
            None => self.fields(nut.slot),
        };
        let mut fields: Fields =
            fields.map_err(|cause| self.fault(nut, ErrorKind::Unwritable, &[&cause]))?;
        Ok(fields.remove(&property.name).unwrap_or_default())
    }

    /// Sets a property by the rules of a file. See [`property`](Self::property) for its name.
    ///
    /// The struct that holds it goes through serde, so its skipped fields become their defaults.
    pub fn set_property(&mut self, nut: NutId, name: &str, value: Value) -> Result<(), Error> {
        let (types, assets): (Arc<Registry>, Assets) =
            (Arc::clone(&self.types), self.loader.assets.clone());
        let (_, property): (Option<usize>, &Property) = self.find_property(&types, nut, name)?;
        let value: Value = if value.is_null() { property.default.clone() } else { value };
        if let Some(error) =
            from_json(&value).ok().and_then(|number: f64| property.check(number).err())
        {
            return Err(error.of_nut(self.at(nut.slot).path()));
        }
        let name: &str = &property.name;
        let outcome: Result<(), String> = assets.round_trip(|| match property.home {
            Home::Layer(set) => set(self.layers_mut(nut.slot), name, value),
            Home::Component(set) => {
                self.note(nut.slot, Changes::COMPONENTS);
                set(&mut self.snapshot.components, nut.slot, name, value)
            }
            Home::Extra => {
                self.snapshot
                    .components
                    .extra
                    .get_mut(nut.slot)
                    .map(|extra| extra.insert(name.into(), value));
                Ok(())
            }
            Home::Transform => from_json(&value).map(|vector: Vec3| match name {
                "position" => self.set_position(nut, vector),
                "scale" => self.set_scale(nut, vector),
                _ => self.set_rotation(nut, from_euler_angles(vector)),
            }),
        });
        outcome.map_err(|cause: String| self.fault(nut, ErrorKind::BadProperty, &[&name, &cause]))
    }

    /// The values of all the properties of a nut's type.
    pub(crate) fn fields(&self, slot: u32) -> Result<Fields, serde_json::Error> {
        let (kind, mut fields): (&Kind, Fields) = (self.kind(slot), Fields::new());
        if kind.spatial {
            let Transform { position, rotation, scale }: Transform = self.tree.local(slot);
            for (name, vector) in [
                ("position", position),
                ("eulerAngles", to_euler_angles(rotation)),
                ("scale", scale),
            ] {
                fields.insert(name.into(), to_json(&vector)?);
            }
        }
        for (_, store) in self.stores(slot, true) {
            fields.extend(store.save(slot).transpose()?.into_iter().flatten());
        }
        self.layers(slot).save(&mut fields)?;
        fields.extend(self.components.extra.get(slot).cloned().into_iter().flatten());
        Ok(fields)
    }

    /// The stores of the components that are part of a nut's type, or of all the others.
    pub(crate) fn stores(
        &self,
        slot: u32,
        of_its_type: bool,
    ) -> impl Iterator<Item = (&ComponentKind, &dyn AnyStore)> {
        let info: &TypeInfo = &self.kind(slot).info;
        let all = self.types.components.iter().zip(self.components.all());
        all.filter(move |(component, _)| info.lineage.contains(&component.rust_type) == of_its_type)
    }

    /// A property, and the index of its component if it was named with one.
    fn find_property<'t>(
        &self,
        types: &'t Registry,
        nut: NutId,
        name: &str,
    ) -> Result<(Option<usize>, &'t Property), Error> {
        if !self.tree.exists(nut) {
            return Err(Error::new(ErrorKind::NoSuchNut, &[&format_args!("{nut:?}")]));
        }
        let (component, info, name): (Option<usize>, &TypeInfo, &str) = match name.split_once('.') {
            Some((component, name)) => {
                let at: usize = types.component_named(component)?;
                (Some(at), &types.components[at].info, name)
            }
            None => (None, &types.kinds[self.tree.place(nut.slot).kind as usize].info, name),
        };
        let property: Option<&Property> = info.property(name);
        property.map(|property: &Property| (component, property)).ok_or_else(|| {
            self.fault(
                nut,
                ErrorKind::UnknownProperty,
                &[&info.name(), &name, &suggestion(name, info.property_names())],
            )
        })
    }

    pub(crate) fn fault(
        &self,
        nut: NutId,
        kind: ErrorKind,
        details: &[&dyn std::fmt::Display],
    ) -> Error {
        Error::new(kind, details).of_nut(self.at(nut.slot).path())
    }
}

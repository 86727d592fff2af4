//! A nut's properties by name, for tools that do not know its type.

use crate::base::{
    AngleOrder, Error, ErrorKind, Fields, NutId, Transform, field_of, from_json, read_json,
    suggestion, to_json,
};
use crate::world::{
    AnyStore, Changes, ComponentKind, Kind, NutRef, Property, PropertyKind, PropertyStorage,
    Registry, Snapshot, TypeInfo, World,
};
use glam::Vec3;
use scurry_assets::NutKey;
use scurry_assets::json::same_name;
use serde_json::Value;
use std::sync::Arc;

impl Snapshot {
    /// A type of component by its name. Those that hold the engine's own state, whose names begin with
    /// `$`, are not found.
    pub fn component_named(&self, name: &str) -> Result<&TypeInfo, Error> {
        self.component_kind(name).map(|kind| &kind.info)
    }

    fn component_kind(&self, name: &str) -> Result<&ComponentKind, Error> {
        let open = self.types.components.iter().filter(|it| !it.info.name().starts_with('$'));
        let unknown = || {
            Error::new(
                ErrorKind::UnknownType,
                &[&name, &suggestion(name, open.clone().map(|it| it.info.name()))],
            )
        };
        open.clone().find(|it| same_name(it.info.name(), name)).ok_or_else(unknown)
    }
}

impl NutRef<'_> {
    /// Whether it has the component of [this name](Snapshot::component_named).
    pub fn has_component(self, name: &str) -> Result<bool, Error> {
        Ok((self.world.component_kind(name)?.has)(&self.world.components, self.id.slot))
    }
}

impl World {
    /// Gives a nut the default of the component of [this name](Snapshot::component_named), in place
    /// of any that it has.
    pub fn insert_component(&mut self, nut: NutId, name: &str) -> Result<(), Error> {
        self.put_named_component(nut, name, true)
    }

    /// Takes the component of [this name](Snapshot::component_named) from a nut, if it has one.
    pub fn remove_component(&mut self, nut: NutId, name: &str) -> Result<(), Error> {
        self.put_named_component(nut, name, false)
    }

    fn put_named_component(
        &mut self,
        nut: NutId,
        name: &str,
        is_present: bool,
    ) -> Result<(), Error> {
        self.require_nut(nut)?;
        (self.component_kind(name)?.put)(self, nut, is_present);
        Ok(())
    }

    fn require_nut(&self, nut: NutId) -> Result<(), Error> {
        let gone = || Error::new(ErrorKind::NoSuchNut, &[&format_args!("{nut:?}")]);
        self.tree.exists(nut).then_some(()).ok_or_else(gone)
    }

    /// The value of a property, as a file would give it. A property of a component that is no part
    /// of the nut's type is named with that component: `"Health.points"`. It is `null` if the nut
    /// lacks that component, and so is a float that is not finite. A [`NutId`] is its number.
    ///
    /// In a game with a [language](crate::App::language), `"script"` is the nut's script, whose own
    /// properties count too. Write `"script.scale"` for one whose name the type has taken.
    pub fn property(&self, nut: NutId, name: &str) -> Result<Value, Error> {
        if let Some(part) = self.script_part(nut, name) {
            return self.script_property(nut, part);
        }
        let (_, Property { name, storage, .. }) = self.find_property(&self.types, nut, name)?;
        let value = match storage {
            PropertyStorage::Layer { get, .. } => get(self.layers(nut.slot), name),
            PropertyStorage::Component { get, .. } => get(&self.components, nut.slot, name),
            PropertyStorage::Extra => {
                self.components.extra.get(nut.slot).map(|extra| field_of(extra, name))
            }
            PropertyStorage::Transform if name == NutKey::YawPitchRoll.text() => {
                let rotation = self.tree.local(nut.slot).rotation;
                Some(to_json(&AngleOrder::YawPitchRoll.shortest_angles(rotation)))
            }
            PropertyStorage::Transform => (self.transform_fields(nut.slot).iter())
                .find(|(key, _)| key == name)
                .map(|(_, vector)| to_json(vector)),
        };
        (value.unwrap_or(Ok(Value::Null)))
            .map_err(|cause| self.error_at(nut, ErrorKind::Unwritable, &[&cause]))
    }

    /// Sets a property by the rules of a file. See [`property`](Self::property) for its name.
    ///
    /// A [`NutId`] is set by its number or by a path.
    /// The struct that holds it goes through serde, so its skipped fields become their defaults.
    pub fn set_property(&mut self, nut: NutId, name: &str, value: Value) -> Result<(), Error> {
        if let Some(part) = self.script_part(nut, name) {
            return self.set_script_property(nut, part, value);
        }
        let (types, assets) = (Arc::clone(&self.types), self.services.assets.clone());
        let (owner, property) = self.find_property(&types, nut, name)?;
        let value = match value {
            Value::Null => property.default.clone(),
            Value::String(path) if property.kind == PropertyKind::Nut => {
                u64::from(self.resolve_path(nut, &path)).into()
            }
            value => value,
        };
        if let Some(error) = from_json(&value).ok().and_then(|number| property.check(number).err())
        {
            return Err(error.of_nut(self.at(nut.slot).to_string()));
        }
        let name: &str = &property.name;
        let outcome = assets.round_trip(|| match property.storage {
            PropertyStorage::Layer { set, .. } => set(self.layers_mut(nut.slot), name, value),
            PropertyStorage::Component { set, .. } => {
                let outcome = set(&mut self.snapshot.components, nut.slot, name, value);
                if outcome == Some(Ok(())) {
                    self.note(nut.slot, Changes::COMPONENTS);
                }
                outcome
            }
            PropertyStorage::Extra => {
                self.snapshot.components.extra.get_mut(nut.slot).map(|extra| {
                    let value = read_json(&value, |node| property.read(node))?;
                    extra.insert(name.into(), value);
                    Ok(())
                })
            }
            PropertyStorage::Transform => Some(from_json(&value).map(|vector| match name {
                "position" => self.set_position(nut, vector),
                "scale" => self.set_scale(nut, vector),
                "eulerAngles" => self.set_rotation(nut, AngleOrder::Euler.rotation(vector)),
                _ => self.set_rotation(nut, AngleOrder::YawPitchRoll.rotation(vector)),
            })),
        });
        outcome
            .ok_or_else(|| self.error_at(nut, ErrorKind::NoComponent, &[&owner.name()]))?
            .map_err(|cause| self.error_at(nut, ErrorKind::BadProperty, &[&name, &cause]))
    }

    /// The values of all the properties of a nut's type.
    pub(crate) fn written_fields(&self, slot: u32) -> Result<Fields, serde_json::Error> {
        let (kind, mut fields) = (self.kind(slot), Fields::new());
        if kind.spatial {
            for (name, vector) in self.transform_fields(slot) {
                fields.insert(name.into(), to_json(&vector)?);
            }
        }
        for (component, store) in self.stores(slot, true) {
            let Some(mut values) = store.save(slot).transpose()? else { continue };
            let newer = component.info.properties.iter().filter(|property| property.yields);
            for Property { name, default, group, .. } in newer.rev() {
                // One value stays, so that the nut gets the component again when it is loaded.
                let is_needless = group.is_some() && values.len() > 1 && values[name] == *default;
                if is_needless || self.has_yielded(slot, name) {
                    values.shift_remove(name);
                }
            }
            fields.extend(values);
        }
        self.layers(slot).save(&mut fields)?;
        fields.extend(self.components.extra.get(slot).cloned().into_iter().flatten());
        self.save_script(slot, &mut fields)?;
        Ok(fields)
    }

    /// The values of the components that [`written_fields`](Self::written_fields) does not give whole.
    pub(crate) fn written_components(&self, slot: u32) -> serde_json::Result<Vec<(&str, Fields)>> {
        let mut components = Vec::new();
        for (component, store) in self.stores(slot, false) {
            components.extend(store.save(slot).transpose()?.map(|it| (component.info.name(), it)));
        }
        for (ComponentKind { info, .. }, store) in self.stores(slot, true) {
            let newer = || info.properties.iter().filter(|property| property.yields);
            let Some(values) = newer().next().and_then(|_| store.save(slot)).transpose()? else {
                continue;
            };
            let mut set = newer().filter(|it| values[&it.name] != it.default);
            let is_unnamed = info
                .properties
                .iter()
                .take(1)
                .any(|first| first.yields && self.has_yielded(slot, &first.name));
            if is_unnamed || set.any(|it| self.has_yielded(slot, &it.name)) {
                components.push((info.name(), values));
            }
        }
        Ok(components)
    }

    /// The stores of the components that are part of a nut's type if `of_its_type`, else the rest.
    fn stores(
        &self,
        slot: u32,
        of_its_type: bool,
    ) -> impl Iterator<Item = (&ComponentKind, &dyn AnyStore)> {
        let Kind { info, spatial, .. } = self.kind(slot);
        let all = self.types.components.iter().zip(self.components.all()).zip(0..);
        // A game's struct may be both a nut type and a component, which are stored separately.
        let is_part = move |component: &ComponentKind, index| {
            component.is_builtin && info.lineage.contains(&component.rust_type)
                || *spatial && self.types.optional_components.contains(&index)
        };
        all.filter(move |&((component, _), index)| is_part(component, index) == of_its_type)
            .map(|(pair, _)| pair)
    }

    fn transform_fields(&self, slot: u32) -> [(&'static str, Vec3); 3] {
        let Transform { position, rotation, scale } = self.tree.local(slot);
        let angles = AngleOrder::Euler.shortest_angles(rotation);
        [("position", position), ("eulerAngles", angles), ("scale", scale)]
    }

    /// The description of the property that [`property`](Self::property) reads, which may be a script's.
    pub(crate) fn described(&self, nut: NutId, name: &str) -> Option<Property> {
        match self.script_part(nut, name) {
            Some(part) => part.property(),
            None => Some(self.find_property(&self.types, nut, name).ok()?.1.clone()),
        }
    }

    /// Finds a property by name, with the type or the component that declares it.
    pub(crate) fn find_property<'t>(
        &self,
        types: &'t Registry,
        nut: NutId,
        name: &str,
    ) -> Result<(&'t TypeInfo, &'t Property), Error> {
        self.require_nut(nut)?;
        let own = &types.kinds[self.tree.place(nut.slot).kind as usize].info;
        let (info, name) = match name.split_once('.') {
            Some((component, field)) if own.property(name).is_none() => {
                (&types.components[types.component_named(component)?].info, field)
            }
            _ => (own, name),
        };
        info.property(name).map(|property| (info, property)).ok_or_else(|| {
            let hint = suggestion(name, info.property_names());
            self.error_at(nut, ErrorKind::UnknownProperty, &[&info.name(), &name, &hint])
        })
    }
}

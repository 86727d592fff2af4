//! The types of one engine, by name, by Rust type and by index. It is fixed once the engine runs.

use super::describe::Receiver;
use super::hooks::AbsentHooks;
use super::maker::{ComponentMaker, NutMaker};
use super::{
    Blueprint, BuiltinNut, Component, Description, Hook, Layers, NutType, PlainNut, Property,
    PropertyKind, PropertyStorage, Stage, TypeInfo, WorldNut,
};
use crate::base::{Error, ErrorKind, Fields, NutId, TypeMap, suggestion};
use crate::world::components::Store;
use crate::world::extensions::ExtensionKinds;
use crate::world::{AnyStore, Components, FeatureKind, MessageFormat, Snapshot, Watcher, World};
use rustc_hash::{FxHashMap, FxHashSet};
use scurry_assets::NutKey;
use scurry_assets::json::same_name;
use serde_json::{Value, json};
use std::any::{TypeId, type_name};

/// A type of nut. Types are indexed, and their changes commit, in the order of registration.
pub(crate) struct Kind {
    pub info: TypeInfo,
    pub spatial: bool,
    /// Whether it gives its name up to another type that wants it.
    pub yields_name: bool,
    /// Keys that a file may give besides the properties.
    pub other_keys: Vec<&'static str>,
    /// The properties of its built-in type that [yield](Property::yields) their names.
    pub yielding_keys: Vec<String>,
    pub receivers: Vec<Receiver>,
    /// The defaults of properties that were defined at run time.
    pub extra: Fields,
    pub maker: NutMaker,
    pub absent_hooks: AbsentHooks,
    /// The Rust name of a layer with fields that no checkpoint holds.
    pub escapes_checkpoints: Option<&'static str>,
}

pub(crate) struct ComponentKind {
    pub info: TypeInfo,
    pub rust_type: TypeId,
    pub other_keys: &'static [&'static str],
    /// Whether it holds the data of a built-in type of nut, or has a name of the engine's, with `$`.
    pub is_builtin: bool,
    pub new_store: fn() -> Box<dyn AnyStore>,
    pub maker: ComponentMaker,
    pub has: fn(&Components, u32) -> bool,
    /// Gives a nut the default, or takes its own away.
    pub put: fn(&mut World, NutId, bool),
}

#[derive(Default)]
pub(crate) struct Registry {
    pub kinds: Vec<Kind>,
    pub components: Vec<ComponentKind>,
    /// The indices of the components whose fields are properties of every spatial type.
    pub optional_components: Vec<usize>,
    pub extensions: ExtensionKinds,
    pub watchers: Vec<Watcher>,
    pub features: Vec<FeatureKind>,
    /// The types of message that can be saved while they wait.
    pub messages: Vec<MessageFormat>,
    /// The features' configuration from the game's set-up, such as its scripting language.
    pub of_features: TypeMap,
    /// Finds the path of the script in a slot, if the game has a language.
    pub script_path: Option<fn(&Snapshot, u32) -> Option<&str>>,
    by_name: FxHashMap<String, u32>,
    by_type: FxHashMap<TypeId, u32>,
    /// The types of message that any type of nut, or scripts, receive.
    pub received: FxHashSet<TypeId>,
}

impl Kind {
    /// Whether a hook is known to do nothing. Use this only to skip calls: see [`AbsentHooks`].
    #[inline]
    pub fn can_skip(&self, hook: Hook) -> bool {
        self.absent_hooks.contains(hook)
    }

    #[inline]
    pub fn runs_in(&self, stage: Stage) -> bool {
        stage.hook().is_some_and(|hook| !self.can_skip(hook))
    }

    /// Whether this key of a nut in a file means anything to the type.
    pub fn takes(&self, key: &str) -> bool {
        self.info.property(key).is_some() || self.other_keys.iter().any(|it| same_name(it, key))
    }

    /// Whether the type is a game's own, and not built in.
    #[inline]
    pub fn has_rust_code(&self) -> bool {
        self.absent_hooks.layers().len() > 0
    }
}

impl Registry {
    pub fn with_builtins() -> Self {
        let mut registry =
            Self { messages: vec![MessageFormat::of_observers()], ..Self::default() };
        let added =
            registry.add::<PlainNut>(PlainNut::NAME).and(registry.add::<WorldNut>(WorldNut::NAME));
        added.expect("the built-in types are sound");
        registry
    }

    pub fn add<T: NutType>(&mut self, name: &str) -> Result<(), Error> {
        self.add_kind::<T>(name, false)
    }

    /// Adds a type that [yields its name](crate::App::register_yielding).
    pub fn add_yielding<T: NutType>(&mut self, name: &str) -> Result<(), Error> {
        match self.find(name) {
            Some(_) => self.add_kind::<T>(&yielded(name), false),
            None => self.add_kind::<T>(name, true),
        }
    }

    fn add_kind<T: NutType>(&mut self, name: &str, yields_name: bool) -> Result<(), Error> {
        if self.index_of(TypeId::of::<T>()).is_some() {
            return Err(Error::new(ErrorKind::RegisteredTwice, &[&type_name::<T>()]));
        }
        let spatial = <T as Blueprint>::Builtin::SPATIAL;
        let mut lineage = vec![TypeId::of::<PlainNut>()];
        lineage.extend(spatial.then(TypeId::of::<WorldNut>));
        let mut descriptions = Vec::from_iter(<T as Blueprint>::Builtin::description());
        let first_layer = descriptions.len();
        <T as Blueprint>::Layers::describe(&mut descriptions);
        lineage.extend(descriptions.iter().map(|part| part.rust_type));

        // A base that is not registered yet goes by its Rust name until it is.
        let base = lineage.iter().rev().nth(1).and_then(|base| match self.index_of(*base) {
            Some(index) => Some(self.kinds[index as usize].info.name.clone()),
            None => descriptions.iter().rev().nth(1).map(|base| base.rust_name.into()),
        });
        let properties = if spatial { transform_properties() } else { Vec::new() };
        let layers = descriptions[first_layer..].iter().map(|it| it.rust_type);
        let yielding = descriptions.iter().flat_map(|it| &it.properties).filter(|it| it.yields);
        let mut kind = Kind {
            yielding_keys: yielding.map(|property| property.name.clone()).collect(),
            info: TypeInfo { name: name.into(), base, properties, lineage },
            spatial,
            yields_name,
            other_keys: structural_keys().collect(),
            receivers: Vec::new(),
            extra: Fields::new(),
            maker: NutMaker::of::<T>(),
            absent_hooks: AbsentHooks::new(layers),
            escapes_checkpoints: descriptions
                .iter()
                .find(|it| it.escapes_checkpoints)
                .map(|it| it.rust_name),
        };
        for description in descriptions {
            description.error.map_or(Ok(()), Err)?;
            kind.info.properties.extend(description.properties);
            kind.other_keys.extend(description.keys);
            kind.receivers.extend(description.receivers);
        }
        let optional = self.optional_components.iter().filter(|_| spatial);
        kind.info
            .properties
            .extend(optional.flat_map(|&at| self.components[at].info.properties.clone()));
        self.push(kind)?;
        self.by_type.insert(TypeId::of::<T>(), self.kinds.len() as u32 - 1);
        for earlier in &mut self.kinds {
            if earlier.info.base() == Some(type_name::<T>()) {
                earlier.info.base = Some(name.into());
            }
        }
        Ok(())
    }

    /// Adds a type that has the hooks of `base`, and more properties.
    pub fn define(&mut self, name: &str, base: &str, defaults: Value) -> Result<(), Error> {
        let Value::Object(defaults) = defaults else {
            let cause = "its defaults must be an object";
            return Err(Error::new(ErrorKind::BadType, &[&name, &cause]));
        };
        let base = &self.kinds[self.named(base)? as usize];
        let base_name = Some(base.info.name.clone());
        let mut kind = Kind {
            info: TypeInfo { name: name.into(), base: base_name, ..base.info.clone() },
            yields_name: false,
            other_keys: base.other_keys.clone(),
            yielding_keys: base.yielding_keys.clone(),
            receivers: base.receivers.clone(),
            extra: base.extra.clone(),
            absent_hooks: AbsentHooks::new(base.absent_hooks.layers()),
            ..*base
        };
        for (name, default) in defaults {
            kind.extra.insert(name.clone(), default.clone());
            kind.info.properties.push(Property::new(name, default, PropertyStorage::Extra));
        }
        self.push(kind)
    }

    pub fn add_component<C: Component>(&mut self, name: &str) -> Result<(), Error> {
        self.push_component::<C>(name, Description::of_component::<C>())
    }

    /// Adds an [optional component](Self::optional_components), before any game's types.
    pub fn add_optional_component<C: Component>(&mut self, name: &str) -> Result<(), Error> {
        let description = Description::of_optional::<C>();
        for kind in self.kinds.iter_mut().filter(|kind| kind.spatial) {
            kind.info.properties.extend(description.properties.clone());
        }
        self.optional_components.push(self.components.len());
        self.push_component::<C>(name, description)
    }

    fn push_component<C: Component>(
        &mut self,
        name: &str,
        description: Description,
    ) -> Result<(), Error> {
        let clashes = |known: &ComponentKind| {
            known.rust_type == TypeId::of::<C>() || same_name(&known.info.name, name)
        };
        if self.components.iter().any(clashes) {
            return Err(Error::new(ErrorKind::RegisteredTwice, &[&name]));
        }
        let Description { rust_type, properties, keys, error, .. } = description;
        error.map_or(Ok(()), Err)?;
        let kind = self.index_of(rust_type).map(|at| &self.kinds[at as usize]);
        self.components.push(ComponentKind {
            info: TypeInfo::without_base(name, properties),
            rust_type,
            other_keys: keys,
            is_builtin: name.starts_with('$') || kind.is_some_and(|kind| !kind.has_rust_code()),
            new_store: || Box::new(Store::<C>::default()),
            maker: ComponentMaker::of::<C>(),
            has: Components::has::<C>,
            put: |world, nut, is_present| world.put_component(nut, is_present.then(C::default)),
        });
        Ok(())
    }

    #[inline]
    pub fn index_of(&self, rust_type: TypeId) -> Option<u32> {
        self.by_type.get(&rust_type).copied()
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        let loosely = || self.kinds.iter().position(|kind| same_name(kind.info.name(), name));
        self.by_name.get(name).copied().or_else(|| Some(loosely()? as u32))
    }

    pub fn named(&self, name: &str) -> Result<u32, Error> {
        self.find(name).ok_or_else(|| unknown(name, self.kinds.iter().map(|it| it.info.name())))
    }

    pub fn component_named(&self, name: &str) -> Result<usize, Error> {
        let found = self.components.iter().position(|known| same_name(known.info.name(), name));
        found.ok_or_else(|| unknown(name, self.components.iter().map(|known| known.info.name())))
    }

    fn push(&mut self, mut kind: Kind) -> Result<(), Error> {
        let claimed = kind.info.properties.iter().filter(|it| !it.yields).map(|it| it.name.clone());
        // A built-in type's keys are among the other keys too, and claim nothing there.
        let others =
            kind.other_keys.iter().filter(|&&key| !kind.yielding_keys.iter().any(|it| it == key));
        let claimed = Vec::from_iter(claimed.chain(others.map(|&it| it.into())));
        let is_claimed = |name: &str| claimed.iter().any(|it| same_name(it, name));
        kind.info.properties.retain(|it| !it.yields || !is_claimed(&it.name));

        let name = kind.info.name();
        match self.find(name) {
            Some(holder) if self.kinds[holder as usize].yields_name => self.take_name_from(holder),
            Some(_) => return Err(Error::new(ErrorKind::RegisteredTwice, &[&name])),
            None => {}
        }
        // Two layers would read the same key, and only one of their values could be saved.
        let mut taken: Vec<&str> = structural_keys().chain(["version"]).collect();
        for property in kind.info.property_names() {
            if taken.iter().any(|known| same_name(known, property)) {
                let cause =
                    format!("it, a base or every nut already has a property \"{property}\"");
                return Err(Error::new(ErrorKind::BadType, &[&name, &cause]));
            }
            taken.push(property);
        }
        self.received.extend(kind.receivers.iter().map(|receiver| receiver.message));
        self.by_name.insert(name.into(), self.kinds.len() as u32);
        self.kinds.push(kind);
        Ok(())
    }

    fn take_name_from(&mut self, index: u32) {
        let holder = &mut self.kinds[index as usize];
        let (former, new) = (holder.info.name.clone(), yielded(&holder.info.name));
        (holder.info.name, holder.yields_name) = (new.clone(), false);
        for derived in self.kinds.iter_mut().filter(|kind| kind.info.base() == Some(&former)) {
            derived.info.base = Some(new.clone());
        }
        self.by_name.remove(&former);
        self.by_name.insert(new, index);
    }
}

/// What a type is called once it has yielded its name.
fn yielded(name: &str) -> String {
    format!("Scurry{name}")
}

/// The keys of a nut in a file that belong to no type.
fn structural_keys() -> impl Iterator<Item = &'static str> {
    NutKey::ALL.iter().skip_while(|key| **key != NutKey::Type).map(|key| key.text())
}

fn unknown<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    Error::new(ErrorKind::UnknownType, &[&name, &suggestion(name, known)])
}

fn transform_properties() -> Vec<Property> {
    let property = |name: &str, default, help: &str| Property {
        kind: PropertyKind::Vec3,
        help: help.into(),
        ..Property::new(name.into(), json!([default, default, default]), PropertyStorage::Transform)
    };
    vec![
        property("position", 0.0, "The offset from the parent, in metres."),
        Property {
            yields: true,
            ..property("yawPitchRoll", 0.0, "Radians to turn left, then look up, then roll right.")
        },
        property(
            "eulerAngles",
            0.0,
            "The same rotation as radians about the parent's X, Y and Z, with X last.",
        ),
        property("scale", 1.0, "The scale along each of the nut's own axes."),
    ]
}

//! The interface of a scripting language: the traits that it implements, and its hooks' context.

use super::ScriptFiles;
use super::index::ends_in;
use crate::base::{
    Error, ErrorKind, FieldHasher, NutId, field_of, marked, marking, patch, read_json, tag_vectors,
    tagging_vectors,
};
use crate::features::rendering::Appearance;
use crate::world::{
    Command, Component, Context, Entry, Property, PropertyKind, ScriptHook, Stage, Target,
    TypeInfo, World, command,
};
use scurry_assets::json::{NUT_TAG, Node, Tagged, same_name};
use scurry_assets::{AssetError, Assets, Handle, Resource, Source, reading_script_values};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use std::any::Any;
use std::marker::PhantomData;
use std::mem::take;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// The key by which a nut names its script.
pub(crate) const SCRIPT: &str = "script";

/// A file of a scripting language, which any nut can name as its `"script"`. See
/// [`App::language`](crate::App::language).
pub trait Script: Resource {
    /// The file extensions of the language, such as `".lua"`.
    const ENDINGS: &[&str];

    /// The properties that the script adds to a nut.
    fn type_info(&self) -> Arc<TypeInfo>;

    /// The work that a [`Machine`] has to [load](Machine::preload) the script, in parts. Each has
    /// a key, which is the same in all scripts that share the part, and a cost in nuts of the
    /// `"Attach Budget"`. Both must follow from the files alone.
    fn load_costs(&self) -> Vec<(u64, usize)> {
        Vec::new()
    }

    /// Checks one file for [`Project::check`](crate::Project::check). The file may be a module that
    /// other scripts import, and no whole script.
    fn check(source: &mut Source<'_>) -> Result<(), AssetError>;

    /// Names and texts of files that help an editor with the language. They go with the
    /// [schemas](crate::Project::write_schemas).
    fn editor_files() -> Vec<(&'static str, String)> {
        Vec::new()
    }
}

/// One interpreter, which holds the state of its share of the scripted nuts.
///
/// A nut's id decides its machine, and machines run side by side. Each calls its nuts in the order
/// of their slots, and their changes commit in that order too, so neither the number of workers nor
/// that of machines shows in the result.
///
/// State comes and goes as JSON. A property of the kind [`Nut`](PropertyKind::Nut) is the number of
/// an id, and deeper within a value a nut is `{"$nut": NUMBER}`. Files hold paths in both places.
/// Likewise a vector within a value is `{"$vec3": [X, Y, Z]}`, and a bare list is a list.
pub trait Machine: Send {
    /// Instantiates a nut's script with the properties that a file has set. Returns the instance's
    /// id, which the other methods take.
    fn add(&mut self, script: &ScriptHandle, properties: Map<String, Value>) -> u32;

    /// Loads the code of an instance in a dormant level, so that its first hook need not. Whether
    /// this was called must not show in any result.
    fn preload(&mut self, _id: u32) {}

    /// Drops a script's state.
    fn remove(&mut self, id: u32);

    /// Whether any of its scripts may have a hook for this stage.
    fn runs_in(&self, stage: Stage) -> bool;

    /// Runs a hook. On an error, the engine rolls the hook's changes back, and reports the error
    /// under the nut's path. The machine decides whether the script gets further hooks.
    fn call(&mut self, id: u32, hook: ScriptHook, cx: &mut ScriptContext) -> Result<(), Error>;

    /// A script's state, as a file holds it.
    fn properties(&mut self, id: u32) -> Result<Map<String, Value>, String>;

    /// Sets one of a script's properties.
    fn set_property(&mut self, id: u32, name: &str, value: Value) -> Result<(), String>;

    /// The error that has stopped a script, until the script is fixed.
    fn error(&self, id: u32) -> Option<Error>;

    /// Adds each field of a script's state to the world's hash.
    fn hash(&mut self, id: u32, fields: &mut FieldHasher<'_>);

    /// Copies all of the machine's state. Machines do this in parallel, maybe in every frame.
    fn checkpoint(&mut self) -> Arc<dyn MachineCheckpoint>;

    /// Goes back, or forward, to a checkpoint that this machine has made. No hook runs, and the
    /// instances have the ids that they had.
    fn restore(&mut self, checkpoint: &dyn MachineCheckpoint);

    /// Takes the warnings about what a restore or a load could not bring back, each with its
    /// instance's id. Of equal warnings, the engine reports that of the first nut.
    fn take_warnings(&mut self) -> Vec<(u32, Error)> {
        Vec::new()
    }

    /// Picks up reloaded scripts at the start of a frame. Returns whether there were any.
    fn refresh(&mut self) -> bool {
        false
    }

    /// Takes what is slow to free, after a [`refresh`](Self::refresh). A background thread drops it.
    fn take_garbage(&mut self) -> Option<Box<dyn Send>> {
        None
    }
}

/// The state of a [`Machine`] at one moment.
pub trait MachineCheckpoint: Any + Send + Sync {
    /// As [`Machine::properties`], on a background thread while the machine runs on. A saved game
    /// is written from these, and gives them to [`Machine::add`] when it is loaded.
    fn properties(&self, id: u32) -> Result<Map<String, Value>, String>;
}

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

/// The handle of a [`Script`], whatever its language.
#[derive(Clone)]
pub struct ScriptHandle(Arc<dyn AnyScript>);

impl std::fmt::Debug for ScriptHandle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("ScriptHandle").field(&self.path()).finish()
    }
}

trait AnyScript: Any + Send + Sync {
    fn file(&self) -> &str;
    fn info(&self) -> Option<Arc<TypeInfo>>;
    fn failure(&self) -> Option<AssetError>;
    fn load_costs(&self) -> Vec<(u64, usize)>;
}

type MakeMachines = dyn Fn(&World) -> Vec<Box<dyn Machine>> + Send + Sync;
type CheckAll = dyn Fn(ScriptFiles<'_>) -> Vec<Error> + Send + Sync;

/// The one language of an engine.
pub(crate) struct Language {
    pub read: fn(Node<'_>) -> Result<ScriptHandle, AssetError>,
    pub machines: Box<MakeMachines>,
    pub endings: &'static [&'static str],
    pub check: fn(&Assets, &str) -> Result<(), AssetError>,
    /// See [`App::check_scripts`](crate::App::check_scripts).
    pub check_all: Vec<Box<CheckAll>>,
    pub editor_files: fn() -> Vec<(&'static str, String)>,
}

/// A file that has passed [`Script::check`].
struct Checked<S>(PhantomData<S>);

/// The command by which a script sets one of its own nut's properties.
struct Write {
    name: String,
    value: Value,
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
        Some(property) if property.kind != PropertyKind::Other => property.read(node),
        // The script's default decides whether an outermost list is a vector, so it stays untagged.
        _ if node.items().is_some() => {
            Ok(node.read::<Vec<Tagged>>()?.into_iter().map(|Tagged(item)| item).collect())
        }
        _ => Ok(node.read::<Tagged>()?.0),
    }
}

impl Language {
    pub fn new<S: Script>(machines: Box<MakeMachines>) -> Self {
        Self {
            read: |path| Ok(ScriptHandle(Arc::new(path.read::<Handle<S>>()?))),
            machines,
            endings: S::ENDINGS,
            check: |assets, path| assets.load::<Checked<S>>(path).map(drop),
            check_all: Vec::new(),
            editor_files: S::editor_files,
        }
    }

    /// Whether a path has one of the language's file extensions.
    pub fn has(&self, path: &str) -> bool {
        self.endings.iter().any(|ending| path.to_lowercase().ends_with(ending))
    }
}

impl<S: Script> Resource for Checked<S> {
    const NAME: &str = S::NAME;

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        S::check(source).map(|()| Self(PhantomData))
    }
}

impl<S: Script> AnyScript for Handle<S> {
    fn file(&self) -> &str {
        self.path().unwrap_or_default()
    }

    fn info(&self) -> Option<Arc<TypeInfo>> {
        (!self.is_placeholder()).then(|| self.get().type_info())
    }

    fn failure(&self) -> Option<AssetError> {
        self.error()
    }

    fn load_costs(&self) -> Vec<(u64, usize)> {
        self.get().load_costs()
    }
}

impl ScriptHandle {
    /// The handle itself, if the script is an `S`.
    pub fn typed<S: Script>(&self) -> Option<&Handle<S>> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    /// The script's file.
    pub fn path(&self) -> &str {
        self.0.file()
    }

    /// Whether the script's path is `end`, or has it after a slash.
    pub fn ends_in(&self, end: &str) -> bool {
        ends_in(self.path(), end)
    }

    /// The properties that the script adds to a nut, unless its file could not be loaded.
    pub fn type_info(&self) -> Option<Arc<TypeInfo>> {
        self.0.info()
    }

    pub(crate) fn failure(&self) -> Option<AssetError> {
        self.0.failure()
    }

    pub(super) fn load_costs(&self) -> Vec<(u64, usize)> {
        self.0.load_costs()
    }
}

impl<'w> ScriptContext<'w> {
    /// The whole world as of the last sync point. No Rust hook runs beside a script, so even the
    /// fields of a [`Nut`](crate::Nut) can be read. Those of other scripts cannot.
    pub fn whole_world(&self) -> &'w World {
        self.world
    }

    /// Runs `write`, and turns each [`NutId`] that it serializes into `{"$nut": NUMBER}`.
    pub fn tag_nuts<E>(write: impl FnOnce() -> Result<Value, E>) -> Result<Value, E> {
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
        let mut value = marking(write)?;
        tag(&mut value);
        Ok(value)
    }

    /// As [`tag_nuts`](Self::tag_nuts), for a `read` of properties, options or settings by name.
    /// It also gives each Rust vector as `{"$vec3": [X, Y, Z]}`.
    pub fn tag_values<E>(read: impl FnOnce() -> Result<Value, E>) -> Result<Value, E> {
        Self::tag_nuts(|| tagging_vectors(read))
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

//! The interface of a scripting language: the traits that it implements, and its scripts' handle.

use super::index::ends_in;
use super::{ScriptContext, ScriptFiles};
use crate::base::{Error, FieldHasher};
use crate::world::{ScriptHook, Stage, TypeInfo, World};
use scurry_assets::json::Node;
use scurry_assets::{AssetError, Assets, Handle, Resource, Source};
use serde_json::{Map, Value};
use std::any::Any;
use std::marker::PhantomData;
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
/// State comes and goes as JSON. A property of the kind [`Nut`](crate::PropertyKind::Nut) is the
/// number of an id, and deeper within a value a nut is `{"$nut": NUMBER}`. Files hold paths in both
/// places. Likewise a vector within a value is `{"$vec3": [X, Y, Z]}`, and a bare list is a list.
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

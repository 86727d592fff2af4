//! [`Plugin`], and the [`App`] methods that mainly plugins use.

use super::App;
use super::args::CustomFlag;
use crate::base::{Error, ErrorKind, NutId};
use crate::features::physics::{Contact, ContactWatchers};
use crate::features::scripting::{Language, Machine, Script, ScriptFiles};
use crate::world::{
    Baker, Component, Extension, Feature, FeatureKind, MessageFormat, NutType, Presence, Snapshot,
    Watcher, World,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::any::TypeId;

/// A feature that can be added to any game: its types, components, tasks and extensions.
///
/// ```
/// use scurry::prelude::*;
///
/// struct Wind(Vec3);
///
/// impl Plugin for Wind {
///     fn build(self, app: App) -> App {
///         let blow = move |cx: &mut Context, _: &PhysicsNut| cx.add_force(self.0);
///         app.task(Task::each("wind", Stage::FixedUpdate, blow))
///     }
/// }
///
/// let app = App::new().plugin(Wind(Vec3::X));
/// ```
pub trait Plugin: 'static {
    /// Adds the plugin's parts to the app, with any plugins that it depends on.
    fn build(self, app: App) -> App;
}

impl App {
    /// Adds a plugin, unless one of its type is there already.
    pub fn plugin<P: Plugin>(mut self, plugin: P) -> Self {
        if self.plugins.contains(&TypeId::of::<P>()) {
            return self;
        }
        self.plugins.push(TypeId::of::<P>());
        plugin.build(self)
    }

    /// As [`register`](Self::register), for a type that is newer than some of the games that get it.
    /// If the game has a type of that name, that keeps it, and this one has `Scurry` before its own.
    pub fn register_yielding<T: NutType>(mut self, name: &str) -> Self {
        let outcome = self.types.add_yielding::<T>(name);
        self.check(outcome)
    }

    /// Adds an extension, under the name that options.json and scenes call it by.
    pub fn extension<E: Extension>(mut self, name: &str) -> Self {
        let outcome = self.types.extensions.add::<E>(name);
        self.check(outcome)
    }

    /// Gives each world a value of a feature, which joins its sync point.
    pub fn feature<F: Feature>(mut self) -> Self {
        if self.types.features.iter().any(|known| known.name == F::NAME) {
            return self.check(Err(Error::new(ErrorKind::RegisteredTwice, &[&F::NAME])));
        }
        self.types.features.push(FeatureKind::of::<F>());
        self
    }

    /// Lets a saved game hold messages of the type `M`, under a name. Only a message that is still
    /// waiting when its frame ends needs that, as when `"Max Sync Rounds"` is reached.
    pub fn message<M: Serialize + DeserializeOwned + Send + Sync + 'static>(
        mut self,
        name: &str,
    ) -> Self {
        let (format, known) = (MessageFormat::of::<M>(name), &mut self.types.messages);
        if known.iter().any(|it| it.rust_type == format.rust_type) {
            return self;
        } else if known.iter().any(|it| it.name == name) {
            return self.check(Err(Error::new(ErrorKind::RegisteredTwice, &[&name])));
        }
        known.push(format);
        self
    }

    /// Adds a [`message`](Self::message) that a plugin sends, and that no nut need receive.
    pub fn notice<M: Serialize + DeserializeOwned + Send + Sync + 'static>(
        self,
        name: &str,
    ) -> Self {
        self.message::<M>(name).scripts_receive::<M>()
    }

    /// Has a pack hold results that are slow to work out, each as a name and its bytes, for
    /// [`Snapshot::baked`] to give back. The closure gets each of the project's scenes that has a
    /// nut of the type `T`, alone in a [host](Self::host)'s world whose features have synced.
    ///
    /// Name an entry by a hash of what it was made from, so that a stale one is never found.
    pub fn bake<T: NutType>(
        mut self,
        bake: impl Fn(&World) -> Vec<(String, Vec<u8>)> + Send + Sync + 'static,
    ) -> Self {
        self.bakers.push(Baker { nut_type: TypeId::of::<T>(), bake: Box::new(bake) });
        self
    }

    /// Has a closure called whenever a live nut comes to have the component `C`, or stops having
    /// it. It runs at the sync point, before the new nut's `ready` and the old one's `destroyed`.
    /// A component that comes and goes within one round of a sync point is not heard of.
    pub fn watch<C: Component>(
        mut self,
        callback: impl Fn(&mut World, NutId, Presence) + Send + Sync + 'static,
    ) -> Self {
        self.types.watchers.push(Watcher::new::<C>(callback));
        self
    }

    /// Has a closure called for every two bodies that begin to touch or overlap. It runs straight
    /// after the physics step, so no collision hook has destroyed either of them yet.
    pub fn watch_contacts(
        mut self,
        callback: impl Fn(&mut World, &Contact) + Send + Sync + 'static,
    ) -> Self {
        self.types.of_features.of_mut::<ContactWatchers>().0.push(Box::new(callback));
        self
    }

    /// Lets any nut name a script of the type `S` as its `"script"`. A world calls `machines` when
    /// it gets its first, and needs at least one. A game has one language.
    pub fn language<S: Script>(
        mut self,
        machines: impl Fn(&World) -> Vec<Box<dyn Machine>> + Send + Sync + 'static,
    ) -> Self {
        if self.types.language().is_some() {
            return self.check(Err(Error::new(ErrorKind::RegisteredTwice, &[&"a language"])));
        }
        self.types.of_features.insert(Language::new::<S>(Box::new(machines)));
        self.types.script_path = Some(Snapshot::script_path);
        self
    }

    /// Has [`Project::check`](crate::Project::check) look at all the scripts together, for mistakes
    /// that no single file shows. Call it after [`language`](Self::language).
    pub fn check_scripts(
        mut self,
        check: impl Fn(ScriptFiles<'_>) -> Vec<Error> + Send + Sync + 'static,
    ) -> Self {
        let Some(language) = self.types.of_features.get_mut::<Language>() else {
            return self
                .check(Err(Error::new(ErrorKind::Unregistered, &[&"a language", &"language"])));
        };
        language.check_all.push(Box::new(check));
        self
    }

    /// Says that scripts receive messages of the type `M`, so that sending one to a nut that
    /// ignores it is no mistake.
    pub fn scripts_receive<M: Send + Sync + 'static>(mut self) -> Self {
        self.types.received.insert(TypeId::of::<M>());
        self
    }

    /// Adds a flag that is short for `--set` of an option or a setting. With a word after its name,
    /// as in `"--save-to FILE"`, it sets the text that follows it. Otherwise it sets `true`.
    pub fn flag(self, usage: &str, option: &str, help: &str) -> Self {
        self.add_flag(usage, option, true.into(), help)
    }

    /// Adds a state that hosts the game, as an editor does, and a flag that makes it `"First
    /// State"`. A run that starts elsewhere does not have it.
    ///
    /// - Its world is paused, its nuts get no hooks, and only tasks that are
    ///   [`also_in_host`](crate::Task::also_in_host) run.
    /// - The game's own states are made when they are switched to, and quitting comes back to the
    ///   host. That ends their worlds, and takes back their changes to settings and to resources.
    /// - `"Keep Unknown Types"` and `"Hot Reload"` are on.
    pub fn host(mut self, state: &str, flag: &str, help: &str) -> Self {
        self.hosts.push(state.into());
        self.add_flag(flag, "First State", state.into(), help)
    }

    /// Has a closure called with each error that is reported. Unlike the game's one
    /// [handler](Self::on_error), it decides nothing.
    pub fn watch_errors(mut self, callback: impl Fn(&Error) + Send + Sync + 'static) -> Self {
        self.reporter.listeners.push(Box::new(callback));
        self
    }

    /// Has a closure called, on any thread, with each line of the log but the
    /// [errors](Self::watch_errors). This needs the logger that [`run`](Self::run) starts.
    pub fn watch_log(mut self, call: impl Fn(&log::Record<'_>) + Send + Sync + 'static) -> Self {
        self.log_listeners.push(Box::new(call));
        self
    }

    fn add_flag(mut self, usage: &str, option: &str, value: Value, help: &str) -> Self {
        let [usage, option, help] = [usage, option, help].map(String::from);
        self.flags.push(CustomFlag { usage, option, value, help });
        self
    }
}

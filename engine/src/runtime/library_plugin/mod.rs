//! Native plugins: adapts a dynamic library's plugin to an extension, a task and watchers.

mod view;

use crate::base::{Choice, Error, ErrorKind, NutId};
use crate::features::modules::{EngineLink, OpenedLibrary, unusable};
use crate::world::{
    AnyExtension, AnySettings, Presence, Property, PropertyStorage, Registry, Scope, Stage, Task,
    Watcher, World,
};
use parking_lot::Mutex;
use scurry_assets::Assets;
use scurry_module::{Clock, Failure, Instance, Outcome, Plugin, PluginRef, RegistryRef, WorldRef};
use serde_json::Value;
use std::sync::Arc;
use view::WorldView;

/// A plugin's types, settings and watchers. None is added unless its `describe` succeeds.
#[derive(Default)]
struct Subscriptions {
    /// Each type's name, base and defaults.
    types: Vec<(String, String, Value)>,
    settings: Vec<Property>,
    watched: Vec<String>,
}

/// One world's instance of the plugin.
struct LoadedPlugin {
    name: &'static str,
    path: String,
    /// `None` once the plugin has failed. The mutex only makes the instance `Sync`.
    module: Option<Mutex<Instance<PluginRef<'static>>>>,
    has_begun: bool,
}

/// Opens a library, registers its plugin's declarations, and returns the task that updates it.
pub(crate) fn add_plugin(
    choice: &Choice,
    types: &mut Registry,
    assets: &Assets,
    link: &Arc<EngineLink>,
) -> Result<Task, Error> {
    let OpenedLibrary { library, path } = OpenedLibrary::<PluginRef>::new(choice, assets, link)?;
    let (name, mut subscriptions) = (library.name(), Subscriptions::default());
    let to_error = |cause: &dyn std::fmt::Display| unusable(&choice.path, cause);
    let mut first = library.create().map_err(|it| to_error(&it))?;
    first.lend().describe(RegistryRef::to(&mut subscriptions)).map_err(|it| to_error(&it))?;

    let watched = subscriptions.watched.iter().map(|component| types.component_named(component));
    let watched: Vec<usize> = watched.collect::<Result<_, Error>>().map_err(|it| to_error(&it))?;
    for (type_name, base, defaults) in subscriptions.types {
        types.define(&type_name, &base, defaults).map_err(|it| to_error(&it))?;
    }
    let first = Mutex::new(Some(first));
    let new = move |_: &dyn AnySettings, world: &mut World| -> Box<dyn AnyExtension> {
        let module = first.lock().take().map_or_else(|| library.create(), Ok);
        let module =
            module.map_err(|failure| world.report(unusable(&path, &failure))).ok().map(Mutex::new);
        Box::new(LoadedPlugin { name, path: path.clone(), module, has_begun: false })
    };
    let added = types.extensions.define(name, Scope::Plugin, subscriptions.settings, Box::new(new));
    added.map_err(|it| to_error(&it))?;

    for (index, component) in watched.into_iter().zip(subscriptions.watched) {
        let on_presence = move |world: &mut World, nut: NutId, presence: Presence| {
            call(world, name, |mut plugin: PluginRef<'_>, world: WorldRef<'_>| match presence {
                Presence::Added => plugin.component_added(world, &component, nut.into()),
                Presence::Removed => plugin.component_removed(world, &component, nut.into()),
            });
        };
        types.watchers.push(Watcher::of(types.components[index].has, on_presence));
    }
    Ok(Task::exclusive(name, Stage::Update, move |world| {
        let time = world.time();
        let clock = Clock {
            frame: time.frame(),
            elapsed: time.elapsed(),
            dt: time.dt(),
            real_dt: time.real_dt(),
        };
        call(world, name, |mut plugin, world| plugin.update(world, clock));
    }))
}

fn call(world: &mut World, name: &str, hook: impl FnOnce(PluginRef<'_>, WorldRef<'_>) -> Outcome) {
    world.with_defined_extension(name, |loaded: &mut LoadedPlugin, world| loaded.call(world, hook));
}

impl LoadedPlugin {
    /// Calls a hook, and `init` before the first.
    fn call(
        &mut self,
        world: &mut World,
        hook: impl FnOnce(PluginRef<'_>, WorldRef<'_>) -> Outcome,
    ) {
        let Some(module) = self.module.as_mut().map(Mutex::get_mut) else { return };
        let mut view = WorldView { world, plugin: self.name };
        let begun = match std::mem::replace(&mut self.has_begun, true) {
            true => Ok(()),
            false => module.lend().init(WorldRef::to(&mut view)),
        };
        if let Err(failure) = begun.and_then(|()| hook(module.lend(), WorldRef::to(&mut view))) {
            world
                .report(Error::new(ErrorKind::ModuleFailed, &[&failure]).in_file(&self.path, None));
            self.module = None;
        }
    }
}

impl AnyExtension for LoadedPlugin {
    fn settings_changed(&mut self, _: &dyn AnySettings, world: &mut World) {
        self.call(world, |mut plugin, world| plugin.settings_changed(world));
    }

    fn entered(&mut self, world: &mut World) {
        self.call(world, |_, _| Ok(()));
    }
}

impl scurry_module::Registry for Subscriptions {
    fn add_type(&mut self, name: &str, base: &str, defaults: &str) -> Outcome {
        self.types.push((name.into(), base.into(), parse(name, defaults)?));
        Ok(())
    }

    fn add_setting(&mut self, name: &str, value: &str, help: &str) -> Outcome {
        let setting = Property::new(name.into(), parse(name, value)?, PropertyStorage::Extra);
        self.settings.push(Property { help: help.into(), ..setting });
        Ok(())
    }

    fn watch(&mut self, component: &str) -> Outcome {
        self.watched.push(component.into());
        Ok(())
    }
}

fn parse(name: &str, json: &str) -> Outcome<Value> {
    serde_json::from_str(json)
        .map_err(|cause| Failure::new(format!("\"{name}\" is not given JSON: {cause}")))
}

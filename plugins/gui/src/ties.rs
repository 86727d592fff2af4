//! Ties between controls and the game: settings, options, actions and the player's profile.
//!
//! A setting or a binding that a control has changed is kept in the profile, and is set again as
//! the next run starts, whether or not that control is in the tree by then.

use scurry::files::same_name;
use scurry::serde_json::{self, Map, Value};
use scurry::{Binding, Error, PropertyKind, WindowChange, World};

/// The key in the profile of the settings that the player has chosen, by their names.
const KEPT: &str = "$settings";

/// The start of the name under which an action's bindings are kept.
const ACTIONS: &str = "Actions.";

/// The one setting of free text that a control may change. Any other could name a file.
const LANGUAGE: &str = "Gui.language";

/// What a control shows and changes, besides its own property. An empty name ties it to nothing.
#[derive(Clone, Default)]
pub(crate) struct Tie {
    pub setting: String,
    pub profile: String,
}

impl Tie {
    pub fn read(&self, world: &World) -> Result<Option<Value>, Error> {
        match (&*self.setting, &*self.profile) {
            ("", "") => Ok(None),
            ("", key) => Ok(world.profile(key)),
            (name, _) => read_setting(world, name).map(Some),
        }
    }

    pub fn write(&self, world: &mut World, value: &Value) -> Result<(), Error> {
        if !self.setting.is_empty() {
            write_setting(world, &self.setting, value.clone())?;
            keep(world, self.setting.clone(), value.clone());
        }
        if !self.profile.is_empty() {
            world.set_profile(&self.profile, value);
        }
        Ok(())
    }
}

/// Binds an action anew, for this run and the next.
pub(crate) fn rebind(world: &mut World, action: &str, bindings: &[Binding]) {
    world.bind(action, bindings);
    keep(world, format!("{ACTIONS}{action}"), serde_json::json!(bindings));
}

/// Sets all that the player has chosen in earlier runs, other than bindings.
pub(crate) fn apply_kept_settings(world: &mut World) {
    for (name, value) in kept(world).into_iter().filter(|(name, _)| !name.starts_with(ACTIONS)) {
        apply_choice(world, &name, |world| write_setting(world, &name, value));
    }
}

/// Gives an action the bindings that the player has chosen in an earlier run, if any.
pub(crate) fn apply_kept_bindings(world: &mut World, action: &str) {
    let name = format!("{ACTIONS}{action}");
    let Some(value) = kept(world).remove(&name) else { return };
    apply_choice(world, &name, |world| {
        let bindings: Vec<Binding> = serde_json::from_value(value).map_err(Error::custom)?;
        world.bind(action, &bindings);
        Ok(())
    });
}

/// A choice gives way to the command line, and is passed over if it no longer fits the game.
fn apply_choice(world: &mut World, name: &str, set: impl FnOnce(&mut World) -> Result<(), Error>) {
    if !world.is_set_by_flag(name)
        && let Err(error) = set(world)
    {
        world.report(Error::warning(format_args!(
            "the player's choice of \"{name}\" is not used: {}",
            error.message()
        )));
    }
}

fn kept(world: &World) -> Map<String, Value> {
    world.profile(KEPT).unwrap_or_default()
}

fn keep(world: &mut World, name: String, value: Value) {
    let mut all = kept(world);
    all.insert(name, value);
    world.set_profile(KEPT, &all);
}

fn read_setting(world: &World, name: &str) -> Result<Value, Error> {
    match name.split_once('.') {
        Some((extension, name)) => world.setting(extension, name),
        None if same_name(name, "Fullscreen") => Ok(world.window().fullscreen.into()),
        None if same_name(name, "VSync") => Ok(world.window().vsync.into()),
        None if same_name(name, "Window Size") => Ok(world.window().size.to_array().into()),
        None => world.option_or_default(name),
    }
}

fn write_setting(world: &mut World, name: &str, value: Value) -> Result<(), Error> {
    read_setting(world, name)?;
    if !is_for_players(world, name, &value) {
        return Err(Error::custom(format_args!("a control cannot set \"{name}\" to {value}")));
    }
    let change = match name.split_once('.') {
        Some((extension, name)) => return world.set_setting(extension, name, value),
        None if same_name(name, "Fullscreen") => {
            serde_json::from_value(value).map(WindowChange::Fullscreen)
        }
        None if same_name(name, "VSync") => serde_json::from_value(value).map(WindowChange::VSync),
        None if same_name(name, "Window Size") => {
            serde_json::from_value(value).map(WindowChange::Size)
        }
        None => return world.set_option(name, value),
    };
    world
        .change_window(change.map_err(|cause| Error::custom(format_args!("\"{name}\": {cause}")))?);
    Ok(())
}

/// A script can write the profile and a control's properties. It must not reach files through them,
/// nor its own limits.
fn is_for_players(world: &World, name: &str, value: &Value) -> bool {
    let kind = match name.split_once('.') {
        Some((extension, _)) if same_name(extension, "Lua") => return false,
        Some((extension, name)) => {
            let info = world.extension_types().find(|it| same_name(it.name(), extension));
            info.and_then(|it| it.property(name)).map(|it| it.kind)
        }
        None => {
            world.option_types().into_iter().find(|it| same_name(&it.name, name)).map(|it| it.kind)
        }
    };
    match value {
        Value::Bool(_) | Value::Number(_) => true,
        Value::Array(items) => items.iter().all(Value::is_number),
        Value::String(_) => {
            matches!(kind, Some(PropertyKind::Choice(_))) || same_name(name, LANGUAGE)
        }
        _ => false,
    }
}

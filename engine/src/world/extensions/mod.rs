//! Extensions: a plugin's typed state, with its settings and its lifecycle hooks.

mod checkpoint;
mod instances;
mod kind;
mod lifecycle;
mod settings;
mod stored;

pub(crate) use checkpoint::ExtensionCheckpoint;
pub(crate) use instances::Instance;
pub(crate) use kind::{AnyExtension, ExtensionKinds};
pub(crate) use lifecycle::PendingExtension;
pub(crate) use settings::{AnySettings, Settings};
pub use stored::Stored;

use super::{Describe, World};
use crate::base::Error;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::any::{TypeId, type_name};

/// State that belongs to no nut. [`App::extension`](crate::App::extension) adds one.
///
/// A hook reads it with [`Context::extension`](crate::Context::extension), in constant time, and
/// queues changes with [`Context::modify_extension`](crate::Context::modify_extension). Its own
/// hooks run on one thread, with the whole world in hand.
///
/// ```
/// use scurry::prelude::*;
/// use scurry::{Error, Stored};
///
/// struct Purse(u32);
///
/// /// `"Purse": {"startingGold": 50}` in options.json.
/// #[derive(Clone, Default, Serialize, Deserialize)]
/// #[serde(default, rename_all = "camelCase")]
/// struct PurseSettings {
///     starting_gold: u32,
/// }
///
/// impl Extension for Purse {
///     type Settings = PurseSettings;
///     const SCOPE: Scope = Scope::Game;
///
///     fn new(settings: &PurseSettings, _: &mut World) -> Self {
///         Self(settings.starting_gold)
///     }
///
///     fn save(&self) -> Result<Stored, Error> {
///         Stored::text(&self.0)
///     }
///
///     fn load(&mut self, stored: &Stored, _: &mut World) -> Result<(), Error> {
///         stored.read().map(|gold| self.0 = gold)
///     }
/// }
///
/// let engine = App::new().extension::<Purse>("Purse").option("Purse.startingGold", 50).build()?;
/// assert_eq!(engine.world().extension::<Purse>().unwrap().0, 50);
/// # Ok::<(), Error>(())
/// ```
#[expect(unused_variables, reason = "the names are documentation")]
pub trait Extension: Sized + Send + Sync + 'static {
    /// The struct that options.json holds under the extension's name, or `()`.
    type Settings: Clone + Default + Serialize + DeserializeOwned + Send + Sync + 'static;

    /// How long an instance lives.
    const SCOPE: Scope;

    /// The extensions that are made before this one, and unloaded after it.
    fn needs() -> Vec<Need> {
        Vec::new()
    }

    /// Gives the settings ranges and help.
    fn describe(ty: &mut Describe<Self::Settings>) {}

    /// Refuses settings that make no sense together, and says why.
    fn check(settings: &Self::Settings) -> Result<(), String> {
        Ok(())
    }

    /// Creates an instance, as its scope begins.
    fn new(settings: &Self::Settings, world: &mut World) -> Self;

    /// [`World::set_setting`] has changed a setting. In a state that is not being played, this
    /// waits until the state is entered.
    fn settings_changed(&mut self, settings: &Self::Settings, world: &mut World) {}

    /// The data that a file stores, which is also what the world's hash covers. Called only for the
    /// scopes [`Game`](Scope::Game) and [`Scene`](Scope::Scene).
    fn save(&self) -> Result<Stored, Error> {
        Ok(Stored::Nothing)
    }

    /// Restores the data from [`save`](Self::save), straight after [`new`](Self::new).
    fn load(&mut self, stored: &Stored, world: &mut World) -> Result<(), Error> {
        Ok(())
    }

    /// A copy for a [checkpoint](crate::Engine::checkpoint). With `None`, a rollback makes an
    /// extension that has changed anew from what [`save`](Self::save) gave, and leaves one of the
    /// scopes [`Engine`](Scope::Engine) and [`Plugin`](Scope::Plugin) alone.
    fn clone_for_checkpoint(&self) -> Option<Self> {
        None
    }

    /// Goes back to what [`clone_for_checkpoint`](Self::clone_for_checkpoint) gave.
    fn restore(&mut self, checkpoint: &Self) {
        if let Some(copy) = checkpoint.clone_for_checkpoint() {
            *self = copy;
        }
    }

    /// The engine has switched to this world's state.
    fn entered(&mut self, world: &mut World) {}

    /// The engine is about to switch from this world's state to another.
    fn leaving(&mut self, world: &mut World) {}

    /// The extension's scope is ending.
    fn unload(&mut self, world: &mut World) {}
}

/// How long an [`Extension`] lives, from longest to shortest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Scope {
    /// One for the whole run, which every state sees. It suits a device or a high score.
    Engine,
    /// One for each state's world, which is never saved. It suits a plugin's caches.
    Plugin,
    /// One for each state's world, which lasts from level to level and is part of a saved game.
    Game,
    /// One for each live scene whose root names it under `"extensions"`. Hooks see the instance of
    /// the scene that went live last.
    Scene,
}

/// An extension that another one [needs](Extension::needs).
#[derive(Clone, Copy, Debug)]
pub struct Need {
    rust_type: TypeId,
    rust_name: &'static str,
}

impl Need {
    /// The need for `E`, which must be added too and must live at least as long.
    pub fn of<E: Extension>() -> Self {
        Self { rust_type: TypeId::of::<E>(), rust_name: type_name::<E>() }
    }
}

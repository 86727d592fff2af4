//! Tweens: move a nut's properties over time, after each frame's `update`.
//!
//! A running tween is plain data in a component of its nut. So it is hashed, saved and rolled back,
//! waits while its nut is paused or detached, and ends with it.

mod ease;
mod running;
mod target;
mod tween;

pub use ease::Ease;
pub use tween::{Tween, TweenValue};

use crate::base::{NutId, StateHasher};
use crate::world::{
    Component, Context, Edit, Feature, HookPass, Snapshot, Stage, ToNut, World, properties,
};
use running::Running;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// A message to a nut: one of its tweens that has a name has reached its end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TweenFinished {
    /// The tween's name.
    pub name: String,
}

properties! {
    /// A tween that has yet to start. Like [`Appearance`](crate::Appearance), it comes with its property.
    Tweening {
        /// A tween that it starts as soon as it runs. The property is then unset again.
        tween: Option<Tween> = None;
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Tweens {
    /// Oldest first.
    all: Vec<Running>,
}

/// The feature that runs tweens. They are all in components.
pub(crate) struct Tweener;

impl Component for Tweens {}

impl Feature for Tweener {
    const NAME: &str = "Tweens";
    type Checkpoint = ();

    fn new(_: &mut World) -> Self {
        Self
    }

    fn after_hooks(world: &mut World, pass: HookPass<'_>) {
        if matches!(pass, HookPass::Stage(Stage::Update)) && !world.is_host() {
            world.each_running::<Tweening>(|world, nut| {
                let tween = world.at(nut.slot).get().and_then(|it: &Tweening| it.tween.clone());
                world.put_component::<Tweening>(nut, None);
                tween.into_iter().for_each(|tween| world.start_tween(nut, tween));
            });
            world.each_running::<Tweens>(World::advance_tweens);
        }
    }

    fn checkpoint(&self, _: &Snapshot) {}

    fn restore(_: &mut World, _: &()) {}

    fn hash(&self, _: &Snapshot, _: &mut StateHasher) {}
}

impl Context<'_> {
    /// Starts a tween on this nut. See [`Edit::tween`].
    pub fn tween(&mut self, tween: Tween) {
        self.edit(self.id()).tween(tween);
    }

    /// Ends this nut's tween of this name, or with `None` all of them. See [`Edit::stop_tweens`].
    pub fn stop_tweens(&mut self, name: Option<&str>) {
        self.edit(self.id()).stop_tweens(name);
    }
}

impl<N: ToNut> Edit<'_, N> {
    /// Starts a tween on it, in game time, which stands still while the nut is paused. The tween
    /// takes its properties from any older one, and replaces one of its own name.
    pub fn tween(self, tween: Tween) -> Self {
        self.with_world(|world, nut| world.start_tween(nut, tween))
    }

    /// Ends its tween of this name, or with `None` all of them. The properties stay as they are, and
    /// no message is sent.
    pub fn stop_tweens(self, name: Option<&str>) -> Self {
        let name = name.map(SmolStr::new);
        self.with_world(move |world, nut| {
            world.change_tweens(nut, |_, all| {
                all.retain(|it| name.as_ref().is_some_and(|name| it.name != *name))
            });
        })
    }
}

impl World {
    fn start_tween(&mut self, nut: NutId, tween: Tween) {
        match Running::new(self, nut, tween) {
            Ok(new) => self.change_tweens(nut, |_, all| {
                all.retain_mut(|old| old.give_way_to(&new));
                all.push(new);
            }),
            Err(error) => self.report_of(nut, error),
        }
    }

    fn advance_tweens(&mut self, nut: NutId) {
        self.change_tweens(nut, |world, all| {
            all.retain_mut(|tween| {
                let has_ended =
                    tween.advance(world, nut).map_err(|error| world.report_of(nut, error));
                if has_ended == Ok(true) && !tween.name.is_empty() {
                    world.edit(nut).send(TweenFinished { name: tween.name.to_string() });
                }
                has_ended == Ok(false)
            });
        });
    }

    /// Lends out a nut's tweens. It has the component only while it has any.
    fn change_tweens(&mut self, nut: NutId, change: impl FnOnce(&mut Self, &mut Vec<Running>)) {
        let own = self.snapshot.components.builtin_mut::<Tweens>().get_mut(nut.slot);
        let mut tweens = own.map(std::mem::take).unwrap_or_default();
        change(self, &mut tweens.all);
        let store = self.snapshot.components.builtin_mut();
        if tweens.all.is_empty() { store.remove(nut.slot) } else { store.insert(nut.slot, tweens) }
    }
}

//! [`AirlockNut`]: a trigger volume that streams a level in. It is an ordinary type of nut.

use super::Promise;
use crate::base::{Error, ErrorKind, NutId};
use crate::features::physics::PhysicsNut;
use crate::features::scenes::Subtree;
use crate::world::{Collision, Component, Context, Describe, Nut, World};
use scurry_assets::check_script_path;
use scurry_jobs::Priority;
use serde::{Deserialize, Deserializer, Serialize};

/// A trigger volume that loads a scene in the background when a body enters it, and can unload the
/// level behind. Its [`Airlock`] component says when the door may open.
///
/// It needs a `collisionShape`, and makes itself a static trigger. It fires once. Its paths start
/// from the airlock, or from the root if they begin with `/`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct AirlockNut {
    /// The .nut file to load.
    #[serde(deserialize_with = "file_path")]
    pub scene: String,
    /// The path of the nut that sets it off. If empty, any moving body on its `mask` does.
    pub visitor: String,
    /// The path of the nut that the scene goes under. If empty, that is the root.
    pub attach_to: String,
    /// The path of a nut to destroy at the sync point at which the scene goes live. The scene then
    /// takes its place, whatever `attachTo` says.
    pub unload: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    promise: Option<Promise>,
}

/// The public state of an [`AirlockNut`]. Poll it, or observe its
/// [`Changes::COMPONENTS`](crate::Changes::COMPONENTS).
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Airlock {
    /// The current stage.
    pub state: AirlockState,
    /// How much of the file is loaded, from 0 to 1.
    pub progress: f32,
    /// The root of the scene, once that is being attached.
    pub level: NutId,
}

/// The message that an [`AirlockNut`] and its parent get once its scene is live.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AirlockOpened {
    /// The airlock.
    pub airlock: NutId,
    /// The root of its scene.
    pub level: NutId,
}

/// The stages of an [`AirlockNut`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum AirlockState {
    /// Nothing has entered it yet.
    #[default]
    Waiting,
    /// A background job is reading the scene.
    Loading,
    /// The scene is being attached.
    Attaching,
    /// The scene is live, so the door may open.
    Open,
    /// The scene could not be loaded or attached, and the error has been reported.
    Failed,
}

impl Component for Airlock {}

/// Reads a path that is loaded later. A path from a script must stay within the project.
fn file_path<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let path = String::deserialize(deserializer)?;
    check_script_path(&path).map_err(serde::de::Error::custom)?;
    Ok(path)
}

impl AirlockNut {
    /// An airlock that loads this .nut file under the root, for any body that enters.
    pub fn new(scene: &str) -> Self {
        Self { scene: scene.into(), ..Self::default() }
    }

    /// The nut at the path that a property holds, or nothing if the path is empty.
    fn locate(cx: &Context, property: &str, path: &str) -> Result<Option<NutId>, Error> {
        if path.is_empty() {
            return Ok(None);
        }
        cx.find(path).map(|nut| Some(nut.id())).ok_or_else(|| {
            let cause = format!("there is no nut at \"{path}\"");
            Error::new(ErrorKind::BadProperty, &[&property, &cause])
        })
    }

    fn attach(&self, cx: &mut Context, scene: Subtree) -> Result<(), Error> {
        // The way ahead should open even if the level behind is gone already.
        let old = Self::locate(cx, "unload", &self.unload).unwrap_or_else(|error| {
            cx.report(error);
            None
        });
        let me = cx.id();
        let level = match old {
            Some(old) => cx.replace(old, scene),
            None => {
                let parent = Self::locate(cx, "attachTo", &self.attach_to)?;
                cx.attach(parent.unwrap_or(NutId::ROOT), scene)
            }
        };
        // This runs only if the attachment was accepted, and then at the same sync point.
        level.with_world(move |world, level| {
            let state = match world.is_attaching(level) {
                true => AirlockState::Attaching,
                false => AirlockState::Open,
            };
            world.edit(me).insert(Airlock { state, progress: 1.0, level });
            if state == AirlockState::Open {
                announce(world, me, level);
            }
        });
        Ok(())
    }

    fn is_visitor(&self, cx: &mut Context, nut: NutId) -> bool {
        match Self::locate(cx, "visitor", &self.visitor) {
            Ok(visitor) => visitor.is_none_or(|visitor| visitor == nut),
            // Only a warning, since the visitor may have died.
            Err(error) => {
                cx.report(Error::new(ErrorKind::FileHint, &[&error]));
                false
            }
        }
    }

    fn poll(&mut self, cx: &mut Context) {
        // An airlock that a scene file has caught in mid-load has no load, and starts over.
        self.promise.take_if(|promise| promise.is_taken());
        let load = || cx.instantiate_multithread(&self.scene, Priority::Normal);
        let promise = self.promise.get_or_insert_with(load);
        let (progress, outcome) = (promise.progress(), promise.take());
        cx.insert(Airlock { state: AirlockState::Loading, progress, level: NutId::NONE });
        let Some(outcome) = outcome else { return };
        self.promise = None;
        // An accepted attachment overwrites this state at the sync point.
        set_state(cx, AirlockState::Failed);
        if let Err(error) = outcome.and_then(|scene| self.attach(cx, scene)) {
            cx.report(error);
        }
    }
}

impl Nut for AirlockNut {
    type Base = PhysicsNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.help("scene", "The .nut file to load.");
        ty.help("visitor", "The path of the nut that sets it off. If empty, any moving body does.");
        ty.help("attachTo", "The path of the nut that the scene goes under. If empty, the root.");
        ty.help("unload", "The path of a nut that the scene replaces.");
    }

    fn clone_for_checkpoint(&self) -> Option<Self> {
        Some(self.clone())
    }

    fn ready(&mut self, cx: &mut Context) {
        if cx.get().is_some_and(|body: &PhysicsNut| !(body.is_static && body.trigger))
            && let Some(body) = cx.get_mut::<PhysicsNut>()
        {
            (body.is_static, body.trigger) = (true, true);
        }
        let is_lost = |level| cx.nut(level).is_none() && !cx.world().is_attaching(level);
        match cx.get::<Airlock>() {
            None => cx.insert(Airlock::default()),
            // A scene file does not hold a level that was still being attached.
            Some(airlock) if airlock.state == AirlockState::Attaching && is_lost(airlock.level) => {
                set_state(cx, AirlockState::Loading);
            }
            Some(_) => {}
        }
    }

    fn restored(&mut self, cx: &mut Context) {
        self.ready(cx);
    }

    fn collision_start(&mut self, cx: &mut Context, hit: &Collision) {
        let is_waiting = |airlock: &Airlock| airlock.state == AirlockState::Waiting;
        if cx.get().is_some_and(is_waiting) && self.is_visitor(cx, hit.other) {
            self.poll(cx);
        }
    }

    fn update(&mut self, cx: &mut Context) {
        let Some(&Airlock { state, level, .. }) = cx.get::<Airlock>() else { return };
        match state {
            AirlockState::Loading => self.poll(cx),
            AirlockState::Attaching if cx.nut(level).is_some() => {
                set_state(cx, AirlockState::Open);
                let me = cx.id();
                cx.defer(move |world| announce(world, me, level));
            }
            AirlockState::Attaching if !cx.world().is_attaching(level) => {
                set_state(cx, AirlockState::Failed)
            }
            _ => {}
        }
    }
}

fn set_state(cx: &mut Context, state: AirlockState) {
    if let Some(airlock) = cx.get_mut::<Airlock>() {
        airlock.state = state;
    }
}

/// An airlock may have gone with the level that it has unloaded.
fn announce(world: &mut World, airlock: NutId, level: NutId) {
    if world.nut(airlock).is_some() {
        world.announce(airlock, AirlockOpened { airlock, level });
    }
}

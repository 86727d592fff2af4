//! The traits that a game implements.

use super::{Blueprint, Describe, Hook, TypeInfo};
use crate::base::NutId;
use crate::world::{Changes, Context};
use glam::Vec3;
use scurry_profiling::Phase;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A game's own type of nut: its private state, and the hooks that the engine calls on it.
///
/// The fields that serde sees are the type's properties in a .nut file, and are part of the world's
/// hash. With `#[serde(default)]` a file may omit any of them, and otherwise must give all.
///
/// Hooks run on every core at once; [`Context`] says what they may read and change. A hook that a
/// type leaves out costs nothing.
///
/// ```
/// use scurry::prelude::*;
///
/// #[derive(Default, Serialize, Deserialize)]
/// #[serde(default)]
/// struct Spinner {
///     speed: f32,
/// }
///
/// impl Nut for Spinner {
///     type Base = MeshNut;
///
///     fn update(&mut self, cx: &mut Context) {
///         cx.rotate(Space::Local, Vec3::Y, self.speed * cx.dt());
///     }
/// }
/// ```
#[expect(unused_variables, reason = "the names are documentation")]
pub trait Nut: Default + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// A built-in type or another of the game's. The nut has its base's properties and counts as
    /// one of its kind, and the base's hook runs before its own.
    type Base: NutType;

    /// Says which messages the type receives, and gives its properties ranges and help.
    fn describe(ty: &mut Describe<Self>) {}

    /// A copy of these fields for a [checkpoint](crate::Engine::checkpoint), which is usually
    /// `Some(self.clone())`. With `None` they are copied through serde, and a rollback may reset the
    /// fields that serde skips to their defaults.
    fn clone_for_checkpoint(&self) -> Option<Self> {
        None
    }

    /// Runs once, after the nut has entered the tree and before any other hook. Children come
    /// before their parents, and global transforms are already right.
    fn ready(&mut self, cx: &mut Context) {
        cx.mark_absent::<Self>(Hook::Ready);
    }

    /// Runs in place of [`ready`](Self::ready) in a loaded game, and in a
    /// [restored](crate::Subtree::restored) subtree. A rollback runs no hook.
    fn restored(&mut self, cx: &mut Context) {
        cx.mark_absent::<Self>(Hook::Restored);
    }

    /// Runs before each physics step. A frame may hold none, or several.
    fn fixed_update(&mut self, cx: &mut Context) {
        cx.mark_absent::<Self>(Hook::FixedUpdate);
    }

    /// Runs once a frame.
    fn update(&mut self, cx: &mut Context) {
        cx.mark_absent::<Self>(Hook::Update);
    }

    /// Runs once a frame, and sees what every `update` did.
    fn late_update(&mut self, cx: &mut Context) {
        cx.mark_absent::<Self>(Hook::LateUpdate);
    }

    /// The nut's body has begun to touch or overlap another.
    fn collision_start(&mut self, cx: &mut Context, hit: &Collision) {
        cx.mark_absent::<Self>(Hook::CollisionStart);
    }

    /// The two bodies have parted, or the other nut is gone. Each start has one end.
    fn collision_end(&mut self, cx: &mut Context, hit: &Collision) {
        cx.mark_absent::<Self>(Hook::CollisionEnd);
    }

    /// A nut that this one [observes](Context::observe) has changed in these ways.
    fn observed(&mut self, cx: &mut Context, nut: NutId, changes: Changes) {}

    /// The last hook of a nut that was ready. It can still read itself, but others cannot find it.
    fn destroyed(&mut self, cx: &mut Context) {
        cx.mark_absent::<Self>(Hook::Destroyed);
    }
}

/// Handles messages of the type `M`. Name each in [`Nut::describe`].
///
/// A nut handles its messages one at a time, in the order they were sent, and reads back its own
/// changes. So a nut that several others compete for should make the decision itself:
///
/// ```
/// use scurry::prelude::*;
///
/// struct Buy(u32);
///
/// #[derive(Default, Serialize, Deserialize)]
/// struct Purse {
///     gold: u32,
/// }
///
/// impl Nut for Purse {
///     type Base = PlainNut;
///
///     fn describe(ty: &mut Describe<Self>) {
///         ty.receives::<Buy>();
///     }
/// }
///
/// impl Receive<Buy> for Purse {
///     fn receive(&mut self, _: &mut Context, Buy(price): &Buy) {
///         self.gold = self.gold.checked_sub(*price).unwrap_or(self.gold);
///     }
/// }
/// ```
pub trait Receive<M>: Nut {
    /// Runs at the sync point after the message was sent.
    fn receive(&mut self, cx: &mut Context, message: &M);
}

/// Data on a nut that other nuts can read, unlike the fields of a [`Nut`].
#[expect(unused_variables, reason = "the names are documentation")]
pub trait Component:
    Clone + Default + Serialize + DeserializeOwned + Send + Sync + 'static
{
    /// Gives the component's properties ranges and help.
    fn describe(ty: &mut Describe<Self>) {}

    /// Runs on the thread that has read the component from a file. It is the place to fill a cache
    /// that would otherwise hold up a frame.
    fn on_load(&self) {}
}

/// Any type of nut: a built-in one, or a [`Nut`].
#[expect(private_bounds, reason = "how a type is stored is no part of the API")]
pub trait NutType: Blueprint {}

impl<T: Nut> NutType for T {}

/// The parts of a frame in which hooks and tasks run. A sync point follows each.
///
/// ```text
/// First > [ FixedUpdate > Physics ]* > Update > LateUpdate > Last
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Before each physics step.
    FixedUpdate,
    /// Once a frame.
    Update,
    /// Once a frame, after `Update`.
    LateUpdate,
    /// For tasks alone: once a frame, as soon as it has its input. `"streaming"` runs here.
    First,
    /// For tasks alone: after each `FixedUpdate`. `"characters"` and then `"physics"` run here.
    Physics,
    /// For tasks alone: once a frame, just before the world is drawn.
    Last,
}

impl Stage {
    pub(crate) const COUNT: usize = Self::Last as usize + 1;

    /// The stages that call a hook. They are declared first, so `stage as usize` is an index here.
    pub(crate) const HOOKED: [Self; 3] = [Self::FixedUpdate, Self::Update, Self::LateUpdate];

    /// The phase of `--report` that the stage's time counts toward.
    pub(crate) fn phase(self) -> Phase {
        match self {
            Self::First => Phase::Sync,
            Self::FixedUpdate => Phase::FixedUpdate,
            Self::Physics => Phase::Physics,
            Self::Update => Phase::Update,
            Self::LateUpdate | Self::Last => Phase::LateUpdate,
        }
    }

    pub(crate) fn hook(self) -> Option<Hook> {
        [Hook::FixedUpdate, Hook::Update, Hook::LateUpdate].get(self as usize).copied()
    }
}

/// A contact, as one of its two nuts sees it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Collision<'a> {
    /// The other nut, which may be gone by now.
    pub other: NutId,
    /// Its name, even if it is gone.
    pub other_name: &'a str,
    /// Its type, even if it is gone.
    pub other_type: &'a TypeInfo,
    /// Where the two touched, in world space. Meaningful at a start.
    pub point: Vec3,
    /// The other's surface normal there, which points toward this nut. Meaningful at a start.
    pub normal: Vec3,
    /// How hard they hit, in newton seconds.
    pub impulse: f32,
    /// Whether either is a trigger, so that they overlap and do not push.
    pub trigger: bool,
}

impl Collision<'_> {
    /// Whether the other nut is a `T`, or is based on one.
    pub fn other_is<T: NutType>(&self) -> bool {
        self.other_type.is::<T>()
    }
}

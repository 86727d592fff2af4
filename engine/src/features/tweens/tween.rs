//! [`Tween`]: a tween as Rust, Lua and files describe it.

use super::Ease;
use glam::{Quat, Vec2, Vec3, Vec4};
use scurry_animation::OneOrMany;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use std::collections::BTreeMap;

/// The shortest tween that may repeat, which bounds the rounds of one long frame.
pub(super) const MIN_ROUND: f32 = 1e-3;

/// Moves properties of one nut over time, in steps that follow each other or run together.
///
/// ```
/// # use scurry::prelude::*;
/// use scurry::{Ease, Tween};
///
/// fn open(cx: &mut Context) {
///     let rise = Tween::by("position", Vec3::Y * 3.0, 1.5).ease(Ease::OutCubic);
///     cx.tween(rise.with(Tween::to("tint", Vec3::X, 0.5)).then(Tween::wait(2.0)).name("open"));
/// }
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[must_use]
pub struct Tween {
    pub(super) steps: Vec<Step>,
    pub(super) name: SmolStr,
    pub(super) times: Option<u32>,
    #[serde(rename = "loop")]
    pub(super) is_looping: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Step {
    pub to: BTreeMap<SmolStr, TweenValue>,
    pub by: BTreeMap<SmolStr, TweenValue>,
    pub from: BTreeMap<SmolStr, TweenValue>,
    pub seconds: f32,
    pub ease: Ease,
    /// Whether it starts with the step before it, and not when all before it have ended.
    pub together: bool,
}

/// A number, a vector, a colour or a rotation. One number stands for all of a vector's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TweenValue(OneOrMany<f32>);

impl Tween {
    /// Moves a property to a value. Any that holds numbers will do, by its name in a file, and so
    /// will `"rotation"`. That, like any property that is a [`Quat`], turns the short way.
    pub fn to(property: &str, value: impl Into<TweenValue>, seconds: f32) -> Self {
        Self::of(Step { to: [(property.into(), value.into())].into(), seconds, ..Step::default() })
    }

    /// Moves a property by an amount, from where it is when this step starts.
    pub fn by(property: &str, amount: impl Into<TweenValue>, seconds: f32) -> Self {
        Self::of(Step { by: [(property.into(), amount.into())].into(), seconds, ..Step::default() })
    }

    /// Lets time pass.
    pub fn wait(seconds: f32) -> Self {
        Self::of(Step { seconds, ..Step::default() })
    }

    fn of(step: Step) -> Self {
        Self { steps: vec![step], ..Self::default() }
    }

    /// Has its last step start from a value, and not from where the property is.
    pub fn from(mut self, value: impl Into<TweenValue>) -> Self {
        if let Some(Step { to, by, from, .. }) = self.steps.last_mut() {
            from.extend(to.keys().chain(by.keys()).next().cloned().zip(Some(value.into())));
        }
        self
    }

    /// Sets the easing of its last step.
    pub fn ease(mut self, ease: Ease) -> Self {
        self.steps.last_mut().into_iter().for_each(|step| step.ease = ease);
        self
    }

    /// Adds the steps of another, which start when all of its own have ended.
    pub fn then(mut self, next: Self) -> Self {
        self.steps.extend(next.steps);
        self
    }

    /// Adds the steps of another, the first of which starts with its own last one.
    pub fn with(self, mut other: Self) -> Self {
        other.steps.first_mut().into_iter().for_each(|step| step.together = true);
        self.then(other)
    }

    /// Names it. Its nut then gets [`TweenFinished`](crate::TweenFinished) at its end.
    pub fn name(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Plays all of it this many times.
    pub fn times(self, times: u32) -> Self {
        Self { times: Some(times), ..self }
    }

    /// Plays it until it is stopped.
    pub fn looping(self) -> Self {
        Self { is_looping: true, ..self }
    }

    /// The names of the properties that it moves.
    pub(crate) fn properties(&self) -> impl Iterator<Item = &SmolStr> {
        self.steps.iter().flat_map(|step| step.to.keys().chain(step.by.keys()))
    }

    /// Says what is wrong with it, whatever its nut.
    pub(crate) fn check(&self) -> Result<(), &'static str> {
        let seconds = || self.steps.iter().map(|step| step.seconds);
        let mut values =
            self.steps.iter().flat_map(|it| [&it.to, &it.by, &it.from]).flat_map(BTreeMap::values);
        let has_stray = |Step { to, by, from, .. }: &Step| {
            from.keys().any(|name| !to.contains_key(name) && !by.contains_key(name))
        };
        let repeats = self.is_looping || self.times > Some(1);
        Err(if seconds().any(|it| it < 0.0) || !seconds().sum::<f32>().is_finite() {
            "its seconds must be finite, and 0 or more"
        } else if self.steps.iter().any(has_stray) {
            "each property in \"from\" must be in \"to\" or \"by\" as well"
        } else if values.any(|value| value.vector().is_none()) {
            "a value must be one to four finite numbers"
        } else if self.times == Some(0) || (repeats && seconds().all(|it| it < MIN_ROUND)) {
            "it must play at least once, and to repeat it must have a step of 0.001 seconds"
        } else {
            return Ok(());
        })
    }
}

impl TweenValue {
    /// Its numbers, unless it has too many, none, or one that is not finite.
    pub(super) fn vector(&self) -> Option<Vec4> {
        let vector = match self.0[..] {
            [all] => Vec4::splat(all),
            [x, y] => Vec4::new(x, y, 0.0, 0.0),
            [x, y, z] => Vec4::new(x, y, z, 0.0),
            [x, y, z, w] => Vec4::new(x, y, z, w),
            _ => return None,
        };
        vector.is_finite().then_some(vector)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }
}

impl From<f32> for TweenValue {
    fn from(number: f32) -> Self {
        Self(OneOrMany(vec![number]))
    }
}

macro_rules! from_vectors {
    ($($type:ty),*) => {$(
        impl From<$type> for TweenValue {
            fn from(value: $type) -> Self {
                Self(OneOrMany(value.to_array().into()))
            }
        }
    )*};
}
from_vectors!(Vec2, Vec3, Vec4, Quat);

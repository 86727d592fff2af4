//! A value that changes over a particle's life.

use std::ops::{Add, Mul};

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};

/// Values at even steps from a particle's birth to its death, joined by straight lines. In a file
/// it is a list of them, or one value.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Curve<T>(Vec<T>);

impl<T: Copy + Add<Output = T> + Mul<f32, Output = T>> Curve<T> {
    /// The value after this share of a life.
    pub fn at(&self, progress: f32) -> T {
        sample(&self.0, progress)
    }
}

/// Interpolates between evenly spaced values, of which there is at least one.
#[inline]
pub(super) fn sample<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(
    keys: &[T],
    progress: f32,
) -> T {
    let last = keys.len() - 1;
    let place = progress.clamp(0.0, 1.0) * last as f32;
    let (before, share) = (place as usize, place.fract());
    keys[before] * (1.0 - share) + keys[last.min(before + 1)] * share
}

impl<T, const N: usize> From<[T; N]> for Curve<T> {
    fn from(values: [T; N]) -> Self {
        const { assert!(N > 0, "a curve has at least one value") };
        Self(values.into())
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Curve<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected one value, or a list of them from birth to death")]
        enum Written<T> {
            One(T),
            List(Vec<T>),
        }
        match Written::deserialize(deserializer)? {
            Written::One(value) => Ok(Self(vec![value])),
            Written::List(values) if values.is_empty() => Err(Error::invalid_length(0, &"a value")),
            Written::List(values) => Ok(Self(values)),
        }
    }
}

//! The ways in which a file may spell a list, a number or a flag.

use std::ops::Deref;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// A list, which a file may also spell as its only item.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Spelling<T>", bound(deserialize = "T: Deserialize<'de> + FromStr"))]
pub struct OneOrMany<T>(pub Vec<T>);

/// A number, or a flag as 0 or 1.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Item<f32>")]
pub(crate) struct NumberOrFlag(pub f32);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number or a name, or a list of those")]
enum Spelling<T> {
    Many(Vec<Item<T>>),
    One(Item<T>),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number, true or false")]
enum Item<T> {
    Plain(T),
    Flag(bool),
    Quoted(SmolStr),
}

impl<T: FromStr> Item<T> {
    fn value(self) -> Result<T, String> {
        match self {
            Self::Plain(value) => Ok(value),
            Self::Flag(flag) => Err(format!("expected a number or a name, found {flag}")),
            Self::Quoted(text) => {
                text.trim().parse().or(Err(format!("expected a number, found {text:?}")))
            }
        }
    }
}

impl<T: FromStr> TryFrom<Spelling<T>> for OneOrMany<T> {
    type Error = String;

    fn try_from(spelling: Spelling<T>) -> Result<Self, String> {
        match spelling {
            Spelling::Many(items) => items.into_iter().map(Item::value).collect(),
            Spelling::One(item) => item.value().map(|only| vec![only]),
        }
        .map(Self)
    }
}

impl TryFrom<Item<f32>> for NumberOrFlag {
    type Error = String;

    fn try_from(item: Item<f32>) -> Result<Self, String> {
        match item {
            Item::Flag(flag) => Ok(Self(flag.into())),
            Item::Quoted(text) if let Ok(flag) = text.parse::<bool>() => Ok(Self(flag.into())),
            other => Some(other.value()?)
                .filter(|it| it.is_finite())
                .map(Self)
                .ok_or_else(|| "expected a finite number".into()),
        }
    }
}

impl<T> Default for OneOrMany<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for OneOrMany<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

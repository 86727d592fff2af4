//! How a handle is serialised, and how serde finds the cache that resolves its path.
//!
//! The thread-locals here are empty outside [`Assets::scope`] and its variants.

use std::cell::RefCell;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::handle::State;
use super::resource::{Inline, SerdeName, noun};
use super::{Assets, Handle, Loans, Resource, StandIns, embed, load_detached, loans, revision};
use crate::json::{LenientKeys, caused_by};
use crate::{check_script_path, scoped};

thread_local! {
    static CURRENT: RefCell<Option<Scope>> = const { RefCell::new(None) };
}

#[derive(Clone)]
struct Scope {
    assets: Assets,
    on_failure: OnFailure,
}

/// How a scope treats a path that fails to load.
#[derive(Clone)]
enum OnFailure {
    Refuse,
    /// Gives a placeholder, and adds the error to the cache's warnings.
    Warn,
    /// Gives a placeholder, and adds the error to this list.
    Note(StandIns),
}

impl Scope {
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        scoped(&CURRENT, self, work)
    }
}

impl Assets {
    /// Runs `work`, during which handles that this thread deserialises are loaded from this cache.
    ///
    /// Scopes nest. Outside any, only built-in paths and inline objects can be deserialised.
    pub fn scope<R>(&self, work: impl FnOnce() -> R) -> R {
        Scope { assets: self.clone(), on_failure: OnFailure::Refuse }.run(work)
    }

    /// A [`scope`](Self::scope) in which handles come from
    /// [`load_or_placeholder`](Self::load_or_placeholder).
    pub fn scope_with_placeholders<R>(&self, work: impl FnOnce() -> R) -> R {
        Scope { assets: self.clone(), on_failure: OnFailure::Warn }.run(work)
    }

    /// As [`scope_with_placeholders`](Self::scope_with_placeholders), but each load error goes to
    /// `stand_ins` and not among the warnings, so that the caller can add the path's line.
    pub fn scope_with_stand_ins<R>(&self, stand_ins: &StandIns, work: impl FnOnce() -> R) -> R {
        Scope { assets: self.clone(), on_failure: OnFailure::Note(stand_ins.clone()) }.run(work)
    }

    /// A [`scope`](Self::scope) in which a serialised handle deserialises as the same handle, even
    /// if it has no path. The serialised data means nothing outside the scope.
    pub fn round_trip<R>(&self, work: impl FnOnce() -> R) -> R {
        Loans::of_pathless().scope(|| self.scope(work))
    }
}

impl<T: Resource> Serialize for Handle<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let name = SerdeName::<T>::TEXT;
        let (value, state) = revision::contents(self);
        let path = self.path().filter(|_| state != State::Edited || embed::keeps_paths());
        // Loading a placeholder's path would fail, so a round trip lends placeholders too.
        if let Some(lent) = loans::lend_if(self, state != State::Loaded || path.is_none()) {
            return serializer.serialize_newtype_struct(name, &lent);
        }
        if let Some(path) = path {
            return serializer.serialize_newtype_struct(name, path);
        }
        match serializer.is_human_readable().then(|| embed::mark(self)).flatten() {
            Some(mark) => serializer.serialize_newtype_struct(name, &mark),
            None => serializer.serialize_newtype_struct(name, &Inline(&*value)),
        }
    }
}

impl<'de, T: Resource> Deserialize<'de> for Handle<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(SerdeName::<T>::TEXT, PathOrObject(PhantomData))
    }
}

struct PathOrObject<T>(PhantomData<T>);

impl<'de, T: Resource> Visitor<'de> for PathOrObject<T> {
    type Value = Handle<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the path of a {}", noun::<T>())
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Handle<T>, D::Error> {
        inner.deserialize_any(self)
    }

    fn visit_str<E: serde::de::Error>(self, path: &str) -> Result<Handle<T>, E> {
        if let Some(handle) = Loans::reclaim(path) {
            return Ok(handle);
        } else if let Some(shared) = embed::shared(path) {
            return shared.map_err(|error| caused_by(&error));
        }
        check_script_path(path).map_err(E::custom)?;
        match CURRENT.with_borrow(Option::clone) {
            Some(Scope { assets, on_failure }) => match on_failure {
                OnFailure::Refuse => assets.load(path),
                OnFailure::Warn => assets.load_or_placeholder(path),
                OnFailure::Note(stand_ins) => {
                    assets.load_or_report(path, |error| stand_ins.note(path, error))
                }
            },
            None => load_detached(path),
        }
        .map_err(|error| caused_by(&error))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Handle<T>, A::Error> {
        T::read_inline(LenientKeys::new(map)).map(Handle::new)
    }
}

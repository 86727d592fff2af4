//! How a handle is written in a file, and how serde finds the cache that resolves it.
//!
//! It owns the thread-local of [`Assets::scope`], which is empty whenever no scope is running.

use std::cell::RefCell;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::cache::load_detached;
use crate::json::{Respelled, caused_by};
use crate::{AssetError, Assets, Handle, Resource};

thread_local! {
    static CURRENT: RefCell<Option<Assets>> = const { RefCell::new(None) };
}

impl Assets {
    /// Runs `work`, during which handles that this thread deserialises are loaded from this cache.
    ///
    /// Scopes nest. Outside any, only built-in paths and inline objects can be deserialised.
    pub fn scope<R>(&self, work: impl FnOnce() -> R) -> R {
        /// Puts the outer scope back, after a panic too.
        struct Restore(Option<Assets>);

        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0.take());
            }
        }

        let _outer: Restore = Restore(CURRENT.replace(Some(self.clone())));
        work()
    }
}

impl<T: Resource> Serialize for Handle<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.faithful_path() {
            Some(path) => serializer.serialize_newtype_struct(T::SERDE_NAME, path),
            None => serializer.serialize_newtype_struct(T::SERDE_NAME, &Inline(&*self.get())),
        }
    }
}

struct Inline<'a, T>(&'a T);

impl<T: Resource> Serialize for Inline<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.write_inline(serializer)
    }
}

impl<'de, T: Resource> Deserialize<'de> for Handle<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(T::SERDE_NAME, PathOrObject(PhantomData))
    }
}

struct PathOrObject<T>(PhantomData<T>);

impl<'de, T: Resource> Visitor<'de> for PathOrObject<T> {
    type Value = Handle<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the path of a {}", T::NOUN)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Handle<T>, D::Error> {
        inner.deserialize_any(self)
    }

    fn visit_str<E: serde::de::Error>(self, path: &str) -> Result<Handle<T>, E> {
        match CURRENT.with_borrow(Option::clone) {
            Some(assets) => assets.load(path),
            None => load_detached(path),
        }
        .map_err(|error: AssetError| caused_by(&error))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Handle<T>, A::Error> {
        T::read_inline(Respelled::new(map)).map(Handle::new)
    }
}

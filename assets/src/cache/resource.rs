//! The trait that lets a type be cached, and named in files.

use std::marker::PhantomData;

use serde::de::Error;
use serde::{Deserializer, Serialize, Serializer};

use super::Source;
use crate::{AssetError, ErrorKind};

/// A type that is loaded from a file once and shared through a [`Handle`](crate::Handle).
///
/// Implementing it is all that a game's own type needs. A `Handle` of it is then a path in a .nut
/// file, is cached, and is reloaded when its file changes.
///
/// ```
/// # use scurry_assets::{AssetError, Assets, Resource, Source};
/// struct Dialogue(Vec<String>);
///
/// impl Resource for Dialogue {
///     const NAME: &str = "Dialogue";
///
///     fn load(source: &mut Source) -> Result<Self, AssetError> {
///         Ok(Self(source.text()?.lines().map(String::from).collect()))
///     }
/// }
/// ```
pub trait Resource: Sized + Send + Sync + 'static {
    /// The type's name in messages and tools, in up to 56 bytes: `"Mesh"`.
    const NAME: &'static str;

    /// The values that need no file, each with its path: `builtin:` and a name in lower case.
    const BUILTINS: &'static [Builtin<Self>] = &[];

    /// If set, every failure to load this type is of this kind.
    #[doc(hidden)]
    const ERROR_KIND: Option<ErrorKind> = None;

    /// Builds the resource from its file, on the first thread that asks for it. A panic here is a
    /// failed load.
    fn load(source: &mut Source<'_>) -> Result<Self, AssetError>;

    /// The substitute for a resource that a file names but that fails to load. With `None`, the
    /// file that names it fails too.
    fn placeholder() -> Option<Self> {
        None
    }

    /// Writes a value that has no path. By default it is written as `null`.
    fn write_inline<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_none()
    }

    /// Reads an object that is written in place of a path. By default it is refused.
    fn read_inline<'de, D: Deserializer<'de>>(_object: D) -> Result<Self, D::Error> {
        let noun = noun::<Self>();
        Err(Error::custom(format_args!("expected the path of a {noun}, found an object")))
    }

    /// Called on each cached resource after a hot reload. Returns whether the resource holds a
    /// handle whose identity is in the sorted list `changed`, and so counts as changed itself.
    #[doc(hidden)]
    fn after_reload(&self, _changed: &[usize]) -> bool {
        false
    }
}

/// A path that starts with `builtin:`, and the constructor of its value.
pub type Builtin<T> = (&'static str, fn() -> T);

/// Serialises a resource by value, through [`Resource::write_inline`].
pub(crate) struct Inline<'a, T>(pub &'a T);

impl<T: Resource> Serialize for Inline<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.write_inline(serializer)
    }
}

/// The type's name in lower case, for messages.
pub(crate) fn noun<T: Resource>() -> String {
    T::NAME.to_lowercase()
}

/// Joins `scurry::` and a resource's name at compile time, as serde needs.
pub(crate) struct SerdeName<T>(PhantomData<T>);

impl<T: Resource> SerdeName<T> {
    const PREFIX: &'static [u8] = b"scurry::";

    const BYTES: &'static [u8; 64] = &{
        assert!(T::NAME.len() <= 56, "a resource's NAME may have up to 56 bytes");
        let mut bytes = [0; 64];
        let (prefix, rest) = bytes.split_at_mut(Self::PREFIX.len());
        prefix.copy_from_slice(Self::PREFIX);
        rest.split_at_mut(T::NAME.len()).0.copy_from_slice(T::NAME.as_bytes());
        bytes
    };

    /// The newtype name under which a handle passes through serde: `scurry::Mesh`.
    pub const TEXT: &'static str =
        match str::from_utf8(Self::BYTES.split_at(Self::PREFIX.len() + T::NAME.len()).0) {
            Ok(text) => text,
            Err(_) => panic!("two strings make a string"),
        };
}

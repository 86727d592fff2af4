//! What a type must provide to be cached, and what its loader is given. A loader runs on the thread
//! that first asks for the file, with no lock held.

use std::borrow::Cow;
use std::mem;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserializer, Serializer};

use crate::json::{self, Document, Node};
use crate::{AssetError, ErrorKind};

/// A type that is loaded from a file and shared: [`Mesh`](crate::Mesh),
/// [`Material`](crate::Material), [`Shape`](crate::Shape) or [`Scene`](crate::Scene).
pub trait Resource: Format {}

impl<T: Format> Resource for T {}

/// The workings of a [`Resource`]. It is not exported, so it can grow with the formats.
pub trait Format: Sized + Send + Sync + 'static {
    /// The newtype name under which a handle passes through serde.
    const SERDE_NAME: &'static str;
    /// What a message calls the type.
    const NOUN: &'static str;
    /// The kind that every failure to load the type has, in place of its own.
    const ERROR_KIND: Option<ErrorKind> = None;
    /// The values that need no file, each with its path in lower case.
    const BUILTINS: &'static [Builtin<Self>] = &[];

    /// Makes the resource from its file.
    fn decode(source: &mut Source<'_>) -> Result<Self, AssetError>;

    /// Writes a value that no path stands for.
    fn write_inline<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_none()
    }

    /// Reads an object that stands where a path could.
    fn read_inline<'de, D: Deserializer<'de>>(_object: D) -> Result<Self, D::Error> {
        Err(Error::custom(format_args!("expected the path of a {}, found an object", Self::NOUN)))
    }
}

/// A path that starts with `builtin:`, and what makes its value.
pub type Builtin<T> = (&'static str, fn() -> T);

/// A file on its way to becoming a resource.
pub struct Source<'a> {
    /// The file's path in its project.
    pub file: &'a str,
    /// Its contents, which the loader may take.
    pub bytes: Vec<u8>,
    /// What is amiss but does not stop the load.
    pub warnings: Vec<AssetError>,
}

impl Source<'_> {
    /// Takes the contents and parses them as JSON.
    pub fn document(&mut self) -> Result<Document, AssetError> {
        Document::from_bytes(self.file, Cow::Owned(mem::take(&mut self.bytes)))
    }

    /// Takes the contents and reads them as a JSON object, warning of each unknown property.
    pub fn object<T: DeserializeOwned>(&mut self) -> Result<T, AssetError> {
        /// A file with more is not of this type at all, and the first few show that.
        const MAX_WARNINGS: usize = 16;

        let document: Document = self.document()?;
        let root: Node<'_> = document.root();
        let fields: &[&str] = json::field_names::<T>().unwrap_or_default();
        let is_known = |key: &str| fields.iter().any(|field: &&str| json::same_name(field, key));
        for (key, value) in root.entries().into_iter().flatten() {
            if !is_known(key) && self.warnings.len() < MAX_WARNINGS {
                self.warnings.push(value.error(json::unknown("property", key, fields)));
            }
        }
        root.read_layer()
    }
}

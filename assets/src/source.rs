//! What a loader is given: its file, and a way to the others that it needs. It notes all that the
//! loader reads, which is how a reload knows what depends on a file.

use std::path::PathBuf;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use crate::cache::{AnySlot, Origin};
use crate::json::{self, Document, Node};
use crate::limits::MAX_RESOURCE_BYTES;
use crate::locate::Located;
use crate::pack::Pack;
use crate::path::{beside, split_fragment};
use crate::{AssetError, Assets, ErrorKind, Handle, Resource, text, version};

/// A file with more is not of its type at all, and the first few show that.
const MAX_WARNINGS: usize = 16;

/// A file on its way to becoming a [`Resource`].
pub struct Source<'a> {
    assets: &'a Assets,
    file: &'a Located,
    bytes_read: u64,
    warnings: usize,
    pub(crate) trail: Trail,
}

/// What a loader has touched.
#[derive(Default)]
pub(crate) struct Trail {
    /// The files that it read or looked for.
    pub files: Vec<PathBuf>,
    /// What it inherits from the resources that it was made from.
    pub origin: Origin,
    /// Those resources.
    pub used: Vec<Arc<dyn AnySlot>>,
    /// The path of one that could not be loaded.
    pub failed: Option<String>,
}

impl<'a> Source<'a> {
    pub(crate) fn new(assets: &'a Assets, file: &'a Located) -> Self {
        let trail = Trail { files: vec![file.on_disk.clone()], ..Trail::default() };
        Self { assets, file, bytes_read: 0, warnings: 0, trail }
    }

    /// The file's path in its project: `./Resources/intro.txt`.
    pub fn path(&self) -> &'a str {
        split_fragment(&self.file.path).0
    }

    /// Reads the file.
    pub fn bytes(&mut self) -> Result<Vec<u8>, AssetError> {
        if let Some((kind, index)) = self.fragment() {
            return Err(self.error(format!("#{kind}/{index} cannot be loaded as this type")));
        }
        self.read_located(self.file)
    }

    /// Reads the file as text: UTF-8, or what its byte-order mark says. A stray byte is an error.
    pub fn text(&mut self) -> Result<String, AssetError> {
        text::decode(self.path(), &self.bytes()?)
    }

    /// Reads the file as JSON, as leniently as a .nut file. An unknown property is a warning, and
    /// the handles in it are loaded.
    pub fn json<T: DeserializeOwned>(&mut self) -> Result<T, AssetError> {
        let document = self.document()?;
        self.interpret(document.root())
    }

    /// As [`json`](Self::json), but first refuses a file whose `"version"` is above `newest`.
    pub fn versioned_json<T: DeserializeOwned>(&mut self, newest: u32) -> Result<T, AssetError> {
        let document = self.document()?;
        version::check_version(document.root(), newest)?;
        self.interpret(document.root())
    }

    /// The project path of `name`, which is relative to this file's folder.
    pub fn beside(&self, name: &str) -> String {
        beside(self.path(), name)
    }

    /// Reads another file of the project. When that changes, this resource is reloaded.
    pub fn read(&mut self, path: &str) -> Result<Vec<u8>, AssetError> {
        let file = self.locate(path)?;
        self.read_located(&file)
    }

    /// The value of another resource. When that is reloaded, so is this one.
    pub fn value<T: Resource>(&mut self, path: &str) -> Result<Arc<T>, AssetError> {
        let handle = self.assets.attempt(path).map_err(|failure| {
            self.trail.origin.files.extend(failure.files);
            self.trail.origin.uses.push(failure.path.clone());
            self.trail.failed = Some(failure.path);
            *failure.error
        })?;
        self.trail.origin.inherit(&*handle.0);
        self.trail.used.push(handle.0.clone());
        Ok(handle.get())
    }

    /// A handle to keep, of another resource or else of its placeholder.
    pub fn handle<T: Resource>(&self, path: &str) -> Result<Handle<T>, AssetError> {
        self.assets.load_or_placeholder(path)
    }

    /// An error that names this file. [`AssetError::at_line`] adds a line.
    pub fn error(&self, message: impl Into<String>) -> AssetError {
        AssetError::new(ErrorKind::Malformed, self.path(), message)
    }

    /// Reports a flaw that does not stop the load. Only a file's first 16 are kept.
    pub fn warn(&mut self, flaw: AssetError) {
        self.warnings += 1;
        if self.warnings <= MAX_WARNINGS {
            self.assets.warn_once(flaw, None);
        }
    }

    /// Keeps the resource of the last [`value`](Self::value) in memory as long as this one.
    pub(crate) fn keep_last_used(&mut self) {
        self.trail.origin.kept = self.trail.used.last().cloned();
    }

    /// The pack that the file is in, unless it is on the disk.
    pub(crate) fn pack(&self) -> Option<&'a Pack> {
        self.file.pack.as_deref()
    }

    /// The path with its fragment.
    pub(crate) fn full_path(&self) -> &'a str {
        &self.file.path
    }

    /// The kind and the number of what the path names inside a model.
    pub(crate) fn fragment(&self) -> Option<(&'a str, usize)> {
        split_fragment(&self.file.path).1
    }

    pub(crate) fn document(&mut self) -> Result<Document, AssetError> {
        Document::from_text(self.path(), self.text()?)
    }

    /// Finds a file, whose coming or changing will reload this resource.
    pub(crate) fn locate(&mut self, path: &str) -> Result<Located, AssetError> {
        let found = self.assets.locator().locate(path);
        self.trail.files.push(match &found {
            Ok(file) => file.on_disk.clone(),
            Err(_) => self.assets.locator().guess(path).on_disk,
        });
        found
    }

    /// Whether `path` leads anywhere.
    pub(crate) fn exists(&self, path: &str) -> bool {
        self.assets.locator().locate(path).is_ok()
    }

    pub(crate) fn read_located(&mut self, file: &Located) -> Result<Vec<u8>, AssetError> {
        if !std::ptr::eq(file, self.file)
            && let Some(warning) = &file.warning
        {
            self.warn(warning.clone());
        }
        let bytes = self.assets.read(file)?;
        self.bytes_read += bytes.len() as u64;
        if self.bytes_read > MAX_RESOURCE_BYTES {
            let limit = MAX_RESOURCE_BYTES >> 20;
            return Err(self.error(format!("its files together pass the limit of {limit} MiB")));
        }
        Ok(bytes)
    }

    fn interpret<T: DeserializeOwned>(&mut self, root: Node<'_>) -> Result<T, AssetError> {
        if let Some(fields) = json::field_names::<T>() {
            let is_known = |key| {
                let mut known = fields.iter().chain(&["version", "$schema"]);
                known.any(|field| json::same_name(field, key))
            };
            let entries = root.entries().into_iter().flatten();
            let strangers = entries.filter(|(key, _)| !is_known(key));
            for (key, value) in strangers.take(MAX_WARNINGS) {
                self.warn(value.error(json::unknown("property", key, fields)));
            }
        }
        root.read_layer()
    }
}

//! A loader's access to its file, and to the other files and resources that it needs. Every access
//! is recorded, which is how hot reload knows the dependants of a file.

use std::path::PathBuf;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::{AnySlot, Assets, Handle, Origin, Resource};
use crate::json::{self, Document, Node};
use crate::limits::MAX_RESOURCE_BYTES;
use crate::path::{beside, split_fragment};
use crate::vfs::{Located, Pack};
use crate::{AssetError, ErrorKind, text, version};

/// Warnings kept for one file. A file with more is of the wrong type, and the first few show that.
const MAX_WARNINGS: usize = 16;

/// The file from which a [`Resource`] is being loaded.
pub struct Source<'a> {
    assets: &'a Assets,
    file: &'a Located,
    bytes_read: u64,
    warnings: usize,
    pub(crate) dependencies: Dependencies,
}

/// The files and resources that a loader has accessed.
#[derive(Default)]
pub(crate) struct Dependencies {
    /// The files that the loader read or looked for.
    pub files: Vec<PathBuf>,
    /// The provenance inherited from the resources in `used`.
    pub origin: Origin,
    /// The resources whose values the loader read.
    pub used: Vec<Arc<dyn AnySlot>>,
    /// The path of a needed resource that failed to load.
    pub failed: Option<String>,
}

impl<'a> Source<'a> {
    pub(crate) fn new(assets: &'a Assets, file: &'a Located) -> Self {
        let dependencies =
            Dependencies { files: vec![file.on_disk.clone()], ..Dependencies::default() };
        Self { assets, file, bytes_read: 0, warnings: 0, dependencies }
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

    /// Reads the file as UTF-8, or as its byte-order mark says. An invalid byte is an error.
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

    /// Reads another file of the project. A change to that file reloads this resource.
    pub fn read(&mut self, path: &str) -> Result<Vec<u8>, AssetError> {
        let file = self.locate(path)?;
        self.read_located(&file)
    }

    /// The value of another resource. Reloading that resource reloads this one too.
    pub fn value<T: Resource>(&mut self, path: &str) -> Result<Arc<T>, AssetError> {
        let handle = self.assets.try_load(path).map_err(|failure| {
            self.dependencies.origin.files.extend(failure.files);
            self.dependencies.origin.uses.push(failure.path.clone());
            self.dependencies.failed = Some(failure.path);
            *failure.error
        })?;
        self.dependencies.origin.inherit(&*handle.0);
        self.dependencies.used.push(handle.0.clone());
        Ok(handle.get())
    }

    /// A handle to another resource, or to its placeholder if it fails to load.
    pub fn handle<T: Resource>(&self, path: &str) -> Result<Handle<T>, AssetError> {
        self.assets.load_or_placeholder(path)
    }

    /// An error that names this file. [`AssetError::at_line`] adds a line.
    pub fn error(&self, message: impl Into<String>) -> AssetError {
        AssetError::new(ErrorKind::Malformed, self.path(), message)
    }

    /// A warning about this file that something in it is missing or left out.
    pub(crate) fn hint(&self, message: impl Into<String>) -> AssetError {
        AssetError::new(ErrorKind::Missing, self.path(), message)
    }

    /// Reports a problem that does not stop the load. Only a file's first 16 are kept.
    pub fn warn(&mut self, warning: AssetError) {
        self.warnings += 1;
        if self.warnings <= MAX_WARNINGS {
            self.assets.warn_once(warning, None);
        }
    }

    /// Keeps the resource of the last [`value`](Self::value) in memory as long as this one.
    pub(crate) fn retain_last_used(&mut self) {
        self.dependencies.origin.retained = self.dependencies.used.last().cloned();
    }

    /// The pack that holds the file, if the file is not on disk.
    pub(crate) fn pack(&self) -> Option<&'a Pack> {
        self.file.pack.as_deref()
    }

    /// The path with its fragment.
    pub(crate) fn full_path(&self) -> &'a str {
        &self.file.path
    }

    /// The kind and the index of the sub-resource that the path names inside a model.
    pub(crate) fn fragment(&self) -> Option<(&'a str, usize)> {
        split_fragment(&self.file.path).1
    }

    pub(crate) fn document(&mut self) -> Result<Document, AssetError> {
        Document::from_text(self.path(), self.text()?)
    }

    /// Finds a file. This resource is reloaded when that file appears or changes.
    pub(crate) fn locate(&mut self, path: &str) -> Result<Located, AssetError> {
        let found = self.assets.locator().locate(path);
        self.dependencies.files.push(match &found {
            Ok(file) => file.on_disk.clone(),
            Err(_) => self.assets.locator().guess(path).on_disk,
        });
        found
    }

    /// Whether `path` exists. This adds no dependency.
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

    pub(crate) fn interpret<T: DeserializeOwned>(
        &mut self,
        root: Node<'_>,
    ) -> Result<T, AssetError> {
        if let Some(fields) = json::field_names::<T>() {
            let is_known = |key| {
                let mut known = fields.iter().chain(&["version", "$schema"]);
                known.any(|field| json::same_name(field, key))
            };
            let entries = root.entries().into_iter().flatten();
            let unknown_keys = entries.filter(|(key, _)| !is_known(key));
            for (key, value) in unknown_keys.take(MAX_WARNINGS) {
                self.warn(value.error(json::unknown("property", key, fields)));
            }
        }
        root.read_layer()
    }
}

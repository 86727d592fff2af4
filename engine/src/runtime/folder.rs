//! A project's folder, for tools that read and write its files.

use crate::base::{Error, disk};
use crate::world::Snapshot;
use scurry_assets::{Assets, read_file};
use std::path::{Path, PathBuf};

/// The folder of a project. Its methods take paths as the project's files spell them, and see only
/// what is on the disk. Any thread may use it.
#[derive(Clone, Debug)]
pub struct Folder(Assets);

impl Folder {
    /// The folder at a path. It need not exist until something is written to it.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(Assets::new(path))
    }

    /// The folder's own path.
    pub fn path(&self) -> &Path {
        self.0.dir()
    }

    /// The canonical spelling of a path, as [`Handle::path`](crate::Handle::path) gives it. The
    /// file need not exist.
    pub fn true_path(&self, path: &str) -> String {
        self.0.true_path(path)
    }

    /// Where a file is or would be, unless `..`, a root or a link leads out of the folder.
    pub fn place(&self, path: &str) -> Result<PathBuf, Error> {
        disk::confined(self.path(), &self.true_path(path))
    }

    /// A file's contents.
    pub fn read(&self, path: &str) -> Result<Vec<u8>, Error> {
        let path = self.true_path(path);
        Ok(read_file(&self.path().join(&path), &path)?)
    }

    /// Writes a file in its [`place`](Self::place), with any folders that lead to it, and waits for
    /// the disk. After a failure or a kill, the file is as it was.
    pub fn write(&self, path: &str, bytes: &[u8]) -> Result<(), Error> {
        disk::write_within_folders(&self.place(path)?, bytes)
    }
}

impl Snapshot {
    /// The folder of the project that is being played.
    pub fn folder(&self) -> Folder {
        Folder(self.services.assets.clone())
    }
}

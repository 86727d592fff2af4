//! Builds output in a temporary folder, so that a failure leaves the destination unchanged.

use crate::{Failure, files};
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// The start of a staging folder's name. The dot hides the folder, which keeps it out of packs.
const PREFIX: &str = ".scurry-staging-";

/// A temporary folder on the file system of its destination. Dropping it deletes it.
pub struct Staging {
    folder: TempDir,
    destination: PathBuf,
}

impl Staging {
    pub fn new(destination: &Path) -> Result<Self, Failure> {
        let nearest = destination.ancestors().find(|folder| folder.exists());
        let folder = TempDir::with_prefix_in(PREFIX, nearest.unwrap_or(Path::new(".")))
            .map_err(|cause| Failure::at(destination, cause))?;
        let staging = Self { folder, destination: destination.into() };
        files::make_folder(&staging.path())?;
        Ok(staging)
    }

    /// The folder to fill.
    pub fn path(&self) -> PathBuf {
        self.folder.path().join("contents")
    }

    /// Moves the contents to the destination. Existing files with other names are kept.
    pub fn commit(self) -> Result<(), Failure> {
        self.destination.parent().map_or(Ok(()), files::make_folder)?;
        merge(&self.path(), &self.destination)
    }
}

/// Whether a folder is absent, or holds only staging folders that a killed process has left.
pub fn is_vacant(folder: &Path) -> bool {
    (files::list(folder).iter())
        .all(|entry| entry.file_name().unwrap_or_default().to_string_lossy().starts_with(PREFIX))
}

fn merge(from: &Path, to: &Path) -> Result<(), Failure> {
    if !(from.is_dir() && to.is_dir()) {
        return fs::rename(from, to).map_err(|cause| Failure::at(to, cause));
    }
    (files::list(from).iter())
        .try_for_each(|entry| merge(entry, &to.join(entry.file_name().unwrap_or_default())))
}

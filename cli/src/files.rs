//! File operations whose errors name the file.

use crate::Failure;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

pub fn make_folder(folder: &Path) -> Result<(), Failure> {
    fs::create_dir_all(folder).map_err(with_path(folder))
}

pub fn write(file: &Path, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
    file.parent().map_or(Ok(()), make_folder)?;
    fs::write(file, contents).map_err(with_path(file))
}

pub fn copy(from: &Path, to: &Path) -> Result<(), Failure> {
    fs::metadata(from).map_err(with_path(from))?;
    to.parent().map_or(Ok(()), make_folder)?;
    fs::copy(from, to).map(drop).map_err(with_path(to))
}

/// A folder's entries, sorted. A missing folder has none.
pub fn list(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// A folder's name, even if its path is `.` or `..`.
pub fn name_of(folder: &Path) -> Result<String, Failure> {
    let absolute = folder.canonicalize().map_err(with_path(folder))?;
    let name =
        absolute.file_name().ok_or_else(|| Failure::at(folder, "this folder has no name"))?;
    Ok(name.to_string_lossy().into_owned())
}

fn with_path(path: &Path) -> impl FnOnce(io::Error) -> Failure {
    move |cause| Failure::at(path, cause)
}

//! Reading and writing, with failures that name their file.

use crate::Failure;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

pub fn make_folder(folder: &Path) -> Result<(), Failure> {
    fs::create_dir_all(folder).map_err(blame(folder))
}

pub fn write(file: &Path, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
    file.parent().map_or(Ok(()), make_folder)?;
    fs::write(file, contents).map_err(blame(file))
}

pub fn copy(from: &Path, to: &Path) -> Result<(), Failure> {
    fs::metadata(from).map_err(blame(from))?;
    to.parent().map_or(Ok(()), make_folder)?;
    fs::copy(from, to).map(drop).map_err(blame(to))
}

/// What a folder holds, sorted. Where there is no folder, that is nothing.
pub fn list(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// A folder's own name, also where it is given as `.` or `..`.
pub fn name_of(folder: &Path) -> Result<String, Failure> {
    let whole = folder.canonicalize().map_err(blame(folder))?;
    let name = whole.file_name().ok_or_else(|| Failure::at(folder, "this folder has no name"))?;
    Ok(name.to_string_lossy().into_owned())
}

fn blame(path: &Path) -> impl FnOnce(io::Error) -> Failure {
    move |cause| Failure::at(path, cause)
}

//! The editor's own folder in a project, with its trash. Packs and version control leave it out.

use super::disk_file::failed;
use scurry::{Error, Folder};
use std::fs::{self, File};

/// The project's path of one of the editor's own files.
pub(super) fn path(name: &str) -> String {
    format!(".scurry/{name}")
}

/// Creates the editor's folder, with a .gitignore that hides it from version control.
pub(super) fn make(folder: &Folder) -> Result<(), Error> {
    let path = path(".gitignore");
    if folder.path().join(&path).exists() { Ok(()) } else { folder.write(&path, b"*\n") }
}

pub fn read(folder: &Folder, name: &str) -> Result<Vec<u8>, Error> {
    folder.read(&path(name))
}

pub fn write(folder: &Folder, name: &str, bytes: &[u8]) -> Result<(), Error> {
    make(folder)?;
    folder.write(&path(name), bytes)
}

/// Opens an empty file to be locked. The system releases the lock however the editor ends.
pub(super) fn lock_file(folder: &Folder, name: &str) -> Result<File, Error> {
    let place = folder.place(&path(name))?;
    File::options().append(true).create(true).open(&place).map_err(|it| failed(it, &path(name)))
}

/// Copies a file to the trash, and returns its path there.
pub fn copy_to_trash(folder: &Folder, file: &str) -> Result<String, Error> {
    let name = file.rsplit('/').next().unwrap_or(file);
    let mut names = (1..).map(|number: u32| format!("trash/{number}-{name}"));
    let free = names.find(|it| !folder.path().join(path(it)).exists()).unwrap_or_default();
    write(folder, &free, &folder.read(file)?).map(|()| path(&free))
}

/// Moves a file to the trash, and returns its path there.
pub fn move_to_trash(folder: &Folder, file: &str) -> Result<String, Error> {
    let (place, trashed) = (folder.place(file)?, copy_to_trash(folder, file)?);
    fs::remove_file(place).map(|()| trashed).map_err(|it| failed(it, file))
}

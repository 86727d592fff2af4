//! Writing files so that a failure loses nothing, and only where they belong.

use crate::base::error::{Error, ErrorKind};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

/// Starts a `"Save Folder"` that lies among the user's own data.
pub(crate) const USER_PREFIX: &str = "user:";

pub(crate) fn unwritable(path: &Path, cause: &dyn std::fmt::Display) -> Error {
    Error::new(ErrorKind::Unwritable, &[cause]).in_file(path.display(), None)
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Writes a file whole. See [`write_with`].
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    write_with(path, |file| file.write_all(bytes).map_err(|it| unwritable(path, &it)))
}

/// Likewise, and first makes the folders that lead to it.
pub(crate) fn write_within_folders(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    fs::create_dir_all(folder_of(path)).map_err(|cause| unwritable(path, &cause))?;
    write(path, bytes)
}

/// Has `fill` write a file under another name, which takes the place of `path` once it is complete
/// and on the disk. So a kill or a full disk leaves what was there.
pub(crate) fn write_with<R>(
    path: &Path,
    fill: impl FnOnce(&mut File) -> Result<R, Error>,
) -> Result<R, Error> {
    let failed = |cause| unwritable(path, &cause);
    let old = fs::metadata(path).ok();
    let true_path = match &old {
        None => path.into(),
        // A pipe or a terminal is written to and not replaced, and so is where a shell sends one.
        Some(old) if !old.is_file() || (old.len() == 0 && path.is_symlink()) => {
            return fill(&mut File::create(path).map_err(failed)?);
        }
        Some(old) if old.permissions().readonly() => {
            return Err(failed(io::ErrorKind::PermissionDenied.into()));
        }
        Some(_) => path.canonicalize().map_err(failed)?,
    };
    // Unlike tempfile's own way, this gives a new file the usual permissions.
    let mut new = (tempfile::Builder::new())
        .make_in(folder_of(&true_path), |path| File::create_new(path))
        .map_err(failed)?;
    let result = fill(new.as_file_mut())?;
    old.map_or(Ok(()), |old| new.as_file().set_permissions(old.permissions()))
        .and_then(|()| new.as_file().sync_all())
        .and_then(|()| Ok(new.persist(&true_path)?))
        .map_err(failed)?;
    // Where a folder can be opened, this keeps a loss of power from undoing the renaming.
    File::open(folder_of(&true_path)).and_then(|folder| folder.sync_all()).ok();
    Ok(result)
}

/// The place of `path` in `folder`, unless `..`, a root or a link would lead out of that.
pub(crate) fn confined(folder: &Path, path: &str) -> Result<PathBuf, Error> {
    let outside =
        || unwritable(Path::new(path), &format_args!("it lies outside {}", folder.display()));
    if path.contains(|message: char| message.is_control() || message == ':') {
        return Err(unwritable(
            Path::new(&path.replace(char::is_control, "?")),
            &"that is no path within a folder",
        ));
    }
    let mut inside = PathBuf::new();
    for step in Path::new(&path.replace('\\', "/")).components() {
        match step {
            Component::Normal(name) => inside.push(name),
            Component::CurDir => {}
            Component::ParentDir if inside.pop() => {}
            _ => return Err(outside()),
        }
    }
    let place = folder.join(inside);
    let is_there = |above: &&Path| above.symlink_metadata().is_ok();
    match (folder.canonicalize(), place.ancestors().find(is_there)) {
        (Ok(folder), Some(known))
            if !known.canonicalize().is_ok_and(|it| it.starts_with(&folder)) =>
        {
            Err(outside())
        }
        _ => Ok(place),
    }
}

/// The folder that the option `"Save Folder"` names.
pub(crate) fn save_folder(project: &Path, option: &str) -> Result<PathBuf, Error> {
    let Some(name) = option.strip_prefix(USER_PREFIX) else { return confined(project, option) };
    let no_home = || unwritable(Path::new(option), &"the user has no home folder");
    confined(&dirs::data_dir().ok_or_else(no_home)?, name)
}

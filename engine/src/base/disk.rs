//! Atomic file writes, and paths that are confined to a folder.

use super::{Error, ErrorKind};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::time::Duration;
use tempfile::NamedTempFile;

/// The prefix of a `"Save Folder"` that lies in the user's data folder.
pub(crate) const USER_PREFIX: &str = "user:";

/// The pauses between tries at replacing a file, in milliseconds.
const RETRY_PAUSES: [u64; 6] = [10, 40, 150, 300, 500, 1000];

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

/// Creates any missing parent folders, then writes a file whole.
pub(crate) fn write_within_folders(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    fs::create_dir_all(folder_of(path)).map_err(|cause| unwritable(path, &cause))?;
    write(path, bytes)
}

/// Has `fill` write a temporary file, which replaces `path` once it is complete and flushed. So a
/// killed process or a full disk leaves the old file intact.
pub(crate) fn write_with<R>(
    path: &Path,
    fill: impl FnOnce(&mut File) -> Result<R, Error>,
) -> Result<R, Error> {
    let failed = |cause| unwritable(path, &cause);
    let old = fs::metadata(path).ok();
    let true_path = match &old {
        None => path.into(),
        // Write to a pipe or a terminal in place, and to a shell's redirect such as /dev/stdout.
        Some(old) if !old.is_file() || (old.len() == 0 && path.is_symlink()) => {
            return fill(&mut File::create(path).map_err(failed)?);
        }
        Some(old) if old.permissions().readonly() => {
            return Err(failed(io::ErrorKind::PermissionDenied.into()));
        }
        Some(_) => path.canonicalize().map_err(failed)?,
    };
    // Unlike tempfile's default, `File::create_new` gives the file the usual permissions.
    let mut new = (tempfile::Builder::new())
        .make_in(folder_of(&true_path), |path| File::create_new(path))
        .map_err(failed)?;
    let result = fill(new.as_file_mut())?;
    old.map_or(Ok(()), |old| new.as_file().set_permissions(old.permissions()))
        .and_then(|()| new.as_file().sync_all())
        .and_then(|()| replace(&true_path, new))
        .map_err(failed)?;
    // Flush the folder too, where the system allows, so that a power cut cannot undo the rename.
    File::open(folder_of(&true_path)).and_then(|folder| folder.sync_all()).ok();
    Ok(result)
}

/// Renames `new` to `path`. Windows refuses that while a virus scanner or a sync client has either
/// file open, which is seldom for long.
fn replace(path: &Path, mut new: NamedTempFile) -> io::Result<()> {
    for pause in RETRY_PAUSES {
        let Err(refusal) = new.persist(path) else { return Ok(()) };
        new = refusal.file;
        std::thread::sleep(Duration::from_millis(pause));
    }
    new.persist(path)?;
    Ok(())
}

/// Joins `path` to `folder`, unless `..`, a root or a symbolic link would lead outside the folder.
pub(crate) fn confined(folder: &Path, path: &str) -> Result<PathBuf, Error> {
    let outside =
        || unwritable(Path::new(path), &format_args!("it lies outside {}", folder.display()));
    if path.contains(|character: char| character.is_control() || character == ':') {
        let shown = path.replace(char::is_control, "?");
        return Err(unwritable(Path::new(&shown), &"that is no path within a folder"));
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Writes `path` while a folder of that name is in the way, which fails a rename on any system.
    fn write_obstructed(path: &Path, meanwhile: impl FnOnce()) -> Result<(), Error> {
        write_with(path, |file| {
            file.write_all(b"saved").unwrap();
            fs::create_dir(path).unwrap();
            meanwhile();
            Ok(())
        })
    }

    #[test]
    fn a_write_outlasts_a_brief_refusal() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("slot");
        let clear = || {
            std::thread::sleep(Duration::from_millis(100));
            fs::remove_dir(&path).unwrap();
        };
        std::thread::scope(|scope| write_obstructed(&path, || drop(scope.spawn(clear)))).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"saved");
    }

    #[test]
    fn a_lasting_refusal_is_an_error_that_leaves_no_temporary_file() {
        let folder = tempfile::tempdir().unwrap();
        let error = write_obstructed(&folder.path().join("slot"), || {}).unwrap_err();
        assert!(error.to_string().contains("slot"), "{error}");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

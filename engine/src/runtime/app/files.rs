//! Finds a game's project folder, and checks the output paths on its command line.

use crate::base::{Error, ErrorKind, OPTIONS_FILE, folder_of, unwritable};
use scurry_assets::PACK_FILE;
use std::panic::Location;
use std::path::{Path, PathBuf};

/// The folders that may hold the project of a game whose `main` is at `source`, best first.
pub(super) fn candidate_project_dirs(source: &Location<'_>) -> Vec<PathBuf> {
    let executable = std::env::current_exe().unwrap_or_default();
    let mut project_dirs = vec![executable.parent().unwrap_or(Path::new(".")).into()];
    // Source paths are relative to the workspace, which is usually an ancestor of the executable.
    let mut sources = executable.ancestors().map(|above| above.join(source.file()));
    if let Some(source) = sources.find(|source| source.is_file()) {
        let package = source.ancestors().find(|above| above.join("Cargo.toml").is_file());
        project_dirs.extend(package.map(PathBuf::from));
    }
    project_dirs.extend(std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from));
    project_dirs.push(".".into());
    project_dirs
}

/// The first candidate that has options or a pack, or else the one that an error should name.
pub(super) fn choose_dir(project_dirs: &[PathBuf]) -> Option<&PathBuf> {
    let has_project = |dir: &Path| [OPTIONS_FILE, PACK_FILE].iter().any(|it| dir.join(it).exists());
    let found = project_dirs.iter().find(|dir| dir.is_file() || has_project(dir));
    found.or(project_dirs.get(1)).or(project_dirs.first())
}

/// Checks an output path before the run, so that a long run is not wasted. `taken` are the files
/// that other flags name.
pub(super) fn check_writable(path: &Path, taken: &[&PathBuf]) -> Result<(), Error> {
    let is_taken = |file| taken.iter().any(|other| canonical_file(other).as_ref() == Some(&file));
    if path.is_dir() {
        Err(unwritable(path, &"it is a folder"))
    } else if !folder_of(path).is_dir() {
        Err(unwritable(path, &"its folder does not exist"))
    } else if canonical_file(path).is_some_and(is_taken) {
        Err(Error::new(ErrorKind::Usage, &[&"two flags name this file"])
            .in_file(path.display(), None))
    } else {
        Ok(())
    }
}

/// The canonical path of a file, which need not exist yet. A pipe or a device has none.
fn canonical_file(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        path.canonicalize().ok().filter(|file| file.is_file())
    } else {
        Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?))
    }
}

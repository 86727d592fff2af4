//! Finding a game's project, and the places of the files that its flags name.

use crate::base::disk::{folder_of, unwritable};
use crate::base::error::{Error, ErrorKind};
use crate::base::options::OPTIONS_FILE;
use scurry_assets::PACK_FILE;
use std::panic::Location;
use std::path::{Path, PathBuf};

/// The folders that may hold the options of a game whose `main` is at `source`, best first.
pub(super) fn likely_homes(source: &Location<'_>) -> Vec<PathBuf> {
    let executable = std::env::current_exe().unwrap_or_default();
    let mut homes = vec![executable.parent().unwrap_or(Path::new(".")).into()];
    // The compiler names a source from its workspace, which most often holds the build too.
    let mut sources = executable.ancestors().map(|above| above.join(source.file()));
    if let Some(source) = sources.find(|source| source.is_file()) {
        homes.extend(
            source.ancestors().find(|above| above.join("Cargo.toml").is_file()).map(PathBuf::from),
        );
    }
    homes.extend(std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from));
    homes.push(".".into());
    homes
}

/// The first home that has options or a pack, or else the one that an error should name.
pub(super) fn choose_home(homes: &[PathBuf]) -> Option<&PathBuf> {
    homes
        .iter()
        .find(|home| {
            home.is_file() || [OPTIONS_FILE, PACK_FILE].iter().any(|it| home.join(it).exists())
        })
        .or(homes.get(1))
        .or(homes.first())
}

/// Fails now if `path` is plainly no place for a file, and not after a long run. `taken` are the
/// files that other flags name.
pub(super) fn check_writable(path: &Path, taken: &[&PathBuf]) -> Result<(), Error> {
    if path.is_dir() {
        Err(unwritable(path, &"it is a folder"))
    } else if !folder_of(path).is_dir() {
        Err(unwritable(path, &"its folder does not exist"))
    } else if identity(path)
        .is_some_and(|file| taken.iter().any(|other| identity(other).as_ref() == Some(&file)))
    {
        Err(Error::new(ErrorKind::Usage, &[&"two flags name this file"])
            .in_file(path.display(), None))
    } else {
        Ok(())
    }
}

/// The one spelling of a file, which need not exist yet. A pipe or a device has none.
fn identity(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        path.canonicalize().ok().filter(|file| file.is_file())
    } else {
        Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?))
    }
}

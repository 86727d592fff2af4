//! Finds the file that a path means, by the same rule on every system, and gives its true spelling.
//!
//! It owns the listings of the folders that it has searched. Any thread may call it.

use std::ffi::OsStr;
use std::fs::{self, DirEntry};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::json::suggestion;
use crate::{AssetError, ErrorKind};

/// The names in a folder, sorted.
type Listing = Arc<[String]>;

/// A file that exists.
pub(crate) struct Located {
    /// Its one true spelling: `./Resources/cube.obj`, `../common/cube.obj`, or absolute.
    pub path: String,
    /// What to open.
    pub on_disk: PathBuf,
    /// Set if it was asked for in the wrong case.
    pub warning: Option<AssetError>,
}

/// Resolves the paths of one project.
pub(crate) struct Locator {
    dir: PathBuf,
    absolute_dir: PathBuf,
    /// Kept so that loading every file of a large folder lists it once.
    listings: Mutex<FxHashMap<PathBuf, Listing>>,
}

impl Locator {
    pub fn new(dir: PathBuf) -> Self {
        Self {
            absolute_dir: std::path::absolute(Path::new(".").join(&dir)).unwrap_or(dir.clone()),
            dir,
            listings: Mutex::default(),
        }
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// Finds `spelling`, one folder at a time.
    pub fn locate(&self, spelling: &str) -> Result<Located, AssetError> {
        let missing = |message: String| {
            let shown: String = spelling.replace(char::is_control, "?");
            AssetError::new(ErrorKind::Missing, &shown, message)
        };
        let slashed: String = spelling.trim().replace('\\', "/");
        if slashed.is_empty() {
            return Err(missing("the path is empty".to_owned()));
        }
        if slashed.contains(char::is_control) {
            return Err(missing(
                "the path holds a control code; in JSON, write / or \\\\ between folders"
                    .to_owned(),
            ));
        }

        let asked: PathBuf = without_dots(Path::new(&slashed));
        let asked: &Path = asked.strip_prefix(&self.absolute_dir).unwrap_or(&asked);
        let mut found: PathBuf = PathBuf::new();
        for component in asked.components() {
            match component {
                Component::Normal(name) => {
                    let folder: PathBuf = self.absolute_dir.join(&found);
                    let name: String = self.true_name(&folder, name).map_err(missing)?;
                    found.push(name);
                }
                other => found.push(other),
            }
        }

        let is_inside: bool =
            matches!(found.components().next(), Some(Component::Normal(_)) | None);
        let lead: &str = if is_inside { "./" } else { "" };
        let path: String = format!("{lead}{}", found.display()).replace('\\', "/");
        let warning: Option<AssetError> = (found != asked).then(|| {
            let message: String = format!("the case differs from that of the file, {path}");
            AssetError::new(ErrorKind::Missing, spelling, message)
        });
        Ok(Located { on_disk: self.absolute_dir.join(found), path, warning })
    }

    /// How `folder` spells `name`. An exact match wins, and otherwise there must be just one.
    ///
    /// The folder is listed even where the system ignores case, since only that tells the spelling.
    fn true_name(&self, folder: &Path, name: &OsStr) -> Result<String, String> {
        let exists: bool = match fs::symlink_metadata(folder.join(name)) {
            Ok(_) => true,
            // Reading it will tell the real cause.
            Err(error) => error.kind() == std::io::ErrorKind::PermissionDenied,
        };
        let name: String = name.to_string_lossy().into_owned();
        let known: Option<Listing> = self.listings.lock().get(folder).cloned();
        if exists && known.is_some_and(|names: Listing| names.binary_search(&name).is_ok()) {
            return Ok(name);
        }

        let names: Listing = list(folder);
        self.listings.lock().insert(folder.to_owned(), Arc::clone(&names));
        if names.binary_search(&name).is_ok() {
            return Ok(name);
        }
        let lower: String = name.to_lowercase();
        let matches: Vec<&String> =
            names.iter().filter(|other: &&String| other.to_lowercase() == lower).collect();
        match matches[..] {
            [only] => Ok(only.clone()),
            [first, second, ..] => {
                Err(format!("{name:?} could be {first:?} or {second:?}; match the case of one"))
            }
            // A folder that cannot be listed, or a name that only the system knows to be the same.
            [] if exists => Ok(name),
            [] => Err(format!(
                "there is no such file: {} has no {name:?}{}",
                folder.display(),
                suggestion(&name, names.iter().map(String::as_str)).unwrap_or_default()
            )),
        }
    }
}

/// `path` without `.`, and with `..` only at its start.
fn without_dots(path: &Path) -> PathBuf {
    let mut kept: Vec<Component<'_>> = Vec::new();
    for component in path.components() {
        match (component, kept.last()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(kept.pop()),
            _ => kept.push(component),
        }
    }
    kept.into_iter().collect()
}

/// The names in `folder`, or none if it cannot be listed.
fn list(folder: &Path) -> Listing {
    let mut names: Vec<String> = (fs::read_dir(folder).into_iter().flatten())
        .map_while(Result::ok)
        .filter_map(|entry: DirEntry| entry.file_name().into_string().ok())
        .collect();
    names.sort_unstable();
    names.into()
}

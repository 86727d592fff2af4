//! Resolves a path to its file and its canonical spelling, by the same rules on every system.
//!
//! The [`Locator`] owns the mounted files and the cached folder listings. Any thread may call it.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};
use rustc_hash::FxHashMap;

use super::listing::Listing;
use super::pack::Pack;
use crate::json::suggestion;
use crate::path::{Fragment, eq_normalized, fold_case, split_fragment, without_dots};
use crate::{AssetError, ErrorKind};

type Mounted = (PathBuf, Arc<[u8]>);

/// A file, or something inside a model file.
#[derive(Default)]
pub(crate) struct Located {
    /// The canonical path: `./Resources/cube.obj`, `../common/cube.obj`, or absolute. It may end in
    /// a fragment: `./ship.glb#mesh/2`.
    pub path: String,
    /// The absolute path of the file on disk.
    pub on_disk: PathBuf,
    /// The contents of a mounted file, which override the disk.
    pub mounted: Option<Arc<[u8]>>,
    /// The pack that holds the file, if the disk does not.
    pub pack: Option<Arc<Pack>>,
    /// Set if the path was requested in the wrong case.
    pub warning: Option<AssetError>,
}

/// Resolves the paths of one project.
#[derive(Default)]
pub(crate) struct Locator {
    pub dir: PathBuf,
    absolute_dir: PathBuf,
    listings: Mutex<FxHashMap<PathBuf, Arc<Listing>>>,
    /// The mounted files by [`key`](Self::key), each with its path from the project's folder.
    mounted: RwLock<FxHashMap<String, Mounted>>,
    pub pack: Option<Arc<Pack>>,
    /// Whether the disk is searched, ahead of the pack.
    pub uses_disk: bool,
    /// The canonical paths of the files found on disk so far, for a pack to include.
    found: Mutex<BTreeSet<String>>,
}

impl Locator {
    pub fn new(dir: PathBuf) -> Self {
        let absolute_dir = std::path::absolute(Path::new(".").join(&dir)).unwrap_or(dir.clone());
        Self { dir, absolute_dir, uses_disk: true, ..Self::default() }
    }

    pub fn mount(&self, spelling: &str, bytes: Arc<[u8]>) {
        let path = self.relative(spelling);
        self.mounted.write().insert(self.key(&path), (path, bytes));
    }

    pub fn found(&self) -> BTreeSet<String> {
        self.found.lock().clone()
    }

    /// A lookup key that is equal for all spellings of a path.
    pub fn key(&self, path: &Path) -> String {
        fold_case(&without_dots(&self.absolute_dir.join(path)).to_string_lossy())
    }

    /// Where `spelling` would be if it existed.
    pub fn guess(&self, spelling: &str) -> Located {
        let (file, fragment) = split_fragment(spelling);
        let guess = self.located(&self.relative(file), fragment);
        match file.trim() {
            "" => Located { path: spelling.to_owned(), ..guess },
            _ => guess,
        }
    }

    /// Finds `spelling`, one folder at a time.
    pub fn locate(&self, spelling: &str) -> Result<Located, AssetError> {
        let (spelling, fragment) = split_fragment(spelling);
        let missing = |message| {
            let shown = spelling.replace(char::is_control, "?");
            AssetError::new(ErrorKind::Missing, &shown, message)
        };
        if spelling.trim().is_empty() {
            return Err(missing("the path is empty".to_owned()));
        }
        if spelling.trim().contains(char::is_control) {
            let message = "the path holds a control code; in JSON, write / or \\\\ between folders";
            return Err(missing(message.to_owned()));
        }

        let asked = self.relative(spelling);
        if let Some((path, bytes)) = self.mounted.read().get(&self.key(&asked)) {
            return Ok(Located {
                mounted: Some(Arc::clone(bytes)),
                ..self.located(path, fragment)
            });
        }
        let on_disk = match self.uses_disk {
            true => self.search(&asked, spelling, fragment),
            false => Err("there is no such file in the pack".into()),
        };
        on_disk.or_else(|cause| self.in_pack(&asked, fragment).ok_or_else(|| missing(cause)))
    }

    fn in_pack(&self, asked: &Path, fragment: Option<Fragment<'_>>) -> Option<Located> {
        let path = self.pack.as_ref()?.find(&self.located(asked, None).path)?;
        Some(Located { pack: self.pack.clone(), ..self.located(&self.relative(path), fragment) })
    }

    fn search(
        &self,
        asked: &Path,
        spelling: &str,
        fragment: Option<Fragment<'_>>,
    ) -> Result<Located, String> {
        let mut found = PathBuf::new();
        for component in asked.components() {
            match component {
                Component::Normal(name) => {
                    let folder = self.absolute_dir.join(&found);
                    let name = self.name_on_disk(&folder, name)?;
                    found.push(name);
                }
                other => found.push(other),
            }
        }

        let mut file = self.located(&found, fragment);
        let is_miscased = !eq_normalized(&found.to_string_lossy(), &asked.to_string_lossy());
        file.warning = is_miscased.then(|| {
            let path = split_fragment(&file.path).0;
            let message = format!("the case differs from that of the file, {path}");
            AssetError::new(ErrorKind::Missing, spelling, message)
        });
        if file.on_disk.is_file() {
            self.found.lock().insert(split_fragment(&file.path).0.into());
        }
        Ok(file)
    }

    /// `spelling` without `.` and `..`, and relative to the project's folder if it lies inside.
    fn relative(&self, spelling: &str) -> PathBuf {
        let path = without_dots(Path::new(&spelling.trim().replace('\\', "/")));
        path.strip_prefix(&self.absolute_dir).unwrap_or(&path).to_owned()
    }

    fn located(&self, file: &Path, fragment: Option<Fragment<'_>>) -> Located {
        let is_inside = matches!(file.components().next(), Some(Component::Normal(_)) | None);
        let lead = if is_inside { "./" } else { "" };
        let mut path = format!("{lead}{}", file.display()).replace('\\', "/");
        path.extend(fragment.map(|(kind, index)| format!("#{kind}/{index}")));
        Located { on_disk: self.absolute_dir.join(file), path, ..Located::default() }
    }

    /// The on-disk spelling of `name` in `folder`. An exact match wins; any other must be unique.
    ///
    /// The folder is listed even on a case-insensitive system, since only a listing gives the case.
    fn name_on_disk(&self, folder: &Path, name: &OsStr) -> Result<String, String> {
        let exists = match fs::symlink_metadata(folder.join(name)) {
            Ok(_) => true,
            // Reading the file will report the real cause.
            Err(error) => error.kind() == std::io::ErrorKind::PermissionDenied,
        };
        let name = name.to_string_lossy().into_owned();
        let known = self.listings.lock().get(folder).cloned();
        let is_enough = |it: &Arc<Listing>| (exists && it.has(&name)) || it.is_current(folder);
        let listing = known.filter(is_enough).unwrap_or_else(|| {
            let fresh = Arc::new(Listing::of(folder));
            self.listings.lock().insert(folder.to_owned(), Arc::clone(&fresh));
            fresh
        });
        if listing.has(&name) {
            return Ok(name);
        }
        let mut spellings = listing.in_any_spelling(&name);
        if let Some(&same) = spellings.iter().find(|it| eq_normalized(it, &name)) {
            spellings = vec![same];
        }
        match spellings[..] {
            [only] => Ok(only.into()),
            [first, second, ..] => {
                Err(format!("{name:?} could be {first:?} or {second:?}; match the case of one"))
            }
            // A folder that cannot be listed, or a name that only the system knows to be the same.
            [] if exists => Ok(name),
            [] => Err(format!(
                "there is no such file: {} has no {name:?}{}",
                folder.display(),
                suggestion(&name, listing.around(&name))
            )),
        }
    }
}

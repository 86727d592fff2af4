//! Lists the files that make up a project, and tells their kinds.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::path::{extension, is_image, is_model};
use crate::{AssetError, ErrorKind};

/// Endings of source files and build products, which a game never loads.
const IGNORED_ENDINGS: [&str; 12] = [
    ".rs",
    "cargo.toml",
    "cargo.lock",
    ".pack",
    ".schema.json",
    ".d.luau",
    ".blend",
    ".blend1",
    ".psd",
    ".xcf",
    ".kra",
    "~",
];

/// The kind of a file, going by its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// A .nut file.
    Scene,
    /// A .mat file.
    Material,
    /// A .shape file.
    Shape,
    /// An .animator file.
    StateMachine,
    /// OBJ, glTF or FBX.
    Model,
    /// An image.
    Texture,
    /// Whatever else a game may load.
    Other,
}

impl FileKind {
    /// The kind of the file at `path`.
    pub fn of(path: &str) -> Self {
        match &*extension(path) {
            "nut" => Self::Scene,
            "mat" => Self::Material,
            "shape" => Self::Shape,
            "animator" => Self::StateMachine,
            _ if is_image(path) => Self::Texture,
            _ if is_model(path) => Self::Model,
            _ => Self::Other,
        }
    }
}

/// The canonical paths of the files in a project's folder, sorted. It leaves out the `excluded`
/// paths, hidden files, build and export folders, Rust sources, packs, schemas, type definitions
/// and the working files of art tools.
pub fn project_files(dir: &Path, excluded: &[PathBuf]) -> Result<Vec<String>, AssetError> {
    let mut excluded: FxHashSet<_> =
        excluded.iter().filter_map(|it| it.canonicalize().ok()).collect();
    excluded.remove(&dir.canonicalize().unwrap_or_default());
    // Each folder comes with its ancestors, since a symbolic link may lead back to one.
    let (mut stack, mut files) = (vec![(".".to_owned(), Vec::new())], Vec::new());
    while let Some((folder, mut above)) = stack.pop() {
        let failed = |cause| {
            let message = format!("the folder cannot be listed: {cause}");
            AssetError::new(ErrorKind::Unreadable, &folder, message)
        };
        let place = dir.join(&folder).canonicalize().map_err(failed)?;
        let is_output =
            || ["CACHEDIR.TAG", super::PACK_FILE].iter().any(|it| place.join(it).exists());
        if above.contains(&place) || (!above.is_empty() && is_output()) {
            continue;
        }
        above.push(place.clone());
        for entry in fs::read_dir(&place).map_err(failed)? {
            let entry = entry.map_err(failed)?.path();
            let name = entry.file_name().and_then(|name| name.to_str()).unwrap_or(".");
            let path = format!("{folder}/{name}");
            if name.starts_with('.') || entry.canonicalize().is_ok_and(|it| excluded.contains(&it))
            {
                continue;
            } else if entry.is_dir() {
                stack.push((path, above.clone()));
            } else if entry.is_file()
                && !IGNORED_ENDINGS.iter().any(|end| name.to_lowercase().ends_with(end))
            {
                files.push(path);
            }
        }
    }
    files.sort_unstable();
    Ok(files)
}

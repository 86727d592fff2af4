//! Which files make up a project.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::path::{extension, is_image, is_model};
use crate::{AssetError, ErrorKind};

/// What a game is made from, or made into, and never loads.
const LEFT_OUT: [&str; 12] = [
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

/// What a file is, going by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// A .nut file.
    Scene,
    /// A .mat file.
    Material,
    /// A .shape file.
    Shape,
    /// OBJ, glTF or FBX.
    Model,
    /// An image.
    Texture,
    /// Whatever else a game may load.
    Other,
}

impl FileKind {
    /// That of the file at `path`.
    pub fn of(path: &str) -> Self {
        match &*extension(path) {
            "nut" => Self::Scene,
            "mat" => Self::Material,
            "shape" => Self::Shape,
            _ if is_image(path) => Self::Texture,
            _ if is_model(path) => Self::Model,
            _ => Self::Other,
        }
    }
}

/// The true paths of the files in a project's folder, sorted. It leaves out the `excluded` places,
/// hidden files, build and export folders, Rust sources, packs, schemas, type definitions and the
/// working files of art tools.
pub fn project_files(dir: &Path, excluded: &[PathBuf]) -> Result<Vec<String>, AssetError> {
    let mut shunned: FxHashSet<PathBuf> =
        excluded.iter().filter_map(|it| it.canonicalize().ok()).collect();
    // Each folder with those above it, since a link may lead back to one.
    let (mut due, mut files): (Vec<(String, Vec<PathBuf>)>, Vec<String>) =
        (vec![(".".into(), vec![])], vec![]);
    shunned.remove(&dir.canonicalize().unwrap_or_default());
    while let Some((folder, mut above)) = due.pop() {
        let failed = |cause| {
            AssetError::new(
                ErrorKind::Unreadable,
                &folder,
                format!("the folder cannot be listed: {cause}"),
            )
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
            if name.starts_with('.') || entry.canonicalize().is_ok_and(|it| shunned.contains(&it)) {
                continue;
            } else if entry.is_dir() {
                due.push((path, above.clone()));
            } else if entry.is_file()
                && !LEFT_OUT.iter().any(|end| name.to_lowercase().ends_with(end))
            {
                files.push(path);
            }
        }
    }
    files.sort_unstable();
    Ok(files)
}

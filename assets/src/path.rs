//! Operations on the text of a path. None of them touches the disk.

use std::path::{Component, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

/// The kind and the index of a sub-resource of a model, as in `#mesh/2`.
pub(crate) type Fragment<'a> = (&'a str, usize);

/// Splits `ship.glb#mesh/2` into its file and its fragment. Any other `#` belongs to a name.
pub(crate) fn split_fragment(path: &str) -> (&str, Option<Fragment<'_>>) {
    let split = || {
        let (file, fragment) = path.rsplit_once('#')?;
        let (word, index) = fragment.split_once(['/', '\\'])?;
        let is_meant = |kind: &&str| kind.eq_ignore_ascii_case(word);
        let kind = ["mesh", "material", "image"].into_iter().find(is_meant)?;
        Some((file, Some((kind, index.trim().parse().ok()?))))
    };
    split().unwrap_or((path, None))
}

/// The path of `name`, which is relative to the folder of `file`.
pub(crate) fn beside(file: &str, name: &str) -> String {
    let folder = file.rsplit_once('/').map_or(".", |(folder, _)| folder);
    format!("{folder}/{name}")
}

/// `path` without `.`, and with `..` only at its start.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut kept = Vec::new();
    for component in path.components() {
        match (component, kept.last()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(kept.pop()),
            _ => kept.push(component),
        }
    }
    kept.into_iter().collect()
}

/// Whether `path` has the extension of a model file.
pub fn is_model(path: &str) -> bool {
    matches!(&*extension(path), "obj" | "gltf" | "glb" | "vrm" | "fbx")
}

/// The extension of `path`, in lower case and without its dot.
pub(crate) fn extension(path: &str) -> String {
    Path::new(path).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether `path` has the extension of an image that can be read.
pub(crate) fn is_image(path: &str) -> bool {
    ["png", "jpg", "jpeg", "tga", "bmp", "webp", "ktx2", "hdr", "exr"].contains(&&*extension(path))
}

/// A key that is equal for all spellings of a name. They may differ in case, and in Unicode
/// normalisation, which macOS and Windows choose differently.
pub fn fold_case(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}

/// Whether two names are equal apart from Unicode normalisation.
pub(crate) fn eq_normalized(a: &str, b: &str) -> bool {
    a.nfc().eq(b.nfc())
}

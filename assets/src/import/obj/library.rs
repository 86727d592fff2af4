//! Finds the materials that an OBJ file uses, in the MTL files that it names.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cleanup::Cleaned;
use super::mtl;
use super::statements::before_comment;
use crate::import::material::{ImportedMaterial, candidates};
use crate::json::suggestion;
use crate::limits::{MAX_MATERIALS, check_limit};
use crate::text::{decode_escaping, excerpt};
use crate::vfs::Located;
use crate::{AssetError, Material, Source};

/// The names that exporters give the material of a face that has none.
const NO_MATERIAL: [&str; 4] = ["", "(null)", "none", "default"];
/// Unknown names beyond this many get no suggestion, each of which takes a pass over all names.
const MAX_SUGGESTIONS: usize = 16;

#[derive(Default)]
struct Library {
    materials: Vec<(String, ImportedMaterial)>,
    /// The canonical paths of the files that have been read.
    files: FxHashSet<String>,
    /// Whether a library could not be read, which explains any unknown material name.
    is_incomplete: bool,
}

/// Appends the materials that faces use to `materials`. Returns the index in `materials` for each
/// of the file's material names.
pub(super) fn resolve(
    source: &mut Source<'_>,
    file: &Cleaned,
    materials: &mut Vec<ImportedMaterial>,
) -> Vec<Option<usize>> {
    let mut indices = vec![None; file.materials.list.len()];
    let mut used = vec![false; indices.len()];
    file.faces.iter().for_each(|face| used[face.material as usize] = true);
    if file.libraries.count() == 0 || !used[1..].contains(&true) {
        return indices;
    }

    let mut library = Library::default();
    for (names, line) in &file.libraries.list[1..] {
        for name in file_names(names).take(MAX_MATERIALS / file.libraries.count()) {
            library.read(source, name, *line);
        }
    }
    // An exact name wins, then one that differs in case or by a comment.
    let loose = |name| before_comment(name).to_lowercase();
    let numbered = || library.materials.iter().map(|(name, material)| (name, material));
    let exact: FxHashMap<&String, &ImportedMaterial> = numbered().collect();
    let similar: FxHashMap<_, _> =
        numbered().map(|(name, material)| (loose(name), material)).collect();

    let mut unknown = 0;
    for (number, (name, line)) in file.materials.list.iter().enumerate().skip(1) {
        let found = exact.get(name).or_else(|| similar.get(&loose(name)));
        if !used[number] || (found.is_none() && NO_MATERIAL.contains(&&*loose(name))) {
            continue;
        }
        if found.is_none() && !library.is_incomplete && unknown < MAX_SUGGESTIONS {
            unknown += 1;
            let names = exact.keys().map(|known| known.as_str());
            let advice = suggestion(name, names);
            let message = format!("there is no material {:?}{advice}", excerpt(name));
            source.warn(AssetError { placeholder: true, ..source.error(message).at_line(*line) });
        }
        indices[number] = Some(materials.len());
        let missing = || ImportedMaterial::plain(Material::missing());
        materials.push(found.map_or_else(missing, |&found| found.clone()));
    }
    indices
}

impl Library {
    /// Reads the file that `line` of the model names.
    fn read(&mut self, source: &mut Source<'_>, name: &str, line: u32) {
        let mut paths = candidates(source.path(), &[name.to_owned()]);
        // A model that is renamed with its library still names the old one.
        paths.push(Path::new(source.path()).with_extension("mtl").display().to_string());
        let Some(file) = paths.iter().find_map(|path| source.locate(path).ok()) else {
            // Only a hint, since a nut with a material of its own needs no library.
            let message = format!("its material file {:?} is missing", excerpt(name));
            source.warn(source.hint(message).at_line(line));
            self.is_incomplete = true;
            return;
        };
        if self.files.insert(file.path.clone())
            && let Err(error) = self.parse(source, &file)
        {
            source.warn(AssetError { placeholder: true, ..error });
            self.is_incomplete = true;
        }
    }

    fn parse(&mut self, source: &mut Source<'_>, file: &Located) -> Result<(), AssetError> {
        let text = decode_escaping(&source.read_located(file)?);
        let materials = mtl::parse(&file.path, &text, |warning| source.warn(warning))?;
        check_limit(self.materials.len() + materials.len(), MAX_MATERIALS, "materials")
            .map_err(|message| source.error(message))?;
        self.materials.extend(materials);
        Ok(())
    }
}

/// The files on an `mtllib` line. A space separates two names only after `.mtl`.
fn file_names(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_end = |window: &[u8]| {
            window[..4].eq_ignore_ascii_case(b".mtl") && b" \t\"".contains(&window[4])
        };
        let length = line.as_bytes().windows(5).position(is_end).map_or(line.len(), |at| at + 5);
        let (name, rest) = line.split_at(length);
        line = rest;
        let name = name.trim().trim_matches('"');
        (!name.is_empty() && !name.starts_with('#')).then_some(name)
    })
}

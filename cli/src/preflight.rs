//! Finds the files that a Rust game lacks, before its slow optimised build.
//!
//! The tool can check only the types that it knows. In a property of the game's own types, a
//! string such as `"./pop.wav"` may or may not name a resource, and only the game can tell. If such
//! a string matches no file, the game's quick development build checks the project.

use crate::staging::Staging;
use crate::target::Target;
use crate::{Failure, cargo, pack};
use scurry::Project;
use scurry_assets::json::Document;
use scurry_assets::{Assets, FileKind, PACK_FILE, project_files};
use std::path::Path;

pub fn require_files(project: &Project, out: &Path) -> Result<(), Failure> {
    project.require_named_files()?;
    let dir = project.path();
    if may_lack_files(dir)? {
        let executable = cargo::build(dir, "dev", &Target::default())?;
        pack::write_by_game(&executable, dir, &Staging::new(out)?.path().join(PACK_FILE))?;
    }
    Ok(())
}

/// Whether the options or a scene hold a string that looks like a path, but names no file.
fn may_lack_files(dir: &Path) -> Result<bool, Failure> {
    let assets = Assets::new(dir);
    for path in project_files(dir, &[])? {
        if FileKind::of(&path) != FileKind::Scene && path != "./options.json" {
            continue;
        }
        let document = Document::parse(&path, &assets.bytes(&path)?)?;
        let mut nodes = vec![document.root()];
        while let Some(node) = nodes.pop() {
            nodes.extend(node.items().into_iter().flatten());
            let entries = node.entries().into_iter().flatten();
            nodes.extend(entries.filter(|(key, _)| *key != "$schema").map(|(_, value)| value));
            if node.as_str().is_some_and(|text| has_extension(text) && !exists(&assets, text)) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// The path of a part of a model, such as `ship.glb#mesh/2`, counts as the model's.
fn has_extension(text: &str) -> bool {
    let file = text.split('#').next().unwrap_or(text);
    file.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.starts_with(|letter: char| letter.is_ascii_alphabetic())
            && extension.chars().all(|letter| letter.is_ascii_alphanumeric())
    })
}

fn exists(assets: &Assets, path: &str) -> bool {
    let true_path = assets.true_path(path);
    assets.dir().join(true_path.split('#').next().unwrap_or(&true_path)).is_file()
}

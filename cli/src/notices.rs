//! The notices that the crates in a game ask to be shipped with it.

use crate::files;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

/// How the name of a file with terms begins.
const TERMS: [&str; 8] =
    ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE", "OFL", "UFL"];

/// The folders in which a crate keeps what it has taken from elsewhere are no deeper than this.
const DEPTH: usize = 2;

/// Lists packages as `cargo metadata` describes them. A text that many share stands once, under all
/// their copyright lines.
pub fn third_party(packages: &[Value]) -> String {
    let mut crates: BTreeSet<String> = BTreeSet::new();
    // By the text's letters alone: the text, and those whose it is.
    let mut texts: BTreeMap<String, (String, BTreeSet<String>)> = BTreeMap::new();
    for package in packages {
        let [name, license, source, manifest]: [&str; 4] =
            ["name", "license", "repository", "manifest_path"]
                .map(|key: &str| package[key].as_str().unwrap_or(""));
        if name.starts_with("scurry-") {
            continue;
        }
        crates.insert(format!("{name}: {license} {source}").trim_end().into());
        for file in terms(Path::new(manifest).parent().unwrap_or(Path::new(".")), license) {
            let text: String =
                String::from_utf8_lossy(&std::fs::read(file).unwrap_or_default()).into();
            let (holders, body): (Vec<&str>, Vec<&str>) =
                text.lines().partition(|it| is_copyright(it));
            let body: String = body.join("\n").trim().into();
            let letters: String = body.chars().filter(char::is_ascii_alphabetic).collect();
            let (_, owners) = texts.entry(letters).or_insert((body, BTreeSet::new()));
            owners.extend(holders.iter().map(|line: &&str| format!("{name}: {}", line.trim())));
            owners.extend(holders.is_empty().then(|| name.into()));
        }
    }
    let lines = |set: BTreeSet<String>| -> String { Vec::from_iter(set).join("\n") };
    let mut notices: String = format!(
        "This program was built with these crates, each with its licence and its source.\n\n{}\n",
        lines(crates)
    );
    for (body, owners) in texts.into_values() {
        _ = write!(notices, "\n{:-<80}\n{}\n\n{body}\n", "", lines(owners));
    }
    notices
}

/// Whether a file's name says that it holds terms.
pub fn is_terms(file: &Path) -> bool {
    file.is_file() && TERMS.iter().any(|start: &&str| upper_name(file).starts_with(start))
}

/// Where a crate offers MIT's terms as a choice, those are the ones taken.
fn terms(folder: &Path, license: &str) -> Vec<PathBuf> {
    let (mut found, mut level): (Vec<PathBuf>, Vec<PathBuf>) = (Vec::new(), vec![folder.into()]);
    for _ in 0..=DEPTH {
        level = level.iter().flat_map(|folder: &PathBuf| files::list(folder)).collect();
        found.extend(level.iter().filter(|file: &&PathBuf| is_terms(file)).cloned());
    }
    let is_choice: bool = license.contains("MIT") && !license.contains(" AND ");
    if is_choice && found.iter().any(|file: &PathBuf| upper_name(file).contains("MIT")) {
        found.retain(|file| file.parent() != Some(folder) || !upper_name(file).contains("APACHE"));
    }
    found
}

fn is_copyright(line: &str) -> bool {
    let rest: Option<&str> = line.trim_start().strip_prefix("Copyright ");
    rest.is_some_and(|rest: &str| {
        !rest.starts_with(|letter: char| letter.is_lowercase() || "[{<".contains(letter))
    })
}

fn upper_name(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().to_uppercase()
}

#[cfg(test)]
mod tests {
    /// `SCURRY_BLESS=1` writes them anew.
    #[test]
    fn the_players_notices_are_those_of_its_crates() {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
        let Ok(packages) = crate::cargo::dependencies(folder) else { panic!("cargo failed") };
        let (file, notices) =
            (folder.join("licenses/third-party.txt"), super::third_party(&packages));
        assert!(
            notices.contains("\nrapier3d: Apache-2.0") && notices.contains("SIL OPEN FONT LICENSE")
        );
        if std::env::var_os("SCURRY_BLESS").is_some() {
            std::fs::write(&file, &notices).unwrap();
        }
        // They are kept for Linux, and other systems have a few other crates.
        assert!(!cfg!(target_os = "linux") || std::fs::read_to_string(file).unwrap() == notices);
        assert_eq!(
            include_str!("../licenses/scurry.txt"),
            std::fs::read_to_string(folder.join("../LICENSE-MIT")).unwrap()
        );
    }
}

//! Writes the licence notices that an executable's crates and fonts require it to ship with.

mod licenses;
mod terms;
#[cfg(test)]
mod tests;

pub use terms::is_terms;

use crate::cargo::Package;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

/// The crates that `scurry.txt` covers, without their prefix `scurry-`.
const ENGINE_CRATES: [&str; 14] = [
    "animation",
    "assets",
    "audio",
    "editor",
    "engine",
    "gui",
    "jobs",
    "lua",
    "maths",
    "module",
    "navigation",
    "physics",
    "profiling",
    "render",
];

/// The terms under which one crate, or one font in a crate, is used.
struct Notice {
    subject: String,
    text: String,
}

/// Lists the packages with their chosen licences, and then the licence texts. A text that several
/// packages share appears once, under all their copyright lines.
pub fn third_party(packages: &[Package]) -> String {
    let std = standard_library();
    let mut index = BTreeSet::new();
    // Each licence text and its owners, keyed by the text's letters so that layout does not matter.
    let mut texts: BTreeMap<String, (String, BTreeSet<String>)> = BTreeMap::new();
    for package in packages.iter().filter(|package| !is_engine(package)).chain([&std]) {
        let choice = licenses::Choice::of(&package.license);
        let notices = terms::notices(package, &choice);
        // A crate with no terms at all is a part of the game.
        if notices.is_empty() && package.license.is_empty() {
            continue;
        }
        let license = terms::license_of(package, &choice);
        let line = format!("{}: {license} {}", package.name, package.repository);
        index.insert(line.trim_end().into());
        for Notice { subject, text } in notices {
            let (holders, body): (Vec<_>, Vec<_>) = text.lines().partition(|it| is_copyright(it));
            let body = body.join("\n").trim().to_owned();
            let letters = body.chars().filter(char::is_ascii_alphabetic).collect();
            let (_, owners) = texts.entry(letters).or_insert((body, BTreeSet::new()));
            owners.extend(holders.iter().map(|line| format!("{subject}: {}", line.trim())));
            owners.extend(holders.is_empty().then_some(subject));
        }
    }
    let lines = |set| Vec::from_iter(set).join("\n");
    let mut notices = format!(
        "This program contains these crates. Each is listed with the licence that it is used \
         under,\nand with where its source is.\n\n{}\n",
        lines(index)
    );
    for (body, owners) in texts.into_values() {
        _ = write!(notices, "\n{:-<80}\n{}\n\n{body}\n", "", lines(owners));
    }
    notices
}

fn is_engine(package: &Package) -> bool {
    package.name.strip_prefix("scurry-").is_some_and(|name| ENGINE_CRATES.contains(&name))
}

/// The standard library is in every Rust program, but Cargo does not list it.
fn standard_library() -> Package {
    Package {
        name: "std".into(),
        license: "MIT OR Apache-2.0".into(),
        authors: vec!["The Rust Project Contributors".into()],
        repository: "https://github.com/rust-lang/rust".into(),
        ..Package::default()
    }
}

/// Whether a line names a copyright holder, and is not part of a sentence or a placeholder.
fn is_copyright(line: &str) -> bool {
    line.trim_start().strip_prefix("Copyright ").is_some_and(|rest| {
        !rest.starts_with(|letter: char| letter.is_lowercase() || "[{<".contains(letter))
    })
}

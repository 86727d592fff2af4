//! The engine's four floors import only from those below, and its features import each other one way.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const FLOORS: [&str; 4] = ["base", "world", "features", "runtime"];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// For each path that a floor's code names from outside its own module: the folder within that
/// floor, and the path's first two segments. Comments and tests may name anything.
fn imports(floor: &str) -> Vec<(String, [String; 2])> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(floor);
    let mut found = Vec::new();
    for file in sources(&root).iter().filter(|it| !it.to_string_lossy().ends_with("tests.rs")) {
        let inner = file.strip_prefix(&root).unwrap().with_extension("");
        let folder = inner.iter().next().unwrap().to_string_lossy();
        let depth = inner.iter().filter(|&step| step != "mod").count();
        let text = std::fs::read_to_string(file).unwrap();
        let code = text.split("mod tests {").next().unwrap().lines();
        for line in code.filter(|line| !line.trim_start().starts_with("//")) {
            let leaves = "super::".repeat(depth + usize::from(floor != "features"));
            assert!(
                depth == 0 || !line.contains(&leaves),
                "{file:?} should start from `crate`: {line}"
            );
            // A macro's `$crate` is resolved where it is used.
            for path in line.replace("$crate::", "").split("crate::").skip(1) {
                let mut words = path.split(|it: char| !it.is_alphanumeric() && it != '_');
                let mut word = || words.find(|it| !it.is_empty()).unwrap_or_default().to_owned();
                found.push((folder.to_string(), [word(), word()]));
            }
        }
    }
    assert!(found.len() > 10, "{floor} was not read");
    found
}

#[test]
fn a_floor_imports_only_from_itself_and_those_below() {
    for (at, floor) in FLOORS.into_iter().enumerate() {
        for (folder, [first, second]) in imports(floor) {
            assert!(FLOORS[..=at].contains(&&*first), "{floor}/{folder} imports {first}::{second}");
        }
    }
}

#[test]
fn no_features_import_each_other() {
    let mut needs = BTreeMap::<String, BTreeSet<String>>::new();
    for (feature, [floor, other]) in imports("features") {
        if floor == "features" && other != feature {
            needs.entry(feature).or_default().insert(other);
        }
    }
    assert!(needs["saves"].contains("scenes"));
    let is_free = |all: &BTreeMap<_, BTreeSet<_>>, it: &String| {
        all[it].iter().all(|it| !all.contains_key(it))
    };
    while let Some(free) = needs.keys().find(|it| is_free(&needs, it)).cloned() {
        needs.remove(&free);
    }
    assert!(needs.is_empty(), "these are in a cycle, or need one: {needs:?}");
}

//! Holds the Rust API and the Lua API side by side. The manual lists each function that Lua lacks.

use crate::harness::*;
use std::collections::BTreeSet;
use std::path::Path;

const MANUAL: &str = include_str!("../../../../docs/lua.md");

/// The types whose methods a Rust hook calls.
const TYPES: [&str; 7] = ["Context", "Edit", "NutRef", "Snapshot", "Input", "Time", "Random"];

fn first_word(text: &str) -> &str {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap()
}

/// Adds the public methods of those types, going by rustfmt's layout.
fn add_rust_methods(path: &Path, all: &mut BTreeSet<String>) {
    if path.is_dir() {
        return path.read_dir().unwrap().for_each(|it| add_rust_methods(&it.unwrap().path(), all));
    }
    let mut is_wanted = false;
    for line in std::fs::read_to_string(path).unwrap().lines() {
        if line.starts_with("impl") {
            let subject = line
                .split_once("> ")
                .filter(|_| line.starts_with("impl<"))
                .map_or(&line[5..], |it| it.1);
            is_wanted = TYPES.contains(&first_word(subject)) && !line.contains(" for ");
        }
        all.extend(
            line.strip_prefix("    pub fn ").filter(|_| is_wanted).map(|it| first_word(it).into()),
        );
    }
}

#[test]
fn what_a_rust_hook_can_call_lua_has_too_unless_the_manual_lists_it() {
    let mut rust = BTreeSet::new();
    add_rust_methods(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../engine/src"), &mut rust);
    assert!(rust.len() > 200 && rust.contains("cursor_ray"));

    let definitions = type_definitions();
    let lua = BTreeSet::from_iter(definitions.split("\tfunction ").skip(1).map(first_word));

    let section = MANUAL.split("\n## ").find(|it| it.starts_with("Lua beside Rust")).unwrap();
    let cells = section.lines().filter_map(|line| line.strip_prefix("| ")?.split('|').next());
    let listed = BTreeSet::from_iter(cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)));
    assert_eq!(
        BTreeSet::from_iter(rust.iter().map(String::as_str).filter(|it| !lua.contains(it))),
        listed
    );
}

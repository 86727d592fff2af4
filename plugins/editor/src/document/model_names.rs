//! Keeps the names of placed models when their files are renamed.
//!
//! An instance with no `"name"` is called after its model's file. Paths, overrides and scripts may
//! all rely on that name, so the instance gets it in writing.

use super::file_paths::canonical;
use super::tree::stem;
use scurry::files::{Document, FileKind, Node, quote, same_name};

/// A scene's text with the former names of its models written out, if any is needed. A name that
/// was written so is taken out once the file has it again, so a move back restores the text.
///
/// `pair` gives the old and the new path of a file that moves.
pub(super) fn keep_names<'m>(
    text: &str,
    pair: impl Fn(&str) -> Option<&'m (String, String)>,
) -> Option<String> {
    let document = Document::parse("", text.as_bytes()).ok()?;
    let start = text.strip_suffix(document.text())?.len();
    let edit_of = |nut: Node<'_>| {
        let prefab = nut.get("prefab")?;
        let (from, to) = pair(&canonical(prefab.as_str()?))?;
        let (at, [old, new]) = (start + prefab.span().end, [from, to].map(|it| name_entry(it)));
        if FileKind::of(from) != FileKind::Model || old == new {
            None
        } else if text[at..].starts_with(&new) {
            Some((at..at + new.len(), String::new()))
        } else {
            nut.entries()?.all(|(key, _)| !same_name(key, "name")).then_some((at..at, old))
        }
    };
    let mut edits = Vec::from_iter(nuts(document.root()).filter_map(edit_of));
    edits.sort_unstable_by_key(|(span, _)| span.start);
    let (mut named, mut copied) = (String::new(), 0);
    for (span, entry) in edits {
        named.extend([&text[copied..span.start], &entry]);
        copied = span.end;
    }
    (copied > 0).then(|| named + &text[copied..])
}

/// The text that follows an instance's `"prefab"` to name it after a file.
fn name_entry(path: &str) -> String {
    let mut entry = String::from(", \"name\": ");
    quote(stem(path), &mut entry);
    entry
}

/// Every nut of a scene, those that overrides add included.
fn nuts(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut stack = vec![root];
    std::iter::from_fn(move || {
        let nut = stack.pop()?;
        let overrides = nut.get("overrides").and_then(Node::entries).into_iter().flatten();
        let parents = overrides.map(|(_, part)| part).chain([nut]);
        stack.extend(parents.filter_map(|it| it.get("children")?.items()).flatten());
        Some(nut)
    })
}

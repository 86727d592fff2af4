//! From a file's text to nuts. It asks nothing of their types, so what is unknown is kept as it is.

use super::comments::Scanner;
use super::history::Source;
use super::tree::{Body, FileId, Key, Tree};
use scurry::{AssetError, Error};
use scurry_assets::json::{Document, Node, same_name};
use scurry_assets::{FORMAT_VERSION, check_version};
use serde_json::Value;
use std::ops::Range;
use std::sync::Arc;

/// A piece of the text that is still to be read.
enum Piece<'a> {
    /// A nut, with the place of its parent.
    Open(Node<'a>, Option<usize>),
    /// A property of the nut at this place.
    Entry(usize, &'a str, Node<'a>),
    /// The end of that nut, at this offset.
    Close(usize, usize),
}

impl Tree {
    /// Makes the nuts of a whole file, and returns its text and its root. Text that does not parse
    /// has no root, and says why. The error is for bytes that are no text at all.
    pub(super) fn read_file(
        &mut self,
        file: FileId,
        name: &str,
        bytes: &[u8],
    ) -> Result<(Source, Option<Key>), Error> {
        let (text, root) = match Document::parse(name, bytes) {
            Ok(document) => (document.text().to_owned(), self.read_root(file, name, &document)),
            Err(error) => match str::from_utf8(bytes) {
                Ok(text) => (text.to_owned(), Err(error.into())),
                Err(_) => return Err(error.into()),
            },
        };
        let source = Source { text: plain_text(&text), error: root.clone().err() };
        Ok((source, root.ok()))
    }

    fn read_root(&mut self, file: FileId, name: &str, document: &Document) -> Result<Key, Error> {
        match self.read(file, document)?[..] {
            [root] => Ok(root),
            _ => Err(Error::custom("expected one object, in braces").in_file(name, None)),
        }
    }

    /// Makes unlinked nuts of a text that is one object or a list of them, and returns the topmost.
    /// Only in the scene is `"children"` more than a property.
    pub(super) fn read(&mut self, file: FileId, document: &Document) -> Result<Vec<Key>, Error> {
        let root = document.root();
        check_version(root, FORMAT_VERSION)?;
        let (mut keys, mut tops): (Vec<Key>, Vec<Key>) = Default::default();
        for (parent, body) in bodies(document, file == FileId::SCENE)? {
            let key = self.add(file, parent.map(|place| keys[place]), Arc::new(body));
            tops.extend(parent.is_none().then_some(key));
            keys.push(key);
        }
        Ok(tops)
    }
}

/// A text as it is edited: with no byte-order mark, and with bare line feeds.
pub fn plain_text(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

/// Each nut with the place of its parent, in tree order.
fn bodies(document: &Document, nests: bool) -> Result<Vec<(Option<usize>, Body)>, AssetError> {
    let root = document.root();
    let mut comments = Scanner::new(document.text(), strings(root));
    let tops = root.items().map_or_else(|| vec![root], Iterator::collect);
    let mut due: Vec<Piece<'_>> = tops.into_iter().rev().map(|it| Piece::Open(it, None)).collect();
    let mut nuts = Vec::new();
    while let Some(piece) = due.pop() {
        let (place, key, end) = match piece {
            Piece::Open(nut, parent) => {
                let entries = nut.entries().ok_or_else(|| nut.expected("an object, in braces"))?;
                let (place, first) = (nuts.len(), due.len() + 1);
                let is_last = due.is_empty();
                due.push(Piece::Close(
                    place,
                    if is_last { document.text().len() } else { nut.span().end },
                ));
                due.extend(entries.map(|(key, value)| Piece::Entry(place, key, value)));
                due[first..].reverse();
                nuts.push((parent, Body::default()));
                (place, None, nut.span().start)
            }
            Piece::Entry(place, key, list)
                if nests && same_name(key, "children") && !list.is_null() =>
            {
                let first = due.len();
                let children = list.items().ok_or_else(|| list.expected("a list of nuts"))?;
                due.extend(children.map(|child| Piece::Open(child, Some(place))));
                due[first..].reverse();
                continue;
            }
            Piece::Entry(_, key, _) if nests && same_name(key, "children") => continue,
            Piece::Entry(place, key, value) => {
                nuts[place].1.properties.insert(key.into(), json(value)?);
                (place, Some(key), value.span().end)
            }
            Piece::Close(place, end) => (place, None, end),
        };
        let beside = comments.take_until(end).map(|text| (key.map(String::from), text));
        nuts[place].1.comments.0.extend(beside);
    }
    Ok(nuts)
}

fn json(value: Node<'_>) -> Result<Value, AssetError> {
    match value.as_str() {
        Some(text) => Ok(text.into()),
        None => serde_json::from_str(&value.to_text()).map_err(|it| value.error(it.to_string())),
    }
}

/// The spans of the string values within `root`, in order.
fn strings(root: Node<'_>) -> impl Iterator<Item = Range<usize>> {
    let mut due = vec![root];
    let all = std::iter::from_fn(move || {
        let (value, first) = (due.pop()?, due.len());
        due.extend(value.items().into_iter().flatten());
        due.extend(value.entries().into_iter().flatten().map(|(_, inner)| inner));
        due[first..].reverse();
        Some(value)
    });
    all.filter(|value| value.as_str().is_some()).map(Node::span)
}

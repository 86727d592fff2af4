//! Parses a file's text into nuts. It knows no nut types, so unknown properties are kept.

use super::comments::Scanner;
use super::history::Source;
use super::tree::{FileId, Key, NutData, Tree};
use scurry::files::{Document, FORMAT_VERSION, Node, SCENE_VERSION, check_version, same_name};
use scurry::{AssetError, Error};
use serde_json::Value;
use std::ops::Range;
use std::sync::Arc;

/// A piece of the text that is still to be read.
enum Piece<'a> {
    /// A nut, with its parent's index.
    Open(Node<'a>, Option<usize>),
    /// A property of the nut at this index.
    Entry(usize, &'a str, Node<'a>),
    /// The end of the nut at this index, and its byte offset.
    Close(usize, usize),
}

impl Tree {
    /// Parses a whole file, and returns its source and its root. After a syntax error there is no
    /// root, and the source holds the error. `Err` is for bytes that are not text.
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

    /// Parses one object or a list of objects into unlinked nuts, and returns the topmost.
    /// `"children"` nests nuts only in a scene. Elsewhere it is a plain property.
    pub(super) fn read(&mut self, file: FileId, document: &Document) -> Result<Vec<Key>, Error> {
        let root = document.root();
        check_version(root, if file.is_scene { SCENE_VERSION } else { FORMAT_VERSION })?;
        let (mut keys, mut tops): (Vec<Key>, Vec<Key>) = Default::default();
        for (parent, data) in nut_data(document, file.is_scene)? {
            let key = self.add(file, parent.map(|place| keys[place]), Arc::new(data));
            tops.extend(parent.is_none().then_some(key));
            keys.push(key);
        }
        Ok(tops)
    }
}

/// Normalises a text for editing: no byte-order mark, and LF line endings.
pub fn plain_text(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

/// Each nut's data with its parent's index, in tree order.
fn nut_data(document: &Document, nests: bool) -> Result<Vec<(Option<usize>, NutData)>, AssetError> {
    let root = document.root();
    let mut comments = Scanner::new(document.text(), strings(root));
    let tops = root.items().map_or_else(|| vec![root], Iterator::collect);
    let mut stack: Vec<_> = tops.into_iter().rev().map(|it| Piece::Open(it, None)).collect();
    let mut nuts = Vec::new();
    while let Some(piece) = stack.pop() {
        let (place, key, end) = match piece {
            Piece::Open(nut, parent) => {
                let entries = nut.entries().ok_or_else(|| nut.expected("an object, in braces"))?;
                let (place, first) = (nuts.len(), stack.len() + 1);
                let is_last = stack.is_empty();
                let end = if is_last { document.text().len() } else { nut.span().end };
                stack.push(Piece::Close(place, end));
                stack.extend(entries.map(|(key, value)| Piece::Entry(place, key, value)));
                stack[first..].reverse();
                nuts.push((parent, NutData::default()));
                (place, None, nut.span().start)
            }
            Piece::Entry(place, key, list)
                if nests && same_name(key, "children") && !list.is_null() =>
            {
                let first = stack.len();
                let children = list.items().ok_or_else(|| list.expected("a list of nuts"))?;
                stack.extend(children.map(|child| Piece::Open(child, Some(place))));
                stack[first..].reverse();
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
    let mut stack = vec![root];
    let all = std::iter::from_fn(move || {
        let (value, first) = (stack.pop()?, stack.len());
        stack.extend(value.items().into_iter().flatten());
        stack.extend(value.entries().into_iter().flatten().map(|(_, inner)| inner));
        stack[first..].reverse();
        Some(value)
    });
    all.filter(|value| value.as_str().is_some()).map(Node::span)
}

//! A parsed file: its text, and a tape with one token for each value and key, in file order.
//!
//! ```text
//! {"a": [1, 2], "b": true}     index  0       1    2      3  4  5    6
//!                              token  Object  "a"  Array  1  2  "b"  true
//!                              link   7            5
//! ```
//!
//! A container links to the token after its last descendant, so skipping a subtree is one step.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use super::{Node, parse};
use crate::file::check_size;
use crate::{AssetError, text};

/// The type of a token.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Null,
    True,
    False,
    Number,
    /// A string without escapes: its value is the text between its quotes.
    Text,
    /// A string with escapes. Its link indexes [`Tape::escaped`].
    EscapedText,
    Array,
    Object,
}

/// One value or key, which is the bytes `start..end` of the text.
#[derive(Clone, Copy)]
pub(super) struct Token {
    pub start: u32,
    pub end: u32,
    pub link: u32,
    pub kind: Kind,
}

const _: () = assert!(size_of::<Token>() == 16);

/// Where a value is in its [`Document`]: a [`Node`] without the borrow. Ordered as in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeIndex(pub(super) u32);

impl NodeIndex {
    pub(crate) const ROOT: Self = Self(0);
}

/// A parsed JSON file.
#[derive(Clone)]
pub struct Document {
    file: String,
    text: String,
    pub(super) tape: Tape,
    /// Built on the first request for a line number, so that parsing need not count lines.
    line_ends: OnceLock<Vec<u32>>,
}

/// The parser's output.
#[derive(Clone, Default)]
pub(super) struct Tape {
    pub tokens: Vec<Token>,
    /// The strings that had escapes, decoded and laid end to end.
    pub unescaped: String,
    /// The range of each such string in `unescaped`.
    pub escaped: Vec<Range<usize>>,
}

impl Tape {
    /// The contents of the token at `index`, if it is a string.
    #[inline]
    pub fn string<'a>(&'a self, text: &'a str, index: u32) -> Option<&'a str> {
        let token = self.tokens[index as usize];
        match token.kind {
            Kind::Text => Some(&text[token.start as usize + 1..token.end as usize - 1]),
            Kind::EscapedText => Some(&self.unescaped[self.escaped[token.link as usize].clone()]),
            _ => None,
        }
    }

    /// The index of the token after the value at `index` and all its descendants.
    #[inline]
    pub fn after(&self, index: u32) -> u32 {
        let token = self.tokens[index as usize];
        match token.kind {
            Kind::Array | Kind::Object => token.link,
            _ => index + 1,
        }
    }
}

impl Document {
    /// Parses `bytes`. Errors, now and from its nodes, name `file`.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, AssetError> {
        Self::from_text(file, text::decode(file, bytes)?)
    }

    /// As [`parse`](Self::parse), for text that is decoded already.
    pub(crate) fn from_text(file: &str, text: String) -> Result<Self, AssetError> {
        check_size(text.len() as u64, file)?;
        let tape = parse::parse(file, &text)?;
        Ok(Self { file: file.to_owned(), text, tape, line_ends: OnceLock::new() })
    }

    /// The outermost value.
    pub fn root(&self) -> Node<'_> {
        self.node(NodeIndex::ROOT)
    }

    /// The value at `index`, which must have come from this document.
    #[inline]
    pub fn node(&self, index: NodeIndex) -> Node<'_> {
        Node { document: self, index: index.0 }
    }

    /// The name that errors give this file.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The whole file, decoded and without its byte-order mark. [`Node::span`] indexes it.
    #[inline]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line, counted from 1, that holds the byte at `offset`.
    pub(super) fn line_at(&self, offset: u32) -> u32 {
        let ends = self.line_ends.get_or_init(|| {
            let mut end = 0;
            let advance = |line: &str| {
                end += line.len() as u32;
                end
            };
            text::lines(&self.text).map(advance).collect()
        });
        ends.partition_point(|&end| end <= offset) as u32 + 1
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Document").field(&self.file).finish()
    }
}

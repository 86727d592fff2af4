//! A borrowed view of one value in a document, for any thread.

use std::fmt;
use std::ops::Range;

use serde::de::DeserializeOwned;

use super::document::{Kind, Token};
use super::read::{UnknownKeys, read};
use super::{Document, NodeIndex, same_name};
use crate::AssetError;
use crate::text::excerpt;

/// One value in a [`Document`].
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(super) document: &'a Document,
    pub(super) index: u32,
}

impl<'a> Node<'a> {
    /// The index with which [`Document::node`] finds this value again.
    #[inline]
    pub fn index(self) -> NodeIndex {
        NodeIndex(self.index)
    }

    /// The line on which the value starts, counted from 1.
    ///
    /// The first call indexes the document's lines, and each call is a binary search.
    pub fn line(self) -> u32 {
        self.document.line_at(self.token().start)
    }

    /// Where the value is in [`Document::text`], with its quotes or brackets.
    #[inline]
    pub fn span(self) -> Range<usize> {
        let token = self.token();
        token.start as usize..token.end as usize
    }

    /// Whether the value is `null`.
    #[inline]
    pub fn is_null(self) -> bool {
        self.kind() == Kind::Null
    }

    /// The contents of a string.
    #[inline]
    pub fn as_str(self) -> Option<&'a str> {
        self.document.tape.string(self.document.text(), self.index)
    }

    /// The items of an array.
    #[inline]
    pub fn items(self) -> Option<impl Iterator<Item = Node<'a>> + Clone> {
        (self.kind() == Kind::Array).then(|| self.children())
    }

    /// The keys and values of an object, in file order, including values that are `null`.
    #[inline]
    pub fn entries(self) -> Option<impl Iterator<Item = (&'a str, Node<'a>)> + Clone> {
        (self.kind() == Kind::Object).then(|| {
            let mut children = self.children();
            std::iter::from_fn(move || Some((children.next()?.as_str()?, children.next()?)))
        })
    }

    /// The value of an object's property, unless it is `null`.
    ///
    /// The key matches by [`same_name`], and an exact spelling wins over the others.
    pub fn get(self, key: &str) -> Option<Node<'a>> {
        let mut found = None;
        for (name, value) in self.entries()? {
            if name == key {
                found = Some(value);
                break;
            }
            if found.is_none() && same_name(name, key) {
                found = Some(value);
            }
        }
        found.filter(|value| !value.is_null())
    }

    /// Reads the value as a `T`, leniently.
    ///
    /// Fields and variants match by [`same_name`]. A number or a boolean may be in quotes, a whole
    /// number may be written `60.0`, and a field that is `null` counts as absent. An unknown field,
    /// a number out of range and more than 128 levels of nesting are errors, which give the line
    /// and the property.
    ///
    /// Serde buffers what is under `flatten`, `untagged` or `tag` and reads it strictly.
    pub fn read<T: DeserializeOwned>(self) -> Result<T, AssetError> {
        read(self, UnknownKeys::Refuse)
    }

    /// As [`read`](Self::read), for one of several types that share this object.
    ///
    /// Properties of the object itself that `T` does not know are ignored, and a unit struct reads
    /// from any object.
    pub fn read_layer<T: DeserializeOwned>(self) -> Result<T, AssetError> {
        read(self, UnknownKeys::Ignore)
    }

    /// As [`read`](Self::read), for another program's format, of which `T` knows only a part.
    pub fn read_foreign<T: DeserializeOwned>(self) -> Result<T, AssetError> {
        read(self, UnknownKeys::IgnoreAll)
    }

    /// An error at this value's file and line.
    pub fn error(self, message: impl Into<String>) -> AssetError {
        AssetError::malformed(self.document.file(), self.line(), message)
    }

    /// The error that this value is not the `wanted` kind of value.
    #[cold]
    pub fn expected(self, wanted: &str) -> AssetError {
        self.error(format!("expected {wanted}, found {}", self.describe()))
    }

    /// The error that this value is the second for one `key`.
    #[cold]
    pub fn set_twice(self, key: &str) -> AssetError {
        self.error(format!("{key:?} is set twice, in two spellings"))
    }

    /// Every string within the value, keys too, in file order.
    pub(crate) fn strings(self) -> impl Iterator<Item = &'a str> {
        self.subtree().filter_map(Self::as_str)
    }

    /// The number of objects within the value, including the value itself.
    pub fn object_count(self) -> usize {
        self.subtree().filter(|node| node.kind() == Kind::Object).count()
    }

    /// A number that no other value of any living document has.
    pub fn address(self) -> usize {
        self.source().as_ptr().addr()
    }

    /// The value, and every token inside it.
    fn subtree(self) -> impl Iterator<Item = Self> {
        (self.index..self.document.tape.after(self.index)).map(move |index| Self { index, ..self })
    }

    #[inline]
    pub(crate) fn document(self) -> &'a Document {
        self.document
    }

    /// A short description of the value, such as `the number 7` or `a list of 2 items`.
    pub fn describe(self) -> String {
        match self.kind() {
            Kind::Null | Kind::True | Kind::False => self.source().to_ascii_lowercase(),
            Kind::Number => format!("the number {}", excerpt(self.source())),
            Kind::Text | Kind::EscapedText => {
                format!("the text {:?}", excerpt(self.as_str().unwrap_or_default()))
            }
            Kind::Array => match self.children().count() {
                0 => "an empty list".to_owned(),
                1 => "a list of 1 item".to_owned(),
                count => format!("a list of {count} items"),
            },
            Kind::Object => "an object".to_owned(),
        }
    }

    #[inline]
    fn token(self) -> Token {
        self.document.tape.tokens[self.index as usize]
    }

    #[inline]
    pub(super) fn kind(self) -> Kind {
        self.token().kind
    }

    /// The value as the file spells it.
    #[inline]
    pub(super) fn source(self) -> &'a str {
        &self.document.text()[self.span()]
    }

    /// The items of an array, or the keys and values of an object in turn.
    #[inline]
    pub(crate) fn children(self) -> Children<'a> {
        let Self { document, index } = self;
        Children { document, next: index + 1, end: document.tape.after(index) }
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.document.file();
        write!(f, "{} at {file}:{}", self.describe(), self.line())
    }
}

/// The tokens directly inside a container.
#[derive(Clone)]
pub(crate) struct Children<'a> {
    document: &'a Document,
    next: u32,
    end: u32,
}

impl<'a> Iterator for Children<'a> {
    type Item = Node<'a>;

    #[inline]
    fn next(&mut self) -> Option<Node<'a>> {
        (self.next < self.end).then(|| {
            let node = self.document.node(NodeIndex(self.next));
            self.next = self.document.tape.after(self.next);
            node
        })
    }
}

//! The serde error of the JSON reader. It collects its line and its property path while it
//! propagates, so a read that succeeds pays nothing for them.

use std::cell::Cell;
use std::fmt::{self, Display};

use serde::de::{self, Expected, Unexpected};

use super::{Node, NodeIndex, unknown};
use crate::text::excerpt;
use crate::{AssetError, ErrorKind};

/// A message shows at most this many innermost steps of the path to a value.
const MAX_STEPS: usize = 8;

thread_local! {
    /// Set only within [`caused_by`]. Serde's errors carry only text, so the kind travels here.
    static CAUSE: Cell<Option<ErrorKind>> = const { Cell::new(None) };
}

/// Turns a failed load into any deserializer's error. [`Node::read`] keeps the load's kind.
pub(crate) fn caused_by<E: de::Error>(cause: &AssetError) -> E {
    CAUSE.set(Some(cause.kind));
    let error = E::custom(cause);
    CAUSE.set(None);
    error
}

/// Why a value could not be read. Boxed, so that results stay small.
#[derive(Debug)]
pub(super) struct ReadError(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    node: Option<NodeIndex>,
    /// `.name` or `[index]` for each step to the value, innermost first.
    steps: Vec<String>,
}

impl ReadError {
    /// The error that `node` is not the `wanted` kind of value.
    #[cold]
    pub fn mismatch(node: Node<'_>, wanted: impl Display) -> Self {
        de::Error::custom(format_args!("expected {wanted}, found {}", node.describe()))
    }

    /// Locates the error at `node`, unless it is already located at a value inside `node`.
    #[cold]
    pub fn at(mut self, node: Node<'_>) -> Self {
        self.0.node.get_or_insert(node.index());
        self
    }

    /// Records that the error is in `value`, the property `name`.
    #[cold]
    pub fn in_property(mut self, name: &str, value: Node<'_>) -> Self {
        self.0.steps.push(format!(".{}", excerpt(name)));
        self.at(value)
    }

    /// Records that the error is in `item`, which is at `index` in its array.
    #[cold]
    pub fn in_item(mut self, index: usize, item: Node<'_>) -> Self {
        self.0.steps.push(format!("[{index}]"));
        self.at(item)
    }

    /// The finished error of a read that began at `start`.
    #[cold]
    pub fn finish(self, start: Node<'_>) -> AssetError {
        let details = *self.0;
        let steps = &details.steps[..details.steps.len().min(MAX_STEPS)];
        let way: String = steps.iter().rev().map(String::as_str).collect();
        let message = match way.strip_prefix('.') {
            Some(property) => format!("\"{property}\": {}", details.message),
            None if way.is_empty() => details.message,
            None => format!("item {way}: {}", details.message),
        };
        let node = start.document.node(details.node.unwrap_or(start.index()));
        AssetError { kind: details.kind, ..node.error(message) }
    }
}

impl de::Error for ReadError {
    #[cold]
    fn custom<T: Display>(message: T) -> Self {
        Self(Box::new(Details {
            kind: CAUSE.get().unwrap_or(ErrorKind::Malformed),
            message: message.to_string(),
            node: None,
            steps: Vec::new(),
        }))
    }

    fn invalid_type(found: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        let found: &dyn Display = match found {
            Unexpected::Unit => &"null",
            Unexpected::Seq => &"a list",
            Unexpected::Map => &"an object",
            _ => &found,
        };
        Self::custom(format_args!("expected {wanted}, found {found}"))
    }

    fn invalid_value(found: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        Self::invalid_type(found, wanted)
    }

    fn unknown_variant(variant: &str, known: &'static [&'static str]) -> Self {
        Self::custom(unknown("value", variant, known))
    }

    fn unknown_field(field: &str, known: &'static [&'static str]) -> Self {
        Self::custom(unknown("property", field, known))
    }

    fn missing_field(field: &'static str) -> Self {
        Self::custom(format_args!("the property {field:?} is missing"))
    }

    fn duplicate_field(field: &'static str) -> Self {
        Self::custom(format_args!("{field:?} is set twice, in two spellings"))
    }
}

impl Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for ReadError {}

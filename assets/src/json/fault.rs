//! The error that travels through serde while a node is read. It gathers its line and its property
//! on the way out, so a read that succeeds pays nothing for them.

use std::cell::Cell;
use std::fmt::{self, Display};

use serde::de::{self, Expected, Unexpected};

use super::{Node, NodeIndex, unknown};
use crate::text::excerpt;
use crate::{AssetError, ErrorKind};

/// A message names no more of the way to a value than this many innermost steps.
const MAX_STEPS: usize = 8;

thread_local! {
    /// Set only within [`caused_by`]. Serde's errors carry text alone, so the kind goes round them.
    static CAUSE: Cell<Option<ErrorKind>> = const { Cell::new(None) };
}

/// Makes any deserializer's error from a failed load. [`Node::read`] keeps the load's kind.
pub(crate) fn caused_by<E: de::Error>(cause: &AssetError) -> E {
    CAUSE.set(Some(cause.kind));
    let error = E::custom(cause);
    CAUSE.set(None);
    error
}

/// Why a value could not be read. Boxed, so that results stay small.
#[derive(Debug)]
pub(super) struct Fault(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    node: Option<NodeIndex>,
    /// `.name` or `[index]` for each step to the value, innermost first.
    steps: Vec<String>,
}

impl Fault {
    /// Says that `node` is not what was `wanted`.
    #[cold]
    pub fn mismatch(node: Node<'_>, wanted: impl Display) -> Self {
        de::Error::custom(format_args!("expected {wanted}, found {}", node.describe()))
    }

    /// Blames `node`, unless a value inside it has the blame already.
    #[cold]
    pub fn at(mut self, node: Node<'_>) -> Self {
        self.0.node.get_or_insert(node.index());
        self
    }

    /// Notes that the fault lies in `value`, the property `name`.
    #[cold]
    pub fn in_property(mut self, name: &str, value: Node<'_>) -> Self {
        self.0.steps.push(format!(".{}", excerpt(name)));
        self.at(value)
    }

    /// Notes that the fault lies in `item`, which is at `index` in its array.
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
        let culprit = start.document.node(details.node.unwrap_or(start.index()));
        AssetError { kind: details.kind, ..culprit.error(message) }
    }
}

impl de::Error for Fault {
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

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Fault {}

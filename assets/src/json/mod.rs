//! One lenient reader for every JSON file: options, scenes, materials, shapes and scripted input.
//!
//! A [`Document`] owns a file's text and a flat tape of its values, so neither parsing nor dropping
//! it recurses. It never changes, and any number of threads may read it. A [`Node`] is a view of
//! one value, which knows its line and can be [read](Node::read) into any serde type.
//!
//! Beyond strict JSON, a file may have:
//! - a byte-order mark, which may announce UTF-16, and any line endings;
//! - `//` and `/* */` comments, and a comma after the last item;
//! - `+1`, `.5` and `1.` for numbers, and `True`, `FALSE` or `Null`;
//! - a Windows path typed as it is: where one backslash of a string starts no JSON escape, all of
//!   that string's backslashes stand for themselves.
//!
//! A key that appears twice in one object is an error.
//!
//! # Why not `serde_json`
//! It rejects all of the above, which Squirrel's files and hand-edited ones contain. Its `Value`
//! has no positions, but a scene is interpreted long after it is parsed, and errors then need
//! their line, as the editor needs each value's span. A `Value` also takes an allocation for each
//! string and container, and recurses to parse and to drop, which limits how deep nuts can nest.

mod document;
mod error;
mod fields;
mod names;
mod node;
mod overlay;
mod parse;
mod read;
mod scalar;
mod tagged;
mod write;

pub use document::{Document, NodeIndex};
pub use fields::field_names;
pub use names::{nearest, same_name, suggestion};
pub use node::Node;
pub use overlay::Overlay;
pub use tagged::{NUT_TAG, Tagged, VECTOR_TAG};
pub use write::{MARK, NONE, quote};

pub(crate) use error::caused_by;
pub(crate) use fields::LenientKeys;
pub(crate) use names::unknown;
pub(crate) use node::Children;

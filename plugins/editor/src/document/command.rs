//! The edits that can be made to a document, as plain data.

use super::clipboard::CopiedNuts;
use super::file_moves::FileMoves;
use super::tree::{FileId, Key, Properties};
use scurry::files::same_name;
use serde_json::Value;

/// One edit. In a list of nuts, a descendant of another listed nut simply goes with its ancestor.
#[derive(Clone, Debug)]
pub enum Command {
    /// Sets or removes a value.
    Set {
        /// The nut, or the root of a data file. For a part, the value goes into its override.
        nut: Key,
        /// A property, and then any keys within its value.
        address: Vec<String>,
        /// `None` removes the key.
        value: Option<Value>,
    },
    /// Adds nuts. Each gets a name that none of its siblings has.
    Insert {
        place: Place,
        /// The JSON of a nut, or of a list of nuts.
        text: String,
    },
    /// Like `Insert`, and also redirects references from the cut nuts to the pasted nuts.
    Paste(Place, CopiedNuts),
    /// Puts a copy of each nut after it, under a name of its own.
    Duplicate(Vec<Key>),
    /// Removes nuts. A part is removed by an override.
    Remove(Vec<Key>),
    /// Takes out a part's override, or all of an instance's but its name and its transform.
    Revert(Key),
    /// Moves the overrides that `Revert` would take out into the prefab, which must be open.
    ApplyToPrefab(Key),
    /// Gives files new paths, and mends every open file that names one. It is a step of its own.
    MoveFiles(FileMoves),
    /// Moves nuts, which keep their order.
    Move(Vec<Key>, Place),
    /// Turns a nut into a prefab instance: it gets these properties, and loses its children.
    Collapse(Key, Properties),
    /// Replaces a file's text, which need not parse. A nut whose path is the same keeps its key.
    Replace {
        file: FileId,
        /// The file's name in errors.
        name: String,
        bytes: Vec<u8>,
    },
}

/// An insertion point in the scene's tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub parent: Key,
    /// The index of the child to insert before, as of before the edit. A larger index appends.
    pub index: usize,
}

impl Place {
    /// After the last child.
    pub fn under(parent: Key) -> Self {
        Self { parent, index: usize::MAX }
    }
}

impl Command {
    /// Sets one property.
    pub fn set(nut: Key, key: &str, value: impl Into<Value>) -> Self {
        Self::Set { nut, address: vec![key.into()], value: Some(value.into()) }
    }

    /// Whether the command may change the path of a nut.
    pub(super) fn moves_paths(&self) -> bool {
        match self {
            Self::Set { address, .. } => matches!(&address[..], [key] if same_name(key, "name")),
            Self::Collapse(..) | Self::Replace { .. } | Self::MoveFiles(_) => false,
            Self::Revert(_) | Self::ApplyToPrefab(_) => false,
            _ => true,
        }
    }
}

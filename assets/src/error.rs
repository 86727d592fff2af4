//! The crate's one error type, which also serves for warnings.

use std::fmt;

/// Why a file could not be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ErrorKind {
    /// No file has that path.
    Missing,
    /// The path exists but cannot be read: a folder, a device, too large, or not permitted.
    Unreadable,
    /// The file was read, and its contents are wrong.
    Malformed,
    /// A mesh could not be loaded or built, whatever the reason.
    Mesh,
}

/// A problem with a file, and its location. It displays as `file:line: message`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssetError {
    /// The category of the error.
    #[doc(hidden)]
    pub kind: ErrorKind,
    /// The file, as its project names it. Empty for a resource made in code.
    pub file: String,
    /// The line, counted from 1, if the error has one.
    pub line: Option<u32>,
    /// The cause, and the remedy where one is known.
    pub message: String,
    /// Whether this is a warning that a placeholder replaces a resource that failed to load.
    #[doc(hidden)]
    pub placeholder: bool,
}

impl AssetError {
    /// An error about a whole file.
    pub(crate) fn new(kind: ErrorKind, file: &str, message: impl Into<String>) -> Self {
        let (file, message) = (file.to_owned(), message.into());
        Self { kind, file, line: None, message, placeholder: false }
    }

    /// The same error, at a line counted from 1.
    pub fn at_line(self, line: u32) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Whether the error is about one property's value, and not about an object as a whole.
    #[doc(hidden)]
    pub fn is_of_property(&self) -> bool {
        self.message.starts_with('"')
    }

    /// A [`Malformed`](ErrorKind::Malformed) error at one line of a file.
    pub(crate) fn malformed(file: &str, line: u32, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Malformed, file, message).at_line(line)
    }
}

impl fmt::Display for AssetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.message),
            None if self.file.is_empty() => f.write_str(&self.message),
            None => write!(f, "{}: {}", self.file, self.message),
        }
    }
}

impl std::error::Error for AssetError {}

/// The message for a format whose cargo feature is off.
pub(crate) fn missing_feature(feature: &str) -> String {
    format!("this game was built without the engine's `{feature}` feature")
}

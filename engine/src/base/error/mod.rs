//! The one error type: what went wrong, where, and how much it matters.

mod assets;
mod kinds;
mod reporter;

pub(crate) use assets::{asset_warning, place_of, stand_in_errors};
pub use kinds::{ErrorKind, Severity};
pub(crate) use reporter::Reporter;
pub use reporter::Response;

use scurry_assets::json::Node;
use scurry_assets::{AssetError, ErrorKind as AssetErrorKind};
use scurry_render::RenderError;
use std::borrow::Cow;
use std::fmt::{self, Display};

/// Something that went wrong. It prints as `file:line: /path/of/nut: cause`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Error(Box<ErrorDetails>);

#[derive(Clone, PartialEq, Eq, Hash)]
struct ErrorDetails {
    kind: ErrorKind,
    text: Cow<'static, str>,
    details: Vec<String>,
    file: Option<String>,
    line: Option<u32>,
    nut: Option<String>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, details: &[&dyn Display]) -> Self {
        Self(Box::new(ErrorDetails {
            kind,
            text: kind.text().into(),
            details: details.iter().map(ToString::to_string).collect(),
            file: None,
            line: None,
            nut: None,
        }))
    }

    /// An error of a kind whose text takes no details.
    pub(crate) fn of(kind: ErrorKind) -> Self {
        Self::new(kind, &[])
    }

    /// An error that takes its file, its line and its one detail from an asset error.
    pub(crate) fn caused_by(kind: ErrorKind, cause: AssetError) -> Self {
        Self::new(kind, &[&cause.message]).in_file(cause.file, cause.line)
    }

    /// An error of a game's or a plugin's own, which the game survives unless it is `--strict`.
    pub fn custom(cause: impl Display) -> Self {
        Self::new(ErrorKind::Custom, &[&cause])
    }

    /// An error in a script. It is reported again after any script is reloaded.
    pub fn script(cause: impl Display) -> Self {
        Self::new(ErrorKind::Script, &[&cause])
    }

    /// A warning of a game's or a plugin's own.
    pub fn warning(cause: impl Display) -> Self {
        Self::new(ErrorKind::CustomWarning, &[&cause])
    }

    /// Names the file at fault, and the line in it.
    pub fn in_file(mut self, file: impl Display, line: Option<u32>) -> Self {
        (self.0.file, self.0.line) = (Some(file.to_string()), line);
        self
    }

    pub(crate) fn at(self, node: Node<'_>) -> Self {
        let place = node.error("");
        self.in_file(place.file, place.line)
    }

    /// The same words and place, as a warning about a saved game that loads despite them.
    pub(crate) fn into_warning(mut self) -> Self {
        let (kind, message) = (ErrorKind::NotLoaded, self.message());
        (self.0.kind, self.0.text, self.0.details) = (kind, kind.text().into(), vec![message]);
        self
    }

    pub(crate) fn of_nut(mut self, path: String) -> Self {
        self.0.nut = Some(path);
        self
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The exit code of a game that this error ends.
    pub fn code(&self) -> u8 {
        self.0.kind.code()
    }

    /// The error's severity.
    pub fn severity(&self) -> Severity {
        self.0.kind.severity()
    }

    /// The file at fault, as the project names it.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line in the file at fault, counted from 1.
    pub fn line(&self) -> Option<u32> {
        self.0.line
    }

    /// The path of the nut concerned.
    pub fn nut(&self) -> Option<&str> {
        self.0.nut.as_deref()
    }

    /// The cause in words, without the file, the line and the nut.
    pub fn message(&self) -> String {
        Self(Box::new(ErrorDetails { file: None, nut: None, ..(*self.0).clone() })).to_string()
    }
}

/// The error that ends a run which cannot draw.
pub(crate) fn graphics_error(cause: RenderError) -> Error {
    match cause {
        RenderError::Start(cause) => Error::new(ErrorKind::Graphics, &[&cause]),
        cause => Error::new(ErrorKind::Graphics, &[&cause]),
    }
}

impl From<AssetError> for Error {
    fn from(cause: AssetError) -> Self {
        let kind = match cause.kind {
            AssetErrorKind::Mesh => ErrorKind::Mesh,
            AssetErrorKind::Malformed => ErrorKind::Malformed,
            _ => ErrorKind::Unreadable,
        };
        Self::caused_by(kind, cause)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file(), self.line()) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, _) => {}
        }
        if let Some(nut) = self.nut() {
            write!(f, "{nut}: ")?;
        }
        let mut rest: &str = &self.0.text;
        while let Some((before, after)) = rest.split_once('{') {
            let detail = after.split_once('}').and_then(|(index, after)| {
                Some((self.0.details.get(index.parse::<usize>().ok()?)?, after))
            });
            write!(f, "{before}{}", detail.map_or("{", |(detail, _)| detail))?;
            rest = detail.map_or(after, |(_, after)| after);
        }
        f.write_str(rest)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {}

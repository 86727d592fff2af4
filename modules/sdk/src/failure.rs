//! The error type of calls across the boundary.

use std::fmt::{self, Display};

/// The result of a call.
pub type Outcome<T = ()> = Result<T, Failure>;

codes! {
    /// The status code that every function of a table returns.
    Status {
        /// Success.
        OK = 0,
        /// The call failed, and put the reason in `why`.
        FAILED = 1,
        /// The call panicked, or caught an exception.
        PANICKED = 2,
    }
}

/// Why a call failed. Any error converts to one, so `?` works.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub(crate) status: Status,
    pub(crate) message: String,
}

impl Failure {
    /// A failure with this cause.
    pub fn new(cause: impl Display) -> Self {
        Self { status: Status::FAILED, message: cause.to_string() }
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.status, self.message.as_str()) {
            (Status::PANICKED, message) => write!(f, "it panicked: {message}"),
            (Status(code), "") => write!(f, "it failed with status {code}"),
            (_, message) => f.write_str(message),
        }
    }
}

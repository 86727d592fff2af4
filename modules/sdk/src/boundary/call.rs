//! Converts between Rust's results and C's status codes, at both ends of a call.

use super::{Answer, Argument, Out};
use crate::{Failure, Outcome, Status};
use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// An object, and the table of functions that goes with it. A table starts with its size in bytes.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Handle {
    // Private, since other crates can obtain a handle through `Service`'s supertraits.
    pub(crate) object: *mut c_void,
    pub(crate) table: *const c_void,
}

/// The handle of an interface.
pub trait Interface: Argument<Raw = Handle> {
    /// The same handle, for another lifetime.
    type Lent<'a>: Argument<Raw = Handle>;

    /// The names of the table's functions in order, and whether each is required.
    const REQUIRED: &'static [(&'static str, bool)];
}

impl Handle {
    pub(crate) fn new<T>(object: &mut T, table: *const c_void) -> Self {
        Self { object: std::ptr::from_mut(object).cast(), table }
    }

    /// Whether the table is long enough to have a function at this offset, and that is not null.
    pub(crate) fn has(&self, offset: usize) -> bool {
        let words = self.table.cast();
        // SAFETY: a table is as long as its first word says, and is all words. Each caller's
        // offset is that of a word.
        unsafe { offset + size_of::<usize>() <= *words && *words.byte_add(offset) != 0 }
    }
}

/// The caller's end: turns a status and its reason into an outcome.
pub fn call(function: impl FnOnce(Out<'_, u8>) -> Status) -> Outcome {
    let mut message = String::new();
    match function(message.gather()) {
        Status::OK => Ok(()),
        status => Err(Failure { status, message }),
    }
}

/// The callee's end: turns an outcome or a panic into a status and its reason.
pub fn serve(why: Out<'_, u8>, function: impl FnOnce() -> Outcome) -> Status {
    let Failure { status, message } = match catch_unwind(AssertUnwindSafe(function)) {
        Ok(Ok(())) => return Status::OK,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let literal = panic.downcast_ref().copied();
            let message = literal.or(panic.downcast_ref().map(String::as_str));
            Failure { status: Status::PANICKED, message: message.unwrap_or("no message").into() }
        }
    };
    message.give(why);
    status
}

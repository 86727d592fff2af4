//! A bounded channel whose receiver sleeps without allocating.
//!
//! A crossbeam channel allocates the first time that each thread waits on it. That would happen in
//! whichever frame the render thread first fell behind, so the waiting is done on a parker.

#[cfg(test)]
mod model;
mod protocol;

use crossbeam::channel::{Receiver, Sender, TryRecvError, bounded};
use crossbeam::sync::{Parker, Unparker};

pub(crate) use protocol::{Inbox, Outbox, mailbox};

//! The two ends. This is compiled twice: on crossbeam, and on the model checker's twins of it.

use std::sync::{Mutex, PoisonError};

use super::{Parker, Receiver, Sender, TryRecvError, Unparker, bounded};

/// The sending end.
pub(crate) struct Outbox<T> {
    sender: Sender<T>,
    /// Dropped after `sender`, so the receiver wakes to a channel that is closed.
    bell: Bell,
}

/// The receiving end.
pub(crate) struct Inbox<T> {
    receiver: Receiver<T>,
    /// Never locked. The mutex only makes the inbox `Sync`.
    parker: Mutex<Parker>,
}

struct Bell(Unparker);

impl Drop for Bell {
    fn drop(&mut self) {
        self.0.unpark();
    }
}

pub(crate) fn mailbox<T>(capacity: usize) -> (Outbox<T>, Inbox<T>) {
    let (sender, receiver) = bounded(capacity);
    let parker = Parker::new();
    let bell = Bell(parker.unparker().clone());
    let parker = Mutex::new(parker);
    (Outbox { sender, bell }, Inbox { receiver, parker })
}

impl<T> Outbox<T> {
    /// Gives `None` if the inbox is gone.
    pub fn send(&self, message: T) -> Option<()> {
        self.sender.send(message).ok()?;
        self.bell.0.unpark();
        Some(())
    }
}

impl<T> Inbox<T> {
    /// Waits for a message. Gives `None` once the outbox is gone and no message is left.
    pub fn receive(&mut self) -> Option<T> {
        let parker = self.parker.get_mut().unwrap_or_else(PoisonError::into_inner);
        loop {
            match self.receiver.try_recv() {
                Ok(message) => return Some(message),
                Err(TryRecvError::Empty) => parker.park(),
                Err(TryRecvError::Disconnected) => return None,
            }
        }
    }
}

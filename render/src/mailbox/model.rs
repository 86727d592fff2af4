//! Tries every order in which two threads can use a mailbox. Shuttle fails at any deadlock.

#[expect(clippy::duplicate_mod, reason = "the same code, on primitives that shuttle schedules")]
#[path = "protocol.rs"]
mod protocol;

use shuttle::sync::mpsc::{Receiver, SyncSender as Sender, TryRecvError, sync_channel as bounded};
use shuttle::sync::{Arc, Condvar, Mutex};

/// Crossbeam's contract: one token, which `unpark` leaves and `park` waits for and takes.
#[derive(Clone)]
struct Parker(Arc<(Mutex<bool>, Condvar)>);

type Unparker = Parker;

impl Parker {
    fn new() -> Self {
        Self(Arc::default())
    }

    fn unparker(&self) -> &Unparker {
        self
    }

    fn park(&self) {
        let (token, changed) = &*self.0;
        *changed.wait_while(token.lock().unwrap(), |token| !*token).unwrap() = false;
    }

    fn unpark(&self) {
        let (token, changed) = &*self.0;
        *token.lock().unwrap() = true;
        changed.notify_one();
    }
}

#[test]
fn no_message_and_no_hang_up_is_missed() {
    let run = || {
        let (outbox, mut inbox) = protocol::mailbox(1);
        let sender = shuttle::thread::spawn(move || (0..2).for_each(|n| outbox.send(n).unwrap()));
        assert_eq!(Vec::from_iter(std::iter::from_fn(|| inbox.receive())), [0, 1]);
        sender.join().unwrap();
    };
    shuttle::check_dfs(run, None);
}

//! Ctrl-C and SIGTERM. The first ends the game in order, and a later one ends a game that is stuck.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

/// What a shell expects of a process that a signal ended, before the signal's number is added.
const SIGNALLED: i32 = 128;

/// Signals that are closer than this are one request. `timeout`, for one, sends its signal to the
/// process and then again to the group.
const ECHO: Duration = Duration::from_millis(500);

/// A flag that is set once the process has been asked to end.
pub(super) fn watch() -> Arc<AtomicBool> {
    let (asked, overdue): (Arc<AtomicBool>, Arc<AtomicBool>) = Default::default();
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(signal, SIGNALLED + signal, Arc::clone(&overdue)).ok();
        flag::register(signal, Arc::clone(&asked)).ok();
    }
    let watched = Arc::clone(&asked);
    // A handler can only set flags, so the time is kept by a thread.
    let keep_time = move || {
        while !watched.load(Relaxed) {
            thread::sleep(ECHO);
        }
        thread::sleep(ECHO);
        overdue.store(true, Relaxed);
    };
    thread::Builder::new().name("interrupt".into()).spawn(keep_time).ok();
    asked
}

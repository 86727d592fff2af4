//! Handles Ctrl-C and SIGTERM. The first signal quits cleanly, and a later one kills a stuck game.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

/// By shell convention, a process that a signal ends exits with this plus the signal's number.
const EXIT_BASE: i32 = 128;

/// Signals that are closer than this are one request. `timeout`, for one, sends its signal to the
/// process and then again to the group.
const DEBOUNCE: Duration = Duration::from_millis(500);

/// A flag that is set once the process has been asked to end.
pub(super) fn watch() -> Arc<AtomicBool> {
    let (asked, overdue): (Arc<AtomicBool>, Arc<AtomicBool>) = Default::default();
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(signal, EXIT_BASE + signal, Arc::clone(&overdue)).ok();
        flag::register(signal, Arc::clone(&asked)).ok();
    }
    let watched = Arc::clone(&asked);
    // A signal handler can only set flags, so a thread times the debounce.
    let keep_time = move || {
        while !watched.load(Relaxed) {
            thread::sleep(DEBOUNCE);
        }
        thread::sleep(DEBOUNCE);
        overdue.store(true, Relaxed);
    };
    thread::Builder::new().name("interrupt".into()).spawn(keep_time).ok();
    asked
}

//! The way to hand something to serde, which passes no context on.

use std::cell::RefCell;
use std::thread::LocalKey;

/// Runs `work` with `value` in a thread-local, and puts the outer value back, after a panic too.
pub fn scoped<T, R>(
    key: &'static LocalKey<RefCell<Option<T>>>,
    value: T,
    work: impl FnOnce() -> R,
) -> R {
    struct Restore<T: 'static>(&'static LocalKey<RefCell<Option<T>>>, Option<T>);

    impl<T> Drop for Restore<T> {
        fn drop(&mut self) {
            self.0.set(self.1.take());
        }
    }

    let _outer = Restore(key, key.replace(Some(value)));
    work()
}

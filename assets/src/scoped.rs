//! Scoped thread-locals, for passing context through serde, which has no parameter for it.

use std::cell::RefCell;
use std::thread::LocalKey;

/// Runs `work` with `value` in a thread-local, and restores the outer value, after a panic too.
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

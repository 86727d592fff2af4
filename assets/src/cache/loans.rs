//! Passes shared values, such as handles, through serde as themselves and not as their contents.
//!
//! The thread-local here is empty outside [`Loans::scope`].

use std::any::Any;
use std::cell::RefCell;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::scoped;

thread_local! {
    static CURRENT: RefCell<Option<Loans>> = const { RefCell::new(None) };
}

/// Starts the string that stands for a lent value. An index follows.
const PREFIX: &str = "lent:";

/// The values that have been serialised by reference. Clones share one list.
#[derive(Clone, Default)]
pub struct Loans {
    values: Arc<Mutex<Vec<Box<dyn Any + Send>>>>,
    /// Whether a handle that its path would load again is written as that path.
    keeps_paths: bool,
}

impl Loans {
    pub(crate) fn of_pathless() -> Self {
        Self { keeps_paths: true, ..Self::default() }
    }

    /// Runs `work`, during which this thread lends to and reclaims from this list.
    pub fn scope<R>(&self, work: impl FnOnce() -> R) -> R {
        scoped(&CURRENT, self.clone(), work)
    }

    /// Within a scope, keeps a clone of `value`, and returns the string to serialise in its place.
    pub fn lend<T: Any + Clone + Send>(value: &T) -> Option<String> {
        lend_if(value, true)
    }

    /// The value that a string from [`lend`](Self::lend) stands for.
    pub fn reclaim<T: Any + Clone>(text: &str) -> Option<T> {
        let index: usize = text.strip_prefix(PREFIX)?.parse().ok()?;
        CURRENT.with_borrow(|it| it.as_ref()?.values.lock().get(index)?.downcast_ref().cloned())
    }
}

/// As [`Loans::lend`], unless a path will do and the value has one.
pub(crate) fn lend_if<T: Any + Clone + Send>(value: &T, is_pathless: bool) -> Option<String> {
    CURRENT.with_borrow(|loans| {
        let mut values = loans.as_ref().filter(|it| is_pathless || !it.keeps_paths)?.values.lock();
        values.push(Box::new(value.clone()));
        Some(format!("{PREFIX}{}", values.len() - 1))
    })
}

//! Serial numbers that replace the addresses of tables, functions, coroutines and buffers.
//!
//! Each nut and each file counts the objects that it makes. So an object's number is the same in
//! every run, whichever other nuts share its machine and whichever files were loaded before.
//!
//! ```text
//! made by a nut    1 | that nut's count (63 bits)
//! made by a file   0 | hash of its path (31 bits) | that file's count (32 bits)
//! ```

use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;

const OF_NUT: u64 = 1 << 63;

/// An object's serial number. The default starts a nut's count.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Serial(pub(super) u64);

/// The serials of one Luau state's objects.
pub(super) struct Serials {
    pub next: Cell<Serial>,
    by_address: RefCell<FxHashMap<usize, Serial>>,
}

impl Default for Serial {
    fn default() -> Self {
        Self(OF_NUT)
    }
}

impl Serial {
    /// Starts the runtime's own count. Objects that were never numbered have this serial.
    const OF_RUNTIME: Self = Self(0);

    /// Starts a file's count.
    pub fn of_file(path: &str) -> Self {
        Self(((FxBuildHasher.hash_one(path) >> 33).max(2)) << 32)
    }

    /// Starts the count of the objects that the runtime makes from a script's table.
    pub fn of_programs() -> Self {
        Self(1 << 32)
    }

    /// Identifies the file that made the object. All nuts share one value.
    fn owner(self) -> u64 {
        self.0.min(OF_NUT) >> 32
    }
}

impl Default for Serials {
    fn default() -> Self {
        Self { next: Serial::OF_RUNTIME.into(), by_address: RefCell::default() }
    }
}

impl Serials {
    #[inline]
    pub fn add(&self, address: usize) {
        let serial = Serial(self.next.get().0 + 1);
        self.next.set(serial);
        self.by_address.borrow_mut().insert(address, serial);
    }

    #[inline]
    pub fn remove(&self, address: usize) {
        self.by_address.borrow_mut().remove(&address);
    }

    pub fn get(&self, address: usize) -> Serial {
        self.by_address.borrow().get(&address).copied().unwrap_or(Serial::OF_RUNTIME)
    }

    /// Whether the running file made an object. With no file running, whether a nut did.
    pub fn is_own(&self, address: usize) -> bool {
        self.get(address).owner() == self.next.get().owner()
    }
}

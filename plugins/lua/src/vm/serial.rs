//! Numbers that stand in for the addresses of tables, functions, coroutines and buffers.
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

/// The number of an object. The default is a nut's first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Serial(pub(super) u64);

/// The numbers of one state's objects.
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
    /// The first of the runtime's own objects. Those that were never numbered count as this.
    const OF_RUNTIME: Self = Self(0);

    /// The first of a file's objects.
    pub fn of_file(path: &str) -> Self {
        Self(((FxBuildHasher.hash_one(path) >> 33).max(2)) << 32)
    }

    /// The first of the objects that the runtime makes from a script's table.
    pub fn of_programs() -> Self {
        Self(1 << 32)
    }

    /// Tells apart the files, and all of them from the nuts.
    fn maker(self) -> u64 {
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
        self.get(address).maker() == self.next.get().maker()
    }
}

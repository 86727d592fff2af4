//! Serial numbers that replace the addresses of tables, functions, coroutines and buffers.
//!
//! Each nut and each file counts the objects that it makes. So an object's number is the same in
//! every run, whichever other nuts share its machine and whichever files were loaded before.
//!
//! ```text
//! made by a nut    1 | that nut's count (63 bits)
//! made by a file   0 | hash of its path (31 bits) | that file's count (32 bits)
//! ```
//!
//! What a nut makes in `restored` has a count below zero. So making its `_` fields again does not
//! change the serials that follow, and those fields still sort before newer objects.

use crate::value::Value;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;
use std::sync::Arc;

const OF_NUT: u64 = 1 << 63;

/// A nut's count of zero.
const NUT_ZERO: u64 = OF_NUT | 1 << 40;

/// An object's serial number. The default starts a nut's count.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Serial(pub u64);

/// The serials of one Luau state's objects.
pub(super) struct Serials {
    pub next: Cell<Serial>,
    pub by_address: RefCell<FxHashMap<usize, Record>>,
    /// By address: how often a captured coroutine has been resumed since it was first captured.
    pub resumes: RefCell<FxHashMap<usize, u64>>,
    /// By address: the contents of a captured constant table.
    pub copies: RefCell<FxHashMap<usize, Arc<Value>>>,
}

/// What is known of one object.
pub(super) struct Record {
    pub serial: Serial,
    /// The object's name in images, or 0 if none has it. Unlike a serial, it is never used again.
    pub id: u64,
    /// The number of the last visit by a capture, or 0.
    pub visit: u64,
}

impl Record {
    pub fn new(serial: Serial) -> Self {
        Self { serial, id: 0, visit: 0 }
    }
}

impl Default for Serial {
    fn default() -> Self {
        Self(NUT_ZERO)
    }
}

impl Serial {
    /// Starts the runtime's own count. Objects that were never numbered have this serial.
    pub(super) const OF_RUNTIME: Self = Self(0);

    /// Starts the count of what a nut makes in `restored`.
    pub const OF_RESTORED: Self = Self(OF_NUT);

    /// Starts a file's count.
    pub fn of_file(path: &str) -> Self {
        Self(((FxBuildHasher.hash_one(path) >> 33).max(2)) << 32)
    }

    /// Starts the count of the objects that the runtime makes from a script's table.
    pub fn of_programs() -> Self {
        Self(1 << 32)
    }

    /// The serial of a nut's object with this count.
    pub fn of_nut(count: i64) -> Self {
        Self(OF_NUT | NUT_ZERO.wrapping_add_signed(count))
    }

    /// The count of a nut's object.
    pub fn count(self) -> i64 {
        self.0.wrapping_sub(NUT_ZERO) as i64
    }

    #[inline(always)]
    pub fn is_of_nut(self) -> bool {
        self.0 >= OF_NUT
    }

    /// Counts one more object, and returns its serial.
    #[inline(always)]
    pub fn advance(&mut self) -> Self {
        self.0 = self.0.wrapping_add(1);
        *self
    }

    /// Identifies the file that made the object. All nuts share one value.
    fn owner(self) -> u64 {
        self.0.min(OF_NUT) >> 32
    }
}

impl Default for Serials {
    fn default() -> Self {
        let (by_address, resumes, copies) = Default::default();
        Self { next: Serial::OF_RUNTIME.into(), by_address, resumes, copies }
    }
}

impl Serials {
    #[inline]
    pub fn add(&self, address: usize) {
        let serial = self.next.get().advance();
        self.next.set(serial);
        self.by_address.borrow_mut().insert(address, Record::new(serial));
    }

    /// Returns whether the block was a numbered object.
    #[inline]
    pub fn remove(&self, address: usize) -> bool {
        let Some(record) = self.by_address.borrow_mut().remove(&address) else { return false };
        if record.id != 0 {
            self.resumes.borrow_mut().remove(&address);
            self.copies.borrow_mut().remove(&address);
        }
        true
    }

    pub fn resumed(&self, address: usize) {
        if let Some(count) = self.resumes.borrow_mut().get_mut(&address) {
            *count += 1;
        }
    }

    pub fn get(&self, address: usize) -> Serial {
        self.by_address.borrow().get(&address).map_or(Serial::OF_RUNTIME, |record| record.serial)
    }

    /// Whether the running file made an object. With no file running, whether a nut did.
    pub fn is_own(&self, address: usize) -> bool {
        self.get(address).owner() == self.next.get().owner()
    }
}

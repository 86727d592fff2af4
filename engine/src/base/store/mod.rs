//! Containers. The large ones grow a block at a time, since doubling a `Vec` stalls a frame.

mod blocks;
mod cow_box;
mod id_pool;
mod runs;
mod sparse;
mod type_map;

pub(crate) use blocks::Blocks;
pub(crate) use cow_box::CowBox;
pub(crate) use id_pool::IdPool;
pub(crate) use runs::Runs;
pub(crate) use scurry_render::ones;
pub(crate) use sparse::{Sparse, SparsePage};
pub(crate) use type_map::TypeMap;

use std::panic::{AssertUnwindSafe, catch_unwind};

/// The items in a block, the slots in a page of the tree, and the most rows in a chunk.
pub(crate) const BLOCK: usize = scurry_render::PAGE;

/// Drops the game's values one by one. Two panicking destructors in one `Vec::clear` would abort
/// the process.
pub(crate) fn drop_each<T>(values: &mut Vec<T>) {
    let mut drain = || while values.pop().is_some() {};
    while std::mem::needs_drop::<T>() && catch_unwind(AssertUnwindSafe(&mut drain)).is_err() {}
}

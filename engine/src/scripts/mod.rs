//! The scripts of all nuts, in a pool for each type, and the passes that run their hooks.

mod block;
mod pool;
mod runner;
mod task;

pub(crate) use pool::{Call, Pool};
pub(crate) use runner::Pass;
pub use task::Task;
pub(crate) use task::{TaskSlot, Tasks};

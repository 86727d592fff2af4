//! The one job pool: frame workers for parallel loops and task graphs, and a background lane.
//!
//! This crate is internal to Scurry. Games use what `scurry` exports.

mod background;
mod graph;
mod pool;

pub use background::{Background, Job, Panicked, Priority, Ticket, panic_message};
pub use graph::{GraphError, TaskGraph, TaskSpec};
pub use pool::{JobPool, is_muted};

//! The `scurry` tool, as a process.

mod check;
mod inspect;
mod mistakes;
mod pack;
mod project;
mod schema;

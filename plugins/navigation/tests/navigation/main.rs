//! Navigation, through the public API alone.

mod agents;
mod baking;
mod course;
mod harness;
mod paths;
mod state;

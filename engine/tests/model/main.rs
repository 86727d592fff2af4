//! The programming model, through the public API alone.

mod changes;
mod errors;
mod extensions;
mod files;
mod harness;
mod hash;
mod hooks;
mod near;
mod observers;
mod panics;
mod plugins;
mod random;
mod saving;
mod serial;
mod states;
mod tasks;
mod transforms;
mod tree;
mod types;

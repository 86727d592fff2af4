//! The programming model, through the public API alone.

mod angles;
mod changes;
mod errors;
mod extensions;
mod files;
mod games;
mod harness;
mod hash;
mod hooks;
mod host;
mod near;
mod observers;
mod panics;
mod plugins;
mod prefabs;
mod random;
mod saving;
mod serial;
mod states;
mod storms;
mod tasks;
mod tidy;
mod transforms;
mod tree;
mod types;

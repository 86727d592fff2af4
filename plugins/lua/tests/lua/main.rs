//! Lua scripts, through the public API alone.

#[cfg(all(feature = "audio", feature = "gui"))]
mod acorns;
mod animation;
mod api;
mod busy;
#[path = "../../../../engine/tests/damage/mod.rs"]
mod damage;
#[path = "../../../../engine/tests/damage/seal.rs"]
mod damage_seal;
mod damaged;
mod determinism;
mod faults;
#[cfg(feature = "gui")]
mod gui;
mod harness;
mod hooks;
mod limits;
mod making;
mod messages;
mod modules;
mod names;
#[cfg(feature = "navigation")]
mod navigation;
#[cfg(all(feature = "audio", feature = "gui", feature = "navigation"))]
mod parity;
mod physics;
mod reloading;
mod rollback;
mod saves;
mod scale;
mod state;
mod streaming;
mod values;

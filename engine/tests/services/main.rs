//! How the engine drives physics, the clock, drawing and streaming, seen through its public API.

mod airlock;
mod animation;
#[cfg(feature = "graphics")]
mod appearance;
mod attaching;
mod callbacks;
mod casts;
mod character;
mod clock;
mod conformance;
mod contacts;
#[path = "../damage/mod.rs"]
mod damage;
#[path = "../damage/file.rs"]
mod damage_file;
#[path = "../damage/seal.rs"]
mod damage_seal;
mod damaged;
mod gate;
mod harness;
mod input;
mod interpolation;
mod joints;
mod later;
mod loading;
mod motion;
mod particles;
#[cfg(feature = "graphics")]
mod pictures;
mod placement;
#[cfg(feature = "graphics")]
mod presets;
mod resources;
mod shapes;
#[cfg(feature = "graphics")]
mod unloading;

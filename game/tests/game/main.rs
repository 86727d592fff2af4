//! The game's executable, driven from outside as a player or a script drives it.

mod arena;
mod classic;
#[path = "../../../engine/tests/damage/mod.rs"]
mod damage;
mod damaged;
mod errors;
mod flags;
mod hero;
mod horde;
mod menus;
mod project;
mod replay;
mod rewind;
mod round;
mod saves;

#[cfg(target_os = "linux")]
mod display;
#[cfg(target_os = "linux")]
mod ending;
#[cfg(target_os = "linux")]
mod modules;
#[cfg(target_os = "linux")]
mod window;

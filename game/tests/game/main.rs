//! The game's executable, driven from outside as a player or a script drives it.

mod errors;
mod flags;
mod menus;
mod play;
mod project;
mod replay;
mod saves;

#[cfg(target_os = "linux")]
mod display;
#[cfg(target_os = "linux")]
mod ending;
#[cfg(target_os = "linux")]
mod modules;
#[cfg(target_os = "linux")]
mod window;

//! The GUI plugin, worked by input events in a headless game.

mod controls;
#[path = "../../../../engine/tests/damage/mod.rs"]
mod damage;
#[path = "../../../../engine/tests/damage/file.rs"]
mod damage_file;
mod damaged;
mod drawing;
mod harness;
mod keyboard;
mod panels;
mod pictures;
mod rollback;
mod widgets;
mod words;

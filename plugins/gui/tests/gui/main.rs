//! The GUI plugin, worked by input events in a headless game.

mod drawing;
mod harness;
mod keyboard;
mod pictures;
mod rollback;
mod widgets;

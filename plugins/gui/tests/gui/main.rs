//! The GUI plugin, worked by input events in a headless game.

mod controls;
mod drawing;
mod harness;
mod keyboard;
mod panels;
mod pictures;
mod rollback;
mod widgets;
mod words;

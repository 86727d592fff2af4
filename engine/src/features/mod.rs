//! The engine's built-in features, each in a folder: physics, animation, rendering, scenes, saves,
//! streaming, scripting, tweens, timers, interpolation, the profile and native modules.
//! They import from `base` and `world`, never from `runtime`.
//!
//! A feature joins the sync point through [`Feature`](crate::Feature), and keeps its own
//! `impl World`, `impl Snapshot` and `impl Context` blocks. Features import each other one way.

pub(crate) mod animation;
pub(crate) mod interpolation;
pub(crate) mod modules;
pub(crate) mod physics;
pub(crate) mod profile;
pub(crate) mod properties;
pub(crate) mod rendering;
pub(crate) mod saves;
pub(crate) mod scenes;
pub(crate) mod scripting;
pub(crate) mod streaming;
pub(crate) mod timers;
pub(crate) mod tweens;

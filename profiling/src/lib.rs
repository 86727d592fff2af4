//! Tracy zones, frame marks and plots, and the frame statistics that are always kept.
//!
//! This crate is internal to Scurry. Games use what `scurry` exports.

mod cost;
mod stats;
mod tracy;

pub use cost::{Cost, Jobs, PROJECTED_WORKERS};
pub use stats::{FrameStats, Phase, Summary};
pub use tracy::{Zone, frame_mark, name_thread, start};

#[cfg(feature = "tracy")]
#[doc(hidden)]
pub use tracy_client;

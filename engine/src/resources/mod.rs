//! What the engine makes of resources: colliders, hot reload, and the errors behind placeholders.

mod flaws;
mod solids;
mod watch;

pub(crate) use flaws::{flaw, place_of, stand_in_errors};
pub(crate) use solids::{prepare_solid, solid};
pub(crate) use watch::Watch;

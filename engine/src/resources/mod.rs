//! What the engine adds to the resource cache: the errors behind placeholders.

mod flaws;

pub(crate) use flaws::{flaw, stand_in_errors};

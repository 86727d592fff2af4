//! Navigation, through the public API alone.

mod agents;
mod baking;
mod course;
#[path = "../../../../engine/tests/damage/mod.rs"]
mod damage;
#[path = "../../../../engine/tests/damage/seal.rs"]
mod damage_seal;
mod damaged;
mod harness;
mod paths;
mod state;

//! Skeletal animation: no files, no tree and no GPU.
//!
//! This crate is internal to Scurry. Games use what `scurry` exports.
//!
//! ```text
//! shared      Rig: a skeleton, skins and clips  \
//!             StateMachine                       > Library
//! state       Playback: clocks, fades, parameters and IK targets, with no pose
//! on demand   Character: sample > blend > root motion > IK > pins > model space > skin matrices
//! ```
//!
//! A pose is a pure function of a library and a playback. So only the playback is saved and rolled
//! back, a pose that nobody asks for is never made, and asking changes nothing.
//!
//! Poses hold four joints in each SIMD vector, and use only operations that IEEE 754 rounds exactly.

mod advance;
mod blend;
mod blend_space;
mod character;
mod clip;
mod condition;
mod deformation;
mod envelope;
mod ik;
mod keys;
mod lanes;
mod library;
mod machine;
mod motion;
mod names;
mod playback;
mod pose;
mod rig;
mod root_motion;
mod skeleton;
mod spelling;

#[cfg(test)]
mod tests;

pub use advance::{Notice, Tick};
pub use character::{Character, Pin, Posed};
pub use clip::{Channel, ClipSource};
pub use deformation::{Deformation, Influence, Jagged, MAX_INFLUENCES, MorphDelta};
pub use ik::Ik;
pub use keys::{Interpolation, Keys, Property};
pub use library::Library;
pub use machine::{Flaw, MachineFile, StateMachine};
pub use motion::{LayerStyle, Motion};
pub use names::{NameKind, Unknown};
pub use playback::{Playback, Playing};
pub use pose::JointTransform;
pub use rig::{DeformedMesh, MAX_CLIPS, MAX_JOINTS, MAX_KEYS, MAX_MORPHS, Rig, RigSource, Skin};
pub use root_motion::{RootJoint, Travel};
pub use skeleton::{Joint, Morph, Skeleton};
pub use spelling::OneOrMany;

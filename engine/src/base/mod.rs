//! The lowest layer: ids, time, transforms, errors, containers, the tree, input and options.
//!
//! Nothing here knows of worlds, hooks or features.

pub(crate) mod disk;
mod error;
mod id;
pub(crate) mod input;
mod invariant;
mod options;
mod random;
mod serialize;
mod store;
mod time;
mod transform;
pub(crate) mod tree;
mod version;
mod window;

pub(crate) use disk::{USER_PREFIX, folder_of, unwritable};
pub use error::{Error, ErrorKind, Response, Severity};
pub(crate) use error::{Reporter, asset_warning, graphics_error, place_of, stand_in_errors};
pub use id::NutId;
pub(crate) use id::{
    ID_PREFIX, NUT_ID, linking_ids, marked, marking, reading_paths, relink, take_paths,
};
pub use input::{
    ActionId, Binding, Button, ButtonState, Capture, Control, Input, InputEvent, Key, Modifiers,
    Pad, PadAxis, PadButton,
};
pub(crate) use input::{InputScript, InputViews};
pub(crate) use invariant::{Validity, ensure};
pub(crate) use options::{Choice, Choices, OPTIONS_FILE, Options, PLAY, is_dead_zone};
pub use random::Random;
pub(crate) use scurry_assets::json::suggestion;
pub use serialize::{FieldHasher, StateHasher};
pub(crate) use serialize::{
    Fields, Playback, Tape, field_of, fields_of, from_json, has_skipped_fields, is_all_finite,
    patch, read_json, tag_vectors, tagging_vectors, to_json,
};
pub(crate) use store::{
    BLOCK, Blocks, CowBox, IdPool, Runs, Sparse, SparsePage, TypeMap, drop_each, ones,
};
pub(crate) use time::Progress;
pub use time::Time;
pub(crate) use transform::{AngleOrder, axis_rotation, is_finite, look_rotation, normalized};
pub use transform::{Space, Transform, YawPitchRoll, from_euler_angles, to_euler_angles};
pub(crate) use tree::{
    BeforeStep, Flag, Page, Place, SparePages, TransformField, TransformFields, Tree,
    TreeCheckpoint, WriteMarks,
};
pub use version::{VERSION, VERSION_MAJOR, VERSION_MINOR, VERSION_PATCH};
pub use window::{Window, WindowChange};

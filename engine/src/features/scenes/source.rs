//! Where a subtree came from. A rollback reads it again from there, and a saved game holds only how
//! its nuts differ from that.

use super::ReadOptions;
use crate::base::{CowBox, NutId};
use scurry_assets::{Prefabs, Scene};
use std::sync::Arc;

/// All that it takes to read the same subtree again.
#[derive(Clone)]
pub(crate) struct SceneSource {
    pub scene: Arc<Scene>,
    /// `None` for a scene that was given as text.
    pub path: Option<String>,
    /// The prefabs as they were when the scene was read. `None` if it places none.
    pub prefabs: Option<Arc<Prefabs>>,
    pub options: ReadOptions,
}

/// The nuts that one attachment of a scene has made.
#[derive(Clone)]
pub(crate) struct SceneInstance {
    pub source: Arc<SceneSource>,
    /// In the order of the file. They may have been destroyed since.
    pub nuts: CowBox<Vec<NutId>>,
}

impl SceneSource {
    /// Whether a file has a part in it, so that a patch could change it.
    pub fn has_files(&self) -> bool {
        self.path.is_some() || self.prefabs.is_some()
    }
}

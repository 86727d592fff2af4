//! What a body has been told to do in the next step. Plain data, for any thread.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Drive {
    /// Dynamic: the summed linear and angular push. Lasts one step.
    pub push: (Vec3, Vec3),
    /// Kinematic: where to be after the step, whatever the velocity. Lasts one step.
    pub position: Option<Vec3>,
    /// Kinematic: the rotation to have after the step. Lasts one step.
    pub rotation: Option<Quat>,
    /// Kinematic: the linear and angular velocity that was set. Lasts until it is set to zero.
    pub velocity: Option<(Vec3, Vec3)>,
}

impl Drive {
    pub fn has_target(&self) -> bool {
        self.position.is_some() || self.rotation.is_some()
    }
}

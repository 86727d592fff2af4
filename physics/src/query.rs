//! The filters and results of spatial queries. Plain data, for any thread.

use glam::Vec3;

use crate::{BodyDesc, BodyId};

/// Which bodies a query sees. The default is every layer, and no triggers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filter {
    /// A body must be on one of these layers.
    pub mask: u32,
    /// A body to ignore, usually the querying one.
    pub exclude: Option<BodyId>,
    /// Whether triggers count.
    pub triggers: bool,
}

impl Default for Filter {
    fn default() -> Self {
        Self { mask: u32::MAX, exclude: None, triggers: false }
    }
}

impl Filter {
    pub(crate) fn sees(&self, id: BodyId, desc: &BodyDesc) -> bool {
        desc.layers & self.mask != 0 && (self.triggers || !desc.trigger) && self.exclude != Some(id)
    }
}

/// Where a ray or a shape first met a body, or a body's nearest point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    /// The body.
    pub body: BodyId,
    /// The point on its surface, or the ray's origin if that is inside it.
    pub point: Vec3,
    /// The surface's outward unit normal. From inside a body, it points back along the ray.
    pub normal: Vec3,
    /// Metres from the ray's origin.
    pub distance: f32,
}

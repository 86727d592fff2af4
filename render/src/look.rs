//! What sets one object apart from the others of its batch.

use glam::{Vec3, Vec4};
use serde::{Deserialize, Serialize};

/// An object's own look. No part of it needs another material, or a draw of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// Multiplies the surface's colour and the light that it emits.
    pub tint: Vec3,
    /// Below 1, the object is drawn with the transparent ones.
    pub opacity: f32,
    /// Light that the surface emits besides its material's.
    pub flash: Vec3,
    /// For a game's own shader.
    pub values: Vec4,
    /// How the object turns to the camera.
    pub billboard: Billboard,
    /// Whether it is drawn into shadow maps.
    pub casts_shadows: bool,
    /// It is drawn in the views that have any of these [layers](crate::View::layers).
    pub layers: u32,
    /// The distances from the camera between which it is drawn. The second is left out.
    pub range: [f32; 2],
}

/// How an object is turned to the camera, in place of its own rotation.
// In the order of the numbers in object.wgsl.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Billboard {
    /// It keeps its rotation.
    #[default]
    None,
    /// It gets the camera's rotation, so its -Z faces the screen.
    Full,
    /// It turns about the vertical alone, as a tree should.
    Upright,
}

/// `ObjectLook` in object.wgsl. The plain look is all zeros, as a new buffer is.
pub(crate) type LookRow = [f32; 12];

impl Look {
    /// The look of an object that has been given none.
    pub const PLAIN: Self = Self {
        tint: Vec3::ONE,
        opacity: 1.0,
        flash: Vec3::ZERO,
        values: Vec4::ZERO,
        billboard: Billboard::None,
        casts_shadows: true,
        layers: 1,
        range: [0.0, f32::INFINITY],
    };

    /// Below this opacity, an object casts no shadow.
    const LEAST_CASTING: f32 = 0.5;

    pub(crate) fn row(&self) -> LookRow {
        let absorbed = Vec4::ONE - self.tint.extend(self.opacity.min(1.0));
        bytemuck::cast([absorbed, self.flash.extend((self.billboard as u8).into()), self.values])
    }

    pub(crate) fn is_faded(&self) -> bool {
        self.opacity < 1.0
    }

    /// Whether an object with this look is drawn in a view. `origin` gives its position.
    #[inline]
    pub(crate) fn passes(&self, filter: &LookFilter, origin: impl FnOnce() -> Vec3) -> bool {
        let is_drawn = match filter.layers {
            Some(layers) => self.layers & layers != 0 && self.opacity > 0.0,
            None => self.casts_shadows && self.opacity >= Self::LEAST_CASTING,
        };
        let [near, far] = self.range;
        is_drawn
            && (self.range == Self::PLAIN.range
                || (near..far).contains(&origin().distance(filter.eye)))
    }
}

/// What a view asks of a look.
#[derive(Clone, Copy)]
pub(crate) struct LookFilter {
    /// `None` for a shadow map, which takes the casters of every layer.
    pub layers: Option<u32>,
    /// The camera's position, also for its shadow maps.
    pub eye: Vec3,
}

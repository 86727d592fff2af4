//! [`Volume`]: the space that an area takes.

use crate::geometry::{Bounds, flat, raised};
use crate::nuts::NavigationAreaNut;
use scurry::prelude::*;

/// How far below an area's box the ground still counts, so that a box need not be placed exactly.
const DEPTH: f32 = 0.3;

/// An upright box.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub(crate) struct Volume {
    centre: Vec3,
    half_size: Vec3,
    /// Its own X on the ground plane.
    across: Vec2,
}

impl Volume {
    pub fn of(nut: NutRef<'_>, area: &NavigationAreaNut) -> Option<Self> {
        let matrix = nut.global_matrix();
        let scale = Vec3::from(Vec3::AXES.map(|axis| matrix.transform_vector3(axis).length()));
        let across = flat(matrix.transform_vector3(Vec3::X)).normalize_or(Vec2::X);
        let (centre, half_size) = (nut.global_position(), (area.size * scale).abs() / 2.0);
        (centre + half_size).is_finite().then_some(Self { centre, half_size, across })
    }

    /// Where the centre of an agent is, if its body touches the box.
    pub fn for_agent(self, radius: f32) -> Self {
        let centre = self.centre - Vec3::Y * DEPTH / 2.0;
        Self { centre, half_size: self.half_size + vec3(radius, DEPTH / 2.0, radius), ..self }
    }

    pub fn footprint(self) -> [Vec2; 4] {
        let corners = [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0), vec2(1.0, -1.0)];
        corners.map(|signs| flat(self.centre) + self.across.rotate(signs * flat(self.half_size)))
    }

    pub fn bounds(self) -> Bounds {
        let middle = Bounds::of(self.footprint().map(|corner| raised(corner, self.centre.y)));
        middle.grown(Vec3::Y * self.half_size.y)
    }

    pub fn size(self) -> f32 {
        self.half_size.element_product()
    }
}

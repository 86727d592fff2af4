//! Tests spheres and boxes against a view's frustum, four at a time.

use glam::{BVec4A, Mat3, Vec3, Vec4};

use crate::View;

/// Four vectors, one to a lane.
#[derive(Clone, Copy, Default)]
pub(super) struct Lanes(pub [Vec4; 3]);

impl Lanes {
    fn splat(vector: Vec3) -> Self {
        Self(vector.to_array().map(Vec4::splat))
    }

    pub fn set(&mut self, lane: usize, vector: Vec3) {
        for (axis, lanes) in self.0.iter_mut().enumerate() {
            lanes[lane] = vector[axis];
        }
    }

    pub fn get(&self, lane: usize) -> Vec3 {
        Vec3::from(self.0.map(|lanes| lanes[lane]))
    }

    #[inline(always)]
    fn minus(&self, Self([x, y, z]): &Self) -> Self {
        Self([self.0[0] - x, self.0[1] - y, self.0[2] - z])
    }

    #[inline(always)]
    fn dot(&self, Self([x, y, z]): &Self) -> Vec4 {
        self.0[0] * x + self.0[1] * y + self.0[2] * z
    }
}

/// Four axis-aligned boxes.
#[derive(Clone, Copy, Default)]
pub(super) struct Boxes {
    pub centres: Lanes,
    pub half_extents: Lanes,
}

/// One of the frustum's six planes, relative to the eye.
struct Plane {
    outward: Lanes,
    outward_abs: Lanes,
    offset: Vec4,
}

/// A view's frustum. Positions are relative to the eye, for precision far from the origin.
pub(super) struct Frustum {
    eye: Lanes,
    /// The camera's right, up and forward.
    axes: [Lanes; 3],
    /// For the horizontal and the vertical axis: the cosine and sine of half the field of view, and
    /// the side plane's distance from the eye.
    sides: [[Vec4; 3]; 2],
    near: Vec4,
    far: Vec4,
    planes: [Plane; 6],
}

impl Frustum {
    /// The frustum of a clamped view, or `None` if the view is empty or not finite.
    pub fn new(view: &View) -> Option<Self> {
        if view.size.contains(&0) || !view.position.is_finite() {
            return None;
        }
        let axes = Mat3::from_quat(view.rotation);
        let side = |slope: f32| match view.orthographic_height {
            Some(_) => [1.0, 0.0, slope],
            None => [1.0 / slope.hypot(1.0), slope / slope.hypot(1.0), 0.0],
        };
        let [across, up] = view.slopes().map(side);
        let plane = |x, y, z, offset| {
            let outward = axes * Vec3::new(x, y, z);
            Plane {
                outward: Lanes::splat(outward),
                outward_abs: Lanes::splat(outward.abs()),
                offset: Vec4::splat(offset),
            }
        };
        Some(Self {
            eye: Lanes::splat(view.position),
            axes: [axes.x_axis, axes.y_axis, axes.z_axis].map(Lanes::splat),
            sides: [across.map(Vec4::splat), up.map(Vec4::splat)],
            near: Vec4::splat(view.near),
            far: Vec4::splat(view.far),
            planes: [
                plane(across[0], 0.0, -across[1], across[2]),
                plane(-across[0], 0.0, -across[1], across[2]),
                plane(0.0, up[0], -up[1], up[2]),
                plane(0.0, -up[0], -up[1], up[2]),
                plane(0.0, 0.0, -1.0, -view.near),
                plane(0.0, 0.0, 1.0, view.far),
            ],
        })
    }

    /// A bit for each sphere that reaches inside all six planes. A sphere with a NaN is outside.
    #[inline(always)]
    pub fn touches(&self, centres: &Lanes, radii: Vec4) -> u32 {
        let [across, up, near, far] = self.distances(centres);
        (across.cmplt(radii) & up.cmplt(radii) & near.cmplt(radii) & far.cmplt(radii)).bitmask()
    }

    /// Whether one sphere reaches inside all six planes.
    pub fn touches_sphere(&self, centre: Vec3, radius: f32) -> bool {
        self.touches(&Lanes::splat(centre), Vec4::splat(radius)) != 0
    }

    /// Each finite point's greatest signed distance from a plane. Negative means inside.
    #[inline(always)]
    pub fn signed_distances(&self, points: &Lanes) -> Vec4 {
        let [across, up, near, far] = self.distances(points);
        across.max(up).max(near.max(far))
    }

    /// How far points are outside the two sides, the top and bottom, the near and the far plane.
    #[inline(always)]
    fn distances(&self, points: &Lanes) -> [Vec4; 4] {
        let offsets = points.minus(&self.eye);
        let depths = offsets.dot(&self.axes[2]);
        // The frustum is symmetric, so a point's distance from the axis serves two planes.
        let beside = |axis| {
            let [cos, sin, gap] = self.sides[axis];
            offsets.dot(&self.axes[axis]).abs() * cos - (depths * sin + gap)
        };
        [beside(0), beside(1), self.near - depths, depths - self.far]
    }

    /// A bit for each box that reaches inside all six planes, and one for each wholly inside.
    #[inline]
    pub fn classify(&self, boxes: &Boxes) -> (u32, u32) {
        let centres = boxes.centres.minus(&self.eye);
        let (mut touching, mut inside) = (BVec4A::TRUE, BVec4A::TRUE);
        for plane in &self.planes {
            let distances = centres.dot(&plane.outward) - plane.offset;
            let radii = boxes.half_extents.dot(&plane.outward_abs);
            touching &= distances.cmple(radii);
            inside &= distances.cmplt(-radii);
        }
        (touching.bitmask(), inside.bitmask())
    }
}

//! Distance queries and sweeps of an upright capsule against the convex parts near it.
//!
//! Every query is built on projecting a point onto a convex part, which is exact for all but hulls,
//! and allocates nothing. Positions are relative to the character's starting position, which keeps
//! precision far from the world's origin. Runs on any thread.

use glam::{Vec3, Vec3Swizzles};
use rapier3d::math::Pose as Isometry;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::{PointProjection, Ray};
use rapier3d::parry::shape::{Shape as Solid, ShapeType};
use rapier3d::prelude::Aabb;

use crate::nearby::{NearbyColliders, Obstacle};
use crate::{BodyId, CharacterCapsule, Filter, Motion, casts, rays};

/// The skin width: the gap that the capsule keeps from everything.
pub(super) const SKIN: f32 = 0.01;
/// How far a part may reach into the skin without stopping a sweep. This lets the capsule cross the
/// seam between two triangles or tiles.
pub(super) const SLOP: f32 = 0.002;
/// A sweep has converged once it is within this distance.
const ARRIVED: f32 = 1e-4;
/// A motion that nears a part by less than this share of its length is parallel to it.
const GRAZING: f32 = 1e-3;
const NEWTON_STEPS: usize = 16;
const BISECTIONS: usize = 12;

pub(super) struct CapsuleQuery<'w> {
    pub nearby: &'w dyn NearbyColliders,
    pub capsule: CharacterCapsule,
}

/// The closest point of a part to the capsule.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub body: BodyId,
    pub motion: Motion,
    /// On the part.
    pub point: Vec3,
    /// From the part to the capsule.
    pub normal: Vec3,
    /// Negative where they overlap.
    pub gap: f32,
}

/// A body, a compound's member or a mesh's triangle.
struct Part<'p> {
    body: BodyId,
    motion: Motion,
    pose: Isometry,
    solid: &'p dyn Solid,
    /// The part may be another character, which moves at the same time.
    is_peer: bool,
}

impl CapsuleQuery<'_> {
    /// The fraction of `motion` that the capsule can make, and the hit that stops it. Only bodies
    /// that `blocks` accepts count.
    pub fn sweep(
        &self,
        from: Vec3,
        motion: Vec3,
        blocks: impl Fn(BodyId, Motion) -> bool,
    ) -> Option<(f32, Hit)> {
        let mut first: Option<(f32, Hit)> = None;
        // A peer can come as far again from the other side.
        let reach = self.bounds(from).merged(&self.bounds(from + motion));
        self.each_part(reach, motion.length(), |part| {
            let found = blocks(part.body, part.motion)
                .then(|| self.sweep_part(part, from, motion))
                .flatten();
            // Ties go to the lower id, so the order of the broad phase's tree cannot matter.
            if let Some((share, hit)) = found
                && first.is_none_or(|(best, other)| (share, hit.body) < (best, other.body))
            {
                first = found;
            }
        });
        first
    }

    /// The part that reaches deepest into the capsule's skin, among those that `counts` accepts.
    pub fn deepest(&self, at: Vec3, counts: impl Fn(&Hit) -> bool) -> Option<Hit> {
        let mut deepest = None;
        self.each_part(self.bounds(at), 0.0, |part| {
            let mut hit = self.hit(part, at);
            hit.gap -= self.padding(part);
            if hit.gap < SKIN - SLOP
                && counts(&hit)
                && deepest.is_none_or(|best: Hit| (hit.gap, hit.body) < (best.gap, best.body))
            {
                deepest = Some(hit);
            }
        });
        deepest
    }

    /// The normal of the first surface within `depth` below a point. Inside a solid there is none.
    pub fn surface_below(&self, from: Vec3, depth: f32) -> Option<Vec3> {
        let ray = Ray::new(from, Vec3::NEG_Y);
        let mut first = None;
        self.each_part(Aabb::new(ray.point_at(depth), from), 0.0, |part| {
            let hit = rays::hit(part.body, part.solid, &part.pose, &ray, depth);
            hit.into_iter().for_each(|hit| casts::keep_nearer(&mut first, hit));
        });
        let normal = first.filter(|hit| hit.distance > 0.0)?.normal;
        (normal * normal.y.signum()).try_normalize()
    }

    /// Sweeps against one part. The gap is a convex function of the distance travelled, so Newton's
    /// method approaches the hit from one side and never tunnels.
    fn sweep_part(&self, part: &Part<'_>, from: Vec3, motion: Vec3) -> Option<(f32, Hit)> {
        let (padding, least_closing) = (self.padding(part), GRAZING * motion.length());
        let (mut share, mut stop) = (0.0, None);
        let mut hit = self.hit(part, from);
        for _ in 0..NEWTON_STEPS {
            let (gap, closing) = (hit.gap - padding, -hit.normal.dot(motion));
            if closing <= least_closing {
                return None;
            }
            if gap <= SKIN + ARRIVED {
                stop = stop.or(Some((share, hit)));
            }
            if gap <= SKIN - SLOP + ARRIVED {
                return stop;
            }
            // Once at the skin, only check whether the motion would go deeper than the slop.
            share += (gap - if stop.is_some() { SKIN - SLOP } else { SKIN }) / closing;
            if share > 1.0 {
                return None;
            }
            hit = self.hit(part, from + motion * share);
        }
        stop.or(Some((share, hit)))
    }

    /// Each of two characters may use half of the gap between them, and undoes half of an overlap.
    fn padding(&self, part: &Part<'_>) -> f32 {
        if part.is_peer { (self.hit(part, Vec3::ZERO).gap - SKIN) / 2.0 } else { 0.0 }
    }

    /// The closest point, by bisection along the capsule's axis. The distance is convex there, and
    /// its slope is the normal's Y.
    fn hit(&self, part: &Part<'_>, at: Vec3) -> Hit {
        let CharacterCapsule { radius, half_height, .. } = self.capsule;
        let nearest = |height| {
            let local = part.pose.inverse_transform_point(at + Vec3::Y * height);
            let PointProjection { point, is_inside, .. } =
                part.solid.project_local_point(local, false);
            let sign = if is_inside { -1.0 } else { 1.0 };
            let away = part.pose.rotation * (local - point);
            Hit {
                body: part.body,
                motion: part.motion,
                point: at + Vec3::Y * height - away,
                normal: (away * sign).normalize_or(Vec3::Y),
                gap: away.length() * sign - radius,
            }
        };
        let foot = nearest(-half_height);
        if foot.normal.y >= 0.0 {
            return foot;
        }
        let mut side = nearest(half_height);
        if side.normal.y <= 0.0 {
            return side;
        }
        let (mut low, mut high) = (-half_height, half_height);
        for _ in 0..BISECTIONS {
            let middle = low.midpoint(high);
            side = nearest(middle);
            match side.normal.y {
                slope if slope.abs() < GRAZING => break,
                slope if slope < 0.0 => low = middle,
                _ => high = middle,
            }
        }
        // If the normal never turns sideways, the axis goes right through, and the way out is up.
        let is_beside = side.normal.xz().length() > 0.5;
        side.normal = if is_beside { side.normal.with_y(0.0).normalize() } else { Vec3::Y };
        side
    }

    fn bounds(&self, at: Vec3) -> Aabb {
        let half = Vec3::Y * self.capsule.half_height + self.capsule.radius + SKIN;
        Aabb::from_half_extents(at, half)
    }

    /// Visits the parts that may overlap `bounds`, and the peers within `margin` of it.
    fn each_part(&self, bounds: Aabb, margin: f32, mut visit: impl FnMut(&Part<'_>)) {
        let CharacterCapsule { body, position, layers, mask, .. } = self.capsule;
        let filter = Filter { mask, exclude: Some(body), triggers: false };
        let wide = bounds.loosened(margin).translated(position);
        self.nearby.for_each_near(wide, filter, &mut |obstacle| {
            let Obstacle { body, motion, mask, mut pose, solid } = obstacle;
            if mask & layers == 0 {
                return;
            }
            pose.translation -= position;
            let is_peer = motion == Motion::Kinematic && solid.shape_type() == ShapeType::Capsule;
            let Some(whole) = solid.as_composite_shape() else {
                return visit(&Part { body, motion, pose, solid, is_peer });
            };
            for index in whole.bvh().intersect_aabb(&bounds.transform_by(&pose.inverse())) {
                whole.map_part_at(index, &mut |inner, solid, _| {
                    let pose = inner.map_or(pose, |inner| pose * *inner);
                    visit(&Part { body, motion, pose, solid, is_peer });
                });
            }
        });
    }
}

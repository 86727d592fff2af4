//! Points on the mesh: their heights, the nearest to any other point, and sliding from one.

use super::{NavMesh, Spot, slice};
use crate::geometry::{Bounds, edges, flat, nearest_on, raised, side};
use scurry::prelude::*;

/// The share of its height above the ground that counts toward a point's distance from it. So a
/// character's centre is nearer to the floor below than to a table beside it.
const WEIGHT_OF_HEIGHT: f32 = 0.25;

/// The most polygons that one slide looks at.
const MAX_SLIDE_POLYGONS: usize = 16;

/// Covers rounding in the ends of portals, a kilometre from the origin.
const SLIDE_MARGIN: f32 = 0.002;

impl NavMesh {
    /// The point of a polygon that is straight above or below a point within it.
    #[inline]
    pub fn spot(&self, polygon: u32, point: Vec2) -> Spot {
        Spot { polygon, point: raised(point, self.height(polygon, point)) }
    }

    pub(super) fn height(&self, polygon: u32, point: Vec2) -> f32 {
        let (own, first) = (self.polygon(polygon), self.corners(polygon)[0]);
        let on_plane = first.y + own.gradient.dot(point - flat(first));
        // A point on an edge may round to outside every triangle, so take the one it is deepest in.
        let deepest = |best: (f32, f32), triangle: &[Vec3; 3]| {
            let [a, b, c] = triangle.map(flat);
            let weights =
                vec3(side(b, c, point), side(c, a, point), side(a, b, point)) / side(a, b, c);
            match weights.min_element() {
                depth if depth > best.0 && weights.is_finite() => {
                    (depth, weights.dot(triangle.map(|it| it.y).into()))
                }
                _ => best,
            }
        };
        slice(&self.relief, &own.relief).iter().fold((-1.0, on_plane), deepest).1
    }

    #[inline]
    pub fn contains(&self, polygon: u32, point: Vec2) -> bool {
        edges(self.corners(polygon)).all(|[from, to]| side(flat(from), flat(to), point) >= 0.0)
    }

    /// The nearest point of a polygon, seen from above.
    #[inline]
    pub fn clamp(&self, polygon: u32, point: Vec2) -> Vec2 {
        let outer = edges(self.corners(polygon)).map(|ends| ends.map(flat));
        let facing = outer.filter(|&[from, to]| side(from, to, point) < 0.0);
        let nearer =
            |a: &Vec2, b: &Vec2| a.distance_squared(point).total_cmp(&b.distance_squared(point));
        facing.map(|edge| nearest_on(edge, point)).min_by(nearer).unwrap_or(point)
    }

    /// The nearest point within `reach`, among the polygons that are `wanted`.
    pub fn nearest(&self, point: Vec3, reach: f32, wanted: impl Fn(u32) -> bool) -> Option<Spot> {
        point.is_finite().then_some(())?;
        let (mut best, mut limit) = (None, reach * reach);
        let to_box = |bounds: Bounds| gap_squared(point, bounds.nearest(point));
        self.bvh.visit(limit, to_box, |polygon| {
            if wanted(polygon) {
                let spot = self.spot(polygon, self.clamp(polygon, flat(point)));
                let gap = gap_squared(point, spot.point);
                if gap < limit {
                    (best, limit) = (Some(spot), gap);
                }
            }
            limit
        });
        best
    }

    /// Moves a short way over the mesh, and ends as near to `to` as the walls allow.
    pub fn slide(&self, from: Spot, to: Vec2, is_open: impl Fn(u32) -> bool) -> Spot {
        if self.contains(from.polygon, to) {
            return self.spot(from.polygon, to);
        }
        let (start, mut best) = (flat(from.point), (from.polygon, flat(from.point)));
        let (centre, radius) = (start.midpoint(to), start.distance(to) / 2.0 + SLIDE_MARGIN);
        let (mut found, mut count, mut next) = ([from.polygon; MAX_SLIDE_POLYGONS], 1, 0);
        while next < count && best.1 != to {
            let (polygon, nearest) = (found[next], self.clamp(found[next], to));
            let is_in_reach = nearest.distance(start) <= 2.0 * radius;
            if is_in_reach && nearest.distance_squared(to) < best.1.distance_squared(to) {
                best = (polygon, nearest);
            }
            for (_, portal) in self.entrances(polygon) {
                let gap = nearest_on(portal.ends.map(flat), centre).distance_squared(centre);
                let is_new = count < found.len() && !found[..count].contains(&portal.from);
                if gap <= radius * radius && is_new && is_open(portal.from) {
                    found[count] = portal.from;
                    count += 1;
                }
            }
            next += 1;
        }
        self.spot(best.0, best.1)
    }
}

impl Spot {
    /// The distance by which [`NavMesh::nearest`] goes.
    pub fn gap_to(self, point: Vec3) -> f32 {
        gap_squared(point, self.point).sqrt()
    }
}

fn gap_squared(point: Vec3, ground: Vec3) -> f32 {
    let offset = point - ground;
    offset.with_y((offset.y * WEIGHT_OF_HEIGHT).min(offset.y)).length_squared()
}

//! What a game asks of a map: paths, and the points that can be reached.

use crate::funnel::first_corner;
use crate::map::NavigationMap;
use crate::mesh::Spot;
use crate::search::{Search, Step};
use scurry::prelude::*;

/// Ground that is no more than this further from a point than the nearest is as near. Two islands
/// may touch at a corner, and a path's end may be that corner.
const TIE: f32 = 0.001;

/// A way across a map, in straight lines.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Path {
    /// The start, each corner, and the goal. All are on the mesh.
    pub points: Vec<Vec3>,
    /// Each link that it takes, with the index of the point at which that starts.
    pub links: Vec<(usize, NutId)>,
}

impl Path {
    /// The sum of its lines, in metres.
    pub fn length(&self) -> f32 {
        self.points.windows(2).map(|ends| ends[0].distance(ends[1])).sum()
    }

    /// Goes on to `end` through gates, by the shortest way.
    fn extend(&mut self, mut gates: &[[Vec3; 2]], end: Vec3) {
        let mut at = self.points[self.points.len() - 1];
        while let Some((corner, passed)) = first_corner(at, gates.iter().copied(), end) {
            self.points.extend((corner != at && corner != end).then_some(corner));
            (at, gates) = (corner, &gates[passed..]);
        }
        self.points.push(end);
    }
}

impl NavigationMap {
    /// The cheapest way between two points, or very nearly. `None` if there is no way, or if either
    /// point is further from the mesh than the `snapDistance`. That answer needs no search.
    pub fn find_path(&self, from: Vec3, to: Vec3) -> Option<Path> {
        let [start, goal] = self.joined_ends(from, to)?;
        let starts = [start];
        let search = Search::run(self, &starts, goal);
        let (mut path, mut gates) =
            (Path { points: vec![start.point], links: Vec::new() }, Vec::new());
        for step in search.steps(0)? {
            match step {
                Step::Portal(portal) => gates.push(self.mesh.portal(portal).ends),
                Step::Link(link) => {
                    let link = &self.links[link as usize];
                    path.extend(&std::mem::take(&mut gates), link.from.point);
                    path.links.push((path.points.len() - 1, link.nut));
                    path.points.push(link.into.point);
                }
            }
        }
        path.extend(&gates, goal.point);
        Some(path)
    }

    /// Whether [`find_path`](Self::find_path) would find one. It takes about a microsecond.
    pub fn can_reach(&self, from: Vec3, to: Vec3) -> bool {
        self.joined_ends(from, to).is_some()
    }

    /// Of all the points that there is a path to, the nearest to `to`, however far that is.
    pub fn nearest_reachable(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        Some(self.reach(self.snap(from)?).nearest(to)?.point)
    }

    /// The nearest point of open ground, however far that is.
    pub fn nearest_walkable(&self, point: Vec3) -> Option<Vec3> {
        Some(self.mesh.nearest(point, f32::INFINITY, |polygon| self.is_open(polygon))?.point)
    }

    /// The number of convex polygons in its mesh.
    pub fn polygon_count(&self) -> usize {
        self.mesh.polygons.len()
    }

    /// The ground that two points stand for, if a path joins it.
    fn joined_ends(&self, from: Vec3, to: Vec3) -> Option<[Spot; 2]> {
        let (start, goal) = (self.snap(from)?, self.snap(to)?);
        let reach = self.reach(start);
        if reach.has(goal.polygon) {
            return Some([start, goal]);
        }
        let tied_goal = self.mesh.nearest(to, goal.gap_to(to) + TIE, |it| reach.has(it));
        let is_with_goal = |polygon| self.island(polygon) == self.island(goal.polygon);
        let tied_start = || self.mesh.nearest(from, start.gap_to(from) + TIE, is_with_goal);
        tied_goal.map(|goal| [start, goal]).or_else(|| Some([tied_start()?, goal]))
    }
}

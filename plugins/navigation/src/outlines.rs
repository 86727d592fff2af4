//! The debug view: meshes, areas, links, and where each agent is heading.

use crate::agents::Route;
use crate::geometry::{edges, flat, nearest_on};
use crate::map::NavigationMap;
use crate::maps::Maps;
use crate::settings::NavigationSettings;
use scurry::prelude::*;

/// Lines are drawn this far above the ground, which would hide them.
const LIFT: Vec3 = vec3(0.0, 0.05, 0.0);

const WALL: Vec3 = vec3(0.1, 0.6, 1.0);
const PORTAL: Vec3 = vec3(0.0, 0.08, 0.35);
const COSTLY: Vec3 = vec3(1.0, 0.6, 0.0);
const CLOSED: Vec3 = vec3(1.0, 0.0, 0.0);
const LINK: Vec3 = vec3(1.0, 1.0, 1.0);
const HEADING: Vec3 = vec3(0.4, 1.0, 0.4);

type Line = ([Vec3; 2], Vec3);

pub(crate) fn draw(world: &mut World) {
    let is_shown = world.shows_colliders() || NavigationSettings::of(world).show;
    let Some(maps) = world.feature::<Maps>().filter(|_| is_shown) else { return };
    let mut lines = Vec::new();
    maps.all.iter().for_each(|named| outline(&named.map, &mut lines));
    let heading = |(nut, route): (NutRef<'_>, &Route)| {
        Some(([nut.global_position(), route.heading?], HEADING))
    };
    lines.extend(world.all_with().filter_map(heading));
    for ([from, to], color) in lines {
        world.draw_line(from + LIFT, to + LIFT, color);
    }
}

fn outline(map: &NavigationMap, lines: &mut Vec<Line>) {
    for polygon in 0..map.polygon_count() as u32 {
        for ends in edges(map.mesh.corners(polygon)) {
            let middle = flat(ends[0].midpoint(ends[1]));
            let mut portals = map.mesh.entrances(polygon).map(|(_, portal)| portal);
            let across =
                portals.find(|it| nearest_on(it.ends.map(flat), middle).distance(middle) < 0.03);
            let color = match (map.cost(polygon), across) {
                (f32::INFINITY, _) => CLOSED,
                (cost, _) if cost > 1.0 => COSTLY,
                (_, None) => WALL,
                // The other side draws this edge.
                (_, Some(portal)) if map.cost(portal.from) > 1.0 || portal.from < polygon => {
                    continue;
                }
                _ => PORTAL,
            };
            lines.push((ends, color));
        }
    }
    for link in &map.links {
        let (from, to) = (link.from.point, link.into.point);
        let top = from.midpoint(to) + Vec3::Y * link.arc;
        // A post marks each end that it can be entered from.
        lines.extend(
            [[from, top], [top, to], [from, from + Vec3::Y / 2.0]].map(|ends| (ends, LINK)),
        );
    }
}

//! Turns a tile's walkable cells into convex polygons, by way of regions and their outlines.

use rerecast::{
    BuildContoursFlags, CompactHeightfield, Contour, ContourSet, PolygonNavmesh, RegionId,
    RegionVertexId,
};
use scurry::glam::{IVec3, U16Vec3};
use std::error::Error;

const MAX_CORNERS: u16 = 6;

/// An island smaller than this is dropped, and a region smaller than that is merged.
const MIN_REGION_CELLS: u16 = 8;
const MERGE_REGION_CELLS: u16 = 400;

/// How far an edge may stray from the cells' outline. At 1 or less, diagonal walls are sawtoothed.
/// But now and then a simplified outline crosses itself, and then the tile takes the next of these.
const EDGE_ERRORS_IN_CELLS: [f32; 3] = [1.1, 0.6, 0.0];

/// Each cut opens a hole, and a tile has room for fewer holes than this.
const MAX_CUTS: usize = 1024;

pub(super) fn polygons(
    field: &mut CompactHeightfield,
    border: u16,
) -> Result<PolygonNavmesh, Box<dyn Error>> {
    field.build_distance_field();
    field.build_regions(border, MIN_REGION_CELLS, MERGE_REGION_CELLS)?;
    let [coarse, fine, exact] = EDGE_ERRORS_IN_CELLS;
    let mut first = outlines(field, coarse);
    for _ in 0..MAX_CUTS {
        let Some(hole) = first.contours.iter().find(|it| is_hole(it)) else { break };
        cut_through(field, hole);
        first = outlines(field, coarse);
    }
    let again = |error| outlines(field, error).into_polygon_mesh(MAX_CORNERS);
    let mut polygons =
        first.into_polygon_mesh(MAX_CORNERS).or_else(|_| again(fine)).or_else(|_| again(exact))?;
    let regions = polygons.polygons().zip(&polygons.regions).map(|(indices, &own)| {
        region_under(
            field,
            &Vec::from_iter(indices.map(|at| polygons.vertices[usize::from(at)])),
            own,
        )
    });
    polygons.regions = regions.collect();
    Ok(polygons)
}

/// A region that has a cell near a polygon: its own, or else that nearest to its middle.
/// For a polygon that is given no such region, rerecast misplaces the heights or panics.
fn region_under(field: &CompactHeightfield, corners: &[U16Vec3], own: RegionId) -> RegionId {
    let border = U16Vec3::new(field.border_size, 0, field.border_size);
    let corners = corners.iter().map(|&corner| corner + border);
    let middle = corners.clone().map(|it| it.as_ivec3()).sum::<IVec3>() / corners.len() as i32;
    let (min, max) =
        corners.fold((U16Vec3::MAX, U16Vec3::MIN), |(min, max), it| (min.min(it), max.max(it)));
    let min = (min - U16Vec3::new(1, 0, 1)).max(border);
    let columns = (min.z..=max.z).flat_map(|z| (min.x..=max.x).map(move |x| (x, z)));
    let cells = columns.flat_map(|(x, z)| {
        let spans = field.spans[field.cell_at(x, z).index_range()].iter();
        spans.map(move |span| (U16Vec3::new(x, span.y, z).as_ivec3(), span.region))
    });
    let walkable = cells.filter(|(_, region)| *region != RegionId::NONE);
    walkable
        .min_by_key(|&(cell, region)| (region != own, cell.manhattan_distance(middle)))
        .unwrap_or_default()
        .1
}

/// Recast drops the corners at which two regions meet a tile's border. That is turned off: rerecast
/// can loop forever in it. Seams join with those corners too.
fn outlines(field: &CompactHeightfield, error_in_cells: f32) -> ContourSet {
    let mut all = field.build_contours(error_in_cells, 0, BuildContoursFlags::empty());
    for (_, flags) in all.contours.iter_mut().flat_map(|outline| &mut outline.vertices) {
        *flags &= !RegionVertexId::BORDER_VERTEX.bits();
    }
    all
}

/// A hole's outline goes round the other way.
fn is_hole(outline: &Contour) -> bool {
    let corners = outline.raw_vertices.iter().map(|(corner, _)| corner.as_ivec3());
    corners.clone().zip(corners.cycle().skip(1)).map(|(a, b)| a.x * b.z - a.z * b.x).sum::<i32>()
        > 0
}

/// Splits a region in two along a row that meets its hole. Recast joins a hole to the outline around
/// it, but rerecast does not, and would fail or pave the hole over.
fn cut_through(field: &mut CompactHeightfield, hole: &Contour) {
    let rows = || hole.raw_vertices.iter().map(|(corner, _)| corner.z);
    let middle = rows().min().zip(rows().max()).map_or(0, |(first, last)| first.midpoint(last));
    field.max_region = RegionId::from(field.max_region.bits() + 1);
    for z in middle + field.border_size..field.height {
        for x in 0..field.width {
            let spans = field.cell_at(x, z).index_range();
            for span in field.spans[spans].iter_mut().filter(|span| span.region == hole.region) {
                span.region = field.max_region;
            }
        }
    }
}

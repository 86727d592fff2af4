//! Bakes one tile with rerecast: voxels, then regions, then polygons.

use super::{Volume, regions};
use crate::geometry::{Bounds, area_normal, raised};
use crate::mesh::{Face, Piece};
use crate::nuts::{NavigationNut, within};
use rerecast::{
    Aabb3d, AreaType, CompactHeightfield, ConvexVolume, DetailNavmesh, HeightfieldBuilder,
    PolygonNavmesh, SubMesh,
};
use scurry::glam::{IVec2, U16Vec3, Vec3A, Vec4};
use scurry::prelude::*;
use scurry::{Collider, Triangles};

/// A tile's width.
const TILE_CELLS: i32 = 64;

/// Recast numbers a tile's areas in a byte, of which two values are taken.
pub(super) const MAX_AREAS: usize = 254;

/// The spacing at which the ground's height is sampled within a polygon.
const RELIEF_CELLS: f32 = 4.0;

type Failure = Box<dyn std::error::Error>;

/// The size of agent that a map is baked for.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub(super) struct Profile {
    pub radius: f32,
    height: f32,
    pub step_height: f32,
    max_slope: f32,
    cell_size: f32,
}

/// All that a tile is baked from.
pub(super) struct Tile {
    pub place: IVec2,
    pub profile: Profile,
    pub colliders: Vec<Collider>,
    /// Where two overlap, the later one counts.
    pub areas: Vec<Volume>,
}

impl Profile {
    pub fn of(nut: &NavigationNut) -> Self {
        let (radius, max_slope) =
            (within(nut.radius, 0.02, 100.0), within(nut.max_slope, 0.0, 1.39));
        let step_height = within(nut.step_height, 0.0, 100.0);
        // The steepest slope must rise by less than a step in one cell, or it would be a wall.
        let cells_in_radius =
            within(1.25 * radius * max_slope.tan() / step_height, 2.0, 8.0).ceil();
        let wanted = if nut.cell_size > 0.0 { nut.cell_size } else { radius / cells_in_radius };
        let (height, cell_size) =
            (within(nut.height, 0.04, 1e3), within(wanted, radius / 32.0, 100.0));
        Self { radius, height, step_height, max_slope, cell_size }
    }

    pub fn tile_size(self) -> f32 {
        TILE_CELLS as f32 * self.cell_size
    }

    /// How far beyond its square a tile looks.
    pub fn margin(self) -> f32 {
        f32::from(self.border_cells()) * self.cell_size
    }

    fn radius_cells(self) -> u16 {
        (self.radius / self.cell_size - 0.01).ceil() as u16
    }

    fn border_cells(self) -> u16 {
        self.radius_cells() + 3
    }

    /// Recast keeps the headroom of a cell in a byte.
    fn cell_height(self) -> f32 {
        (self.cell_size / 4.0).max(self.height / 250.0)
    }

    /// The cells by which ground may rise from one cell to the next: a step, or the steepest slope.
    fn climb_cells(self) -> u16 {
        let by_slope = (self.cell_size * self.max_slope.tan() / self.cell_height()).ceil();
        (self.step_height / self.cell_height() + 0.01).max(by_slope) as u16
    }
}

impl Tile {
    pub fn bake(&self) -> Result<Piece, Failure> {
        let (profile, [min, max]) =
            (self.profile, [0, TILE_CELLS].map(|cells| self.corner(cells, cells)));
        let around = Bounds { min, max }.grown(Vec3::splat(profile.margin()).with_y(1e7));
        let parts = self.colliders.iter().flat_map(|it| it.triangles([around.min, around.max]));
        let parts = Vec::from_iter(parts.filter(|part| !part.corners.is_empty()));
        let Bounds { min: lowest, max: highest } =
            Bounds::of(parts.iter().flat_map(|part| part.corners.as_flattened()).copied());
        if parts.is_empty() {
            return Ok(Piece::default());
        } else if (highest.y - lowest.y) / profile.cell_height() > 65_000.0 {
            let most = 65_000.0 * profile.cell_height();
            return Err(
                format!("its colliders span more than {most:.0} m from top to bottom").into()
            );
        }
        // A whole number of cells from 0, so that neighbouring tiles round heights alike.
        let floor = ((lowest.y / profile.cell_height()).floor() - 1.0) * profile.cell_height();
        let origin = around.min.with_y(floor);
        let mut field =
            self.voxelise(&parts, origin, around.max.with_y(highest.y + 1.0) - origin)?;
        field.erode_walkable_area(profile.radius_cells());
        for (volume, number) in self.areas.iter().zip(1..) {
            let Bounds { min, max } = volume.bounds();
            field.mark_convex_poly_area(&ConvexVolume {
                vertices: volume.footprint().map(|it| it - vec2(origin.x, origin.z)).into(),
                min_y: (min.y - floor).max(0.0),
                max_y: (max.y - floor).min(1e6),
                area: AreaType(number),
            });
        }
        let polygons = regions::polygons(&mut field, profile.border_cells())?;
        let spacing = RELIEF_CELLS * profile.cell_size;
        let relief = DetailNavmesh::new(&polygons, &field, spacing, 1.5 * profile.cell_height())?;
        // Either tile rounds a seam's height, and simplifies it.
        let step = (f32::from(profile.climb_cells()) + 6.0) * profile.cell_height();
        Ok(Piece::new(self.faces(&polygons, &relief, origin), Some(Bounds { min, max }), step))
    }

    /// A point of the grid. Two tiles get the same bits for it.
    fn corner(&self, x: i32, z: i32) -> Vec3 {
        let cells = self.place * TILE_CELLS + IVec2::new(x, z);
        raised(cells.as_vec2() * self.profile.cell_size, 0.0)
    }

    /// The cells that an agent could stand on, in a box of `size` that starts at `origin`.
    fn voxelise(
        &self,
        parts: &[Triangles],
        origin: Vec3,
        size: Vec3,
    ) -> Result<CompactHeightfield, Failure> {
        let profile = self.profile;
        let (aabb, cell_height) = (Aabb3d { min: Vec3::ZERO, max: size }, profile.cell_height());
        let mut field =
            HeightfieldBuilder { aabb, cell_size: profile.cell_size, cell_height }.build()?;
        let (climb, headroom) =
            (profile.climb_cells(), (profile.height / cell_height - 0.01).ceil() as u16);
        // Ground at a whole number of cells must not round up to the next.
        let sunk = origin + Vec3::Y * cell_height / 50.0;
        let least_up = profile.max_slope.cos() - 1e-4;
        for Triangles { corners, is_solid, .. } in parts {
            for triangle in corners {
                let up = area_normal(triangle).normalize_or_zero().y;
                let is_walkable = if *is_solid { up } else { up.abs() } >= least_up;
                let area =
                    if is_walkable { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
                field.rasterize_triangle(triangle.map(|it| Vec3A::from(it - sunk)), area, climb)?;
            }
        }
        field.filter_low_hanging_walkable_obstacles(climb);
        // This filter compares the cells on both sides of a cell, which on stairs are two steps apart.
        field.filter_ledge_spans(headroom, climb.saturating_mul(2));
        field.filter_walkable_low_height_spans(headroom);
        let mut field = field.into_compact(headroom, climb)?;
        for solid in parts.iter().filter(|part| part.is_solid) {
            bury(&mut field, &solid.corners, origin);
        }
        Ok(field)
    }

    fn faces(&self, polygons: &PolygonNavmesh, relief: &DetailNavmesh, origin: Vec3) -> Vec<Face> {
        let cell_height = self.profile.cell_height();
        let face = |((indices, area), part): ((_, &AreaType), &SubMesh)| {
            let corner = |index: u16| {
                let U16Vec3 { x, y, z } = polygons.vertices[usize::from(index)];
                self.corner(x.into(), z.into()).with_y(origin.y + f32::from(y) * cell_height)
            };
            let mut corners = Vec::from_iter(Iterator::map(indices, corner));
            if area_normal(&corners).y > 0.0 {
                corners.reverse();
            }
            // Recast lifts the relief by a cell.
            let vertices = &relief.vertices[part.base_vertex_index as usize..];
            let point = |index: u8| vertices[usize::from(index)] + origin - Vec3::Y * cell_height;
            let triangles = relief.triangles[part.base_triangle_index as usize..].iter();
            let mut relief = Vec::from_iter(
                triangles.take(part.triangle_count as usize).map(|it| it.map(point)),
            );
            let normal = area_normal(&corners).normalize_or_zero();
            let is_on_plane =
                |point: &Vec3| normal.dot(point - corners[0]).abs() < cell_height / 2.0;
            if relief.as_flattened().iter().all(is_on_plane) {
                relief = Vec::new();
            }
            let area =
                (*area != AreaType::DEFAULT_WALKABLE).then(|| u32::from(area.0).wrapping_sub(1));
            (normal.y < 0.0).then_some(Face { corners, area, relief })
        };
        polygons.polygons().zip(&polygons.areas).zip(&relief.meshes).filter_map(face).collect()
    }
}

/// Takes away the ground inside a convex solid. Recast sees surfaces, so a large box is a room to it.
fn bury(field: &mut CompactHeightfield, solid: &[[Vec3; 3]], origin: Vec3) {
    let plane = |triangle: &[Vec3; 3]| {
        let normal = area_normal(triangle).try_normalize()?;
        Some(normal.extend(-normal.dot(triangle[0] - origin)))
    };
    let planes: Vec<Vec4> = solid.iter().filter_map(plane).collect();
    let cell = vec3(field.cell_size, field.cell_height, field.cell_size);
    let Bounds { min, max } =
        Bounds::of(solid.as_flattened().iter().map(|it| (it - origin) / cell));
    let columns = |least: f32, most: f32, count: u16| least as u16..(most.ceil() as u16).min(count);
    for z in columns(min.z, max.z, field.height) {
        for x in columns(min.x, max.x, field.width) {
            for span in field.cell_at(x, z).index_range() {
                let above = U16Vec3::new(x, field.spans[span].y, z).as_vec3() + vec3(0.5, 1.0, 0.5);
                let point = (above * cell).extend(1.0);
                if above.y < max.y && planes.iter().all(|plane| plane.dot(point) < 0.0) {
                    field.areas[span] = AreaType::NOT_WALKABLE;
                }
            }
        }
    }
}

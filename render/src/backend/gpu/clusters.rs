//! Clustered lighting: bins lights into a grid over the view, so a pixel visits only near ones.
//!
//! The grid has tiles across the picture, and slices that thicken with depth. Binning is a counting
//! sort, so a cell can hold any number of lights.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use crate::View;

const COLUMNS: usize = 32;
const ROWS: usize = 16;
const SLICES: usize = 32;
const CELLS: usize = COLUMNS * ROWS * SLICES;
/// Where logarithmic slices start, in metres. The first slice also covers all nearer depths.
const FIRST_DEPTH: f32 = 0.5;
/// Widens spheres, so that rounding in a shader cannot take a pixel past its lights' cells.
const SLACK: f32 = 1.001;

/// As in `Lighting` in shading.wgsl.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Grid {
    size: [u32; 3],
    slice_scale: f32,
    slice_bias: f32,
}

impl Grid {
    fn slice_of(&self, depth: f32) -> usize {
        (depth.max(1e-9).log2() * self.slice_scale + self.slice_bias) as usize
    }

    fn start_of(&self, slice: usize) -> f32 {
        if slice == 0 { 0.0 } else { ((slice as f32 - self.slice_bias) / self.slice_scale).exp2() }
    }
}

/// Scratch space for binning.
#[derive(Default)]
pub(super) struct Clusters {
    /// A light's index, and a run of adjacent cells that it reaches.
    runs: Vec<(u32, Range<u32>)>,
    cells: Vec<u32>,
}

impl Clusters {
    /// Bins view-space spheres numbered from `first`. Returns the grid, and the contents of
    /// `clusters` in shading.wgsl.
    pub fn sort(&mut self, view: &View, spheres: &[Vec4], first: u32) -> (Grid, &[u32]) {
        let ends = spheres.iter().map(|sphere| sphere.z + sphere.w);
        let deepest = ends.fold(0.0, f32::max).min(view.far) * SLACK;
        if deepest <= view.near {
            return (Grid::default(), &[]);
        }
        let slice_scale = SLICES as f32 / (deepest / FIRST_DEPTH).max(2.0).log2();
        let grid = Grid {
            size: [COLUMNS, ROWS, SLICES].map(|count| count as u32),
            slice_scale,
            slice_bias: -FIRST_DEPTH.log2() * slice_scale,
        };
        let starts: [f32; SLICES + 1] = std::array::from_fn(|slice| grid.start_of(slice));
        self.runs.clear();
        for (number, sphere) in (first..).zip(spheres) {
            let (centre, radius) = (sphere.truncate(), sphere.w * SLACK);
            let last = grid.slice_of(centre.z + radius).min(SLICES - 1);
            for slice in grid.slice_of(centre.z - radius)..=last {
                let near = starts[slice].max(centre.z - radius).max(view.near);
                let far = starts[slice + 1].min(centre.z + radius);
                if near <= far {
                    self.add(view, number, slice, (centre, radius), [near, far]);
                }
            }
        }

        self.cells.clear();
        self.cells.resize(CELLS + 1, 0);
        let each = |cells: &Range<u32>| cells.start as usize..cells.end as usize;
        for (_, cells) in &self.runs {
            self.cells[each(cells)].iter_mut().for_each(|count| *count += 1);
        }
        // Prefix sums give each cell's end. Filling backward then leaves each cell's start.
        let mut end = CELLS as u32 + 1;
        for count in &mut self.cells {
            end += *count;
            *count = end;
        }
        self.cells.resize(end as usize, 0);
        for (number, cells) in self.runs.iter().rev() {
            for cell in each(cells) {
                self.cells[cell] -= 1;
                let place = self.cells[cell] as usize;
                self.cells[place] = *number;
            }
        }
        (grid, &self.cells)
    }

    /// Notes the cells of one slice that a sphere reaches between two depths.
    fn add(
        &mut self,
        view: &View,
        number: u32,
        slice: usize,
        sphere: (Vec3, f32),
        depths: [f32; 2],
    ) {
        let ((centre, radius), [near, far]) = (sphere, depths);
        let narrowed = |radius: f32, gap: f32| (radius * radius - gap * gap).max(0.0).sqrt();
        let radius = narrowed(radius, centre.z.clamp(near, far) - centre.z);
        let [near, far] = depths.map(|depth| view.half_extents_at(depth));
        // The tiles that an interval covers along one axis, counted from the axis's low end.
        let tiles = |axis, middle, half, count| {
            let (low, high): (f32, f32) = (middle - half, middle + half);
            let low = (low / near[axis]).min(low / far[axis]);
            let high = (high / near[axis]).max(high / far[axis]);
            let tile = |at| (at + 1.0) / 2.0 * count as f32;
            tile(low) as usize..(tile(high).ceil() as usize).min(count)
        };
        for row in tiles(1, -centre.y, radius, ROWS) {
            let [top, bottom] = [row, row + 1].map(|at| at as f32 / ROWS as f32 * 2.0 - 1.0);
            let top = (top * near.y).min(top * far.y);
            let bottom = (bottom * near.y).max(bottom * far.y);
            let gap = (top + centre.y).max(-centre.y - bottom).max(0.0);
            let columns = tiles(0, centre.x, narrowed(radius, gap), COLUMNS);
            let start = (slice * ROWS + row) * COLUMNS;
            if !columns.is_empty() {
                self.runs
                    .push((number, (start + columns.start) as u32..(start + columns.end) as u32));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Vec2;

    #[test]
    fn a_point_finds_every_light_that_reaches_it_and_few_others() {
        let mut state = 1_u32;
        let mut random = move || {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (state >> 8) as f32 / (1 << 24) as f32
        };
        for orthographic_height in [None, Some(30.0)] {
            let view = View { size: [160, 90], orthographic_height, ..View::default() };
            let spheres = Vec::from_iter((0..1000).map(|_| {
                let unit = Vec4::new(random(), random(), random(), random());
                unit * Vec4::new(60.0, 30.0, 50.0, 3.0) + Vec4::new(-30.0, -15.0, -5.0, 0.5)
            }));
            let mut clusters = Clusters::default();
            let (grid, cells) = clusters.sort(&view, &spheres, 7);
            let (mut reaching, mut visited) = (0, 0);
            for _ in 0..3000 {
                let (u, v, depth) = (random(), random(), 0.1 + 44.0 * random() * random());
                let across = Vec2::new(2.0 * u - 1.0, 1.0 - 2.0 * v) * view.half_extents_at(depth);
                let row = grid.slice_of(depth) * ROWS + (v * ROWS as f32) as usize;
                let cell = row * COLUMNS + (u * COLUMNS as f32) as usize;
                let listed = &cells[cells[cell] as usize..cells[cell + 1] as usize];
                for (number, sphere) in (7..).zip(&spheres) {
                    if sphere.truncate().distance(across.extend(depth)) < sphere.w {
                        assert!(listed.contains(&number), "{sphere} at {across}, {depth}");
                        reaching += 1;
                    }
                }
                visited += listed.len();
            }
            assert!(reaching > 1000 && visited < 4 * reaching, "{visited} for {reaching}");
        }
    }
}

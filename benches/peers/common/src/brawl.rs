//! The rules of `brawl`, and the grid that a game would write for them.

use crate::s;

pub const EYE: [f32; 3] = [0.0, 20.0, 0.0];
pub const FULL_HEALTH: i32 = 400;
pub const SHOT_LIFETIME: u32 = 20;
/// A shot's velocity, for each metre to the enemy.
pub const SHOT_SPEED: f32 = 10.0;
const SIGHT: f32 = 3.0;
const RELOAD: usize = 400;

pub fn team(i: usize, count: usize) -> usize {
    usize::from(i >= count / 2)
}

pub fn first_health(i: usize) -> i32 {
    1 + i as i32 % FULL_HEALTH
}

/// Where unit `i` starts, after it has died `lives` times.
pub fn start<V: From<[f32; 3]>>(i: usize, lives: u32, count: usize) -> V {
    let (number, half_side) = (i + count * lives as usize, (count as f32).sqrt());
    [s(number, 0) * half_side, 0.0, s(number, 1) * half_side].into()
}

pub fn fires(i: usize, frame: u32) -> bool {
    (i + frame as usize).is_multiple_of(RELOAD)
}

/// One team's units, sorted into dense square cells as wide as a unit sees.
pub struct Grid<T> {
    half_side: f32,
    across: usize,
    starts: Vec<u32>,
    unsorted: Vec<(u32, Unit<T>)>,
    units: Vec<Unit<T>>,
}

/// A unit's X, its Z and its name.
pub type Unit<T> = (f32, f32, T);

impl<T: Copy> Grid<T> {
    pub fn new(count: usize) -> Self {
        // A margin of one cell spares the search any test of the edges.
        let half_side = (count as f32).sqrt() + 2.0 * SIGHT;
        Self {
            half_side,
            across: (2.0 * half_side / SIGHT) as usize + 1,
            starts: Vec::new(),
            unsorted: Vec::new(),
            units: Vec::new(),
        }
    }

    pub fn fill(&mut self, units: impl Iterator<Item = Unit<T>>) {
        self.starts.clear();
        self.starts.resize(self.across * self.across + 1, 0);
        for unit in units {
            let cell = self.cell(unit.0, unit.1);
            self.starts[cell] += 1;
            self.unsorted.push((cell as u32, unit));
        }
        let mut end = 0;
        for count in &mut self.starts {
            end += *count;
            *count = end;
        }
        self.units.clear();
        self.units.extend(self.unsorted.iter().map(|it| it.1));
        for (cell, unit) in self.unsorted.drain(..) {
            self.starts[cell as usize] -= 1;
            self.units[self.starts[cell as usize] as usize] = unit;
        }
    }

    /// The nearest unit in sight.
    #[inline]
    pub fn nearest(&self, x: f32, z: f32) -> Option<Unit<T>> {
        let key = |square: f32, at: u32| u64::from(square.to_bits()) << 32 | u64::from(at);
        let (cell, limit) = (self.cell(x, z), key(SIGHT * SIGHT, u32::MAX));
        let mut best = limit;
        for middle in [cell - self.across, cell, cell + self.across] {
            for at in self.starts[middle - 1]..self.starts[middle + 2] {
                let (dx, dz) = (self.units[at as usize].0 - x, self.units[at as usize].1 - z);
                best = best.min(key(dx * dx + dz * dz, at));
            }
        }
        (best < limit).then(|| self.units[best as u32 as usize])
    }

    #[inline]
    fn cell(&self, x: f32, z: f32) -> usize {
        let along = |it: f32| ((it + self.half_side) * SIGHT.recip()) as u32 as usize;
        along(z) * self.across + along(x)
    }
}

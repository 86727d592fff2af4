//! The path that creeps follow, as data that creeps, towers and the builder all read.

use crate::map::Map;
use scurry::prelude::*;

/// In metres.
pub const ROAD_WIDTH: f32 = 4.0;

/// The road's corners, as a component of the map.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Road {
    /// In order from the burrow to the store. Each stretch runs along X or Z.
    pub corners: Vec<Vec3>,
}

impl Component for Road {}

/// A point's projection onto the centre line of the road.
#[derive(Clone, Copy)]
pub struct Projection {
    /// The metres along the road from the burrow.
    pub along: f32,
    /// The metres from the centre line.
    pub aside: f32,
}

impl Road {
    pub fn of(world: &Snapshot) -> Option<&Self> {
        world.find(Map::PATH)?.get()
    }

    pub fn stretches(&self) -> impl Iterator<Item = [Vec3; 2]> {
        self.corners.array_windows().copied()
    }

    pub fn project(&self, point: Vec3) -> Projection {
        let (mut best, mut behind) = (Projection { along: 0.0, aside: f32::MAX }, 0.0);
        for [from, to] in self.stretches() {
            let (direction, length) = (to - from).normalize_and_length();
            let ahead = (point - from).dot(direction).clamp(0.0, length);
            let aside = point.distance(from + direction * ahead);
            if aside < best.aside {
                best = Projection { along: behind + ahead, aside };
            }
            behind += length;
        }
        best
    }
}

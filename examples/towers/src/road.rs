//! The way that creeps take, as data that creeps, towers and the builder all read.

use crate::map::Map;
use scurry::prelude::*;

/// In metres.
pub const ROAD_WIDTH: f32 = 4.0;

/// A component of the map.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Road {
    /// From the burrow to the store. Each stretch runs along X or Z.
    pub corners: Vec<Vec3>,
}

impl Component for Road {}

/// Where a point lies, seen from the nearest point in the middle of the road.
#[derive(Clone, Copy)]
pub struct Bearing {
    /// The metres from the burrow to there.
    pub along: f32,
    pub aside: f32,
}

impl Road {
    pub fn of(world: &Snapshot) -> Option<&Self> {
        world.find(Map::PATH)?.get()
    }

    pub fn stretches(&self) -> impl Iterator<Item = [Vec3; 2]> {
        self.corners.array_windows().copied()
    }

    pub fn bearing(&self, point: Vec3) -> Bearing {
        let (mut best, mut behind) = (Bearing { along: 0.0, aside: f32::MAX }, 0.0);
        for [from, to] in self.stretches() {
            let (way, length) = (to - from).normalize_and_length();
            let ahead = (point - from).dot(way).clamp(0.0, length);
            let aside = point.distance(from + way * ahead);
            if aside < best.aside {
                best = Bearing { along: behind + ahead, aside };
            }
            behind += length;
        }
        best
    }
}

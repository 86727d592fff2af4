//! Storing another nut's id. That nut may be destroyed at any time, and the id survives a save.

use crate::creep::{Creep, Hit};
use crate::spark::Spark;
use scurry::prelude::*;

/// Follows a creep in an arc, and hits every creep near the point of impact.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Shot {
    /// The flight's seconds, and the height of its arc.
    flight: f32,
    arc: f32,
    /// The radius of the splash damage.
    splash: f32,
    hit: Hit,
    target: NutId,
    from: Vec3,
    /// Where the target was last seen.
    to: Vec3,
    age: f32,
}

impl Shot {
    pub fn launch(&mut self, from: Vec3, (target, to): (NutId, Vec3), power: f32) {
        (self.from, self.target, self.to) = (from, target, to);
        self.hit.damage *= power;
    }
}

impl Nut for Shot {
    type Base = MeshNut;

    fn fixed_update(&mut self, cx: &mut Context) {
        self.to = cx.nut(self.target).map_or(self.to, NutRef::position);
        self.age += cx.dt();
        let flown = (self.age / self.flight).min(1.0);
        let height = 4.0 * self.arc * flown * (1.0 - flown);
        cx.set_position(self.from.lerp(self.to, flown) + Vec3::Y * height);
        if flown == 1.0 {
            for creep in cx.near::<Creep>(self.to, self.splash) {
                cx.send(creep, self.hit);
            }
            Spark::emit(cx, vec3(2.0, 0.4, 2.0) * self.splash, Vec3::ZERO);
            cx.destroy();
        }
    }
}

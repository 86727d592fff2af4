//! The nut that there are 10,000 of. In most steps it touches nothing but its own position.

use crate::road::{ROAD_WIDTH, Road};
use crate::spark::Spark;
use crate::treasury::{Claim, Treasury};
use scurry::prelude::*;

/// The share of its speed that a chilled creep keeps.
const CHILLED_PACE: f32 = 0.45;

/// A component, since towers choose by it.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Health {
    pub points: f32,
}

impl Component for Health {}

/// Walks the road from corner to corner.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Creep {
    /// Metres a second.
    speed: f32,
    /// The gold that its death earns.
    bounty: u32,
    /// The acorns that it steals if it gets through.
    appetite: u32,
    /// Its material while it is chilled.
    frost: Option<Handle<Material>>,
    /// How far from the middle of the road it keeps.
    lane: Vec3,
    /// The corner that it is making for, and its own spot there.
    corner: usize,
    goal: Vec3,
    /// The seconds until it thaws.
    chill: f32,
}

/// A shot has come down on it.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Hit {
    pub damage: f32,
    /// In seconds.
    pub chill: f32,
}

impl Nut for Creep {
    type Base = MeshNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<Hit>();
    }

    fn ready(&mut self, cx: &mut Context) {
        let mut aside = || cx.random().range(-0.45..0.45) * ROAD_WIDTH;
        self.lane = vec3(aside(), 0.0, aside());
        self.speed *= cx.random().range(0.9..1.1);
        self.make_for(cx, 0);
        cx.set_position(self.goal);
    }

    fn fixed_update(&mut self, cx: &mut Context) {
        let mut stride = self.speed * cx.dt();
        if self.chill > 0.0 {
            stride *= CHILLED_PACE;
            self.set_chill(cx, self.chill - cx.dt());
        }
        cx.set_position(cx.position().move_towards(self.goal, stride));
        if cx.position() == self.goal {
            self.make_for(cx, self.corner + 1);
        }
    }
}

impl Receive<Hit> for Creep {
    fn receive(&mut self, cx: &mut Context, hit: &Hit) {
        let Some(health) = cx.get_mut::<Health>() else { return };
        health.points -= hit.damage;
        if health.points > 0.0 {
            return self.set_chill(cx, self.chill.max(hit.chill));
        }
        // It gets no message after this, so two shots in one step earn one bounty.
        cx.destroy();
        Treasury::claim(cx, Claim::Earn(self.bounty));
        let toss = cx.random().direction().with_y(3.0) * 2.5;
        Spark::leave(cx, cx.scale(), toss);
    }
}

impl Creep {
    fn make_for(&mut self, cx: &mut Context, corner: usize) {
        let Some(&middle) = Road::of(cx.world()).and_then(|road| road.corners.get(corner)) else {
            Treasury::claim(cx, Claim::Steal(self.appetite));
            return cx.destroy();
        };
        (self.corner, self.goal) = (corner, middle + self.lane);
        cx.look_at(self.goal);
    }

    fn set_chill(&mut self, cx: &mut Context, seconds: f32) {
        if (seconds > 0.0) != (self.chill > 0.0)
            && let Some(look) = cx.get_mut::<MeshNut>()
        {
            look.material = self.frost.clone().filter(|_| seconds > 0.0);
        }
        self.chill = seconds;
    }
}

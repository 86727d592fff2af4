//! The enemy, of which there are up to 10,000. In most steps a creep writes only its own position.

use crate::road::{ROAD_WIDTH, Road};
use crate::spark::Spark;
use crate::treasury::{Transaction, Treasury};
use scurry::prelude::*;

/// The share of its speed that a chilled creep keeps.
const CHILLED_SPEED: f32 = 0.45;

/// A creep's hit points. A component, so that towers can read it to choose a target.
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
    /// The gold that a kill earns.
    bounty: u32,
    /// The acorns that the creep steals if it gets through.
    appetite: u32,
    /// The material while chilled.
    frost: Option<Handle<Material>>,
    /// The creep's offset from the middle of the road.
    lane: Vec3,
    /// The index of the road's next corner. `goal` is that corner plus `lane`.
    corner: usize,
    goal: Vec3,
    /// The seconds until the creep thaws.
    chill: f32,
}

/// The message that a shot sends to each creep that it hits.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Hit {
    pub damage: f32,
    /// The seconds for which the creep is slowed.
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
        self.head_to_corner(cx, 0);
        cx.set_position(self.goal);
    }

    fn fixed_update(&mut self, cx: &mut Context) {
        let mut stride = self.speed * cx.dt();
        if self.chill > 0.0 {
            stride *= CHILLED_SPEED;
            self.set_chill(cx, self.chill - cx.dt());
        }
        cx.set_position(cx.position().move_towards(self.goal, stride));
        if cx.position() == self.goal {
            self.head_to_corner(cx, self.corner + 1);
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
        // A destroyed nut gets no more messages, so two shots in one step earn one bounty.
        cx.destroy();
        Treasury::submit(cx, Transaction::Earn(self.bounty));
        let toss = cx.random().direction().with_y(3.0) * 2.5;
        Spark::emit(cx, cx.scale(), toss);
    }
}

impl Creep {
    fn head_to_corner(&mut self, cx: &mut Context, corner: usize) {
        let Some(&middle) = Road::of(cx.world()).and_then(|road| road.corners.get(corner)) else {
            Treasury::submit(cx, Transaction::Steal(self.appetite));
            return cx.destroy();
        };
        (self.corner, self.goal) = (corner, middle + self.lane);
        cx.look_at(self.goal);
    }

    fn set_chill(&mut self, cx: &mut Context, seconds: f32) {
        if (seconds > 0.0) != (self.chill > 0.0)
            && let Some(mesh) = cx.get_mut::<MeshNut>()
        {
            mesh.material = self.frost.clone().filter(|_| seconds > 0.0);
        }
        self.chill = seconds;
    }
}

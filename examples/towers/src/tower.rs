//! Picking a target among thousands, and buying from a purse that all towers share.

use crate::creep::{Creep, Health};
use crate::road::Road;
use crate::shot::Shot;
use crate::treasury::{Receipt, Transaction, Treasury};
use scurry::prelude::*;

const TOP_LEVEL: u32 = 5;

/// The seconds until a tower that has seen no creep looks again.
const RETARGET_DELAY: f32 = 0.1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kind {
    /// Fires fast at the toughest creep.
    #[default]
    Bolt,
    /// Lobs shells at the creep that has got farthest.
    Mortar,
    /// Slows the nearest creeps down.
    Frost,
}

/// A tower's kind and level, for the builder and the HUD to read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Works {
    pub kind: Kind,
    /// The level is 0 until the tower is paid for.
    pub level: u32,
}

impl Component for Works {}

impl Works {
    /// The price of the next level. `None` at the top level.
    pub fn price(self) -> Option<u32> {
        let first = match self.kind {
            Kind::Bolt => 40,
            Kind::Mortar => 100,
            Kind::Frost => 70,
        };
        (self.level < TOP_LEVEL).then(|| first << self.level.saturating_sub(1))
    }

    pub fn range(self) -> f32 {
        let first = match self.kind {
            Kind::Bolt => 7.5,
            Kind::Mortar => 10.0,
            Kind::Frost => 6.5,
        };
        first + 0.5 * self.upgrades()
    }

    fn upgrades(self) -> f32 {
        self.level.saturating_sub(1) as f32
    }
}

/// Has a [`Works`], and a child `"Head"` that aims and is the origin of shots.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Tower {
    shot: Option<Handle<Scene>>,
    /// The seconds between two shots, and until the next shot.
    reload: f32,
    wait: f32,
    /// The gold spent on the tower, which selling refunds.
    worth: u32,
}

/// The message that makes a tower buy its next level.
pub struct Upgrade;

impl Nut for Tower {
    type Base = MeshNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<Upgrade>().receives::<Receipt>();
    }

    fn ready(&mut self, cx: &mut Context) {
        self.receive(cx, &Upgrade);
    }

    fn fixed_update(&mut self, cx: &mut Context) {
        self.wait -= cx.dt();
        if self.wait <= 0.0 {
            self.wait = self.fire(cx).map_or(RETARGET_DELAY, |()| self.reload);
        }
    }

    /// Refunds the tower when it is sold, or when its map is replaced.
    fn destroyed(&mut self, cx: &mut Context) {
        Treasury::submit(cx, Transaction::Earn(self.worth));
    }
}

impl Receive<Upgrade> for Tower {
    fn receive(&mut self, cx: &mut Context, _: &Upgrade) {
        if let Some(price) = cx.get::<Works>().and_then(|works| works.price()) {
            Treasury::submit(cx, Transaction::Buy { buyer: cx.id(), price });
        }
    }
}

impl Receive<Receipt> for Tower {
    fn receive(&mut self, cx: &mut Context, receipt: &Receipt) {
        let Some(works) = cx.get_mut::<Works>() else { return };
        match receipt {
            Receipt::Paid(price) => {
                (works.level, self.worth) = (works.level + 1, self.worth + price);
                let height = 1.0 + 0.25 * works.upgrades();
                cx.set_scale(Vec3::ONE.with_y(height));
            }
            // An unpaid tower dies in the sync point that spawned it, and so is never drawn.
            Receipt::Refused if works.level == 0 => cx.destroy(),
            Receipt::Refused => {}
        }
    }
}

impl Tower {
    fn fire(&self, cx: &mut Context) -> Option<()> {
        let works = *cx.get()?;
        let target = pick_target(cx, works)?;
        let (head, map) = (cx.find("Head")?, cx.me().parent()?);
        let (from, aim) = (head.global_position(), (target.id(), target.position()));
        cx.edit(head).look_at(target.position().with_y(from.y));
        cx.spawn_scene(map, self.shot.as_ref()?)
            .set_position(from)
            .modify(move |shot: &mut Shot| shot.launch(from, aim, works.upgrades().exp2()));
        Some(())
    }
}

fn pick_target<'w>(cx: &Context<'w>, works: Works) -> Option<NutRef<'w>> {
    let (here, road) = (cx.position(), Road::of(cx.world())?);
    let score = |creep: NutRef| match works.kind {
        Kind::Bolt => creep.get::<Health>().map_or(0.0, |health| health.points),
        Kind::Mortar => road.project(creep.position()).along,
        Kind::Frost => -creep.position().distance(here),
    };
    let scored = cx.near::<Creep>(here, works.range()).map(|creep| (score(creep), creep));
    scored.max_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, creep)| creep)
}

//! Shared gold. Whatever is contested decides for itself, one message at a time.

use scurry::prelude::*;

/// What there is to spend and to lose. It is a component, so that any nut can read it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Coffers {
    pub gold: u32,
    /// The game is lost when the last is gone.
    pub acorns: u32,
}

impl Component for Coffers {}

/// The one nut that changes the [`Coffers`].
#[derive(Default, Serialize, Deserialize)]
pub struct Treasury;

/// What can be asked of the treasury.
pub enum Claim {
    Earn(u32),
    /// The buyer gets a [`Receipt`] within the same sync point.
    Buy {
        buyer: NutId,
        price: u32,
    },
    Steal(u32),
}

pub enum Receipt {
    Paid(u32),
    Refused,
}

impl Treasury {
    pub const PATH: &str = "/Game/Treasury";

    pub fn claim(cx: &mut Context, claim: Claim) {
        if let Some(treasury) = cx.find(Self::PATH) {
            cx.send(treasury, claim);
        }
    }

    pub fn coffers(world: &Snapshot) -> Coffers {
        world.find(Self::PATH).and_then(NutRef::get).copied().unwrap_or_default()
    }
}

impl Nut for Treasury {
    type Base = PlainNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<Claim>();
    }
}

impl Receive<Claim> for Treasury {
    fn receive(&mut self, cx: &mut Context, claim: &Claim) {
        // A nut reads back its own writes, so the second buyer sees what the first has left.
        let Some(coffers) = cx.get_mut::<Coffers>() else { return };
        match *claim {
            Claim::Earn(gold) => coffers.gold = coffers.gold.saturating_add(gold),
            Claim::Steal(acorns) => coffers.acorns = coffers.acorns.saturating_sub(acorns),
            Claim::Buy { buyer, price } if price <= coffers.gold => {
                coffers.gold -= price;
                cx.send(buyer, Receipt::Paid(price));
            }
            Claim::Buy { buyer, .. } => cx.send(buyer, Receipt::Refused),
        }
    }
}

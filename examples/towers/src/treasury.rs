//! Gold that all towers share. One nut owns it and handles requests one message at a time.

use scurry::prelude::*;

/// The player's gold and acorns. A component, so that any nut can read it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Coffers {
    pub gold: u32,
    /// The game is lost when the last acorn is stolen.
    pub acorns: u32,
}

impl Component for Coffers {}

/// The one nut that changes the [`Coffers`].
#[derive(Default, Serialize, Deserialize)]
pub struct Treasury;

/// A message that asks the treasury to change the [`Coffers`].
pub enum Transaction {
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

    pub fn submit(cx: &mut Context, transaction: Transaction) {
        if let Some(treasury) = cx.find(Self::PATH) {
            cx.send(treasury, transaction);
        }
    }

    pub fn coffers(world: &Snapshot) -> Coffers {
        world.find(Self::PATH).and_then(NutRef::get).copied().unwrap_or_default()
    }
}

impl Nut for Treasury {
    type Base = PlainNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<Transaction>();
    }
}

impl Receive<Transaction> for Treasury {
    fn receive(&mut self, cx: &mut Context, transaction: &Transaction) {
        // A nut reads back its own writes, so the second buyer sees what the first has left.
        let Some(coffers) = cx.get_mut::<Coffers>() else { return };
        match *transaction {
            Transaction::Earn(gold) => coffers.gold = coffers.gold.saturating_add(gold),
            Transaction::Steal(acorns) => coffers.acorns = coffers.acorns.saturating_sub(acorns),
            Transaction::Buy { buyer, price } if price <= coffers.gold => {
                coffers.gold -= price;
                cx.send(buyer, Receipt::Paid(price));
            }
            Transaction::Buy { buyer, .. } => cx.send(buyer, Receipt::Refused),
        }
    }
}

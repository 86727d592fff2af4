use crate::hero::Hero;
use scurry::prelude::*;

#[derive(Default, Serialize, Deserialize)]
pub struct Coin {}

impl Nut for Coin {
    type Base = PhysicsNut;

    fn collision_start(&mut self, cx: &mut Context, hit: &Collision) {
        if hit.other_is::<Hero>() {
            cx.modify(hit.other, |hero: &mut Hero| hero.coins += 1);
            cx.destroy();
        }
    }
}

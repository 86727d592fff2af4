//! Measures what a real game does: queries, writes to components, spawning and destroying.

use super::common::{Cubes, signed, still_camera};
use scurry::prelude::*;

/// In metres.
const SIGHT: f32 = 3.0;
const FULL_HEALTH: i32 = 400;
/// The frames between two shots of one unit, and those for which a shot flies.
const RELOAD: u64 = 400;
const SHOT_LIFETIME: u32 = 20;

/// What enemies read and change.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Fighter {
    health: i32,
    strikes: u32,
}

impl Component for Fighter {}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
struct Soldier {
    index: u32,
    /// How many soldiers there are, which gives the field its size.
    count: u32,
    /// How many have had this index before.
    lives: u32,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Red {
    soldier: Soldier,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Blue {
    soldier: Soldier,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Shot {
    velocity: Vec3,
    age: u32,
}

impl Soldier {
    fn start(self) -> Vec3 {
        let number = self.index as usize + self.count as usize * self.lives as usize;
        vec3(signed(number, 0), 0.0, signed(number, 1)) * (self.count as f32).sqrt()
    }

    #[inline(always)]
    fn fight<Own: Nut, Enemy: Nut>(self, cx: &mut Context, recruit: fn(Self) -> Own) {
        let mesh = |cx: &Context| cx.get::<MeshNut>().cloned().unwrap_or_default();
        if cx.get().is_none_or(|fighter: &Fighter| fighter.health <= 0) {
            let (next, mesh) = (Self { lives: self.lives + 1, ..self }, mesh(cx));
            let fighter = Fighter { health: FULL_HEALTH, strikes: 0 };
            cx.destroy();
            cx.spawn(recruit(next)).insert(mesh).insert(fighter).set_position(next.start());
            return;
        }
        let position = cx.position();
        let Some(enemy) = cx.nearest::<Enemy>(position, SIGHT) else { return };
        let toward = enemy.global_position() - position;
        let distance = toward.length();
        if distance > 1.0 {
            cx.translate(toward * (cx.dt() / distance));
        }
        cx.get_mut().into_iter().for_each(|fighter: &mut Fighter| fighter.strikes += 1);
        cx.edit(enemy).modify_component(|fighter: &mut Fighter| fighter.health -= 1);
        if (u64::from(self.index) + cx.time().frame()).is_multiple_of(RELOAD) {
            let (shot, mesh) = (Shot { velocity: toward * 10.0, age: 0 }, mesh(cx));
            cx.spawn(shot).insert(mesh).set_position(position);
        }
    }
}

impl Nut for Red {
    type Base = MeshNut;

    fn update(&mut self, cx: &mut Context) {
        self.soldier.fight::<Self, Blue>(cx, |soldier| Self { soldier });
    }
}

impl Nut for Blue {
    type Base = MeshNut;

    fn update(&mut self, cx: &mut Context) {
        self.soldier.fight::<Self, Red>(cx, |soldier| Self { soldier });
    }
}

impl Nut for Shot {
    type Base = MeshNut;

    fn update(&mut self, cx: &mut Context) {
        cx.translate(self.velocity * cx.dt());
        self.age += 1;
        if self.age == SHOT_LIFETIME {
            cx.destroy();
        }
    }
}

pub fn add(app: App, count: usize) -> App {
    let app = app.register::<Red>("Red").register::<Blue>("Blue").register::<Shot>("Shot");
    app.component::<Fighter>("Fighter").setup(move |world| {
        let cubes = Cubes::new();
        still_camera(world).set_position(vec3(0.0, 20.0, 0.0));
        for i in 0..count {
            let soldier = Soldier { index: i as u32, count: count as u32, lives: 0 };
            let nut = if i < count / 2 {
                world.spawn(Red { soldier })
            } else {
                world.spawn(Blue { soldier })
            };
            let fighter = Fighter { health: 1 + i as i32 % FULL_HEALTH, strikes: 0 };
            nut.insert(cubes.mesh(i)).insert(fighter).set_position(soldier.start());
        }
    })
}

/// The strikes of all who are alive.
pub fn strikes(world: &World) -> u64 {
    world.all_with::<Fighter>().map(|(_, fighter)| u64::from(fighter.strikes)).sum()
}

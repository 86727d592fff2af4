//! Measures reading and changing other nuts.

use super::common::{BOUND, Cubes, signed3, still_camera, stream};
use scurry::prelude::*;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Chaser {
    target: NutId,
    index: u32,
    hits: u32,
}

impl Nut for Chaser {
    type Base = MeshNut;

    fn update(&mut self, cx: &mut Context) {
        let Some(target) = cx.nut(self.target) else { return };
        let toward = target.global_position() - cx.position();
        let distance = toward.length();
        if distance >= 0.001 {
            cx.translate(toward * (5.0 * cx.dt() / distance));
        }
        if (u64::from(self.index) + cx.time().frame()).is_multiple_of(10) {
            cx.modify(target, |target: &mut Self| target.hits += 1);
        }
    }
}

pub fn add(app: App, count: usize) -> App {
    app.register::<Chaser>("Chaser").setup(move |world| {
        let cubes = Cubes::new();
        still_camera(world);
        let spawn = |i| {
            let chaser = Chaser { index: i as u32, ..Chaser::default() };
            world.spawn(chaser).insert(cubes.mesh(i)).set_position(BOUND * signed3(i, 0)).id()
        };
        let ids: Vec<_> = (0..count).map(spawn).collect();
        for (i, &id) in ids.iter().enumerate() {
            let target = ids[(stream(i, 7).bits() % count as u64) as usize];
            world.edit(id).modify(move |chaser: &mut Chaser| chaser.target = target);
        }
    })
}

pub fn hits(world: &World) -> u64 {
    let chasers = world.all::<Chaser>().filter_map(|nut| world.fields::<Chaser>(nut.id()));
    chasers.map(|chaser| u64::from(chaser.hits)).sum()
}

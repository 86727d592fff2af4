//! Measures spawning and destroying.

use super::common::{BOUND, Cubes, signed3, still_camera};
use super::swarm::Flyer;
use scurry::prelude::*;

/// In frames.
const LIFETIME: u32 = 50;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Mayfly {
    flyer: Flyer,
    age: u32,
}

impl Nut for Mayfly {
    type Base = MeshNut;

    fn update(&mut self, cx: &mut Context) {
        self.flyer.fly(cx);
        self.age += 1;
        if self.age == LIFETIME {
            let mesh = cx.get::<MeshNut>().cloned().unwrap_or_default();
            let transform = cx.transform();
            cx.destroy();
            cx.spawn(Self { age: 0, ..*self }).insert(mesh).set_transform(transform);
        }
    }
}

pub fn add(app: App, count: usize) -> App {
    app.register::<Mayfly>("Mayfly").setup(move |world| {
        let cubes = Cubes::new();
        still_camera(world);
        for i in 0..count {
            let mayfly = Mayfly { flyer: Flyer::new(i), age: i as u32 % LIFETIME };
            world.spawn(mayfly).insert(cubes.mesh(i)).set_position(BOUND * signed3(i, 0));
        }
    })
}

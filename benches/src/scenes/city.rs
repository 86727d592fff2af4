//! Measures whether a frame's cost follows the nuts that move, and not the size of the world.

use super::common::{Cubes, camera, stream};
use scurry::prelude::*;
use std::f32::consts::{PI, TAU};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Bobber {
    phase: f32,
}

impl Nut for Bobber {
    type Base = MeshNut;

    fn update(&mut self, cx: &mut Context) {
        let height = 2.0 * (cx.time().frame() as f32 * cx.dt() + self.phase).sin();
        cx.set_position(cx.position().with_y(height));
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Panner;

impl Nut for Panner {
    type Base = CameraNut;

    fn update(&mut self, cx: &mut Context) {
        cx.set_rotation(Quat::from_rotation_y(PI + 0.01 * cx.time().frame() as f32));
    }
}

pub fn add(app: App, count: usize) -> App {
    app.register::<Bobber>("Bobber").register::<Panner>("Panner").setup(move |world| {
        let cubes = Cubes::new();
        camera(world, Panner, 500.0).set_position(vec3(0.0, 20.0, 0.0));
        let side = (count as f64).sqrt().ceil() as usize;
        let along = |step| 4.0 * step as f32 - 2.0 * side as f32;
        for i in 0..count {
            let bobber = || Bobber { phase: TAU * stream(i, 0).fraction() };
            let object = match i % 100 {
                0 => world.spawn(bobber()).insert(cubes.mesh(i)),
                _ => world.spawn(cubes.mesh(i)),
            };
            object.set_position(vec3(along(i % side), 0.0, along(i / side)));
        }
    })
}

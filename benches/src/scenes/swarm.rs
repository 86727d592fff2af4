//! Measures per-object logic, writes to the nut's own transform, and culling.

use super::common::{BOUND, Cubes, signed3, spin, still_camera, turn};
use scurry::prelude::*;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Flyer {
    pub velocity: Vec3,
    pub spin: f32,
}

impl Flyer {
    pub fn new(i: usize) -> Self {
        Self { velocity: 10.0 * signed3(i, 3), spin: spin(i) }
    }

    #[inline(always)]
    pub fn fly(&mut self, cx: &mut Context) {
        let position = cx.position() + self.velocity * cx.dt();
        if position.abs().max_element() > BOUND {
            let leaving = position.abs().cmpgt(Vec3::splat(BOUND))
                & (position * self.velocity).cmpgt(Vec3::ZERO);
            self.velocity = Vec3::select(leaving, -self.velocity, self.velocity);
        }
        cx.set_position(position);
        turn(cx, self.spin);
    }
}

impl Nut for Flyer {
    type Base = MeshNut;

    fn update(&mut self, cx: &mut Context) {
        self.fly(cx);
    }
}

pub fn add(app: App, count: usize) -> App {
    app.register::<Flyer>("Flyer").setup(move |world| {
        let cubes = Cubes::new();
        still_camera(world);
        for i in 0..count {
            world.spawn(Flyer::new(i)).insert(cubes.mesh(i)).set_position(BOUND * signed3(i, 0));
        }
    })
}

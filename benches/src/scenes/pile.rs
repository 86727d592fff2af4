//! Measures physics, with a pile of cubes that never sleep.

use super::common::{Cubes, signed, still_camera};
use scurry::prelude::*;

pub fn add(app: App, count: usize) -> App {
    app.setup(move |world| {
        let cubes = Cubes::new();
        still_camera(world).set_position(vec3(0.0, 10.0, 60.0));
        let mut ground = PhysicsNut::fixed(Shape::Box { half_extents: vec3(100.0, 1.0, 100.0) });
        let mut cube = PhysicsNut::dynamic(Shape::Box { half_extents: Vec3::splat(0.5) });
        (ground.elasticity, cube.elasticity, cube.can_sleep) = (0.0, 0.0, false);
        world.spawn(ground).set_position(Vec3::NEG_Y);
        for i in 0..count {
            world.spawn(cube.clone()).insert(cubes.mesh(i)).set_position(vec3(
                1.5 * (i % 20) as f32 - 15.0 + 0.2 * signed(i, 0),
                1.0 + 1.5 * (i / 400) as f32,
                1.5 * (i / 20 % 20) as f32 - 15.0 + 0.2 * signed(i, 1),
            ));
        }
    })
}

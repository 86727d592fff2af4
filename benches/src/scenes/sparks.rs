//! Measures particles: their births, their motion, and their copy for the device.

use super::common::still_camera;
use scurry::ParticleBlend;
use scurry::prelude::*;

pub fn add(app: App, count: usize) -> App {
    app.setup(move |world| {
        let mut sparks = ParticlesNut::default();
        // They live for 1.5 seconds on average.
        (sparks.lifetime, sparks.lifetime_variation, sparks.rate) = (2.0, 0.5, count as f32 / 1.5);
        (sparks.warm_up, sparks.max_particles) = (2.0, 2 * count as u32);
        (sparks.speed, sparks.speed_variation, sparks.spread) = (20.0, 0.5, 0.6);
        (sparks.gravity, sparks.drag) = (vec3(0.0, -9.81, 0.0), 0.5);
        (sparks.blend, sparks.size, sparks.alpha) =
            (ParticleBlend::Additive, [0.03].into(), [0.5, 0.0].into());
        sparks.color = [vec3(1.0, 0.8, 0.4), vec3(1.0, 0.3, 0.1)].into();
        still_camera(world);
        world.spawn(sparks).set_position(vec3(0.0, -8.0, -25.0));
    })
}

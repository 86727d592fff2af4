//! Instantiating a small scene again and again.

use scurry::prelude::*;

/// A spawner. Spawns a scene as its child, and replaces each child that is destroyed.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Nest {
    /// The .nut file to spawn. A handle is loaded with the level, and stays in memory.
    scene: Option<Handle<Scene>>,
    /// The most children that are alive at once.
    brood: usize,
    /// Above 0, the nest starts with its whole brood, spread over a disc of this radius in metres.
    swarm_radius: f32,
    /// The seconds between two spawns.
    interval: f32,
    /// The seconds until the next spawn.
    wait: f32,
}

impl Nut for Nest {
    type Base = WorldNut;

    fn ready(&mut self, cx: &mut Context) {
        let Some(scene) = self.scene.as_ref().filter(|_| self.swarm_radius > 0.0) else { return };
        for index in 0..self.brood {
            let spot = sunflower(index, self.brood) * self.swarm_radius;
            cx.spawn_scene(cx.id(), scene).translate(vec3(spot.x, 0.0, spot.y));
        }
    }

    fn update(&mut self, cx: &mut Context) {
        let Some(scene) = &self.scene else { return };
        if cx.me().children().count() >= self.brood {
            return;
        }
        self.wait -= cx.dt();
        if self.wait <= 0.0 {
            self.wait = self.interval;
            cx.spawn_scene(cx.id(), scene);
        }
    }
}

/// One of `count` points that cover the unit disc evenly, as a sunflower's seeds do.
fn sunflower(index: usize, count: usize) -> Vec2 {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    Vec2::from_angle(index as f32 * GOLDEN_ANGLE) * ((index + 1) as f32 / count as f32).sqrt()
}

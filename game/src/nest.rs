//! Instantiating a small scene again and again.

use scurry::prelude::*;

/// A spawner. Spawns a scene as its child, and replaces each child that is destroyed.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Nest {
    /// The .nut file to spawn. A handle is loaded with the level, and stays in memory.
    scene: Option<Handle<Scene>>,
    /// The most children that are alive at once.
    brood: usize,
    /// The seconds between two spawns.
    interval: f32,
    /// The seconds until the next spawn.
    wait: f32,
}

impl Nut for Nest {
    type Base = WorldNut;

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

//! Instantiating a small scene again and again.

use scurry::prelude::*;

/// Hatches a scene as its child, and hatches another whenever one is gone.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Nest {
    /// The .nut file. As a handle, it is read with the level and stays in memory.
    scene: Option<Handle<Scene>>,
    /// The most that are alive at once.
    brood: usize,
    /// The seconds that each takes to hatch.
    interval: f32,
    /// The seconds until the next.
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

//! Instantiating a small scene again and again.

use scurry::Scene;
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
        let Some(path) = self.scene.as_ref().and_then(Handle::path) else { return };
        if cx.me().children().count() >= self.brood {
            return;
        }
        self.wait -= cx.dt();
        if self.wait <= 0.0 {
            self.wait = self.interval;
            match cx.instantiate(path) {
                Ok(hatchling) => drop(cx.attach(cx.id(), hatchling)),
                Err(error) => cx.report(error),
            }
        }
    }
}

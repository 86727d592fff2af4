//! A short-lived particle that marks a kill or an impact.

use scurry::prelude::*;

/// In seconds.
const LIFETIME: f32 = 0.4;

/// Metres a second squared.
const GRAVITY: f32 = 25.0;

/// Flies, if it is thrown, and shrinks to nothing.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Spark {
    size: Vec3,
    velocity: Vec3,
    age: f32,
}

impl Spark {
    /// Spawns a spark with the mesh and the transform of the calling hook's nut.
    pub fn emit(cx: &mut Context, size: Vec3, velocity: Vec3) {
        let Some(mesh) = cx.get::<MeshNut>().cloned() else { return };
        let Some(parent) = cx.me().parent() else { return };
        let transform = Transform { scale: size, ..cx.transform() };
        let spark = Self { size, velocity, age: 0.0 };
        cx.spawn_under(parent, spark).insert(mesh).set_transform(transform);
    }
}

impl Nut for Spark {
    type Base = MeshNut;

    fn fixed_update(&mut self, cx: &mut Context) {
        self.age += cx.dt();
        if self.age >= LIFETIME {
            return cx.destroy();
        }
        if self.velocity != Vec3::ZERO {
            cx.translate((self.velocity - Vec3::Y * GRAVITY * self.age) * cx.dt());
        }
        cx.set_scale(self.size * (1.0 - (self.age / LIFETIME).powi(2)));
    }
}

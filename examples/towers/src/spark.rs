//! What is left of a creep or a shot, for a moment.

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
    /// Leaves one that looks like the nut whose hook this is, in its place.
    pub fn leave(cx: &mut Context, size: Vec3, velocity: Vec3) {
        let (Some(look), Some(parent)) = (cx.get::<MeshNut>().cloned(), cx.me().parent()) else {
            return;
        };
        let transform = Transform { scale: size, ..cx.transform() };
        cx.spawn_under(parent, Self { size, velocity, age: 0.0 })
            .insert(look)
            .set_transform(transform);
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

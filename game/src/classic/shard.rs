//! Random numbers, and an animated scale.

use scurry::prelude::*;

/// A shard's initial width, in metres.
const SIZE: f32 = 0.3;

/// Seconds.
const LIFETIME: f32 = 1.5;

/// Debris that tumbles, shrinks and then destroys itself.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Shard {
    age: f32,
}

impl Shard {
    /// Throws shards from the calling hook's nut. Each is a small copy of that nut's first mesh.
    pub fn scatter(cx: &mut Context, count: u8) {
        let Some(mesh) = cx.me().children().find_map(NutRef::get::<MeshNut>) else { return };
        let mut body = PhysicsNut::dynamic(Shape::Sphere { radius: SIZE / 2.0 });
        // Shards collide with the level, on layer 1, but not with the player or each other.
        (body.layers, body.mask) = (1 << 2, 1);
        for _ in 0..count {
            let outward = cx.random().direction();
            let position = cx.global_position() + outward * SIZE;
            cx.spawn(Self::default())
                .set_name("Shard")
                .set_position(position)
                .set_scale(Vec3::splat(SIZE))
                .insert(mesh.clone())
                .insert(body.clone())
                .set_linear_velocity((outward + Vec3::Y) * 3.5);
        }
    }
}

impl Nut for Shard {
    type Base = PhysicsNut;

    fn update(&mut self, cx: &mut Context) {
        self.age += cx.dt();
        if self.age < LIFETIME {
            cx.set_scale(Vec3::splat(SIZE * (1.0 - self.age / LIFETIME)));
        } else {
            cx.destroy();
        }
    }
}

//! Random numbers, and an animated scale.

use scurry::prelude::*;

/// Its width at first, in metres.
const SIZE: f32 = 0.3;

/// Seconds.
const LIFETIME: f32 = 1.5;

/// A piece of something that has burst. It tumbles, shrinks and is gone.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Shard {
    age: f32,
}

impl Shard {
    /// Throws shards from the nut whose hook this is. They are small copies of its first mesh.
    pub fn scatter(cx: &mut Context, count: u8) {
        let Some(mesh) = cx.me().children().find_map(NutRef::get::<MeshNut>) else { return };
        let mut body = PhysicsNut::dynamic(Shape::Sphere { radius: SIZE / 2.0 });
        // They bounce off the level, which is on layer 1, and leave the player and each other be.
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

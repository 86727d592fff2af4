//! A type of nut to copy. Register each new one in main.rs.

use scurry::prelude::*;

/// A nut's fields are its properties: a .nut file sets them, and a saved game keeps them.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Spinner {
    /// Radians a second.
    speed: f32,
}

impl Nut for Spinner {
    /// The built-in type that a spinner builds on, and whose properties it also has.
    type Base = MeshNut;

    /// Runs in every frame, on any core. Through `cx` it changes its own nut, reads all others, and
    /// queues changes to them. `Nut` has more hooks, such as `ready` and `collision_start`.
    fn update(&mut self, cx: &mut Context) {
        cx.rotate(Space::Global, Vec3::Y, self.speed * cx.dt());
    }
}

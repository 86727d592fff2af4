//! Transform propagation.

use super::common::{BOUND, Cubes, signed3, spin, still_camera, turn};
use scurry::prelude::*;

/// The nodes of a complete 4-ary tree of six levels.
const TREE: usize = 1365;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Spinner {
    spin: f32,
}

impl Nut for Spinner {
    type Base = MeshNut;

    fn update(&mut self, cx: &mut Context) {
        turn(cx, self.spin);
    }
}

pub fn add(app: App, count: usize) -> App {
    app.register::<Spinner>("Spinner").setup(move |world| {
        let cubes = Cubes::new();
        still_camera(world);
        let mut nodes = [NutId::NONE; TREE];
        for i in 0..count / TREE * TREE {
            let (parent, reach) = match i % TREE {
                0 => (NutId::ROOT, BOUND),
                node => (nodes[(node - 1) / 4], 4.0),
            };
            let node = world.spawn_under(parent, Spinner { spin: spin(i) });
            nodes[i % TREE] = node.insert(cubes.look(i)).set_position(reach * signed3(i, 0)).id();
        }
    })
}

//! Measures transform propagation.

use super::common::{BOUND, Cubes, signed3, spin, still_camera, turn};
use scurry::prelude::*;

/// The nodes of a complete 4-ary tree of six levels.
const TREE_NODES: usize = 1365;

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
        let mut nodes = [NutId::NONE; TREE_NODES];
        for i in 0..count / TREE_NODES * TREE_NODES {
            let (parent, spread) = match i % TREE_NODES {
                0 => (NutId::ROOT, BOUND),
                node => (nodes[(node - 1) / 4], 4.0),
            };
            let node = world.spawn_under(parent, Spinner { spin: spin(i) });
            nodes[i % TREE_NODES] =
                node.insert(cubes.mesh(i)).set_position(spread * signed3(i, 0)).id();
        }
    })
}

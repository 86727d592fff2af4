//! The scenes' random numbers, cubes, camera and options.

use scurry::prelude::*;
use scurry::{Edit, NutType, Random};
use std::array::from_fn;
use std::f32::consts::PI;
use std::path::Path;

/// Half the side of the cube that most scenes fill.
pub const BOUND: f32 = 200.0;
pub const MESHES: usize = 4;
pub const MATERIALS: usize = 16;

/// Random stream number `k` of object `i`.
pub fn stream(i: usize, k: u64) -> Random {
    Random::new(i as u64 * 16 + k)
}

/// A random number from -1 to 1, from stream `k` of object `i`.
pub fn signed(i: usize, k: u64) -> f32 {
    2.0 * stream(i, k).fraction() - 1.0
}

pub fn signed3(i: usize, k: u64) -> Vec3 {
    vec3(signed(i, k), signed(i, k + 1), signed(i, k + 2))
}

pub fn spin(i: usize) -> f32 {
    2.0 * signed(i, 6)
}

#[inline]
pub fn turn(cx: &mut Context, spin: f32) {
    cx.set_rotation((Quat::from_rotation_y(spin * cx.dt()) * cx.rotation()).normalize());
}

pub fn color(material: usize) -> Vec3 {
    0.6 + 0.4 * signed3(material, 11)
}

/// Four meshes and sixteen materials.
pub struct Cubes {
    meshes: [Handle<Mesh>; MESHES],
    materials: [Handle<Material>; MATERIALS],
}

impl Cubes {
    pub fn new() -> Self {
        Self {
            meshes: from_fn(|_| Mesh::cube().into()),
            materials: from_fn(|at| Material::colored(color(at)).into()),
        }
    }

    pub fn mesh(&self, i: usize) -> MeshNut {
        MeshNut::new(self.meshes[i % MESHES].clone(), self.materials[i % MATERIALS].clone())
    }
}

/// Spawns a camera that looks along -Z.
pub fn camera<T: NutType>(world: &mut World, nut: T, far: f32) -> Edit<'_> {
    let mut camera = CameraNut::active(60.0);
    camera.far = far;
    world.spawn(nut).insert(camera).set_rotation(Quat::from_rotation_y(PI))
}

pub fn still_camera(world: &mut World) -> Edit<'_> {
    camera(world, CameraNut::default(), 1000.0)
}

/// Writes the options.json of a project that starts with `start.nut`.
pub fn write_options(folder: &Path, name: &str) -> std::io::Result<()> {
    let options = serde_json::json!({
        "Window Name": name, "Window Size": [1280, 720], "On Load Nut": "start.nut",
        "Background Color": [0.1, 0.1, 0.1], "Target FPS": 60,
    });
    std::fs::write(folder.join("options.json"), options.to_string())
}

//! The scenes' random numbers, cubes and camera.

use scurry::prelude::*;
use scurry::{Edit, NutType, Random};
use std::array::from_fn;
use std::f32::consts::PI;

/// Half the side of the cube that most scenes fill.
pub const BOUND: f32 = 200.0;
pub const MESHES: usize = 4;
pub const MATERIALS: usize = 16;

/// Object `i`'s stream number `k`.
pub fn stream(i: usize, k: u64) -> Random {
    Random::new(i as u64 * 16 + k)
}

/// From -1 to 1.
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

    pub fn look(&self, i: usize) -> MeshNut {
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

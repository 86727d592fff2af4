//! Measures the render thread: many different meshes and materials, drawn into five views.

use super::common::{camera, color, signed, spin, stream, turn};
use scurry::prelude::*;
use scurry::{AlphaMode, Vertex};
use std::f32::consts::{PI, TAU};

const MESHES: usize = 2000;
const MATERIALS: usize = 200;
/// The materials that each mesh comes in.
const VARIANTS: usize = 3;
/// Half the side of the ground.
const BOUND: f32 = 150.0;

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

#[derive(Default, Serialize, Deserialize)]
struct Lookout;

impl Nut for Lookout {
    type Base = CameraNut;

    fn update(&mut self, cx: &mut Context) {
        cx.set_rotation(Quat::from_rotation_y(PI + 0.01 * cx.time().frame() as f32));
    }
}

/// Mesh `m`: a tapered prism with a pointed top.
fn mesh(m: usize) -> Handle<Mesh> {
    let sides = 3 + m % 14;
    let [foot, neck, height] = [8, 9, 10].map(|k| 0.2 + 0.3 * stream(m, k).fraction());
    let mut vertices = Vec::new();
    for side in 0..sides {
        let corner = |step, radius, v: f32| {
            let u = (side + step) as f32 / sides as f32;
            let position = vec3(radius, 4.0 * height * v, 0.0);
            Vertex::new(Quat::from_rotation_y(TAU * u) * position, vec2(u, v))
        };
        let [a, b] = [0, 1].map(|step| corner(step, foot, 0.0));
        let [c, d] = [0, 1].map(|step| corner(step, neck, 0.8));
        vertices.extend([a, b, d, a, d, c, c, d, corner(0, 0.0, 1.0)]);
    }
    let indices = (0..vertices.len() as u32).collect();
    Mesh::new(vertices, indices).expect("a prism is a valid mesh").into()
}

/// Material `m`. Three in four have a chequered texture of their own.
fn material(m: usize) -> Handle<Material> {
    let mut material = Material::colored(color(m));
    if !m.is_multiple_of(4) {
        let texel = |x: u32, y: u32| [[255; 4], [160, 160, 160, 0]][(x / 4 + y / 4) as usize % 2];
        material.texture = Some(Texture::from_fn([32; 2], texel).expect("it has texels").into());
    }
    if m % 20 == 1 {
        material.alpha_mode = AlphaMode::Mask;
    } else if m.is_multiple_of(100) {
        (material.alpha_mode, material.opacity) = (AlphaMode::Blend, 0.6);
    }
    material.into()
}

pub fn add(app: App, count: usize) -> App {
    let app = app.option("No-Op Device", true).option("Render Preset", "high");
    app.register::<Spinner>("Spinner").register::<Lookout>("Lookout").setup(move |world| {
        camera(world, Lookout, 500.0).set_position(vec3(0.0, 6.0, 0.0));
        let mut sun = LightNut::new(LightType::Directional, Vec3::ONE);
        sun.cast_shadows = true;
        world.spawn(sun).look_at(vec3(2.0, -2.0, -1.0));
        let ground = MeshNut::new(Mesh::cube().into(), Material::colored(Vec3::splat(0.5)).into());
        world.spawn(ground).set_scale(vec3(2.0 * BOUND, 0.01, 2.0 * BOUND));

        let meshes = Vec::from_iter((0..MESHES).map(mesh));
        let materials = Vec::from_iter((0..MATERIALS).map(material));
        for i in 0..count {
            let lap = i / MESHES;
            let material = materials[(i + lap % VARIANTS) % MATERIALS].clone();
            let prop = MeshNut::new(meshes[i % MESHES].clone(), material);
            let object = match (i + lap) % 10 {
                0 => world.spawn(Spinner { spin: spin(i) }).insert(prop),
                _ => world.spawn(prop),
            };
            object.set_position(BOUND * vec3(signed(i, 0), 0.0, signed(i, 1)));
        }
    })
}

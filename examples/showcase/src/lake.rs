//! The water, the camera that draws its reflection, and a thousand lanterns that each give light.

use crate::plants::ISLETS;
use crate::shapes::{lathe_smooth, place, rgba8};
use crate::surfaces::plain;
use crate::temple::{FOOTPRINT, flame};
use scurry::prelude::*;
use scurry::{Error, Random, TextureWrap};
use std::f32::consts::TAU;

pub const LANTERNS: usize = 1000;
/// The point around which the lanterns are densest.
const CENTRE: Vec2 = vec2(-9.0, -1.0);
/// The height of a lantern's flame above the water.
const FLAME_Y: f32 = 0.1;

/// Looks up from below the lake, as the visitor's mirror image.
#[derive(Default, Serialize, Deserialize)]
pub struct Mirror {}

impl Nut for Mirror {
    type Base = CameraNut;

    fn late_update(&mut self, cx: &mut Context) {
        let Some(eye) = cx.world().active_camera() else { return };
        let [x, y, z, w] = eye.global_rotation().to_array();
        cx.set_position(eye.global_position() * vec3(1.0, -1.0, 1.0));
        cx.set_rotation(Quat::from_xyzw(-x, y, -z, w));
        if let (Some(lens), Some(own)) = (eye.get::<CameraNut>(), cx.get_mut::<CameraNut>()) {
            (own.fov, own.far) = (lens.fov, lens.far);
        }
    }
}

/// Drifts in a small circle.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Lantern {
    phase: f32,
}

impl Nut for Lantern {
    type Base = MeshNut;

    fn update(&mut self, cx: &mut Context) {
        self.phase += 0.3 * cx.dt();
        let velocity = vec3(self.phase.sin(), 0.0, self.phase.cos()) * 0.08;
        cx.set_position(cx.position() + velocity * cx.dt());
    }
}

fn is_open_water(at: Vec2) -> bool {
    let is_by_causeway = at.y < 0.0 && at.x.abs() < FOOTPRINT.1 + 0.8;
    let is_outside = |(middle, radius, _): &(Vec2, f32, f32)| at.distance(*middle) > radius + 0.7;
    !is_by_causeway && at.length() > FOOTPRINT.0 + 0.7 && ISLETS.iter().all(is_outside)
}

pub fn build(world: &mut World, random: &mut Random) -> Result<(), Error> {
    // An HDR target stores unexposed light, so the reflection is exposed along with the scene.
    let rows = world.window().size.y.clamp(64, 1024);
    let reflection: Handle<Texture> =
        Texture::hdr([2 * rows, rows], vec![0.0; (8 * rows * rows) as usize])?.into();
    let mut camera = CameraNut::active(45.0);
    camera.target = Some(reflection.clone());
    world.spawn(Mirror {}).set_name("Mirror").insert(camera);

    let mut water = plain(vec3(0.03, 0.07, 0.08), 0.1, 0.0);
    (water.shader, water.emissive_map) =
        (Some(world.load("Resources/water.wgsl")?), Some(reflection));
    (water.smoothness, water.uniforms) = (0.125, [("ripple".into(), vec![0.009])].into());
    place(world, (&Mesh::plane().into(), &water.into()), Vec3::ZERO)
        .set_scale(vec3(900.0, 1.0, 900.0));

    let profile = [[0.07, -FLAME_Y], [0.11, -0.05], [0.12, 0.02], [0.1, 0.1], [0.07, 0.14]];
    let shade = lathe_smooth(10, &profile)?;
    let glow = |_, y| rgba8(vec3(1.0, 0.42, 0.14).lerp(vec3(1.0, 0.75, 0.4), y as f32 / 7.0), 1.0);
    let mut paper = plain(vec3(0.5, 0.3, 0.2), 1.0, 0.0);
    (paper.emissive, paper.emissive_intensity) = (Vec3::ONE, 2.6);
    (paper.emissive_map, paper.double_sided) = (Some(Texture::from_fn([1, 8], glow)?.into()), true);
    (paper.uv_scale.y, paper.uv_offset.y, paper.texture_wrap) = (4.0, 0.3, TextureWrap::Clamp);
    let lantern = MeshNut::new(shade, paper.into());

    let mut left = LANTERNS;
    while left > 0 {
        let at = CENTRE + Vec2::from_angle(random.range(0.0..TAU)) * 75.0 * random.fraction();
        if is_open_water(at) {
            let nut = world.spawn(Lantern { phase: random.range(0.0..TAU) });
            nut.insert(lantern.clone())
                .insert(flame(0.5, 2.0))
                .set_position(vec3(at.x, FLAME_Y, at.y));
            left -= 1;
        }
    }
    Ok(())
}

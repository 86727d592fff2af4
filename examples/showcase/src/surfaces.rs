//! Materials with procedural textures.

use crate::noise::{cellular, fbm, smoothstep};
use crate::shapes::rgba8;
use scurry::Error;
use scurry::prelude::*;

const SIDE: u32 = 256;

/// A material with no maps.
pub fn plain(color: Vec3, roughness: f32, metalness: f32) -> Material {
    let mut material = Material::colored(color);
    (material.roughness, material.metalness) = (Some(roughness), metalness);
    material
}

/// A material that repeats every `metres`. `at` gives the colour, height and roughness at each
/// point of a unit square. `relief` is the range of the heights, in widths of that square.
fn procedural(
    metres: f32,
    relief: f32,
    at: impl Fn(Vec2) -> (Vec3, f32, f32),
) -> Result<Material, Error> {
    let uv = |index| vec2((index % SIDE) as f32, (index / SIDE) as f32) / SIDE as f32;
    let points: Vec<_> = (0..SIDE * SIDE).map(uv).map(at).collect();
    let point = |x, y| points[(y % SIDE * SIDE + x % SIDE) as usize];
    let normal = |x, y| {
        let right = point(x + SIDE - 1, y).1 - point(x + 1, y).1;
        let up = point(x, y + 1).1 - point(x, y + SIDE - 1).1;
        rgba8(vec3(right, up, 2.0 / (relief * SIDE as f32)).normalize() / 2.0 + 0.5, 1.0)
    };
    // Height and occlusion are read from red, and roughness from green.
    let packed = |x, y| rgba8(vec3(point(x, y).1, point(x, y).2, 0.0), 1.0);
    let packed = Some(Texture::from_fn([SIDE; 2], packed)?.into());

    let mut material =
        Material::textured(Texture::from_fn([SIDE; 2], |x, y| rgba8(point(x, y).0, 1.0))?);
    material.normal_map = Some(Texture::from_fn([SIDE; 2], normal)?.into());
    (material.height_map, material.occlusion_map, material.roughness_map) =
        (packed.clone(), packed.clone(), packed);
    material.uv_scale = Vec2::splat(metres.recip());
    Ok(material)
}

/// Cobblestones for a flat mesh. Parallax mapping gives the joints their depth.
pub fn cobbles() -> Result<Material, Error> {
    let mut material = procedural(2.0, 0.02, |uv| {
        let ((inset, stone), grain) = (cellular(uv * 6.0, 6), fbm(uv, 12));
        let top = smoothstep(0.02, 0.3, inset).sqrt();
        let color =
            vec3(0.46, 0.45, 0.46).lerp(vec3(0.66, 0.56, 0.46), stone) * (0.7 + 0.5 * grain);
        let color = vec3(0.2, 0.23, 0.13).lerp(color, smoothstep(0.1, 0.5, top));
        (color, top * (0.75 + 0.1 * stone) + 0.15 * grain, 0.85 - 0.6 * top + 0.3 * grain)
    })?;
    material.parallax = 0.02;
    Ok(material)
}

/// Weathered stone. Stochastic tiling hides the texture's repeats.
pub fn limestone() -> Result<Material, Error> {
    let mut material = procedural(1.6, 0.03, |uv| {
        let (stain, pits) = (fbm(uv, 3), fbm(uv, 16));
        let color = vec3(0.8, 0.73, 0.62).lerp(vec3(0.9, 0.84, 0.74), smoothstep(0.2, 0.65, stain));
        (color * (0.9 + 0.15 * pits), 0.75 + 0.25 * smoothstep(0.15, 0.6, pits), 0.5 + 0.35 * pits)
    })?;
    material.stochastic_tiling = true;
    Ok(material)
}

/// Grey ground for vertex colours to tint, with stochastic tiling.
pub fn rough_ground(metres: f32) -> Result<Material, Error> {
    let mut material = procedural(metres, 0.25, |uv| {
        let lumps = fbm(uv, 8);
        (Vec3::splat(0.6 + 0.4 * lumps), 0.6 + 0.4 * lumps, 1.0)
    })?;
    (material.stochastic_tiling, material.smoothness) = (true, 0.0);
    Ok(material)
}

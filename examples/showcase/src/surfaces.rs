//! Materials, with maps from formulas.

use crate::noise::{cells, clouds, ramp};
use crate::shapes::bytes;
use scurry::Error;
use scurry::prelude::*;

const SIDE: u32 = 256;

/// A material with no maps.
pub fn plain(color: Vec3, roughness: f32, metalness: f32) -> Material {
    let mut material = Material::colored(color);
    (material.roughness, material.metalness) = (Some(roughness), metalness);
    material
}

/// A material that tiles every so many `metres`, from the colour, the height and the roughness at
/// each point of a unit square. `relief` is the depth of its heights, in widths of that square.
fn mapped(
    metres: f32,
    relief: f32,
    at: impl Fn(Vec2) -> (Vec3, f32, f32),
) -> Result<Material, Error> {
    let uv = |index| vec2((index % SIDE) as f32, (index / SIDE) as f32) / SIDE as f32;
    let points: Vec<(Vec3, f32, f32)> = (0..SIDE * SIDE).map(uv).map(at).collect();
    let point = |x, y| points[(y % SIDE * SIDE + x % SIDE) as usize];
    let normal = |x, y| {
        let right = point(x + SIDE - 1, y).1 - point(x + 1, y).1;
        let up = point(x, y + 1).1 - point(x, y + SIDE - 1).1;
        bytes(vec3(right, up, 2.0 / (relief * SIDE as f32)).normalize() / 2.0 + 0.5, 1.0)
    };
    // Height and occlusion are read from red, and roughness from green.
    let shares = |x, y| bytes(vec3(point(x, y).1, point(x, y).2, 0.0), 1.0);
    let shares = Some(Texture::from_fn([SIDE; 2], shares)?.into());

    let mut it = Material::textured(Texture::from_fn([SIDE; 2], |x, y| bytes(point(x, y).0, 1.0))?);
    it.normal_map = Some(Texture::from_fn([SIDE; 2], normal)?.into());
    (it.height_map, it.occlusion_map, it.roughness_map) = (shares.clone(), shares.clone(), shares);
    it.uv_scale = Vec2::splat(metres.recip());
    Ok(it)
}

/// Flat, with the depth of its joints from parallax.
pub fn cobbles() -> Result<Material, Error> {
    let mut material = mapped(2.0, 0.02, |uv| {
        let ((inset, stone), grain) = (cells(uv * 6.0, 6), clouds(uv, 12));
        let top = ramp(0.02, 0.3, inset).sqrt();
        let color =
            vec3(0.46, 0.45, 0.46).lerp(vec3(0.66, 0.56, 0.46), stone) * (0.7 + 0.5 * grain);
        let color = vec3(0.2, 0.23, 0.13).lerp(color, ramp(0.1, 0.5, top));
        (color, top * (0.75 + 0.1 * stone) + 0.15 * grain, 0.85 - 0.6 * top + 0.3 * grain)
    })?;
    material.parallax = 0.02;
    Ok(material)
}

/// Weathered, with its repeats shuffled.
pub fn limestone() -> Result<Material, Error> {
    let mut material = mapped(1.6, 0.03, |uv| {
        let (stain, pits) = (clouds(uv, 3), clouds(uv, 16));
        let color = vec3(0.8, 0.73, 0.62).lerp(vec3(0.9, 0.84, 0.74), ramp(0.2, 0.65, stain));
        (color * (0.9 + 0.15 * pits), 0.75 + 0.25 * ramp(0.15, 0.6, pits), 0.5 + 0.35 * pits)
    })?;
    material.stochastic_tiling = true;
    Ok(material)
}

/// Grey, for vertex colours to tint. Its repeats are shuffled too.
pub fn rough_ground(metres: f32) -> Result<Material, Error> {
    let mut material = mapped(metres, 0.25, |uv| {
        let lumps = clouds(uv, 8);
        (Vec3::splat(0.6 + 0.4 * lumps), 0.6 + 0.4 * lumps, 1.0)
    })?;
    (material.stochastic_tiling, material.smoothness) = (true, 0.0);
    Ok(material)
}

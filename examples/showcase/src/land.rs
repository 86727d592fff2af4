//! The shore, its forest and the mountains, which the fog sets apart.

use crate::noise::{ramp, smooth};
use crate::shapes::{Draft, place, tinted};
use crate::surfaces::{plain, rough_ground};
use scurry::prelude::*;
use scurry::{Error, Random, Vertex};
use std::f32::consts::{PI, TAU};

/// Where the lake ends and where the land does, in metres from the temple.
const SHORE: f32 = 110.0;
const EDGE: f32 = 2400.0;
/// The bearing of the valley that the sun sets in.
const VALLEY: f32 = -0.6;
const GRID: [u32; 2] = [640, 110];

/// Never far below the water, or it would block the camera down there.
fn height(at: Vec2) -> f32 {
    let ridges = |layer| {
        let turned = Vec2::from_angle(layer as f32).rotate(at);
        let hump = smooth(turned * (1 << layer) as f32 / 420.0 + 31.0, 1 << 16);
        (1.0 - (2.0 * hump - 1.0).abs()) * 0.47_f32.powi(layer)
    };
    let (rugged, out) = ((0..6).map(ridges).sum::<f32>() / 1.8, at.length());
    let aside = 0.22 + 0.78 * ramp(0.05, 0.75, (at.x.atan2(at.y) - VALLEY).abs());
    let hills = 22.0 * ramp(SHORE, 420.0, out + 220.0 * (rugged - 0.75));
    let peaks = 520.0 * ramp(300.0, 1700.0, out) * rugged * rugged;
    (hills + peaks) * aside - 0.3
}

fn corner(step: u32, ring: u32) -> Vertex {
    let out = SHORE / 2.0 * (2.0 * EDGE / SHORE).powf(ring as f32 / GRID[1] as f32);
    let (x, z) = (TAU * step as f32 / GRID[0] as f32 - PI).sin_cos();
    let at = vec2(x, z) * out;
    let (y, patch) = (height(at), smooth(at / 45.0, 1 << 16));
    let color = vec3(0.2, 0.27, 0.13)
        .lerp(vec3(0.42, 0.39, 0.38), ramp(50.0, 130.0, y + 50.0 * patch))
        .lerp(Vec3::ONE, ramp(215.0, 245.0, y + 70.0 * patch));
    tinted(vec3(at.x, y, at.y), at, color)
}

pub fn build(world: &mut World, random: &mut Random) -> Result<(), Error> {
    let ground = Draft::default().sheet(GRID, corner).finish()?;
    place(world, (&ground, &rough_ground(160.0)?.into()), Vec3::ZERO).set_name("Land");

    let tier = |at: u8| {
        let (radius, foot) = (0.21 - 0.038 * f32::from(at), 0.17 * f32::from(at));
        [[radius, foot], [0.6 * radius - 0.035, foot + 0.23]]
    };
    let tiers: Vec<[f32; 2]> = (0..5).flat_map(tier).collect();
    let pine = Draft::default().lathe(6, &tiers, |_, _| 1.0).finish()?;
    let needles = [[0.13, 0.22, 0.13], [0.18, 0.27, 0.13], [0.5, 0.36, 0.1]]
        .map(|color| plain(color.into(), 1.0, 0.0).into());
    for _ in 0..9000 {
        let at = Vec2::from_angle(random.range(0.0..TAU)) * random.range(SHORE..520.0);
        let y = height(at);
        if y > 0.0 && smooth(at / 50.0, 1 << 16) > 0.3 {
            place(world, (&pine, &needles[random.below(5) / 2]), vec3(at.x, y - 0.2, at.y))
                .set_scale(Vec3::splat(random.range(5.0..11.0)));
        }
    }
    Ok(())
}

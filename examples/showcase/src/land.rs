//! The shore, its forest and the mountains, which fog separates by distance.

use crate::noise::{smoothstep, value_noise};
use crate::shapes::{MeshBuilder, lathe_smooth, place, tinted};
use crate::surfaces::{plain, rough_ground};
use scurry::prelude::*;
use scurry::{Error, Random, Vertex};
use std::f32::consts::{PI, TAU};

/// The outer radii of the lake and of the land, in metres from the temple.
const SHORE: f32 = 110.0;
const EDGE: f32 = 2400.0;
/// The bearing of the valley that the sun sets in.
const VALLEY: f32 = -0.6;
const GRID: [u32; 2] = [640, 110];

/// The terrain's height. Never far below the water, where it would block the reflection's camera.
fn height(at: Vec2) -> f32 {
    let ridges = |layer| {
        let turned = Vec2::from_angle(layer as f32).rotate(at);
        let hump = value_noise(turned * (1 << layer) as f32 / 420.0 + 31.0, 1 << 16);
        (1.0 - (2.0 * hump - 1.0).abs()) * 0.47_f32.powi(layer)
    };
    let (rugged, distance) = ((0..6).map(ridges).sum::<f32>() / 1.8, at.length());
    let valley = 0.22 + 0.78 * smoothstep(0.05, 0.75, (at.x.atan2(at.y) - VALLEY).abs());
    let hills = 22.0 * smoothstep(SHORE, 420.0, distance + 220.0 * (rugged - 0.75));
    let peaks = 520.0 * smoothstep(300.0, 1700.0, distance) * rugged * rugged;
    (hills + peaks) * valley - 0.3
}

fn terrain_vertex(step: u32, ring: u32) -> Vertex {
    let distance = SHORE / 2.0 * (2.0 * EDGE / SHORE).powf(ring as f32 / GRID[1] as f32);
    let (x, z) = (TAU * step as f32 / GRID[0] as f32 - PI).sin_cos();
    let at = vec2(x, z) * distance;
    let (y, patch) = (height(at), value_noise(at / 45.0, 1 << 16));
    let color = vec3(0.2, 0.27, 0.13)
        .lerp(vec3(0.42, 0.39, 0.38), smoothstep(50.0, 130.0, y + 50.0 * patch))
        .lerp(Vec3::ONE, smoothstep(215.0, 245.0, y + 70.0 * patch));
    tinted(vec3(at.x, y, at.y), at, color)
}

pub fn build(world: &mut World, random: &mut Random) -> Result<(), Error> {
    let ground = MeshBuilder::default().grid(GRID, terrain_vertex).finish()?;
    place(world, (&ground, &rough_ground(160.0)?.into()), Vec3::ZERO).set_name("Land");

    let tier = |at: u8| {
        let (radius, foot) = (0.21 - 0.038 * f32::from(at), 0.17 * f32::from(at));
        [[radius, foot], [0.6 * radius - 0.035, foot + 0.23]]
    };
    let tiers: Vec<_> = (0..5).flat_map(tier).collect();
    let pine = lathe_smooth(6, &tiers)?;
    let needles = [[0.13, 0.22, 0.13], [0.18, 0.27, 0.13], [0.5, 0.36, 0.1]]
        .map(|color| plain(color.into(), 1.0, 0.0).into());
    for _ in 0..9000 {
        let at = Vec2::from_angle(random.range(0.0..TAU)) * random.range(SHORE..520.0);
        let y = height(at);
        if y > 0.0 && value_noise(at / 50.0, 1 << 16) > 0.3 {
            place(world, (&pine, &needles[random.below(5) / 2]), vec3(at.x, y - 0.2, at.y))
                .set_scale(Vec3::splat(random.range(5.0..11.0)));
        }
    }
    Ok(())
}

//! The temple with its golden acorn, and the causeway with its lamps: stone, metal and glass.

use crate::shapes::{MeshBuilder, arc, lathe_sharp, lathe_smooth, place};
use crate::surfaces::{cobbles, limestone, plain};
use scurry::prelude::*;
use scurry::{AlphaMode, Error};
use std::f32::consts::{FRAC_PI_2, TAU};

/// The radius of the lowest step, and half the causeway's width.
pub const FOOTPRINT: (f32, f32) = (5.9, 1.6);
/// The heights of the causeway, the temple's floor and its columns' tops.
const DECK: f32 = 0.4;
const FLOOR: f32 = 1.3;
const EAVES: f32 = 5.7;
const COLUMNS: u8 = 10;
const GOLD: Vec3 = vec3(1.0, 0.84, 0.5);

/// A warm point light with a limited range.
pub fn flame(intensity: f32, range: f32) -> LightNut {
    let mut light = LightNut::new(LightType::Point, vec3(1.0, 0.7, 0.38));
    (light.intensity, light.ambient_intensity) = (intensity, 0.0);
    (light.quadratic_attenuation, light.range) = (2.0, range);
    light
}

pub fn build(world: &mut World) -> Result<(), Error> {
    let stone: Handle<Material> = limestone()?.into();
    rotunda(world, &stone)?;
    acorn(world, &stone)?;
    causeway(world, &stone)
}

fn rotunda(world: &mut World, stone: &Handle<Material>) -> Result<(), Error> {
    let step = |at: u8| {
        let (radius, top) =
            (FOOTPRINT.0 - 0.45 * f32::from(at), DECK + 0.02 + 0.22 * f32::from(at));
        [[radius, if at == 0 { 0.0 } else { top - 0.22 }], [radius, top]]
    };
    let steps: Vec<_> = (0..5).flat_map(step).chain([[0.0, FLOOR]]).collect();
    place(world, (&lathe_sharp(&steps)?, stone), Vec3::ZERO);

    let flutes = |angle: f32, _| 1.0 - 0.09 * (8.0 * angle).sin().abs();
    let shaft = [[0.33, FLOOR], [0.32, FLOOR + 1.6], [0.27, EAVES]];
    let shaft = MeshBuilder::default().lathe(96, &shaft, flutes).finish()?;
    let base = lathe_sharp(&[[0.48, 0.0], [0.48, 0.12], [0.41, 0.14], [0.43, 0.22], [0.3, 0.34]])?;
    for column in 0..COLUMNS {
        let angle = TAU * (f32::from(column) + 0.5) / f32::from(COLUMNS);
        let foot = Quat::from_rotation_y(angle) * Vec3::Z * 3.45;
        place(world, (&shaft, stone), foot).set_rotation(Quat::from_rotation_y(angle));
        place(world, (&base, stone), foot.with_y(FLOOR));
        place(world, (&base, stone), foot.with_y(EAVES)).set_scale(vec3(1.0, -1.0, 1.0));
    }

    let eaves = lathe_sharp(&[
        [0.0, 1.0],
        [2.95, 1.0],
        [2.95, 0.0],
        [3.85, 0.0],
        [3.85, 0.28],
        [3.92, 0.3],
        [3.92, 0.38],
        [3.85, 0.4],
        [3.85, 0.8],
        [4.15, 0.84],
        [4.15, 0.94],
        [4.3, 1.08],
        [3.7, 1.15],
        [3.7, 1.4],
        [3.45, 1.4],
        [3.45, 1.6],
        [0.0, 1.6],
    ])?;
    place(world, (&eaves, stone), Vec3::Y * EAVES);
    let tooth = MeshBuilder::cuboid(vec3(0.16, 0.18, 0.4)).finish()?;
    for turn in (0..72_u8).map(|at| Quat::from_rotation_y(TAU * f32::from(at) / 72.0)) {
        place(world, (&tooth, stone), turn * vec3(0.0, EAVES + 0.72, 3.85)).set_rotation(turn);
    }
    let ribs = |angle: f32, _| 1.0 + 0.025 * (12.0 * angle).cos().powi(16);
    let dome = MeshBuilder::default().lathe(288, &arc(3.25, 2.5, 1.6, 0.0), ribs).finish()?;
    place(world, (&dome, &plain(vec3(0.9, 0.62, 0.46), 0.38, 1.0).into()), Vec3::Y * EAVES);
    let spire = lathe_smooth(
        64,
        &[[0.5, 0.0], [0.2, 0.2], [0.1, 0.4], [0.24, 0.6], [0.08, 0.8], [0.0, 1.6]],
    )?;
    place(world, (&spire, &plain(GOLD, 0.25, 1.0).into()), Vec3::Y * (EAVES + 4.0));
    Ok(())
}

fn acorn(world: &mut World, stone: &Handle<Material>) -> Result<(), Error> {
    let plinth = lathe_sharp(&[
        [0.9, 0.0],
        [0.9, 0.15],
        [0.6, 0.3],
        [0.55, 0.7],
        [0.8, 0.85],
        [0.8, 0.95],
        [0.0, 0.95],
    ])?;
    place(world, (&plinth, stone), Vec3::Y * FLOOR);
    let kernel = |at: u8| {
        let along = f32::from(at) / 24.0;
        [0.62 * (1.0 - (1.0 - along).powf(2.2)).powf(0.7), 1.35 * along]
    };
    let kernel = lathe_smooth(64, &Vec::from_iter((0..=24).map(kernel)))?;
    let mut cup = arc(0.7, 0.55, 1.25, -0.5);
    cup.splice(23.., [[0.1, 1.8], [0.06, 1.95], [0.08, 2.1], [0.0, 2.12]]);
    let scales = |angle: f32, y: f32| 1.0 + 0.035 * (14.0 * angle).sin() * (30.0 * y).sin();
    let cup = MeshBuilder::default().lathe(112, &cup, scales).finish()?;
    for (mesh, color, roughness) in [(kernel, GOLD, 0.3), (cup, vec3(0.8, 0.55, 0.3), 0.45)] {
        place(world, (&mesh, &plain(color, roughness, 1.0).into()), Vec3::Y * (FLOOR + 1.1))
            .set_rotation(Quat::from_rotation_z(-0.2));
    }
    for side in [vec3(-1.5, 0.0, -1.9), vec3(1.5, 0.0, -1.9), vec3(0.0, 0.0, 2.0)] {
        world.spawn(flame(16.0, 10.0)).set_position(side.with_y(FLOOR + 1.0));
    }
    Ok(())
}

fn causeway(world: &mut World, stone: &Handle<Material>) -> Result<(), Error> {
    const START: f32 = -33.0;
    let (length, half) = (-START - 5.0, FOOTPRINT.1);
    let deck = MeshBuilder::cuboid(vec3(2.0 * half - 0.4, DECK, length)).finish()?;
    place(world, (&deck, &cobbles()?.into()), vec3(0.0, DECK / 2.0, START + length / 2.0));

    let kerb = MeshBuilder::cuboid(vec3(0.3, DECK + 0.08, 0.97)).finish()?;
    let post = lathe_sharp(&[
        [0.26, 0.0],
        [0.26, 0.6],
        [0.17, 0.68],
        [0.13, 1.15],
        [0.2, 1.22],
        [0.2, 1.28],
        [0.0, 1.28],
    ])?;
    let globe = lathe_smooth(64, &arc(0.2, 0.2, 0.0, -FRAC_PI_2))?;
    let mut glass = plain(vec3(1.0, 0.85, 0.65), 0.08, 0.0);
    (glass.alpha_mode, glass.opacity, glass.double_sided) = (AlphaMode::Blend, 0.25, true);
    (glass.smoothness, glass.emissive, glass.emissive_intensity) = (1.0, vec3(1.0, 0.65, 0.3), 0.8);
    let mut wick = Material::colored(Vec3::ZERO);
    (wick.emissive, wick.emissive_intensity) = (vec3(1.0, 0.72, 0.4), 30.0);
    let [glass, wick] = [glass, wick].map(Handle::new);

    for (side, metre) in (0..length as u8).flat_map(|metre| [(-1.0, metre), (1.0, metre)]) {
        let foot = vec3(side * (half - 0.15), 0.0, START + 0.5 + f32::from(metre));
        place(world, (&kerb, stone), foot.with_y(DECK / 2.0 + 0.04));
        if metre % 4 == 1 {
            let middle = foot.with_y(1.46);
            place(world, (&post, stone), foot);
            place(world, (&globe, &glass), middle).insert(flame(2.2, 6.0));
            place(world, (&globe, &wick), middle).set_scale(vec3(0.22, 0.4, 0.22));
        }
    }
    Ok(())
}

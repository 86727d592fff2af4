//! Islets with oaks and reeds: masked and double-sided materials, with a shader.

use crate::noise::value_noise;
use crate::shapes::{MeshBuilder, place, rgba8, tinted};
use crate::surfaces::{plain, rough_ground};
use scurry::prelude::*;
use scurry::{AlphaMode, Error, Random};
use std::f32::consts::TAU;

/// Each islet's X and Z, its radius, and the scale of its oak, which is 0 if it has none.
pub const ISLETS: [(Vec2, f32, f32); 4] = [
    (vec2(10.5, 5.0), 5.0, 1.25),
    (vec2(-15.0, 34.0), 5.0, 0.9),
    (vec2(-8.5, -17.0), 1.1, 0.0),
    (vec2(3.6, -11.0), 1.5, 0.0),
];

/// An oak's bark, and the cards that hold its leaves.
#[derive(Default)]
struct Oak {
    wood: MeshBuilder,
    leaves: MeshBuilder,
}

impl Oak {
    fn branch(mut self, random: &mut Random, foot: Vec3, direction: Vec3, radius: f32) -> Self {
        let (length, tip) = (3.3 * radius.powf(0.35), 0.66 * radius);
        let (turn, bow) = (Quat::from_rotation_arc(Vec3::Y, direction), random.direction() * 0.15);
        self.wood = self.wood.grid([8, 4], |step, row| {
            let (along, angle) = (row as f32 / 4.0, TAU * step as f32 / 8.0);
            let out = vec3(-angle.sin(), 0.0, angle.cos()) * (radius + (tip - radius) * along);
            let middle = foot + (direction + bow * 4.0 * (1.0 - along)) * length * along;
            tinted(middle + turn * out, vec2(angle, along), vec3(0.36, 0.28, 0.22))
        });
        let end = foot + direction * length;
        if radius < 0.1 {
            (0..7).for_each(|_| self.card(random, end));
        }
        for _ in 0..if radius > 0.05 { 3 } else { 0 } {
            let next = (direction + random.direction() * 0.9 + Vec3::Y * 0.1).normalize();
            self = self.branch(random, end, next, tip * 0.9);
        }
        self
    }

    fn card(&mut self, random: &mut Random, near: Vec3) {
        let middle = near + random.direction() * random.range(0.1..0.8);
        let (u, v) = random.direction().any_orthonormal_pair();
        let color = vec3(0.75, 0.26, 0.08).lerp(vec3(0.95, 0.66, 0.16), random.fraction());
        self.leaves = std::mem::take(&mut self.leaves).grid([1, 1], |column, row| {
            let uv = vec2(column as f32, row as f32);
            tinted(middle + u * (uv.x - 0.5) + v * (uv.y - 0.5), uv, color)
        });
    }
}

/// A texture of lobed leaves, scattered over a transparent background.
fn leaves(random: &mut Random) -> Result<Texture, Error> {
    let random_leaf = |_| {
        let middle = vec2(random.range(0.14..0.86), random.range(0.14..0.86));
        (middle, Vec2::from_angle(random.range(0.0..TAU)), random.range(0.7..1.0))
    };
    let all: [(Vec2, Vec2, f32); 20] = std::array::from_fn(random_leaf);
    Ok(Texture::from_fn([128; 2], |x, y| {
        let covers = |&&(middle, turn, _): &&(Vec2, Vec2, f32)| {
            let at = turn.rotate(vec2(x as f32, y as f32) / 128.0 - middle) / 0.13;
            at.y.abs() < (1.0 - at.x * at.x) * (0.45 + 0.12 * (at.x * 13.0).cos())
        };
        all.iter().find(covers).map_or([255, 255, 255, 0], |leaf| rgba8(Vec3::splat(leaf.2), 1.0))
    })?)
}

fn reeds(random: &mut Random) -> MeshBuilder {
    (0..14).fold(MeshBuilder::default(), |builder, _| {
        let lean = random.direction().with_y(0.0);
        let (tall, side) = (random.range(0.5..1.1), lean.cross(Vec3::Y).normalize());
        builder.grid([1, 4], |column, row| {
            let along = row as f32 / 4.0;
            let across = side * (column as f32 - 0.5) * 0.03 * (1.1 - along * along);
            let at = lean * (0.15 + 0.4 * along * along) + Vec3::Y * tall * along + across;
            tinted(at, Vec2::ZERO, vec3(0.14, 0.22, 0.07).lerp(vec3(0.62, 0.58, 0.22), along))
        })
    })
}

pub fn build(world: &mut World, random: &mut Random) -> Result<(), Error> {
    let mut blades = plain(Vec3::ONE, 0.7, 0.0);
    (blades.shader, blades.double_sided) = (Some(world.load("Resources/foliage.wgsl")?), true);
    blades.uniforms = [("sway".into(), vec![0.05]), ("glow".into(), vec![0.5, 0.35, 0.2])].into();
    let mut crown = blades.clone();
    (crown.texture, crown.alpha_mode) = (Some(leaves(random)?.into()), AlphaMode::Mask);
    crown.uniforms.insert("sway".into(), vec![0.008]);
    let [blades, crown, earth] = [blades, crown, rough_ground(3.0)?].map(Handle::new);

    let tuft = reeds(random).finish()?;
    for (middle, radius, size) in ISLETS {
        let ground = |at: Vec2| {
            let dome = 1.0 - at.length_squared() / (radius * radius);
            let y = radius * dome * (0.08 + 0.08 * value_noise(at + middle, 64)) - 0.02;
            vec3(at.x, y.max(-0.02), at.y)
        };
        let mound = MeshBuilder::default().grid([24; 2], |column, row| {
            let at = (vec2(column as f32, row as f32) / 12.0 - 1.0) * radius;
            tinted(ground(at), at, vec3(0.25, 0.27, 0.12))
        });
        let middle = vec3(middle.x, 0.0, middle.y);
        place(world, (&mound.finish()?, &earth), middle);
        for _ in 0..(radius * 50.0) as u32 {
            let at = Vec2::from_angle(random.range(0.0..TAU)) * radius * random.fraction().sqrt();
            place(world, (&tuft, &blades), middle + ground(at))
                .set_rotation(Quat::from_rotation_y(random.range(0.0..TAU)));
        }
        if size > 0.0 {
            let Oak { wood, leaves } = Oak::default().branch(random, Vec3::ZERO, Vec3::Y, 0.5);
            for (builder, material) in [(wood, &earth), (leaves, &crown)] {
                place(world, (&builder.finish()?, material), middle).set_scale(Vec3::splat(size));
            }
        }
    }
    Ok(())
}

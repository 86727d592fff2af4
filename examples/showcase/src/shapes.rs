//! Procedural meshes.

use scurry::prelude::*;
use scurry::{Error, Vertex};
use std::f32::consts::{PI, TAU};

/// Collects triangles for a mesh. `Mesh::new` computes their normals and tangents.
#[derive(Default)]
pub struct MeshBuilder {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

pub fn rgba8(color: Vec3, opacity: f32) -> [u8; 4] {
    color.extend(opacity).to_array().map(|channel| (channel * 255.0 + 0.5) as u8)
}

pub fn tinted(position: Vec3, uv: Vec2, color: Vec3) -> Vertex {
    Vertex { color: rgba8(color, 1.0), ..Vertex::new(position, uv) }
}

impl MeshBuilder {
    /// Adds a grid of quads, which faces up if columns count along +X and rows along +Z.
    pub fn grid(mut self, [columns, rows]: [u32; 2], corner: impl Fn(u32, u32) -> Vertex) -> Self {
        let (first, stride) = (self.vertices.len() as u32, columns + 1);
        self.vertices.extend((0..stride * (rows + 1)).map(|at| corner(at % stride, at / stride)));
        for square in 0..columns * rows {
            let at = first + square / columns * stride + square % columns;
            self.indices.extend([0, stride, 1, 1, stride, stride + 1].map(|step| at + step));
        }
        self
    }

    /// Revolves a profile of radii and heights about Y, from the bottom up. A repeated point
    /// makes a sharp edge. `swell` gives a factor for the radius at an angle and a height.
    pub fn lathe(self, steps: u32, profile: &[[f32; 2]], swell: impl Fn(f32, f32) -> f32) -> Self {
        let widest = profile.iter().fold(0.0, |widest, [radius, _]| radius.max(widest));
        self.grid([steps, profile.len() as u32 - 1], |step, row| {
            let ([radius, height], angle) =
                (profile[row as usize], TAU * step as f32 / steps as f32);
            let radius = radius * swell(angle, height);
            let position = vec3(-radius * angle.sin(), height, radius * angle.cos());
            Vertex::new(position, vec2(angle * widest, radius - height))
        })
    }

    /// A box about the origin, with a texture unit to the metre.
    pub fn cuboid(size: Vec3) -> Self {
        let faces = [(Vec3::X, Vec3::Z), (Vec3::Y, Vec3::X), (Vec3::Z, Vec3::Y)];
        let faces = faces.into_iter().flat_map(|(normal, u)| [(normal, u), (-normal, u)]);
        faces.fold(Self::default(), |builder, (normal, u)| {
            let v = u.cross(normal);
            builder.grid([1, 1], |column, row| {
                let at = (normal / 2.0 + u * (column as f32 - 0.5) + v * (row as f32 - 0.5)) * size;
                Vertex::new(at, vec2(at.dot(u), -at.dot(v)))
            })
        })
    }

    pub fn finish(self) -> Result<Handle<Mesh>, Error> {
        Ok(Mesh::new(self.vertices, self.indices)?.into())
    }
}

/// A smoothly shaded solid of revolution, from a profile of radii and heights.
pub fn lathe_smooth(steps: u32, profile: &[[f32; 2]]) -> Result<Handle<Mesh>, Error> {
    MeshBuilder::default().lathe(steps, profile, |_, _| 1.0).finish()
}

/// A solid of revolution, with a sharp edge at each of the given radii and heights.
pub fn lathe_sharp(corners: &[[f32; 2]]) -> Result<Handle<Mesh>, Error> {
    lathe_smooth(64, &Vec::from_iter(corners.iter().flat_map(|&corner| [corner; 2])))
}

/// The profile of an ellipsoid centred at the height `middle`, from the latitude `from` to its top.
pub fn arc(radius: f32, rise: f32, middle: f32, from: f32) -> Vec<[f32; 2]> {
    let point = |step: u8| {
        let (sine, cosine) = (from + (PI / 2.0 - from) * f32::from(step) / 24.0).sin_cos();
        [radius * cosine, middle + rise * sine]
    };
    (0..=24).map(point).collect()
}

/// Spawns a mesh with a material at a position.
pub fn place<'w>(
    world: &'w mut World,
    (mesh, material): (&Handle<Mesh>, &Handle<Material>),
    at: Vec3,
) -> scurry::Edit<'w> {
    world.spawn(MeshNut::new(mesh.clone(), material.clone())).set_position(at)
}

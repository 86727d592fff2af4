//! Meshes from formulas.

use scurry::prelude::*;
use scurry::{Error, Vertex};
use std::f32::consts::{PI, TAU};

/// Triangles on their way to being a mesh, which makes their normals and tangents.
#[derive(Default)]
pub struct Draft {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

pub fn bytes(color: Vec3, opacity: f32) -> [u8; 4] {
    color.extend(opacity).to_array().map(|share| (share * 255.0 + 0.5) as u8)
}

pub fn tinted(position: Vec3, uv: Vec2, color: Vec3) -> Vertex {
    Vertex { color: bytes(color, 1.0), ..Vertex::new(position, uv) }
}

impl Draft {
    /// Adds a grid of so many squares. It faces up if columns count along +X and rows along +Z.
    pub fn sheet(mut self, [columns, rows]: [u32; 2], corner: impl Fn(u32, u32) -> Vertex) -> Self {
        let (first, stride) = (self.vertices.len() as u32, columns + 1);
        self.vertices.extend((0..stride * (rows + 1)).map(|at| corner(at % stride, at / stride)));
        for square in 0..columns * rows {
            let at = first + square / columns * stride + square % columns;
            self.indices.extend([0, stride, 1, 1, stride, stride + 1].map(|step| at + step));
        }
        self
    }

    /// Turns a profile of radii and heights about Y, from the bottom up. A point that is given twice
    /// makes a sharp edge. `swell` multiplies the radius, by the angle and the height.
    pub fn lathe(self, steps: u32, profile: &[[f32; 2]], swell: impl Fn(f32, f32) -> f32) -> Self {
        let widest = profile.iter().fold(0.0, |widest, [radius, _]| radius.max(widest));
        self.sheet([steps, profile.len() as u32 - 1], |step, row| {
            let ([radius, height], angle) =
                (profile[row as usize], TAU * step as f32 / steps as f32);
            let radius = radius * swell(angle, height);
            let position = vec3(-radius * angle.sin(), height, radius * angle.cos());
            Vertex::new(position, vec2(angle * widest, radius - height))
        })
    }

    /// A box about the origin, with a texture unit to the metre.
    pub fn block(size: Vec3) -> Self {
        let faces = [(Vec3::X, Vec3::Z), (Vec3::Y, Vec3::X), (Vec3::Z, Vec3::Y)];
        let faces = faces.into_iter().flat_map(|(normal, u)| [(normal, u), (-normal, u)]);
        faces.fold(Self::default(), |draft, (normal, u)| {
            let v = u.cross(normal);
            draft.sheet([1, 1], |column, row| {
                let at = (normal / 2.0 + u * (column as f32 - 0.5) + v * (row as f32 - 0.5)) * size;
                Vertex::new(at, vec2(at.dot(u), -at.dot(v)))
            })
        })
    }

    pub fn finish(self) -> Result<Handle<Mesh>, Error> {
        Ok(Mesh::new(self.vertices, self.indices)?.into())
    }
}

/// A round thing with sharp edges between these radii and heights.
pub fn turned(corners: &[[f32; 2]]) -> Result<Handle<Mesh>, Error> {
    let profile: Vec<[f32; 2]> = corners.iter().flat_map(|&corner| [corner; 2]).collect();
    Draft::default().lathe(64, &profile, |_, _| 1.0).finish()
}

/// The profile of an ellipsoid about a height, from the latitude `from` to its top.
pub fn arc(radius: f32, rise: f32, middle: f32, from: f32) -> Vec<[f32; 2]> {
    let point = |step: u8| {
        let (sine, cosine) = (from + (PI / 2.0 - from) * f32::from(step) / 24.0).sin_cos();
        [radius * cosine, middle + rise * sine]
    };
    (0..=24).map(point).collect()
}

/// Puts a mesh in the world.
pub fn place<'w>(
    world: &'w mut World,
    (mesh, material): (&Handle<Mesh>, &Handle<Material>),
    at: Vec3,
) -> scurry::Edit<'w> {
    world.spawn(MeshNut::new(mesh.clone(), material.clone())).set_position(at)
}

//! What the pixels must show. These tests need a graphics driver; a software one will do.

mod custom;
mod deferred;
mod deformations;
mod draws;
mod forward;
mod glass;
mod lens;
mod looks;
mod mappings;
mod materials;
mod occlusion;
mod overlays;
mod particles;
mod portability;
mod shadows;
mod sky;
mod skybox;
mod views;

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec2, Vec3};
use scurry_assets::{AlphaMode, Handle, Material, Texture, TextureFilter, Vertex};

use super::{Backend, GpuBackend, device, instance, read_back};
use crate::testing::{Stage, TestMesh, at, cube, material, pass_list, squares};
use crate::*;

/// The middle of the 33 x 33 picture, whose field of view is a right angle.
const MID: u32 = 16;
const BLACK: [u8; 3] = [0; 3];
const WHITE: [u8; 3] = [255; 3];
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];

fn pixel(image: &Image, x: u32, y: u32) -> [u8; 3] {
    let at = 4 * (y * image.width + x) as usize;
    assert_eq!(image.rgba[at + 3], 255);
    image.rgba[at..at + 3].try_into().unwrap()
}

#[track_caller]
fn assert_shade(found: [u8; 3], expected: impl Into<Vec3>) {
    let expected = expected.into().min(Vec3::ONE) * 255.0;
    let close = Vec3::from(found.map(f32::from)).abs_diff_eq(expected, 1.5);
    assert!(close, "{found:?} is not {expected}");
}

/// Asserts that a figure is within a share of what theory gives.
#[track_caller]
fn assert_close(found: f32, expected: f32, share: f32) {
    assert!((found - expected).abs() <= share * expected.abs(), "{found} is not {expected}");
}

const DEFERRED: &str = "geometry lighting toneMapping";

/// The light that a pixel stands for.
fn light(image: &Image, x: u32, y: u32) -> Vec3 {
    crate::color::linear_from_srgb(Vec3::from(pixel(image, x, y).map(f32::from)) / 255.0)
}

/// The screen colour of some light.
fn srgb(light: impl Into<Vec3>) -> Vec3 {
    light.into().map(|x| if x <= 0.0031308 { 12.92 * x } else { 1.055 * x.powf(1.0 / 2.4) - 0.055 })
}

/// The greatest difference between two pictures.
fn difference(a: &Image, b: &Image) -> u8 {
    a.rgba.iter().zip(&b.rgba).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

/// The point that column `x` of the middle row shows of a wall 4 m ahead.
fn on_wall(x: u32) -> Vec3 {
    Vec3::new((x as f32 - 16.0) / 16.5 * 4.0, 0.0, 4.0)
}

fn ambient(level: f32) -> Light {
    Light { diffuse: Vec3::ZERO, ambient: Vec3::splat(level), ..Light::default() }
}

fn sun(direction: Vec3) -> Light {
    Light { kind: LightKind::Directional, direction, ..Light::default() }
}

fn scaled(x: f32, y: f32, z: f32) -> Affine3A {
    Affine3A::from_scale(Vec3::new(x, y, z))
}

fn texture(size: [u32; 2], pixel: impl FnMut(u32, u32) -> [u8; 4]) -> Option<Handle<Texture>> {
    Some(Texture::from_fn(size, pixel).unwrap().into())
}

/// Red and green above blue and white.
fn quarters(side: u32) -> Option<Handle<Texture>> {
    texture([side; 2], |x, y| {
        let [r, g, b] = [RED, GREEN, BLUE, WHITE][(2 * x / side + 2 * (2 * y / side)) as usize];
        [r, g, b, 255]
    })
}

/// The middles of the picture's quarters, in the order of reading.
fn corners(image: &Image) -> [[u8; 3]; 4] {
    [(8, 8), (24, 8), (8, 24), (24, 24)].map(|(x, y)| pixel(image, x, y))
}

/// A backend with no thread of its own, so that a test can see what a frame shows.
fn backend(has_bc: bool) -> GpuBackend {
    let mut gpu = device::Gpu::open(&instance::of(GraphicsApi::Auto, None), None).unwrap();
    gpu.has_bc &= has_bc;
    GpuBackend::new(gpu, None).unwrap()
}

fn shown(stage: &mut Stage, backend: &mut GpuBackend) -> Image {
    backend.draw(&stage.record().0);
    assert_eq!(backend.check(), Ok(()));
    let picture = backend.picture.sized(&backend.gpu, stage.view.size);
    read_back(&backend.gpu, picture.texture()).unwrap()
}

struct Studio {
    stage: Stage,
    renderer: Renderer,
    settings: Settings,
}

impl Studio {
    /// Nothing, in full ambient light.
    fn new() -> Self {
        let mut stage = Stage::new(1);
        stage.lights = vec![ambient(1.0)];
        Self {
            stage,
            renderer: Renderer::offscreen(GraphicsApi::Auto).unwrap(),
            settings: Settings::default(),
        }
    }

    /// Changes the settings.
    fn set(&mut self, change: impl FnOnce(&mut Settings)) {
        change(&mut self.settings);
        self.stage.frontend.configure(Arc::new(self.settings.clone()));
    }

    /// Draws with the passes of these names and no tone curve, so that [`light`] can read a pixel.
    fn passes(&mut self, names: &str) {
        self.set(|settings| {
            settings.passes = pass_list(names).unwrap();
            settings.tone_mapping = ToneMapping::None;
        });
    }

    /// A matte white wall 4 m ahead.
    fn with_wall() -> Self {
        let mut studio = Self::new();
        let wall = squares(&[(Vec3::ZERO, Vec3::NEG_Z, 20.0)]);
        let batch = studio.stage.batch(wall, Vec3::ONE);
        studio.stage.put(0, batch, at(0.0, 0.0, 4.0));
        studio
    }

    /// A square 8 m wide and 4 m ahead, which just fills the picture.
    fn with_poster(change: impl FnOnce(&mut Material)) -> Self {
        let mut studio = Self::new();
        let batch = studio.stage.batch(squares(&[(Vec3::ZERO, Vec3::NEG_Z, 8.0)]), Vec3::ONE);
        studio.stage.put(0, batch, at(0.0, 0.0, 4.0));
        studio.restyle(0, change);
        studio
    }

    /// Replaces a material by a matte white one with some changes.
    fn restyle(&mut self, number: u32, change: impl FnOnce(&mut Material)) {
        self.stage.frontend.replace_material(MaterialId(number), &material(change));
    }

    fn add_cube(&mut self, slot: usize, colour: Vec3, transform: Affine3A) {
        let batch = self.stage.batch(cube(1.0), colour);
        self.stage.put(slot, batch, transform);
    }

    fn shoot(&mut self) -> Image {
        self.stage.frame(&mut self.renderer);
        self.renderer.capture().unwrap()
    }

    fn lit(&mut self, lights: &[Light]) -> Image {
        self.stage.lights = lights.to_vec();
        self.shoot()
    }

    fn middle(&mut self) -> [u8; 3] {
        pixel(&self.shoot(), MID, MID)
    }
}

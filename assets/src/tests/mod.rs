//! The crate's promises, tested through its API, and what those tests share.

mod animated;
mod cache;
#[cfg(feature = "fbx")]
mod fbx;
mod gltf;
#[cfg(any(feature = "draco", feature = "meshopt"))]
mod gltf_compression;
mod gltf_materials;
mod gltf_nodes;
mod handles;
mod meshes;
mod mtl;
mod packs;
mod parsing;
mod paths;
mod reading;
mod reload;
mod scenes;
mod shapes;
mod textures;

use std::fs;
use std::io::Cursor;

use glam::Vec3;
use image::{ImageFormat, RgbaImage};
use tempfile::TempDir;

use crate::json::Document;
use crate::{AssetError, Assets, Handle, Material, Mesh, Resource, Texture};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

/// A project in a temporary folder.
struct Project {
    assets: Assets,
    folder: TempDir,
}

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        let project = Self { assets: Assets::new(folder.path()), folder };
        for (path, contents) in files {
            project.write(path, contents);
        }
        project
    }

    fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    fn load<T: Resource>(&self, path: &str) -> Handle<T> {
        self.assets.load(path).unwrap()
    }

    fn warnings(&self) -> Vec<String> {
        self.assets.take_warnings().iter().map(AssetError::to_string).collect()
    }

    fn refusal<T: Resource>(&self, path: &str) -> AssetError {
        self.assets.load::<T>(path).unwrap_err()
    }
}

/// What `bytes` load as, in a project that has no other file.
fn mounted<T: Resource + Clone>(file: &str, bytes: &[u8]) -> Result<T, AssetError> {
    let assets = Assets::new("no such folder");
    assets.mount(file, bytes);
    assets.load(file).map(|handle| T::clone(&handle.get()))
}

/// A PNG of one colour.
fn png(side: u32, color: [u8; 4]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    RgbaImage::from_pixel(side, side, color.into()).write_to(&mut file, ImageFormat::Png).unwrap();
    file.into_inner()
}

fn first_pixel(texture: &Option<Handle<Texture>>) -> [u8; 4] {
    *texture.as_ref().unwrap().get().levels().next().unwrap().first_chunk().unwrap()
}

fn material_of(mesh: &Mesh, part: usize) -> Material {
    Material::clone(&mesh.parts()[part].material.as_ref().unwrap().get())
}

#[track_caller]
fn assert_near(found: Vec3, wanted: Vec3) {
    assert!(found.abs_diff_eq(wanted, 1e-3), "{found} is not {wanted}");
}

/// Every parser's promise for a damaged file: a sound mesh, or an error that is not a panic.
#[track_caller]
fn is_sound(outcome: Result<Mesh, AssetError>) -> bool {
    match outcome {
        Ok(mesh) => {
            assert!(mesh.vertices().iter().all(|vertex| Vec3::from(vertex.normal).is_normalized()));
            assert!(mesh.figures().area.is_finite());
            true
        }
        Err(error) => {
            assert!(!error.message.contains("panicked") && !error.file.is_empty(), "{error}");
            false
        }
    }
}

fn parse(text: &str) -> Document {
    Document::parse("test.json", text.as_bytes()).unwrap()
}

#[track_caller]
fn assert_says(error: &AssetError, line: Option<u32>, words: &str) {
    assert_eq!(error.line, line, "{error}");
    assert!(error.message.contains(words), "{error} lacks {words:?}");
}

/// `text` as UTF-8, and in each encoding that a byte-order mark announces.
fn encodings(text: &str) -> [Vec<u8>; 4] {
    let marked = format!("\u{feff}{text}");
    let wide = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
    [text.into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes), marked.into()]
}

/// Damages `bytes` in a few places, with bytes from `alphabet`.
fn damage(bytes: &mut Vec<u8>, alphabet: &[u8], rng: &mut fastrand::Rng) {
    for _ in 0..rng.usize(1..4) {
        let at = rng.usize(..=bytes.len());
        let byte = alphabet[rng.usize(..alphabet.len())];
        match rng.u8(..8) {
            0 => bytes.truncate(at),
            1..=2 if at < bytes.len() => drop(bytes.remove(at)),
            3..=4 if at < bytes.len() => bytes[at] = byte,
            _ => bytes.insert(at, byte),
        }
    }
}

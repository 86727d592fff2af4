//! A pack gives what its sources did, and a damaged one gives nothing.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use fastrand::Rng;
use image::{ImageFormat, Rgba, RgbaImage};
use tempfile::TempDir;

use super::scenes::{outline, random_scene};
use super::{Project, TRIANGLE, assert_says};
use crate::{
    AssetError, Assets, Material, Mesh, Model, Packer, Scene, Texture, TextureFormat, project_files,
};

fn picture(side: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let image = RgbaImage::from_fn(side, side, |x, y| Rgba(pixel(x, y)));
    image.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

pub(super) fn pack(project: &Project) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let files = project_files(project.assets.dir(), &[]).unwrap();
    let packer = Packer::new(&project.assets, &mut bytes, &|name| name == "Spatial");
    packer.pack(&files, &mut |done, all, _| assert!(done <= all)).unwrap();
    bytes.into_inner()
}

pub(super) fn open(folder: &Path, bytes: &[u8]) -> Result<Assets, AssetError> {
    fs::write(folder.join("test.pack"), bytes).unwrap();
    Assets::open(&folder.join("test.pack"))
}

fn small_project() -> Project {
    let project = Project::new(&[
        ("Models/Tri.obj", &format!("mtllib tri.mtl\nusemtl skin\n{TRIANGLE}")),
        ("Models/tri.mtl", "newmtl skin\nKd 0.5 0.25 1\nmap_Kd skin.png"),
        (
            "a.nut",
            r#"{"type": "Spatial", "name": "é", "scale": [1, 2, 3], "children": [{"name": "B"}]}"#,
        ),
        ("notes.txt", &"again and ".repeat(20)),
        ("src/main.rs", "fn main() {}"),
        (".secret", "key"),
        ("target/CACHEDIR.TAG", ""),
    ]);
    project.write("Models/skin.png", picture(4, |x, _| [x as u8 * 60, 0, 0, 255]));
    project
}

#[test]
fn a_pack_has_the_models_and_the_files_and_none_of_what_they_were_made_from() {
    let (project, folder) = (small_project(), TempDir::new().unwrap());
    let bytes = pack(&project);
    assert_eq!(bytes, pack(&small_project()));
    let packed = open(folder.path(), &bytes).unwrap();
    assert_eq!(
        packed.packed_files(),
        ["./Models/Tri.obj", "./Models/skin.png", "./a.nut", "./notes.txt"]
    );
    assert_eq!(packed.bytes("NOTES.txt"), project.assets.bytes("notes.txt"));

    for path in [".\\models\\tri.OBJ", "Models/Tri.obj#mesh/0"] {
        let (ours, theirs) = (packed.load::<Mesh>(path).unwrap(), project.load::<Mesh>(path));
        assert_eq!(ours.path(), theirs.path());
        let (ours, theirs) = (ours.get(), theirs.get());
        assert_eq!((ours.vertices(), ours.indices()), (theirs.vertices(), theirs.indices()));
        let json =
            |mesh: &Mesh| serde_json::json!(*mesh.parts()[0].material.as_ref().unwrap().get());
        assert_eq!(json(&ours), json(&theirs));
    }
    let nodes =
        |assets: &Assets| format!("{:?}", assets.load::<Model>("Models/Tri.obj").unwrap().get());
    assert_eq!(nodes(&packed), nodes(&project.assets));
    assert_eq!(outline(&packed, "Models/Tri.obj"), outline(&project.assets, "Models/Tri.obj"));
    assert_says(&packed.load::<Texture>("a.nut").unwrap_err(), None, "as that type");
    assert_says(&packed.load::<Scene>("b.nut").unwrap_err(), None, "no such file in the pack");
    assert_eq!(packed.take_warnings(), []);
}

#[test]
fn a_file_on_the_disk_comes_before_the_pack_beside_it() {
    let (project, folder) = (small_project(), TempDir::new().unwrap());
    fs::write(folder.path().join("game.pack"), pack(&project)).unwrap();
    fs::write(folder.path().join("notes.txt"), "newer").unwrap();
    let assets = Assets::open(folder.path()).unwrap();
    assert_eq!(assets.bytes("notes.txt").unwrap(), b"newer");
    assert!(assets.is_packed("a.nut"));
    assert!(Assets::open(&folder.path().join("game.pack")).unwrap().is_packed("notes.txt"));
}

#[test]
fn what_a_project_names_outside_its_folder_is_packed_too() {
    let outer = Project::new(&[("game/a.mat", r#"{"texture": "../common/a.png"}"#)]);
    outer.write("common/a.png", picture(4, |_, _| [9, 9, 9, 255]));
    let project = Project { assets: Assets::new(outer.assets.dir().join("game")), ..outer };
    let folder = TempDir::new().unwrap();
    let material = open(folder.path(), &pack(&project)).unwrap().load::<Material>("a.mat").unwrap();
    assert_eq!(material.get().texture.as_ref().unwrap().get().format(), TextureFormat::Bc1);
}

#[test]
fn an_image_is_compressed_as_its_use_allows() {
    let project = Project::new(&[
        (
            "a.mat",
            r#"{"texture": "wall.png", "normalMap": "bumps.png", "roughnessMap": "rough.png"}"#,
        ),
        (
            "b.mat",
            r#"{"texture": "glass.png", "emissiveMap": "odd.png", "heightMap": "twice.png"}"#,
        ),
        ("c.mat", r#"{"texture": "twice.png"}"#),
        ("d.mat", r#"{"texture": "pixels.png", "textureFilter": "nearest"}"#),
        ("e.mat", r#"{"texture": "cut.png", "alphaMode": "mask", "alphaCutoff": 1}"#),
        ("f.mat", r#"{"texture": "data.png", "shader": "f.wgsl"}"#),
        ("f.wgsl", ""),
    ]);
    let ramp = |alpha| move |x, y| [x as u8, y as u8, 200, alpha];
    let cases = [
        ("wall.png", 132, 255, TextureFormat::Bc7, 4),
        ("glass.png", 16, 90, TextureFormat::Bc7, 4),
        ("bumps.png", 16, 255, TextureFormat::Bc5, 2),
    ];
    let exact = ["rough.png", "twice.png", "pixels.png", "cut.png", "data.png", "unused.png"]
        .map(|path| (path, 16));
    for (path, side, alpha, ..) in cases {
        project.write(path, picture(side, ramp(alpha)));
    }
    for (path, side) in exact.into_iter().chain([("odd.png", 6)]) {
        project.write(path, picture(side, ramp(255)));
    }
    let folder = TempDir::new().unwrap();
    let packed = open(folder.path(), &pack(&project)).unwrap();
    for (path, _, _, format, channels) in cases {
        let (texture, source) =
            (packed.load::<Texture>(path).unwrap().get(), project.load::<Texture>(path).get());
        assert_eq!((texture.format(), texture.levels().count()), (format, source.levels().count()));
        let expanded = texture.uncompressed();
        let pairs = expanded.levels().next().unwrap().iter().zip(source.levels().next().unwrap());
        let worst = pairs
            .enumerate()
            .filter(|(at, _)| at % 4 < channels)
            .map(|(_, (a, b))| a.abs_diff(*b))
            .max();
        assert!(worst <= Some(8), "{path} is off by {worst:?}");
    }
    for (path, _) in exact.into_iter().chain([("odd.png", 6)]) {
        assert_eq!(packed.bytes(path), project.assets.bytes(path), "{path}");
    }
    let normal = packed.load::<Material>("a.mat").unwrap().get().maps().normal.unwrap();
    assert_eq!(normal.get().format(), TextureFormat::Bc5);
}

/// The format that an image has in a pack, as the given map of a material.
fn packed_format(map: &str, image: Vec<u8>) -> TextureFormat {
    let project = Project::new(&[("a.mat", &format!(r#"{{"{map}": "a.png"}}"#))]);
    project.write("a.png", image);
    let folder = TempDir::new().unwrap();
    open(folder.path(), &pack(&project)).unwrap().load::<Texture>("a.png").unwrap().get().format()
}

/// Opaque colours that have nothing to do with their neighbours.
fn swatch(x: u32, y: u32) -> [u8; 4] {
    let [red, green, blue, _] = Rng::with_seed(u64::from(y << 16 | x)).u32(..).to_le_bytes();
    [red, green, blue, 255]
}

#[test]
fn a_palette_is_not_compressed_however_little_of_its_image_it_fills() {
    let grey = [128, 128, 128, 255];
    assert_eq!(packed_format("texture", picture(256, |_, _| grey)), TextureFormat::Bc1);
    for side in [4, 16, 256] {
        let image = picture(side, |x, y| if x < 4 && y < 4 { swatch(x, y) } else { grey });
        for map in ["texture", "emissiveMap"] {
            assert_eq!(packed_format(map, image.clone()), TextureFormat::Rgba8, "{side}");
        }
    }
    // Close shades, whose errors would pass in a large picture.
    let shade = |x, y| swatch(x, y).map(|channel| 224 + channel / 8);
    let image = |side| {
        picture(side, |x, y| if x < 4 && y < 4 { shade(x, y) } else { [240, 240, 240, 255] })
    };
    assert_eq!(packed_format("texture", image(64)), TextureFormat::Rgba8);
    assert!(packed_format("texture", image(256)).is_compressed());
}

#[test]
fn a_finer_format_is_taken_where_the_coarser_one_would_show() {
    // BC1 has four shades to a block, and these stripes have eight.
    let stripes = |x, y| {
        let shade = (x % 4 * 2 + y % 2) as u8 * 36;
        [shade, shade, shade, 255]
    };
    assert_eq!(packed_format("texture", picture(256, stripes)), TextureFormat::Bc7);
}

#[test]
fn an_error_in_opacity_in_a_normal_or_in_a_mipmap_alone_prevents_compression() {
    let noisy_opacity = picture(256, |x, y| [90, 90, 90, swatch(x, y)[0]]);
    assert_eq!(packed_format("texture", noisy_opacity), TextureFormat::Rgba8);
    assert_eq!(packed_format("normalMap", picture(256, swatch)), TextureFormat::Rgba8);
    // Each block of the full size is one colour, and the third level is a palette.
    let tiles = picture(256, |x, y| swatch(x / 4, y / 4));
    assert_eq!(packed_format("texture", tiles), TextureFormat::Rgba8);
}

#[test]
fn any_scenes_expand_the_same_from_a_pack() {
    let (mut rng, folder) = (Rng::with_seed(3), TempDir::new().unwrap());
    for _ in 0..40 {
        let project = Project::new(&[]);
        (0..3).for_each(|file| {
            project.write(&format!("{file}.nut"), random_scene(&mut rng, file, 3).to_string())
        });
        let packed = open(folder.path(), &pack(&project)).unwrap();
        assert_eq!(outline(&packed, "2.nut").unwrap(), outline(&project.assets, "2.nut").unwrap());
    }
}

#[test]
fn a_pack_with_any_byte_changed_or_cut_off_is_refused() {
    let (bytes, folder) = (pack(&small_project()), TempDir::new().unwrap());
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 1 << (at % 8);
        for damaged in [&changed, &bytes[..at]] {
            let error = open(folder.path(), damaged).unwrap_err();
            assert!(error.file.ends_with("test.pack"), "{error}");
            assert_says(&error, None, if (8..12).contains(&at) { "" } else { "damaged" });
        }
    }
    let mut newer = bytes.clone();
    newer[8] = 3;
    assert_says(
        &open(folder.path(), &newer).unwrap_err(),
        None,
        "version 3, and this build reads up to version 2",
    );
}

/// Gives a pack the checksums of what it now holds.
fn seal(bytes: &mut [u8]) {
    let number =
        |bytes: &[u8], at| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let index = number(bytes, 16).unwrap();
    for record in (index + 4..index + 4 + number(bytes, index).unwrap()).step_by(32).take(50) {
        let blob = number(bytes, record).zip(number(bytes, record + 8));
        let sum =
            blob.and_then(|(start, length)| bytes.get(start..start + length)).map(crc32fast::hash);
        if let (Some(sum), Some(place)) = (sum, bytes.get_mut(record + 16..record + 20)) {
            place.copy_from_slice(&sum.to_le_bytes());
        }
    }
    let sum = crc32fast::hash(&bytes[index..]);
    bytes[12..16].copy_from_slice(&sum.to_le_bytes());
}

#[test]
fn nonsense_under_sound_checksums_never_panics() {
    let (bytes, folder) = (pack(&small_project()), TempDir::new().unwrap());
    let (mut rng, mut opened) = (Rng::with_seed(4), 0);
    for _ in 0..1500 {
        let mut changed = bytes.clone();
        for _ in 0..rng.usize(1..4) {
            changed[rng.usize(32..bytes.len())] = [0, 1, 255, rng.u8(..)][rng.usize(..4)];
        }
        seal(&mut changed);
        let Ok(assets) = open(folder.path(), &changed) else { continue };
        opened += 1;
        let errors = [
            assets.load::<Mesh>("Models/Tri.obj").err(),
            assets.load::<Texture>("Models/skin.png").err(),
            assets.bytes("notes.txt").err(),
            outline(&assets, "Models/Tri.obj").err(),
            outline(&assets, "a.nut").err(),
        ];
        // The cache turns a loader's panic into an error.
        for error in errors.into_iter().flatten().chain(assets.take_warnings()) {
            assert!(!error.message.contains("panicked"), "{error}");
        }
    }
    assert!(opened > 750, "only {opened} got past the checksums");
}

//! Image files, mipmaps, and the maps that materials pack.

use std::io::Cursor;

use fastrand::Rng;
use half::f16;
use image::{DynamicImage, ImageFormat, Rgb32FImage, RgbImage};

use super::{Project, assert_says, damage, first_pixel, mounted, png};
use crate::{AlphaMode, Handle, Material, Texture, TextureFormat};

const FORMATS: [ImageFormat; 4] =
    [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Tga, ImageFormat::Bmp];

fn encode(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// Red above blue.
fn flag(format: ImageFormat) -> Vec<u8> {
    let stripe = |_, y| if y < 16 { [200, 0, 0] } else { [0, 0, 200] }.into();
    encode(RgbImage::from_fn(8, 32, stripe), format)
}

fn bright() -> Vec<u8> {
    encode(Rgb32FImage::from_pixel(2, 2, [8.0, 0.5, 0.0].into()), ImageFormat::Hdr)
}

fn smallest(texture: &Texture) -> Vec<u8> {
    texture.levels().last().unwrap().to_vec()
}

#[test]
fn each_format_is_read_upright_whatever_its_extension() {
    for format in FORMATS {
        let texture: Texture = mounted("a.png", &flag(format)).unwrap();
        let lengths: Vec<_> = texture.levels().map(|level| level.len() / 4).collect();
        assert_eq!((texture.size(), &lengths[..]), ([8, 32], &[256, 64, 16, 4, 2, 1][..]));
        let top = texture.levels().next().unwrap();
        let ends = [&top[..4], &top[top.len() - 4..]].concat();
        let is_near = |(found, wanted): (&u8, u8)| found.abs_diff(wanted) < 6;
        assert!(
            ends.iter().zip([200, 0, 0, 255, 0, 0, 200, 255]).all(is_near),
            "{format:?} {ends:?}"
        );
    }
}

#[test]
fn an_hdr_image_keeps_light_above_one() {
    let texture: Texture = mounted("sky.hdr", &bright()).unwrap();
    let wanted = [8.0, 0.5, 0.0, 1.0].map(|value| f16::from_f32(value).to_le_bytes());
    assert_eq!(
        (texture.format(), smallest(&texture)),
        (TextureFormat::Rgba16Float, wanted.concat())
    );
}

#[test]
fn colours_are_averaged_as_light_and_other_maps_as_numbers() {
    let pair = |left, right| Texture::from_fn([2, 1], |x, _| [left, right][x as usize]).unwrap();
    let checks = Handle::new(pair([0, 0, 0, 255], [255; 4]));
    let maps = Material {
        normal_map: Some(checks.clone()),
        roughness_map: Some(checks.clone()),
        ..Material::textured(checks)
    }
    .maps();
    assert_eq!(smallest(&maps.base_color.unwrap().get()), [188, 188, 188, 255]);
    assert_eq!(smallest(&maps.normal.unwrap().get()), [128, 128, 128, 255]);
    assert_eq!(smallest(&maps.surface.unwrap().get()), [255, 128, 255, 255]);

    let fringe = smallest(&pair([0, 255, 0, 255], [0; 4]));
    assert!(fringe[..3] == [0, 255, 0] && fringe[3].abs_diff(128) <= 1, "{fringe:?}");
}

#[test]
fn a_flat_colour_stays_itself_at_any_size() {
    let mut rng = Rng::with_seed(9);
    for _ in 0..300 {
        let (size, color) = ([rng.u32(1..40), rng.u32(1..40)], rng.u32(..).to_le_bytes());
        let texture = Texture::from_fn(size, |_, _| color).unwrap();
        assert_eq!(smallest(&texture), color, "{size:?}");
    }
}

#[test]
fn the_last_mipmap_is_the_mean_of_every_pixel_at_any_size() {
    let mut rng = Rng::with_seed(15);
    for _ in 0..200 {
        let (size, mut sum) = ([rng.u32(1..24), rng.u32(1..24)], 0.0);
        let noise = Texture::from_fn(size, |x, y| {
            // The last row and column are brighter, so dropping an odd one would show.
            let value = if x + 1 == size[0] || y + 1 == size[1] { 255 } else { rng.u8(..64) };
            sum += f32::from(value);
            [value; 4]
        });
        let material = Material { normal_map: noise.ok().map(Handle::new), ..Material::default() };
        let found = f32::from(smallest(&material.maps().normal.unwrap().get())[0]);
        assert!((found - sum / (size[0] * size[1]) as f32).abs() <= 2.0, "{found} at {size:?}");
    }
}

#[test]
fn grey_maps_are_packed_at_the_largest_size_and_shared() {
    let text = r#"{"occlusionMap": "o.png", "roughnessMap": "r.png", "metalnessMap": "m.png",
        "heightMap": "h.png"}"#;
    let project = Project::new(&[("a.mat", text), ("b.mat", text)]);
    for (name, side, grey) in [("o", 1, 10), ("r", 8, 20), ("m", 3, 30), ("h", 2, 40)] {
        project.write(&format!("{name}.png"), png(side, [grey, grey, grey, 255]));
    }
    let [a, b] = ["a.mat", "b.mat"].map(|path| project.load::<Material>(path).get());
    let surface = a.maps().surface;
    assert_eq!((&surface, a.metalness), (&b.maps().surface, 1.0));
    assert_eq!(first_pixel(&surface), [10, 20, 30, 40]);
    assert_eq!(surface.unwrap().get().size(), [8, 8]);
}

#[test]
fn an_image_that_is_too_large_or_of_another_kind_is_refused_unread() {
    let claiming = |width: u16, height: u16| {
        let mut file = flag(ImageFormat::Tga);
        file[12..16].copy_from_slice(&[width.to_le_bytes(), height.to_le_bytes()].concat());
        file
    };
    for (file, words) in [
        (claiming(20_000, 1), "the limit is 1 to 16384"),
        (claiming(16_000, 16_000), "134217728 in all"),
        (claiming(8000, 8000), "bytes cannot hold"),
        (b"GIF89a".to_vec(), "in GIF format"),
        (flag(ImageFormat::Png)[..60].to_vec(), "damaged or cut short"),
        (Vec::new(), "not an image"),
    ] {
        assert_says(&mounted::<Texture>("a.png", &file).unwrap_err(), None, words);
    }
    assert_says(&Texture::new([2, 2], vec![0; 15]).unwrap_err(), None, "take 16 bytes, not 15");
}

#[test]
fn a_damaged_image_is_read_whole_or_refused() {
    let mut rng = Rng::with_seed(10);
    let webp = cfg!(feature = "webp").then(|| flag(ImageFormat::WebP));
    let exr = cfg!(feature = "exr").then(|| encode(Rgb32FImage::new(8, 8), ImageFormat::OpenExr));
    for sound in FORMATS.map(flag).into_iter().chain([bright()]).chain(webp).chain(exr) {
        for _ in 0..200 {
            let mut bytes = sound.clone();
            damage(&mut bytes, b"\0\x01\x089\x80\xFF", &mut rng);
            match mounted::<Texture>("a.png", &bytes) {
                Ok(texture) => {
                    assert_eq!(smallest(&texture).len(), texture.format().byte_len([1, 1]))
                }
                Err(error) => assert!(!error.message.contains("panicked"), "{error}"),
            }
        }
    }
}

#[test]
#[cfg(feature = "webp")]
fn a_webp_image_is_read() {
    let texture: Texture = mounted("a.webp", &flag(ImageFormat::WebP)).unwrap();
    assert_eq!(
        texture.to_rgba8(),
        mounted::<Texture>("a.png", &flag(FORMATS[0])).unwrap().to_rgba8()
    );
}

#[test]
#[cfg(feature = "exr")]
fn an_exr_image_keeps_light_above_one_with_or_without_alpha() {
    let rgb = DynamicImage::from(Rgb32FImage::from_pixel(2, 2, [8.0, 0.5, 0.0].into()));
    for image in [rgb.to_rgba32f().into(), rgb] {
        let file = encode(image, ImageFormat::OpenExr);
        let texture: Texture = mounted("sky.exr", &file).unwrap();
        assert_eq!(texture.pixel([1, 1]), Some([8.0, 0.5, 0.0, 1.0]));
        let error = mounted::<Texture>("sky.exr", &file[..file.len() - 9]).unwrap_err();
        assert_says(&error, None, "damaged or cut short");
    }
}

#[cfg(feature = "ktx2")]
const BASIS_FLAGS: [&[u8]; 2] =
    [include_bytes!("data/flag_etc1s.ktx2"), include_bytes!("data/flag_uastc.ktx2")];

#[test]
#[cfg(feature = "ktx2")]
fn basis_images_are_read_and_an_opaque_one_stays_compressed() {
    let wanted = [(TextureFormat::Bc7, 255), (TextureFormat::Rgba8, 100)];
    for (file, (format, alpha)) in BASIS_FLAGS.into_iter().zip(wanted) {
        let texture: Texture = mounted("a.ktx2", file).unwrap();
        assert_eq!((texture.size(), texture.format()), ([8, 32], format));
        let top = texture.to_rgba8();
        let ends = [&top[..4], &top[top.len() - 4..]].concat();
        let is_near = |(found, wanted): (&u8, u8)| found.abs_diff(wanted) < 8;
        assert!(ends.iter().zip([200, 0, 0, 255, 0, 0, 200, alpha]).all(is_near), "{ends:?}");
    }
}

#[test]
#[cfg(feature = "ktx2")]
fn a_ktx2_header_is_checked_first_and_damage_never_panics() {
    // The width, the number of faces, and the upper half of the first level's unpacked length.
    for (at, value, words) in [(20, 1 << 20, "the limit is"), (36, 6, "a cube"), (100, 9, "claims")]
    {
        let mut file = BASIS_FLAGS[1].to_vec();
        file[at..at + 4].copy_from_slice(&u32::to_le_bytes(value));
        assert_says(&mounted::<Texture>("a.ktx2", &file).unwrap_err(), None, words);
    }
    let mut rng = Rng::with_seed(22);
    for sound in BASIS_FLAGS.repeat(2000) {
        let mut bytes = sound.to_vec();
        bytes[rng.usize(..sound.len())] = rng.u8(..);
        if let Err(error) = mounted::<Texture>("a.ktx2", &bytes) {
            assert!(!error.message.contains("panicked"), "{error}");
        }
    }
}

#[test]
#[cfg(feature = "ktx2")]
fn the_largest_value_in_any_byte_of_a_ktx2_file_never_panics() {
    for sound in BASIS_FLAGS {
        for at in 0..sound.len() {
            let mut bytes = sound.to_vec();
            bytes[at] = u8::MAX;
            if let Err(error) = mounted::<Texture>("a.ktx2", &bytes) {
                assert!(!error.message.contains("panicked"), "{at}: {error}");
            }
        }
        let error = mounted::<Texture>("a.ktx2", &sound[..sound.len() - 1]).unwrap_err();
        assert_says(&error, None, "damaged or cut short");
    }
}

/// The base colour map as a material with this mode has it.
fn as_used(texture: &Handle<Texture>, alpha_mode: AlphaMode) -> Handle<Texture> {
    Material { alpha_mode, ..Material::textured(texture.clone()) }.maps().base_color.unwrap()
}

#[test]
fn the_mipmaps_of_an_opaque_material_ignore_alpha() {
    let stripes = |x, _| [[255, 0, 0, 255], [0, 0, 255, 0]][x as usize % 2];
    let stripes = Handle::new(Texture::from_fn([8, 8], stripes).unwrap());
    assert_eq!(smallest(&as_used(&stripes, AlphaMode::Opaque).get()), [188, 0, 188, 128]);
    assert_eq!(as_used(&stripes, AlphaMode::Blend), stripes);
}

#[test]
fn the_mipmaps_of_a_mask_cover_as_much_as_its_image() {
    let wires = |x, y| [9, 9, 9, if x % 16 == 3 || y % 16 == 5 { 255 } else { 0 }];
    let fence = as_used(&Handle::new(Texture::from_fn([256; 2], wires).unwrap()), AlphaMode::Mask);
    for level in fence.get().levels().filter(|level| level.len() >= 4 * 16) {
        let pixels = level.as_chunks::<4>().0;
        let solid = pixels.iter().filter(|pixel| pixel[3] >= 128).count() as f32;
        let wanted = pixels.len() as f32 * 31.0 / 256.0;
        assert!((solid - wanted).abs() <= 1.0 + 0.15 * wanted, "{solid} of {}", pixels.len());
    }
    // A gradient is for a cutoff that moves, and must stay smooth.
    let ramp = Handle::new(Texture::from_fn([256, 1], |x, _| [9, 9, 9, x as u8]).unwrap());
    assert_eq!(as_used(&ramp, AlphaMode::Mask), ramp);
}

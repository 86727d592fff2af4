//! Reads image files, on the loading thread.
//!
//! The contents decide the format, since files often have the wrong extension.

use std::io::Cursor;

use image::{DynamicImage, ImageError, ImageFormat, ImageReader, Limits};

use super::{Texture, check_size};
use crate::error::missing_feature;
use crate::limits::MAX_IMAGE_PIXELS;

const FORMATS: &str = "textures are read from PNG, JPEG, TGA, BMP, WebP, KTX2, HDR and EXR files";

const KTX2_SIGNATURE: &[u8] = b"\xABKTX 20\xBB";

/// An image this small is decoded however short its file is.
const FEW_PIXELS: u64 = 1 << 20;

pub(crate) fn decode(bytes: &[u8]) -> Result<Texture, String> {
    #[cfg(feature = "ktx2")]
    if bytes.starts_with(KTX2_SIGNATURE) {
        return super::ktx2::decode(bytes);
    }
    let size = image_size(bytes)?;
    let format = format_of(bytes)?;
    match reader(bytes, format).decode().map_err(|error| broken(format, &error))? {
        DynamicImage::ImageRgb32F(image) => {
            let opaque = |&[r, g, b]: &[f32; 3]| [r, g, b, 1.0];
            Texture::hdr(size, image.as_chunks().0.iter().flat_map(opaque))
        }
        DynamicImage::ImageRgba32F(image) => Texture::hdr(size, image.into_raw()),
        image => Texture::new(size, image.into_rgba8().into_raw()),
    }
    .map_err(|error| error.message)
}

/// The size in the file's header, if it is within the limits and the file could hold it.
pub(crate) fn image_size(bytes: &[u8]) -> Result<[u32; 2], String> {
    #[cfg(feature = "ktx2")]
    if bytes.starts_with(KTX2_SIGNATURE) {
        return super::ktx2::image_size(bytes);
    }
    let format = format_of(bytes)?;
    let (width, height) =
        (reader(bytes, format).into_dimensions()).map_err(|error| broken(format, &error))?;
    check_size([width, height])?;

    let pixels_per_byte = match format {
        // A few bytes of WebP can hold one colour at any size.
        ImageFormat::WebP => MAX_IMAGE_PIXELS,
        // Deflate gives at most 1,032 bytes for one, and these have at most 8 pixels to a byte.
        ImageFormat::Png | ImageFormat::OpenExr => 1032 * 8,
        // JPEG takes a bit or more for 64 pixels, and runs in the other formats do worse.
        _ => 1024,
    };
    if u64::from(width) * u64::from(height) > FEW_PIXELS.max(bytes.len() as u64 * pixels_per_byte) {
        return Err(format!(
            "the image claims to be {width} x {height}, which {} bytes cannot hold",
            bytes.len()
        ));
    }
    Ok([width, height])
}

fn reader(bytes: &[u8], format: ImageFormat) -> ImageReader<Cursor<&[u8]>> {
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_IMAGE_PIXELS * size_of::<[f32; 4]>() as u64);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);
    reader
}

fn format_of(bytes: &[u8]) -> Result<ImageFormat, String> {
    use ImageFormat::{Bmp, Hdr, Jpeg, OpenExr, Png, Tga, WebP};
    match (image::guess_format(bytes), bytes) {
        (Ok(WebP), _) if !cfg!(feature = "webp") => Err(missing_feature("webp")),
        (Ok(OpenExr), _) if !cfg!(feature = "exr") => Err(missing_feature("exr")),
        _ if bytes.starts_with(KTX2_SIGNATURE) => Err(missing_feature("ktx2")),
        (Ok(format @ (Png | Jpeg | Bmp | WebP | Hdr | OpenExr)), _) => Ok(format),
        // TGA has no signature, only a flag for a palette and one of six image types.
        (_, [_, 0..=1, 1..=3 | 9..=11, ..]) => Ok(Tga),
        (Ok(other), _) => Err(format!("the image is in {} format, but {FORMATS}", name(other))),
        (Err(_), _) => Err(format!("this is not an image that can be read: {FORMATS}")),
    }
}

fn name(format: ImageFormat) -> String {
    format!("{format:?}").to_uppercase()
}

fn broken(format: ImageFormat, error: &ImageError) -> String {
    format!("the {} image is damaged or cut short: {error}", name(format))
}

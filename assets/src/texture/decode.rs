//! Reads PNG, JPEG, TGA, BMP and Radiance HDR files, on the loading thread.
//!
//! The contents decide the format, since files often have the wrong extension.

use std::io::Cursor;

use image::{DynamicImage, ImageError, ImageFormat, ImageReader, Limits};

use super::{Texture, check_size};
use crate::limits::MAX_IMAGE_PIXELS;

const FORMATS: &str = "textures are read from PNG, JPEG, TGA, BMP and HDR files";

/// An image this small is decoded however short its file is.
const FEW_PIXELS: u64 = 1 << 20;

pub(crate) fn decode(bytes: &[u8]) -> Result<Texture, String> {
    let size = image_size(bytes)?;
    let format = format_of(bytes)?;
    match reader(bytes, format).decode().map_err(|error| broken(format, &error))? {
        DynamicImage::ImageRgb32F(image) => {
            let opaque = |&[r, g, b]: &[f32; 3]| [r, g, b, 1.0];
            Texture::hdr(size, image.as_chunks().0.iter().flat_map(opaque))
        }
        image => Texture::new(size, image.into_rgba8().into_raw()),
    }
    .map_err(|error| error.message)
}

/// The size in the file's header, if it is within the limits and the file could hold it.
pub(crate) fn image_size(bytes: &[u8]) -> Result<[u32; 2], String> {
    let format = format_of(bytes)?;
    let (width, height) =
        (reader(bytes, format).into_dimensions()).map_err(|error| broken(format, &error))?;
    check_size([width, height])?;

    // Deflate gives at most 1,032 bytes for one, and a PNG has at most 8 pixels to a byte. JPEG
    // takes a bit or more for 64 pixels, and runs in the other formats do worse.
    let pixels_per_byte = if format == ImageFormat::Png { 1032 * 8 } else { 1024 };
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
    use ImageFormat::{Bmp, Hdr, Jpeg, Png, Tga};
    match (image::guess_format(bytes), bytes) {
        (Ok(format @ (Png | Jpeg | Bmp | Hdr)), _) => Ok(format),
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

//! A captured picture.

/// An opaque image, in sRGB.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// Four bytes to a pixel, in rows from the top.
    pub rgba: Vec<u8>,
}

impl Image {
    /// The picture as the bytes of a PNG file.
    pub fn to_png(&self) -> std::io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width, self.height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.rgba)?;
        writer.finish()?;
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    fn two_pixels() -> Image {
        Image { width: 2, height: 1, rgba: vec![1, 2, 3, 255, 4, 5, 6, 255] }
    }

    #[test]
    fn a_png_reads_back() {
        let file = Cursor::new(two_pixels().to_png().unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut rgba = [0; 8];
        let info = reader.next_frame(&mut rgba).unwrap();
        assert_eq!((info.width, info.height), (2, 1));
        assert_eq!(two_pixels().rgba, rgba);
    }
}

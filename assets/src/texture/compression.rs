//! Compresses a texture for the GPU, if that does not visibly change it.
//!
//! Each level is compressed, expanded again and compared with its source. The error of a pixel is
//! that of its worst channel, in steps of 1/255. A mean alone would hide one wrong swatch in a
//! large atlas, so the worst block and the worst pixel are limited too.

use glam::{Vec4, Vec4Swizzles};

use super::{Texture, TextureFormat, blocks, level_sizes};

/// What the pixels of a texture mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    /// Colour and opacity.
    Color,
    /// The X and Y of a normal, in red and green. The shader works out Z.
    Normal,
}

/// The compression errors of one level, or their limits.
#[derive(Clone, Copy)]
struct Errors {
    /// The root mean square over the level.
    overall: f32,
    /// The root mean square over the worst block of 4 x 4.
    block: f32,
    pixel: f32,
}

/// For the full-size level. An overall error of 3 is a peak signal-to-noise ratio of 38.6 dB.
const TOLERANCE: Errors = Errors { overall: 3.0, block: 10.0, pixel: 24.0 };

/// For the full-size level of a small texture. That may be a palette, one pixel of which colours a
/// whole surface, and compressing it saves little.
const SMALL_TOLERANCE: Errors = Errors { overall: 2.0, block: 4.0, pixel: 6.0 };
const SMALL_PIXELS: u32 = 128 * 128;

/// For a mipmap, which is never magnified: its errors are the size of a pixel of the screen. The
/// last few are a single block, so the overall limit is the block's.
const MIPMAP_TOLERANCE: Errors = Errors { overall: 20.0, block: 20.0, pixel: 48.0 };

/// An [`Rgba8`](TextureFormat::Rgba8) texture in the smallest format that keeps every level within
/// its tolerance. `None` if no format does, or if a side is not a multiple of 4.
pub(crate) fn compress(texture: &Texture, content: Content) -> Option<Texture> {
    texture.size.iter().all(|side| side.is_multiple_of(4)).then_some(())?;
    let formats: &[TextureFormat] = match content {
        Content::Normal => &[TextureFormat::Bc5],
        Content::Color if blocks::is_opaque(&texture.top) => {
            &[TextureFormat::Bc1, TextureFormat::Bc7]
        }
        Content::Color => &[TextureFormat::Bc7],
    };
    formats.iter().find_map(|&format| compress_to(format, texture, content))
}

fn compress_to(format: TextureFormat, texture: &Texture, content: Content) -> Option<Texture> {
    let sources: Vec<_> = level_sizes(texture.size).zip(texture.levels()).collect();
    let mut levels = Vec::new();
    // The smallest level comes first, so that a format that fails mostly fails cheaply.
    for (size, source) in sources.into_iter().rev() {
        let tolerance = match size == texture.size {
            false => MIPMAP_TOLERANCE,
            true if size[0] * size[1] <= SMALL_PIXELS => SMALL_TOLERANCE,
            true => TOLERANCE,
        };
        let level = blocks::compress(format, size, source);
        let errors = Errors::between(source, &blocks::expand(format, size, &level), size, content);
        errors.are_within(tolerance).then_some(())?;
        levels.push(level);
    }
    levels.reverse();
    Texture::from_levels(texture.size, format, levels).ok()
}

impl Errors {
    fn between(source: &[u8], copy: &[u8], size: [u32; 2], content: Content) -> Self {
        let [width, height] = size.map(|side| side as usize);
        let (source, copy) = (source.as_chunks().0, copy.as_chunks().0);
        let (mut total, mut block, mut pixel) = (0.0, 0.0_f32, 0.0_f32);
        for (top, left) in (0..height)
            .step_by(4)
            .flat_map(|top| (0..width).step_by(4).map(move |left| (top, left)))
        {
            let (mut squares, mut count) = (0.0_f32, 0.0);
            for y in top..height.min(top + 4) {
                for at in (left..width.min(left + 4)).map(|x| y * width + x) {
                    let difference = content.read(source[at]) - content.read(copy[at]);
                    let error = difference.abs().max_element();
                    (squares, count, pixel) =
                        (squares + error * error, count + 1.0, pixel.max(error));
                }
            }
            total += f64::from(squares);
            block = block.max((squares / count).sqrt());
        }
        Self { overall: (total / source.len() as f64).sqrt() as f32, block, pixel }
    }

    fn are_within(self, limit: Self) -> bool {
        self.overall <= limit.overall && self.block <= limit.block && self.pixel <= limit.pixel
    }
}

impl Content {
    /// A pixel as a material uses it, in steps of 1/255 of each channel's range.
    fn read(self, pixel: [u8; 4]) -> Vec4 {
        let stored = Vec4::from(pixel.map(f32::from));
        match self {
            Self::Color => stored,
            Self::Normal => {
                let slope = stored.xy() - 127.5;
                let z = (127.5 * 127.5 - slope.length_squared()).max(0.0).sqrt();
                slope.extend(z).extend(0.0)
            }
        }
    }
}

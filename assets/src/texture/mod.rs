//! Textures: read from an image file, or made in code.
//!
//! A texture is validated when it is made and never changes. Its mipmaps are built once, by the
//! first thread that needs them, which for a material from a file is the loading thread.

mod alpha;
mod blocks;
mod compression;
mod decode;
mod derived;
#[cfg(feature = "ktx2")]
mod ktx2;
mod resample;

use std::fmt;
use std::sync::{Arc, OnceLock};

use half::f16;
use serde::{Deserialize, Serialize};

use alpha::AlphaContent;
pub(crate) use alpha::AlphaMipmaps;
pub(crate) use compression::{Content, compress};
pub(crate) use decode::{decode, image_size};
pub(crate) use derived::DerivedTexture;
use resample::{Encoding, read_floats};

use crate::color::{to_byte, to_srgb};
use crate::limits::{MAX_IMAGE_PIXELS, MAX_IMAGE_SIDE};
use crate::{AssetError, ErrorKind};

/// How a texture's pixels are stored. Rows run from the top, with no padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TextureFormat {
    /// Red, green, blue and alpha, a byte each.
    Rgba8,
    /// Linear red, green, blue and alpha, each a little-endian 16-bit float.
    Rgba16Float,
    /// Colour in 8 bytes for 4 x 4 pixels.
    Bc1,
    /// Colour and alpha in 16 bytes for 4 x 4 pixels.
    Bc3,
    /// Red and green in 16 bytes for 4 x 4 pixels.
    Bc5,
    /// Colour and alpha in 16 bytes for 4 x 4 pixels, finer than [`Bc3`](Self::Bc3).
    Bc7,
}

impl TextureFormat {
    /// Whether pixels are stored in blocks of 4 x 4.
    pub fn is_compressed(self) -> bool {
        !matches!(self, Self::Rgba8 | Self::Rgba16Float)
    }

    /// The size in bytes of a mip level of `size` pixels.
    #[doc(hidden)]
    pub fn byte_len(self, size: [u32; 2]) -> usize {
        let side = if self.is_compressed() { 4 } else { 1 };
        let unit = match self {
            Self::Rgba8 => 4,
            Self::Rgba16Float | Self::Bc1 => 8,
            Self::Bc3 | Self::Bc5 | Self::Bc7 => 16,
        };
        size[0].div_ceil(side) as usize * size[1].div_ceil(side) as usize * unit
    }
}

/// An image with its mipmaps. Clones share their pixels.
#[derive(Clone)]
pub struct Texture {
    size: [u32; 2],
    format: TextureFormat,
    /// How pixels are averaged for the mipmaps.
    encoding: Encoding,
    top: Arc<Vec<u8>>,
    mipmaps: Arc<OnceLock<Vec<Vec<u8>>>>,
    alpha: OnceLock<AlphaContent>,
}

impl Texture {
    /// A texture of `[width, height]` pixels, each four bytes of RGBA, in rows from the top.
    pub fn new(size: [u32; 2], rgba: Vec<u8>) -> Result<Self, AssetError> {
        check_level(size, TextureFormat::Rgba8, &rgba).map_err(invalid)?;
        Ok(Self::from_top(size, Encoding::Srgb, Arc::new(rgba)))
    }

    /// A texture whose RGBA at each `x` and `y`, from the top left, is what `pixel` returns.
    pub fn from_fn(
        size: [u32; 2],
        mut pixel: impl FnMut(u32, u32) -> [u8; 4],
    ) -> Result<Self, AssetError> {
        check_size(size).map_err(invalid)?;
        let at = |index| pixel(index % size[0], index / size[0]);
        Self::new(size, (0..size[0] * size[1]).flat_map(at).collect())
    }

    /// A texture of linear light, four numbers of RGBA to a pixel, which may be above 1.
    ///
    /// Numbers are clamped to 0 to 65,504, and NaN becomes 0.
    pub fn hdr(size: [u32; 2], rgba: impl IntoIterator<Item = f32>) -> Result<Self, AssetError> {
        check_size(size).map_err(invalid)?;
        let wanted = TextureFormat::Rgba16Float.byte_len(size);
        let half = |value: f32| f16::from_f32(value.max(0.0)).min(f16::MAX).to_le_bytes();
        let bytes: Vec<u8> = rgba.into_iter().take(wanted / 2 + 1).flat_map(half).collect();
        Self::from_halves(size, bytes)
    }

    /// An HDR texture from the bytes of [`TextureFormat::Rgba16Float`].
    pub fn from_halves(size: [u32; 2], bytes: Vec<u8>) -> Result<Self, AssetError> {
        check_level(size, TextureFormat::Rgba16Float, &bytes).map_err(invalid)?;
        Ok(Self::from_top(size, Encoding::Float, Arc::new(bytes)))
    }

    /// A texture with ready-made `levels`, from the full size down to 1 x 1.
    ///
    /// The sides of a compressed one must be multiples of 4, as graphics devices demand.
    pub fn from_levels(
        size: [u32; 2],
        format: TextureFormat,
        mut levels: Vec<Vec<u8>>,
    ) -> Result<Self, AssetError> {
        check_size(size).map_err(invalid)?;
        if format.is_compressed() && !size.iter().all(|side| side.is_multiple_of(4)) {
            let message = format!("the sides of {format:?} must be multiples of 4: {size:?}");
            return Err(invalid(message));
        }
        let (wanted, given) = (level_sizes(size).count(), levels.len());
        if given != wanted {
            return Err(invalid(format!("a texture of {size:?} has {wanted} levels, not {given}")));
        }
        for (size, level) in level_sizes(size).zip(&levels) {
            check_level(size, format, level).map_err(invalid)?;
        }
        let is_float = format == TextureFormat::Rgba16Float;
        let encoding = if is_float { Encoding::Float } else { Encoding::Srgb };
        let top = Arc::new(levels.remove(0));
        let (mipmaps, alpha) = (Arc::new(levels.into()), AlphaContent::Plain.into());
        Ok(Self { size, format, encoding, top, mipmaps, alpha })
    }

    /// The magenta checkers that replace a texture that fails to load. The path is
    /// `builtin:missing`.
    pub fn missing() -> Self {
        let check = |x, y| match (x / 8 + y / 8) % 2 {
            0 => [255, 0, 255, 255],
            _ => [64, 0, 64, 255],
        };
        Self::from_fn([32, 32], check).expect("the size is within the limits")
    }

    fn from_top(size: [u32; 2], encoding: Encoding, top: Arc<Vec<u8>>) -> Self {
        let format = match encoding {
            Encoding::Float => TextureFormat::Rgba16Float,
            Encoding::Srgb | Encoding::SrgbUnweighted | Encoding::Linear => TextureFormat::Rgba8,
        };
        Self { size, format, encoding, top, mipmaps: Arc::default(), alpha: OnceLock::new() }
    }

    /// The width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// How the pixels are stored.
    pub fn format(&self) -> TextureFormat {
        self.format
    }

    /// The image and then its mipmaps. Each level halves the sides, rounding down, as far as 1 x 1.
    pub fn levels(&self) -> impl Iterator<Item = &[u8]> {
        let mipmaps = self.mipmaps.get_or_init(|| self.make_mipmaps());
        std::iter::once(&*self.top).chain(mipmaps).map(Vec::as_slice)
    }

    fn make_mipmaps(&self) -> Vec<Vec<u8>> {
        let mut made: Vec<Vec<u8>> = Vec::new();
        for (from, to) in level_sizes(self.size).zip(level_sizes(self.size).skip(1)) {
            made.push(self.encoding.resample(made.last().unwrap_or(&self.top), from, to));
        }
        made
    }

    fn alpha_content(&self) -> AlphaContent {
        *self.alpha.get_or_init(|| match self.format {
            TextureFormat::Rgba8 => AlphaContent::of(&self.top),
            _ => AlphaContent::Plain,
        })
    }

    /// The stored RGBA at `[x, y]` from the top left, with bytes divided by 255. `None` outside the
    /// image, and for a [compressed](Self::uncompressed) texture.
    pub fn pixel(&self, [x, y]: [u32; 2]) -> Option<[f32; 4]> {
        let at = (x < self.size[0]).then(|| y as usize * self.size[0] as usize + x as usize)?;
        match self.format {
            TextureFormat::Rgba8 => {
                Some(self.top.as_chunks().0.get(at)?.map(|it| f32::from(it) / 255.0))
            }
            TextureFormat::Rgba16Float => {
                Some(read_floats(*self.top.as_chunks().0.get(at)?).into())
            }
            _ => None,
        }
    }

    /// Whether every pixel is nearly grey, as in a height map.
    pub(crate) fn is_grey(&self) -> bool {
        let is_grey = |&[r, g, b, _]: &[u8; 4]| r.abs_diff(g).max(r.abs_diff(b)) <= 8;
        self.format == TextureFormat::Rgba8 && self.top.as_chunks().0.iter().all(is_grey)
    }

    /// The largest level as rows of 8-bit RGBA. HDR values above white are clamped.
    pub fn to_rgba8(&self) -> Vec<u8> {
        let encode = |&pixel| {
            let [r, g, b, alpha] = read_floats(pixel).to_array();
            [to_srgb(r), to_srgb(g), to_srgb(b), alpha].map(to_byte)
        };
        match self.format {
            TextureFormat::Rgba8 => self.top.to_vec(),
            TextureFormat::Rgba16Float => self.top.as_chunks().0.iter().flat_map(encode).collect(),
            format => blocks::expand(format, self.size, &self.top),
        }
    }

    /// The texture as [`TextureFormat::Rgba8`] if it is compressed, for a device without BC.
    #[doc(hidden)]
    pub fn uncompressed(&self) -> Self {
        if !self.format.is_compressed() {
            return self.clone();
        }
        let expand = |(size, level)| blocks::expand(self.format, size, level);
        let levels: Vec<Vec<u8>> = level_sizes(self.size).zip(self.levels()).map(expand).collect();
        Self::from_levels(self.size, TextureFormat::Rgba8, levels).expect("sizes are unchanged")
    }
}

fn level_sizes(size: [u32; 2]) -> impl Iterator<Item = [u32; 2]> {
    let count = size[0].max(size[1]).ilog2() + 1;
    (0..count).map(move |level| size.map(|side| (side >> level).max(1)))
}

fn invalid(message: String) -> AssetError {
    AssetError::new(ErrorKind::Malformed, "", message)
}

fn check_size([width, height]: [u32; 2]) -> Result<(), String> {
    let pixels = u64::from(width) * u64::from(height);
    if (1..=MAX_IMAGE_PIXELS).contains(&pixels) && width.max(height) <= MAX_IMAGE_SIDE {
        return Ok(());
    }
    Err(format!(
        "the image is {width} x {height}, and the limit is 1 to {MAX_IMAGE_SIDE} pixels a side and \
         {MAX_IMAGE_PIXELS} in all"
    ))
}

fn check_level(size: [u32; 2], format: TextureFormat, level: &[u8]) -> Result<(), String> {
    check_size(size)?;
    let (wanted, given) = (format.byte_len(size), level.len());
    if wanted == given {
        return Ok(());
    }
    Err(format!("{} x {} pixels of {format:?} take {wanted} bytes, not {given}", size[0], size[1]))
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Texture").field("size", &self.size).field("format", &self.format).finish()
    }
}

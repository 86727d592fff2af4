//! Compresses pixels into BC blocks for the GPU, and decompresses them.

use block_compression::encode::compress_rgba8;
use block_compression::{BC7Settings, CompressionVariant};

use super::TextureFormat;

/// One level of RGBA bytes as BC1, BC5 or BC7. It is slow, so it uses every core.
pub(super) fn compress(format: TextureFormat, size: [u32; 2], rgba: &[u8]) -> Vec<u8> {
    let cores = std::thread::available_parallelism().map_or(1, |it| it.get() as u32);
    let rows = size[1].div_ceil(cores).next_multiple_of(64);
    let mut level = vec![0; format.byte_len(size)];
    let bands = rgba.chunks(size[0] as usize * rows as usize * 4);
    // Chosen for the whole level, so that the result does not depend on the number of bands.
    let bc7 = if is_opaque(rgba) { BC7Settings::opaque_fast() } else { BC7Settings::alpha_fast() };
    std::thread::scope(|scope| {
        for (pixels, blocks) in bands.zip(level.chunks_mut(format.byte_len([size[0], rows]))) {
            scope.spawn(move || compress_band(format, bc7, size[0] as usize, pixels, blocks));
        }
    });
    level
}

pub(super) fn is_opaque(rgba: &[u8]) -> bool {
    rgba.as_chunks().0.iter().all(|&[_, _, _, alpha]| alpha == 255)
}

fn compress_band(
    format: TextureFormat,
    bc7: BC7Settings,
    width: usize,
    rgba: &[u8],
    blocks: &mut [u8],
) {
    let height = rgba.len() / 4 / width;
    let codec = match format {
        TextureFormat::Bc1 => texpresso::Format::Bc1,
        TextureFormat::Bc5 => texpresso::Format::Bc5,
        TextureFormat::Bc7 => {
            // This encoder takes only whole blocks, so the last row and column are repeated.
            let (pixels, _) = rgba.as_chunks::<4>();
            let [across, down] = [width, height].map(|side| side.next_multiple_of(4));
            let pixel = |at: usize| {
                pixels[(at / across).min(height - 1) * width + (at % across).min(width - 1)]
            };
            let padded: Vec<u8> = (0..across * down).flat_map(pixel).collect();
            let (variant, [across, down]) =
                (CompressionVariant::BC7(bc7), [across as u32, down as u32]);
            return compress_rgba8(variant, &padded, blocks, across, down, across * 4);
        }
        _ => unreachable!("nothing is compressed to {format:?}"),
    };
    codec.compress(rgba, width, height, Default::default(), blocks);
}

/// One compressed level as RGBA bytes.
pub(super) fn expand(format: TextureFormat, size: [u32; 2], level: &[u8]) -> Vec<u8> {
    let [width, height] = size.map(|side| side as usize);
    let mut pixels = vec![[0; 4]; width * height];
    for (number, block) in level.chunks_exact(format.byte_len([4, 4])).enumerate() {
        let (left, top) = (number % width.div_ceil(4) * 4, number / width.div_ceil(4) * 4);
        let columns = (width - left).min(4);
        for (y, row) in (top..height).zip(expand_block(format, block).chunks_exact(4)) {
            pixels[y * width + left..][..columns].copy_from_slice(&row[..columns]);
        }
    }
    pixels.into_flattened()
}

fn expand_block(format: TextureFormat, block: &[u8]) -> [[u8; 4]; 16] {
    let mut pixels = [[0; 4]; 16];
    match format {
        TextureFormat::Bc1 => bcdec_rs::bc1(block, pixels.as_flattened_mut(), 16),
        TextureFormat::Bc3 => bcdec_rs::bc3(block, pixels.as_flattened_mut(), 16),
        TextureFormat::Bc7 => bcdec_rs::bc7(block, pixels.as_flattened_mut(), 16),
        TextureFormat::Bc5 => {
            let mut pairs = [[0; 2]; 16];
            bcdec_rs::bc5(block, pairs.as_flattened_mut(), 8, false);
            pixels = pairs.map(|[red, green]| [red, green, 0, 255]);
        }
        TextureFormat::Rgba8 | TextureFormat::Rgba16Float => unreachable!("it has no blocks"),
    }
    pixels
}

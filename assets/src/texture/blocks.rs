//! Expands block-compressed pixels. It keeps no state.

use super::TextureFormat;

/// One compressed level as RGBA bytes.
pub(super) fn expand(format: TextureFormat, size: [u32; 2], level: &[u8]) -> Vec<u8> {
    let [width, height]: [usize; 2] = size.map(|side: u32| side as usize);
    let mut pixels: Vec<[u8; 4]> = vec![[0; 4]; width * height];
    for (number, block) in level.chunks_exact(format.byte_len([4, 4])).enumerate() {
        let (left, top): (usize, usize) =
            (number % width.div_ceil(4) * 4, number / width.div_ceil(4) * 4);
        let columns: usize = (width - left).min(4);
        for (y, row) in (top..height).zip(expand_block(format, block).chunks_exact(4)) {
            pixels[y * width + left..][..columns].copy_from_slice(&row[..columns]);
        }
    }
    pixels.into_flattened()
}

fn expand_block(format: TextureFormat, block: &[u8]) -> [[u8; 4]; 16] {
    let mut pixels: [[u8; 4]; 16] = [[0; 4]; 16];
    match format {
        TextureFormat::Bc1 => bcdec_rs::bc1(block, pixels.as_flattened_mut(), 16),
        TextureFormat::Bc3 => bcdec_rs::bc3(block, pixels.as_flattened_mut(), 16),
        TextureFormat::Bc7 => bcdec_rs::bc7(block, pixels.as_flattened_mut(), 16),
        TextureFormat::Bc5 => {
            let mut pairs: [[u8; 2]; 16] = [[0; 2]; 16];
            bcdec_rs::bc5(block, pairs.as_flattened_mut(), 8, false);
            pixels = pairs.map(|[red, green]: [u8; 2]| [red, green, 0, 255]);
        }
        TextureFormat::Rgba8 | TextureFormat::Rgba16Float => unreachable!("it has no blocks"),
    }
    pixels
}

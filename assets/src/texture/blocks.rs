//! Compresses pixels into blocks, and expands them again. It keeps no state.

use super::TextureFormat;

/// One level of RGBA bytes as BC1, BC3 or BC5. It is slow, so it uses every core.
pub(super) fn compress(format: TextureFormat, size: [u32; 2], rgba: &[u8]) -> Vec<u8> {
    let codec: texpresso::Format = match format {
        TextureFormat::Bc1 => texpresso::Format::Bc1,
        TextureFormat::Bc3 => texpresso::Format::Bc3,
        TextureFormat::Bc5 => texpresso::Format::Bc5,
        _ => unreachable!("nothing is compressed to {format:?}"),
    };
    let cores: u32 = std::thread::available_parallelism().map_or(1, |it| it.get() as u32);
    let rows: u32 = size[1].div_ceil(cores).next_multiple_of(64);
    let (width, mut level): (usize, Vec<u8>) = (size[0] as usize, vec![0; format.byte_len(size)]);
    let bands = rgba.chunks(width * rows as usize * 4);
    std::thread::scope(|scope| {
        for (pixels, blocks) in bands.zip(level.chunks_mut(format.byte_len([size[0], rows]))) {
            let height: usize = pixels.len() / 4 / width;
            scope.spawn(move || codec.compress(pixels, width, height, Default::default(), blocks));
        }
    });
    level
}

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

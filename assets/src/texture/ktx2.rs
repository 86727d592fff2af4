//! Reads KTX2 files that hold Basis Universal: ETC1S, UASTC and their successors.
//!
//! An opaque image with all its mipmaps becomes BC7, and so stays small on the GPU. Any other is
//! expanded, and gets its mipmaps as a PNG does.

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use ktx2::{Header, LevelIndex, ParseError};

use super::{Texture, TextureFormat, check_size, level_sizes};

/// The size in the header, once every length that the transcoder will allocate has been checked.
pub(super) fn image_size(bytes: &[u8]) -> Result<[u32; 2], String> {
    let (header, levels) = read_index(bytes).map_err(|error| broken(&error))?;
    let size = [header.pixel_width, header.pixel_height];
    check_size(size)?;
    if header.pixel_depth > 1 || header.layer_count > 1 || header.face_count > 1 {
        return Err("the KTX2 file is a cube, an array or a volume, not one image".to_owned());
    }
    let mut sizes = level_sizes(size);
    for (number, level) in levels.iter().enumerate() {
        // No Basis format takes more than BC7 does.
        let most = sizes.next().map_or(0, |size| TextureFormat::Bc7.byte_len(size));
        if level.uncompressed_byte_length > most as u64 {
            let claimed = level.uncompressed_byte_length;
            return Err(format!(
                "level {number} of the KTX2 image claims {claimed} bytes, but as Basis Universal, \
                 which alone is read, it has at most {most}"
            ));
        }
    }
    Ok(size)
}

/// `ktx2::Reader` would parse the data format descriptor too, and it panics on a damaged one.
fn read_index(bytes: &[u8]) -> Result<(Header, Vec<LevelIndex>), ParseError> {
    let (header, rest) = bytes.split_first_chunk().ok_or(ParseError::UnexpectedEnd)?;
    let header = Header::from_bytes(header)?;
    let entries = rest.as_chunks().0.get(..header.level_count.max(1) as usize);
    let entries = entries.ok_or(ParseError::UnexpectedEnd)?;
    let levels = Vec::from_iter(entries.iter().map(LevelIndex::from_bytes));
    let end = |level: &LevelIndex| level.byte_offset.saturating_add(level.byte_length);
    if levels.iter().any(|level| end(level) > bytes.len() as u64) {
        return Err(ParseError::UnexpectedEnd);
    }
    Ok((header, levels))
}

pub(super) fn decode(bytes: &[u8]) -> Result<Texture, String> {
    let size = image_size(bytes)?;
    let file = Transcoder::new(bytes)
        .map_err(|_| "the KTX2 image is damaged, or is not in Basis Universal format")?;
    let level = |number, target| {
        (file.transcode(number, target, DecodeFlags::NONE))
            .map_err(|error| broken(&format_args!("{error:?} in level {number}")))
    };
    let fits_bc7 = !file.has_alpha()
        && file.level_count() as usize == level_sizes(size).count()
        && size.iter().all(|side| side.is_multiple_of(4));
    if file.supports(TargetFormat::RgbaHalf) {
        Texture::from_halves(size, level(0, TargetFormat::RgbaHalf)?)
    } else if fits_bc7 {
        let levels = (0..file.level_count()).map(|number| level(number, TargetFormat::Bc7Rgba));
        Texture::from_levels(size, TextureFormat::Bc7, levels.collect::<Result<_, _>>()?)
    } else {
        Texture::new(size, level(0, TargetFormat::Rgba32)?)
    }
    .map_err(|error| error.message)
}

fn broken(cause: &dyn std::fmt::Display) -> String {
    format!("the KTX2 image is damaged or cut short: {cause}")
}

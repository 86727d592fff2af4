//! Repairs malformed WAV files before they are decoded.
//!
//! A tool that writes to a pipe, or is killed, leaves the header's lengths unset or wrong. Others
//! omit padding, or write tags and format chunks of odd sizes. symphonia refuses such files, so
//! this module finds the format and the samples, and rebuilds a minimal valid file from them.

const PCM: u16 = 0x01;
const MS_ADPCM: u16 = 0x02;
const FLOAT: u16 = 0x03;
const A_LAW: u16 = 0x06;
const MU_LAW: u16 = 0x07;
const IMA_ADPCM: u16 = 0x11;
const MP3: u16 = 0x55;
const EXTENSIBLE: u16 = 0xfffe;

/// The chunks that tools append after the samples.
const TRAILERS: [&[u8; 4]; 5] = [b"LIST", b"id3 ", b"ID3 ", b"cue ", b"smpl"];

/// How many bytes at the end of a file are searched for [`TRAILERS`].
const TRAILER_SEARCH: usize = 1 << 16;

/// The format and the sample data of a WAV file.
pub(crate) struct Wave<'a> {
    /// The format tag. For an extensible format, the tag within its GUID.
    tag: u16,
    channels: u16,
    block_align: u16,
    bits_per_sample: u16,
    /// The whole format chunk, of at least 16 bytes.
    format: &'a [u8],
    /// The frames that the `fact` chunk states.
    stated_frames: Option<u32>,
    data: &'a [u8],
}

impl<'a> Wave<'a> {
    /// `None` unless the file is a little-endian WAV with a format and a data chunk. The RIFF
    /// length is ignored in favour of the file's real length.
    pub fn parse(file: &'a [u8]) -> Option<Self> {
        let (header, mut rest) = file.split_at_checked(12)?;
        if !matches!(&header[..4], b"RIFF" | b"RF64" | b"BW64") || &header[8..] != b"WAVE" {
            return None;
        }
        let (mut format, mut data, mut stated_frames) = (None, None, None);
        while let Some((id, length, after)) = chunk_header(rest) {
            let body = match after.get(..length) {
                Some([]) if id == b"data" && !starts_with_chunk(after) => without_trailers(after),
                Some(body) => body,
                None if id == b"data" => without_trailers(after),
                None => break,
            };
            match id {
                b"fmt " => format = format.or(Some(body)),
                b"data" => data = data.or(Some(body)),
                b"fact" => stated_frames = body.first_chunk().copied().map(u32::from_le_bytes),
                _ => {}
            }
            rest = &after[body.len()..];
            let lacks_padding = rest.starts_with(b"fmt ") || rest.starts_with(b"data");
            if body.len() % 2 == 1 && !lacks_padding {
                rest = rest.get(1..).unwrap_or_default();
            }
        }
        let format = format?;
        let field = |at| format.get(at..)?.first_chunk().copied().map(u16::from_le_bytes);
        Some(Self {
            tag: if field(0)? == EXTENSIBLE { field(24)? } else { field(0)? },
            channels: field(2)?,
            block_align: field(12)?,
            bits_per_sample: field(14)?,
            format,
            stated_frames,
            data: data?,
        })
    }

    /// An ADPCM sound's length in frames, without its last block's padding. `None` if not ADPCM.
    pub fn adpcm_frames(&self) -> Option<u64> {
        // A block's header holds its first frames, and each further sample takes half a byte.
        let (header_bytes, header_frames) = match self.tag {
            MS_ADPCM => (7, 2),
            IMA_ADPCM => (4, 1),
            _ => return None,
        };
        let channels = u64::from(self.channels.max(1));
        let frames_in = |bytes: u64| {
            let samples = bytes.checked_sub(header_bytes * channels).map(|bytes| bytes * 2);
            samples.map_or(0, |samples| header_frames + samples / channels)
        };
        let (bytes, block) = (self.data.len() as u64, u64::from(self.block_align.max(1)));
        let stored = bytes / block * frames_in(block) + frames_in(bytes % block);
        // The stated count may be unset too. A valid count ends within the last block.
        let stated = self.stated_frames.map(u64::from);
        let is_valid =
            |&stated: &u64| stated > 0 && stated <= stored && stored - stated < frames_in(block);
        Some(stated.filter(is_valid).unwrap_or(stored))
    }

    /// A valid file with only the format and the samples.
    pub fn rebuild(&self) -> Result<Vec<u8>, String> {
        let Self { tag, channels, block_align, .. } = *self;
        if tag == MP3 {
            return Ok(self.data.into());
        } else if ![PCM, MS_ADPCM, FLOAT, A_LAW, MU_LAW, IMA_ADPCM].contains(&tag) {
            return Err(format!(
                "its WAV encoding, {tag:#06x}, is not PCM, float, ADPCM, A-law, mu-law or MP3"
            ));
        } else if !(1..=2).contains(&channels) {
            return Err(format!("it has {channels} channels, and only mono and stereo can play"));
        }
        let mut format = [&tag.to_le_bytes(), &self.format[2..16]].concat();
        let mut fact = Vec::new();
        let data_length = if let Some(frames) = self.adpcm_frames() {
            format.extend(&self.format[16..]);
            fact = chunk(b"fact", &(frames as u32).to_le_bytes(), 4);
            self.data.len().next_multiple_of(block_align.max(1).into())
        } else {
            // Samples of 12 or 20 bits lie in the top of whole bytes.
            let (bits, sample_bytes) = (self.bits_per_sample, self.bits_per_sample.div_ceil(8));
            if !(1..=64).contains(&bits) {
                return Err(format!("its samples have {bits} bits"));
            } else if (sample_bytes, block_align) == (3, 4 * channels) {
                return Err("its 24-bit samples take 4 bytes each, in an unstated layout".into());
            }
            format[14..].copy_from_slice(&(sample_bytes * 8).to_le_bytes());
            format.extend([0; 2]);
            self.data.len() - self.data.len() % usize::from(sample_bytes * channels)
        };
        let chunks = [chunk(b"fmt ", &format, format.len()), fact];
        let body =
            [b"WAVE", &chunks.concat()[..], &chunk(b"data", self.data, data_length)].concat();
        Ok(chunk(b"RIFF", &body, body.len()))
    }
}

/// A chunk whose body is cut or filled with zeros to `length`.
fn chunk(id: &[u8; 4], body: &[u8], length: usize) -> Vec<u8> {
    let mut bytes = [id, &(length as u32).to_le_bytes(), &body[..length.min(body.len())]].concat();
    bytes.resize(8 + length.next_multiple_of(2), 0);
    bytes
}

/// A chunk's id, its stated length, and the bytes after its header.
fn chunk_header(bytes: &[u8]) -> Option<(&[u8; 4], usize, &[u8])> {
    let (id, rest) = bytes.split_first_chunk()?;
    let (length, rest) = rest.split_first_chunk()?;
    Some((id, u32::from_le_bytes(*length) as usize, rest))
}

fn starts_with_chunk(bytes: &[u8]) -> bool {
    chunk_header(bytes).is_some_and(|(id, length, rest)| {
        length <= rest.len() && id.iter().all(|byte| byte.is_ascii_graphic() || *byte == b' ')
    })
}

/// The samples of a data chunk of unknown length: everything before the trailing chunks.
fn without_trailers(mut bytes: &[u8]) -> &[u8] {
    for start in (bytes.len().saturating_sub(TRAILER_SEARCH)..bytes.len()).rev() {
        if let Some((id, length, rest)) = chunk_header(&bytes[start..])
            && TRAILERS.contains(&id)
            && matches!(rest.len().checked_sub(length), Some(0 | 1))
        {
            bytes = &bytes[..start];
        }
    }
    bytes
}

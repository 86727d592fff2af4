//! A glTF file's bytes: the GLB container, URIs, buffers and the views into them.

use std::sync::Arc;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use rustc_hash::FxHashMap;

use super::schema::{BufferExtensions, Root};
use crate::import::material::find;
use crate::import::parsed::item;
use crate::{AssetError, Source};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// A glTF or GLB file, split into its JSON and its binary chunk.
pub(super) struct Container {
    pub json: Vec<u8>,
    /// The binary chunk of a GLB.
    pub binary: Option<Vec<u8>>,
}

impl Container {
    /// The contents decide between GLB and JSON, whatever the extension.
    pub fn open(mut bytes: Vec<u8>) -> Result<Self, String> {
        if !bytes.starts_with(b"glTF") {
            return Ok(Self { json: bytes, binary: None });
        }
        let word = |at| {
            let four = bytes.get(at..).and_then(<[u8]>::first_chunk);
            four.map(|four| u32::from_le_bytes(*four) as usize)
        };
        // The start and the end of the contents of the chunk at `at`, if it is of this `kind`.
        let chunk = |at, kind| {
            let end = word(at)?.saturating_add(at + 8);
            (bytes.get(at + 4..at + 8)? == kind).then_some((at + 8, end))
        };
        let cut = |end| format!("the file is cut short: it has {} bytes of {end}", bytes.len());
        match word(4) {
            Some(2) => {}
            Some(other) => return Err(format!("this is GLB version {other}, and only 2 is read")),
            None => return Err(cut(20)),
        }
        let (start, end) = chunk(12, b"JSON").ok_or("the GLB has no JSON chunk")?;
        let mut json = bytes.get(start..end).ok_or_else(|| cut(end))?.to_vec();
        // The padding should be spaces, but some exporters write zeros.
        while json.pop_if(|last| *last == 0).is_some() {}

        let Some((start, end)) = chunk(end, b"BIN\0").or(chunk(end.next_multiple_of(4), b"BIN\0"))
        else {
            return Ok(Self { json, binary: None });
        };
        if end > bytes.len() {
            return Err(cut(end));
        }
        bytes.truncate(end);
        bytes.drain(..start);
        Ok(Self { json, binary: Some(bytes) })
    }
}

/// The target of a URI.
pub(super) enum Uri {
    Data(Vec<u8>),
    /// A file, by its percent-decoded name and then as written, since exporters often do not
    /// encode.
    Names(Vec<String>),
}

impl Uri {
    pub fn parse(uri: &str) -> Result<Self, String> {
        if !uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")) {
            let mut names = Vec::from_iter(String::from_utf8(unescape(uri)));
            names.push(uri.to_owned());
            names.dedup();
            return Ok(Self::Names(names));
        }
        let (header, contents) = uri.split_once(',').ok_or("its data URI has no comma")?;
        let mut bytes = unescape(contents);
        if !header.to_ascii_lowercase().ends_with(";base64") {
            return Ok(Self::Data(bytes));
        }
        bytes.retain(|byte| !byte.is_ascii_whitespace());
        (BASE64.decode(bytes).map(Self::Data))
            .map_err(|error| format!("its data URI is not base64: {error}"))
    }
}

/// Decodes `%20` and its like. Any other `%` stands for itself.
fn unescape(text: &str) -> Vec<u8> {
    let mut pieces = text.split('%');
    let mut bytes: Vec<u8> = pieces.next().unwrap_or_default().into();
    for piece in pieces {
        let digit = |at| char::from(*piece.as_bytes().get(at)?).to_digit(16);
        let (byte, rest) = match (digit(0), digit(1)) {
            (Some(high), Some(low)) => ((high * 16 + low) as u8, &piece[2..]),
            _ => (b'%', piece),
        };
        bytes.push(byte);
        bytes.extend(rest.as_bytes());
    }
    bytes
}

/// The contents of each buffer. A buffer with no URI and no GLB chunk is empty.
#[derive(Default)]
pub(super) struct Buffers {
    contents: Vec<Arc<Vec<u8>>>,
    /// The total length. A file that several buffers name is counted once.
    pub total_bytes: usize,
    /// The part of the limit on decoding that has been used.
    #[cfg(any(feature = "draco", feature = "meshopt"))]
    decoded_bytes: usize,
}

impl Buffers {
    pub fn load(
        source: &mut Source<'_>,
        root: &Root,
        mut binary: Option<Vec<u8>>,
    ) -> Result<Self, AssetError> {
        let mut buffers = Self::default();
        let mut files = FxHashMap::default();
        let path = source.path();
        for (number, buffer) in root.buffers.iter().enumerate() {
            // A fallback only repeats the compressed views, and its file is often left behind.
            let BufferExtensions { meshopt, meshopt_ext } = &buffer.extensions;
            if cfg!(feature = "meshopt") && (meshopt.fallback || meshopt_ext.fallback) {
                buffers.contents.push(Arc::default());
                continue;
            }
            let named = |error| AssetError {
                file: path.to_owned(),
                message: format!("buffer {number}: {error}"),
                ..error
            };
            let uri = (buffer.uri.as_deref().map(Uri::parse).transpose())
                .map_err(|message| source.error(format!("buffer {number}: {message}")))?;
            let bytes = match uri {
                None => binary.take().unwrap_or_default(),
                Some(Uri::Data(bytes)) => bytes,
                Some(Uri::Names(names)) => {
                    let file = source.locate(&find(source, path, &names)).map_err(named)?;
                    let first = *files.entry(file.path.clone()).or_insert(number);
                    if first < number {
                        buffers.contents.push(Arc::clone(&buffers.contents[first]));
                        continue;
                    }
                    source.read_located(&file).map_err(named)?
                }
            };
            buffers.total_bytes += bytes.len();
            buffers.contents.push(Arc::new(bytes));
        }
        Ok(buffers)
    }

    /// The bytes of a buffer view, and its stride or 0.
    pub fn view(&self, root: &Root, number: usize) -> Result<(&[u8], usize), String> {
        let view = item(&root.buffer_views, number, "buffer view")?;
        let bytes = (self.range(view.buffer, view.byte_offset, view.byte_length))
            .map_err(|message| format!("buffer view {number} {message}"))?;
        Ok((bytes, view.byte_stride))
    }

    /// Some bytes of a buffer. An error message lacks its subject.
    pub fn range(&self, buffer: usize, offset: usize, length: usize) -> Result<&[u8], String> {
        let bytes = item(&self.contents, buffer, "buffer")
            .map_err(|message| format!("has no bytes, as {message}"))?;
        let end = offset.saturating_add(length);
        (bytes.get(offset..end))
            .ok_or_else(|| format!("ends at byte {end}, but buffer {buffer} has {}", bytes.len()))
    }
}

#[cfg(any(feature = "draco", feature = "meshopt"))]
impl Buffers {
    /// Counts `length` bytes toward the limit on decoding, and returns how many are left.
    pub fn reserve_decoded(&mut self, length: usize) -> Result<usize, String> {
        use crate::limits::{MAX_DECODED_BYTES, check_limit};
        self.decoded_bytes = self.decoded_bytes.saturating_add(length);
        check_limit(self.decoded_bytes, MAX_DECODED_BYTES, "bytes of decoded meshes")?;
        Ok(MAX_DECODED_BYTES - self.decoded_bytes)
    }

    /// Adds a buffer, and returns a view of all of it.
    pub fn add(&mut self, bytes: Vec<u8>) -> super::schema::View {
        let (buffer, byte_length) = (self.contents.len(), bytes.len());
        self.total_bytes += byte_length;
        self.contents.push(Arc::new(bytes));
        super::schema::View { buffer, byte_length, ..Default::default() }
    }
}

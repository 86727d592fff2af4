//! A whole project in one file, for shipping. Any thread may read from it.
//!
//! ```text
//! header   "SCURRYPK", the version, and the checksum, start and length of the index
//! blobs    each stored once, with LZ4 where that pays
//! index    a record for each entry, and then all their paths
//! ```
//!
//! An entry is a path in some [`Form`]. Numbers are little-endian, and a CRC-32 covers every byte.

mod files;
mod forms;
mod write;

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use bytemuck::{Pod, Zeroable};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

pub use files::{FileKind, project_files};
pub(crate) use forms::unpack;
pub use write::{PackSummary, Packer};

use crate::bulky::values;
use crate::limits::MAX_FILE_BYTES;
use crate::path::{fold, split_fragment};
use crate::{AssetError, ErrorKind, version};

/// The pack that a project's folder may have.
pub const PACK_FILE: &str = "game.pack";

const MAGIC: [u8; 8] = *b"SCURRYPK";

/// The version that this build writes and reads. A pack is made anew, and never converted.
/// Version 2 only adds to 1: a column of scenes for `"yawPitchRoll"`.
const PACK_VERSION: u32 = 2;

/// A pack of up to this size is checked whole as it is opened. Each blob is as it is read, too.
const CHECKED_AT_ONCE: u64 = 256 << 20;

/// LZ4 expands no further.
const GREATEST_RATIO: u64 = 255;

const _: () = assert!(cfg!(target_endian = "little"), "packs are read as they lie in memory");

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    index_checksum: u32,
    index_start: u64,
    index_length: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
struct Blob {
    start: u64,
    /// It is compressed if this is less than `length`.
    stored: u32,
    length: u32,
    checksum: u32,
    _unused: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Record {
    blob: Blob,
    form: u32,
    /// Where its path ends. It starts where that of the record before ends.
    path_end: u32,
}

/// What has been made of a file, or of something inside a model.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// Nothing: it is as it was.
    Bytes,
    Scene,
    Mesh,
    Model,
    Material,
    Texture,
}

/// An open pack.
pub(crate) struct Pack {
    name: String,
    file: Mutex<File>,
    /// By true path, and then by form.
    entries: FxHashMap<String, Vec<(u32, Blob)>>,
    /// The true paths of its files, by their lower case.
    spellings: FxHashMap<String, String>,
}

impl Pack {
    pub fn open(path: &Path) -> Result<Self, AssetError> {
        let name = path.display().to_string();
        let refuse = |why| AssetError::new(ErrorKind::Unreadable, &name, why);
        if !path.is_file() {
            return Err(refuse("there is no such pack".into()));
        }
        let (size, file) = File::open(path)
            .and_then(|file| Ok((file.metadata()?.len(), file)))
            .map_err(|cause| refuse(format!("the pack cannot be read: {cause}")))?;
        let (entries, spellings) = Default::default();
        let mut pack = Self { name, file: Mutex::new(file), entries, spellings };
        let index = pack.read_index(size)?;
        let blobs = pack.enter(&index, size).ok_or_else(|| pack.damaged("its index"))?;
        if size <= CHECKED_AT_ONCE {
            blobs.into_iter().try_for_each(|blob| pack.stored(blob, "a file in it").map(drop))?;
        }
        Ok(pack)
    }

    /// The true spelling of a file that it has in any form.
    pub fn find(&self, path: &str) -> Option<&str> {
        let exact = self.entries.get_key_value(path).map(|(known, _)| known);
        exact.or_else(|| self.spellings.get(&fold(path))).map(String::as_str)
    }

    pub fn files(&self) -> Vec<&str> {
        let is_file = |path: &&str| split_fragment(path).1.is_none();
        let mut files: Vec<&str> =
            self.entries.keys().map(String::as_str).filter(is_file).collect();
        files.sort_unstable();
        files
    }

    /// The contents of an entry, if there is one.
    pub fn read(&self, path: &str, form: Form) -> Option<Result<Vec<u8>, AssetError>> {
        let &(_, blob) = self.entries.get(path)?.iter().find(|(it, _)| *it == form as u32)?;
        Some(self.stored(blob, path).and_then(|stored| {
            if blob.stored == blob.length {
                return Ok(stored);
            }
            let whole = lz4_flex::decompress(&stored, blob.length as usize).ok();
            whole.filter(|it| it.len() == blob.length as usize).ok_or_else(|| self.damaged(path))
        }))
    }

    /// The error for what it has in no form that will do.
    pub fn lacks(&self, path: &str) -> AssetError {
        let message = format!("{} does not have this as that type of resource", self.name);
        AssetError::new(ErrorKind::Missing, path, message)
    }

    fn damaged(&self, part: &str) -> AssetError {
        let message = format!("the pack is damaged, in {part}; copy or make it again");
        AssetError::new(ErrorKind::Malformed, &self.name, message)
    }

    fn read_index(&self, size: u64) -> Result<Vec<u8>, AssetError> {
        let refuse = |why| AssetError::new(ErrorKind::Malformed, &self.name, why);
        let start = self.read_at(0, size.min(size_of::<Header>() as u64) as usize)?;
        if !start.starts_with(&MAGIC) {
            return Err(refuse("this is no pack, or its start is damaged".into()));
        }
        let header: Header =
            bytemuck::try_pod_read_unaligned(&start).map_err(|_| self.damaged("its header"))?;
        version::check(header.version, PACK_VERSION).map_err(refuse)?;
        if header.index_start.checked_add(header.index_length) != Some(size) {
            return Err(self.damaged("its length"));
        } else if header.version == 0 || header.index_length > MAX_FILE_BYTES {
            return Err(self.damaged("its header"));
        }
        let (start, length) = (header.index_start, header.index_length as u32);
        let checksum = header.index_checksum;
        self.stored(Blob { start, stored: length, length, checksum, _unused: 0 }, "its index")
    }

    /// Takes in the entries and returns their blobs, each once, unless they make no sense.
    fn enter(&mut self, index: &[u8], size: u64) -> Option<Vec<Blob>> {
        let [records, paths] = sections(index)?;
        let (records, paths) = (values(records)?, str::from_utf8(paths).ok()?);
        let (mut blobs, mut start) = (Vec::new(), 0);
        for Record { blob, form, path_end } in records {
            let path = paths.get(std::mem::replace(&mut start, path_end as usize)..start)?;
            let most = MAX_FILE_BYTES.min(u64::from(blob.stored) * GREATEST_RATIO);
            (blob.stored <= blob.length && u64::from(blob.length) <= most).then_some(())?;
            (blob.start.checked_add(blob.stored.into())? <= size).then_some(())?;
            let file = split_fragment(path).0;
            self.spellings.entry(fold(file)).or_insert_with(|| file.into());
            self.entries.entry(path.into()).or_default().push((form, blob));
            blobs.push(blob);
        }
        blobs.sort_unstable_by_key(|blob| (blob.start, blob.stored));
        blobs.dedup();
        // Blobs that overlapped would make the check of a small pack take its square.
        blobs.is_sorted_by(|a, b| a.start + u64::from(a.stored) <= b.start).then_some(blobs)
    }

    fn stored(&self, blob: Blob, part: &str) -> Result<Vec<u8>, AssetError> {
        let bytes = self.read_at(blob.start, blob.stored as usize)?;
        if crc32fast::hash(&bytes) == blob.checksum { Ok(bytes) } else { Err(self.damaged(part)) }
    }

    fn read_at(&self, start: u64, length: usize) -> Result<Vec<u8>, AssetError> {
        let mut bytes = vec![0; length];
        let file = &mut self.file.lock();
        file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut bytes)).map_err(
            |cause| {
                AssetError::new(
                    ErrorKind::Unreadable,
                    &self.name,
                    format!("the pack cannot be read: {cause}"),
                )
            },
        )?;
        Ok(bytes)
    }
}

/// Lays parts end to end, each after its length.
fn join(parts: &[&[u8]]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for part in parts {
        bytes.extend((part.len() as u32).to_le_bytes());
        bytes.extend_from_slice(part);
    }
    bytes
}

/// What [`join`] was given, unless that was not `N` parts.
fn sections<const N: usize>(mut bytes: &[u8]) -> Option<[&[u8]; N]> {
    let mut parts: [&[u8]; N] = [&[]; N];
    for part in &mut parts {
        let (length, rest) = bytes.split_first_chunk()?;
        (*part, bytes) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    }
    bytes.is_empty().then_some(parts)
}

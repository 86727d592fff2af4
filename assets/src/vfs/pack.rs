//! The pack file, which holds a whole project for shipping, and its reader. Any thread may read.
//!
//! ```text
//! header   "SCURRYPK", the version, and the checksum, start and length of the index
//! blobs    each stored once, with LZ4 where that pays
//! index    a record for each entry, and then all their paths
//! ```
//!
//! An entry is a path and an [`EntryKind`]. Numbers are little-endian. A CRC-32 covers every byte.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use bytemuck::{Pod, Zeroable};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::limits::MAX_FILE_BYTES;
use crate::path::{fold_case, split_fragment};

use crate::{AssetError, ErrorKind, version};

/// The pack that a project's folder may have.
pub const PACK_FILE: &str = "game.pack";

pub(crate) const MAGIC: [u8; 8] = *b"SCURRYPK";

/// The version that this build writes and reads. Packs are rebuilt, and never converted. Version 2
/// only adds to 1: a column of scenes for `"yawPitchRoll"`, a second set of texture coordinates,
/// the visibility, lights and cameras of a model's nodes, and all that animation needs.
pub(crate) const PACK_VERSION: u32 = 2;

/// A pack up to this size is checksummed whole when opened. Every blob is also checked when read.
const MAX_EAGER_CHECK_BYTES: u64 = 256 << 20;

/// The highest compression ratio that LZ4 can reach.
const MAX_LZ4_RATIO: u64 = 255;

const _: () = assert!(cfg!(target_endian = "little"), "packs are read as they lie in memory");

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Header {
    pub magic: [u8; 8],
    pub version: u32,
    pub index_checksum: u32,
    pub index_start: u64,
    pub index_length: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Blob {
    pub start: u64,
    /// The stored size. The blob is compressed if this is less than `length`.
    pub stored: u32,
    pub length: u32,
    pub checksum: u32,
    pub _unused: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Record {
    pub blob: Blob,
    pub kind: u32,
    /// The end of the entry's path in the index. The path starts where the previous record's ends.
    pub path_end: u32,
}

/// The form in which a pack stores a file, or a sub-resource of a model.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum EntryKind {
    /// The file's own bytes.
    Bytes,
    Scene,
    Mesh,
    Model,
    Material,
    Texture,
    /// A model's skeleton, skins and clips.
    Rig,
}

/// An open pack.
pub(crate) struct Pack {
    name: String,
    file: Mutex<File>,
    /// The kinds and blobs of each canonical path.
    entries: FxHashMap<String, Vec<(u32, Blob)>>,
    /// The canonical paths of the files, by their case-folded paths.
    spellings: FxHashMap<String, String>,
}

impl Pack {
    pub fn open(path: &Path) -> Result<Self, AssetError> {
        let name = path.display().to_string();
        if !path.is_file() {
            return Err(AssetError::new(ErrorKind::Unreadable, &name, "there is no such pack"));
        }
        let (size, file) = File::open(path)
            .and_then(|file| Ok((file.metadata()?.len(), file)))
            .map_err(|cause| unreadable(&name, &cause))?;
        let (entries, spellings) = Default::default();
        let mut pack = Self { name, file: Mutex::new(file), entries, spellings };
        let index = pack.read_index(size)?;
        let blobs = pack.add_entries(&index, size).ok_or_else(|| pack.damaged("its index"))?;
        if size <= MAX_EAGER_CHECK_BYTES {
            blobs.into_iter().try_for_each(|blob| pack.stored(blob, "a file in it").map(drop))?;
        }
        Ok(pack)
    }

    /// The canonical spelling of `path`, if the pack has any entry for it.
    pub fn find(&self, path: &str) -> Option<&str> {
        let exact = self.entries.get_key_value(path).map(|(known, _)| known);
        exact.or_else(|| self.spellings.get(&fold_case(path))).map(String::as_str)
    }

    pub fn files(&self) -> Vec<&str> {
        let is_file = |path: &&str| split_fragment(path).1.is_none();
        let mut files: Vec<_> = self.entries.keys().map(String::as_str).filter(is_file).collect();
        files.sort_unstable();
        files
    }

    /// The contents of an entry, if there is one.
    pub fn read(&self, path: &str, kind: EntryKind) -> Option<Result<Vec<u8>, AssetError>> {
        let &(_, blob) = self.entries.get(path)?.iter().find(|(it, _)| *it == kind as u32)?;
        Some(self.stored(blob, path).and_then(|stored| {
            if blob.stored == blob.length {
                return Ok(stored);
            }
            let whole = lz4_flex::decompress(&stored, blob.length as usize).ok();
            whole.filter(|it| it.len() == blob.length as usize).ok_or_else(|| self.damaged(path))
        }))
    }

    /// The error for a path that has no entry of the needed kind.
    pub fn missing_entry(&self, path: &str) -> AssetError {
        let message = format!("{} does not have this as that type of resource", self.name);
        AssetError::new(ErrorKind::Missing, path, message)
    }

    pub fn damaged(&self, part: &str) -> AssetError {
        let message = format!("the pack is damaged, in {part}; copy or make it again");
        AssetError::new(ErrorKind::Malformed, &self.name, message)
    }

    fn read_index(&self, size: u64) -> Result<Vec<u8>, AssetError> {
        let error = |why| AssetError::new(ErrorKind::Malformed, &self.name, why);
        let start = self.read_at(0, size.min(size_of::<Header>() as u64) as usize)?;
        if !start.starts_with(&MAGIC) {
            return Err(error("this is no pack, or its start is damaged".into()));
        }
        let header: Header =
            bytemuck::try_pod_read_unaligned(&start).map_err(|_| self.damaged("its header"))?;
        version::check(header.version, PACK_VERSION).map_err(error)?;
        if header.index_start.checked_add(header.index_length) != Some(size) {
            return Err(self.damaged("its length"));
        } else if header.version == 0 || header.index_length > MAX_FILE_BYTES {
            return Err(self.damaged("its header"));
        }
        let (start, length) = (header.index_start, header.index_length as u32);
        let checksum = header.index_checksum;
        self.stored(Blob { start, stored: length, length, checksum, _unused: 0 }, "its index")
    }

    /// Adds the entries of `index`, and returns their distinct blobs. `None` if it is inconsistent.
    fn add_entries(&mut self, index: &[u8], size: u64) -> Option<Vec<Blob>> {
        let [records, paths] = sections(index)?;
        let (records, paths) = (cast_to_vec(records)?, str::from_utf8(paths).ok()?);
        let (mut blobs, mut start) = (Vec::new(), 0);
        for Record { blob, kind, path_end } in records {
            let path = paths.get(std::mem::replace(&mut start, path_end as usize)..start)?;
            let most = MAX_FILE_BYTES.min(u64::from(blob.stored) * MAX_LZ4_RATIO);
            (blob.stored <= blob.length && u64::from(blob.length) <= most).then_some(())?;
            (blob.start.checked_add(blob.stored.into())? <= size).then_some(())?;
            let file = split_fragment(path).0;
            self.spellings.entry(fold_case(file)).or_insert_with(|| file.into());
            self.entries.entry(path.into()).or_default().push((kind, blob));
            blobs.push(blob);
        }
        blobs.sort_unstable_by_key(|blob| (blob.start, blob.stored));
        blobs.dedup();
        // Overlapping blobs would make checking a small pack take quadratic time.
        blobs.is_sorted_by(|a, b| a.start + u64::from(a.stored) <= b.start).then_some(blobs)
    }

    fn stored(&self, blob: Blob, part: &str) -> Result<Vec<u8>, AssetError> {
        let bytes = self.read_at(blob.start, blob.stored as usize)?;
        if crc32fast::hash(&bytes) == blob.checksum { Ok(bytes) } else { Err(self.damaged(part)) }
    }

    fn read_at(&self, start: u64, length: usize) -> Result<Vec<u8>, AssetError> {
        let mut bytes = vec![0; length];
        let file = &mut self.file.lock();
        file.seek(SeekFrom::Start(start))
            .and_then(|_| file.read_exact(&mut bytes))
            .map_err(|cause| unreadable(&self.name, &cause))?;
        Ok(bytes)
    }
}

fn unreadable(pack: &str, cause: &std::io::Error) -> AssetError {
    AssetError::new(ErrorKind::Unreadable, pack, format!("the pack cannot be read: {cause}"))
}

/// Concatenates `parts`, each after its length.
pub(crate) fn join(parts: &[&[u8]]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for part in parts {
        bytes.extend((part.len() as u32).to_le_bytes());
        bytes.extend_from_slice(part);
    }
    bytes
}

/// Undoes [`join`]. `None` unless `bytes` holds exactly `N` parts.
pub(crate) fn sections<const N: usize>(mut bytes: &[u8]) -> Option<[&[u8]; N]> {
    let mut parts: [&[u8]; N] = [&[]; N];
    for part in &mut parts {
        let (length, rest) = bytes.split_first_chunk()?;
        (*part, bytes) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    }
    bytes.is_empty().then_some(parts)
}

/// Copies unaligned `bytes` into values. `None` if the length is no multiple of a value's size.
pub(crate) fn cast_to_vec<T: Pod>(bytes: &[u8]) -> Option<Vec<T>> {
    bytes.len().is_multiple_of(size_of::<T>()).then(|| {
        let mut values = vec![T::zeroed(); bytes.len() / size_of::<T>()];
        bytemuck::cast_slice_mut(&mut values).copy_from_slice(bytes);
        values
    })
}

//! Reads a whole file on the calling thread, and refuses anything but a regular file of sane size.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::limits::MAX_FILE_BYTES;
use crate::{AssetError, ErrorKind};

/// Reads the regular file at `path`. Errors name the file as `shown_as`.
///
/// Folders, pipes, devices and files over 1 GiB are refused without being opened.
pub fn read_file(path: &Path, shown_as: &str) -> Result<Vec<u8>, AssetError> {
    let unreadable = |why: &str| AssetError::new(ErrorKind::Unreadable, shown_as, why);
    let failed = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => {
            AssetError::new(ErrorKind::Missing, shown_as, "there is no such file")
        }
        _ => unreadable(&format!("the file cannot be read: {error}")),
    };

    // Checked before opening, because opening a pipe blocks until it has a writer.
    let metadata = fs::metadata(path).map_err(failed)?;
    if metadata.is_dir() {
        return Err(unreadable("this is a folder, not a file"));
    }
    if !metadata.is_file() {
        return Err(unreadable("this is a pipe, a socket or a device, not a file"));
    }
    let size = metadata.len();
    check_size(size, shown_as)?;

    // Some kernel files claim to be empty and never end, so read only the stated size.
    let mut bytes = Vec::with_capacity(size as usize);
    File::open(path).and_then(|file| file.take(size).read_to_end(&mut bytes)).map_err(failed)?;
    Ok(bytes)
}

/// Refuses a file of more than [`MAX_FILE_BYTES`].
pub(crate) fn check_size(size: u64, file: &str) -> Result<(), AssetError> {
    if size <= MAX_FILE_BYTES {
        return Ok(());
    }
    let (size, limit) = (size.div_ceil(1 << 20), MAX_FILE_BYTES >> 20);
    let message = format!("the file has {size} MiB, and the limit is {limit} MiB");
    Err(AssetError::new(ErrorKind::Unreadable, file, message))
}

//! Overlay images that can be updated in part, such as a glyph atlas. Any thread may paint.
//!
//! A canvas keeps a CPU copy of its pixels, so a restarted backend can get them again.

use std::fmt;
use std::sync::{Arc, Weak};

use glam::UVec2;
use parking_lot::Mutex;

/// The largest texture side that every GPU supports.
const MAX_SIDE: u32 = 8192;

/// A paintable image for overlays, in sRGB with premultiplied alpha.
///
/// Only the painted region is uploaded, in the next frame that draws the canvas. Clones share their
/// pixels, and dropping the last clone also frees the GPU texture.
#[derive(Clone)]
pub struct Canvas(Arc<Pixels>);

pub(crate) struct Pixels {
    size: UVec2,
    paint: Mutex<Paint>,
}

struct Paint {
    rgba: Vec<[u8; 4]>,
    /// Counts the patches taken so far.
    version: u64,
    /// The corners of the region painted since the latest patch.
    dirty: Option<[UVec2; 2]>,
}

/// A rectangle of a canvas to upload.
pub(crate) struct Patch {
    pub canvas_size: UVec2,
    pub origin: UVec2,
    pub size: UVec2,
    pub rgba: Vec<[u8; 4]>,
}

/// Why a [`Canvas`] could not be made or painted on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CanvasError(String);

impl Canvas {
    /// A transparent canvas of `[width, height]` pixels, each from 1 to 8,192.
    pub fn new(size @ [width, height]: [u32; 2]) -> Result<Self, CanvasError> {
        if !size.iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(CanvasError(format!(
                "a canvas cannot be {width} x {height}: its sides are 1 to {MAX_SIDE} pixels"
            )));
        }
        let rgba = bytemuck::zeroed_vec((width * height) as usize);
        let paint = Mutex::new(Paint { rgba, version: 0, dirty: None });
        Ok(Self(Arc::new(Pixels { size: size.into(), paint })))
    }

    /// Its width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.0.size.into()
    }

    /// Replaces the rectangle with top left corner `origin`, by 8-bit RGBA rows from the top.
    pub fn paint(&self, origin: [u32; 2], size: [u32; 2], rgba: &[u8]) -> Result<(), CanvasError> {
        let (origin, size, whole) = (UVec2::from(origin), UVec2::from(size), self.0.size);
        let end = origin.saturating_add(size);
        if end.cmpgt(whole).any() {
            let cause = format!("{size} pixels at {origin} leave a canvas of {whole}");
            return Err(CanvasError(cause));
        }
        let (wanted, given) = (4 * size.element_product() as usize, rgba.len());
        if wanted != given {
            return Err(CanvasError(format!("{size} pixels take {wanted} bytes, not {given}")));
        }
        if given > 0 {
            let mut paint = self.0.paint.lock();
            for (y, row) in (origin.y..).zip(rgba.as_chunks().0.chunks(size.x as usize)) {
                paint.rgba[(y * whole.x + origin.x) as usize..][..row.len()].copy_from_slice(row);
            }
            let [least, greatest] = paint.dirty.unwrap_or([origin, end]);
            paint.dirty = Some([least.min(origin), greatest.max(end)]);
        }
        Ok(())
    }

    pub(crate) fn downgrade(&self) -> Weak<Pixels> {
        Arc::downgrade(&self.0)
    }

    /// The pixels that a backend at `version` lacks, if any. Brings `version` up to date.
    pub(crate) fn patch_since(&self, version: &mut Option<u64>) -> Option<Patch> {
        let canvas_size = self.0.size;
        let mut paint = self.0.paint.lock();
        let is_current = *version == Some(paint.version);
        let dirty = paint.dirty.take();
        paint.version += u64::from(dirty.is_some());
        *version = Some(paint.version);
        let [origin, end] = if is_current { dirty? } else { [UVec2::ZERO, canvas_size] };
        let size = end - origin;
        let mut rgba = Vec::with_capacity(size.element_product() as usize);
        for start in (origin.y..end.y).map(|y| (y * canvas_size.x + origin.x) as usize) {
            rgba.extend_from_slice(&paint.rgba[start..][..size.x as usize]);
        }
        Some(Patch { canvas_size, origin, size, rgba })
    }
}

impl fmt::Debug for Canvas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Canvas").field(&self.size()).finish()
    }
}

impl fmt::Display for CanvasError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for CanvasError {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_was_painted_is_sent_unless_some_was_missed() {
        let canvas = Canvas::new([8, 4]).unwrap();
        let (mut ours, mut theirs) = (None, None);
        let sent = |version: &mut Option<u64>| {
            canvas.patch_since(version).map(|patch| (patch.origin.into(), patch.size.into()))
        };
        let whole = Some(([0, 0], [8, 4]));
        assert_eq!([sent(&mut ours), sent(&mut theirs), sent(&mut ours)], [whole, whole, None]);
        canvas.paint([1, 1], [1, 1], &[9; 4]).unwrap();
        canvas.paint([3, 2], [2, 1], &[7; 8]).unwrap();
        let part = Some(([1, 1], [4, 2]));
        assert_eq!([sent(&mut ours), sent(&mut theirs), sent(&mut ours)], [part, whole, None]);
    }

    #[test]
    fn what_does_not_fit_is_refused() {
        assert!(Canvas::new([0, 4]).is_err() && Canvas::new([4, 8193]).is_err());
        let canvas = Canvas::new([8, 4]).unwrap();
        for (origin, size, len, cause) in [
            ([7, 0], [2, 1], 8, "leave a canvas of [8, 4]"),
            ([1, u32::MAX], [1, 2], 8, "leave a canvas"),
            ([0, 0], [2, 1], 7, "take 8 bytes, not 7"),
        ] {
            let error = canvas.paint(origin, size, &vec![0; len]).unwrap_err();
            assert!(error.to_string().contains(cause), "{error}");
        }
        assert_eq!(canvas.paint([8, 4], [0, 0], &[]), Ok(()));
    }
}

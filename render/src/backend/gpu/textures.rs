//! The textures and canvases on the device.
//!
//! A texture uploads its smallest mip level first, so it appears early and then sharpens.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use scurry_assets::{Texture, TextureFormat};

use super::color_texture::{ColorTexture, TextureViews};
use super::device::Gpu;
use crate::canvas::Patch;
use crate::resource::{TextureId, level_count, level_size};

/// A texture whose upload is in progress.
struct Upload {
    source: Arc<Texture>,
    /// The GPU texture, and the pixels in a format that the device supports. Made on first use.
    made: Option<(ColorTexture, Texture)>,
    /// How many of the largest mip levels are left out.
    skipped: u32,
    /// The incomplete mip levels, and the rows uploaded of the smallest of them.
    levels_left: u32,
    rows_done: u32,
    /// The source bytes uploaded so far.
    filled: usize,
    /// Whether the previous texture stays visible until this one is complete.
    replaces: bool,
}

impl Upload {
    /// Uploads whole rows up to byte `end`. Returns new views if more mip levels can be shown.
    fn fill(&mut self, gpu: &Gpu, end: usize) -> Option<TextureViews> {
        let (whole, format) = (self.source.size(), self.source.format());
        let skipped = self.skipped;
        let (texture, pixels) = self.made.get_or_insert_with(|| {
            let size = level_size(whole, skipped);
            let fits = gpu.has_bc && size.iter().all(|side| side.is_multiple_of(4));
            let pixels =
                if fits { Texture::clone(&self.source) } else { self.source.uncompressed() };
            (
                ColorTexture::new(gpu, device_format(pixels.format()), size, level_count(size)),
                pixels,
            )
        });
        let [block, stored_block] =
            [format, pixels.format()].map(|format| if format.is_compressed() { 4 } else { 1 });
        let levels_before = self.levels_left;
        while self.levels_left > skipped {
            let level = self.levels_left - 1;
            let [width, height] = level_size(whole, level);
            let row_len = format.byte_len([width, 1]);
            let rows_left = (height - self.rows_done).div_ceil(block);
            let rows = (end.saturating_sub(self.filled) / row_len).min(rows_left as usize);
            if rows == 0 {
                break;
            }
            let (top, bottom) = (self.rows_done, height.min(self.rows_done + rows as u32 * block));
            let [start, stop] = [top, bottom].map(|y| pixels.format().byte_len([width, y]));
            let size = [width, bottom - top].map(|it| it.next_multiple_of(stored_block));
            let bytes = pixels.levels().nth(level as usize)?;
            texture.write(gpu, level - skipped, [0, top], size, &bytes[start..stop]);
            self.filled += rows * row_len;
            self.rows_done = bottom % height;
            self.levels_left -= u32::from(bottom == height);
        }
        let base = self.levels_left - skipped;
        let is_shown = self.levels_left < levels_before && (base == 0 || !self.replaces);
        if base == 0 {
            self.levels_left = 0;
        }
        is_shown.then(|| texture.views(base, false))
    }
}

fn device_format(format: TextureFormat) -> wgpu::TextureFormat {
    match format {
        TextureFormat::Rgba16Float => wgpu::TextureFormat::Rgba16Float,
        TextureFormat::Bc1 => wgpu::TextureFormat::Bc1RgbaUnorm,
        TextureFormat::Bc3 => wgpu::TextureFormat::Bc3RgbaUnorm,
        TextureFormat::Bc5 => wgpu::TextureFormat::Bc5RgUnorm,
        TextureFormat::Bc7 => wgpu::TextureFormat::Bc7RgbaUnorm,
        _ => wgpu::TextureFormat::Rgba8Unorm,
    }
}

#[derive(Default)]
struct Entry {
    shown: Option<TextureViews>,
    /// A camera's output, which overrides `shown`.
    render_target: Option<TextureViews>,
    upload: Option<Upload>,
    /// Whether the source texture is HDR.
    is_hdr: bool,
    bytes: u64,
}

#[derive(Default)]
pub(super) struct Textures {
    entries: BTreeMap<TextureId, Entry>,
    /// The textures whose views have changed since the materials last rebound them.
    pub changed: BTreeSet<TextureId>,
}

impl Textures {
    pub fn get(&self, id: TextureId) -> Option<&TextureViews> {
        let entry = self.entries.get(&id)?;
        entry.render_target.as_ref().or(entry.shown.as_ref())
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn bytes(&self) -> u64 {
        self.entries.values().map(|entry| entry.bytes).sum()
    }

    /// Starts a texture's upload, leaving out the mip levels with a side above `limit`.
    pub fn begin_upload(&mut self, id: TextureId, source: &Arc<Texture>, limit: u32) {
        let sizes = (0..level_count(source.size())).map(|level| level_size(source.size(), level));
        let kept = sizes.filter(|size| size[0].max(size[1]) <= limit);
        let entry = self.entries.entry(id).or_default();
        self.changed.extend(entry.render_target.take().map(|_| id));
        entry.bytes = kept.clone().map(|size| source.format().byte_len(size) as u64).sum();
        entry.is_hdr = source.format() == TextureFormat::Rgba16Float;
        entry.upload = Some(Upload {
            source: source.clone(),
            made: None,
            skipped: level_count(source.size()) - kept.count() as u32,
            levels_left: level_count(source.size()),
            rows_done: 0,
            filled: 0,
            replaces: entry.shown.is_some(),
        });
    }

    /// Continues a texture's upload as far as byte `end`.
    pub fn fill(&mut self, gpu: &Gpu, id: TextureId, end: usize) {
        let Some(entry) = self.entries.get_mut(&id) else { return };
        if let Some(views) = entry.upload.as_mut().and_then(|upload| upload.fill(gpu, end)) {
            entry.shown = Some(views);
            entry.upload.take_if(|upload| upload.levels_left == 0);
            self.changed.insert(id);
        }
    }

    /// Finishes every upload, and tells whether there was any.
    pub fn fill_all(&mut self, gpu: &Gpu) -> bool {
        let waiting = self.entries.iter().filter(|(_, entry)| entry.upload.is_some());
        let waiting: Vec<TextureId> = waiting.map(|(&id, _)| id).collect();
        waiting.iter().for_each(|&id| self.fill(gpu, id, usize::MAX));
        !waiting.is_empty()
    }

    pub fn paint(&mut self, gpu: &Gpu, id: TextureId, patch: &Patch) {
        let (size, limit) = (patch.canvas_size, gpu.limits.max_texture_dimension_2d);
        if size.max_element() > limit {
            return log::error!(
                "a canvas of {size} is not drawn: the device allows {limit} a side"
            );
        }
        let entry = self.entries.entry(id).or_default();
        entry.bytes = 4 * u64::from(size.element_product());
        let make = || ColorTexture::new(gpu, wgpu::TextureFormat::Rgba8Unorm, size.into(), 1);
        let views = entry.shown.get_or_insert_with(|| make().views(0, true));
        let bytes = patch.rgba.as_flattened();
        views.texture().write(gpu, 0, patch.origin.into(), patch.size.into(), bytes);
    }

    pub fn is_hdr(&self, id: TextureId) -> bool {
        self.entries.get(&id).is_some_and(|entry| entry.is_hdr)
    }

    /// Gives a texture a render target of this size and format, for a camera's output.
    pub fn ensure_render_target(
        &mut self,
        gpu: &Gpu,
        id: TextureId,
        size: [u32; 2],
        format: wgpu::TextureFormat,
    ) {
        let render_target = &mut self.entries.entry(id).or_default().render_target;
        let shape = |it: &wgpu::Texture| ([it.width(), it.height()], it.format());
        if render_target.as_ref().map(|views| shape(views.raw.texture())) != Some((size, format)) {
            *render_target = Some(ColorTexture::new(gpu, format, size, 1).views(0, true));
            self.changed.insert(id);
        }
    }

    pub fn remove(&mut self, id: TextureId) {
        self.entries.remove(&id);
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }
}

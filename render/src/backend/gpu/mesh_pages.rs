//! The large buffers that meshes share, so that many meshes can be drawn with one binding.
//!
//! A page never grows or moves its contents, so no frame copies meshes that are already uploaded.
//! Each new page is larger than the last, up to a limit.
//!
//! Meshes with *extras*, which are a second set of texture coordinates or a deformation, have pages
//! of their own. Such a page has one more buffer, with an entry for each unit, so that the same base
//! vertex finds both. Other meshes pay nothing for it, and all are drawn with the same pipelines.

use bytemuck::{Pod, Zeroable};
use offset_allocator::{Allocation, Allocator};
use scurry_assets::Vertex;
use slab::Slab;

use super::device::Gpu;

/// Pages are divided in units of a vertex, so that a span's start is a base vertex.
const UNIT: u64 = size_of::<Vertex>() as u64;
/// The least and the greatest size of a shared page, in units: 5 MiB and 40 MiB.
const MIN_PAGE: u64 = 1 << 17;
const MAX_PAGE: u64 = 1 << 20;
/// A new page is this many times as large as all others together.
const GROWTH: u64 = 4;
/// A page has room for its meshes and the gaps between them if they average this many units.
const UNITS_PER_RANGE: u64 = 16;

/// What a vertex has besides its [`Vertex`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Extras {
    pub second_uv: [f32; 2],
    /// Its place among the [deformations](super::deformations).
    pub record: u32,
}

pub(super) const EXTRAS_BYTES: u64 = size_of::<Extras>() as u64;
/// The bytes before the first entry in [`Page::extras`].
const EXTRAS_HEADER: u64 = 8;

/// The part of a page that one mesh has. It must be given back with [`MeshPages::free`].
pub(super) struct Span {
    pub page: u32,
    /// `None` for a mesh that is so large that it has a page to itself.
    allocation: Option<Allocation>,
}

impl Span {
    /// The span's offset in its page, in vertices.
    pub fn base_vertex(&self) -> u32 {
        self.allocation.map_or(0, |allocation| allocation.offset)
    }

    /// The span's offset in its page, in bytes.
    pub fn offset(&self) -> u64 {
        u64::from(self.base_vertex()) * UNIT
    }
}

struct Page {
    buffer: wgpu::Buffer,
    has_extras: bool,
    /// That flag as a word, for the vertex shader. If it is set, an entry for each unit follows.
    extras: wgpu::Buffer,
    /// `None` if the page is one mesh's own.
    allocator: Option<Allocator>,
    spans: usize,
    /// The end of the furthest span so far, in bytes. wgpu clears whatever is bound and unwritten,
    /// so the rest of the page is left unbound.
    end: u64,
}

#[derive(Default)]
pub(super) struct MeshPages {
    pages: Slab<Page>,
}

impl MeshPages {
    pub fn bytes(&self) -> u64 {
        self.pages
            .iter()
            .map(|(_, page)| page.buffer.size() + page.extras.size() - EXTRAS_HEADER)
            .sum()
    }

    /// Finds room for `len` bytes, which must be above 0 and within the device's limit.
    pub fn allocate(&mut self, gpu: &Gpu, len: u64, has_extras: bool) -> Span {
        let units = len.div_ceil(UNIT);
        let span = if 2 * units > MAX_PAGE || !gpu.has_base_vertex {
            Span { page: self.add_page(gpu, len, None, has_extras), allocation: None }
        } else {
            self.allocate_shared(units as u32, has_extras).unwrap_or_else(|| {
                // The allocator rounds sizes, so a page of exactly `units` may not take them.
                let size = (GROWTH * self.bytes() / UNIT).max(2 * units).clamp(MIN_PAGE, MAX_PAGE);
                let ranges = size / UNITS_PER_RANGE;
                let allocator = Allocator::with_max_allocs(size as u32, ranges as u32);
                self.add_page(gpu, size * UNIT, Some(allocator), has_extras);
                self.allocate_shared(units as u32, has_extras)
                    .expect("a new page has room for its first mesh")
            })
        };
        let page = &mut self.pages[span.page as usize];
        page.spans += 1;
        page.end = page.end.max(span.offset() + len);
        span
    }

    fn allocate_shared(&mut self, units: u32, has_extras: bool) -> Option<Span> {
        let mut suitable = self.pages.iter_mut().filter(|(_, it)| it.has_extras == has_extras);
        suitable.find_map(|(number, page)| {
            let allocation = page.allocator.as_mut()?.allocate(units)?;
            Some(Span { page: number as u32, allocation: Some(allocation) })
        })
    }

    fn add_page(
        &mut self,
        gpu: &Gpu,
        bytes: u64,
        allocator: Option<Allocator>,
        has_extras: bool,
    ) -> u32 {
        let usage = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::INDEX;
        let buffer = gpu.buffer("meshes", bytes, usage);
        let entries = if has_extras { bytes / UNIT } else { 0 };
        let extras = gpu.buffer(
            "vertex extras",
            EXTRAS_HEADER + entries * EXTRAS_BYTES,
            wgpu::BufferUsages::VERTEX,
        );
        gpu.queue.write_buffer(&extras, 0, &u32::from(has_extras).to_ne_bytes());
        self.pages.insert(Page { buffer, has_extras, extras, allocator, spans: 0, end: 0 }) as u32
    }

    /// Frees a span, and drops empty pages. While any mesh is left, one empty page is kept: a mesh
    /// that is replaced in each frame may alternate between a full page and the next.
    pub fn free(&mut self, span: Span) {
        let page = &mut self.pages[span.page as usize];
        if let (Some(allocator), Some(allocation)) = (&mut page.allocator, span.allocation) {
            allocator.free(allocation);
        }
        page.spans -= 1;
        if page.spans == 0 {
            let mut wants_spare = self.pages.iter().any(|(_, page)| page.spans > 0);
            self.pages.retain(|_, page| {
                page.spans > 0 || (page.allocator.is_some() && std::mem::take(&mut wants_spare))
            });
        }
    }

    /// Writes bytes from `offset` within a span on.
    pub fn write(&self, gpu: &Gpu, span: &Span, offset: u64, bytes: &[u8]) {
        let buffer = &self.pages[span.page as usize].buffer;
        gpu.queue.write_buffer(buffer, span.offset() + offset, bytes);
    }

    /// Writes the extras of a span's vertices.
    pub fn write_extras(&self, gpu: &Gpu, span: &Span, extras: &[Extras]) {
        let start = EXTRAS_HEADER + u64::from(span.base_vertex()) * EXTRAS_BYTES;
        gpu.queue.write_buffer(
            &self.pages[span.page as usize].extras,
            start,
            bytemuck::cast_slice(extras),
        );
    }

    /// Binds a page as the index buffer, and as vertex buffers 0, 2 and 3.
    pub fn bind(&self, pass: &mut wgpu::RenderPass, page: u32) {
        let Page { buffer, has_extras, extras, end, .. } = &self.pages[page as usize];
        pass.set_vertex_buffer(0, buffer.slice(..*end));
        // Without extras, any buffer that is long enough will do: the shader ignores it.
        let entries = match has_extras {
            true => extras.slice(EXTRAS_HEADER..EXTRAS_HEADER + end / UNIT * EXTRAS_BYTES),
            false => buffer.slice(..*end),
        };
        pass.set_vertex_buffer(2, entries);
        pass.set_vertex_buffer(3, extras.slice(..EXTRAS_HEADER));
        pass.set_index_buffer(buffer.slice(..*end), wgpu::IndexFormat::Uint32);
    }
}

//! The meshes on the device. Each has a span of a shared page: its vertices, then its indices.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use offset_allocator::Allocation;
use scurry_assets::Part;

use super::deformations::Deformations;
use super::device::Gpu;
use super::mesh_pages::{Extras, MeshPages, Span};
use crate::resource::byte_len;
use crate::{MeshId, MeshSource};

/// A mesh that can be drawn. Its index ranges count from the start of its page.
pub(super) struct Mesh {
    pub span: Span,
    records: Option<Allocation>,
    indices: Range<u32>,
    parts: Box<[Range<u32>]>,
}

impl Mesh {
    fn new(source: &dyn MeshSource, span: Span, records: Option<Allocation>) -> Self {
        let offset = span.offset() + size_of_val(source.vertices()) as u64;
        let (first, len) =
            ((offset / size_of::<u32>() as u64) as u32, source.indices().len() as u32);
        let within = |Part { indices, .. }: &Part| {
            first + indices.start.min(len)..first + indices.end.min(len)
        };
        Self {
            span,
            records,
            indices: first..first + len,
            parts: source.parts().iter().map(within).collect(),
        }
    }

    /// The index range of a part, or of the whole mesh. An unknown part is empty.
    pub fn indices(&self, part: Option<u32>) -> Range<u32> {
        let of = |part| self.parts.get(part as usize).cloned().unwrap_or_default();
        part.map_or(self.indices.clone(), of)
    }
}

/// A mesh whose upload is in progress.
struct Upload {
    source: Arc<dyn MeshSource>,
    /// Allocated when the first bytes arrive.
    span: Option<Span>,
    filled: usize,
}

pub(super) struct Meshes {
    pub pages: MeshPages,
    pub deformations: Deformations,
    /// Every mesh, whether it can be drawn or not.
    ids: BTreeSet<MeshId>,
    /// Indexed by id.
    drawn: Vec<Option<Mesh>>,
    /// Each replaces its entry of `drawn` when complete.
    uploads: BTreeMap<MeshId, Upload>,
}

impl Meshes {
    pub fn new(gpu: &Gpu) -> Self {
        let (pages, ids, drawn, uploads) = Default::default();
        Self { pages, deformations: Deformations::new(gpu), ids, drawn, uploads }
    }

    pub fn get(&self, id: MeshId) -> Option<&Mesh> {
        self.drawn.get(id.index())?.as_ref()
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn is_uploading(&self) -> bool {
        !self.uploads.is_empty()
    }

    pub fn begin_upload(&mut self, gpu: &Gpu, id: MeshId, source: &Arc<dyn MeshSource>) {
        self.ids.insert(id);
        self.cancel_upload(id);
        let (len, limit) = (byte_len(&**source) as u64, gpu.limits.max_buffer_size);
        if len > limit {
            log::error!("a mesh of {len} bytes is not drawn: the graphics device allows {limit}");
        }
        if len > limit || source.vertices().is_empty() || source.indices().is_empty() {
            self.set_drawn(id, None);
        } else {
            self.uploads.insert(id, Upload { source: source.clone(), span: None, filled: 0 });
        }
    }

    /// Continues a mesh's upload as far as byte `end`.
    pub fn fill(&mut self, gpu: &Gpu, id: MeshId, end: usize) {
        let Some(Upload { source, span, mut filled }) = self.uploads.remove(&id) else { return };
        let vertices = bytemuck::cast_slice(source.vertices());
        let indices = bytemuck::cast_slice(source.indices());
        let has_extras = !source.second_uvs().is_empty() || source.deformation().is_some();
        let allocate =
            || self.pages.allocate(gpu, (vertices.len() + indices.len()) as u64, has_extras);
        let span = span.unwrap_or_else(allocate);
        for (start, part) in [(0, vertices), (vertices.len(), indices)] {
            let stop = end.min(start + part.len());
            if filled < stop {
                self.pages.write(gpu, &span, filled as u64, &part[filled - start..stop - start]);
                filled = stop;
            }
        }
        // The extras count toward the budget as well, but are written in one piece at the end.
        if end >= byte_len(&*source) {
            let records = has_extras.then(|| self.write_extras(gpu, &*source, &span)).flatten();
            self.set_drawn(id, Some(Mesh::new(&*source, span, records)));
        } else {
            self.uploads.insert(id, Upload { source, span: Some(span), filled });
        }
    }

    fn write_extras(
        &mut self,
        gpu: &Gpu,
        source: &dyn MeshSource,
        span: &Span,
    ) -> Option<Allocation> {
        let (vertices, second_uvs) = (source.vertices(), source.second_uvs());
        let added =
            source.deformation().and_then(|it| self.deformations.add(gpu, it, vertices.len()));
        let (records, places) = added.unzip();
        let extras = vertices.iter().enumerate().map(|(at, vertex)| Extras {
            second_uv: second_uvs.get(at).copied().unwrap_or(vertex.uv),
            record: places.as_ref().map_or(0, |places| places[at]),
        });
        self.pages.write_extras(gpu, span, &Vec::from_iter(extras));
        records
    }

    /// Finishes every upload, and tells whether there was any.
    pub fn fill_all(&mut self, gpu: &Gpu) -> bool {
        let any = self.is_uploading();
        while let Some((&id, _)) = self.uploads.first_key_value() {
            self.fill(gpu, id, usize::MAX);
        }
        any
    }

    pub fn remove(&mut self, id: MeshId) {
        self.ids.remove(&id);
        self.cancel_upload(id);
        self.set_drawn(id, None);
    }

    fn cancel_upload(&mut self, id: MeshId) {
        if let Some(span) = self.uploads.remove(&id).and_then(|upload| upload.span) {
            self.pages.free(span);
        }
    }

    fn set_drawn(&mut self, id: MeshId, mesh: Option<Mesh>) {
        self.drawn.resize_with(self.drawn.len().max(id.index() + 1), || None);
        if let Some(former) = std::mem::replace(&mut self.drawn[id.index()], mesh) {
            self.pages.free(former.span);
            former.records.into_iter().for_each(|records| self.deformations.free(records));
        }
    }
}

//! A view's draws, gathered into runs that need no change of state. A run is one multi-draw on a
//! device that has those, and otherwise a draw call for each mesh with nothing in between.
//!
//! wgpu is not asked to validate indirect draws, which would cost it a record for each draw and the
//! device a compute pass. So every range is kept within its buffer here: an index range comes from
//! its mesh's span, and an instance range is cut to the objects that were uploaded.

use std::ops::Range;

use wgpu::util::DrawIndexedIndirectArgs as DrawArgs;

use super::buffer::GrowingBuffer;
use super::device::Gpu;
use super::materials::Materials;
use super::meshes::Meshes;
use crate::MaterialId;
use crate::packet::Draw;

/// What a list is drawn for, which decides the draws that can share a run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ListKind {
    /// Adjacent draws of one material are regrouped by page.
    Opaque,
    /// Every draw keeps its place.
    Blended,
    /// As `Opaque`, but all materials that cast a solid shadow count as one.
    Shadow,
}

/// What a list's draws refer to.
#[derive(Clone, Copy)]
pub(super) struct DrawResources<'a> {
    pub gpu: &'a Gpu,
    pub meshes: &'a Meshes,
    pub materials: &'a Materials,
}

/// The part of a draw that selects its pipeline and bind groups.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct DrawState {
    pub material: MaterialId,
    pub mirrored: bool,
}

/// Draws of one state, whose meshes are in one page.
pub(super) struct Run {
    pub state: DrawState,
    pub page: u32,
    /// A range of [`DrawList::args`].
    draws: Range<usize>,
}

pub(super) struct DrawList {
    kind: ListKind,
    pub runs: Vec<Run>,
    args: Vec<DrawArgs>,
    /// The first `indirect_len` of `args`, on the device.
    indirect: GrowingBuffer,
    indirect_len: usize,
    /// The number of objects in the view's instance buffer.
    objects: u32,
    /// The packet's draws, kept only while a mesh is uploading.
    retained: Vec<Draw>,
    /// Indexed by page: the draws of the current state that are not yet in a run.
    open: Vec<Vec<DrawArgs>>,
    /// The pages that have such draws.
    open_pages: Vec<u32>,
}

impl DrawList {
    pub fn new(gpu: &Gpu, kind: ListKind) -> Self {
        let usage = if gpu.has_multi_draw {
            wgpu::BufferUsages::INDIRECT
        } else {
            wgpu::BufferUsages::empty()
        };
        Self {
            kind,
            runs: Vec::new(),
            args: Vec::new(),
            indirect: GrowingBuffer::new(gpu, "draws", usage),
            indirect_len: 0,
            objects: 0,
            retained: Vec::new(),
            open: Vec::new(),
            open_pages: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    pub fn is_blended(&self) -> bool {
        self.kind == ListKind::Blended
    }

    pub fn bytes(&self) -> u64 {
        self.indirect.size()
    }

    /// Replaces the list. The view's instance buffer holds `objects` objects.
    pub fn update(&mut self, resources: DrawResources, draws: &[Draw], objects: u32) {
        self.objects = objects;
        self.retained.clear();
        if resources.meshes.is_uploading() {
            self.retained.extend_from_slice(draws);
        }
        self.build(resources, draws);
    }

    /// Builds the list again, once the uploads that were pending at its update have finished.
    pub fn rebuild(&mut self, resources: DrawResources) {
        let draws = std::mem::take(&mut self.retained);
        self.build(resources, &draws);
    }

    fn build(&mut self, DrawResources { gpu, meshes, materials }: DrawResources, draws: &[Draw]) {
        self.runs.clear();
        self.args.clear();
        let (mut current, mut solid_caster) = (None, None);
        for alike in draws.chunk_by(|a, b| (a.material, a.mirrored) == (b.material, b.mirrored)) {
            let mut state = DrawState { material: alike[0].material, mirrored: alike[0].mirrored };
            let Some((material, _)) = materials.get(state.material) else { continue };
            if self.kind == ListKind::Shadow && material.casts_solid_shadow() {
                state = *solid_caster.get_or_insert(state);
            }
            if let Some(former) = current.replace(state).filter(|&former| former != state) {
                self.close_runs(former);
            }
            for draw in alike {
                let Some((page, args)) = self.args_of(meshes, draw) else { continue };
                // A two-sided mesh is blended in two draws, and no other may come between them.
                if self.kind == ListKind::Blended
                    && (material.desc.two_sided || self.open_pages != [page])
                {
                    self.close_runs(state);
                }
                self.add(page, args);
            }
        }
        current.into_iter().for_each(|last| self.close_runs(last));

        let pays = gpu.has_multi_draw && self.runs.len() < self.args.len();
        self.indirect_len = if pays { self.indirect.write(gpu, 0, &self.args) } else { 0 };
    }

    /// A draw's page and arguments, or `None` if it would draw nothing.
    fn args_of(&self, meshes: &Meshes, draw: &Draw) -> Option<(u32, DrawArgs)> {
        let mesh = meshes.get(draw.mesh)?;
        let indices = mesh.indices(draw.part);
        let objects = draw.objects.start..draw.objects.end.min(self.objects);
        if indices.is_empty() || objects.is_empty() {
            return None;
        }
        let args = DrawArgs {
            index_count: indices.end - indices.start,
            instance_count: objects.end - objects.start,
            first_index: indices.start,
            base_vertex: mesh.span.base_vertex() as i32,
            first_instance: objects.start,
        };
        Some((mesh.span.page, args))
    }

    fn add(&mut self, page: u32, args: DrawArgs) {
        if self.open.len() <= page as usize {
            self.open.resize_with(page as usize + 1, Vec::new);
        }
        let open = &mut self.open[page as usize];
        if open.is_empty() {
            self.open_pages.push(page);
        }
        open.push(args);
    }

    /// Makes a run of each page's open draws.
    fn close_runs(&mut self, state: DrawState) {
        for page in self.open_pages.drain(..) {
            let start = self.args.len();
            self.args.append(&mut self.open[page as usize]);
            self.runs.push(Run { state, page, draws: start..self.args.len() });
        }
    }

    /// Records one of the list's runs. Its state and page must be bound.
    pub fn record(&self, pass: &mut wgpu::RenderPass, Run { draws, .. }: &Run) {
        if draws.len() > 1 && draws.end <= self.indirect_len {
            let offset = (draws.start * size_of::<DrawArgs>()) as u64;
            return pass.multi_draw_indexed_indirect(&self.indirect, offset, draws.len() as u32);
        }
        for args in &self.args[draws.clone()] {
            let indices = args.first_index..args.first_index + args.index_count;
            let objects = args.first_instance..args.first_instance + args.instance_count;
            pass.draw_indexed(indices, args.base_vertex, objects);
        }
    }
}

//! The materials on the device. Their numbers share one uniform buffer, which is bound at another
//! offset for each, and one with maps has a group of its own for them.

use std::collections::BTreeMap;

use wgpu::BindingResource as Resource;

use super::buffer::GrowingBuffer;
use super::device::Gpu;
use super::shared::Shared;
use super::textures::{Textures, Views};
use crate::MaterialId;
use crate::material::{MaterialDesc, MaterialRow};

/// The alignment of a uniform's offset that every device accepts.
const STRIDE: u64 = 256;

pub(super) struct Material {
    pub desc: MaterialDesc,
    /// Of its row.
    pub offset: u32,
    /// None if it has no maps.
    group: Option<wgpu::BindGroup>,
}

pub(super) struct Materials {
    rows: GrowingBuffer,
    all: BTreeMap<MaterialId, Material>,
    /// Whether one with maps has no group yet.
    unbound: bool,
    /// The group of those with no maps.
    bare: wgpu::BindGroup,
}

impl Materials {
    pub fn new(gpu: &Gpu, shared: &Shared) -> Self {
        let desc: MaterialDesc = MaterialDesc::new(&Default::default(), [None; 4]);
        Self {
            rows: GrowingBuffer::new(gpu, "materials", wgpu::BufferUsages::UNIFORM),
            all: BTreeMap::new(),
            unbound: false,
            bare: bind(gpu, shared, &Textures::default(), &desc),
        }
    }

    /// One row, to be bound at a material's offset.
    pub fn binding(&self) -> Resource<'_> {
        Resource::Buffer(wgpu::BufferBinding {
            buffer: &self.rows,
            offset: 0,
            size: wgpu::BufferSize::new(size_of::<MaterialRow>() as u64),
        })
    }

    /// A material, and the group of its maps.
    pub fn get(&self, id: MaterialId) -> Option<(&Material, &wgpu::BindGroup)> {
        let material: &Material = self.all.get(&id)?;
        Some((material, material.group.as_ref().unwrap_or(&self.bare)))
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn bytes(&self) -> u64 {
        self.rows.size()
    }

    pub fn set(&mut self, gpu: &Gpu, id: MaterialId, desc: &MaterialDesc) {
        let offset: u64 = u64::from(id.0) * STRIDE;
        if self.rows.write(gpu, offset, &[desc.row]) == 1 {
            self.unbound |= desc.maps != [None; 4];
            let material = Material { desc: desc.clone(), offset: offset as u32, group: None };
            self.all.insert(id, material);
        }
    }

    /// Makes the groups of new materials, and of those whose textures have changed.
    pub fn bind_maps(&mut self, gpu: &Gpu, shared: &Shared, textures: &mut Textures) {
        if !std::mem::take(&mut self.unbound) && textures.changed.is_empty() {
            return;
        }
        for Material { desc, group, .. } in self.all.values_mut() {
            let mut maps = desc.maps.iter().flatten();
            if maps.any(|map| group.is_none() || textures.changed.contains(map)) {
                *group = Some(bind(gpu, shared, textures, desc));
            }
        }
        textures.changed.clear();
    }

    pub fn remove(&mut self, id: MaterialId) {
        self.all.remove(&id);
    }

    pub fn clear(&mut self) {
        self.all.clear();
    }
}

/// Group 2 of material.wgsl.
fn bind(gpu: &Gpu, shared: &Shared, textures: &Textures, desc: &MaterialDesc) -> wgpu::BindGroup {
    let stand_ins: [&Views; 4] = [&shared.white, &shared.black, &shared.flat, &shared.white];
    let [base, emissive, normal, surface]: [&Views; 4] = std::array::from_fn(|at: usize| {
        desc.maps[at].and_then(|map| textures.get(map)).unwrap_or(stand_ins[at])
    });
    let views = [&base.decoded, &emissive.decoded, &normal.raw, &surface.raw];
    let maps = (2..).zip(views.map(Resource::TextureView));
    let sampler: Resource = Resource::Sampler(shared.sampler(desc.sampling));
    gpu.bind_at(&shared.maps_layout, maps.chain([(1, sampler)]))
}

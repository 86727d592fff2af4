//! The materials on the GPU. Their parameters share one uniform buffer, bound at a dynamic offset.
//! A material with textures or a custom shader also has its own bind group.

use std::collections::BTreeMap;
use std::sync::Arc;

use wgpu::BindingResource as Resource;

use super::buffer::GrowingBuffer;
use super::device::Gpu;
use super::shared::Shared;
use super::textures::Textures;
use crate::MaterialId;
use crate::material::{MaterialClass, MaterialDesc, MaterialRow, NO_MAPS};
use crate::program::{Program, UNIFORM_BYTES};

/// A row, padded to the alignment of a uniform's offset that every device accepts.
const STRIDE: u64 = size_of::<MaterialRow>().next_multiple_of(256) as u64;

pub(super) struct Material {
    pub desc: MaterialDesc,
    /// The byte offset of the material's row.
    pub offset: u32,
    /// `None` if the material has neither textures nor a custom shader.
    group: Option<wgpu::BindGroup>,
}

impl Material {
    /// Whether the material's shadow is just that of its mesh, with no holes or displacement.
    pub fn casts_solid_shadow(&self) -> bool {
        use MaterialClass::{Blended, Glass, Masked};
        self.desc.program.is_none() && !matches!(self.desc.class, Masked | Glass | Blended)
    }
}

pub(super) struct Materials {
    rows: GrowingBuffer,
    all: BTreeMap<MaterialId, Material>,
    /// The uniform buffer of each material with a custom shader.
    uniforms: BTreeMap<MaterialId, wgpu::Buffer>,
    /// Whether some material may lack its bind group.
    unbound: bool,
    /// The bind group of materials that have none of their own.
    default_group: wgpu::BindGroup,
}

impl Materials {
    pub fn new(gpu: &Gpu, shared: &Shared) -> Self {
        let desc = MaterialDesc::new(&Default::default(), NO_MAPS);
        Self {
            rows: GrowingBuffer::new(gpu, "materials", wgpu::BufferUsages::UNIFORM),
            uniforms: BTreeMap::new(),
            all: BTreeMap::new(),
            unbound: false,
            default_group: bind(gpu, shared, &Textures::default(), &desc, None),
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

    /// A material, and the bind group of its textures.
    pub fn get(&self, id: MaterialId) -> Option<(&Material, &wgpu::BindGroup)> {
        let material = self.all.get(&id)?;
        Some((material, material.group.as_ref().unwrap_or(&self.default_group)))
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn bytes(&self) -> u64 {
        self.rows.size()
    }

    pub fn set(&mut self, gpu: &Gpu, id: MaterialId, desc: &MaterialDesc) {
        let offset = u64::from(id.0) * STRIDE;
        if self.rows.write(gpu, offset, &[desc.row]) == 1 {
            self.unbound |= desc.maps != NO_MAPS || desc.program.is_some();
            if desc.program.is_some() {
                let new =
                    || gpu.buffer("uniforms", UNIFORM_BYTES as u64, wgpu::BufferUsages::UNIFORM);
                self.uniforms.entry(id).or_insert_with(new);
            } else {
                self.uniforms.remove(&id);
            }
            let material = Material { desc: desc.clone(), offset: offset as u32, group: None };
            self.all.insert(id, material);
        }
    }

    /// Creates bind groups for new materials, and for materials whose textures have changed.
    pub fn bind_maps(&mut self, gpu: &Gpu, shared: &Shared, textures: &mut Textures) {
        if !std::mem::take(&mut self.unbound) && textures.changed.is_empty() {
            return;
        }
        for (id, Material { desc, group, .. }) in &mut self.all {
            let mut maps = desc.maps.iter().flatten();
            let is_new = group.is_none() && (desc.maps != NO_MAPS || desc.program.is_some());
            if is_new || maps.any(|map| textures.changed.contains(map)) {
                *group = Some(bind(gpu, shared, textures, desc, self.uniforms.get(id)));
            }
        }
        textures.changed.clear();
    }

    /// The shader of each material that has one.
    pub fn programs(&self) -> impl Iterator<Item = &Arc<Program>> {
        self.uniforms.keys().filter_map(|id| self.all[id].desc.program.as_ref())
    }

    /// Writes the custom shaders' uniforms for a frame. `fill` is given each material's own values.
    pub fn fill_uniforms(
        &self,
        gpu: &Gpu,
        fill: impl Fn(&Program, &BTreeMap<String, Vec<f32>>) -> [u8; UNIFORM_BYTES],
    ) {
        for (id, buffer) in &self.uniforms {
            if let MaterialDesc { program: Some(program), uniforms: values, .. } =
                &self.all[id].desc
            {
                gpu.queue.write_buffer(buffer, 0, &fill(program, values));
            }
        }
    }

    pub fn remove(&mut self, id: MaterialId) {
        self.all.remove(&id);
        self.uniforms.remove(&id);
    }

    pub fn clear(&mut self) {
        self.all.clear();
        self.uniforms.clear();
    }
}

/// Group 2 of material.wgsl.
fn bind(
    gpu: &Gpu,
    shared: &Shared,
    textures: &Textures,
    desc: &MaterialDesc,
    uniforms: Option<&wgpu::Buffer>,
) -> wgpu::BindGroup {
    let Shared { white, black, flat, .. } = shared;
    let placeholders = [white, black, flat, white, white, white];
    let [base, emissive, normal, surface, specular, transmission] = std::array::from_fn(|at| {
        desc.maps[at].and_then(|map| textures.get(map)).unwrap_or(placeholders[at])
    });
    let shared_maps = [&base.decoded, &emissive.decoded, &normal.raw, &surface.raw];
    let views =
        [&shared_maps[..], &[&specular.decoded, &transmission.raw], &shared_maps, &[&surface.raw]]
            .concat();
    let maps = (2..).zip(views.into_iter().map(Resource::TextureView));
    let sampler = |sampling| Resource::Sampler(shared.sampler(sampling));
    let samplers = (13..).zip(desc.map_samplings.map(sampler));
    // Without a custom shader nothing reads the uniforms, so any buffer will do.
    let uniforms = uniforms.unwrap_or(&shared.empty.sky).as_entire_binding();
    gpu.bind_at(
        &shared.maps_layout,
        maps.chain(samplers).chain([(0, uniforms), (1, sampler(desc.sampling))]),
    )
}

//! Keeps the bind groups of one frame for the next, since passes bind the same resources each time.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use wgpu::BindingResource as Resource;

use super::device::Gpu;

/// A resource that a bind group's key owns, so that its identity is not reused.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Bound {
    Buffer(wgpu::Buffer, u64, Option<wgpu::BufferSize>),
    Sampler(wgpu::Sampler),
    Texture(wgpu::TextureView),
}

impl Bound {
    fn new(resource: Resource) -> Self {
        match resource {
            Resource::Buffer(it) => Self::Buffer(it.buffer.clone(), it.offset, it.size),
            Resource::Sampler(sampler) => Self::Sampler(sampler.clone()),
            Resource::TextureView(view) => Self::Texture(view.clone()),
            _ => panic!("a pass binds only single buffers, samplers and textures"),
        }
    }

    fn resource(&self) -> Resource<'_> {
        match *self {
            Self::Buffer(ref buffer, offset, size) => {
                Resource::Buffer(wgpu::BufferBinding { buffer, offset, size })
            }
            Self::Sampler(ref sampler) => Resource::Sampler(sampler),
            Self::Texture(ref view) => Resource::TextureView(view),
        }
    }
}

struct Cached {
    group: wgpu::BindGroup,
    /// Whether the group has been asked for since the last sweep.
    is_used: bool,
}

/// A layout, and the resource at each binding number.
type Key = (wgpu::BindGroupLayout, Vec<(u32, Bound)>);

#[derive(Default)]
pub(super) struct BindGroupCache(RefCell<FxHashMap<Key, Cached>>);

impl BindGroupCache {
    /// The group that binds each resource to its number.
    pub fn get<'a>(
        &self,
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = (u32, Resource<'a>)>,
    ) -> wgpu::BindGroup {
        let bound = resources.into_iter().map(|(number, resource)| (number, Bound::new(resource)));
        let create = |(layout, bound): &Key| {
            let resources = bound.iter().map(|(number, bound)| (*number, bound.resource()));
            Cached { group: gpu.bind_at(layout, resources), is_used: true }
        };
        let mut groups = self.0.borrow_mut();
        let cached = groups.entry((layout.clone(), bound.collect())).or_insert_with_key(create);
        cached.is_used = true;
        cached.group.clone()
    }

    /// Drops the groups that were not asked for since the last sweep, and so frees their resources.
    pub fn sweep(&mut self) {
        self.0.get_mut().retain(|_, cached| std::mem::take(&mut cached.is_used));
    }
}

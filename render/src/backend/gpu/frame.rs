//! The context in which a pass draws: the scene, earlier passes' outputs, and dispatch helpers.

use wgpu::{BindingResource as Resource, TextureView};

use super::arena::UniformArena;
use super::bind_groups::BindGroupCache;
use super::device::{Gpu, texture_desc};
use super::pipeline::{Compute, Fullscreen, Input, Pipeline};
use super::scene::Scene;
use super::shared::Shared;
use super::target::Target;
use super::timer::Timer;
use super::views::{GpuView, GpuViewDraws, ViewId};
use crate::Settings;

/// The outputs of the passes so far. A pass owns its textures, and publishes them here in each
/// frame. screen.wgsl and sky.wgsl describe the contents.
#[derive(Clone)]
pub(super) struct PassResources {
    pub picture: TextureView,
    pub depth: TextureView,
    pub albedo: TextureView,
    pub normal: TextureView,
    pub specular: TextureView,
    pub emissive: TextureView,
    pub occlusion: TextureView,
    pub shadow_depths: TextureView,
    /// A storage buffer that starts with an `f32`.
    pub exposure: wgpu::Buffer,
    /// A uniform buffer.
    pub sky: wgpu::Buffer,
    pub sky_view: TextureView,
    pub sky_blurred: TextureView,
    pub sky_aerial: TextureView,
}

impl PassResources {
    fn named(&self, name: &str) -> Option<Input<'_>> {
        Some(match name {
            "picture" => Input::Texture(&self.picture),
            "depth_map" => Input::Texture(&self.depth),
            "albedo_map" => Input::Texture(&self.albedo),
            "normal_map" => Input::Texture(&self.normal),
            "specular_map" => Input::Texture(&self.specular),
            "emissive_map" => Input::Texture(&self.emissive),
            "occlusion_map" => Input::Texture(&self.occlusion),
            "auto_exposure" => Input::Buffer(&self.exposure),
            _ => return None,
        })
    }
}

/// Where the running pass writes its colour output.
pub(super) enum Destination<'a> {
    /// To whichever of the two targets is not the current input.
    Between(&'a mut [Target; 2]),
    /// To the window, or to the capture texture.
    Output(&'a TextureView),
}

pub(super) struct Frame<'a> {
    pub gpu: &'a Gpu,
    pub shared: &'a Shared,
    pub scene: &'a Scene,
    pub view: &'a GpuView,
    /// Names the view from frame to frame. A view in front goes by the one behind it.
    pub view_id: ViewId,
    pub settings: &'a Settings,
    /// The output's size in pixels.
    pub size: [u32; 2],
    /// The real seconds since the frame before. 0 if the frame is drawn a second time.
    pub dt: f32,
    /// Whether this is the first frame, in which temporal effects start fully adapted.
    pub fresh: bool,
    /// Whether to wait for a custom shader's pipelines, rather than draw without the shader.
    pub may_wait: bool,
    pub resources: &'a mut PassResources,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub destination: Destination<'a>,
    pub arena: &'a mut UniformArena,
    pub groups: &'a BindGroupCache,
    pub timer: &'a mut Timer,
}

/// A colour target that is cleared to a colour, or kept.
pub(super) fn attach(
    view: &TextureView,
    clear: Option<wgpu::Color>,
) -> Option<wgpu::RenderPassColorAttachment<'_>> {
    let load = clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear);
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
}

/// A depth target that is cleared, or kept.
pub(super) fn attach_depth(
    view: &TextureView,
    clear: bool,
) -> Option<wgpu::RenderPassDepthStencilAttachment<'_>> {
    let load = if clear { wgpu::LoadOp::Clear(0.0) } else { wgpu::LoadOp::Load };
    let store = wgpu::StoreOp::Store;
    let depth_ops = Some(wgpu::Operations { load, store });
    Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None })
}

impl Frame<'_> {
    /// Runs a post-processing pipeline, which reads the colour buffer as `picture` and replaces it.
    pub fn filter(&mut self, pipeline: &Fullscreen, inputs: &[(&str, Input)]) {
        let next = self.next_picture();
        self.fullscreen(pipeline, &next, inputs);
        self.resources.picture = next;
    }

    /// The next colour target. The caller fills it, and stores it in `resources.picture`.
    pub fn next_picture(&mut self) -> TextureView {
        match &mut self.destination {
            Destination::Output(output) => (*output).clone(),
            Destination::Between([first, second]) => {
                let first = first.sized(self.gpu, self.size);
                let is_taken = *first == self.resources.picture;
                if is_taken { second.sized(self.gpu, self.size) } else { first }.clone()
            }
        }
    }

    /// Draws a fullscreen triangle. Inputs that are not given come from `resources`, by name.
    pub fn fullscreen(
        &mut self,
        pipeline: &Fullscreen,
        target: &TextureView,
        inputs: &[(&str, Input)],
    ) {
        let mut pass = self.begin(&[attach(target, Some(wgpu::Color::BLACK))], None);
        self.set_pipeline(&mut pass, pipeline, inputs);
        pass.draw(0..3, 0..1);
    }

    /// Sets a pipeline and its bind groups on a render pass.
    pub fn set_pipeline(
        &mut self,
        pass: &mut wgpu::RenderPass,
        pipeline: &Fullscreen,
        inputs: &[(&str, Input)],
    ) {
        pass.set_pipeline(&pipeline.raw);
        pass.set_bind_group(0, &self.view_group(&self.view.culled), &[]);
        if pipeline.shades {
            pass.set_bind_group(1, &self.shading_group(), &[]);
        }
        pass.set_bind_group(2, &self.input_group(pipeline, inputs), &[]);
    }

    /// Dispatches a pipeline with 8 x 8 workgroups over every texel of `result` or `volume`.
    pub fn fill<const N: usize>(
        &mut self,
        pipeline: &Compute,
        result: &TextureView,
        inputs: &[(&str, Input); N],
    ) {
        let size @ wgpu::Extent3d { width, height, depth_or_array_layers: depth } =
            result.texture().size();
        let layers = (depth > 1 && self.gpu.is_opengl).then(|| {
            let usage = wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_SRC;
            let desc = texture_desc(result.texture().format(), [width, height, depth], usage);
            self.gpu.device.create_texture(&desc).create_view(&Default::default())
        });
        let name = if depth > 1 { "volume" } else { "result" };
        let mut all = [(name, Input::Texture(layers.as_ref().unwrap_or(result))); 9];
        all[1] = ("volume_depth", Input::data(&depth));
        all[2..][..N].copy_from_slice(inputs);
        self.compute(pipeline, [width.div_ceil(8), height.div_ceil(8), depth], &all);

        let Some(layers) = &layers else { return };
        for z in 0..depth {
            let [from, to] = [layers, result].map(|view| wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: 0, y: 0, z },
                ..view.texture().as_image_copy()
            });
            let slice = wgpu::Extent3d { depth_or_array_layers: 1, ..size };
            self.encoder.copy_texture_to_texture(from, to, slice);
        }
    }

    /// Dispatches `[x, y, z]` workgroups. Inputs that are not given come from `resources`, by name.
    pub fn compute(&mut self, pipeline: &Compute, [x, y, z]: [u32; 3], inputs: &[(&str, Input)]) {
        let groups = [self.view_group(&self.view.culled), self.input_group(pipeline, inputs)];
        let timestamp_writes =
            self.timer.span().map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(first),
                end_of_pass_write_index: Some(first + 1),
            });
        let descriptor = wgpu::ComputePassDescriptor { label: None, timestamp_writes };
        let mut pass = self.encoder.begin_compute_pass(&descriptor);
        pass.set_pipeline(&pipeline.raw);
        pass.set_bind_group(0, &groups[0], &[]);
        pass.set_bind_group(2, &groups[1], &[]);
        pass.dispatch_workgroups(x, y, z);
    }

    /// Starts a timed render pass, which must be dropped before the next one starts.
    pub fn begin(
        &mut self,
        color_attachments: &[Option<wgpu::RenderPassColorAttachment>],
        depth_stencil_attachment: Option<wgpu::RenderPassDepthStencilAttachment>,
    ) -> wgpu::RenderPass<'static> {
        let timestamp_writes =
            self.timer.span().map(|(query_set, first)| wgpu::RenderPassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(first),
                end_of_pass_write_index: Some(first + 1),
            });
        let descriptor = wgpu::RenderPassDescriptor {
            color_attachments,
            depth_stencil_attachment,
            timestamp_writes,
            ..Default::default()
        };
        self.encoder.begin_render_pass(&descriptor).forget_lifetime()
    }

    pub fn view_group(&self, culled: &GpuViewDraws) -> wgpu::BindGroup {
        let resources = [
            culled.frame.as_entire_binding(),
            Resource::Sampler(&self.shared.linear_sampler),
            Resource::Sampler(&self.shared.nearest_sampler),
            self.scene.transforms.binding(),
            self.scene.looks.binding(),
            self.scene.transients.as_entire_binding(),
            self.scene.poses.by_slot.binding(),
            self.scene.poses.rows.as_entire_binding(),
            self.scene.meshes.deformations.records.as_entire_binding(),
        ];
        self.groups.get(self.gpu, &self.shared.view_layout, (0..).zip(resources))
    }

    pub fn shading_group(&self) -> wgpu::BindGroup {
        let Self { view, resources, .. } = self;
        let entries = [
            (0, view.lights.rows.as_entire_binding()),
            (1, view.lights.clusters.as_entire_binding()),
            (2, view.shadow_rows.as_entire_binding()),
            (3, Resource::TextureView(&resources.shadow_depths)),
            (4, Resource::Sampler(&self.shared.shadow_sampler)),
            (8, resources.sky.as_entire_binding()),
            (9, Resource::TextureView(&resources.sky_view)),
            (10, Resource::TextureView(&resources.sky_blurred)),
            (11, Resource::TextureView(&resources.sky_aerial)),
        ];
        self.groups.get(self.gpu, &self.shared.shading_layout, entries)
    }

    fn input_group<P>(
        &mut self,
        pipeline: &Pipeline<P>,
        given: &[(&str, Input)],
    ) -> wgpu::BindGroup {
        let find = |name| {
            let own = given.iter().find(|(known, _)| *known == name);
            (own.map(|&(_, input)| input).or_else(|| self.resources.named(name)))
                .unwrap_or_else(|| panic!("a pipeline was not given its input {name}"))
        };
        let placed: Vec<Option<(wgpu::Buffer, u64, u64)>> = (pipeline.inputs.iter())
            .map(|(name, _)| match find(name) {
                Input::Data(data) => Some(self.arena.push(self.gpu, data)),
                _ => None,
            })
            .collect();
        let entries =
            pipeline.inputs.iter().zip(&placed).filter_map(|((name, binding), placed)| {
                let resource = match find(name) {
                    Input::Texture(view) => Resource::TextureView(view),
                    Input::Buffer(buffer) => buffer.as_entire_binding(),
                    Input::Sampler(sampler) => Resource::Sampler(sampler),
                    Input::Data(_) => {
                        let &(ref buffer, offset, size) = placed.as_ref()?;
                        let size = wgpu::BufferSize::new(size);
                        Resource::Buffer(wgpu::BufferBinding { buffer, offset, size })
                    }
                };
                Some((*binding, resource))
            });
        self.groups.get(self.gpu, &pipeline.layout, entries)
    }
}

//! The GPU side of a pass list: builds each pass, and draws a frame's views through them.

use std::ops::Range;

use super::arena::UniformArena;
use super::bind_groups::BindGroupCache;
use super::device::Gpu;
use super::frame::{Destination, Frame, attach};
use super::passes::{self, GpuPass};
use super::scene::Scene;
use super::setup::{PassFeatures, Setup};
use super::shared::Shared;
use super::target::{HDR, Target};
use super::textures::TextureViews;
use super::timer::Timer;
use super::views::GpuView;
use crate::resource::TextureId;
use crate::{Pass, PassList, Settings};

pub(super) struct PassChain {
    list: PassList,
    features: PassFeatures,
    /// The list's passes, followed by the final passes that every list gets.
    passes: Vec<GpuPass>,
    /// Ping-pong colour targets, in HDR and in the output's format.
    hdr: [Target; 2],
    ldr: [Target; 2],
    /// The intermediate target of render-to-texture cameras.
    camera_target: Target,
    arena: UniformArena,
    groups: BindGroupCache,
    timer: Timer,
    /// True until the first real frame is drawn.
    pub fresh: bool,
    /// Whether frames go to a window, so that none may wait for a pipeline.
    pub is_live: bool,
}

/// One view of a frame, and its output.
struct ViewContext<'a> {
    gpu: &'a Gpu,
    shared: &'a Shared,
    scene: &'a Scene,
    view: &'a GpuView,
    output: wgpu::TextureView,
    /// `None` for the main view.
    target: Option<TextureId>,
    dt: Option<f32>,
}

/// Whether the colour buffer is still HDR after the pass at this index.
fn outputs_hdr(list: &PassList, at: usize) -> bool {
    list[at + 1..].contains(&Pass::ToneMapping)
}

fn replaces_picture(pass: &Pass) -> bool {
    pass.io().writes.iter().any(|resource| resource.is_color())
}

fn lights_objects(pass: &Pass) -> bool {
    matches!(pass, Pass::Forward | Pass::Lighting | Pass::Transparent)
}

impl PassChain {
    /// Builds every pipeline that the settings need, for an output of this format. Reuses the
    /// passes of `former` that would be built identically.
    pub fn new(
        gpu: &Gpu,
        shared: &Shared,
        settings: &Settings,
        output: wgpu::TextureFormat,
        former: Option<Self>,
    ) -> Self {
        let (list, features) = (&settings.passes, PassFeatures::of(settings));
        let setup = Setup { gpu, shared, list: features, name: "ending", format: output };
        let mut reusable = Vec::new();
        let final_passes = match former.filter(|it| it.features == features) {
            Some(Self { list, mut passes, .. }) => {
                let built = passes.drain(..list.len()).enumerate();
                reusable
                    .extend(built.map(|(at, it)| (list[at].clone(), outputs_hdr(&list, at), it)));
                passes
            }
            None => passes::build_final_passes(&setup),
        };
        let build = |(at, pass)| {
            let is_hdr = outputs_hdr(list, at);
            let format = if is_hdr { HDR } else { output };
            match reusable.iter().position(|spare| (&spare.0, spare.1) == (pass, is_hdr)) {
                Some(found) => reusable.swap_remove(found).2,
                None => passes::build(pass, &Setup { name: pass.name(), format, ..setup }),
            }
        };
        Self {
            list: list.clone(),
            features,
            passes: list.iter().enumerate().map(build).chain(final_passes).collect(),
            hdr: [HDR; 2].map(Target::new),
            ldr: [output; 2].map(Target::new),
            camera_target: Target::new(output),
            arena: UniformArena::default(),
            groups: BindGroupCache::default(),
            timer: Timer::new(gpu, list.len()),
            fresh: true,
            is_live: false,
        }
    }

    /// Whether the chain has the pipelines for these settings.
    pub fn matches(&self, settings: &Settings) -> bool {
        self.list == settings.passes && self.features == PassFeatures::of(settings)
    }

    /// Draws a scene into `output`. With a `dt` the frame is new, and is timed. The device must
    /// have finished all frames but the latest.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        shared: &Shared,
        scene: &Scene,
        output: &wgpu::TextureView,
        dt: Option<f32>,
    ) -> wgpu::SubmissionIndex {
        self.timer.collect(gpu, &self.list);
        gpu.frames.update(|count| count + 1);
        gpu.submit(|encoder| {
            let context =
                |view, output, target| ViewContext { gpu, shared, scene, view, output, target, dt };
            for (id, view) in scene.cameras.iter() {
                let Some(TextureViews { raw, .. }) = scene.textures.get(*id) else { continue };
                let target = raw.texture();
                // Drawn to an intermediate texture, since a camera may see its own target.
                let output =
                    self.camera_target.sized(gpu, [target.width(), target.height()]).clone();
                // Overlays go only to the window, and an HDR target skips post-processing.
                let count = match target.format() {
                    HDR => self.list.iter().rposition(lights_objects).map_or(0, |at| at + 1),
                    _ => self.passes.len() - 1,
                };
                let picture = self.draw_view(&context(view, output, Some(*id)), 0..count, encoder);
                let (from, to) = (picture.texture().as_image_copy(), target.as_image_copy());
                encoder.copy_texture_to_texture(from, to, target.size());
            }
            let all = self.passes.len();
            if scene.overlays_only {
                let color_attachments = &[attach(output, Some(wgpu::Color::BLACK))];
                encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                    color_attachments,
                    ..Default::default()
                });
            }
            let passes = if scene.overlays_only { all - 1..all } else { 0..all };
            self.draw_view(&context(&scene.main, output.clone(), None), passes, encoder);
            self.fresh = false;
            self.timer.end_frame(encoder);
            self.arena.flush(gpu);
            self.groups.sweep();
        })
    }

    /// Runs a range of the passes, and returns the resulting colour buffer.
    fn draw_view(
        &mut self,
        context: &ViewContext,
        passes: Range<usize>,
        encoder: &mut wgpu::CommandEncoder,
    ) -> wgpu::TextureView {
        let &ViewContext { gpu, shared, scene, view, ref output, target, dt } = context;
        let mut resources = shared.empty.clone();
        let last = self.list.iter().rposition(replaces_picture);
        for (at, pass) in self.passes[..passes.end].iter_mut().enumerate().skip(passes.start) {
            self.timer.owner = dt.map(|_| at);
            pass(&mut Frame {
                gpu,
                shared,
                scene,
                view,
                settings: &scene.settings,
                size: [output.texture().width(), output.texture().height()],
                target,
                dt: dt.unwrap_or(0.0),
                fresh: self.fresh,
                may_wait: self.fresh || !self.is_live || dt.is_none(),
                resources: &mut resources,
                encoder,
                destination: match at {
                    _ if Some(at) >= last => Destination::Output(output),
                    _ if outputs_hdr(&self.list, at) => Destination::Between(&mut self.hdr),
                    _ => Destination::Between(&mut self.ldr),
                },
                arena: &mut self.arena,
                groups: &self.groups,
                timer: &mut self.timer,
            });
        }
        resources.picture
    }

    /// Each pass's name, and its mean GPU time in milliseconds.
    pub fn times(&self) -> Vec<(String, f64)> {
        let names = self.list.iter().map(|pass| pass.name().to_owned());
        names.zip(self.timer.means()).collect()
    }
}

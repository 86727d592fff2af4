//! The GPU side of a pass list: builds each pass, and draws a frame's views through them.

use super::arena::UniformArena;
use super::bind_groups::BindGroupCache;
use super::device::{Gpu, try_build};
use super::frame::{Destination, Frame, PassResources, attach};
use super::passes::{self, GpuPass};
use super::scene::Scene;
use super::setup::{PassFeatures, Setup};
use super::shared::Shared;
use super::target::{HDR, Target};
use super::timer::Timer;
use super::views::{GpuView, ViewId};
use crate::{Pass, PassList, Settings};

pub(super) struct PassChain {
    list: PassList,
    features: PassFeatures,
    /// The list's passes, followed by the final passes that every list gets.
    passes: Vec<GpuPass>,
    particles: GpuPass,
    inset: GpuPass,
    stretch: GpuPass,
    /// Ping-pong colour targets, in HDR and in the output's format.
    hdr: [Target; 2],
    ldr: [Target; 2],
    /// The intermediate target of render-to-texture cameras, of a stretched view, and of insets.
    camera_target: Target,
    small_target: Target,
    inset_target: Target,
    arena: UniformArena,
    groups: BindGroupCache,
    timer: Timer,
    /// True until the first real frame is drawn.
    pub fresh: bool,
    /// Whether frames go to a window, so that none may wait for a pipeline.
    pub is_live: bool,
}

/// A pass that the device cannot build.
pub(super) struct Refusal {
    pub pass: Pass,
    pub cause: wgpu::Error,
}

/// One view of a frame, and its output.
#[derive(Clone, Copy)]
struct ViewContext<'a> {
    gpu: &'a Gpu,
    shared: &'a Shared,
    scene: &'a Scene,
    view: &'a GpuView,
    view_id: ViewId,
    output: &'a wgpu::TextureView,
    dt: Option<f32>,
}

/// What a chain can run for a view.
#[derive(Clone, Copy)]
enum Step {
    /// The pass at this index.
    Pass(usize),
    Particles,
    Inset,
    Stretch,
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

fn clear(output: &wgpu::TextureView, encoder: &mut wgpu::CommandEncoder) {
    let color_attachments = &[attach(output, Some(wgpu::Color::BLACK))];
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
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
    ) -> Result<Self, Refusal> {
        let (list, features) = (&settings.passes, PassFeatures::of(gpu, settings));
        let setup = Setup { gpu, shared, list: features, name: "ending", format: output };
        let mut reusable = Vec::new();
        let extras = former.filter(|it| it.features == features).map(|former| {
            let Self { list, mut passes, particles, inset, stretch, .. } = former;
            let built = passes.drain(..list.len()).enumerate();
            reusable.extend(built.map(|(at, it)| (list[at].clone(), outputs_hdr(&list, at), it)));
            (passes, particles, inset, stretch)
        });
        let build = |(at, pass)| {
            let is_hdr = outputs_hdr(list, at);
            let format = if is_hdr { HDR } else { output };
            match reusable.iter().position(|spare| (&spare.0, spare.1) == (pass, is_hdr)) {
                Some(found) => Ok(reusable.swap_remove(found).2),
                None => {
                    let setup = Setup { name: pass.name(), format, ..setup };
                    try_build(&gpu.device, || passes::build(pass, &setup))
                        .map_err(|cause| Refusal { pass: pass.clone(), cause })
                }
            }
        };
        let mut passes = list.iter().enumerate().map(build).collect::<Result<Vec<_>, _>>()?;
        // These come last, since they may draw to a format for which a pass above is refused.
        let (final_passes, particles, inset, stretch) = extras.unwrap_or_else(|| {
            let format = if features.is_linear { HDR } else { output };
            let particles = passes::particles::build(&Setup { name: "particles", format, ..setup });
            let (inset, stretch) = (passes::inset::build(&setup), passes::stretch::build(&setup));
            (passes::build_final_passes(&setup), particles, inset, stretch)
        });
        passes.extend(final_passes);
        Ok(Self {
            list: list.clone(),
            features,
            passes,
            particles,
            inset,
            stretch,
            small_target: Target::new(output),
            inset_target: Target::new(output),
            hdr: [HDR; 2].map(Target::new),
            ldr: [output; 2].map(Target::new),
            camera_target: Target::new(output),
            arena: UniformArena::default(),
            groups: BindGroupCache::default(),
            timer: Timer::new(gpu, list.len()),
            fresh: true,
            is_live: false,
        })
    }

    /// Whether the chain has the pipelines for these settings.
    pub fn matches(&self, gpu: &Gpu, settings: &Settings) -> bool {
        self.list == settings.passes && self.features == PassFeatures::of(gpu, settings)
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
        gpu.frames.update(|count| count + 1);
        gpu.submit(|encoder| {
            self.timer.begin_frame(gpu, &self.list, encoder);
            let main = ViewContext {
                gpu,
                shared,
                scene,
                view: &scene.main,
                view_id: ViewId::Main,
                output,
                dt,
            };
            // Overlays go only to the window.
            let overlay = self.passes.len() - 1;
            for (at, (id, view)) in scene.cameras.iter().enumerate() {
                let Some(views) = scene.textures.get(*id) else { continue };
                let target = views.raw.texture();
                // Drawn to an intermediate texture, since a camera may see its own target.
                let output =
                    &self.camera_target.sized(gpu, [target.width(), target.height()]).clone();
                let context = ViewContext { view, view_id: ViewId::Camera(*id), output, ..main };
                let picture = if target.format() == HDR {
                    // An HDR target skips post-processing.
                    self.draw_view(context, &[], self.last_lit() + 1, encoder).picture
                } else if scene.overlays_only && at + 1 == scene.cameras.len() {
                    self.draw_with_extras(context, encoder);
                    output.clone()
                } else {
                    self.draw_view(context, &[], overlay, encoder).picture
                };
                views.texture().copy_from(gpu, encoder, picture.texture());
            }
            match gpu.drawable(scene.main.view.size).filter(|_| scene.main.view.size != scene.size)
            {
                _ if scene.overlays_only => clear(output, encoder),
                None => self.draw_with_extras(main, encoder),
                Some(size) => {
                    let picture = self.small_target.sized(gpu, size).clone();
                    self.draw_with_extras(ViewContext { output: &picture, ..main }, encoder);
                    let mut drawn = PassResources { picture, ..shared.empty.clone() };
                    self.run(Step::Stretch, main, &mut drawn, encoder);
                }
            }
            self.run(Step::Pass(overlay), main, &mut shared.empty.clone(), encoder);
            self.fresh = false;
            self.arena.flush(gpu);
            self.groups.sweep();
        })
    }

    /// Draws the view of the main picture, the views in front of it, and its insets.
    fn draw_with_extras(&mut self, main: ViewContext, encoder: &mut wgpu::CommandEncoder) {
        let (extras, end) = (&main.scene.extras, self.passes.len() - 1);
        let fronts_from = |first: usize| {
            let count = extras[first..].iter().take_while(|it| it.is_front()).count();
            &extras[first..first + count]
        };
        match main.scene.insets_only {
            true => clear(main.output, encoder),
            false => _ = self.draw_view(main, fronts_from(0), end, encoder),
        }
        for (at, view) in extras.iter().enumerate().filter(|(_, it)| !it.is_front()) {
            let Some(size) = main.gpu.drawable(view.view.size) else { continue };
            let output = &self.inset_target.sized(main.gpu, size).clone();
            let inset = ViewContext { view, view_id: ViewId::Inset(at), ..main };
            let mut drawn =
                self.draw_view(ViewContext { output, ..inset }, fronts_from(at + 1), end, encoder);
            self.run(Step::Inset, inset, &mut drawn, encoder);
        }
    }

    /// Runs the passes before `end`, and returns their outputs. Each of `fronts` is drawn over the
    /// view's objects, before any post-processing.
    fn draw_view(
        &mut self,
        context: ViewContext,
        fronts: &[GpuView],
        end: usize,
        encoder: &mut wgpu::CommandEncoder,
    ) -> PassResources {
        let (mut resources, lit) = (context.shared.empty.clone(), self.last_lit() + 1);
        for view in [context.view].into_iter().chain(fronts) {
            let context = ViewContext { view, ..context };
            for at in 0..lit {
                let pass = &self.list[at];
                if !view.is_front() || lights_objects(pass) || !replaces_picture(pass) {
                    self.run(Step::Pass(at), context, &mut resources, encoder);
                }
            }
            self.run(Step::Particles, context, &mut resources, encoder);
        }
        (lit..end).for_each(|at| self.run(Step::Pass(at), context, &mut resources, encoder));
        resources
    }

    fn run(
        &mut self,
        step: Step,
        ViewContext { gpu, shared, scene, view, view_id, output, dt }: ViewContext,
        resources: &mut PassResources,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        let (last_lit, last) = (self.last_lit(), self.list.iter().rposition(replaces_picture));
        // A step that is not in the list is timed with the pass that it follows.
        let (at, pass) = match step {
            Step::Pass(at) => (at, &mut self.passes[at]),
            Step::Particles => (last_lit, &mut self.particles),
            Step::Inset => (self.list.len(), &mut self.inset),
            Step::Stretch => (self.list.len(), &mut self.stretch),
        };
        self.timer.owner = dt.map(|_| at);
        pass(&mut Frame {
            gpu,
            shared,
            scene,
            view,
            view_id,
            settings: &scene.settings,
            size: [output.texture().width(), output.texture().height()],
            dt: dt.unwrap_or(0.0),
            fresh: self.fresh,
            may_wait: self.fresh || !self.is_live || dt.is_none(),
            resources,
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

    /// The index of the last pass that lights objects.
    fn last_lit(&self) -> usize {
        self.list.iter().rposition(lights_objects).expect("every list draws a picture")
    }

    /// Each pass's name, and its mean GPU time in milliseconds.
    pub fn times(&self) -> Vec<(String, f64)> {
        let names = self.list.iter().map(|pass| pass.name().to_owned());
        names.zip(self.timer.means()).collect()
    }
}

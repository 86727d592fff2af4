//! A list of passes on the device, and the drawing of a frame through it.

use super::arena::Arena;
use super::device::Gpu;
use super::frame::{Channels, Destination, Frame};
use super::passes::{self, GpuPass};
use super::scene::Scene;
use super::setup::Setup;
use super::shared::Shared;
use super::target::{HDR, Target};
use super::textures::Views;
use super::timer::Timer;
use super::views::ViewData;
use crate::settings::Channel;
use crate::{Pass, PassList, Quality, Settings};

pub(super) struct Chain {
    list: PassList,
    samples: u32,
    /// Those of the list, and then those that end any list.
    passes: Vec<Box<dyn GpuPass>>,
    /// The picture on its way, as light and as screen colours.
    light: [Target; 2],
    screen: [Target; 2],
    /// What a camera with a target draws to.
    film: Target,
    arena: Arena,
    timer: Timer,
    /// Whether it has yet to draw a frame that is shown.
    pub fresh: bool,
    /// Whether its frames are watched.
    pub is_live: bool,
}

/// One view of a frame, and what it is drawn to.
struct Shot<'a> {
    gpu: &'a Gpu,
    shared: &'a Shared,
    scene: &'a Scene,
    view: &'a ViewData,
    output: wgpu::TextureView,
    is_main: bool,
    dt: Option<f32>,
}

/// The samples to a pixel. Only a forward pass whose depth and background are its own takes several.
fn samples(settings: &Settings) -> u32 {
    let reads_depth = |pass: &Pass| pass.flow().reads.contains(&Channel::Depth);
    let list: &PassList = &settings.passes;
    let is_alone: bool = !list.iter().any(reads_depth) && !list.writes(Channel::Sky);
    if is_alone && settings.quality > Quality::Low { 4 } else { 1 }
}

/// Whether the picture is still light when the pass at this place is done.
fn leaves_light(list: &PassList, at: usize) -> bool {
    list[at + 1..].contains(&Pass::ToneMapping)
}

fn replaces_picture(pass: &Pass) -> bool {
    pass.flow().writes.iter().any(|channel: &Channel| channel.is_picture())
}

impl Chain {
    /// Builds every pipeline that the settings need, for an output of this format.
    pub fn new(
        gpu: &Gpu,
        shared: &Shared,
        settings: &Settings,
        output: wgpu::TextureFormat,
    ) -> Self {
        let (list, samples): (&PassList, u32) = (&settings.passes, samples(settings));
        let build = |(at, pass): (usize, &Pass)| -> Box<dyn GpuPass> {
            let format: wgpu::TextureFormat = if leaves_light(list, at) { HDR } else { output };
            passes::build(pass, &Setup { gpu, shared, list, name: pass.name(), format, samples })
        };
        let ending: Setup = Setup { gpu, shared, list, name: "ending", format: output, samples };
        Self {
            list: list.clone(),
            samples,
            passes: list
                .iter()
                .enumerate()
                .map(build)
                .chain(passes::build_ending(&ending))
                .collect(),
            light: [HDR; 2].map(Target::new),
            screen: [output; 2].map(Target::new),
            film: Target::new(output),
            arena: Arena::default(),
            timer: Timer::new(gpu, list.len()),
            fresh: true,
            is_live: false,
        }
    }

    /// Whether it has the pipelines for these settings.
    pub fn suits(&self, settings: &Settings) -> bool {
        self.list == settings.passes && self.samples == samples(settings)
    }

    /// Draws a scene into `output`. With a `dt` it is a new frame, and is timed. The device must have
    /// finished all frames but the latest.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        shared: &Shared,
        scene: &Scene,
        output: &wgpu::TextureView,
        dt: Option<f32>,
    ) -> wgpu::SubmissionIndex {
        self.timer.collect(gpu, &self.list);
        gpu.frames.update(|count: u64| count + 1);
        gpu.submit(|encoder: &mut wgpu::CommandEncoder| {
            let shot =
                |view, output, is_main| Shot { gpu, shared, scene, view, output, is_main, dt };
            for (target, view) in scene.cameras.iter() {
                let Some(Views { raw, .. }) = scene.textures.get(*target) else { continue };
                let target: &wgpu::Texture = raw.texture();
                // By way of another texture, since a camera may see its own picture.
                let film: wgpu::TextureView =
                    self.film.sized(gpu, [target.width(), target.height()]).clone();
                self.draw_view(&shot(view, film.clone(), false), encoder);
                let (from, to) = (film.texture().as_image_copy(), target.as_image_copy());
                encoder.copy_texture_to_texture(from, to, target.size());
            }
            self.draw_view(&shot(&scene.main, output.clone(), true), encoder);
            self.fresh = false;
            self.timer.end_frame(encoder);
            self.arena.flush(gpu);
        })
    }

    fn draw_view(&mut self, shot: &Shot, encoder: &mut wgpu::CommandEncoder) {
        let &Shot { gpu, shared, scene, view, ref output, is_main, dt }: &Shot = shot;
        let mut channels: Channels = shared.empty.clone();
        let last: Option<usize> = self.list.iter().rposition(replaces_picture);
        let count: usize = if is_main { self.passes.len() } else { self.list.len() };
        for (at, pass) in self.passes[..count].iter_mut().enumerate() {
            self.timer.owner = dt.map(|_| at);
            pass.draw(&mut Frame {
                gpu,
                shared,
                scene,
                view,
                settings: &scene.settings,
                size: [output.texture().width(), output.texture().height()],
                dt: dt.filter(|_| is_main).unwrap_or(0.0),
                fresh: self.fresh,
                may_wait: self.fresh || !self.is_live || dt.is_none(),
                channels: &mut channels,
                encoder,
                destination: match at {
                    _ if Some(at) >= last => Destination::Output(output),
                    _ if leaves_light(&self.list, at) => Destination::Between(&mut self.light),
                    _ => Destination::Between(&mut self.screen),
                },
                arena: &mut self.arena,
                timer: &mut self.timer,
            });
        }
    }

    /// Each pass's name, and the device's milliseconds in it in the average frame.
    pub fn times(&self) -> Vec<(String, f64)> {
        let names = self.list.iter().map(|pass: &Pass| pass.name().to_owned());
        names.zip(self.timer.means()).collect()
    }
}

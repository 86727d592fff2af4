//! Draws opaque objects into the G-buffer, whose layout screen.wgsl describes.

use wgpu::TextureFormat;

use super::{Frame, GpuPass, Setup};
use crate::backend::gpu::frame::{attach, attach_depth};
use crate::backend::gpu::surfaces::{Job, Surfaces, SurfacesDesc};
use crate::backend::gpu::target::{DEPTH, HDR, Target};

/// By wgpu's count these formats take 32 bytes a pixel, which is its default limit.
const FORMATS: [TextureFormat; 4] =
    [TextureFormat::Rgba8UnormSrgb, HDR, TextureFormat::Rgba8UnormSrgb, HDR];

pub(super) struct Geometry {
    surfaces: Surfaces,
    /// True if the list has no `transparent` pass, so transparent objects are dithered here.
    takes_blended: bool,
    maps: [Target; 4],
    depth: Target,
}

impl Geometry {
    pub fn new(setup: &Setup) -> Self {
        let desc = SurfacesDesc { job: Job::Store, formats: FORMATS.to_vec(), samples: 1 };
        Self {
            surfaces: Surfaces::new(setup, desc),
            takes_blended: !setup.list.has_transparent,
            maps: FORMATS.map(Target::new),
            depth: Target::new(DEPTH),
        }
    }
}

impl GpuPass for Geometry {
    fn draw(&mut self, frame: &mut Frame) {
        self.surfaces.follow(frame);
        let maps = self.maps.each_mut().map(|map| map.sized(frame.gpu, frame.size).clone());
        let depth = self.depth.sized(frame.gpu, frame.size);
        let clear = |map| attach(map, Some(wgpu::Color::TRANSPARENT));
        let mut pass = frame.begin(&maps.each_ref().map(clear), attach_depth(depth, true));
        let sight = &frame.view.sight;
        self.surfaces.draw(frame, &mut pass, sight, &sight.draws);
        if self.takes_blended {
            self.surfaces.draw(frame, &mut pass, sight, &sight.blended);
        }
        let channels = &mut frame.channels;
        [channels.albedo, channels.normal, channels.specular, channels.emissive] = maps;
        channels.depth = depth.clone();
    }
}

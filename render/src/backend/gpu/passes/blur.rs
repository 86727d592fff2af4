//! A separable Gaussian blur.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use wgpu::TextureView;

use super::{Frame, GpuPass, Setup};
use crate::backend::gpu::pipeline::{Fullscreen, Input};
use crate::backend::gpu::target::{HDR, Target};

/// The kernel's radius in standard deviations, which covers 99.7% of its weight.
const REACH: f32 = 3.0;
const TAPS: usize = (REACH * crate::Blur::MAX_SIGMA) as usize / 2;

/// `Kernel` in blur.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Kernel {
    stride: Vec2,
    count: u32,
    total: f32,
    taps: [[f32; 4]; TAPS],
}

impl Kernel {
    fn new(sigma: f32) -> Self {
        let sigma = sigma.clamp(0.1, crate::Blur::MAX_SIGMA);
        let weight = |texel: f32| (-0.5 * (texel / sigma).powi(2)).exp();
        let count = (REACH * sigma / 2.0).ceil() as usize;
        let mut kernel = Self { count: count as u32, total: 1.0, ..Self::zeroed() };
        // One bilinear sample between two texels weighs both, which halves the sample count.
        for (pair, tap) in kernel.taps[..count].iter_mut().enumerate() {
            let near = 2.0 * pair as f32 + 1.0;
            let both = weight(near) + weight(near + 1.0);
            *tap = [near + weight(near + 1.0) / both, both, 0.0, 0.0];
            kernel.total += 2.0 * both;
        }
        kernel
    }
}

pub(super) struct Blur {
    across: Fullscreen,
    down: Fullscreen,
    between: Target,
}

impl Blur {
    pub fn new(setup: &Setup) -> Self {
        let shader = setup.shader(&[include_str!("blur.wgsl")]);
        Self {
            across: shader.fullscreen("blur", HDR),
            down: shader.fullscreen("blur", setup.format),
            between: Target::new(HDR),
        }
    }

    /// Blurs one texture into another of its size, or into itself. `sigma` is in texels.
    pub fn apply(&mut self, frame: &mut Frame, from: &TextureView, to: &TextureView, sigma: f32) {
        let size = [from.texture().width(), from.texture().height()];
        let between = self.between.sized(frame.gpu, size);
        let mut kernel = Kernel::new(sigma);
        for (axis, pipeline, from, to) in
            [(0, &self.across, from, between), (1, &self.down, between, to)]
        {
            kernel.stride = Vec2::AXES[axis] / size[axis] as f32;
            let inputs = [("picture", Input::Texture(from)), ("kernel", Input::data(&kernel))];
            frame.fullscreen(pipeline, to, &inputs);
        }
    }
}

pub(super) fn build(setup: &Setup) -> GpuPass {
    let mut blur = Blur::new(setup);

    Box::new(move |frame| {
        let (from, to) = (frame.resources.picture.clone(), frame.next_picture());
        blur.apply(frame, &from, &to, frame.settings.blur.sigma);
        frame.resources.picture = to;
    })
}

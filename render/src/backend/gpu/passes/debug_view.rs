//! Shows a G-buffer channel in place of the picture. Appended to every list that has a G-buffer.

use super::{Frame, GpuPass, Setup};
use crate::backend::gpu::pipeline::{Fullscreen, Input};

pub(super) struct DebugView(Fullscreen);

impl DebugView {
    pub fn new(setup: &Setup) -> Self {
        Self(setup.shader(&[include_str!("debug_view.wgsl")]).fullscreen("show", setup.format))
    }
}

impl GpuPass for DebugView {
    fn draw(&mut self, frame: &mut Frame) {
        if frame.settings.debug_view != crate::DebugView::None {
            frame.filter(&self.0, &[("channel", Input::data(&(frame.settings.debug_view as u32)))]);
        }
    }
}

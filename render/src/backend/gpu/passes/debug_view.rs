//! Shows a G-buffer channel in place of the picture. Appended to every list that has a G-buffer.

use super::{GpuPass, Setup};
use crate::backend::gpu::pipeline::Input;

pub(super) fn build(setup: &Setup) -> GpuPass {
    let shader = setup.shader(&[include_str!("debug_view.wgsl")]);
    let pipeline = shader.fullscreen("show", setup.format);

    Box::new(move |frame| {
        if frame.settings.debug_view != crate::DebugView::None {
            let channel = frame.settings.debug_view as u32;
            frame.filter(&pipeline, &[("channel", Input::data(&channel))]);
        }
    })
}

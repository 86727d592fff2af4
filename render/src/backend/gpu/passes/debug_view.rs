//! Shows a G-buffer channel in place of the picture. Appended to every list that has a G-buffer.

use super::{GpuPass, Setup};
use crate::backend::gpu::pipeline::Input;

pub(super) fn build(setup: &Setup) -> GpuPass {
    let shader = setup.shader(&[include_str!("debug_view.wgsl")]);
    let pipeline = shader.fullscreen("show", setup.format);

    Box::new(move |frame| {
        let shown = frame.view.view.debug_view.unwrap_or(frame.settings.debug_view);
        if shown != crate::DebugView::None {
            let channel = shown as u32;
            frame.filter(&pipeline, &[("channel", Input::data(&channel))]);
        }
    })
}

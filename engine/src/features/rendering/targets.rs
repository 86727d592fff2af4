//! A tool's control of the window's picture: where it goes, who sees it, and whether it is drawn.

use super::CameraNut;
use crate::base::Transform;
use crate::world::World;
use glam::{UVec2, Vec2};
use scurry_assets::{Handle, Texture};
use scurry_render::{DebugView, Frontend, Renderer};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The least time between two readbacks, since each stalls its frame.
const READBACK_PERIOD: Duration = Duration::from_millis(250);

/// Where the window's camera draws in place of the window. See [`World::set_picture_target`].
#[derive(Clone, Debug)]
pub struct PictureTarget {
    /// The texture that receives the picture. Its own size is ignored.
    pub texture: Handle<Texture>,
    /// The pixel of the window at which the picture's top left is shown, for
    /// [`cursor_ray`](crate::Snapshot::cursor_ray) and its like.
    pub corner: Vec2,
    /// The picture's size in pixels.
    pub size: UVec2,
}

#[derive(Default)]
pub(crate) struct RenderTargets {
    wanted: Option<Handle<Texture>>,
    readback: Option<Readback>,
}

struct Readback {
    target: Handle<Texture>,
    pixels: Option<Arc<Texture>>,
    read_at: Instant,
}

impl World {
    /// Has the window's camera draw into a texture from now on, in every state. The window then
    /// shows only overlays, of which one may show that texture.
    pub fn set_picture_target(&mut self, target: Option<PictureTarget>) {
        self.render_service_mut().picture_target = target;
    }

    /// Draws the window's picture from this pose with this camera, in place of the world's own
    /// cameras. The world does not change, so a tool can look around in a paused game.
    pub fn set_picture_eye(&mut self, eye: Option<(Transform, CameraNut)>) {
        self.render_service_mut().picture_eye = eye;
    }

    /// Has the window's camera also draw a channel of its G-buffer into a texture, at that
    /// texture's size. Unlike `"Debug View"`, this leaves the picture as it is.
    pub fn set_channel_target(&mut self, target: Option<(Handle<Texture>, DebugView)>) {
        self.render_service_mut().channel_target = target;
    }

    /// Leaves the last picture in the window and draws none for this frame, unless a resource has
    /// changed or a target is to be read back. It spares the device while a tool is idle.
    pub fn skip_drawing(&mut self) {
        self.render_service_mut().is_unchanged = true;
    }

    /// Whether this frame is to go undrawn. The request lasts for one frame.
    pub(crate) fn take_skip_drawing(&mut self) -> bool {
        let service = self.render_service_mut();
        std::mem::take(&mut service.is_unchanged)
            && service.changed_resources.is_empty()
            && service.targets.wanted.is_none()
    }

    /// A recent copy of a camera's render target. A call requests a readback after this frame, up
    /// to four times a second, so the first call returns `None`. For tools only: the result depends
    /// on timing.
    pub fn read_back(&mut self, target: &Handle<Texture>) -> Option<Arc<Texture>> {
        let RenderTargets { wanted, readback, .. } = &mut self.render_service_mut().targets;
        readback.take_if(|it| it.target != *target);
        if readback.as_ref().is_none_or(|it| it.read_at.elapsed() >= READBACK_PERIOD) {
            *wanted = Some(target.clone());
        }
        readback.as_ref()?.pixels.clone()
    }
}

impl RenderTargets {
    /// Reads back the requested target, if any. Call it after the frame has been submitted.
    pub fn read(&mut self, frontend: &Frontend, renderer: &mut Renderer) {
        if let Some(target) = self.wanted.take() {
            let pixels = renderer.read_target(frontend, &target).map(Arc::new);
            self.readback = Some(Readback { target, pixels, read_at: Instant::now() });
        }
    }
}

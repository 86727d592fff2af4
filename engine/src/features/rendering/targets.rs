//! Pictures that go to textures: the window's own, and reading one back.

use crate::world::World;
use glam::{UVec2, Vec2};
use scurry_assets::{Handle, Texture};
use scurry_render::{Frontend, Renderer};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A frame waits for each reading, so there is no more than one in this time.
const READING_PERIOD: Duration = Duration::from_millis(250);

/// Where the window's camera draws in place of the window. See [`World::set_picture_target`].
#[derive(Clone, Debug)]
pub struct PictureTarget {
    /// It stands for the picture, whatever its own size.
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
    reading: Option<Reading>,
}

struct Reading {
    target: Handle<Texture>,
    pixels: Option<Arc<Texture>>,
    made: Instant,
}

impl World {
    /// Has the window's camera draw into a texture from now on, in every state. The window then shows
    /// only overlays, of which one may show that texture.
    pub fn set_picture_target(&mut self, target: Option<PictureTarget>) {
        self.render_service_mut().picture_target = target;
    }

    /// What a camera has lately drawn into a target. Asking has it read from the device after this
    /// frame, up to four times a second, so the first call gives nothing. It is for tools: what it
    /// gives depends on timing.
    pub fn read_back(&mut self, target: &Handle<Texture>) -> Option<Arc<Texture>> {
        let RenderTargets { wanted, reading, .. } = &mut self.render_service_mut().targets;
        reading.take_if(|it| it.target != *target);
        if reading.as_ref().is_none_or(|it| it.made.elapsed() >= READING_PERIOD) {
            *wanted = Some(target.clone());
        }
        reading.as_ref()?.pixels.clone()
    }
}

impl RenderTargets {
    /// Reads the target that has been asked for, if any, once the frame is submitted.
    pub fn read(&mut self, frontend: &Frontend, renderer: &mut Renderer) {
        if let Some(target) = self.wanted.take() {
            let pixels = renderer.read_target(frontend, &target).map(Arc::new);
            self.reading = Some(Reading { target, pixels, made: Instant::now() });
        }
    }
}

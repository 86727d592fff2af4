//! Immediate-mode drawing: overlays and debug lines, which last for one frame.

use crate::base::{ErrorKind, NutId};
use crate::world::{Context, World};
use glam::Vec3;
use scurry_render::{DebugDraw, Overlay};

#[derive(Default)]
pub(crate) struct ImmediateDraw {
    /// The next frame's drawing. If stale, the last frame's, which a screenshot still shows.
    pub(super) debug_draw: DebugDraw,
    /// Whether `debug_draw` belongs to a frame that has ended.
    is_stale: bool,
}

impl ImmediateDraw {
    /// The next frame's drawing, cleared first if it is stale.
    fn next(&mut self) -> &mut DebugDraw {
        if std::mem::take(&mut self.is_stale) {
            self.debug_draw.clear();
        }
        &mut self.debug_draw
    }

    /// Finishes a frame's drawing, which is empty if nothing was added since the previous frame.
    pub fn end_frame(&mut self) {
        self.next();
        self.is_stale = true;
    }
}

impl World {
    /// Draws flat triangles over the next picture, above those that were given before them. They
    /// last for that one frame.
    ///
    /// ```
    /// use scurry::prelude::*;
    /// use scurry::{Overlay, OverlayVertex, Stage};
    ///
    /// let marker = Task::exclusive("marker", Stage::Last, |world: &mut World| {
    ///     let corner = |x, y| OverlayVertex { position: vec2(x, y), uv: Vec2::ZERO, color: [255; 4] };
    ///     let corners = [corner(10.0, 10.0), corner(90.0, 10.0), corner(50.0, 60.0)];
    ///     world.draw_overlay(Overlay::new(&corners, &[0, 1, 2]));
    /// });
    /// let app = App::new().task(marker);
    /// ```
    pub fn draw_overlay(&mut self, overlay: Overlay<'_>) {
        if let Err(cause) = self.render_service_mut().immediate.next().add_overlay(overlay) {
            self.report_at(NutId::ROOT, ErrorKind::BadOverlay, &[&cause]);
        }
    }

    /// Draws a thin line in the next picture only, as an aid to debugging. It is faint where it is
    /// behind something.
    pub fn draw_line(&mut self, from: Vec3, to: Vec3, color: Vec3) {
        self.render_service_mut().immediate.next().add_line([from, to], color);
    }
}

impl Context<'_> {
    /// Draws a line in this frame's picture. See [`World::draw_line`].
    pub fn draw_line(&mut self, from: Vec3, to: Vec3, color: Vec3) {
        self.defer(move |world| world.draw_line(from, to, color));
    }
}

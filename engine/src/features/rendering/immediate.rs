//! Overlays and debug lines, which last for one frame.

use crate::base::error::ErrorKind;
use crate::base::id::NutId;
use crate::world::{Context, World};
use glam::Vec3;
use scurry_render::{DebugDraw, Overlay};

#[derive(Default)]
pub(crate) struct ImmediateDraw {
    /// That of the next frame, or else of the latest, which a screenshot still shows.
    pub(super) sketch: DebugDraw,
    /// Whether a frame has ended since it was begun.
    is_spent: bool,
}

impl ImmediateDraw {
    /// The sketch of the next frame.
    fn next(&mut self) -> &mut DebugDraw {
        if std::mem::take(&mut self.is_spent) {
            self.sketch.clear();
        }
        &mut self.sketch
    }

    /// Ends a frame's sketch, which is empty if nothing has been added since the frame before.
    pub fn end_frame(&mut self) {
        self.next();
        self.is_spent = true;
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

//! The viewport in play: the timeline, and a camera of its own in a pause.

use super::camera::Camera;
use super::view::Ray;
use super::{Viewport, navigate};
use crate::action::Action;
use crate::session::Session;
use scurry::World;
use scurry::glam::Vec2;
use scurry_gui::egui::{Button, PointerButton, Response, Sense, Slider, Ui};

/// The width that the timeline leaves for the time, in points.
const TIME_WIDTH: f32 = 110.0;

/// The slider that rewinds the game, with a step to either side.
pub fn timeline(ui: &mut Ui, Session { playback, requests, .. }: &mut Session) {
    ui.horizontal(|ui| {
        let record = ui.add(Button::selectable(playback.records, "Record").sense(Sense::CLICK));
        playback.records ^=
            record.on_hover_text("Keeps the frames that are played, for rewinding").clicked();
        let (now, last) = playback.position();
        for (face, name, action) in
            [("<", "Step back", Action::StepBack), (">", "Step forward", Action::Rewind(now + 1))]
        {
            let button = ui.add(Button::new(face).sense(Sense::CLICK)).on_hover_text(name);
            requests.extend(button.accessible_name(name).clicked().then_some(action));
        }
        ui.spacing_mut().slider_width = (ui.available_width() - TIME_WIDTH).max(40.0);
        let mut wanted = now;
        let slider = Slider::new(&mut wanted, 0..=last)
            .show_value(false)
            .smart_aim(false)
            .trailing_fill(true);
        ui.add(slider).accessible_name("Timeline");
        requests.extend((wanted != now).then_some(Action::Rewind(wanted)));
        ui.monospace(format!("{:.2} / {:.1} s", playback.seconds(now), playback.seconds(last)));
    });
}

impl Viewport {
    /// Lets the camera leave the game's own, and a click select one of the game's nuts.
    pub(super) fn explore(
        &mut self,
        ui: &Ui,
        response: &Response,
        session: &mut Session,
        world: &World,
    ) {
        let of_game =
            || world.active_camera().map(|it| Camera::looking(it.global_position(), it.forward()));
        let before = self.free_camera.or_else(of_game).unwrap_or(self.camera);
        let mut camera = before;
        navigate(&mut camera, ui, response, response.dragged_by(PointerButton::Primary));
        if camera != before {
            self.free_camera = Some(camera);
        }
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            let seen = world.ray_through(Vec2::new(pointer.x, pointer.y) * ui.pixels_per_point());
            let ray = match self.free_camera {
                Some(camera) => camera.view(response.rect).ray(pointer),
                None => Ray { origin: seen.origin, direction: seen.direction },
            };
            session.selected_in_play =
                self.picker.hit(ray, world, |_| true).map(|(nut, _)| nut.id());
        }
    }
}

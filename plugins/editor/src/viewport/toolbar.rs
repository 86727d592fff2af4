//! The viewport's toolbar: the tool, its space, snapping and the overlays.

use super::Viewport;
use super::camera::{Camera, Side};
use super::gizmo::Tool;
use crate::open_files::OPTIONS;
use crate::session::Session;
use scurry::World;
use scurry_gui::egui::{Button, DragValue, Key, Popup, Ui};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

const SHOW_COLLIDERS: &str = "Show Colliders";

const STEPS: RangeInclusive<f32> = 0.001..=360.0;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Toolbar {
    pub tool: Tool,
    /// Whether a drag that takes no handle selects by a box, and does not orbit.
    pub selects_by_box: bool,
    pub is_local: bool,
    pub has_grid: bool,
    pub has_markers: bool,
    pub has_gui: bool,
    pub has_colliders: bool,
    snaps: bool,
    /// Each tool's snap step: metres, degrees and a factor.
    steps: [f32; 3],
}

impl Default for Toolbar {
    fn default() -> Self {
        Self {
            tool: Tool::Move,
            selects_by_box: false,
            is_local: false,
            has_grid: true,
            has_markers: true,
            has_gui: false,
            has_colliders: false,
            snaps: false,
            steps: [0.5, 15.0, 0.25],
        }
    }
}

impl Toolbar {
    /// This toolbar with its snap steps in range.
    pub fn checked(self) -> Self {
        Self { steps: self.steps.map(|it| it.clamp(*STEPS.start(), *STEPS.end())), ..self }
    }

    /// A tool's snap step, if snapping is on. Holding Ctrl `inverts` the snap toggle.
    pub fn step(&self, tool: Tool, inverts: bool) -> Option<f32> {
        (self.snaps != inverts).then_some(self.steps[tool as usize])
    }

    pub fn show(&mut self, ui: &mut Ui, camera: &mut Camera) {
        let has_keys =
            !Viewport::is_flying(ui) && !ui.text_edit_focused() && !Popup::is_any_open(ui.ctx());
        let is_pressed =
            |ui: &Ui, key| has_keys && ui.input(|it| it.modifiers.is_none() && it.key_pressed(key));
        ui.horizontal_wrapped(|ui| {
            self.selects_by_box ^= is_pressed(ui, Key::B);
            ui.toggle_value(&mut self.selects_by_box, "Box")
                .accessible_name("Box select")
                .on_hover_text("A drag selects (B). It also does with Ctrl held");
            for (tool, key) in [(Tool::Move, Key::W), (Tool::Rotate, Key::E), (Tool::Scale, Key::R)]
            {
                let button = ui.selectable_label(self.tool == tool, format!("{tool:?}"));
                if button.on_hover_text(key.name()).clicked() || is_pressed(ui, key) {
                    self.tool = tool;
                }
            }
            ui.separator();
            let space_name = if self.is_local { "Local" } else { "Global" };
            let space = ui.button(space_name).on_hover_text("The axes of the gizmo (X)");
            self.is_local ^= space.clicked() || is_pressed(ui, Key::X);
            ui.toggle_value(&mut self.snaps, "Snap")
                .on_hover_text("Holding Ctrl does the opposite");
            let tool = self.tool as usize;
            let step = DragValue::new(&mut self.steps[tool]).range(STEPS).speed(0.05);
            ui.add(step.suffix([" m", "°", " ×"][tool])).accessible_name("Snap step");
            ui.separator();
            let sides = [
                (Side::Top, Key::Num7),
                (Side::Front, Key::Num1),
                (Side::Right, Key::Num3),
                (Side::Perspective, Key::Num5),
            ];
            let mut chosen = sides.into_iter().find(|(_, key)| is_pressed(ui, *key));
            ui.menu_button("View", |ui| {
                let button = |(side, key): (Side, Key)| {
                    Button::new(format!("{side:?}")).shortcut_text(key.name())
                };
                let clicked = sides.into_iter().filter(|it| {
                    ui.add(button(*it)).accessible_name(format!("{:?}", it.0)).clicked()
                });
                chosen = clicked.last().or(chosen);
            });
            chosen.into_iter().for_each(|(side, _)| camera.look_from(side));
            ui.toggle_value(&mut self.has_grid, "Grid");
            ui.toggle_value(&mut self.has_markers, "Markers");
            ui.toggle_value(&mut self.has_colliders, "Colliders");
            ui.toggle_value(&mut self.has_gui, "GUI");
        });
    }

    /// Sets "Show Colliders": from the toolbar while editing, and from options.json in play.
    pub fn apply_options(&self, session: &Session, world: &mut World) {
        let options = session.files.disk_files().find(|(_, disk)| disk.path == OPTIONS);
        let given = options.and_then(|(file, _)| {
            session.tree().get(session.files.document.root_of(file), &[SHOW_COLLIDERS])
        });
        let wanted = if world.is_host() {
            self.has_colliders.into()
        } else {
            given.cloned().unwrap_or_default()
        };
        if world.option(SHOW_COLLIDERS).is_ok_and(|now| now != wanted) {
            session.check(world.set_option(SHOW_COLLIDERS, wanted));
        }
    }
}

//! The viewport's toolbar: the tool, its space, snapping and the overlays.

use super::Viewport;
use super::gizmo::Tool;
use crate::data_files::OPTIONS;
use crate::session::Session;
use scurry::World;
use scurry_gui::egui::{DragValue, Key, Popup, Ui};

const SHOW_COLLIDERS: &str = "Show Colliders";

#[derive(Clone, Copy)]
pub struct Toolbar {
    pub tool: Tool,
    pub is_local: bool,
    pub has_grid: bool,
    pub has_markers: bool,
    pub has_gui: bool,
    has_colliders: bool,
    snaps: bool,
    /// Each tool's snap step: metres, degrees and a factor.
    steps: [f32; 3],
}

impl Default for Toolbar {
    fn default() -> Self {
        Self {
            tool: Tool::Move,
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
    /// A tool's snap step, if snapping is on. Holding Ctrl `inverts` the snap toggle.
    pub fn step(&self, tool: Tool, inverts: bool) -> Option<f32> {
        (self.snaps != inverts).then_some(self.steps[tool as usize])
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let has_keys =
            !Viewport::is_flying(ui) && !ui.text_edit_focused() && !Popup::is_any_open(ui.ctx());
        let is_pressed =
            |ui: &Ui, key| has_keys && ui.input(|it| it.modifiers.is_none() && it.key_pressed(key));
        ui.horizontal(|ui| {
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
            let step = DragValue::new(&mut self.steps[tool]).range(0.001..=360.0).speed(0.05);
            ui.add(step.suffix([" m", "°", " ×"][tool])).accessible_name("Snap step");
            ui.separator();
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

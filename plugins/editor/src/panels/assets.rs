//! The project's files, to open and to drag into the scene.

use super::search_field;
use crate::action::Action;
use crate::form::matches;
use crate::menus;
use crate::open_files::is_script;
use crate::session::{Dragged, Session};
use scurry::files::FileKind;
use scurry_gui::egui::{Button, Color32, RichText, ScrollArea, Sense, Ui, vec2};

#[derive(Default)]
pub struct Assets {
    search: String,
}

impl Assets {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.horizontal(|ui| {
            ui.menu_button("New", |ui| menus::new_files(ui, session));
            if ui.button("Refresh").clicked() {
                session.list_files();
            }
            search_field(ui, &mut self.search, "Search files");
        });
        let is_found = |&at: &usize| matches(&session.listing[at], &self.search);
        let found: Vec<_> = (0..session.listing.len()).filter(is_found).collect();
        ui.spacing_mut().item_spacing.y = 1.0;
        let height = ui.spacing().interact_size.y;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, height, found.len(), |ui, rows| {
            for path in Vec::from_iter(rows.map(|row| session.listing[found[row]].clone())) {
                row(ui, &path, session);
            }
        });
    }
}

fn row(ui: &mut Ui, path: &str, session: &mut Session) {
    let (kind, shown) = (FileKind::of(path), path.trim_start_matches("./"));
    let (folder, name) = shown.rsplit_once('/').unwrap_or(("", shown));
    let is_chosen =
        session.selection.primary().is_none() && session.selected_file.as_deref() == Some(path);
    let words =
        (RichText::new(name).color(color(kind, path)), RichText::new(folder).small().weak());
    let button = Button::selectable(is_chosen, words).truncate().sense(Sense::CLICK | Sense::DRAG);
    let button = button.right_text("").min_size(vec2(ui.available_width(), 0.0));
    let response = ui.add(button).accessible_name(shown);
    response.dnd_set_drag_payload(Dragged::File(path.into()));
    if response.clicked() && matches!(kind, FileKind::Material | FileKind::Shape) {
        session.selection.set([]);
        session.selected_file = Some(path.into());
    }
    let text = || ("Edit as text", Action::OpenText(path.into(), None));
    let offers = match kind {
        FileKind::Scene => vec![
            ("Open", Action::OpenScene(path.into())),
            ("Place", Action::Place(path.into())),
            text(),
        ],
        FileKind::Model => vec![("Place", Action::Place(path.into()))],
        FileKind::Texture => vec![("Inspect", Action::InspectTexture(path.into()))],
        _ => vec![text()],
    };
    session.requests.extend(response.double_clicked().then(|| offers[0].1.clone()));
    response.context_menu(|ui| {
        let all = offers.into_iter().chain([("Delete…", Action::DeleteFile(path.into()))]);
        let clicked = all.filter(|(words, _)| ui.button(*words).clicked());
        session.requests.extend(clicked.map(|(_, action)| action));
    });
}

fn color(kind: FileKind, path: &str) -> Color32 {
    match kind {
        FileKind::Scene => Color32::from_rgb(130, 185, 255),
        FileKind::Model => Color32::from_rgb(140, 215, 190),
        FileKind::Material | FileKind::Shape => Color32::from_rgb(235, 185, 120),
        FileKind::Texture => Color32::from_rgb(215, 160, 225),
        _ if is_script(path) || path.ends_with(".wgsl") => Color32::from_rgb(225, 215, 130),
        _ => Color32::from_gray(170),
    }
}

//! The menus, the shortcuts, the menu bar and the status bar. They only request actions.

use crate::action::{Action, Tab, shortcuts};
use crate::document::Key;
use crate::form::listener;
use crate::message_log::Message;
use crate::panels::console;
use crate::session::{Dragged, Session};
use crate::templates::{NEW_FILES, common_nuts, nut_of, widgets};
use crate::viewport::Viewport;
use scurry::World;
use scurry_gui::egui::text::{CCursor, CCursorRange};
use scurry_gui::egui::{
    self, Align2, Button, DragAndDrop, Id, Label, MenuBar, RichText, ScrollArea, Sense, TextEdit,
    Ui, vec2,
};
use std::ops::Range;

pub fn bar(ui: &mut Ui, session: &mut Session, world: &World) {
    MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| file(ui, session, world));
        ui.menu_button("Edit", |ui| {
            let labels = session.files.document.labels().map(|label| label.map(str::to_lowercase));
            for ((verb, action), label) in
                [("Undo", Action::Undo), ("Redo", Action::Redo)].into_iter().zip(labels)
            {
                let words = label.as_ref().map_or(verb.into(), |label| format!("{verb} {label}"));
                ui.add_enabled_ui(label.is_some(), |ui| item(ui, &words, action, session, world));
            }
            ui.separator();
            edits(ui, session, world);
            item(ui, "Select all", Action::SelectAll, session, world);
        });
        ui.menu_button("Window", |ui| {
            Tab::ALL
                .into_iter()
                .for_each(|tab| item(ui, &format!("{tab:?}"), Action::Show(tab), session, world));
            ui.separator();
            item(ui, "Reset layout", Action::ResetLayout, session, world);
        });
        ui.add_space((ui.max_rect().center().x - 130.0 - ui.cursor().left()).max(0.0));
        play_controls(ui, session, world);
    });
}

fn file(ui: &mut Ui, session: &mut Session, world: &World) {
    item(ui, "New scene", Action::NewScene, session, world);
    item(ui, "Open scene…", Action::ChooseScene, session, world);
    item(ui, "Close scene", Action::CloseScene(None), session, world);
    ui.menu_button("New file", |ui| new_files(ui, session));
    ui.separator();
    item(ui, "Save", Action::Save, session, world);
    item(ui, "Save scene as…", Action::SaveAs, session, world);
    if let Some(path) = session.files.scene_path() {
        item(ui, "Delete scene…", Action::DeleteFile(path.into()), session, world);
    }
    ui.separator();
    item(ui, "Quit", Action::Quit, session, world);
}

fn play_controls(ui: &mut Ui, session: &mut Session, world: &World) {
    ui.visuals_mut().widgets.inactive.weak_bg_fill = egui::Color32::from_gray(55);
    let (is_playing, is_paused) = (!world.is_host(), world.time().is_paused());
    for (name, action, is_on) in [
        (if is_playing { "Stop" } else { "Play" }, Action::Play, is_playing),
        ("Pause", Action::Pause, is_playing && is_paused),
        ("Step", Action::Step, false),
        ("Restart", Action::Restart, false),
    ] {
        let button =
            Button::new(name).selected(is_on).sense(Sense::CLICK).min_size(vec2(56.0, 0.0));
        let response = ui.add_enabled(is_playing || action == Action::Play, button);
        let is_clicked = response.on_hover_text(keys_of(&action, ui)).clicked();
        session.requests.extend(is_clicked.then_some(action));
    }
}

/// A tab for each open scene.
pub fn scene_tabs(ui: &mut Ui, session: &mut Session) {
    let Session { files, requests, .. } = session;
    let tabs = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for &scene in files.scenes() {
            let (title, mark) =
                (files.title(scene), if files.document.is_saved(scene) { "" } else { " *" });
            let name = format!("{}{mark}", title.rsplit('/').next().unwrap_or(title));
            let tab = Button::selectable(scene == files.document.scene(), name).sense(Sense::CLICK);
            let tab = ui.add(tab).on_hover_text(title).accessible_name(format!("Show {title}"));
            let close = ui.add(Button::new(" × ").frame(false).sense(Sense::CLICK));
            let is_closed = close.accessible_name(format!("Close scene {title}")).clicked();
            requests.extend(tab.clicked().then_some(Action::ShowScene(scene)));
            requests.extend(
                (is_closed || tab.middle_clicked()).then_some(Action::CloseScene(Some(scene))),
            );
            ui.add_space(8.0);
        }
    };
    ui.horizontal_wrapped(tabs);
}

/// The context menu of a hierarchy row.
pub fn of_nut(ui: &mut Ui, nut: Key, session: &mut Session, world: &World) {
    ui.menu_button("Add child", |ui| create(ui, Some(nut), session, world));
    ui.separator();
    edits(ui, session, world);
}

fn edits(ui: &mut Ui, session: &mut Session, world: &World) {
    use Action::*;
    for action in [Cut, Copy, Paste, Duplicate, Rename, Delete, Focus, Hide, Lock] {
        item(ui, &format!("{action:?}"), action, session, world);
    }
    item(ui, "Move to the view", MoveToView, session, world);
    item(ui, "Export as prefab…", ExportPrefab, session, world);
    ui.add_enabled_ui(!session.overridden().is_empty(), |ui| {
        item(ui, "Apply to prefab", ApplyToPrefab, session, world);
        item(ui, "Revert to prefab", RevertToPrefab, session, world);
    });
}

/// The menu of nuts to create.
pub fn create(ui: &mut Ui, parent: Option<Key>, session: &mut Session, world: &World) {
    let mut offer = |ui: &mut Ui, nut: serde_json::Value| {
        let is_wanted = ui.button(nut["name"].as_str().unwrap_or_default()).clicked();
        session.requests.extend(is_wanted.then(|| Action::Create(nut.to_string(), parent)));
    };
    common_nuts(world).into_iter().for_each(|nut| offer(ui, nut));
    ui.separator();
    ui.menu_button("Widget", |ui| widgets(world).into_iter().for_each(|nut| offer(ui, nut)));
    ui.menu_button("By type", |ui| {
        ScrollArea::vertical()
            .show(ui, |ui| world.types().for_each(|info| offer(ui, nut_of(info))));
    });
}

pub fn new_files(ui: &mut Ui, session: &mut Session) {
    let wanted = NEW_FILES.into_iter().filter(|(name, _)| ui.button(format!("{name}…")).clicked());
    session.requests.extend(wanted.map(|(_, extension)| Action::NewFile(extension)));
}

fn item(ui: &mut Ui, words: &str, action: Action, session: &mut Session, world: &World) {
    let is_possible = (world.is_host() || action.works_in_play())
        && (session.selection.primary().is_some() || !action.needs_selection())
        && (session.clipboard.is_some() || action != Action::Paste);
    let button = Button::new(words).shortcut_text(keys_of(&action, ui));
    let response = ui.add_enabled(is_possible, button).accessible_name(words);
    session.requests.extend(response.clicked().then_some(action));
}

fn keys_of(action: &Action, ui: &Ui) -> String {
    let shortcut = shortcuts().into_iter().find(|(known, _)| known == action);
    shortcut.map(|(_, keys)| ui.format_shortcut(&keys)).unwrap_or_default()
}

/// Requests the actions of this frame's shortcuts, in the order pressed.
pub fn read_shortcuts(ui: &Ui, session: &mut Session) {
    let is_busy = ui.text_edit_focused()
        || Viewport::is_flying(ui)
        || ui.dragged_id().is_some()
        || listener(ui).is_some();
    let known = Vec::from_iter(
        shortcuts().into_iter().filter(|(action, _)| !is_busy || action.works_while_typing()),
    );
    ui.input(|input| {
        for event in &input.events {
            let egui::Event::Key { key, pressed: true, modifiers, .. } = event else { continue };
            let found = known
                .iter()
                .find(|(_, it)| it.logical_key == *key && modifiers.matches_exact(it.modifiers));
            session.requests.extend(found.map(|(action, _)| action.clone()));
        }
    });
}

/// The status bar: the scene and any other unsaved files, and then a file that changed on disk
/// under unsaved edits, or else the latest message.
pub fn status(ui: &mut Ui, session: &mut Session) {
    ui.horizontal(|ui| {
        let (title, mut unsaved) = (session.files.scene_title(), session.files.unsaved(true));
        ui.strong(format!("{title}{}", if unsaved.contains(&title) { " *" } else { "" }));
        unsaved.retain(|name| *name != title);
        ui.scope(|ui| {
            let others = unsaved.first().map(|first| match unsaved.len() {
                1 => format!("{first} *"),
                count => format!("{first} and {} more *", count - 1),
            });
            others.map(|words| ui.label(words).on_hover_text(unsaved.join("\n")))
        });
        ui.separator();
        let changed = session.files.changed_on_disk().next().map(String::from);
        let latest = session.log.read().messages.back().cloned();
        if let Some(path) = changed {
            ui.colored_label(ui.visuals().warn_fg_color, format!("{path} has changed on disk."));
            if ui.button("Reload").clicked() {
                session.files.reload(&path).iter().for_each(|error| session.log.report(error));
            }
        } else if let Some(Message { level, text, .. }) = latest {
            let words = RichText::new(text.replace('\n', "  ")).color(console::color(level, ui));
            let label = ui.add(Label::new(words).truncate().selectable(false).sense(Sense::CLICK));
            session.requests.extend(label.clicked().then_some(Action::Show(Tab::Console)));
        }
    });
}

/// Labels the drag payload, beside the pointer.
pub fn drag_label(ui: &Ui, session: &Session) {
    let Some(dragged) = DragAndDrop::payload::<Dragged>(ui.ctx()) else { return };
    let Some(at) = ui.pointer_hover_pos() else { return };
    let words = match &*dragged {
        Dragged::File(path) => path.rsplit('/').next().unwrap_or(path).into(),
        Dragged::Nuts(nuts) if nuts.len() == 1 => session.tree().name(nuts[0]).into(),
        Dragged::Nuts(nuts) => format!("{} nuts", nuts.len()),
    };
    let area =
        egui::Area::new(Id::unique("dragged")).order(egui::Order::Tooltip).interactable(false);
    area.pivot(Align2::LEFT_TOP).fixed_pos(at + vec2(14.0, 10.0)).show(ui.ctx(), |ui| {
        egui::Frame::popup(ui.style()).show(ui, |ui| ui.add(Label::new(words).extend()));
    });
}

/// Gives a text field the focus, with these letters selected so that typing replaces them.
pub fn focus_all(ui: &Ui, field: Id, letters: Range<usize>) {
    let mut state = TextEdit::load_state(ui.ctx(), field).unwrap_or_default();
    let range = CCursorRange::two(CCursor::new(letters.start), CCursor::new(letters.end));
    state.cursor.set_char_range(Some(range));
    TextEdit::store_state(ui.ctx(), field, state);
    ui.memory_mut(|memory| memory.request_focus(field));
}

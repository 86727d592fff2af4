//! The modal dialogs. They only collect answers, which the workbench acts on.

use crate::action::Action;
use crate::document::Key;
use crate::menus::focus_all;
use crate::open_files::{Draft, Drafts, RecoveryFile};
use crate::session::Session;
use scurry::files::FileKind;
use scurry_gui::egui::{self, Id, Modal, ScrollArea, TextEdit, Ui};

pub enum Dialog {
    /// This action would drop unsaved work.
    Unsaved(Action),
    /// Saving would overwrite outside changes to these files. The action runs after a save.
    Conflict(Vec<String>, Option<Action>),
    Name(PathPrompt),
    Open,
    /// The file, and those that use it.
    Delete(String, Vec<String>),
    Recover(RecoveryFile, Drafts),
    Failure(String),
}

/// A prompt for a file's new path.
pub struct PathPrompt {
    pub purpose: Purpose,
    /// The typed path, which may lack its extension.
    pub typed: String,
    pub extension: String,
    pub has_begun: bool,
}

pub enum Purpose {
    /// The action runs after the save.
    SaveAs(Option<Action>),
    Prefab(Key),
    /// A file with this extension.
    New(&'static str),
    /// The new path of this file or folder, which so many files use.
    Move(String, usize),
}

#[derive(Clone, PartialEq)]
pub enum Answer {
    Accept,
    Discard,
    Cancel,
    Scene(String),
}

impl PathPrompt {
    pub fn path(&self) -> String {
        let typed = self.typed.trim();
        format!("{}{}", typed.strip_suffix(&self.extension).unwrap_or(typed), self.extension)
    }

    fn ask(&mut self, ui: &mut Ui, session: &Session) -> Vec<(&'static str, Answer)> {
        ui.heading(match self.purpose {
            Purpose::SaveAs(_) => "Save the scene as",
            Purpose::Prefab(_) => "Export as a prefab",
            Purpose::New(_) => "New file",
            Purpose::Move(..) => "Rename or move",
        });
        let id = Id::unique("path");
        if !ui.is_sizing_pass() && !std::mem::replace(&mut self.has_begun, true) {
            let folder = self.typed.rfind('/').map_or(0, |at| self.typed[..=at].chars().count());
            focus_all(ui, id, folder..self.typed.chars().count());
        }
        let field = TextEdit::singleline(&mut self.typed).id(id).suffix(&self.extension);
        ui.add(field.desired_width(f32::INFINITY)).accessible_name("Path");
        let path = session.files.folder.true_path(&self.path());
        let accept = match session.files.folder.place(&path) {
            _ if path.ends_with(&format!("/{}", self.extension)) => None,
            _ if let Purpose::Move(from, users) = &self.purpose => {
                ui.weak(format!("Files that name it, and will be mended: {users}"));
                let checked = session.files.check_move(from, &path);
                let refusal = checked.as_ref().err().filter(|_| path != *from);
                refusal
                    .map(|error| ui.colored_label(ui.visuals().error_fg_color, error.to_string()));
                checked.ok().map(|_| "Move file")
            }
            Ok(place) if !place.exists() => Some("Save"),
            Ok(_) => {
                let warning = "That file exists. Replacing it moves it to the trash.";
                ui.colored_label(ui.visuals().warn_fg_color, warning);
                Some("Replace")
            }
            Err(error) => {
                ui.colored_label(ui.visuals().error_fg_color, error.to_string());
                None
            }
        };
        let accept = accept.map(|words| (words, Answer::Accept));
        accept.into_iter().chain([("Cancel", Answer::Cancel)]).collect()
    }
}

impl Dialog {
    /// Escape cancels. Enter gives the first answer, unless that would replace or delete a file.
    pub fn ask(&mut self, egui: &egui::Context, session: &Session) -> Option<Answer> {
        let [is_entered, is_escaped] =
            [egui::Key::Enter, egui::Key::Escape].map(|key| egui.input(|it| it.key_pressed(key)));
        let contents = |ui: &mut Ui| {
            ui.set_width(380.0);
            ui.spacing_mut().item_spacing.y = 8.0;
            let mut chosen = is_escaped.then_some(Answer::Cancel);
            let buttons = self.contents(ui, session, &mut chosen);
            ui.horizontal(|ui| {
                ui.spacing_mut().button_padding = egui::vec2(10.0, 4.0);
                for (at, (words, answer)) in buttons.into_iter().enumerate() {
                    let is_default =
                        at == 0 && matches!(words, "Save" | "Move file" | "Recover" | "Close");
                    let button = ui.add(egui::Button::new(words).selected(is_default));
                    let has_enter =
                        is_default && is_entered && ui.memory(|it| it.focused().is_none());
                    chosen = (button.clicked() || has_enter).then_some(answer).or(chosen.take());
                }
            });
            chosen
        };
        Modal::new(Id::unique("dialog")).show(egui, contents).inner
    }

    /// Shows the question, and returns its buttons.
    fn contents(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        chosen: &mut Option<Answer>,
    ) -> Vec<(&'static str, Answer)> {
        use Answer::{Accept, Cancel, Discard};
        let mut say = |title, words| _ = (ui.heading(title), ui.label(words));
        match self {
            Self::Unsaved(action) => {
                let names: Vec<&str> = match action {
                    Action::CloseText(path) => vec![path],
                    Action::CloseScene(Some(scene)) => vec![session.files.title(*scene)],
                    _ => session.files.unsaved(true),
                };
                say("Save your changes?", names.join("\n"));
                vec![("Save", Accept), ("Discard", Discard), ("Cancel", Cancel)]
            }
            Self::Conflict(paths, _) => {
                let paths = paths.join("\n");
                let words = format!("Something else has changed this since it was read:\n{paths}");
                say("Changed on disk", words);
                vec![("Overwrite", Accept), ("Load theirs", Discard), ("Cancel", Cancel)]
            }
            Self::Delete(path, users) => {
                let mut words = format!("{path}\nIt is moved to .scurry/trash in the project.");
                if let Some(first) = users.first() {
                    words += &format!("\nFiles that use it: {}, such as {first}", users.len());
                }
                say("Delete this file?", words);
                vec![("Delete", Accept), ("Cancel", Cancel)]
            }
            Self::Recover(_, Drafts { files, .. }) => {
                let names = files
                    .iter()
                    .map(|Draft { path, .. }| if path.is_empty() { "A new scene" } else { path });
                let names = Vec::from_iter(names).join("\n");
                let words = format!("The editor ended before this was saved:\n{names}");
                say("Recover unsaved work?", words);
                vec![("Recover", Accept), ("Discard", Discard), ("Later", Cancel)]
            }
            Self::Failure(cause) => {
                say("That did not work", cause.clone());
                vec![("Close", Cancel)]
            }
            Self::Name(prompt) => prompt.ask(ui, session),
            Self::Open => {
                ui.heading("Open a scene");
                let scenes =
                    session.listing.iter().filter(|path| FileKind::of(path) == FileKind::Scene);
                ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
                    let clicked =
                        scenes.filter(|path| ui.selectable_label(false, *path).clicked()).last();
                    *chosen = clicked.cloned().map(Answer::Scene).or(chosen.take());
                });
                vec![("Cancel", Cancel)]
            }
        }
    }
}

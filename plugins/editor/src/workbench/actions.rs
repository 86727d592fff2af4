//! Performs each [`Action`].

use super::Workbench;
use crate::action::{Action, Tab};
use crate::dialogs::{Dialog, PathPrompt, Purpose};
use crate::dock::Dock;
use crate::document::{Command, FileId, Place, stem};
use crate::open_files::{SaveError, is_script};
use crate::session::Session;
use crate::templates::NEW_FILES;
use scurry::{Error, NutId, Texture, World};
use scurry_gui::WorldGui;
use serde_json::json;
use std::mem::take;

impl Workbench {
    /// Performs an action if that is possible now, or first asks about work that it would drop.
    pub(super) fn request(&mut self, action: Action, world: &mut World) {
        if self.dialog.is_some() || !(world.is_host() || action.works_in_play()) {
            return;
        }
        let files = &self.session.files;
        let would_drop_work = match &action {
            Action::NewScene | Action::OpenScene(_) => !files.unsaved(false).is_empty(),
            Action::Quit => !files.unsaved(true).is_empty(),
            Action::CloseText(path) => files.has_unsaved_text(path),
            _ => false,
        };
        match would_drop_work {
            true => self.ask(Dialog::Unsaved(action), world),
            false => self.perform(action, world),
        }
    }

    /// Performs an action as one undo step.
    pub(super) fn perform(&mut self, action: Action, world: &mut World) {
        self.session.files.document.commit();
        match action {
            Action::NewScene => self.open_scene(None, world),
            Action::OpenScene(path) => self.open_scene(Some(&path), world),
            Action::ChooseScene => {
                self.session.list_files();
                self.ask(Dialog::Open, world);
            }
            Action::Save
                if self.session.files.scene_path().is_some()
                    || !self.session.files.unsaved(true).is_empty() =>
            {
                self.save(false, None, world);
            }
            Action::Save | Action::SaveAs => self.ask_name(Purpose::SaveAs(None), world),
            Action::NewFile(extension) => {
                if let Some((.., contents)) = NEW_FILES.into_iter().find(|it| it.1 == extension) {
                    self.ask_name(Purpose::New(contents), world);
                }
            }
            Action::ExportPrefab => {
                if let Some(nut) = self.session.selection.primary() {
                    self.ask_name(Purpose::Prefab(nut), world);
                }
            }
            Action::DeleteFile(path) => self.ask(Dialog::Delete(path), world),
            Action::Quit => {
                self.is_leaving = true;
                world.quit();
            }
            Action::Play | Action::Pause | Action::Step | Action::Restart => {
                self.play(&action, world)
            }
            Action::Show(tab) => self.dock.raise(tab),
            Action::ResetLayout => self.dock = Dock::default(),
            Action::OpenText(path, line) => {
                let opened = self.session.open_tab(&path);
                if let Some(at) = self.session.check(opened) {
                    self.panels.text.open(at, line);
                    self.dock.raise(Tab::Text);
                }
            }
            Action::CloseText(path) => self.session.files.close_tab(&path),
            Action::InspectTexture(path) => {
                if let Some(texture) = self.session.check(world.load::<Texture>(&path)) {
                    self.panels.textures.open(path.trim_start_matches("./"), texture);
                    self.dock.raise(Tab::Textures);
                }
            }
            edit => self.edit(edit, world),
        }
        self.session.files.document.commit();
    }

    fn edit(&mut self, action: Action, world: &mut World) {
        let (session, viewport) = (&mut self.session, &mut self.panels.viewport);
        let (root, selected) = (session.files.document.root(), session.selection.all().into());
        match action {
            Action::Undo => session.files.document.undo(),
            Action::Redo => session.files.document.redo(),
            Action::Copy | Action::Cut => {
                if let Some((text, egui)) = session.copy().zip(world.egui()) {
                    egui.copy_text(text.into());
                }
                if action == Action::Cut {
                    session.apply("Cut", Command::Remove(selected));
                    for warning in session.files.document.take_warnings() {
                        let cause = format!("{warning} until it is pasted");
                        session.log.report(&Error::warning(cause));
                    }
                }
            }
            Action::Paste => session.paste(),
            Action::Duplicate => {
                let copies = session.apply("Duplicate", Command::Duplicate(selected));
                if let Some(copies) = copies.filter(|all| !all.is_empty()) {
                    session.selection.set(copies);
                }
            }
            Action::Delete => drop(session.apply("Delete", Command::Remove(selected))),
            Action::Rename => {
                self.panels.hierarchy.rename(session);
                self.dock.raise(Tab::Hierarchy);
            }
            Action::SelectAll => {
                session.selection.set(session.files.document.tree().subtree(root).skip(1))
            }
            Action::Create(text, Some(parent)) => {
                _ = session.insert("Add", text, Place::under(parent), None, world)
            }
            Action::Create(text, None) => {
                let at = Some(viewport.middle(world));
                let nut = session.insert("Add", text, Place::under(root), at, world);
                viewport.lift(nut, session, world);
            }
            Action::Place(path) => {
                let at = Some(viewport.middle(world));
                let nut = session.place_prefab(&path, Place::under(root), at, world);
                viewport.lift(nut, session, world);
            }
            Action::MoveToView => viewport.move_to_view(session, world),
            _ => viewport.focus(session, world),
        }
        session.sync(world);
    }

    /// Handles the play controls. The game starts from the document's text in a separate world, so
    /// it cannot change the document.
    fn play(&mut self, action: &Action, world: &mut World) {
        match (action, world.is_host()) {
            (Action::Play, false) => world.quit(),
            (Action::Play, true) | (Action::Restart, false) => {
                if let Some(error) = self.session.files.document.syntax_error(FileId::SCENE) {
                    return self.session.log.report(error);
                }
                // Drop the focus, or the focused widget would take the game's keys.
                if let Some(egui) = world.egui() {
                    egui.memory_mut(|it| it.focused().map(|id| it.surrender_focus(id)));
                }
                self.dock.raise(Tab::Viewport);
                world.forget_errors();
                world.play_text(self.session.files.document.text(FileId::SCENE));
            }
            (Action::Pause, false) if world.time().is_paused() => {
                world.set_paused(false);
                world.set_mouse_locked(take(&mut self.had_mouse) || world.is_mouse_locked());
            }
            (Action::Pause, false) => self.pause(world),
            (Action::Step, false) => {
                self.pause(world);
                world.play_one_step();
            }
            _ => {}
        }
    }

    fn pause(&mut self, world: &mut World) {
        self.had_mouse = (self.had_mouse && world.time().is_paused()) || world.is_mouse_locked();
        world.set_paused(true);
        world.set_mouse_locked(false);
    }

    pub(super) fn ask(&mut self, dialog: Dialog, world: &mut World) {
        if !world.is_host() {
            self.pause(world);
        }
        self.dialog = Some(dialog);
    }

    pub(super) fn fail(&mut self, errors: &[Error], world: &mut World) {
        errors.iter().for_each(|error| self.session.log.report(error));
        if !errors.is_empty() {
            let cause = Vec::from_iter(errors.iter().map(Error::to_string)).join("\n");
            self.ask(Dialog::Failure(cause), world);
        }
    }

    /// Asks for a path, and suggests one in the scene's folder.
    fn ask_name(&mut self, purpose: Purpose, world: &mut World) {
        let scene = self.session.files.scene_title();
        let (name, extension) = match purpose {
            Purpose::SaveAs(_) => (stem(scene).into(), ".nut"),
            Purpose::Prefab(nut) => (self.session.tree().name(nut).to_lowercase(), ".nut"),
            Purpose::New(contents) => {
                ("new".into(), NEW_FILES.iter().find(|it| it.2 == contents).map_or("", |it| it.1))
            }
        };
        let typed = format!("{}{name}", &scene[..scene.rfind('/').map_or(0, |at| at + 1)]);
        self.ask(Dialog::Name(PathPrompt { purpose, typed, extension, has_begun: false }), world);
    }

    pub(super) fn open_scene(&mut self, path: Option<&str>, world: &mut World) {
        match self.session.replace_document(world, |files| files.open_scene(path)) {
            Ok(()) => self.panels.hierarchy = Default::default(),
            Err(error) => self.fail(&[error], world),
        }
        self.session.sync(world);
    }

    /// Saves everything, and performs `then` only if the save succeeded.
    pub(super) fn save(&mut self, overwrite: bool, then: Option<Action>, world: &mut World) {
        let Session { files, log, .. } = &mut self.session;
        let names = files.unsaved(true).join(", ");
        let texts = Vec::from_iter(files.tabs().iter().filter(|it| !files.is_saved(it)).cloned());
        match files.save(overwrite) {
            Ok(()) => {
                files.discard_autosave();
                if !names.is_empty() {
                    log.info(format!("Saved {names}"));
                }
                texts.iter().for_each(|path| log.clear_errors(path));
                let broken =
                    files.disk_files().filter_map(|(file, _)| files.document.syntax_error(file));
                broken.for_each(|error| log.report(error));
                self.session.parse_open_tabs();
                world.forget_errors();
                texts.iter().for_each(|path| try_script(path, world));
                then.into_iter().for_each(|action| self.perform(action, world));
            }
            Err(SaveError::Untitled) => self.ask_name(Purpose::SaveAs(then), world),
            Err(SaveError::Conflict(paths)) => self.ask(Dialog::Conflict(paths, then), world),
            Err(SaveError::Failed(errors)) => self.fail(&errors, world),
        }
    }
}

/// Reports a script's errors even if no nut uses it. Hot reload covers only the scripts in use.
fn try_script(path: &str, world: &mut World) {
    let is_unused = is_script(path) && !world.is_in_use(path);
    if is_unused && world.is_host() && world.property(NutId::ROOT, "script").is_ok() {
        let text = json!({"type": "Nut", "name": "", "script": path}).to_string();
        match world.instantiate_text(&text) {
            Ok(nut) => world.attach(NutId::ROOT, nut).destroy(),
            Err(error) => world.report(error),
        }
    }
}

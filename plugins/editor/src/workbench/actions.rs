//! What each [`Action`] does.

use super::Workbench;
use crate::action::{Action, Tab};
use crate::desk::Unsaved;
use crate::desk::is_script;
use crate::dialogs::{Dialog, Naming, Purpose};
use crate::dock::Dock;
use crate::document::{Command, FileId, Place, stem};
use crate::recipes::NEW_FILES;
use crate::session::Session;
use scurry::{Error, Texture, World};
use scurry_gui::egui;
use serde_json::json;

impl Workbench {
    /// Does an action if it can be done now, or first asks about the work that it would drop.
    pub(super) fn request(&mut self, action: Action, egui: &egui::Context, world: &mut World) {
        if self.dialog.is_some() || !(world.is_host() || action.works_in_play()) {
            return;
        }
        let desk = &self.session.desk;
        let would_drop_work = match &action {
            Action::NewScene | Action::OpenScene(_) => !desk.unsaved(false).is_empty(),
            Action::Quit => !desk.unsaved(true).is_empty(),
            Action::CloseText(path) => desk.has_unsaved_text(path),
            _ => false,
        };
        match would_drop_work {
            true => self.ask(Dialog::Unsaved(action), world),
            false => self.perform(action, egui, world),
        }
    }

    /// Each action is one step of the history.
    pub(super) fn perform(&mut self, action: Action, egui: &egui::Context, world: &mut World) {
        self.session.desk.document.seal();
        match action {
            Action::NewScene => self.open_scene(None, world),
            Action::OpenScene(path) => self.open_scene(Some(&path), world),
            Action::ChooseScene => {
                self.session.list_files();
                self.ask(Dialog::Open, world);
            }
            Action::Save
                if self.session.desk.scene_path().is_some()
                    || !self.session.desk.unsaved(true).is_empty() =>
            {
                self.save(false, None, egui, world);
            }
            Action::Save | Action::SaveAs => self.ask_name(Purpose::SaveAs(None), world),
            Action::NewFile(ending) => {
                let sort = NEW_FILES.into_iter().find(|(_, known, _)| *known == ending);
                sort.into_iter()
                    .for_each(|(.., contents)| self.ask_name(Purpose::New(contents), world));
            }
            Action::ExportPrefab => {
                self.session
                    .selection
                    .primary()
                    .into_iter()
                    .for_each(|nut| self.ask_name(Purpose::Prefab(nut), world));
            }
            Action::DeleteFile(path) => self.ask(Dialog::Delete(path), world),
            Action::Quit => {
                self.is_leaving = true;
                world.quit();
            }
            Action::Play | Action::Pause | Action::Step | Action::Restart => {
                self.play(&action, egui, world)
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
            Action::CloseText(path) => self.session.desk.close_tab(&path),
            Action::InspectTexture(path) => {
                if let Some(texture) = self.session.check(world.load::<Texture>(&path)) {
                    self.panels.textures.open(path.trim_start_matches("./"), texture);
                    self.dock.raise(Tab::Textures);
                }
            }
            edit => self.edit(edit, egui, world),
        }
        self.session.desk.document.seal();
    }

    fn edit(&mut self, action: Action, egui: &egui::Context, world: &mut World) {
        let (session, viewport) = (&mut self.session, &mut self.panels.viewport);
        let (root, selected) = (session.desk.document.root(), session.selection.all().into());
        match action {
            Action::Undo => session.desk.document.undo(),
            Action::Redo => session.desk.document.redo(),
            Action::Copy | Action::Cut => {
                session.copy().into_iter().for_each(|text| egui.copy_text(text.into()));
                if action == Action::Cut {
                    session.apply("Cut", Command::Remove(selected));
                    for warning in session.desk.document.take_warnings() {
                        session
                            .journal
                            .report(&Error::warning(format!("{warning} until it is pasted")));
                    }
                }
            }
            Action::Paste => session.paste(),
            Action::Duplicate => {
                let copies = session.apply("Duplicate", Command::Duplicate(selected));
                copies
                    .filter(|all| !all.is_empty())
                    .into_iter()
                    .for_each(|all| session.selection.set(all));
            }
            Action::Delete => drop(session.apply("Delete", Command::Remove(selected))),
            Action::Rename => {
                self.panels.hierarchy.rename(session);
                self.dock.raise(Tab::Hierarchy);
            }
            Action::SelectAll => {
                session.selection.set(session.desk.document.tree().subtree(root).skip(1))
            }
            Action::Create(text, Some(parent)) => {
                _ = session.insert("Add", text, Place::under(parent), None, world)
            }
            Action::Create(text, None) => {
                let nut = session.insert(
                    "Add",
                    text,
                    Place::under(root),
                    Some(viewport.middle(world)),
                    world,
                );
                viewport.rest(nut, session, world);
            }
            Action::Place(path) => {
                let nut = session.place_prefab(
                    &path,
                    Place::under(root),
                    Some(viewport.middle(world)),
                    world,
                );
                viewport.rest(nut, session, world);
            }
            Action::MoveToView => viewport.move_to_view(session, world),
            _ => viewport.focus(session, world),
        }
        session.follow(world);
    }

    /// The game is made anew from the document's text, in a world of its own. So nothing that it
    /// does can reach the document.
    fn play(&mut self, action: &Action, egui: &egui::Context, world: &mut World) {
        match (action, world.is_host()) {
            (Action::Play, false) => world.quit(),
            (Action::Play, true) | (Action::Restart, false) => {
                if let Some(error) = self.session.desk.document.syntax_error(FileId::SCENE) {
                    return self.session.journal.report(error);
                }
                // Or the widget with the focus would take the game's keys.
                egui.memory_mut(|it| it.focused().map(|id| it.surrender_focus(id)));
                self.dock.raise(Tab::Viewport);
                world.forget_errors();
                world.play_text(self.session.desk.document.text(FileId::SCENE));
            }
            (Action::Pause, false) if world.time().is_paused() => {
                world.set_paused(false);
                world.set_mouse_locked(
                    std::mem::take(&mut self.had_mouse) || world.is_mouse_locked(),
                );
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
        errors.iter().for_each(|error| self.session.journal.report(error));
        if !errors.is_empty() {
            self.ask(
                Dialog::Failure(Vec::from_iter(errors.iter().map(Error::to_string)).join("\n")),
                world,
            );
        }
    }

    /// Asks for a path, and offers one beside the scene.
    fn ask_name(&mut self, purpose: Purpose, world: &mut World) {
        let scene = self.session.desk.scene_title();
        let (name, ending) = match purpose {
            Purpose::SaveAs(_) => (stem(scene).into(), ".nut"),
            Purpose::Prefab(nut) => (self.session.tree().name(nut).to_lowercase(), ".nut"),
            Purpose::New(contents) => {
                ("new".into(), NEW_FILES.iter().find(|it| it.2 == contents).map_or("", |it| it.1))
            }
        };
        let typed = format!("{}{name}", &scene[..scene.rfind('/').map_or(0, |at| at + 1)]);
        self.ask(Dialog::Name(Naming { purpose, typed, ending, has_begun: false }), world);
    }

    pub(super) fn open_scene(&mut self, path: Option<&str>, world: &mut World) {
        match self.session.replace_document(world, |desk| desk.open_scene(path)) {
            Ok(()) => self.panels.hierarchy = Default::default(),
            Err(error) => self.fail(&[error], world),
        }
        self.session.follow(world);
    }

    /// Saves everything, and only if that has worked goes on with `then`.
    pub(super) fn save(
        &mut self,
        overwrite: bool,
        then: Option<Action>,
        egui: &egui::Context,
        world: &mut World,
    ) {
        let Session { desk, journal, .. } = &mut self.session;
        let names = desk.unsaved(true).join(", ");
        let texts: Vec<String> =
            desk.tabs().iter().filter(|it| !desk.is_saved(it)).cloned().collect();
        match desk.save(overwrite) {
            Ok(()) => {
                desk.discard_copy();
                if !names.is_empty() {
                    journal.say(format!("Saved {names}"));
                }
                texts.iter().for_each(|path| journal.absolve(path));
                let broken = desk.files().filter_map(|(file, _)| desk.document.syntax_error(file));
                broken.for_each(|error| journal.report(error));
                self.session.read_tabs_as_sheets();
                world.forget_errors();
                texts.iter().for_each(|path| try_script(path, world));
                then.into_iter().for_each(|action| self.perform(action, egui, world));
            }
            Err(Unsaved::Untitled) => self.ask_name(Purpose::SaveAs(then), world),
            Err(Unsaved::Conflict(paths)) => self.ask(Dialog::Conflict(paths, then), world),
            Err(Unsaved::Failed(errors)) => self.fail(&errors, world),
        }
    }
}

/// Has a script's errors reported even if no nut uses it. Hot reload sees only to those in use.
fn try_script(path: &str, world: &mut World) {
    if is_script(path)
        && !world.is_in_use(path)
        && world.is_host()
        && world.property(scurry::NutId::ROOT, "script").is_ok()
    {
        match world
            .instantiate_text(&json!({"type": "Nut", "name": "", "script": path}).to_string())
        {
            Ok(nut) => world.attach(scurry::NutId::ROOT, nut).destroy(),
            Err(error) => world.report(error),
        }
    }
}

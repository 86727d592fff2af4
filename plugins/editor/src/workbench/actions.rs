//! Performs each [`Action`].

use super::Workbench;
use crate::action::{Action, Tab};
use crate::dialogs::{Dialog, Purpose};
use crate::dock::Dock;
use crate::document::{Command, Place};
use crate::open_files::OpenFiles;
use crate::templates::PLAYER_SCRIPT;
use scurry::{Error, Texture, World};
use scurry_gui::WorldGui;

impl Workbench {
    /// Performs an action if that is possible now, or first asks about work that it would drop.
    pub(super) fn request(&mut self, action: Action, world: &mut World) {
        if self.dialog.is_some() || !(world.is_host() || action.works_in_play()) {
            return;
        }
        let files = &self.session.files;
        let action = match action {
            Action::CloseScene(None) => Action::CloseScene(Some(files.document.scene())),
            other => other,
        };
        let would_drop_work = match &action {
            Action::CloseScene(Some(scene)) => !files.document.is_saved(*scene),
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
            Action::ShowScene(scene) => self.show_scene(scene, world),
            Action::CloseScene(scene) => {
                let close =
                    |files: &mut OpenFiles| scene.map_or(Ok(()), |it| files.close_scene(it));
                let closed = self.session.change_scenes(world, close);
                self.fail(closed.err().as_slice(), world);
            }
            Action::Undo => self.travel(false, world),
            Action::Redo => self.travel(true, world),
            Action::MoveFile(from, Some(to)) => {
                let moved = self.session.files.move_path(&from, &to);
                self.follow_move(moved.map(Some), world);
            }
            Action::MoveFile(from, None) => {
                let users = self.session.files.users(&from, &self.session.listing).len();
                self.ask_name(Purpose::Move(from, users), world);
            }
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
            Action::NewFile(extension) => self.ask_name(Purpose::New(extension), world),
            Action::ExportPrefab => {
                if let Some(nut) = self.session.selection.primary() {
                    let nut = self.session.tree().whole(nut);
                    self.ask_name(Purpose::Prefab(nut), world);
                }
            }
            Action::DeleteFile(path) => {
                let users = self.session.files.users(&path, &self.session.listing);
                self.ask(Dialog::Delete(path, users), world);
            }
            Action::Quit => {
                self.is_leaving = true;
                world.quit();
            }
            Action::Play
            | Action::Pause
            | Action::Step
            | Action::StepBack
            | Action::Rewind(_)
            | Action::Restart => self.play(&action, world),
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
        let (root, selected) = (session.files.document.root(), session.selection.all().to_vec());
        match action {
            Action::Copy | Action::Cut => {
                if let Some((text, egui)) = session.copy().zip(world.egui()) {
                    egui.copy_text(text.into());
                }
                if action == Action::Cut {
                    let copied = session.files.document.topmost(&selected);
                    session.apply("Cut", Command::Remove(copied));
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
            Action::Create(text, parent) => {
                let (script, source) = PLAYER_SCRIPT;
                if text.contains(script) && !session.files.folder.path().join(script).exists() {
                    session.check(session.files.folder.write(script, source.as_bytes()));
                    session.list_files();
                }
                let under = |parent| Place::under(session.tree().whole(parent));
                let place = parent.map_or_else(|| session.place_for_new(world), under);
                let at =
                    parent.is_none().then(|| viewport.spot_under(place.parent, session, world));
                let nut = session.insert("Add", text, place, at, world);
                nut.into_iter().for_each(|nut| session.prefer_camera_of(nut, world));
                at.into_iter().for_each(|at| viewport.lift(nut, at, session, world));
            }
            Action::Place(path) => {
                let at = viewport.middle(world);
                let nut = session.place_prefab(&path, Place::under(root), Some(at), world);
                viewport.lift(nut, at, session, world);
            }
            Action::ApplyToPrefab => session.apply_to_prefabs(),
            Action::RevertToPrefab => {
                for nut in session.overridden() {
                    session.apply("Revert to prefab", Command::Revert(nut));
                }
            }
            Action::Hide => {
                let hides = !selected.iter().all(|nut| session.hidden.contains(nut));
                selected.into_iter().for_each(|nut| session.set_hidden(nut, hides));
            }
            Action::Lock => {
                let locks = !selected.iter().all(|nut| session.locked.contains(nut));
                selected.into_iter().for_each(|nut| session.set_locked(nut, locks));
            }
            Action::MoveToView => viewport.move_to_view(session, world),
            _ => viewport.focus(session, world),
        }
        session.sync(world);
    }

    pub(super) fn ask(&mut self, dialog: Dialog, world: &mut World) {
        if !world.is_host() {
            self.session.playback.pause(world);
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
}

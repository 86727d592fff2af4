//! What follows from the answer to each [`Dialog`].

use super::Workbench;
use crate::action::Action;
use crate::dialogs::{Answer, Dialog, Naming, Purpose};
use crate::session::Session;
use scurry::{Error, World};
use scurry_assets::FileKind;
use scurry_gui::egui;

impl Workbench {
    pub(super) fn answer(
        &mut self,
        dialog: Dialog,
        answer: Answer,
        egui: &egui::Context,
        world: &mut World,
    ) {
        let outcome = match (dialog, answer) {
            (Dialog::Unsaved(action), Answer::Accept) => {
                return self.save(false, Some(action), egui, world);
            }
            (Dialog::Unsaved(action), Answer::Discard) => return self.perform(action, egui, world),
            (Dialog::Conflict(_, then), Answer::Accept) => {
                return self.save(true, then, egui, world);
            }
            (Dialog::Conflict(paths, _), Answer::Discard) => {
                let errors: Vec<Error> =
                    paths.iter().flat_map(|it| self.session.desk.reload(it)).collect();
                return self.fail(&errors, world);
            }
            (Dialog::Open, Answer::Scene(path)) => {
                return self.request(Action::OpenScene(path), egui, world);
            }
            (Dialog::Name(naming), Answer::Accept) => self.write(naming, egui, world),
            (Dialog::Delete(path), Answer::Accept) => self.delete(&path, world),
            (Dialog::Recover(claim, drafts), Answer::Accept) => {
                self.session.replace_document(world, |desk| desk.recover(claim, drafts))
            }
            (Dialog::Recover(claim, _), Answer::Discard) => return claim.discard(),
            _ => return,
        };
        self.session.list_files();
        self.fail(outcome.err().as_slice(), world);
    }

    fn write(
        &mut self,
        naming: Naming,
        egui: &egui::Context,
        world: &mut World,
    ) -> Result<(), Error> {
        let session = &mut self.session;
        let path = session.desk.folder.true_path(&naming.path());
        if session.desk.folder.place(&path)?.exists() {
            session.desk.copy_to_trash(&path)?;
        }
        match naming.purpose {
            Purpose::SaveAs(_) if session.places(&path) => {
                return Err(Error::custom("the scene would include itself").in_file(path, None));
            }
            Purpose::SaveAs(then) => {
                session.desk.save_scene_as(&path)?;
                session.journal.say(format!("Saved {}", session.desk.scene_title()));
                self.save(false, then, egui, world);
            }
            Purpose::Prefab(nut) => {
                session.export_prefab(nut, &path)?;
                // Other nuts may place the file that was there before.
                session.mirror.clear(world);
            }
            Purpose::New(contents) => {
                session.desk.folder.write(&path, contents.as_bytes())?;
                if FileKind::of(&path) == FileKind::Other {
                    session.requests.push(Action::OpenText(path, None));
                } else {
                    session.selection.set([]);
                    session.chosen_sheet = Some(path);
                }
            }
        }
        Ok(())
    }

    /// The scene of a deleted file stays open if it has unsaved edits, so that those are not lost.
    fn delete(&mut self, path: &str, world: &mut World) -> Result<(), Error> {
        let Session { desk, journal, .. } = &mut self.session;
        journal.say(format!("Moved {path} to {}", desk.delete(path)?));
        if desk.scene_path() == Some(path) && desk.unsaved(false).is_empty() {
            self.open_scene(None, world);
        }
        Ok(())
    }
}

//! Acts on the answer to each [`Dialog`].

use super::Workbench;
use crate::action::Action;
use crate::dialogs::{Answer, Dialog, PathPrompt, Purpose};
use crate::open_files::editor_folder;
use crate::session::Session;
use crate::templates::new_file;
use scurry::files::FileKind;
use scurry::{Error, World};

impl Workbench {
    pub(super) fn answer(&mut self, dialog: Dialog, answer: Answer, world: &mut World) {
        let outcome = match (dialog, answer) {
            (Dialog::Unsaved(action), Answer::Accept) => {
                return self.save(false, Some(action), world);
            }
            (Dialog::Unsaved(action), Answer::Discard) => return self.perform(action, world),
            (Dialog::Conflict(_, then), Answer::Accept) => return self.save(true, then, world),
            (Dialog::Conflict(paths, _), Answer::Discard) => {
                let errors: Vec<Error> =
                    paths.iter().flat_map(|it| self.session.files.reload(it)).collect();
                return self.fail(&errors, world);
            }
            (Dialog::Open, Answer::Scene(path)) => {
                return self.request(Action::OpenScene(path), world);
            }
            (Dialog::Name(prompt), Answer::Accept) => self.write(prompt, world),
            (Dialog::Delete(path, _), Answer::Accept) => self.delete(&path, world),
            (Dialog::Recover(recovered, drafts), Answer::Accept) => {
                self.session.change_scenes(world, |files| files.recover(recovered, drafts))
            }
            (Dialog::Recover(recovered, _), Answer::Discard) => return recovered.discard(),
            _ => return,
        };
        self.session.list_files();
        self.fail(outcome.err().as_slice(), world);
    }

    fn write(&mut self, prompt: PathPrompt, world: &mut World) -> Result<(), Error> {
        let session = &mut self.session;
        let path = session.files.folder.true_path(&prompt.path());
        if session.files.folder.place(&path)?.exists()
            && !matches!(prompt.purpose, Purpose::Move(..))
        {
            editor_folder::copy_to_trash(&session.files.folder, &path)?;
        }
        match prompt.purpose {
            Purpose::SaveAs(_) if session.places(&path) => {
                return Err(Error::custom("the scene would include itself").in_file(path, None));
            }
            Purpose::SaveAs(then) => {
                session.files.save_scene_as(&path)?;
                session.log.info(format!("Saved {}", session.files.scene_title()));
                self.save(false, then, world);
            }
            Purpose::Prefab(nut) => {
                session.export_prefab(nut, &path)?;
                // Rebuild, since other nuts may be instances of the overwritten prefab.
                session.files.reload_changed().iter().for_each(|error| session.log.report(error));
                session.reload(&[path], world);
                session.rebuild(world);
            }
            Purpose::Move(from, _) => self.perform(Action::MoveFile(from, Some(path)), world),
            Purpose::New(extension) => {
                session.files.folder.write(&path, new_file(extension).as_bytes())?;
                if matches!(FileKind::of(&path), FileKind::Other | FileKind::StateMachine) {
                    session.requests.push(Action::OpenText(path, None));
                } else {
                    session.selection.set([]);
                    session.selected_file = Some(path);
                }
            }
        }
        Ok(())
    }

    /// Deletes a file. Its scene stays open if it has unsaved edits, so that they are not lost.
    fn delete(&mut self, path: &str, world: &mut World) -> Result<(), Error> {
        let Session { files, log, .. } = &mut self.session;
        log.info(format!("Moved {path} to {}", editor_folder::move_to_trash(&files.folder, path)?));
        if let Some(scene) = files.file(path).filter(|it| it.is_scene && files.is_saved(path)) {
            self.perform(Action::CloseScene(Some(scene)), world);
        }
        Ok(())
    }
}

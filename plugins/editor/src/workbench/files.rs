//! The actions on files: opening, naming, moving and saving them.

use super::Workbench;
use crate::action::{Action, Tab};
use crate::dialogs::{Dialog, PathPrompt, Purpose};
use crate::document::{FileId, stem};
use crate::open_files::{Moved, OpenFiles, SaveError, is_script};
use crate::session::Session;
use scurry::{Error, NutId, World};
use serde_json::json;

impl Workbench {
    /// Undoes or redoes a step. If one of another tab must go first, it only shows that tab, so
    /// that nothing changes out of sight.
    pub(super) fn travel(&mut self, is_redo: bool, world: &mut World) {
        let Session { files, log, .. } = &mut self.session;
        match files.document.obstacles()[usize::from(is_redo)]
            .filter(|it| files.scenes().contains(it))
        {
            Some(scene) => {
                log.info(format!(
                    "A step of {} changed the same files, and goes first",
                    files.title(scene)
                ));
                self.show_scene(scene, world);
            }
            None => {
                let moved = files.travel(is_redo);
                self.follow_move(moved, world);
                self.session.sync(world);
            }
        }
    }

    /// Has the engine and the panels follow files that have moved, if any have.
    pub(super) fn follow_move(&mut self, moved: Result<Option<Moved>, Error>, world: &mut World) {
        let session = &mut self.session;
        let Moved { moves, mended } = match moved {
            Ok(Some(moved)) => moved,
            Ok(None) => return,
            Err(error) => return self.fail(&[error], world),
        };
        session.log.read().vacated = moves.pairs().iter().map(|(from, _)| from.clone()).collect();
        session.log.info(format!(
            "Files moved: {}. Files mended: {}",
            moves.pairs().len(),
            mended.len()
        ));
        let selected = session.selected_file.as_deref();
        session.selected_file = selected.map(|it| moves.destination(it).unwrap_or(it).into());
        session.reload(&mended, world);
        session.list_files();
        session.rebuild(world);
    }

    /// Asks for a path. For a new file, it suggests one in the scene's folder.
    pub(super) fn ask_name(&mut self, purpose: Purpose, world: &mut World) {
        let scene = self.session.files.scene_title();
        let beside =
            |name: &str| format!("{}{name}", &scene[..scene.rfind('/').map_or(0, |at| at + 1)]);
        let (typed, extension) = match &purpose {
            Purpose::SaveAs(_) => (beside(stem(scene)), ".nut"),
            Purpose::Prefab(nut) => {
                (beside(&self.session.tree().name(*nut).to_lowercase()), ".nut")
            }
            Purpose::New(extension) => (beside("new"), *extension),
            Purpose::Move(from, _) => {
                let (path, is_file) =
                    (from.trim_start_matches("./"), self.session.listing.contains(from));
                let dot =
                    path.rfind(['.', '/']).filter(|&at| is_file && path[at..].starts_with('.'));
                let (bare, extension) = path.split_at(dot.unwrap_or(path.len()));
                (bare.into(), extension)
            }
        };
        let extension = extension.into();
        self.ask(Dialog::Name(PathPrompt { purpose, typed, extension, has_begun: false }), world);
    }

    pub(super) fn open_scene(&mut self, path: Option<&str>, world: &mut World) {
        let opened = self.session.change_scenes(world, |files| files.open_scene(path));
        self.dock.raise(Tab::Viewport);
        self.fail(opened.err().as_slice(), world);
    }

    pub(super) fn show_scene(&mut self, scene: FileId, world: &mut World) {
        if scene != self.session.files.document.scene() {
            let show = |files: &mut OpenFiles| {
                files.show_scene(scene);
                Ok(())
            };
            self.session.change_scenes(world, show).ok();
        }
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
                // The game may be played on at once, sooner than hot reload would notice.
                let scripts = Vec::from_iter(texts.iter().filter(|it| is_script(it)).cloned());
                self.session.reload(&scripts, world);
                texts.iter().for_each(|path| try_script(path, world));
                then.into_iter().for_each(|action| self.perform(action, world));
            }
            Err(SaveError::Untitled) => {
                let shown = files.document.scene();
                let scene = files.untitled().min_by_key(|it| *it != shown).unwrap_or(shown);
                if scene != shown && !world.is_host() {
                    let cause =
                        "an untitled scene needs a name first. Stop the game to give it one";
                    return self.fail(&[Error::custom(cause)], world);
                }
                self.show_scene(scene, world);
                self.ask_name(Purpose::SaveAs(then), world);
            }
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

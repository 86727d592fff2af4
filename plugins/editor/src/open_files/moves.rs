//! Renames and moves files, and finds who uses one.
//!
//! A move cannot wait for a save, since the engine reads files from the disk. So the disk follows
//! the document at once, and each file that names a moved one is mended there too. Unsaved edits
//! stay unsaved, and the project is whole with or without them.

use super::disk_file::failed;
use super::journal::{Journal, take_back_abandoned_move};
use super::mending::{Mending, read_text};
use super::{DiskFile, OPTIONS, OpenFiles};
use crate::document::{Command, Document, FileMoves, names_file, plain_text};
use scurry::Error;
use scurry::files::{fold_case, project_files};
use std::fs;
use std::path::Path;

/// What a move has done to the disk.
pub struct Moved {
    pub moves: FileMoves,
    /// The new paths of the files whose texts were mended.
    pub mended: Vec<String>,
}

impl OpenFiles {
    /// The files among `listing` that name a file, or one in a folder. Unsaved edits count.
    pub fn users(&self, used: &str, listing: &[String]) -> Vec<String> {
        let wanted = fold_case(used);
        let uses = |path: &&String| {
            let text = match self.file(path).is_some() || self.tabs.contains(path) {
                true => Some(self.text(path)),
                false => read_text(&self.folder, path).map(|(_, text)| text),
            };
            text.is_some_and(|text| {
                names_file(path, &text, |it| below(&fold_case(it), &wanted).is_some())
            })
        };
        listing.iter().filter(|path| below(path, used).is_none()).filter(uses).cloned().collect()
    }

    /// Checks that a file or a folder can get a new path, and returns the canonical one.
    pub fn check_move(&self, from: &str, to: &str) -> Result<String, Error> {
        let refuse = |cause: String| Err(Error::custom(cause));
        let is_awkward =
            |it: &char| (it.is_control() || "\"'`#:*?<>|".contains(*it)) && !from.contains(*it);
        let place = self.folder.place(to)?;
        let to = self.folder.true_path(to);
        if let Some(letter) = to.chars().find(is_awkward) {
            refuse(format!("a path cannot have {letter:?}"))
        } else if to.split('/').skip(1).any(|step| step.starts_with('.')) {
            refuse("a name that starts with a dot would hide the file".into())
        } else if place.exists() || self.file(&to).is_some_and(|it| !self.document.is_saved(it)) {
            refuse(format!("{} exists already", to.trim_start_matches("./")))
        } else if below(&to, from).is_some() {
            refuse("a folder cannot be moved into itself".into())
        } else if from == OPTIONS {
            refuse("the engine looks for options.json by that name".into())
        } else {
            Ok(to)
        }
    }

    /// Moves a file or a folder, and mends all that name it, as one undo step. After an error
    /// nothing has changed.
    pub fn move_path(&mut self, from: &str, to: &str) -> Result<Moved, Error> {
        let to = self.check_move(from, to)?;
        let mut pairs = Vec::new();
        files_at(self.folder.path(), from, &mut pairs).map_err(|it| failed(it, from))?;
        let pair = |path: String| (path.clone(), format!("{to}{}", &path[from.len()..]));
        let listing = project_files(self.folder.path(), &[])?;
        let moves = FileMoves::new(pairs.into_iter().map(pair).collect()).among(&listing);
        // The disk goes first, so that a failure leaves no step in the history.
        let made = self.move_on_disk(&moves)?;
        self.document.apply("Move file", Command::MoveFiles(moves.clone()))?;
        self.document.take_moves();
        Ok(self.follow(&moves, made))
    }

    /// Undoes or redoes a step, and has the disk follow if that moves files. After an error
    /// nothing has changed.
    pub fn travel(&mut self, is_redo: bool) -> Result<Option<Moved>, Error> {
        let [there, back] =
            [is_redo, !is_redo].map(|it| if it { Document::redo } else { Document::undo });
        there(&mut self.document);
        let Some(moves) = self.document.take_moves().pop() else { return Ok(None) };
        match self.move_on_disk(&moves) {
            Ok(made) => Ok(Some(self.follow(&moves, made))),
            Err(error) => {
                back(&mut self.document);
                self.document.take_moves();
                Err(error)
            }
        }
    }

    /// Moves the files and mends the project's texts, or else takes back what it has done.
    fn move_on_disk(&mut self, moves: &FileMoves) -> Result<(Journal, Vec<Mending>), Error> {
        take_back_abandoned_move(&self.folder)?;
        let mendings = Mending::all(&self.folder, moves)?;
        let journal = Journal::begin(&self.folder, moves, &mendings, self.recovery.settled_path())?;
        let outcome: Result<(), Error> = journal.forward(&mendings).collect();
        match outcome {
            Ok(()) => Ok((journal, mendings)),
            Err(error) => journal.take_back().and(Err(error)),
        }
    }

    /// Updates what is known of the disk, the texts outside the document and the copy of the
    /// unsaved work. Only then is the move final.
    fn follow(&mut self, moves: &FileMoves, (journal, mendings): (Journal, Vec<Mending>)) -> Moved {
        // A file that was deleted earlier may have had one of the new paths.
        let is_replaced = |disk: &DiskFile| moves.pairs().iter().any(|(_, to)| *to == disk.path);
        for (file, _) in self.disk_files.extract_if(.., |(_, disk)| is_replaced(disk)) {
            self.document.set_path(file, "");
        }
        let moved = |path: &String| moves.destination(path).unwrap_or(path).to_owned();
        let mending_of = |path: &str| mendings.iter().find(|it| it.path == path);
        for file in &mut self.texts {
            for text in [&mut file.text, &mut file.saved] {
                moves.mend(&file.disk.path, text).into_iter().for_each(|mended| *text = mended);
            }
            if let Some(Mending { before, after, .. }) = mending_of(&file.disk.path) {
                file.disk.follow(before, after.as_bytes());
            }
            file.disk.path = moved(&file.disk.path);
        }
        for (file, disk) in &mut self.disk_files {
            if let Some(Mending { before, after, .. }) = mending_of(&disk.path) {
                let is_same = self.document.text(*file) == plain_text(after);
                // A saved file that was opened after the move differs now, and will be reloaded.
                if is_same || !self.document.is_saved(*file) {
                    disk.follow(before, after.as_bytes());
                    match is_same {
                        true => self.document.mark_saved(*file),
                        false => self.document.mark_unsaved(*file),
                    }
                }
            }
            disk.path = moved(&disk.path);
        }
        self.tabs = self.tabs.iter().map(moved).collect();
        for error in [self.autosave(true), journal.close()].into_iter().filter_map(Result::err) {
            log::error!("{error}");
        }
        Moved { moves: moves.clone(), mended: mendings.iter().map(|it| moved(&it.path)).collect() }
    }
}

/// The rest of a path after a file or a folder that it is, or lies in.
pub fn below<'p>(path: &'p str, top: &str) -> Option<&'p str> {
    path.strip_prefix(top).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Lists a file, or all within a folder. A link is a file, wherever it leads.
fn files_at(project: &Path, path: &str, found: &mut Vec<String>) -> std::io::Result<()> {
    let place = project.join(path);
    if !place.symlink_metadata()?.is_dir() {
        found.push(path.into());
        return Ok(());
    }
    fs::read_dir(place)?.try_for_each(|entry| {
        files_at(project, &format!("{path}/{}", entry?.file_name().display()), found)
    })
}

//! Makes a move on disk all or nothing, even if the editor is killed.
//!
//! A move gives each file its new path beside the old one, mends the texts, and only then removes
//! the old paths. So at every step, each text names files that exist.
//!
//! Before the first step it writes a journal, with a copy of each text. Deleting the journal makes
//! the move final. Until then it can be taken back from any step, and so can a taking back. A move
//! holds a lock, so a journal that another editor gets to read was abandoned.

use super::disk_file::{Digest, digest, failed};
use super::editor_folder;
use super::mending::Mending;
use crate::document::FileMoves;
use scurry::files::{Document, FORMAT_VERSION, check_version};
use scurry::{Error, Folder};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

const FOLDER: &str = "move";
const FILE: &str = "move/journal.json";
const LOCK: &str = "move.lock";

/// A move that is under way.
pub(super) struct Journal {
    folder: Folder,
    moves: FileMoves,
    rewrites: Vec<Rewrite>,
    _lock: File,
}

/// The contents of the journal's file.
#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    pairs: Vec<(String, String)>,
    rewrites: Vec<Rewrite>,
}

/// A file that the move rewrites. Its former contents lie beside the journal, under its index.
#[derive(Serialize, Deserialize)]
struct Rewrite {
    path: String,
    /// What the move writes. `None` for the recovery file, which only the editor ever changes.
    after: Option<Digest>,
}

/// Takes back a move that an editor has left unfinished, if any, and returns the moves back.
pub fn take_back_abandoned_move(folder: &Folder) -> Result<Option<FileMoves>, Error> {
    let Some(journal) = Journal::abandoned(folder)? else { return Ok(None) };
    let back = journal.moves.reversed();
    journal.take_back().map(|()| Some(back))
}

impl Journal {
    /// Records a move, unless a file is missing or in the way. `drafts` is the recovery file, whose
    /// unsaved work must go back together with the disk.
    pub fn begin(
        folder: &Folder,
        moves: &FileMoves,
        mendings: &[Mending],
        drafts: Option<&str>,
    ) -> Result<Self, Error> {
        for (from, to) in moves.pairs() {
            place(folder, from)?.symlink_metadata().map_err(|it| failed(it, from))?;
            if exists(&place(folder, to)?) {
                return Err(Error::custom("a file is in the way").in_file(to, None));
            }
        }
        let _lock = lock(folder)?;
        let drafts = drafts.and_then(|path| Some((path, folder.read(path).ok()?)));
        let texts =
            mendings.iter().map(|it| (&*it.path, &it.before, Some(digest(it.after.as_bytes()))));
        let mut rewrites = Vec::new();
        for (path, before, after) in texts.chain(drafts.iter().map(|(path, it)| (*path, it, None)))
        {
            editor_folder::write(folder, &copy_name(rewrites.len()), before)?;
            rewrites.push(Rewrite { path: path.into(), after });
        }
        let record = Record { version: FORMAT_VERSION, pairs: moves.pairs().into(), rewrites };
        editor_folder::write(folder, FILE, &serde_json::to_vec(&record).map_err(Error::custom)?)?;
        Ok(Self { folder: folder.clone(), moves: moves.clone(), rewrites: record.rewrites, _lock })
    }

    /// The steps of the move. Each is made as it is taken from the iterator.
    pub fn forward(&self, mendings: &[Mending]) -> impl Iterator<Item = Result<(), Error>> {
        let Self { folder, moves, .. } = self;
        let links = moves.pairs().iter().map(|(from, to)| link(folder, from, to));
        let writes = mendings.iter().map(|Mending { path, after, .. }| {
            folder.write(moves.destination(path).unwrap_or(path), after.as_bytes())
        });
        links.chain(writes).chain(moves.pairs().iter().map(|(from, _)| unlink(folder, from)))
    }

    /// Makes the move final.
    pub fn close(self) -> Result<(), Error> {
        let [file, copies] = [FILE, FOLDER].map(editor_folder::path);
        fs::remove_file(self.folder.place(&file)?).map_err(|it| failed(it, &file))?;
        fs::remove_dir_all(self.folder.place(&copies)?).ok();
        Ok(())
    }

    /// Undoes as much of the move as was made. After an error the journal stays, for another try.
    pub fn take_back(self) -> Result<(), Error> {
        self.backward().collect::<Result<(), Error>>()?;
        self.close()
    }

    pub fn abandoned(folder: &Folder) -> Result<Option<Self>, Error> {
        let path = editor_folder::path(FILE);
        let is_there = || folder.path().join(&path).exists();
        let Some(_lock) = is_there().then(|| lock(folder)).transpose()?.filter(|_| is_there())
        else {
            return Ok(None);
        };
        let bytes = folder.read(&path)?;
        check_version(Document::parse(&path, &bytes)?.root(), FORMAT_VERSION)?;
        let Record { pairs, rewrites, .. } =
            serde_json::from_slice(&bytes).map_err(|it| failed(it.into(), &path))?;
        Ok(Some(Self { folder: folder.clone(), moves: FileMoves::new(pairs), rewrites, _lock }))
    }

    /// The steps that take the move back. Each does nothing where there is nothing to undo.
    pub fn backward(&self) -> impl Iterator<Item = Result<(), Error>> {
        let Self { folder, moves, rewrites, .. } = self;
        let links = moves.pairs().iter().map(|(from, to)| {
            let is_moved = !exists(&place(folder, from)?) && exists(&place(folder, to)?);
            if is_moved { link(folder, to, from) } else { Ok(()) }
        });
        let writes = rewrites.iter().enumerate().map(|(index, it)| self.restore(index, it));
        let unlinks = moves.pairs().iter().map(|(from, to)| {
            let is_edited = exists(&place(folder, to)?) && !self.is_copy(from, to);
            if is_edited { Ok(()) } else { unlink(folder, to) }
        });
        links.chain(writes).chain(unlinks)
    }

    /// Gives a file its former contents. One that was edited after a kill only gets its paths back.
    fn restore(&self, index: usize, Rewrite { path, after }: &Rewrite) -> Result<(), Error> {
        let (folder, before) =
            (&self.folder, editor_folder::read(&self.folder, &copy_name(index))?);
        match folder.read(path) {
            Ok(now) if now == before => Ok(()),
            Ok(now) if after.is_some_and(|it| it != digest(&now)) => {
                let mending = Mending::of(folder, &self.moves.reversed(), path.clone());
                mending.map_or(Ok(()), |it| folder.write(path, it.after.as_bytes()))
            }
            Err(_) if after.is_some() => Ok(()),
            _ => folder.write(path, &before),
        }
    }

    /// Whether the file at a new path has only what the move put there, so that it may be removed.
    fn is_copy(&self, from: &str, to: &str) -> bool {
        let [old, new] = [from, to].map(|path| self.folder.read(path).ok());
        let mended = self.rewrites.iter().find(|it| it.path == from).and_then(|it| it.after);
        old == new || mended.is_some_and(|it| new.as_deref().map(digest) == Some(it))
    }
}

fn copy_name(index: usize) -> String {
    format!("{FOLDER}/{index}")
}

/// Waits for any other editor's move. On a system without file locks, it goes on without one.
fn lock(folder: &Folder) -> Result<File, Error> {
    editor_folder::make(folder)?;
    editor_folder::lock_file(folder, LOCK).inspect(|file| _ = file.lock())
}

/// Like [`Folder::place`], for the file with exactly this name, even if it is a link to nowhere.
fn place(folder: &Folder, path: &str) -> Result<PathBuf, Error> {
    let name = Path::new(path).file_name().and_then(|it| it.to_str()).unwrap_or_default();
    Ok(folder.place(path.strip_suffix(name).unwrap_or(path))?.join(name))
}

fn exists(place: &Path) -> bool {
    place.symlink_metadata().is_ok()
}

/// Gives a file a second path, which must be free. A disk that has no hard links renames it.
fn link(folder: &Folder, from: &str, to: &str) -> Result<(), Error> {
    let (source, target) = (place(folder, from)?, place(folder, to)?);
    let rename = |cause| if exists(&target) { Err(cause) } else { fs::rename(&source, &target) };
    let made = target.parent().map_or(Ok(()), fs::create_dir_all);
    made.and_then(|()| fs::hard_link(&source, &target).or_else(rename))
        .map_err(|it| failed(it, from))
}

/// Removes a path unless it is gone, and the folders that this leaves empty.
fn unlink(folder: &Folder, path: &str) -> Result<(), Error> {
    let place = place(folder, path)?;
    if exists(&place) {
        fs::remove_file(&place).map_err(|it| failed(it, path))?;
    }
    let parents = place.ancestors().skip(1).take_while(|it| *it != folder.path());
    parents.filter(|it| exists(it)).try_for_each(fs::remove_dir).ok();
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::names_file;
    use scurry::files::project_files;
    use tempfile::TempDir;

    const DRAFTS: &str = ".scurry/unsaved-1.json";

    const FILES: [(&str, &str); 6] = [
        ("./art/ship.mtl", "map_Kd ../hull.png\n"),
        ("./art/ship.obj", "mtllib ship.mtl\n"),
        ("./hull.png", "pixels"),
        ("./level.nut", r#"{"mesh": ".\\art\\ship.obj"} // Kept."#),
        ("./options.json", r#"{"On Load Nut": "level.nut", "Ship": "art/ship.obj"}"#),
        ("./pier.nut", r#"{"prefab": "./art/ship.obj"}"#),
    ];

    /// Two links, four texts and two removals.
    const STEPS: usize = 8;

    /// A project whose editor was killed after so many steps of moving `art` to `sea/boats`.
    fn killed_after(steps: usize) -> (TempDir, Folder) {
        let dir = tempfile::tempdir().unwrap();
        let folder = Folder::new(dir.path());
        for (path, text) in FILES.into_iter().chain([(DRAFTS, "before")]) {
            folder.write(path, text.as_bytes()).unwrap();
        }
        let pair = |name| (format!("./art/{name}"), format!("./sea/boats/{name}"));
        let moves = FileMoves::new(["ship.mtl", "ship.obj"].map(pair).into());
        let mendings = Mending::all(&folder, &moves).unwrap();
        let journal = Journal::begin(&folder, &moves, &mendings, Some(DRAFTS)).unwrap();
        assert_eq!(journal.forward(&mendings).take(steps).map(Result::unwrap).count(), steps);
        (dir, folder)
    }

    fn text(folder: &Folder, path: &str) -> String {
        String::from_utf8(folder.read(path).unwrap()).unwrap()
    }

    /// Follows every path from a file, down to the texture.
    fn assert_whole(folder: &Folder, path: &str) {
        let follow = |named: &str| {
            assert_whole(folder, named);
            true
        };
        assert!(names_file(path, &text(folder, path), follow) || path == "./hull.png", "{path}");
    }

    #[test]
    fn after_a_kill_at_any_step_there_or_back_the_project_works_and_is_then_as_it_was() {
        for (there, back) in
            (0..=STEPS).flat_map(|there| (0..=STEPS + 1).map(move |it| (there, it)))
        {
            let (dir, folder) = killed_after(there);
            if there == STEPS {
                assert!(
                    text(&folder, "pier.nut").contains("sea/") && !dir.path().join("art").exists()
                );
                folder.write(DRAFTS, b"after").unwrap();
            }
            let journal = Journal::abandoned(&folder).unwrap().unwrap();
            assert_eq!(journal.backward().take(back).map(Result::unwrap).count(), back);
            drop(journal);
            ["./level.nut", "./pier.nut"].into_iter().for_each(|it| assert_whole(&folder, it));

            assert!(take_back_abandoned_move(&folder).unwrap().is_some());
            assert_eq!(project_files(dir.path(), &[]).unwrap(), FILES.map(|it| it.0));
            FILES.iter().for_each(|(path, was)| assert_eq!(text(&folder, path), *was));
            assert!(text(&folder, DRAFTS) == "before" && !dir.path().join("sea").exists());
            assert!(take_back_abandoned_move(&folder).unwrap().is_none());
        }
    }

    #[test]
    fn what_was_edited_after_the_kill_is_kept() {
        let (_dir, folder) = killed_after(STEPS - 2);
        folder.write("pier.nut", br#"{"prefab": "./sea/boats/ship.obj", "name": "Mine"}"#).unwrap();
        folder.write("sea/boats/ship.obj", b"# Mine").unwrap();
        take_back_abandoned_move(&folder).unwrap();
        assert_eq!(text(&folder, "pier.nut"), r#"{"prefab": "./art/ship.obj", "name": "Mine"}"#);
        assert_eq!(text(&folder, "sea/boats/ship.obj"), "# Mine");
    }

    #[test]
    fn a_damaged_or_newer_journal_is_an_error_that_changes_nothing() {
        let (_dir, folder) = killed_after(STEPS);
        let sound = text(&folder, &editor_folder::path(FILE));
        for journal in [&sound[..40], &sound.replace("\"version\":1", "\"version\":99"), "{}"] {
            editor_folder::write(&folder, FILE, journal.as_bytes()).unwrap();
            let error = take_back_abandoned_move(&folder).unwrap_err().to_string();
            assert!(error.contains(FILE) && text(&folder, "pier.nut").contains("sea/"), "{error}");
        }
    }
}

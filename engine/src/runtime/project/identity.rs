//! A game's identity, which keeps its players' saves apart from those of every other game.

use super::Project;
use crate::base::{Error, ErrorKind, OPTIONS_FILE, StateHasher, USER_PREFIX, disk};
use crate::runtime::options::{read_options_file, with_option};
use scurry_assets::json::Document;

impl Project {
    /// The options file for a pack, whose saves go among the user's own data: a shipped game may
    /// not be able to write to its own folder, and an update may replace that.
    ///
    /// If the project has no `"Game Id"`, one is added to its options.json, with a notice.
    pub(super) fn shipped_options(&self, notices: &mut Vec<Error>) -> Result<Document, Error> {
        let mut file = read_options_file(&self.loader.assets)?;
        let folder = match &self.options.save_folder {
            chosen if chosen.starts_with(USER_PREFIX) => chosen.clone(),
            _ => {
                // The file is asked too, since an earlier pack may have added an id.
                let stored = || file.root().get("Game Id")?.as_str().map(String::from);
                let id = match self.options.game_id.clone().or_else(stored) {
                    Some(id) => id,
                    None => self.add_id(&mut file, notices)?,
                };
                format!("{USER_PREFIX}{id}")
            }
        };
        Ok(with_option(&file, "Save Folder", folder.into())?)
    }

    /// A project with no id may have been shipped by 0.1, which named the saves' folder after the
    /// project's. So that folder is recorded too, and the game goes on reading the saves in it.
    fn add_id(&self, file: &mut Document, notices: &mut Vec<Error>) -> Result<String, Error> {
        let place = self.path().canonicalize().unwrap_or_default();
        let name = place.file_name().unwrap_or("game".as_ref()).to_string_lossy();
        // Not random, so that a build server whose checkout lacks the id makes the same one again.
        let id =
            game_id(&name, StateHasher::of(&(place.to_string_lossy(), &self.options.window_name)));

        if self.options.former_save_folder.is_none() {
            *file = with_option(file, "Former Save Folder", format!("{USER_PREFIX}{name}").into())?;
        }
        *file = with_option(file, "Game Id", id.as_str().into())?;
        disk::write(&self.path().join(OPTIONS_FILE), file.text().as_bytes())?;
        notices.push(Error::new(ErrorKind::GameIdAdded, &[&id]).in_file(file.file(), None));
        Ok(id)
    }

    /// A value for the option `"Game Id"` that no other game has, for a new project of this name.
    pub fn new_game_id(name: &str) -> String {
        use std::hash::{BuildHasher, RandomState};
        game_id(name, RandomState::new().hash_one(name))
    }
}

/// The name lets players recognise the folder, and the number makes it the game's own.
fn game_id(name: &str, number: u64) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem: String = words.flat_map(|word| word.chars().chain(['-'])).take(40).collect();
    format!("{stem}{:012x}", number >> 16)
}

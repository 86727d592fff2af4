//! The names in a folder, kept so that looking for many files in it lists it once.

use std::fs::{self};
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::path::fold;

/// The coarsest step in which a file system counts time. A change within it may not show.
const TIME_STEP: Duration = Duration::from_secs(2);

/// How many names on either side of a misspelt one are compared with it.
const NEIGHBOURS: usize = 64;

pub(crate) struct Listing {
    /// Each [folded](fold) and as it is, sorted.
    names: Vec<(String, String)>,
    /// When the folder was last changed, if that is so long ago that the next change will differ.
    settled_at: Option<SystemTime>,
}

impl Listing {
    /// It is empty if the folder cannot be listed.
    pub fn of(folder: &Path) -> Self {
        let is_old = |time: &SystemTime| time.elapsed().is_ok_and(|age| age > TIME_STEP);
        let settled_at = changed_at(folder).filter(is_old);
        let mut names: Vec<(String, String)> = (fs::read_dir(folder).into_iter().flatten())
            .map_while(Result::ok)
            .filter_map(|entry| entry.file_name().into_string().ok())
            .map(|name| (fold(&name), name))
            .collect();
        names.sort_unstable();
        Self { names, settled_at }
    }

    /// Whether listing its folder again is sure to give the same.
    pub fn is_current(&self, folder: &Path) -> bool {
        self.settled_at.is_some() && self.settled_at == changed_at(folder)
    }

    pub fn has(&self, name: &str) -> bool {
        self.in_any_spelling(name).contains(&name)
    }

    pub fn in_any_spelling(&self, name: &str) -> Vec<&str> {
        let folded = fold(name);
        let same = self.names[self.place(&folded)..].iter().take_while(|(it, _)| *it == folded);
        same.map(|(_, name)| name.as_str()).collect()
    }

    /// Those that sort near `name`, which in a small folder are all.
    pub fn around(&self, name: &str) -> impl Iterator<Item = &str> {
        let place = self.place(&fold(name));
        let near = self.names[place.saturating_sub(NEIGHBOURS)..].iter().take(2 * NEIGHBOURS);
        near.map(|(_, name)| name.as_str())
    }

    fn place(&self, folded: &str) -> usize {
        self.names.partition_point(|(it, _)| it.as_str() < folded)
    }
}

fn changed_at(folder: &Path) -> Option<SystemTime> {
    fs::metadata(folder).ok()?.modified().ok()
}

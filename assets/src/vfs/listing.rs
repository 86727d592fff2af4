//! A cached folder listing, so that looking up many files in one folder lists it only once.

use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::path::fold_case;

/// The coarsest timestamp resolution of a file system. A change within it may not show.
const MTIME_RESOLUTION: Duration = Duration::from_secs(2);

/// How many names on either side of a misspelt one are compared with it.
const NEIGHBOURS: usize = 64;

pub(crate) struct Listing {
    /// Each name [case-folded](fold_case) and as it is on disk, sorted.
    names: Vec<(String, String)>,
    /// The folder's modification time, if old enough that the next change is sure to alter it.
    stable_mtime: Option<SystemTime>,
}

impl Listing {
    /// Lists `folder`. The listing is empty if the folder cannot be read.
    pub fn of(folder: &Path) -> Self {
        let is_old = |time: &SystemTime| time.elapsed().is_ok_and(|age| age > MTIME_RESOLUTION);
        let stable_mtime = mtime(folder).filter(is_old);
        let mut names: Vec<(String, String)> = (fs::read_dir(folder).into_iter().flatten())
            .map_while(Result::ok)
            .filter_map(|entry| entry.file_name().into_string().ok())
            .map(|name| (fold_case(&name), name))
            .collect();
        names.sort_unstable();
        Self { names, stable_mtime }
    }

    /// Whether `folder` is certainly unchanged since it was listed.
    pub fn is_current(&self, folder: &Path) -> bool {
        self.stable_mtime.is_some() && self.stable_mtime == mtime(folder)
    }

    pub fn has(&self, name: &str) -> bool {
        self.in_any_spelling(name).contains(&name)
    }

    pub fn in_any_spelling(&self, name: &str) -> Vec<&str> {
        let folded = fold_case(name);
        let same =
            self.names[self.lower_bound(&folded)..].iter().take_while(|(it, _)| *it == folded);
        same.map(|(_, name)| name.as_str()).collect()
    }

    /// The names that sort near `name`. In a small folder, these are all the names.
    pub fn around(&self, name: &str) -> impl Iterator<Item = &str> {
        let lower_bound = self.lower_bound(&fold_case(name));
        let near = self.names[lower_bound.saturating_sub(NEIGHBOURS)..].iter().take(2 * NEIGHBOURS);
        near.map(|(_, name)| name.as_str())
    }

    fn lower_bound(&self, folded: &str) -> usize {
        self.names.partition_point(|(it, _)| it.as_str() < folded)
    }
}

fn mtime(folder: &Path) -> Option<SystemTime> {
    fs::metadata(folder).ok()?.modified().ok()
}

//! What is wrong with a scene and does not keep it from loading.

use super::Manner;
use crate::error::{Error, ErrorKind, suggestion};
use crate::types::{Property, TypeInfo};
use rustc_hash::FxHashSet;
use scurry_assets::Expansion;
use scurry_assets::json::{Node, Overlay, same_name};

/// Past this many, a file's flaws are all alike, and finding their lines only slows the load.
const MOST_FLAWS: usize = 100;
/// Likewise, for a reader who has asked for all of them.
const MOST_FLAWS_OF_A_CHECK: usize = 10_000;

/// The keys that are about a file, and so belong to its root alone.
const FILE_KEYS: [&str; 3] = ["version", "$shared", "$game"];

/// A key for text editors. It is unknown like any other, and no mistake.
const SCHEMA: &str = "$schema";

pub(super) struct Flaws {
    pub all: Vec<Error>,
    pub room: usize,
    /// The values at fault. One in a prefab is told of once, however often that is placed.
    blamed: FxHashSet<usize>,
}

impl Flaws {
    pub fn new(manner: Manner) -> Self {
        let room: usize = if manner.is_thorough { MOST_FLAWS_OF_A_CHECK } else { MOST_FLAWS };
        Self { all: Vec::new(), room, blamed: FxHashSet::default() }
    }

    /// Adds a flaw of a value of the nut that has been come to.
    #[cold]
    pub fn blame(&mut self, nut: &Expansion<'_>, value: Node<'_>, flaw: impl FnOnce() -> Error) {
        if self.all.len() < self.room && self.blamed.insert(value.address()) {
            self.all.push(locate(nut, flaw().at(value)));
        }
    }

    #[cold]
    pub fn add(&mut self, flaw: Error) {
        if self.all.len() < self.room {
            self.all.push(flaw);
        }
    }

    /// Looks for what serde lets pass: numbers out of range, and unknown keys. Those also go to
    /// `unknown`. With no `info`, every key but the `other_keys` does, and none is a flaw.
    pub fn check<'a>(
        &mut self,
        nut: &Expansion<'a>,
        object: Overlay<'_, 'a>,
        (info, other_keys): (Option<&TypeInfo>, &[&str]),
        mut unknown: impl FnMut(&'a str, Node<'a>),
    ) {
        let is_root = || nut.has_root() && object.top().address() == nut.overlay().top().address();
        for (key, value) in object.entries() {
            let is_other = |same: fn(&str, &str) -> bool| {
                other_keys.iter().any(|known: &&str| same(known, key))
            };
            let property: Option<&Property> = match info.and_then(|it| it.exact_property(key)) {
                None if is_other(str::eq) => continue,
                exact => exact.or_else(|| info?.property(key)),
            };
            if let Some(property) = property {
                if let Some(flaw) = out_of_range(property, value) {
                    self.blame(nut, value, || flaw);
                }
                continue;
            } else if is_other(same_name)
                || (FILE_KEYS.iter().any(|it| same_name(it, key)) && is_root())
            {
                continue;
            }
            // A `null` that takes back what a prefab says is no mistake, whatever its key.
            let is_reset: bool = value.is_null() && object.objects().len() > 1;
            if let Some(info) = info.filter(|_| !is_reset && key != SCHEMA) {
                self.blame(nut, value, || {
                    let known = info.property_names().chain(other_keys.iter().copied());
                    let hint: String = suggestion(key, known.filter(|it| !it.starts_with('$')));
                    Error::new(ErrorKind::UnknownProperty, &[&info.name(), &key, &hint])
                });
            }
            if !is_reset {
                unknown(key, value);
            }
        }
    }
}

/// Names the nut that has been come to in an error.
pub(super) fn locate(nut: &Expansion<'_>, error: Error) -> Error {
    match nut.path() {
        path if path.is_empty() => error,
        path => error.of_nut(path),
    }
}

fn out_of_range(property: &Property, value: Node<'_>) -> Option<Error> {
    property.range.as_ref().filter(|_| !value.is_null())?;
    property.check(value.read().ok()?).err()
}

//! What is wrong with a scene and does not keep it from loading.

use super::ReadOptions;
use crate::base::error::{Error, ErrorKind, suggestion};
use crate::base::serialize::Fields;
use crate::world::TypeInfo;
use rustc_hash::FxHashSet;
use scurry_assets::Expansion;
use scurry_assets::json::{Document, Node, Overlay, same_name};
use serde_json::Value;

/// Past this many, a file's flaws are all alike, and finding their lines only slows the load.
const MOST_FLAWS: usize = 100;
/// Likewise, for a reader who has asked for all of them.
const MOST_FLAWS_OF_A_CHECK: usize = 10_000;

/// The keys that are about a file, and so belong to its root alone.
const FILE_KEYS: [&str; 3] = ["version", "$shared", "$game"];

/// A key for text editors. It is unknown like any other, and no mistake.
const SCHEMA: &str = "$schema";

pub(super) struct Diagnostics {
    pub all: Vec<Error>,
    pub room: usize,
    /// The values at fault. One in a prefab is told of once, however often that is placed.
    blamed: FxHashSet<usize>,
    /// A saved game's own numbers are exempt from ranges: code set them, and must get them back.
    is_game: bool,
}

impl Diagnostics {
    pub fn new(read_options: ReadOptions) -> Self {
        let room = if read_options.is_thorough { MOST_FLAWS_OF_A_CHECK } else { MOST_FLAWS };
        Self { all: Vec::new(), room, blamed: FxHashSet::default(), is_game: read_options.is_game }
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

    /// Reports each number of `object` that lies outside its property's range. If there are any, it
    /// returns an object with the nearest limit for each, to be laid over `object`.
    #[inline]
    pub fn clamp<'a>(
        &mut self,
        nut: &Expansion<'a>,
        object: Overlay<'_, 'a>,
        (info, other_keys): (&TypeInfo, &[&str]),
    ) -> Option<Document> {
        info.properties().iter().find(|property| property.range.is_some())?;
        let mut limits = Fields::new();
        for (key, value) in object.entries() {
            let loosely = || (!other_keys.contains(&key)).then(|| info.property(key)).flatten();
            if let Some(property) = info.exact_property(key).or_else(loosely)
                && property.range.is_some()
                && let Ok(Some(number)) = value.read()
                && let Err(flaw) = property.check(number)
                && !(self.is_game && nut.is_in_outermost_file(value))
            {
                limits.insert(key.into(), property.clamp(number));
                self.blame(nut, value, || flaw);
            }
        }
        let limits = (!limits.is_empty()).then(|| Value::Object(limits).to_string())?;
        Document::parse(&object.top().error("").file, limits.as_bytes()).ok()
    }

    /// Reports each key of `object` that means nothing to its type, and hands it to `unknown`. With
    /// no `info`, every key but the `other_keys` goes there, and none is a flaw.
    pub fn check<'a>(
        &mut self,
        nut: &Expansion<'a>,
        object: Overlay<'_, 'a>,
        (info, other_keys): (Option<&TypeInfo>, &[&str]),
        mut unknown: impl FnMut(&'a str, Node<'a>),
    ) {
        let is_root = || nut.has_root() && object.top().address() == nut.overlay().top().address();
        for (key, value) in object.entries() {
            let is_other =
                |same: fn(&str, &str) -> bool| other_keys.iter().any(|known| same(known, key));
            if info.is_some_and(|info| info.exact_property(key).is_some())
                || is_other(str::eq)
                || info.is_some_and(|info| info.property(key).is_some())
                || is_other(same_name)
                || (FILE_KEYS.iter().any(|it| same_name(it, key)) && is_root())
            {
                continue;
            }
            // A `null` that takes back what a prefab says is no mistake, whatever its key.
            let is_reset = value.is_null() && object.objects().len() > 1;
            if let Some(info) = info.filter(|_| !is_reset && key != SCHEMA) {
                self.blame(nut, value, || {
                    let known = info.property_names().chain(other_keys.iter().copied());
                    let hint = suggestion(key, known.filter(|it| !it.starts_with('$')));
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

/// Reads an object, with the limits that [`Flaws::clamp`] found laid over it.
#[inline]
pub(super) fn read_clamped<R>(
    object: Overlay<'_, '_>,
    limits: Option<&Document>,
    read: impl FnOnce(Overlay<'_, '_>) -> R,
) -> R {
    match limits {
        None => read(object),
        Some(limits) => read(Overlay::new(&[&[limits.root()], object.objects()].concat())),
    }
}

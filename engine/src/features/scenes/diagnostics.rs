//! Collects a scene's non-fatal problems, such as unknown keys and numbers out of range.

use super::ReadOptions;
use crate::base::{Error, ErrorKind, Fields, suggestion};
use crate::world::TypeInfo;
use rustc_hash::FxHashSet;
use scurry_assets::Expansion;
use scurry_assets::json::{Document, Node, Overlay, same_name};
use serde_json::Value;

/// The limit per load. Further problems are mostly alike, and finding their lines slows the load.
const MAX_PROBLEMS: usize = 100;
/// The limit when all errors are to be collected, as for `--check`.
const MAX_PROBLEMS_IN_CHECK: usize = 10_000;

/// The keys that describe the file, and are valid only on its root.
const FILE_KEYS: [&str; 3] = ["version", "$shared", "$game"];

/// A key for text editors. It is kept like any unknown key, but not reported.
const SCHEMA: &str = "$schema";

pub(super) struct Diagnostics {
    pub all: Vec<Error>,
    pub limit: usize,
    /// The addresses of reported values, so that a prefab's problem is reported only once.
    reported: FxHashSet<usize>,
}

impl Diagnostics {
    pub fn new(options: ReadOptions) -> Self {
        let limit = if options.is_check { MAX_PROBLEMS_IN_CHECK } else { MAX_PROBLEMS };
        Self { all: Vec::new(), limit, reported: FxHashSet::default() }
    }

    /// Adds a problem with a value of the current nut, unless that value has been reported.
    #[cold]
    pub fn add_once(&mut self, nut: &Expansion<'_>, value: Node<'_>, make: impl FnOnce() -> Error) {
        if self.all.len() < self.limit && self.reported.insert(value.address()) {
            self.all.push(locate(nut, make().at(value)));
        }
    }

    #[cold]
    pub fn add(&mut self, problem: Error) {
        if self.all.len() < self.limit {
            self.all.push(problem);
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
                && let Err(problem) = property.check(number)
                // A saved game's own numbers are exempt: code set them, and must get them back.
                && !nut.is_saved(value)
            {
                limits.insert(key.into(), property.clamp(number));
                self.add_once(nut, value, || problem);
            }
        }
        let limits = (!limits.is_empty()).then(|| Value::Object(limits).to_string())?;
        Document::parse(&object.top().error("").file, limits.as_bytes()).ok()
    }

    /// Reports each key of `object` that its type lacks, and passes it to `unknown`. With no
    /// `info`, every key but the `other_keys` goes to `unknown`, and none is reported.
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
            // A `null` that resets a prefab's value is valid, whatever its key.
            let is_reset = value.is_null() && object.objects().len() > 1;
            if let Some(info) = info.filter(|_| !is_reset && key != SCHEMA) {
                self.add_once(nut, value, || {
                    let known = info.property_names().chain(other_keys.iter().copied());
                    // Only a mesh is "visible", and the nearest spelling is no help with the others.
                    let meant = if same_name(key, "visible") { "hidden" } else { key };
                    let hint = suggestion(meant, known.filter(|it| !it.starts_with('$')));
                    Error::new(ErrorKind::UnknownProperty, &[&info.name(), &key, &hint])
                });
            }
            if !is_reset {
                unknown(key, value);
            }
        }
    }
}

/// Adds the current nut's path to an error.
pub(super) fn locate(nut: &Expansion<'_>, error: Error) -> Error {
    match nut.path() {
        path if path.is_empty() => error,
        path => error.of_nut(path),
    }
}

/// Reads an object, overlaid with the limits that [`Diagnostics::clamp`] returned.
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

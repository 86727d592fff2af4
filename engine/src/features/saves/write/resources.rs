//! Writes values as text, with the embedded resources (those without a path) that they hold.
//!
//! A resource that is used twice goes under `"$shared"`, which is known only once the file is
//! complete. Until then, each use is a placeholder: a number between two [`MARK`]s.

use super::Purpose;
use super::printer::quoted;
use super::record::NULL;
use crate::base::{Error, ErrorKind, Fields, NutId, StateHasher, marked, marking};
use crate::features::scenes::Entries;
use rustc_hash::{FxHashMap, FxHashSet};
use scurry_assets::json::{MARK, NONE, quote};
use scurry_assets::limits::MAX_LOAD_DEPTH;
use scurry_assets::{Assets, Embedded, SHARED_PREFIX, WrittenEdit};
use serde_json::Value;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

/// Writes each value on one line, with nut ids as paths.
pub(super) struct IdFormat<'v> {
    /// Gives an empty path for a nut that is gone.
    pub path_to: &'v mut dyn FnMut(NutId) -> String,
    /// The prefix of each path.
    pub prefix: &'v str,
    /// Whether a `null` within a struct is written as an explicit `None`, and not as its default.
    pub marks_nones: bool,
}

pub(super) struct Resources {
    purpose: Purpose,
    embedded: Embedded,
    /// By placeholder number: the resource's type name and its text.
    known: FxHashMap<usize, (&'static str, Rc<str>)>,
    /// The entries of `"$shared"`.
    shared: BTreeMap<String, Arc<str>>,
}

impl IdFormat<'_> {
    pub fn entries(&mut self, fields: Fields) -> Entries {
        fields.into_iter().map(|(key, value)| (key, self.text(&value))).collect()
    }

    fn text(&mut self, value: &Value) -> String {
        let mut text = String::new();
        self.write(value, &mut text);
        text
    }

    /// The recursion is bounded by serde_json's own depth limit.
    fn write(&mut self, value: &Value, out: &mut String) {
        match value {
            Value::String(text) => self.write_text(text, out),
            Value::Array(items) => {
                let items: Vec<String> = items.iter().map(|item| self.text(item)).collect();
                out.extend(["[", &items.join(", "), "]"]);
            }
            Value::Object(entries) => {
                let mut keys = FxHashSet::default();
                out.push('{');
                for (key, value) in entries {
                    let mut written = String::new();
                    self.write_text(key, &mut written);
                    // All destroyed nuts have the same path, and an object's keys must be unique.
                    if !keys.contains(&written) {
                        out.extend([if keys.is_empty() { "" } else { ", " }, &written, ": "]);
                        match value {
                            Value::Null if self.marks_nones => out.push_str(NONE),
                            value => self.write(value, out),
                        }
                        keys.insert(written);
                    }
                }
                out.push('}');
            }
            plain => out.push_str(&plain.to_string()),
        }
    }

    fn write_text(&mut self, text: &str, out: &mut String) {
        match (marked(text), text.strip_prefix(MARK).map(str::parse::<usize>)) {
            (Some(id), _) => quote(&format!("{}{}", self.prefix, (self.path_to)(id)), out),
            (_, Some(Ok(_))) => out.extend(text.chars().chain([MARK])),
            _ => quote(text, out),
        }
    }
}

impl Resources {
    pub fn new(purpose: Purpose) -> Self {
        Self {
            purpose,
            embedded: match purpose {
                Purpose::Game => Embedded::keeping_paths(),
                _ => Embedded::default(),
            },
            known: Default::default(),
            shared: BTreeMap::new(),
        }
    }

    /// Runs `work`, in which ids and resources are serialized as the marks that [`IdFormat`] reads.
    pub fn scope<R>(&self, work: impl FnOnce() -> R) -> R {
        self.embedded.scope(|| marking(work))
    }

    /// An object for each resource from a file that play has changed. One that cannot be written has
    /// `null` for its value, and is added to `warnings`.
    pub fn edits(&self, assets: &Assets, warnings: &mut Vec<Error>) -> Result<Vec<String>, Error> {
        let entry = |WrittenEdit { kind, path, json }| {
            let value = parsed(json)?;
            if value.is_null() {
                let what = format!("the change to {path}, since a {kind} has no `write_inline`");
                warnings.push(Error::new(ErrorKind::NotSaved, &[&what]));
            }
            let (kind, path, value) = (quoted(kind), quoted(&path), text_of(&value));
            Ok(format!("{{\"type\": {kind}, \"path\": {path}, \"value\": {value}}}"))
        };
        self.scope(|| assets.write_edits()).into_iter().map(entry).collect()
    }

    /// Adds shared resources that were never loaded.
    pub fn keep(&mut self, shared: &[(String, Arc<str>)]) {
        self.shared.extend(shared.iter().cloned());
    }

    /// Whether two texts are equal, comparing embedded resources by their contents.
    pub fn are_same(&mut self, a: &str, b: &str) -> bool {
        a == b || (a.contains(MARK) && b.contains(MARK) && self.expanded(a) == self.expanded(b))
    }

    /// Replaces each placeholder in a text by its resource's contents.
    pub fn expanded(&mut self, text: &str) -> Result<String, Error> {
        self.spliced(text, &FxHashMap::default(), 0)
    }

    /// Resolves the placeholders in a file's text, and appends `"$shared"`.
    pub fn finish(mut self, text: String) -> Result<String, Error> {
        let mut stack = Vec::from_iter(numbers(&text));
        let mut seen = FxHashSet::default();
        let mut repeated = Vec::new();
        while let Some(number) = stack.pop() {
            match seen.insert(number) {
                true => stack.extend(numbers(&self.get(number)?.1)),
                false => repeated.push(number),
            }
        }
        repeated.sort_unstable();
        repeated.dedup();
        let mut names = FxHashMap::default();
        for &number in &repeated {
            names.extend(self.name(number)?.map(|name| (number, name)));
        }
        for (number, name) in &names {
            let (_, contents) = self.get(*number)?;
            let contents = self.spliced(&contents, &names, 0)?;
            self.shared.insert(name.clone(), contents.into());
        }

        let mut text = if seen.is_empty() { text } else { self.spliced(&text, &names, 0)? };
        if !self.shared.is_empty() {
            let lines =
                self.shared.iter().map(|(name, it)| format!("\n    {}: {it}", quoted(name)));
            let lines = Vec::from_iter(lines);
            text.truncate(text.len() - "\n}".len());
            text.extend([",\n  \"$shared\": {", &lines.join(","), "\n  }\n}"]);
        }
        Ok(text + "\n")
    }

    /// Reserves a shared resource's name. The name is a hash of the contents, so that one name
    /// cannot mean different resources in a scene and in its prefabs.
    fn name(&mut self, number: usize) -> Result<Option<String>, Error> {
        let (kind, contents) = self.get(number)?;
        let hash = StateHasher::of(&self.expanded(&contents)?);
        // The number distinguishes resources with equal contents.
        let name = format!("{kind} {hash:016x}");
        let name = if self.shared.contains_key(&name) { format!("{name} {number}") } else { name };
        Ok((&*contents != NULL).then(|| {
            self.shared.insert(name.clone(), "".into());
            name
        }))
    }

    fn spliced(
        &mut self,
        text: &str,
        names: &FxHashMap<usize, String>,
        depth: usize,
    ) -> Result<String, Error> {
        if depth > MAX_LOAD_DEPTH {
            return Err(unwritable(&"a resource that was made in code holds itself"));
        }
        let mut out = String::with_capacity(text.len());
        for (at, piece) in text.split(MARK).enumerate() {
            match (at % 2 == 1).then(|| piece.parse::<usize>().ok()).flatten() {
                None => out.push_str(piece),
                Some(number) => match names.get(&number) {
                    Some(name) => quote(&format!("{SHARED_PREFIX}{name}"), &mut out),
                    None => {
                        let (_, contents) = self.get(number)?;
                        out.push_str(&self.spliced(&contents, names, depth + 1)?);
                    }
                },
            }
        }
        Ok(out)
    }

    fn get(&mut self, number: usize) -> Result<(&'static str, Rc<str>), Error> {
        if let Some(known) = self.known.get(&number) {
            return Ok(known.clone());
        }
        // With no such resource, this was a string of the game's that only looked like one.
        let Some((kind, json)) = self.embedded.contents(number) else {
            return Ok(("", quoted(&format!("{MARK}{number}")).into()));
        };
        let value = parsed(json)?;
        if value.is_null() && self.purpose != Purpose::Dump {
            return Err(unwritable(&format_args!(
                "a {kind} that was made in code has no path, and its type has no `write_inline`"
            )));
        }
        Ok(self.known.entry(number).or_insert((kind, text_of(&value).into())).clone())
    }
}

fn parsed(json: serde_json::Result<String>) -> Result<Value, Error> {
    json.and_then(|json| serde_json::from_str(&json)).map_err(|cause| unwritable(&cause))
}

/// A resource's contents, with a placeholder for each embedded resource that it holds.
fn text_of(value: &Value) -> String {
    IdFormat { path_to: &mut |_| String::new(), prefix: "", marks_nones: false }.text(value)
}

/// The placeholder numbers in a text.
fn numbers(text: &str) -> impl Iterator<Item = usize> {
    text.split(MARK).skip(1).step_by(2).filter_map(|number| number.parse().ok())
}

fn unwritable(cause: &dyn std::fmt::Display) -> Error {
    Error::new(ErrorKind::Unwritable, &[cause])
}

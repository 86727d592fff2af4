//! Finds the nut paths in properties, and rewrites them when nuts are renamed, moved or removed.

use super::paths::{Paths, Target};
use super::tree::{Key, Properties, is_among};
use rustc_hash::{FxHashMap, FxHashSet};
use scurry::files::same_name;
use serde_json::Value;

/// The properties whose texts are never paths of nuts.
const NOT_PATHS: [&str; 3] = ["name", "type", "prefab"];

/// Appended to a removed nut's path, if the path would otherwise reach another nut of that name.
pub(super) const REMOVED: &str = " (removed)";

/// The key under which a script's table has the path of a nut.
const NUT_TAG: &str = "$nut";

/// The names of the properties that are known to hold the paths of nuts.
#[derive(Default)]
pub(super) struct ReferenceKeys {
    /// Those whose texts are paths.
    pub of_values: FxHashSet<String>,
    /// Those that are maps, and whose keys are paths.
    pub of_maps: FxHashSet<String>,
}

/// A path in a nut's properties, and the nut that it is meant to lead to.
#[derive(Clone, Debug)]
pub(super) struct Reference {
    pub holder: Key,
    pub written: WrittenPath,
    pub target: Target,
}

/// A path as it is written. Within one holder, equal paths have the same target.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct WrittenPath {
    /// How far below the holder the path starts. Only a path in `"overrides"` starts below it.
    depth: usize,
    pub path: String,
}

/// Where a value lies in a nut's properties, which decides whether its strings can be paths.
#[derive(Clone, Copy)]
struct PathContext {
    role: Role,
    depth: usize,
    /// Whether the nearest enclosing key is known to hold paths as texts, and as the keys of a map.
    holds_paths: bool,
    maps_paths: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A nut, or a list of children.
    Nut,
    /// A map from the paths within a prefab to nuts.
    Overrides,
    Property,
}

impl Reference {
    /// Remaps the holder and the target to their copies, where they have one.
    pub fn among(mut self, copies: &FxHashMap<Key, Key>) -> Self {
        for nut in [&mut self.holder, &mut self.target.nut] {
            *nut = copies.get(nut).copied().unwrap_or(*nut);
        }
        self
    }
}

impl WrittenPath {
    /// Takes another path, and returns what it was before.
    pub fn replace(&mut self, path: String) -> Self {
        Self { depth: self.depth, path: std::mem::replace(&mut self.path, path) }
    }

    /// Whether the path leads above a nut that lies `depth` steps above its holder.
    pub fn leads_above(&self, depth: usize) -> bool {
        let ups = self.path.split('/').take_while(|step| *step == "..").count();
        self.path.starts_with('/') || ups > self.depth + depth
    }

    /// The path from the holder. There is none if the path stays within the holder's prefab.
    fn at_holder(&self) -> Option<&str> {
        if self.path.starts_with('/') {
            return Some(&self.path);
        }
        (0..self.depth).try_fold(self.path.as_str(), |path, _| {
            path.strip_prefix("../").or((path == "..").then_some(""))
        })
    }
}

impl PathContext {
    const NUT: Self = Self { role: Role::Nut, depth: 0, holds_paths: false, maps_paths: false };

    /// The context of the value under a key, or `None` if that value cannot hold a path.
    fn under(self, key: &str, keys: &ReferenceKeys) -> Option<Self> {
        let (role, steps) = match self.role {
            Role::Overrides => {
                (Role::Nut, key.split('/').filter(|step| !matches!(*step, "" | ".")).count())
            }
            Role::Nut if is_among(key, &NOT_PATHS) => return None,
            Role::Nut if same_name(key, "overrides") => (Role::Overrides, 0),
            Role::Nut if same_name(key, "children") => (Role::Nut, 1),
            _ => (Role::Property, 0),
        };
        Some(Self {
            role,
            depth: self.depth + steps,
            holds_paths: key == NUT_TAG || keys.of_values.contains(key),
            maps_paths: keys.of_maps.contains(key),
        })
    }

    /// A string counts as a path if its property is known to hold one, or if it starts with `/` or
    /// `../`. The second rule finds the paths in types that this build does not know.
    fn as_path(self, text: &str) -> Option<WrittenPath> {
        let is_path = text.starts_with("../") || text.starts_with('/');
        (self.role == Role::Property && (is_path || (self.holds_paths && !text.is_empty())))
            .then(|| WrittenPath { depth: self.depth, path: text.into() })
    }

    /// A map's key as a path. A struct's keys look the same, so in an unknown map only
    /// the key's prefix can tell.
    fn key_as_path(self, key: &str) -> Option<WrittenPath> {
        Self { holds_paths: self.maps_paths, ..self }.as_path(key)
    }
}

impl Paths<'_> {
    /// Every path in the scene that leads to a nut, in the tree order of the holders.
    pub(super) fn references(&mut self, keys: &ReferenceKeys) -> Vec<Reference> {
        let (tree, mut found) = (self.tree, Vec::new());
        for holder in tree.subtree(self.root) {
            for written in written_paths(tree.properties(holder), keys) {
                let target = self.target_of(holder, &written);
                found.extend(target.map(|target| Reference { holder, written, target }));
            }
        }
        found
    }

    /// The path that a reference needs now, if that differs from its written path.
    pub(super) fn updated_path(&mut self, reference: &Reference) -> Option<WrittenPath> {
        let Reference { holder, written: written @ WrittenPath { depth, path }, target } =
            reference;
        if !self.contains(target.nut) {
            let is_misled = self.resolves(reference);
            return is_misled.then(|| WrittenPath { depth: *depth, path: removed(path, target) });
        } else if self.target_of(*holder, written).as_ref() == Some(target) {
            return None;
        }
        let mut path = match path.starts_with('/') {
            true => self.between(None, target.nut),
            false => "../".repeat(*depth) + &self.between(Some(*holder), target.nut),
        };
        if !target.inside.is_empty() {
            path = format!("{path}/{}", target.inside);
        }
        Some(WrittenPath { depth: *depth, path })
    }

    /// Whether a reference resolves to any nut. An unknown segment may name a part of a prefab, so
    /// a path that enters a prefab further than the original did counts as unresolved.
    pub(super) fn resolves(&mut self, reference: &Reference) -> bool {
        let found = self.target_of(reference.holder, &reference.written);
        found.is_some_and(|found| found.inside == reference.target.inside)
    }

    fn target_of(&mut self, holder: Key, written: &WrittenPath) -> Option<Target> {
        self.follow(holder, written.at_holder()?)
    }
}

/// Appends [`REMOVED`] to the path segment of the removed target.
pub(super) fn removed(path: &str, Target { inside, .. }: &Target) -> String {
    let to_nut = path.strip_suffix(inside.as_str()).unwrap_or(path).trim_end_matches('/');
    format!("{to_nut}{REMOVED}{}", &path[to_nut.len()..])
}

/// The strings in a nut's properties that may be paths.
pub(super) fn written_paths(properties: &Properties, keys: &ReferenceKeys) -> Vec<WrittenPath> {
    fn in_object(
        object: &Properties,
        context: PathContext,
        keys: &ReferenceKeys,
        found: &mut Vec<WrittenPath>,
    ) {
        for (key, value) in object {
            found.extend(context.key_as_path(key));
            if let Some(context) = context.under(key, keys) {
                in_value(value, context, keys, found);
            }
        }
    }
    fn in_value(
        value: &Value,
        context: PathContext,
        keys: &ReferenceKeys,
        found: &mut Vec<WrittenPath>,
    ) {
        match value {
            Value::String(text) => found.extend(context.as_path(text)),
            Value::Array(items) => items.iter().for_each(|it| in_value(it, context, keys, found)),
            Value::Object(object) => in_object(object, context, keys, found),
            _ => {}
        }
    }
    let mut found = Vec::new();
    in_object(properties, PathContext::NUT, keys, &mut found);
    found
}

/// Rewrites one holder's paths. All are replaced in one pass, since two paths may trade places.
pub(super) struct PathRewriter<'a> {
    pub keys: &'a ReferenceKeys,
    pub paths: FxHashMap<WrittenPath, String>,
}

impl PathRewriter<'_> {
    pub fn rewrite(&self, properties: &mut Properties) {
        self.object(properties, PathContext::NUT);
    }

    fn object(&self, object: &mut Properties, context: PathContext) {
        for (mut key, mut value) in std::mem::take(object) {
            if let Some(context) = context.under(&key, self.keys) {
                self.value(&mut value, context);
            }
            self.text(context.key_as_path(&key), &mut key);
            object.insert(key, value);
        }
    }

    fn value(&self, value: &mut Value, context: PathContext) {
        match value {
            Value::String(text) => self.text(context.as_path(text), text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.value(item, context)),
            Value::Object(object) => self.object(object, context),
            _ => {}
        }
    }

    fn text(&self, written: Option<WrittenPath>, text: &mut String) {
        if let Some(path) = written.and_then(|it| self.paths.get(&it)) {
            text.clone_from(path);
        }
    }
}

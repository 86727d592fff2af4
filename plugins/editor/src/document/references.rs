//! The paths in nuts' properties, and how each is spelled once nuts have been renamed, moved,
//! copied or removed.

use super::paths::{Paths, Target};
use super::tree::{Key, Properties};
use rustc_hash::{FxHashMap, FxHashSet};
use scurry_assets::json::same_name;
use serde_json::Value;

/// The properties whose texts are never paths of nuts.
const NOT_PATHS: [&str; 3] = ["name", "type", "prefab"];

/// Ends a path whose nut is removed, if the path would otherwise lead to a namesake of that nut.
const REMOVED: &str = " (removed)";

/// The names of the properties that are known to hold the path of a nut.
pub(super) type ReferenceKeys = FxHashSet<String>;

/// A path in a nut's properties, and the nut that it is meant to lead to.
#[derive(Clone, Debug)]
pub(super) struct Reference {
    pub holder: Key,
    pub spelling: Spelling,
    pub target: Target,
}

/// A path as it is written. Within one holder, equal spellings lead to the same nut.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Spelling {
    /// How far below the holder the path starts. Only a path in `"overrides"` starts below it.
    depth: usize,
    pub path: String,
}

/// What the place of a value in a nut's properties says about the texts in it.
#[derive(Clone, Copy)]
struct Site {
    role: Role,
    depth: usize,
    /// The nearest key above it is one of the [`ReferenceKeys`].
    holds_paths: bool,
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
    /// The same reference among copies, given the copy of each nut that has one.
    pub fn among(mut self, copies: &FxHashMap<Key, Key>) -> Self {
        for nut in [&mut self.holder, &mut self.target.nut] {
            *nut = copies.get(nut).copied().unwrap_or(*nut);
        }
        self
    }
}

impl Spelling {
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

impl Site {
    const NUT: Self = Self { role: Role::Nut, depth: 0, holds_paths: false };

    /// The site of the value under a key, unless that value can hold no path.
    fn under(self, key: &str, keys: &ReferenceKeys) -> Option<Self> {
        let (role, steps) = match self.role {
            Role::Overrides => {
                (Role::Nut, key.split('/').filter(|step| !matches!(*step, "" | ".")).count())
            }
            Role::Nut if NOT_PATHS.iter().any(|it| same_name(it, key)) => return None,
            Role::Nut if same_name(key, "overrides") => (Role::Overrides, 0),
            Role::Nut if same_name(key, "children") => (Role::Nut, 1),
            _ => (Role::Property, 0),
        };
        Some(Self { role, depth: self.depth + steps, holds_paths: keys.contains(key) })
    }

    /// A text counts as a path if its property is known to hold one, or if it starts as only a path
    /// does. So the paths of types that this build does not know are found too.
    fn spelling(self, text: &str) -> Option<Spelling> {
        let is_path = text.starts_with("../") || text.starts_with('/');
        (self.role == Role::Property && (is_path || (self.holds_paths && !text.is_empty())))
            .then(|| Spelling { depth: self.depth, path: text.into() })
    }

    /// Likewise for the key of a map. A struct's keys look the same, so only the text can tell.
    fn key_spelling(self, key: &str) -> Option<Spelling> {
        Self { holds_paths: false, ..self }.spelling(key)
    }
}

impl Paths<'_> {
    /// Every path in the scene that leads to a nut, in the tree order of the holders.
    pub(super) fn references(&mut self, keys: &ReferenceKeys) -> Vec<Reference> {
        let (tree, mut found) = (self.tree, Vec::new());
        for holder in tree.subtree(self.root) {
            for spelling in spellings(tree.properties(holder), keys) {
                let target = self.target_of(holder, &spelling);
                found.extend(target.map(|target| Reference { holder, spelling, target }));
            }
        }
        found
    }

    /// The path that a reference must have now, if that is not the one that it has.
    pub(super) fn respelling(&mut self, reference: &Reference) -> Option<Spelling> {
        let Reference { holder, spelling: spelling @ Spelling { depth, path }, target } = reference;
        if !self.contains(target.nut) {
            let is_misled = self.leads_somewhere(reference);
            return is_misled.then(|| Spelling { depth: *depth, path: removed(path, target) });
        } else if self.target_of(*holder, spelling).as_ref() == Some(target) {
            return None;
        }
        let mut path = match path.starts_with('/') {
            true => self.between(None, target.nut),
            false => "../".repeat(*depth) + &self.between(Some(*holder), target.nut),
        };
        if !target.inside.is_empty() {
            path = format!("{path}/{}", target.inside);
        }
        Some(Spelling { depth: *depth, path })
    }

    /// Whether a reference leads to any nut. A step that no child has may name a part of a prefab,
    /// so a path that goes further into a prefab than it was meant to leads nowhere.
    pub(super) fn leads_somewhere(&mut self, reference: &Reference) -> bool {
        let found = self.target_of(reference.holder, &reference.spelling);
        found.is_some_and(|found| found.inside == reference.target.inside)
    }

    fn target_of(&mut self, holder: Key, spelling: &Spelling) -> Option<Target> {
        self.follow(holder, spelling.at_holder()?)
    }
}

/// A path with the step of its removed nut marked.
fn removed(path: &str, Target { inside, .. }: &Target) -> String {
    let to_nut = path.strip_suffix(inside.as_str()).unwrap_or(path).trim_end_matches('/');
    format!("{to_nut}{REMOVED}{}", &path[to_nut.len()..])
}

/// The texts in a nut's properties that may be paths.
pub(super) fn spellings(properties: &Properties, keys: &ReferenceKeys) -> Vec<Spelling> {
    fn in_object(object: &Properties, site: Site, keys: &ReferenceKeys, found: &mut Vec<Spelling>) {
        for (key, value) in object {
            found.extend(site.key_spelling(key));
            if let Some(site) = site.under(key, keys) {
                in_value(value, site, keys, found);
            }
        }
    }
    fn in_value(value: &Value, site: Site, keys: &ReferenceKeys, found: &mut Vec<Spelling>) {
        match value {
            Value::String(text) => found.extend(site.spelling(text)),
            Value::Array(items) => items.iter().for_each(|it| in_value(it, site, keys, found)),
            Value::Object(object) => in_object(object, site, keys, found),
            _ => {}
        }
    }
    let mut found = Vec::new();
    in_object(properties, Site::NUT, keys, &mut found);
    found
}

/// New paths for one holder. All are written in one pass, since two paths may trade places.
pub(super) struct Respelling<'a> {
    pub keys: &'a ReferenceKeys,
    pub paths: FxHashMap<Spelling, String>,
}

impl Respelling<'_> {
    pub fn rewrite(&self, properties: &mut Properties) {
        self.object(properties, Site::NUT);
    }

    fn object(&self, object: &mut Properties, site: Site) {
        for (mut key, mut value) in std::mem::take(object) {
            if let Some(site) = site.under(&key, self.keys) {
                self.value(&mut value, site);
            }
            self.text(site.key_spelling(&key), &mut key);
            object.insert(key, value);
        }
    }

    fn value(&self, value: &mut Value, site: Site) {
        match value {
            Value::String(text) => self.text(site.spelling(text), text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.value(item, site)),
            Value::Object(object) => self.object(object, site),
            _ => {}
        }
    }

    fn text(&self, spelling: Option<Spelling>, text: &mut String) {
        if let Some(path) = spelling.and_then(|it| self.paths.get(&it)) {
            text.clone_from(path);
        }
    }
}
